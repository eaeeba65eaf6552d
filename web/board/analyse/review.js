// The review of the line that is shown: each move beside the best one, and the graph.

import { drawLeads } from "../../drawing/graph.js";
import { button, byId, capital, counted, signed, write } from "../common/dom.js";
import { search } from "../common/thinker.js";

/** @import { Node, Tree } from "./tree.js" */

/** Has the engine review a move, and says whether it did. Another search may take its place. @param {Tree} tree @param {Node} node */
export async function reviewMove(tree, node) {
  const reply = node.parent && (await search(tree.lineTo(node.parent), [`review ${node.moves.at(-1)}`]));
  if (!reply) return false;
  const isExact = reply.exact === "true";
  node.verdict = [reply.best, Number(reply.best_discs), Number(reply.discs), reply.mark, isExact, reply.book === "true" && !isExact];
  return true;
}

/** The review of the move that the shown line goes on with, if it has one. @param {Node | undefined} node */
function verdictOf(node) {
  if (!node?.verdict) return undefined;
  const [best, bestScore, score, mark, isExact, isBook] = node.verdict;
  const { side, moves } = node;
  return { side, number: moves.length, move: moves[moves.length - 1], best, bestScore, score, loss: bestScore - score, mark, isExact, isBook };
}

/** The review of the move after the current one. @param {Tree} tree */
export const nextVerdict = (tree) => verdictOf(tree.shownLine[tree.current.moves.length + 1]);

/** The position before the nearest mistake in a direction. @param {Tree} tree @param {number} direction */
export function mistake(tree, direction) {
  const isBeyond = (/** @type {Node} */ node) => (node.moves.length - 1 - tree.current.moves.length) * direction > 0;
  return tree.shownLine.filter((node) => verdictOf(node)?.mark && isBeyond(node)).at(direction > 0 ? 0 : -1)?.parent;
}

/** @param {NonNullable<ReturnType<typeof verdictOf>>} verdict */
function describe({ side, number, move, best, bestScore, score, loss, mark, isExact, isBook }) {
  const digits = isExact ? 0 : 1;
  const played = `${number}. ${capital(side)} played ${move}${mark} (${signed(score, digits)})`;
  if (move === best) return `${played}, ${isBook ? "a book move" : "the best move"}.`;
  return `${played}, losing ${loss.toFixed(digits)} discs. Better was ${best} (${signed(bestScore, digits)}).`;
}

/** @param {Tree} tree @param {Node[]} waiting the moves that are still to be reviewed @param {(node: Node) => void} onPick */
export function showReview(tree, waiting, onPick) {
  const nodes = tree.shownLine;
  const verdicts = nodes.slice(1).map(verdictOf);
  byId("review").hidden = !waiting.length && !verdicts.some(Boolean);
  if (byId("review").hidden) return;

  const leads = nodes.map((_, at) => {
    const [before, after] = [verdicts[at - 1], verdicts[at]];
    const [side, score] = after ? [after.side, after.bestScore] : [before?.side, before?.score];
    return score === undefined ? null : side === "black" ? score : -score;
  });
  const marks = verdicts.map((verdict) => verdict?.mark ?? "");
  // A point stands for the move that led to it, which is best seen from the position before.
  const pick = (/** @type {number} */ discs) => onPick(nodes[marks[discs - 1] ? discs - 1 : discs]);
  drawLeads(byId("graph", SVGSVGElement), leads, marks, pick)(tree.current.moves.length);

  const accuracy = (/** @type {string} */ side) => {
    const own = verdicts.flatMap((verdict) => (verdict?.side === side ? verdict : []));
    const lost = Math.round(own.reduce((sum, { loss }) => sum + loss, 0));
    const count = (/** @type {string} */ mark) => own.filter((verdict) => verdict.mark === mark).length;
    return `${capital(side)}: ${counted(lost, "disc")} lost, ${counted(count("?"), "mistake")}, ${counted(count("??"), "blunder")}`;
  };
  write("accuracy", ["black", "white"].map(accuracy).join("\n"));
  write("review-progress", waiting.length ? `${counted(waiting.length, "move")} to go…` : "");
  button("last-mistake").disabled = !mistake(tree, -1);
  button("next-mistake").disabled = !mistake(tree, 1);
  const verdict = nextVerdict(tree);
  const isAtEnd = tree.current === nodes.at(-1);
  button("retry").disabled = !verdict;
  byId("verdict").className = verdict?.mark ? "bad" : "";
  write("verdict", verdict ? describe(verdict) : isAtEnd ? "The line ends here." : "The next move has not been reviewed.");
}
