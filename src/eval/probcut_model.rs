/// How far a deep search's value strays from a shallow one's, in discs, which ProbCut bets on: the
/// mean and the logarithm of the standard deviation, as weights for the terms of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct ProbCutModel {
    pub mean: [f32; 3],
    pub spread: [f32; 9],
}

impl ProbCutModel {
    /// For weights that have none of their own. It was fitted to the default recipe of version 1.
    pub const DEFAULT: Self = Self {
        mean: [0.7401, -0.3672, 3.1987],
        spread: [
            2.3082, -0.7185, 0.1390, -0.2404, -1.1971, 0.3372, 0.1813, 0.4363, -0.1487,
        ],
    };
}
