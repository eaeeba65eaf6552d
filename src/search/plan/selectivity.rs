/// How much a search to the end of the game leaves out: from 0, which is a proof, to 5.
///
/// Short of a proof, such a search is a selective one whose depth goes past the end. The depth to
/// spare widens its margins and outlasts its reductions, so that it leaves out less and less. How
/// often it finds the exact score depends on the position, so no step stands for a probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Selectivity(u8);

/// The depth of each step from 1 to 5, with 22 empty squares.
const DEPTHS: [u32; 5] = [32, 26, 21, 17, 14];

impl Selectivity {
    /// Nothing is left out.
    pub const NONE: Self = Self(0);

    /// This many steps short of a proof, if there are so many.
    pub fn new(steps: u32) -> Option<Self> {
        (steps as usize <= DEPTHS.len()).then_some(Self(steps as u8))
    }

    pub fn steps(self) -> u8 {
        self.0
    }

    /// The depth of the selective search that it stands for; `None` for a proof. A longer game has
    /// more places to go wrong, so past 22 empty squares the depth grows faster than they do.
    pub(crate) fn depth(self, empties: u32) -> Option<u32> {
        let depth = DEPTHS[usize::from(self.0.checked_sub(1)?)];
        Some((depth + empties + empties.saturating_sub(22) / 2).saturating_sub(22))
    }

    /// That of a selective search, if it goes deep enough to have one.
    pub(crate) fn at_depth(depth: u32, empties: u32) -> Option<Self> {
        let mut steps = (1..=DEPTHS.len() as u8).map(Self);
        steps.find(|step| step.depth(empties) <= Some(depth))
    }
}
