/// How often a search to the end of the game finds the exact score.
///
/// Short of certainty, such a search is a selective one whose depth goes past the end. The depth to
/// spare widens its margins and outlasts its reductions, so that it leaves out less and less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Confidence(usize);

/// Each step in percent, and the depth that it takes with 22 empty squares. `scripts/accuracy.py
/// confidence` measures them.
const STEPS: [(u8, u32); 5] = [(40, 14), (50, 17), (60, 21), (73, 26), (87, 32)];

impl Confidence {
    /// Nothing is left out.
    pub const CERTAIN: Self = Self(STEPS.len());

    /// This many steps below certainty, if there are so many.
    pub fn below_certain(steps: u32) -> Option<Self> {
        STEPS.len().checked_sub(steps.try_into().ok()?).map(Self)
    }

    /// The least that is this sure.
    pub fn at_least(percent: u8) -> Self {
        Self(STEPS.partition_point(|&(step, _)| step < percent))
    }

    pub fn percent(self) -> u8 {
        STEPS.get(self.0).map_or(100, |&(percent, _)| percent)
    }

    /// The depth of a selective search that is this sure; none is certain. A longer game has more
    /// places to go wrong, so past 22 empty squares it grows faster than they do.
    pub(super) fn depth(self, empties: u32) -> Option<u32> {
        let &(_, depth) = STEPS.get(self.0)?;
        Some((depth + empties + empties.saturating_sub(22) / 2).saturating_sub(22))
    }

    /// That of a selective search, if it goes deep enough to have any.
    pub(super) fn at_depth(depth: u32, empties: u32) -> Option<Self> {
        let mut steps = (0..STEPS.len()).map(Self);
        steps.rfind(|step| step.depth(empties) <= Some(depth))
    }
}
