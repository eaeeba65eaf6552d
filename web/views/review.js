// A review: each move beside the best one, the graph, and each player's figures. The engine judges
// the moves and sums them up, and the fields are those of `analyze --json`.

import { add } from "#views/elements.js";
import { drawLeads } from "#views/graph.js";
import { capital, signed } from "#views/words.js";

/**
 * @typedef {{ color: string, best: string, best_score: number, best_unit: string, exact: boolean }} Best
 * @typedef {Best & { number: number, move: string, score: number, unit: string, loss: number | null, mark: string, book: boolean, imposed?: boolean }} Reviewed
 * @typedef {Omit<Reviewed, "number" | "color">} Scored
 * @typedef {Record<"moves" | "best_moves" | "discs_lost" | "mistakes" | "blunders", number> & { mean_loss: number | null }} Accuracy
 */

/** @param {number} value @param {string} unit @param {boolean} exact */
const scoreText = (value, unit, exact) => (unit === "points" ? `${signed(value, 0)} points` : signed(value, exact ? 0 : 2));
export const playedScore = (/** @type {Scored} */ move) => scoreText(move.score, move.unit, move.exact);
export const bestScore = (/** @type {Omit<Best, "color">} */ move) => scoreText(move.best_score, move.best_unit, move.exact);
export const lossText = (/** @type {Scored} */ { loss, exact }) => loss?.toFixed(exact ? 0 : 2);

/** @param {Reviewed} move @param {boolean} [hidesAnswer] */
export function describeMove(move, hidesAnswer) {
  const played = `${move.number}. ${capital(move.color)} played ${move.move}${move.mark} (${playedScore(move)})`;
  if (move.imposed) return `${played}, an imposed move.`;
  if (move.move === move.best) return `${played}, ${move.book ? "a book move" : "the best move"}.`;
  const lost = move.loss === null ? "" : `, losing ${lossText(move)} discs`;
  return `${played}${lost}. ${hidesAnswer ? "Can you find a better move?" : `Better was ${move.best} (${bestScore(move)}).`}`;
}

/** The squares to outline on the board. @param {Reviewed | undefined} move */
export const outlinesOf = (move) => (move && !move.imposed && move.move !== move.best ? { played: move.move, better: move.best } : {});

/**
 * Draws Black's lead through a game, and returns a function that moves the cursor.
 * @param {SVGSVGElement} svg @param {(Reviewed | undefined)[]} moves of which some may lack a review
 * @param {Best | null} next the best move after the last @param {(discs: number) => void} onPick
 */
export function drawReviewGraph(svg, moves, next, onPick) {
  const leads = [...moves, next].map((after, at) => {
    const before = moves[at - 1];
    const [color, score, unit] = after ? [after.color, after.best_score, after.best_unit] : [before?.color, before?.score ?? 0, before?.unit];
    return unit !== "discs" ? null : color === "black" ? score : -score;
  });
  return drawLeads(svg, leads, moves.map((move) => move?.mark ?? ""), onPick);
}

/** @param {HTMLTableElement} table @param {[name: string, accuracy: Accuracy][]} players */
export function drawAccuracy(table, players) {
  table.replaceChildren();
  const [headings, body] = [table.createTHead().insertRow(), table.createTBody()];
  ["Player", "Best", "Discs lost", "Per move", "?", "??"].forEach((text, at) => add(headings, "th", at ? "" : "left", text));
  for (const [name, { moves, best_moves, discs_lost, mean_loss, mistakes, blunders }] of players) {
    const losses = mean_loss === null ? ["–", "–"] : [discs_lost.toFixed(2), mean_loss.toFixed(2)];
    const row = body.insertRow();
    [name, `${best_moves} of ${moves}`, ...losses, mistakes, blunders].forEach((text, at) => add(row, "td", at ? "" : "left", String(text)));
  }
}
