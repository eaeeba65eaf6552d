//! Joins two books.

use super::counted_games::{CountedGames, Offer};
use crate::book::table::CombineCounts;
use crate::book::{Receipt, Table};

/// Two books have counted some of the same games, and each has also counted others. A book does not
/// keep its games' moves, so the shared ones cannot be taken out of the sum.
pub(crate) struct Overlap {
    pub shared_games: usize,
}

/// Adds one book to another. Their games must be different, or else all of one's among the other's.
pub(crate) fn merge(table: &mut Table, other: &Table) -> Result<(), Overlap> {
    let forwards = Comparison::new(table.receipts(), other.receipts());
    let (combine, receipts): (CombineCounts, _) = match forwards.shared {
        0 => (u32::saturating_add, forwards.all),
        _ if forwards.first_has_all => (u32::max, forwards.all),
        shared_games => match Comparison::new(other.receipts(), table.receipts()) {
            backwards if backwards.first_has_all => (u32::max, backwards.all),
            _ => return Err(Overlap { shared_games }),
        },
    };
    table.add(other.entries(), combine);
    table.set_receipts(receipts);
    Ok(())
}

struct Comparison {
    shared: usize,
    /// Whether the first book has counted every game of the second, and at least as far.
    first_has_all: bool,
    /// The games of both.
    all: Vec<Receipt>,
}

impl Comparison {
    fn new(first: &[Receipt], second: &[Receipt]) -> Self {
        let (mut counted_games, mut shared, mut first_has_all) =
            (CountedGames::new(first), 0, true);
        // Match games have one counterpart at most, so they choose first.
        let mut second = second.to_vec();
        second.sort_by_key(|it| (!it.is_match_game(), std::cmp::Reverse(it.plies)));
        for receipt in second {
            let counted = counted_games.enter(&Offer {
                receipt,
                aliases: &[],
                may_be: &|_| true,
            });
            shared += usize::from(counted.is_some());
            first_has_all &= counted >= Some(receipt.plies);
        }
        Self {
            shared,
            first_has_all,
            all: counted_games.into_receipts(),
        }
    }
}
