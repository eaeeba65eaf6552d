//! Plain text: move lists and boards, with the titles and labels that people put around them.

pub(crate) mod labels;
pub(crate) mod lines;
pub(crate) mod move_list;
pub(crate) mod position_line;
pub(crate) mod trailer;
