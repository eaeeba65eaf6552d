//! Reads the folders of one match, such as its shards, into one set of results.

use std::path::{Path, PathBuf};

use super::files::{FileError, error};
use super::folder::{GAMES, SETTINGS, read_manifest};
use super::lines::LineReader;
use super::manifest::Manifest;
use super::results::Results;
use crate::notation::Record;

/// Where a game was read.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub file: &'a Path,
    /// In a pool, which of its matches this is, from 1.
    pub part: Option<usize>,
}

/// Merges the settings of another folder of the same match, or lists how they differ.
pub(crate) fn merge_manifests(whole: &mut Manifest, part: &Manifest) -> Result<(), Vec<String>> {
    let comparable = part.extends(whole) || whole.extends(part);
    let differences = match comparable {
        true => part.with_length_of(whole).differences(whole, false),
        false => part.differences(whole, false),
    };
    if !differences.is_empty() {
        return Err(differences);
    }
    if part.extends(whole) {
        *whole = whole.with_length_of(part);
    }
    whole.add_builds(&part.builds);
    // Each machine may have its own build of an engine, so this is no reason to refuse a shard.
    for player in 0..part.players.len() {
        if !whole.changed_files(player, part, player).is_empty() {
            whole.mixed_players.insert(part.name(player).to_owned());
        }
    }
    Ok(())
}

/// Reads several folders of one match. Each game is passed to `visit` once, and each line that is
/// not a game of this match is passed to `damaged`.
pub(crate) fn merge(
    first: &Path,
    others: &[PathBuf],
    visit: &mut dyn FnMut(Record, Origin),
    damaged: &mut dyn FnMut(FileError),
) -> Result<Results, FileError> {
    let mut manifest = read_manifest(first)?;
    for other in others {
        merge_manifests(&mut manifest, &read_manifest(other)?).map_err(|differences| {
            let (first, differences) = (first.display(), differences.join("; "));
            let advice = "--pool rates the players of different matches";
            error(
                other,
                format!("not a part of the match in {first}: {differences}. {advice}"),
            )
        })?;
    }
    manifest.shard = None;
    let results = Results::new(manifest);
    let impossible = "there are too few or too many players or games";
    let mut results = results.ok_or_else(|| error(&first.join(SETTINGS), impossible))?;
    for folder in [first].into_iter().chain(others.iter().map(AsRef::as_ref)) {
        let file = &folder.join(GAMES);
        let mut lines = LineReader::open(file.clone())?;
        while let Some(record) = lines.next_record()? {
            match record.and_then(|record| Ok((results.add(&record)?, record))) {
                Ok((true, record)) => visit(record, Origin { file, part: None }),
                Ok((false, _)) => {}
                Err(cause) => damaged(lines.error(cause)),
            }
        }
    }
    Ok(results)
}
