//! Identifies the builds that played a match's games. A resumed match may have had several.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::book::Book;
use crate::eval::Weights;

/// A build of this program, identified by everything that its trained levels' play depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Build {
    pub program: String,
    /// The signature of its trained search. A version 1 folder recorded none of these three.
    pub search: Option<String>,
    /// The checksums of its built-in weights and book.
    pub weights: Option<String>,
    pub book: Option<String>,
}

impl Build {
    pub fn this() -> Self {
        Self {
            program: concat!("reversi ", env!("CARGO_PKG_VERSION")).into(),
            search: Some(crate::search::SIGNATURE.to_string()),
            weights: Some(format!("{:08x}", Weights::default().checksum())),
            book: Some(format!("{:08x}", Book::built_in_checksum())),
        }
    }

    pub fn unrecorded(program: String) -> Self {
        Self {
            program,
            search: None,
            weights: None,
            book: None,
        }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = &self.program;
        match (&self.search, &self.weights, &self.book) {
            (Some(search), Some(weights), Some(book)) => {
                write!(
                    f,
                    "{program} (search {search}, weights {weights}, book {book})"
                )
            }
            _ => write!(f, "{program} (search, weights and book not recorded)"),
        }
    }
}
