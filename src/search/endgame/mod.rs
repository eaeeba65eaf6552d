//! The exact solver, which has a different method for each distance from the end.

pub(crate) mod far_from_end;
pub(crate) mod last_few;
pub(crate) mod max_score_proof;
pub(crate) mod near_end;
pub(crate) mod wipeout;
