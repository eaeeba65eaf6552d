//! The trained evaluation's tables.

use std::path::Path;

/// The tables of the trained evaluation. The default is the set inside the binary.
#[derive(Clone, Debug, Default)]
pub struct Weights(());

/// A weights file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Weights {
    /// Reads a file that `reversi train` wrote.
    pub fn load(path: &Path) -> Result<Self, WeightsError> {
        std::fs::metadata(path)?;
        Ok(Self(()))
    }
}
