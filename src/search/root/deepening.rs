//! A whole search: one pass after another, each over the moves in the last one's order.

use std::cmp::Reverse;
use std::sync::PoisonError;

use super::moves::{ForcedResult, RootMove, RootMoves};
use super::state::Root;
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Score, Squares};
use crate::eval::{Classic, DISC, Evaluation, Weights};
use crate::search::endgame::wipeout::WipeoutSearch;
use crate::search::parallel::resources::Resources;
use crate::search::parallel::thread_pool::{Team, lock};
use crate::search::plan::{Pass, Plan, Variations};
use crate::search::searcher::{Context, Searcher};
use crate::search::time::control::Control;
use crate::search::time::instability::Instability;
use crate::search::{Choice, Goal, Tuning};

/// A midgame pass that follows fewer nodes, or a solve of fewer empty squares, is over before other
/// threads have woken.
const TEAM_NODES: u64 = 2000;
const TEAM_EMPTIES: u32 = 14;
const LONG_PASS_NODES: u64 = 100_000;
/// With fewer empty squares, the solver soon proves a win by 64 itself.
const ROUT_EMPTIES: u32 = 17;

pub(in crate::search) struct Deepening<'a, K> {
    pub kernel: K,
    pub resources: &'a mut Resources,
    pub weights: &'a Weights,
    pub tuning: &'a Tuning,
    pub control: &'a Control,
    /// The side to move must have a move.
    pub discs: Discs,
    pub plan: Plan,
}

/// Calls a method that is generic over evaluations with the plan's.
macro_rules! with_evaluation {
    ($deepening:ident.$method:ident($($argument:expr),*)) => {
        match $deepening.plan.goal {
            Goal::Classic(_) => $deepening.$method(Classic, $($argument),*),
            _ => $deepening.$method($deepening.weights.patterns(), $($argument),*),
        }
    };
}

