// The review of the line that is shown. The engine judges each move and sums them up.

import { describeMove, drawAccuracy, drawReviewGraph } from "#views/review.js";
import { capital, counted } from "#views/words.js";

import { button, byId, write } from "../common/dom.js";
import { judge } from "../common/judge.js";
import { unlessStale } from "../common/latest.js";
import { modeAgainst } from "../common/opponents.js";
import { ask } from "../common/thinker.js";

/** @import { Accuracy, Reviewed } from "#views/review.js" */
/** @import { Node, Verdict } from "../storage/tree.js" */
/** @import { Analysis } from "./analysis.js" */

/** Has the engine review the last move of a line. @param {Analysis} analysis @param {string} line @param {AbortSignal} signal @returns {Promise<Verdict>} */
export async function reviewMove(analysis, line, signal) {
  const before = line.slice(0, -2);
  const followsProof = Boolean(analysis.tree.find(before)?.verdict?.[4]);
  const { best, best_score, score, mark, exact, book } = await judge(analysis.lineTo(before), line.slice(-2), followsProof, signal);
  return [best, best_score, score, mark, exact, book && !exact];
}

/** @param {Reviewed[]} moves @returns {Promise<Accuracy>} */
async function accuracyOf(moves) {
  const words = moves.map(({ move, score, best, best_score, exact }) => [move, score, best, best_score, ...(exact ? ["exact"] : [])].join(":"));
  const reply = await ask((engine) => engine.send(`accuracy ${words.join(" ")}`));
  const [count, best_moves, discs_lost, mistakes, blunders] = ["moves", "best_moves", "discs_lost", "mistakes", "blunders"].map((name) => Number(reply[name]));
  return { moves: count, best_moves, discs_lost, mistakes, blunders, mean_loss: reply.mean_loss ? Number(reply.mean_loss) : null };
}

/** @param {Analysis} analysis @param {number} waiting how many moves are still to be reviewed @param {(node: Node) => void} onPick @param {AbortSignal} signal */
export async function showReview(analysis, waiting, onPick, signal) {
  const { shownLine, current, last, next, game } = analysis;
  const moves = shownLine.slice(1).map((node) => analysis.reviewOf(node));
  byId("review").hidden = !waiting && !moves.some(Boolean);
  if (byId("review").hidden) return;

  // A point stands for the move that led to it, which is best seen from the position before.
  const pick = (/** @type {number} */ discs) => onPick(shownLine[moves[discs - 1]?.mark ? discs - 1 : discs]);
  drawReviewGraph(byId("graph", SVGSVGElement), moves, null, pick)(shownLine.indexOf(current));
  button("last-mistake").disabled = !analysis.beforeMistake(-1);
  button("next-mistake").disabled = !analysis.beforeMistake(1);
  byId("review-rematch").hidden = !modeAgainst(game.facts);
  const move = analysis.reviewOf(next);
  button("retry").disabled = !move;
  byId("verdict").className = move?.mark ? "bad" : "";
  write("verdict", move ? describeMove(move, analysis.hidesAnswer) : current === last ? "The line ends here." : "The next move has not been reviewed.");

  const sides = ["black", "white"];
  const figures = await unlessStale(Promise.all(sides.map((side) => accuracyOf(moves.flatMap((it) => (it?.color === side && !it.imposed ? it : []))))), signal);
  drawAccuracy(byId("accuracy", HTMLTableElement), sides.map((side, at) => [capital(side), figures[at]]));
  const left = moves.filter((it) => !it).length;
  write("review-progress", waiting ? `${counted(waiting, "move")} to go…` : left ? `${counted(left, "move")} not reviewed yet` : "");
}
