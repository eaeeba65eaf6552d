//! The root of the search: one pass after another, each over the moves in the last one's order.

use std::cmp::Reverse;
use std::sync::Mutex;

use super::plan::{Pass, Plan};
use super::searcher::{Context, Node, Searcher};
use super::split::lock;
use super::window::{INFINITY, Window};
use super::{Choice, Confidence};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Score, Square, Squares};
use crate::eval::{DISC, Evaluation};

/// A root move and its value: in the evaluation's units after a midgame pass, and otherwise in discs.
#[derive(Clone, Copy)]
struct Line {
    square: Square,
    value: i32,
}

/// What one pass has found so far.
struct Standings {
    /// The best moves, best first, with their true values.
    leaders: Vec<Line>,
    /// The others, with upper bounds.
    rest: Vec<Line>,
    /// A move that has just passed the last leader, with a lower bound, while its value is sought.
    challenger: Option<Line>,
    lines: usize,
    break_ties: bool,
}

impl Standings {
    /// What a move must be worth more than to become a leader. Ties go to the earlier square.
    fn bar(&self, square: Square) -> i32 {
        let last = self.leaders.get(self.lines - 1);
        last.map_or(-INFINITY, |last| {
            last.value - i32::from(self.break_ties && square < last.square)
        })
    }

    fn admit(&mut self, line: Line) {
        // A selective search can put a challenger below its own lower bound.
        self.challenger
            .take_if(|challenger| challenger.square == line.square);
        self.leaders.push(line);
        let break_ties = self.break_ties;
        self.leaders
            .sort_by_key(|line| (Reverse(line.value), break_ties.then_some(line.square)));
        if self.leaders.len() > self.lines {
            self.rest.extend(self.leaders.pop());
        }
    }

    /// The order for the next pass: the leaders, then the rest by their bounds and their old order.
    fn into_order(mut self, before: &[Line]) -> Vec<Line> {
        let old_place = |line: &Line| before.iter().position(|old| old.square == line.square);
        self.rest
            .sort_by_key(|line| (Reverse(line.value), old_place(line)));
        self.leaders.append(&mut self.rest);
        self.leaders
    }

    /// In a pass that was cut short, the move that has done best so far.
    fn front_runner(&self) -> Option<Line> {
        let candidates = self.leaders.first().into_iter().chain(&self.challenger);
        candidates.max_by_key(|line| line.value).copied()
    }
}

