//! The figures of a match, as `--json` prints them.

use serde::Serialize;

use super::claim::Claim;
use super::pairing::{BIG_WIN_MARGIN, Forfeits, Pairing, TestResult};
use super::{HeadToHead, Histogram, Pentanomial, Sprt};
use crate::tournament::stats;
use crate::tournament::store::build::Build;
use crate::tournament::store::move_stats::{MoveStats, MoveTotals};
use crate::tournament::store::results::{Outcome, PairingResults, Results};
use crate::util::shard::Shard;

/// How many runs of missing or duplicate games are listed.
const MAX_RANGES: usize = 100;
/// A stopped SPRT lacks the games that were in progress, which lie within this many of its end.
const IN_PROGRESS_GAMES: u64 = 128;

/// The results of a [`Match`](crate::tournament::Match). It prints as the command line's summary does, and
/// serialises as its JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub(crate) version: u32,
    /// The seed that repeats the match.
    pub seed: u64,
    pub(crate) builds: Vec<Build>,
    pub(crate) openings: String,
    pub(crate) shard: Option<String>,
    /// How many matches were pooled. `seed` is then the first one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) matches: Option<usize>,
    /// Games played.
    pub games: u64,
    /// How many of them differ in their moves.
    pub distinct_games: u64,
    pub(crate) missing: u64,
    pub(crate) missing_ranges: Vec<[u64; 2]>,
    pub(crate) duplicates: u64,
    pub(crate) duplicate_ranges: Vec<[u64; 2]>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) players: Vec<Standing>,
    /// The results of each two players that met, in the order in which they were entered.
    pub pairings: Vec<Pairing>,
    pub(crate) claim: Option<Claim>,
    pub(crate) warnings: Vec<String>,
    /// Whether the ratings needed an added draw.
    #[serde(skip)]
    pub(crate) has_added_draws: bool,
    /// Whether it is a test that was to run until it decides, and has not.
    #[serde(skip)]
    pub(crate) is_undecided: bool,
}

/// One player's results against all of the others.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Standing {
    pub name: String,
    pub games: u64,
    pub points: f64,
    pub forfeits: u64,
    /// What it did in the first game that it forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit_cause: Option<String>,
    /// Its Elo rating, if there are three or more players or the matches were pooled.
    pub rating: Option<f64>,
    /// Half the width of the rating's 95% interval.
    pub rating_error: Option<f64>,
    /// What its moves took, if the games have notes.
    #[serde(flatten)]
    pub move_stats: Option<MoveStats>,
}

impl Results {
    /// Computes the summary. With a shard, only that shard's games can be missing.
    pub fn summary(mut self, shard: Option<Shard>) -> Summary {
        let (missing, missing_ranges) = self.missing(shard);
        let (duplicates, duplicate_ranges) = count_ranges(self.duplicates.keys().copied());
        let found = Claim::find_pairing(&self);
        let (mut pairings, mut digests) = (Vec::new(), Vec::new());
        let is_undecided = self.manifest.is_open_ended() && !self.is_decided();
        let mut move_totals = vec![MoveTotals::default(); self.manifest.players.len()];
        let played = std::mem::take(&mut self.pairings);
        for (mut entry, &players) in played.into_iter().zip(self.schedule.pairings()) {
            if self.pooled.is_some() && entry.counts == [0; 3] {
                continue;
            }
            (players.into_iter().zip(entry.move_totals()))
                .for_each(|(player, it)| move_totals[player] += it);
            let mut distinct = take_distinct(&mut entry);
            pairings.push(self.pairing(&entry, players, distinct.len() as u64));
            // The longer list takes in the shorter, so that a million digests are never copied.
            if distinct.len() > digests.len() {
                std::mem::swap(&mut distinct, &mut digests);
            }
            digests.append(&mut distinct);
        }
        digests.sort_unstable();
        digests.dedup();
        let (mut players, has_added_draws) = self.standings(&pairings);
        (players.iter_mut().zip(move_totals))
            .for_each(|(player, totals)| player.move_stats = totals.stats());
        let is_whole = missing == 0 && shard.is_none() && !is_undecided && self.pooled.is_none();
        let claim = found.and_then(|found| Claim::judge(found, &pairings));
        let mut summary = Summary {
            version: 1,
            seed: self.manifest.seed,
            builds: self.manifest.builds.clone(),
            openings: self.manifest.openings.clone(),
            shard: self.manifest.shard.clone(),
            matches: self.pooled.as_ref().map(|pooled| pooled.matches),
            games: pairings.iter().map(|pairing| pairing.games).sum(),
            distinct_games: digests.len() as u64,
            missing,
            missing_ranges,
            duplicates,
            duplicate_ranges,
            sprt: self.manifest.sprt,
            players,
            claim: claim.filter(|_| is_whole),
            pairings,
            warnings: Vec::new(),
            has_added_draws,
            is_undecided,
        };
        let conflicts = self.duplicates.values().filter(|&&differs| differs).count();
        summary.warnings = warnings(&summary, conflicts);
        summary
            .warnings
            .extend(self.manifest.mixed_players.iter().map(|name| {
                format!(
                    "{name:?} was not the same program in every folder, and counts as one player"
                )
            }));
        if let Some(pooled) = self.pooled {
            (summary.missing, summary.duplicates) = (pooled.missing, pooled.duplicates);
            summary.warnings.extend(pooled.warnings);
        }
        summary
    }

