/// ProbCut's model of how a deep search's value differs from a shallow one's, in discs. It holds
/// the regression coefficients for the mean, and for the logarithm of the standard deviation.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct ProbCutModel {
    pub mean: [f32; 3],
    pub spread: [f32; 9],
}

impl ProbCutModel {
    /// The model for weights that have none of their own. It was fitted to version 1 weights.
    pub const DEFAULT: Self = Self {
        mean: [0.7401, -0.3672, 3.1987],
        spread: [
            2.3082, -0.7185, 0.1390, -0.2404, -1.1971, 0.3372, 0.1813, 0.4363, -0.1487,
        ],
    };
}