/// Runs a plan, and shows each finished pass to `progress`. The side to move must have a move.
pub(super) fn deepen<K: Kernel, E: Evaluation>(
    mut context: Context<'_, K, E>,
    discs: Discs,
    plan: Plan,
    gradual: bool,
    progress: &mut (dyn FnMut(&[Choice]) + Send),
) -> Vec<Choice> {
    let moves = Squares(Scalar.moves(discs));
    let mut order: Vec<_> = moves.map(|square| Line { square, value: 0 }).collect();
    let mut choices: Vec<Choice> = Vec::new();
    let mut in_discs = false;
    for pass in plan.goal.passes(discs.empties(), gradual) {
        if !choices.is_empty() && !context.control.may_deepen() {
            break;
        }
        context.endgame_confidence = match pass {
            Pass::Endgame(confidence) => confidence,
            _ => Confidence::CERTAIN,
        };
        if !in_discs && !matches!(pass, Pass::Midgame(_)) {
            in_discs = true;
            for line in &mut order {
                line.value = (line.value + DISC).div_euclid(2 * DISC) * 2;
            }
        }
        let mut searcher = Searcher::new(context, None);
        let standings = searcher.root_pass(discs, &order, pass, plan);
        if searcher.aborted {
            // A move that has already beaten the old best one in this pass is the better bet.
            if let (Some(line), [choice]) = (standings.front_runner(), &mut choices[..])
                && choice.mv != line.square.into()
            {
                choice.mv = line.square.into();
                choice.pv = vec![choice.mv];
                choice.score = Some(if in_discs {
                    Score::Discs(line.value as f32)
                } else {
                    E::score(line.value)
                });
            }
            searcher.report_nodes();
            break;
        }
        let leaders = standings.leaders.iter();
        choices = leaders
            .map(|&line| searcher.describe(discs, line, pass, plan))
            .collect();
        searcher.report_nodes();
        for choice in &mut choices {
            choice.nodes = context.control.nodes();
        }
        progress(&choices);
        order = standings.into_order(&order);
    }
    for choice in &mut choices {
        choice.nodes = context.control.nodes();
    }
    choices
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Searches the moves that are expected to lead one at a time, then their siblings in parallel
    /// against a shared bound.
    fn root_pass(&mut self, discs: Discs, order: &[Line], pass: Pass, plan: Plan) -> Standings {
        let lines = plan.lines.clamp(1, order.len());
        let standings = Mutex::new(Standings {
            leaders: Vec::with_capacity(order.len()),
            rest: Vec::with_capacity(order.len()),
            challenger: None,
            lines,
            break_ties: plan.goal.breaks_ties(discs.empties()),
        });
        let root = self.context.kernel.enter(
            #[inline(always)]
            || Node::<E>::new(discs),
        );
        // The first pass must finish, so that there is always an answer.
        let alone = if pass == Pass::Midgame(1) {
            order.len()
        } else {
            lines
        };
        for &line in &order[..alone] {
            self.root_move(&root, line, pass, &standings);
        }
        self.report_nodes();
        if alone < order.len() && !self.aborted {
            self.share_out(order.len() - alone, &|searcher, index| {
                searcher.root_move(&root, order[alone + index], pass, &standings);
                false
            });
        }
        standings
            .into_inner()
            .unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn root_move(
        &mut self,
        root: &Node<E>,
        mut line: Line,
        pass: Pass,
        standings: &Mutex<Standings>,
    ) {
        let square = line.square;
        let child = root.after(square, Scalar.flips(root.discs, square));
        let bar = lock(standings).bar(square);
        let mut floor = -INFINITY;
        if bar > -INFINITY {
            line.value = self.root_test(&child, bar, pass);
            if self.aborted {
                return;
            }
            if line.value <= bar {
                return lock(standings).rest.push(line);
            }
            floor = line.value;
            lock(standings).challenger = Some(line);
        }
        line.value = match pass {
            Pass::Midgame(depth) => self.aspire(&child, line.value, depth - 1),
            Pass::Endgame(_) => self.close_in(&child, line.value, floor.max(-64), 64),
            Pass::Outcome => self.close_in(&child, line.value.clamp(-2, 2), floor.max(-2), 2),
        };
        if !self.aborted {
            lock(standings).admit(line);
        }
    }

    /// A bound on the value of the move that led to `child`: lower if above `bar`, otherwise upper.
    fn root_test(&mut self, child: &Node<E>, bar: i32, pass: Pass) -> i32 {
        match pass {
            Pass::Midgame(depth) => -self.midgame(child, -Window::above(bar), depth - 1),
            Pass::Endgame(_) => -self.endgame(child, -bar - 1),
            Pass::Outcome if bar >= 2 => 2,
            Pass::Outcome => (-self.endgame(child, -bar - 1)).clamp(-2, 2),
        }
    }

    /// The value of the move that led to `child`, from a window round `guess` that widens as needed.
    fn aspire(&mut self, child: &Node<E>, guess: i32, depth: u32) -> i32 {
        let mut width = E::UNIT;
        let mut window = if depth < 4 {
            Window::ALL
        } else {
            Window::new(guess - width, guess + width)
        };
        loop {
            let value = -self.midgame(child, -window, depth);
            width *= 2;
            if self.aborted || (window.alpha < value && value < window.beta) {
                return value;
            } else if value <= window.alpha {
                window.alpha = (value - width).max(-INFINITY);
            } else {
                window.beta = (value + width).min(INFINITY);
            }
        }
    }

    /// The score of the move that led to `child`, clamped to `lower..=upper`, by null windows that
    /// step from `guess` towards it (Plaat's MTD(f)).
    fn close_in(&mut self, child: &Node<E>, mut guess: i32, mut lower: i32, mut upper: i32) -> i32 {
        while lower < upper && !self.aborted {
            let bar = guess.clamp(lower + 2, upper) - 1;
            guess = self.root_test(child, bar, Pass::Endgame(self.context.endgame_confidence));
            if guess > bar {
                lower = guess.min(upper);
            } else {
                upper = guess.max(lower);
            }
        }
        lower
    }

    fn describe(&mut self, discs: Discs, line: Line, pass: Pass, plan: Plan) -> Choice {
        let mut choice = Choice::from(line.square);
        let child = discs.play(Scalar, line.square);
        let (score, depth) = match pass {
            Pass::Midgame(depth) => (E::score(line.value), depth),
            Pass::Endgame(Confidence::CERTAIN) => (Score::Exact(line.value), discs.empties()),
            Pass::Endgame(_) | Pass::Outcome => (Score::Discs(line.value as f32), discs.empties()),
        };
        (choice.score, choice.depth) = (Some(score), depth);
        if !matches!(pass, Pass::Midgame(_)) {
            choice.confidence = Some(self.context.endgame_confidence.percent());
        }
        match pass {
            Pass::Midgame(depth) if plan.full_lines => {
                self.midgame_line(child, depth - 1, &mut choice.pv)
            }
            Pass::Endgame(_) if plan.full_lines => {
                self.endgame_line(child, -line.value, &mut choice.pv)
            }
            _ => {}
        }
        choice
    }
}