    /// Counts and lists the missing games. In an open-ended SPRT, only gaps count as missing.
    pub(crate) fn missing(&self, shard: Option<Shard>) -> (u64, Vec<[u64; 2]>) {
        let reached = self
            .pairings
            .iter()
            .map(|entry| entry.outcomes.len() as u64)
            .max();
        let end = match self.manifest.is_open_ended() {
            _ if self.pooled.is_some() => 0,
            true => reached.unwrap_or(0).saturating_sub(IN_PROGRESS_GAMES),
            false => self.manifest.games,
        };
        let games = self
            .schedule
            .games()
            .take_while(|it| it.round() < end.div_ceil(2));
        let missing = games.filter(|it| self.needs(it) && shard.is_none_or(|s| it.is_in(s)));
        count_ranges(missing.map(|scheduled| scheduled.index))
    }

    fn pairing(&self, entry: &PairingResults, players: [usize; 2], distinct_games: u64) -> Pairing {
        let tally = Tally::of(entry);
        let [losses, draws, wins] = tally.counts;
        let (games, played_out) = (wins + draws + losses, tally.margins.total());
        let share = |part: f64, whole: u64| (whole > 0).then(|| part / whole as f64);
        let score = share(wins as f64 + draws as f64 / 2.0, games);
        let wins_over_40 = tally.margins.above(BIG_WIN_MARGIN);
        let per_game = |sum: f64| sum / 2.0;
        let [first_forfeits, second_forfeits] = tally.forfeits;
        Pairing {
            first: self.manifest.name(players[0]).to_owned(),
            second: self.manifest.name(players[1]).to_owned(),
            games,
            wins,
            draws,
            losses,
            mean_margin: tally.margins.mean(),
            median_margin: tally.margins.median(),
            wins_over_40,
            elo: score.and_then(stats::elo),
            score,
            elo_interval: tally.pairs.elo_interval(),
            los: tally.pairs.los(),
            pentanomial: tally.pairs.0,
            pair_margin: tally.pair_sums.mean().map(per_game),
            pair_margin_interval: tally.pair_sums.mean_interval().map(|it| it.map(per_game)),
            share_over_40: share(wins_over_40 as f64, played_out),
            share_over_40_interval: stats::wilson_interval(wins_over_40, played_out),
            distinct_games,
            first_forfeits,
            second_forfeits,
            histogram: tally.margins.iter().collect(),
            test: self.manifest.sprt.map(|sprt| {
                let pairs = entry.decision.map_or(tally.pairs, |_| entry.sprt_pairs);
                TestResult {
                    llr: sprt.llr(&pairs),
                    llr_bounds: sprt.bounds(),
                    decision: entry.decision,
                    llr_pairs: pairs.pairs(),
                }
            }),
            players,
        }
    }

