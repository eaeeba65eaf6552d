//! What the servers of several dialects share.

mod fields;
mod identity;
mod limits;
mod precision;
mod refusal;

pub(crate) use self::fields::{pv_field, say_ranking, search_fields};
pub(crate) use self::identity::{one_word_name, program_name};
pub(crate) use self::limits::{Hint, count, number, parse_hint, parse_limits};
pub(crate) use self::precision::{PRECISIONS, precision};
pub(crate) use self::refusal::{Code, Refusal};