impl<K: Kernel> Deepening<'_, K> {
    /// Runs the plan, and shows each finished pass to `progress`.
    pub fn run(
        mut self,
        gradual: bool,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Vec<Choice> {
        let mut order = self.first_order();
        let passes = (self.plan.goal).passes(self.discs.empties(), gradual, self.tuning);
        let last = passes[passes.len() - 1];
        // Once the result is known, only the last pass is left to do.
        let mut is_decided =
            self.plan.lines == 1 && matches!(order[0].fate, ForcedResult::Wins { .. });
        order.truncate(if is_decided { 1 } else { usize::MAX });
        let (mut doubt, mut spent_on_routs) = (Instability::default(), 0);
        let mut result: Option<(Pass, Vec<RootMove>)> = None;
        for pass in passes {
            if is_decided && pass != last {
                continue;
            }
            if result.is_some() && !self.control.may_deepen(doubt.percent(self.tuning)) {
                break;
            }
            if pass.is_endgame() {
                order.iter_mut().for_each(RootMove::round_to_score);
            }
            self.make_room(pass, is_decided);
            let standings = with_evaluation!(self.pass(pass, &order));
            if standings.len() < order.len() {
                return self.cut_short(result, pass, &standings);
            }
            let in_full = match self.plan.variations {
                Variations::LongPasses => self.control.nodes() >= LONG_PASS_NODES,
                other => other == Variations::EveryPass,
            };
            let choices = with_evaluation!(self.describe(pass, &standings.leaders, in_full));
            progress(&choices);
            doubt.observe(&choices[0]);
            result = Some((pass, standings.leaders.clone()));
            order = standings.into_order(&order);
            if last.is_endgame() && pass != last && self.plan.lines == 1 {
                let before = self.control.nodes();
                is_decided = self.prove_rout(pass, &mut order, before - spent_on_routs);
                spent_on_routs += self.control.nodes() - before;
            }
        }
        result.map_or_else(Vec::new, |(pass, lines)| self.conclude(pass, &lines))
    }

    fn conclude(&self, pass: Pass, lines: &[RootMove]) -> Vec<Choice> {
        let in_full = self.plan.variations != Variations::Never;
        with_evaluation!(self.describe(pass, lines, in_full))
    }

    /// The result of the last whole pass. But a move that has already beaten its best one, in the
    /// pass that was cut short, is the better bet.
    fn cut_short(
        &self,
        result: Option<(Pass, Vec<RootMove>)>,
        pass: Pass,
        standings: &RootMoves,
    ) -> Vec<Choice> {
        let mut choices =
            result.map_or_else(Vec::new, |(whole, lines)| self.conclude(whole, &lines));
        if let (Some(line), [choice]) = (standings.front_runner(), &mut choices[..])
            && choice.mv != line.square.into()
        {
            let late = self.conclude(pass, &[line]).remove(0);
            (choice.mv, choice.pv, choice.nodes) = (late.mv, late.pv, late.nodes);
            choice.score = late
                .score
                .map(|score| score.discs().map_or(score, Score::Discs));
        }
        choices
    }

    /// The moves by square, but for those that force a wipe-out or allow one.
    fn first_order(&self) -> Vec<RootMove> {
        let mut hunt = WipeoutSearch::new(self.kernel);
        let line = |square| RootMove {
            square,
            value: 0,
            fate: hunt.fate(self.discs.play(Scalar, square), self.plan.wipe_out_plies),
        };
        let moves = Squares(Scalar.moves(self.discs) & self.plan.squares);
        let mut order: Vec<_> = moves.map(line).collect();
        order.sort_by_key(|line| Reverse(line.fate));
        self.control.count(hunt.nodes);
        order
    }

    /// Takes more memory into use, as far as the pass needs it and the clock allows.
    fn make_room(&mut self, pass: Pass, is_decided: bool) {
        let (nodes, affordable) = (self.control.nodes(), self.control.affordable_bytes());
        if !is_decided {
            let wanted = pass.table_bytes(self.discs.empties(), nodes);
            (self.resources.table).grow(wanted.min(affordable), || self.control.check());
        }
    }

    /// Does `job` as one thread of a team.
    fn as_thread<E: Evaluation, R>(
        &self,
        eval: E,
        root: &Root,
        (team, thread): (&Team, usize),
        job: impl FnOnce(&mut Searcher<'_, K, E>) -> R,
    ) -> R {
        let context = Context {
            kernel: self.kernel,
            eval,
            table: self.resources.table.table(),
            control: self.control,
            root,
            tuning: self.tuning,
        };
        let mut local = lock(&self.resources.locals[thread]);
        let mut searcher = Searcher::new(context, team, thread, &mut local);
        let result = job(&mut searcher);
        searcher.report_nodes();
        result
    }

    /// Does `job` between passes, with no helpers.
    fn alone<E: Evaluation, R>(
        &self,
        eval: E,
        pass: Pass,
        job: impl FnOnce(&mut Searcher<'_, K, E>) -> R,
    ) -> R {
        let root = Root::new(self.discs, self.plan, pass, &[]);
        self.as_thread(eval, &root, (&Team::default(), 0), job)
    }

    /// The standings lack some moves if the pass was cut short. One of a single ply never is.
    fn pass<E: Evaluation>(&self, eval: E, pass: Pass, order: &[RootMove]) -> RootMoves {
        let root = Root::new(self.discs, self.plan, pass, order);
        let is_long = match pass {
            Pass::FullWidth(1) | Pass::Selective(1) => false,
            Pass::FullWidth(_) | Pass::Selective(_) => self.control.nodes() >= TEAM_NODES,
            Pass::Exact | Pass::Within(_) => self.discs.empties() >= TEAM_EMPTIES,
        };
        Team::run(
            self.resources.pool.as_ref().filter(|_| is_long),
            |team| self.as_thread(eval, &root, (team, 0), |it| it.root_pass()),
            |team, thread| self.as_thread(eval, &root, (team, thread), |it| it.help(None)),
        );
        (root.standings.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a win by 64, for either side, can be proven at a cost in proportion to the `nodes` of
    /// the passes so far. The move that wins then comes first in `order`.
    fn prove_rout(&self, pass: Pass, order: &mut [RootMove], nodes: u64) -> bool {
        let lead = order[0].value / DISC;
        if lead.abs() < self.tuning.rout_lead() || self.discs.empties() < ROUT_EMPTIES {
            return false;
        }
        let nodes = (nodes * self.tuning.rout_nodes() as u64).max(4000);
        let best = self.alone(self.weights.patterns(), pass, |searcher| {
            if lead > 0 {
                return searcher.find_rout(self.discs, nodes);
            }
            let mut children = order
                .iter()
                .map(|line| self.discs.play(Scalar, line.square));
            (children.all(|child| searcher.find_rout(child, nodes).is_some()))
                .then_some(order[0].square)
        });
        let Some(place) = order.iter().position(|line| Some(line.square) == best) else {
            return false;
        };
        order[..=place].rotate_right(1);
        order[0].value = lead.signum() * 64 * DISC;
        true
    }

    /// What a pass found out about these moves, with their lines of play if `in_full`.
    fn describe<E: Evaluation>(
        &self,
        eval: E,
        pass: Pass,
        lines: &[RootMove],
        in_full: bool,
    ) -> Vec<Choice> {
        let describe = |searcher: &mut Searcher<'_, K, E>| {
            lines
                .iter()
                .map(|line| searcher.describe(line, in_full))
                .collect()
        };
        let mut choices: Vec<Choice> = self.alone(eval, pass, describe);
        for choice in &mut choices {
            choice.nodes = self.control.nodes();
        }
        choices
    }
}
