//! Weights files, and the tables that are made from them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{DISC, Header, Patterns, ProbCutModel, v1, v2};
use crate::board::Position;
use crate::board::kernel::Pages;
use crate::util::checksum::crc32;

#[cfg(target_endian = "big")]
compile_error!("the weights are little-endian, and are used in place");

const MAGIC: [u8; 8] = *b"RVWEIGHT";
/// The length of a file of each version, from 1.
const LENGTHS: [usize; 3] = [
    size_of::<v1::Tables>(),
    std::mem::offset_of!(v2::File, uncertainty),
    size_of::<v2::File>(),
];

#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

static BUILT_IN: &Aligned<[u8]> = &Aligned(*include_bytes!("weights.bin"));

/// The tables of the trained evaluation. The default is the set inside the binary. Clones share
/// their memory.
#[derive(Clone)]
pub struct Weights(Arc<Shared>);

struct Shared {
    file: Storage,
    /// The unpacked tables. They are made when first needed, which takes some milliseconds.
    tables: OnceLock<Pages<u8>>,
}

/// Only [`Weights::default`] refers to the built-in file, so the linker leaves it out of a program
/// that never calls that.
enum Storage {
    BuiltIn(&'static [u8]),
    Owned(Pages<u8>),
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
    #[error("these weights have format version {0}; this release reads up to version {latest}", latest = LENGTHS.len())]
    Version(u32),
    /// It is for a network that this release does not have.
    #[error(
        "these weights are for the architecture {0:?}; this release has {own:?}",
        own = v2::ARCHITECTURE
    )]
    Architecture(String),
    /// It has been cut short, lengthened or changed.
    #[error("the weights are damaged: their length or checksum is wrong")]
    Damaged,
}

impl Weights {
    /// Reads a file that `reversi train` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let (mut bytes, longest) = (Vec::new(), LENGTHS[0].max(LENGTHS[2]) as u64);
        File::open(path)?
            .take(longest + 1)
            .read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Takes the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(WeightsError::NotWeights);
        }
        let (header, body) =
            (bytes.split_at_checked(size_of::<Header>())).ok_or(WeightsError::Damaged)?;
        let Header {
            version, checksum, ..
        } = bytemuck::pod_read_unaligned(header);
        let length = LENGTHS
            .get((version as usize).wrapping_sub(1))
            .ok_or(WeightsError::Version(version))?;
        if let Some(name) = body.get(..64).filter(|_| version >= 2) {
            let name = String::from_utf8_lossy(name).replace('\0', "");
            if name != v2::ARCHITECTURE {
                return Err(WeightsError::Architecture(name));
            }
        }
        if bytes.len() != *length || checksum != crc32(0, body) {
            return Err(WeightsError::Damaged);
        }
        // Version 2 is read as version 3 with zeros for the part that it lacks.
        let mut file = Pages::essential(if version == 2 { LENGTHS[2] } else { *length });
        file[..*length].copy_from_slice(bytes);
        Ok(Self::of(Storage::Owned(file)))
    }

    /// What a position is worth to the side to move, in discs, with no search.
    ///
    /// ```
    /// let start = reversi::Weights::default().evaluate(reversi::Position::START);
    /// assert!(start.abs() < 4.0);
    /// ```
    pub fn evaluate(&self, position: Position) -> f32 {
        self.patterns().estimate(position.discs()) as f32 / DISC as f32
    }

    fn of(file: Storage) -> Self {
        let tables = OnceLock::new();
        Self(Arc::new(Shared { file, tables }))
    }

    /// Builds weights of the latest version, starting from zeros.
    pub(crate) fn build(fill: impl FnOnce(&mut v2::File)) -> Self {
        let mut bytes = Pages::essential(size_of::<v2::File>());
        let file: &mut v2::File = bytemuck::from_bytes_mut(&mut bytes);
        file.architecture[..v2::ARCHITECTURE.len()].copy_from_slice(v2::ARCHITECTURE.as_bytes());
        file.model = ProbCutModel::DEFAULT;
        fill(file);
        let (header, body) = bytes.split_at_mut(size_of::<Header>());
        *bytemuck::from_bytes_mut(header) = Header {
            magic: MAGIC,
            version: LENGTHS.len() as u32,
            checksum: crc32(0, body),
        };
        Self::of(Storage::Owned(bytes))
    }

    /// A copy of weights of version 2 or later, with a change.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn changed(&self, change: impl FnOnce(&mut v2::File)) -> Self {
        Self::build(|file| {
            bytemuck::bytes_of_mut(file).copy_from_slice(self.padded());
            change(file);
        })
    }

    pub(crate) fn patterns(&self) -> Patterns<'_> {
        if self.header().version == 1 {
            return Patterns::V1(bytemuck::from_bytes(self.padded()));
        }
        let unpack = || bytemuck::from_bytes::<v2::File>(self.padded()).unpack();
        Patterns::V2(bytemuck::from_bytes(self.0.tables.get_or_init(unpack)))
    }

    pub(crate) fn model(&self) -> ProbCutModel {
        match self.header().version {
            1 => bytemuck::from_bytes::<v1::Tables>(self.padded()).model(),
            _ => bytemuck::from_bytes::<v2::File>(self.padded()).model,
        }
    }

    /// The contents of the file.
    #[cfg(any(test, feature = "matches"))]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.padded()[..LENGTHS[self.header().version as usize - 1]]
    }

    /// The contents of the file, which for version 2 have zeros after them.
    fn padded(&self) -> &[u8] {
        match &self.0.file {
            Storage::BuiltIn(bytes) => bytes,
            Storage::Owned(bytes) => bytes,
        }
    }

    fn header(&self) -> &Header {
        bytemuck::from_bytes(&self.padded()[..size_of::<Header>()])
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.header().checksum
    }
}

impl Default for Weights {
    fn default() -> Self {
        static WEIGHTS: LazyLock<Weights> =
            LazyLock::new(|| Weights::of(Storage::BuiltIn(&BUILT_IN.0)));
        WEIGHTS.clone()
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
