//! The weights file, which is used in place: starting up reads none of its tables.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::features::{ADDRESSABLE_ROWS, COUNT_ROWS};
use super::{DISC, Patterns, Spread, Spreads};
use crate::board::Position;
use crate::board::kernel::{LANES, Layer, Pages, Words};

#[cfg(target_endian = "big")]
compile_error!("the weights are little-endian, and are used in place");

const MAGIC: [u8; 8] = *b"RVWEIGHT";
const VERSION: u32 = 1;
/// The magic, the version and the checksum, which covers all that follows it.
const HEADER_BYTES: usize = 16;

/// The stages of the game that have a layer of their own.
pub(crate) const PHASES: usize = 8;

#[inline(always)]
pub(crate) const fn phase(empties: u32) -> usize {
    empties as usize / 8 % PHASES
}

/// A weights file, byte for byte.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tables {
    magic: [u8; 8],
    version: u32,
    checksum: u32,
    pub spreads: Spreads,
    pub layers: [Layer; PHASES],
    pub counts: [Words; COUNT_ROWS],
    pub patterns: [[i8; LANES]; ADDRESSABLE_ROWS],
}

impl Tables {
    fn computed_checksum(&self) -> u32 {
        crc32fast::hash(&bytemuck::bytes_of(self)[HEADER_BYTES..])
    }
}

#[repr(align(64))]
struct Aligned([u8; size_of::<Tables>()]);

static BUILT_IN: Aligned = Aligned(*include_bytes!("weights.bin"));

/// The tables of the trained evaluation. The default is the set inside the binary; clones share.
#[derive(Clone, Default)]
pub struct Weights {
    /// `None` for the built-in set where it lies in the binary.
    loaded: Option<Arc<Pages<u8>>>,
}

/// A weights file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("this is not a weights file from `reversi train`")]
    NotWeights,
    /// A later release wrote it.
    #[error("these weights have format version {0}; this release reads version {VERSION}")]
    Version(u32),
    /// It has been cut short, lengthened or changed.
    #[error("the weights are damaged: their length or checksum is wrong")]
    Damaged,
}

impl Weights {
    /// Reads a file that `reversi train` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let mut file = File::open(path)?;
        let mut bytes = Pages::essential(size_of::<Tables>());
        let length = std::io::copy(
            &mut (&mut file).take(bytes.len() as u64),
            &mut &mut bytes[..],
        )?;
        let tables: &Tables = bytemuck::from_bytes(&bytes);
        if tables.magic != MAGIC {
            return Err(WeightsError::NotWeights);
        }
        if length >= HEADER_BYTES as u64 && tables.version != VERSION {
            return Err(WeightsError::Version(tables.version));
        }
        let whole = length == size_of::<Tables>() as u64 && file.read(&mut [0])? == 0;
        if !whole || tables.checksum != tables.computed_checksum() {
            return Err(WeightsError::Damaged);
        }
        Ok(Self {
            loaded: Some(Arc::new(bytes)),
        })
    }

    /// What a position is worth to the side to move, in discs, with no search.
    ///
    /// ```
    /// let start = reversi::Weights::default().evaluate(reversi::Position::START);
    /// assert!(start.abs() < 4.0);
    /// ```
    pub fn evaluate(&self, position: Position) -> f32 {
        Patterns::new(self).estimate(position.discs()) as f32 / DISC as f32
    }

    /// Weights that start as all 0 and are then filled in.
    pub(crate) fn build(fill: impl FnOnce(&mut Tables)) -> Self {
        let mut bytes = Pages::essential(size_of::<Tables>());
        let tables: &mut Tables = bytemuck::from_bytes_mut(&mut bytes);
        fill(tables);
        (tables.magic, tables.version) = (MAGIC, VERSION);
        tables.checksum = tables.computed_checksum();
        Self {
            loaded: Some(Arc::new(bytes)),
        }
    }

    /// How much more a search's values stray with these weights than with the built-in ones, by the
    /// spreads that their training measured. 1 if it measured none.
    pub(crate) fn unsteadiness(&self) -> f32 {
        let spread = |weights: &Self| {
            let midgame = weights.tables().spreads.midgame;
            let usual = midgame.at(Spread::midgame_terms(32, 2, 6)) as f32;
            (midgame != Spread::default()).then_some(usual)
        };
        let spreads = spread(self).zip(spread(&Self::default()));
        spreads.map_or(1.0, |(own, built_in)| (own / built_in).clamp(0.5, 3.0))
    }

    pub(crate) fn with_spreads(&self, spreads: Spreads) -> Self {
        Self::build(|tables| {
            bytemuck::bytes_of_mut(tables).copy_from_slice(self.bytes());
            tables.spreads = spreads;
        })
    }

    /// Switches the built-in set to a copy on huge pages, which the whole process shares. That
    /// takes milliseconds, and so is worth it only for a long search.
    pub(crate) fn make_resident(&mut self) {
        static COPY: LazyLock<Option<Arc<Pages<u8>>>> = LazyLock::new(|| {
            let mut bytes = Pages::new(BUILT_IN.0.len())?;
            bytes.copy_from_slice(&BUILT_IN.0);
            Some(Arc::new(bytes))
        });
        if self.loaded.is_none() {
            self.loaded = COPY.clone();
        }
    }

    pub(super) fn tables(&self) -> &Tables {
        bytemuck::from_bytes(self.bytes())
    }

    /// The contents of the file.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.loaded.as_ref().map_or(&BUILT_IN.0, |bytes| bytes)
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.tables().checksum
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
