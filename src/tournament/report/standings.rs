//! The tables that rank the players.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::notation::printable;
use crate::tournament::stats::summary::{Standing, Summary, games_text};

/// With a longer name, the standings would not fit in 80 columns.
const MAX_NAME_WIDTH: usize = 32;

/// Rows of cells, of which the first is the heading.
pub(crate) type Table = Vec<Vec<String>>;

impl Summary {
    pub(super) fn is_rated(&self) -> bool {
        self.players.iter().any(|player| player.rating.is_some())
    }

    /// Each player's rank and its place in the list, best first. Players whose rating, as it is
    /// shown, and points are the same share a rank.
    pub(super) fn ranking(&self) -> Vec<(usize, usize)> {
        let key = |player: usize| {
            let Standing { rating, points, .. } = self.players[player];
            (rating.map(|elo| elo.round() as i64), (2.0 * points) as u64)
        };
        let players = 0..self.players.len();
        let rank = |player| {
            1 + players
                .clone()
                .filter(|&other| key(other) > key(player))
                .count()
        };
        let mut ranking: Vec<_> = players
            .clone()
            .map(|player| (rank(player), player))
            .collect();
        ranking.sort_unstable();
        ranking
    }

    /// The players, best first, with their totals.
    pub(crate) fn standings(&self) -> Table {
        self.totals(shortened)
    }

    fn totals(&self, shown_name: fn(&str) -> String) -> Table {
        let mut heading = vec!["Player".to_owned()];
        heading.extend(self.is_rated().then(|| "Rating".to_owned()));
        heading.extend(["Points", "Games", "Forfeits"].map(str::to_owned));
        let rows = self.ranking().into_iter().map(|(rank, player)| {
            let standing = &self.players[player];
            let rating = standing.rating.zip(standing.rating_error);
            let mut row = vec![format!("{rank}. {}", shown_name(&standing.name))];
            row.extend(rating.map(|(elo, error)| format!("{:+} ± {error:.0}", elo.round() + 0.0)));
            row.push(format!("{:.1}", standing.points));
            row.extend([standing.games, standing.forfeits].map(|n| n.to_string()));
            row
        });
        [heading].into_iter().chain(rows).collect()
    }

    /// The standings, and in each further cell the row's wins, draws and losses against the column.
    pub(crate) fn crosstable(&self) -> Table {
        let (mut table, order) = (self.totals(printable), self.ranking());
        let label = |&(rank, player): &(_, usize)| opponent_label(rank, &self.players[player].name);
        table[0].extend(order.iter().map(label));
        for (row, &(_, player)) in table[1..].iter_mut().zip(&order) {
            row.extend(
                order
                    .iter()
                    .map(|&(_, other)| self.head_to_head(player, other)),
            );
        }
        table
    }

    /// A crosstable for a running match, in which a cell holds the row's points. The players are in
    /// the order of their entry, so that a cell stays where it is.
    #[cfg(feature = "cli")]
    pub(crate) fn points_table(&self) -> Table {
        let names = self.players.iter().map(|player| shortened(&player.name));
        let heading: Vec<_> = ["Player".to_owned()].into_iter().chain(names).collect();
        let mut table = vec![vec![String::new(); heading.len()]; heading.len()];
        for (row, name) in table.iter_mut().zip(&heading) {
            row[0].clone_from(name);
        }
        table[0] = heading;
        for pairing in self.pairings.iter().filter(|pairing| pairing.games > 0) {
            let [first, second] = pairing.players.map(|player| player + 1);
            [table[first][second], table[second][first]] =
                pairing.points().map(|it| it.to_string());
        }
        table
    }

    pub(super) fn head_to_head(&self, player: usize, other: usize) -> String {
        let cell = self.pairings.iter().find_map(|it| match it.players {
            players if players == [player, other] => Some([it.wins, it.draws, it.losses]),
            players if players == [other, player] => Some([it.losses, it.draws, it.wins]),
            _ => None,
        });
        cell.map_or(".".into(), |[w, d, l]| format!("{w}-{d}-{l}"))
    }

    pub(crate) fn ratings_note(&self) -> Option<&'static str> {
        let note = "Some ratings would be infinite, so all count one more draw in each pairing.";
        self.has_added_draws.then_some(note)
    }

    /// A sentence for each player that has forfeited, with the cause of its first forfeit.
    pub(crate) fn forfeit_notes(&self) -> Vec<String> {
        let note = |Standing {
                        name,
                        forfeits,
                        forfeit_cause,
                        ..
                    }: &Standing| {
            let (cause, games) = (forfeit_cause.as_ref()?, games_text(*forfeits));
            let first = if *forfeits > 1 { ", the first" } else { "" };
            Some(printable(&format!(
                "{name} forfeited {games}{first} because it {cause}"
            )))
        };
        self.players.iter().filter_map(note).collect()
    }
}

/// Cuts the middle out of a long name, since commands often differ only at their ends.
fn shortened(name: &str) -> String {
    fn fitting(chars: impl Iterator<Item = char>) -> usize {
        let mut width = 0;
        let fits = |c: &char| {
            width += c.width().unwrap_or(0);
            width < MAX_NAME_WIDTH / 2
        };
        chars.take_while(fits).map(char::len_utf8).sum()
    }
    let name = printable(name);
    if name.width() <= MAX_NAME_WIDTH {
        return name;
    }
    let (head, tail) = (fitting(name.chars()), fitting(name.chars().rev()));
    format!("{}…{}", &name[..head], &name[name.len() - tail..])
}

/// A column is headed by a name, since a bare rank could be taken for a level's. A long one is cut,
/// and has its rank beside it.
fn opponent_label(rank: usize, name: &str) -> String {
    const MAX_LENGTH: usize = 12;
    let name = printable(name);
    match name.chars().count() {
        ..=MAX_LENGTH => format!("v {name}"),
        _ => format!(
            "v {rank}. {}…",
            name.chars().take(MAX_LENGTH - 4).collect::<String>()
        ),
    }
}
