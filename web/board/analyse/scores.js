// The engine's live scores, on the board and in its panel.

import { outlinesOf } from "#views/review.js";
import { capital, otherSide, signed } from "#views/words.js";

import { input, write } from "../common/dom.js";
import { showBoard } from "../common/stage.js";
import { discsOf, search } from "../common/thinker.js";

/** @import { Fields } from "../../package/index.js" */
/** @import { Analysis } from "./analysis.js" */

const digitsOf = (/** @type {Fields} */ fields) => (fields.exact === "true" || Math.abs(discsOf(fields)) >= 10 ? 0 : 1);

/** @param {Analysis} analysis @param {Fields[]} ranking the moves, best first @param {string} [activity] what the engine is doing instead */
export function showScores(analysis, ranking, activity = "thinking…") {
  const [{ frame, next, hidesAnswer }, best] = [analysis, ranking.at(0)];
  const label = (/** @type {Fields} */ it) => ({ text: signed(discsOf(it), digitsOf(it)), isBest: discsOf(it) === discsOf(ranking[0]) });
  showBoard({ ...frame, ...outlinesOf(analysis.reviewOf(next)), ...(hidesAnswer && { better: undefined }), scores: Object.fromEntries(ranking.map((it) => [it.move, label(it)])) });
  const lead = best ? discsOf(best) : 0;
  const leader = capital(lead > 0 ? frame.turn : otherSide(frame.turn));
  write("lead", !best ? "" : lead ? `${leader} ${signed(Math.abs(lead), digitsOf(best))}` : "Even");
  write("line", analysis.withoutAnswers(best?.pv.split(",") ?? []).join(" "));
  const idle = frame.margin !== null ? "game over" : !input("live").checked ? "off" : hidesAnswer ? "hidden at a mistake" : activity;
  write("depth", !best ? idle : ranking.every(({ exact }) => exact === "true") ? "exact" : `depth ${best.depth}`);
}

/** Scores every move of the current position, until the scores are exact or the signal is aborted. @param {Analysis} analysis @param {AbortSignal} signal */
export async function scoreMoves(analysis, signal) {
  if (!input("live").checked) return showScores(analysis, []);
  if (document.hidden || analysis.hidesAnswer || analysis.frame.margin !== null) return;
  const ranking = /** @type {Fields[]} */ ([]);
  await search(analysis.lineTo(analysis.current.line), ["hint all level max infinite"], signal, (fields) => {
    ranking[Number(fields.rank) - 1] = fields;
    if (fields.rank === fields.of) showScores(analysis, ranking);
  });
}
