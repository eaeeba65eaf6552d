// A game's result in words.

import { capital, counted, otherSide } from "#views/words.js";

/**
 * The fields of a record that say how its game ended.
 * @typedef {object} Result
 * @property {number | null} [margin] Black's
 * @property {string} [termination]
 * @property {string} [winner] if the margin is not known
 * @property {string} [cause]
 * @property {number[]} [discs] Black's and White's, at the end
 */

/** The person's name in a game against the computer. */
export const YOU = "You";
const FORFEITS = /** @type {Record<string, string | undefined>} */ ({
  resign: "resigned",
  timeout: "lost on time",
  crash: "forfeited by crashing",
  illegal: "forfeited with an illegal move",
});

export const isForfeit = (/** @type {Result} */ { termination = "" }) => Object.hasOwn(FORFEITS, termination);
export const winnerOf = (/** @type {Result} */ { margin, winner = "" }) => (margin ? (margin > 0 ? "black" : "white") : winner);
const byMargin = (/** @type {Result} */ { margin }) => (margin ? ` by ${Math.abs(margin)}` : "");

/**
 * Such as "Black wins by 4 (34–30)" or "White resigned". It is empty if the game has no result.
 * @param {Result} result @param {(side: string) => string} [nameOf]
 */
export function describeResult(result, nameOf = capital) {
  const { margin, termination = "", discs } = result;
  const winner = winnerOf(result);
  const detail = termination === "adjudicated" ? " (adjudicated)" : discs ? ` (${discs.join("–")})` : "";
  if (!winner) return margin === 0 ? `A draw${detail}` : "";
  if (isForfeit(result)) return `${nameOf(otherSide(winner))} ${FORFEITS[termination]}`;
  return `${nameOf(winner)} ${nameOf(winner) === YOU ? "win" : "wins"}${byMargin(result)}${detail}`;
}

/** The result for one side, such as "Won by 4" or "Lost on time". @param {Result} result @param {string} side */
export function resultFor(result, side) {
  const winner = winnerOf(result);
  if (!winner) return result.margin === 0 ? "Drawn" : "";
  const how = { resign: " by resignation", timeout: " on time" }[result.termination ?? ""] ?? (isForfeit(result) ? " by forfeit" : byMargin(result));
  return `${winner === side ? "Won" : "Lost"}${how}`;
}

/** A sentence on a result that the discs on the board do not explain, or nothing. @param {Result} result */
export function explainResult(result) {
  const { cause, termination, margin, discs: [black, white] = [64, 0] } = result;
  const empty = 64 - black - white;
  if (cause) return `The cause: ${cause}.`;
  if (termination === "adjudicated") return `That is the result of perfect play with ${counted(empty, "empty square")}.`;
  return !isForfeit(result) && empty && margin ? `The winner also gets the ${counted(empty, "empty square")}.` : "";
}