    fn standings(&self, pairings: &[Pairing]) -> (Vec<Standing>, bool) {
        let mut standings = vec![Standing::default(); self.manifest.players.len()];
        for (player, standing) in standings.iter_mut().enumerate() {
            self.manifest.name(player).clone_into(&mut standing.name);
        }
        for pairing in pairings {
            let forfeits = [&pairing.first_forfeits, &pairing.second_forfeits];
            for (side, player) in pairing.players.into_iter().enumerate() {
                let standing = &mut standings[player];
                standing.games += pairing.games;
                standing.points += pairing.points()[side];
                standing.forfeits += forfeits[side].values().sum::<u64>();
            }
        }
        for (&player, (_, cause)) in &self.first_forfeits {
            let standing = &mut standings[player];
            standing.forfeit_cause = (standing.forfeits > 0).then(|| cause.clone());
        }
        if standings.len() < 3 && self.pooled.is_none() {
            return (standings, false);
        }
        let head_to_heads = pairings.iter().map(|pairing| HeadToHead {
            players: pairing.players,
            games: pairing.games as f64,
            points: pairing.points()[0],
        });
        let mut head_to_heads: Vec<_> = head_to_heads.collect();
        stats::connect_players(standings.len(), &mut head_to_heads);
        let ratings = stats::ratings(standings.len(), &head_to_heads);
        for (standing, (rating, error)) in standings.iter_mut().zip(ratings.players) {
            (standing.rating, standing.rating_error) = (Some(rating), Some(error));
        }
        (standings, ratings.has_added_draws)
    }

    /// The leaders of a tournament so far, with their points and games.
    fn running_points(&self) -> String {
        const SHOWN: usize = 3;
        let mut players: Vec<_> = (0..self.manifest.players.len())
            .map(|player| (player, 0.0, 0.0))
            .collect();
        for (entry, &[first, second]) in self.pairings.iter().zip(self.schedule.pairings()) {
            let [losses, draws, wins] = entry.counts.map(|games| games as f64);
            for (player, won) in [(first, wins), (second, losses)] {
                let (_, points, games) = &mut players[player];
                *points += won + draws / 2.0;
                *games += wins + draws + losses;
            }
        }
        // In a gauntlet the first player has the most games, so points alone would favour it. Two
        // added draws keep a single win from leading.
        let share = |&(_, points, games): &(usize, f64, f64)| (points + 1.0) / (games + 2.0);
        players.sort_by(|a, b| share(b).total_cmp(&share(a)));
        let leaders = players
            .iter()
            .filter(|&&(.., games)| games > 0.0)
            .take(SHOWN);
        let leaders = leaders.map(|&(player, points, games)| {
            format!("{} {points}/{games}", self.manifest.name(player))
        });
        leaders.collect::<Vec<_>>().join(", ")
    }

    /// Describes the score in a few words, to show beside a progress bar.
    pub fn running_score(&self) -> String {
        let [entry] = &self.pairings[..] else {
            return self.running_points();
        };
        let [losses, draws, wins] = entry.counts;
        let score = (wins as f64 + draws as f64 / 2.0) / (wins + draws + losses) as f64;
        let error = match entry.sprt_pairs.elo_interval() {
            Some([Some(low), Some(high)]) => format!(" ± {:.1}", (high - low) / 2.0),
            _ => String::new(),
        };
        let elo = stats::elo(score).map_or("-".into(), |elo| format!("{elo:+.1}{error}"));
        let llr = self.manifest.sprt.map_or(String::new(), |sprt| {
            let (llr, [lower, upper]) = (sprt.llr(&entry.sprt_pairs), sprt.bounds());
            format!(", LLR {llr:+.2} ({lower:+.2}, {upper:+.2})")
        });
        format!("+{wins} ={draws} -{losses}, Elo {elo}{llr}")
    }
}

