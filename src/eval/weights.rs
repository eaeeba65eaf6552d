//! The weights file, which is used in place: starting up reads none of its tables.
//!
//! `docs/training.md` gives the layout.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::features::{COUNT_WEIGHTS, PATTERN_WEIGHTS};
use super::{DISC, Patterns, Spreads};
use crate::board::{Move, Position};

const MAGIC: &[u8; 8] = b"RVWEIGHT";
const VERSION: u32 = 1;

/// The stages of the game that have pattern weights of their own.
pub(crate) const PHASES: usize = 14;

const VERSION_AT: usize = MAGIC.len();
const CHECKSUM_AT: usize = VERSION_AT + 4;
const SPREADS_AT: usize = CHECKSUM_AT + 4;
const PATTERNS_AT: usize = SPREADS_AT + size_of::<Spreads>();
const COUNTS_AT: usize = PATTERNS_AT + PHASES * PATTERN_WEIGHTS;
const COUNT_BYTES: usize = 2 * COUNT_WEIGHTS;
const FILE_BYTES: usize = COUNTS_AT + 64 * COUNT_BYTES + PADDING;
/// Room for the last [`PhaseWindow`] to end inside the file.
const PADDING: usize = (1_usize << 16).saturating_sub(64 * COUNT_BYTES);

static BUILT_IN: &[u8; FILE_BYTES] = include_bytes!("weights.bin");

/// One phase's pattern weights and what follows them: so long that no 16-bit index needs a check.
pub(super) type PhaseWindow = [u8; PATTERN_WEIGHTS + (1 << 16)];

/// The phase for a number of empty squares: four to each, and more at the two ends of the game.
#[inline(always)]
pub(crate) fn phase(empties: u32) -> usize {
    (empties.saturating_sub(3) as usize / 4).min(PHASES - 1)
}

/// The tables of the trained evaluation. The default is the set inside the binary; clones share.
#[derive(Clone)]
pub struct Weights {
    /// `None` for the built-in set.
    loaded: Option<Arc<Box<[u8; FILE_BYTES]>>>,
    spreads: Spreads,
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

/// Weights as training produces them, in sixteenths of a disc.
pub(crate) struct Tables {
    /// [`PATTERN_WEIGHTS`] for each phase.
    pub patterns: Vec<i8>,
    /// [`COUNT_WEIGHTS`] for each number of empty squares from 0 to 63.
    pub counts: Vec<i16>,
    pub spreads: Spreads,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            patterns: vec![0; PHASES * PATTERN_WEIGHTS],
            counts: vec![0; 64 * COUNT_WEIGHTS],
            spreads: Spreads::default(),
        }
    }
}

impl Weights {
    /// Reads a file that `reversi train` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let mut bytes = Vec::with_capacity(FILE_BYTES + 1);
        File::open(path)?
            .take(FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        if !bytes.starts_with(MAGIC) {
            return Err(WeightsError::NotWeights);
        }
        let version = word(&bytes, VERSION_AT).ok_or(WeightsError::Damaged)?;
        if version != VERSION {
            return Err(WeightsError::Version(version));
        }
        let bytes: Box<[u8; FILE_BYTES]> = bytes.try_into().map_err(|_| WeightsError::Damaged)?;
        if word(&*bytes, CHECKSUM_AT) != Some(crc32fast::hash(&bytes[SPREADS_AT..])) {
            return Err(WeightsError::Damaged);
        }
        Ok(Self::from_bytes(bytes))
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

    fn from_bytes(bytes: Box<[u8; FILE_BYTES]>) -> Self {
        Self {
            spreads: read_spreads(&bytes),
            loaded: Some(Arc::new(bytes)),
        }
    }

    pub(crate) fn from_tables(tables: &Tables) -> Self {
        let mut bytes: Box<[u8; FILE_BYTES]> = bytemuck::zeroed_box();
        let spreads: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&tables.spreads));
        let body = (spreads.iter().flat_map(|weight| weight.to_le_bytes()))
            .chain(tables.patterns.iter().map(|&weight| weight as u8))
            .chain(tables.counts.iter().flat_map(|weight| weight.to_le_bytes()));
        for (byte, value) in bytes[SPREADS_AT..].iter_mut().zip(body) {
            *byte = value;
        }
        let checksum = crc32fast::hash(&bytes[SPREADS_AT..]);
        let header = [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes()].concat();
        bytes[..SPREADS_AT].copy_from_slice(&header);
        Self::from_bytes(bytes)
    }

    /// The contents of the file.
    pub(crate) fn bytes(&self) -> &[u8; FILE_BYTES] {
        self.loaded.as_ref().map_or(BUILT_IN, |bytes| bytes)
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        word(self.bytes(), CHECKSUM_AT).unwrap_or_default()
    }

    pub(super) fn view(&self) -> View<'_> {
        View(self.bytes())
    }

    pub(crate) fn spreads(&self) -> &Spreads {
        &self.spreads
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            loaded: None,
            spreads: read_spreads(BUILT_IN),
        }
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn read_spreads(bytes: &[u8; FILE_BYTES]) -> Spreads {
    let (words, _) = bytes[SPREADS_AT..].as_chunks();
    let weights: [f32; size_of::<Spreads>() / 4] =
        std::array::from_fn(|n| f32::from_le_bytes(words[n]));
    bytemuck::cast(weights)
}

/// The tables of a [`Weights`], without the indirection.
#[derive(Clone, Copy)]
pub(super) struct View<'a>(&'a [u8; FILE_BYTES]);

impl<'a> View<'a> {
    #[inline(always)]
    pub fn patterns(self, empties: u32) -> &'a PhaseWindow {
        let start = PATTERNS_AT + phase(empties) * PATTERN_WEIGHTS;
        bytemuck::from_bytes(&self.0[start..start + size_of::<PhaseWindow>()])
    }

    #[inline(always)]
    pub fn counts(self, empties: u32) -> &'a [[u8; 2]; COUNT_WEIGHTS] {
        let start = COUNTS_AT + empties as usize % 64 * COUNT_BYTES;
        bytemuck::from_bytes(&self.0[start..start + COUNT_BYTES])
    }
}
