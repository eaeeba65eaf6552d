//! Our own format, from version 2 on: sorted entries in blocks that each have a checksum, so that a position
//! can be found, and trusted, without reading the rest.

use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::board::Discs;
use crate::book::entry::{Entry, entries_at};
use crate::book::error::BookProblem;
use crate::book::receipt::Receipt;
use crate::book::table::Table;
use crate::util::checksum::crc32;

pub(crate) const MAGIC: [u8; 8] = *b"RVBOOK\r\n";
/// Version 3 does not count the games that have no result apart from the losses, and version 2 also
/// differs in its [receipts](Receipt).
const VERSION: u32 = 4;
const BLOCK_ENTRIES: u64 = 128;
const BLOCK_BYTES: u64 = BLOCK_ENTRIES * size_of::<Entry>() as u64 + 4;
const HEADER_BYTES: u64 = size_of::<Header>() as u64;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    magic: [u8; 8],
    version: u32,
    /// The checksum of all the entries, by which a match's folder identifies the book.
    pub contents: u32,
    entries: u64,
    pub positions: u32,
    /// The checksum of the header's other bytes.
    checksum: u32,
}

impl Header {
    pub fn of(table: &Table) -> Self {
        let of_entries = crc32(0, bytemuck::cast_slice(table.entries()));
        let mut header = Self {
            magic: MAGIC,
            version: VERSION,
            contents: crc32(of_entries, bytemuck::cast_slice(table.receipts())),
            entries: (table.entries().len() + table.receipts().len()) as u64,
            positions: table.positions().count() as u32,
            checksum: 0,
        };
        header.checksum = header.true_checksum();
        header
    }

    fn true_checksum(&self) -> u32 {
        crc32(0, &bytemuck::bytes_of(self)[..size_of::<Self>() - 4])
    }

    fn blocks(&self) -> u64 {
        self.entries.div_ceil(BLOCK_ENTRIES)
    }
}

/// A block's checksum starts from its number, so one in the wrong place fails it.
fn checksum(block: u64, bytes: &[u8]) -> [u8; 4] {
    crc32(block as u32, bytes).to_le_bytes()
}

pub(crate) fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    out.write_all(bytemuck::bytes_of(&Header::of(table)))?;
    let mut all = table
        .entries()
        .iter()
        .chain(bytemuck::cast_slice(table.receipts()));
    for block in 0.. {
        let entries: Vec<Entry> = all.by_ref().take(BLOCK_ENTRIES as usize).copied().collect();
        if entries.is_empty() {
            break;
        }
        let bytes = bytemuck::cast_slice(&entries);
        out.write_all(bytes)?;
        out.write_all(&checksum(block, bytes))?;
    }
    Ok(())
}

pub(crate) struct Blocks<R> {
    input: R,
    pub header: Header,
}

impl<R: Read + Seek> Blocks<R> {
    /// Checks the header and the length.
    pub fn open(mut input: R) -> Result<Self, BookProblem> {
        let length = input.seek(SeekFrom::End(0))?;
        if length < HEADER_BYTES {
            return Err(BookProblem::at(length, "the book is cut short"));
        }
        let mut header: Header = bytemuck::Zeroable::zeroed();
        input.rewind()?;
        input.read_exact(bytemuck::bytes_of_mut(&mut header))?;
        if !(2..=VERSION).contains(&header.version) {
            return Err(BookProblem::at(
                8,
                format!(
                    "the book has version {}; this release reads up to {VERSION}",
                    header.version
                ),
            ));
        }
        if header.checksum != header.true_checksum() || header.entries > 1 << 40 {
            return Err(BookProblem::at(0, "the header is damaged"));
        }
        let whole = HEADER_BYTES + header.entries * size_of::<Entry>() as u64 + header.blocks() * 4;
        match length {
            _ if length < whole => Err(BookProblem::at(
                length,
                format!("the book is cut short; it should have {whole} bytes"),
            )),
            _ if length > whole => Err(BookProblem::at(
                whole,
                "there are extra bytes after the end of the book",
            )),
            _ => Ok(Self { input, header }),
        }
    }

    fn block(&mut self, block: u64) -> Result<Vec<Entry>, BookProblem> {
        let count = BLOCK_ENTRIES.min(self.header.entries - block * BLOCK_ENTRIES);
        let (mut entries, mut stored) = (bytemuck::zeroed_vec::<Entry>(count as usize), [0; 4]);
        let start = self
            .input
            .seek(SeekFrom::Start(HEADER_BYTES + block * BLOCK_BYTES))?;
        self.input
            .read_exact(bytemuck::cast_slice_mut(&mut entries))?;
        self.input.read_exact(&mut stored)?;
        match stored == checksum(block, bytemuck::cast_slice(&entries)) {
            true => Ok(entries),
            false => Err(BookProblem::at(
                start,
                "the block that starts here is damaged",
            )),
        }
    }

    pub fn read_all(&mut self) -> Result<Table, BookProblem> {
        let mut entries = Vec::new();
        entries
            .try_reserve_exact(self.header.entries as usize)
            .map_err(io::Error::other)?;
        for block in 0..self.header.blocks() {
            entries.extend(self.block(block)?);
        }
        let receipts = entries
            .iter()
            .copied()
            .filter_map(Receipt::in_place_of)
            .collect();
        entries.retain(|&entry| Receipt::in_place_of(entry).is_none());
        let mut table = Table::new(entries);
        table.set_receipts(receipts);
        Ok(table)
    }

    /// The board must be canonical.
    pub fn find(&mut self, discs: Discs) -> Result<Vec<Entry>, BookProblem> {
        let (mut low, mut high) = (0, self.header.blocks());
        while low < high {
            let middle = low.midpoint(high);
            match self
                .block(middle)?
                .last()
                .is_some_and(|last| last.discs() < discs)
            {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        // A position has fewer entries than a block, so it lies in two at most.
        let mut found = Vec::new();
        for block in low..self.header.blocks().min(low + 2) {
            found.extend(entries_at(&self.block(block)?, discs));
        }
        Ok(found)
    }
}