/// Counts ascending indexes, and lists the first and last index of each of their earliest runs.
fn count_ranges(indexes: impl Iterator<Item = u64>) -> (u64, Vec<[u64; 2]>) {
    let (mut count, mut ranges) = (0, Vec::<[u64; 2]>::new());
    for index in indexes {
        count += 1;
        if let Some([_, last]) = ranges.last_mut().filter(|[_, last]| last + 1 == index) {
            *last = index;
        } else if ranges.len() < MAX_RANGES {
            ranges.push([index, index]);
        }
    }
    (count, ranges)
}

/// The digests of the games that were played, each once.
fn take_distinct(entry: &mut PairingResults) -> Vec<u64> {
    let (mut digests, mut outcomes) = (std::mem::take(&mut entry.digests), entry.outcomes.iter());
    digests.retain(|_| matches!(outcomes.next(), Some(Some(_))));
    digests.sort_unstable();
    digests.dedup();
    digests
}

/// The counts behind a pairing's figures.
#[derive(Default)]
struct Tally {
    /// Losses, draws and wins.
    counts: [u64; 3],
    margins: Histogram,
    forfeits: [Forfeits; 2],
    pairs: Pentanomial,
    /// The two margins added, for each pair without a forfeit.
    pair_sums: Histogram,
}

impl Tally {
    fn of(entry: &PairingResults) -> Self {
        let mut tally = Self::default();
        for &outcome in entry.outcomes.iter().flatten() {
            tally.counts[outcome.half_points()] += 1;
            let (side, cause) = match outcome {
                Outcome::LostByForfeit(cause) => (0, cause),
                Outcome::WonByForfeit(cause) => (1, cause),
                Outcome::Margin(margin) => {
                    tally.margins.add(margin.into());
                    continue;
                }
            };
            *tally.forfeits[side].entry(cause.name()).or_default() += 1;
        }
        for pair in entry.pairs() {
            tally.pairs.add(pair.map(Outcome::half_points));
            if let [Outcome::Margin(first), Outcome::Margin(second)] = pair {
                tally.pair_sums.add(i32::from(first) + i32::from(second));
            }
        }
        tally
    }
}

/// What the reader should know before trusting the figures.
fn warnings(summary: &Summary, conflicts: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut repeating = summary.pairings.iter().filter(|pairing| {
        // Forfeits may well repeat the opening alone, and are reported as what they are.
        let played_out: u64 = pairing.histogram.iter().map(|(_, games)| games).sum();
        10 * pairing.distinct_games < 9 * played_out
    });
    if let Some(pairing) = repeating.next() {
        let (title, distinct, games) = (pairing.title(), pairing.distinct_games, pairing.games);
        let others = match repeating.count() {
            0 => String::new(),
            1 => ", as in one other pairing".into(),
            count => format!(", as in {count} other pairings"),
        };
        warnings.push(format!(
            "{title}: games repeat ({distinct} distinct of {games}){others}, so the intervals are \
             too narrow; try other --openings"
        ));
    }
    if summary.builds.len() > 1 {
        warnings.push(
            "another release or build began this match or played a part of it, so the levels 1 to \
             60 and max may not have played alike in every game"
                .into(),
        );
    }
    if summary.is_undecided {
        warnings.push("the test has not decided yet; the same match command plays on".into());
    }
    if summary.missing > 0 {
        let listed = ranges(&summary.missing_ranges);
        warnings.push(format!("{} missing: {listed}", games_text(summary.missing)));
    }
    if summary.duplicates > 0 {
        let listed = ranges(&summary.duplicate_ranges);
        warnings.push(format!(
            "{} found in duplicate ({conflicts} with differences) and counted once: {listed}",
            games_text(summary.duplicates)
        ));
    }
    warnings
}

/// Lists runs of game numbers, as in `0-3, 8, ...`.
fn ranges(runs: &[[u64; 2]]) -> String {
    const MAX: usize = 10;
    let listed = runs.iter().take(MAX).map(|run| match run {
        [first, last] if first < last => format!("{first}-{last}"),
        [only, _] => only.to_string(),
    });
    let more = (runs.len() > MAX).then(|| "...".to_owned());
    listed.chain(more).collect::<Vec<_>>().join(", ")
}

pub(crate) fn games_text(games: u64) -> String {
    format!("{games} game{}", if games == 1 { "" } else { "s" })
}
