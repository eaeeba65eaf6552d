//! Pools the results of different matches, whose players are identified by name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{FileError, error};
use super::folder::read_manifest;
use super::manifest::Manifest;
use super::merge::{Origin, merge, merge_manifests};
use super::results::{Pooled, Results};
use crate::notation::Record;
use crate::tournament::config::schedule::Schedule;
use crate::tournament::stats::player_groups;

/// Like [`merge`], for folders of different matches. Shards and copies of a match count as one.
pub(crate) fn pool(
    first: &Path,
    others: &[PathBuf],
    visit: &mut dyn FnMut(Record, Origin),
    damaged: &mut dyn FnMut(FileError),
) -> Result<Results, FileError> {
    let mut matches: Vec<(Manifest, &Path, Vec<PathBuf>)> = Vec::new();
    for folder in [first].into_iter().chain(others.iter().map(AsRef::as_ref)) {
        let manifest = read_manifest(folder)?;
        // The same games, played again by another program, are no copy.
        let is_replay = |whole: &Manifest| {
            let mut players = 0..manifest.players.len();
            whole.shard == manifest.shard
                && players.any(|it| !whole.changed_files(it, &manifest, it).is_empty())
        };
        let mut known = matches.iter_mut().filter(|(whole, ..)| !is_replay(whole));
        match known
            .find_map(|(whole, _, rest)| merge_manifests(whole, &manifest).ok().map(|()| rest))
        {
            Some(rest) => rest.push(folder.to_owned()),
            None => matches.push((manifest, folder, Vec::new())),
        }
    }
    let (manifest, mut warnings) = pooled_manifest(
        matches.iter().map(|(manifest, ..)| manifest),
        matches[0].0.clone(),
    );
    let too_many = format!("a pool takes 2 to {} players", Schedule::MAX_PLAYERS);
    let mut whole = Results::new(manifest).ok_or_else(|| error(first, too_many))?;
    let mut pooled = Pooled {
        matches: matches.len(),
        ..Pooled::default()
    };
    for (number, (_, folder, rest)) in (1..).zip(&matches) {
        let part = Some(number);
        let results = merge(
            folder,
            rest,
            &mut |record, origin| visit(record, Origin { part, ..origin }),
            damaged,
        )?;
        let (missing, duplicates) = (results.missing(None).0, results.duplicates.len() as u64);
        if missing + duplicates > 0 {
            warnings.push(format!(
                "{}: {missing} of its games are missing, and {duplicates} in duplicate count once",
                folder.display()
            ));
        }
        (pooled.missing, pooled.duplicates) =
            (pooled.missing + missing, pooled.duplicates + duplicates);
        add_match(&mut whole, results);
    }
    pooled.warnings = warnings
        .into_iter()
        .chain(disconnected_warning(&whole))
        .collect();
    whole.pooled = Some(pooled);
    Ok(whole)
}

/// A round robin of all the players, with a warning for each name that stands for several.
fn pooled_manifest<'a>(
    matches: impl Iterator<Item = &'a Manifest>,
    first: Manifest,
) -> (Manifest, Vec<String>) {
    let mut whole = Manifest {
        games: 1,
        split_rounds: Vec::new(),
        gauntlet: false,
        sprt: None,
        shard: None,
        openings: "pool".into(),
        players: Vec::new(),
        digests: Vec::new(),
        ..first
    };
    let mut ambiguous = BTreeSet::new();
    for manifest in matches {
        whole.add_builds(&manifest.builds);
        whole.mixed_players.extend(manifest.mixed_players.clone());
        for (number, settings) in manifest.players.iter().enumerate() {
            match find_player(&whole, manifest.name(number)) {
                Some(known) if whole.players[known] != *settings => {
                    ambiguous.insert(manifest.name(number));
                }
                Some(known) => {
                    // A player from a folder with no digests has an empty list in the pool.
                    if !whole.digests[known].is_empty()
                        && !whole.changed_files(known, manifest, number).is_empty()
                    {
                        whole.mixed_players.insert(manifest.name(number).to_owned());
                    }
                }
                None => {
                    whole.players.push(settings.clone());
                    whole
                        .digests
                        .push(manifest.digests.get(number).cloned().unwrap_or_default());
                }
            }
        }
    }
    let warning = |name| {
        format!("{name:?} has other limits or options in some matches, and is rated as one player")
    };
    (whole, ambiguous.into_iter().map(warning).collect())
}

fn find_player(manifest: &Manifest, name: &str) -> Option<usize> {
    (0..manifest.players.len()).find(|&player| manifest.name(player) == name)
}

fn add_match(whole: &mut Results, part: Results) {
    for (entry, players) in part.pairings.into_iter().zip(part.schedule.pairings()) {
        let [first, second] =
            players.map(|player| find_player(&whole.manifest, part.manifest.name(player)));
        let mut pairings = whole
            .schedule
            .pairings()
            .iter()
            .map(|players| players.map(Some));
        if let Some(pairing) = pairings.position(|it| it == [first.min(second), first.max(second)])
        {
            whole.pairings[pairing].append(entry, first > second);
        }
    }
}

/// Warns if no chain of games links some players to the first.
fn disconnected_warning(results: &Results) -> Option<String> {
    let pairings = results.pairings.iter().zip(results.schedule.pairings());
    let met = pairings.filter(|(games, _)| games.counts != [0; 3]);
    let groups = player_groups(results.manifest.players.len(), met.map(|(_, &pair)| pair));
    let name = |player| format!("{:?}", results.manifest.name(player));
    let apart = (0..groups.len()).filter(|&player| groups[player] != 0);
    let (apart, first) = (apart.map(name).collect::<Vec<_>>().join(", "), name(0));
    let warning = format!("no games link {apart} to {first}, so their ratings cannot be compared");
    (!apart.is_empty()).then_some(warning)
}
