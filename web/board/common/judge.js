// The engine's review of one move, for Analyse and Practice alike.

import { search } from "./thinker.js";

/** @import { Scored } from "#views/review.js" */
/** @import { Line, Session } from "./thinker.js" */
/** @typedef {Scored & { changes_result: boolean, good: boolean, pv: string[] }} Judged where a `good` move is about as good as the best */

/**
 * @param {Line} line that leads to the move @param {string} move @param {boolean} proves whether to confirm even a small loss, and to solve the position if that takes only seconds
 * @param {AbortSignal} signal @param {Session} [session] @returns {Promise<Judged>}
 */
export async function judge(line, move, proves, signal, session) {
  const reply = await search({ ...line, passed: false }, [`review ${move}${proves ? " exact" : ""}`], signal, undefined, session);
  const [exact, book, changes_result, good] = ["exact", "book", "changes_result", "good"].map((name) => reply[name] === "true");
  const [score, best_score, loss] = ["discs", "best_discs", "loss"].map((name) => Number(reply[name]));
  return { move, score, unit: "discs", best: reply.best, best_score, best_unit: "discs", loss, mark: reply.mark, exact, book, changes_result, good, pv: reply.pv.split(",") };
}
