// The engine's live scores, on the board and in its panel.

import { capital, input, signed, write } from "../common/dom.js";
import { otherSide } from "../common/rules.js";
import { showBoard } from "../common/stage.js";
import { cancel, discsOf, search } from "../common/thinker.js";
import { nextVerdict } from "./review.js";

/** @import { Fields } from "../../package/index.js" */
/** @import { Tree } from "./tree.js" */

const digitsOf = (/** @type {Fields} */ fields) => (fields.exact === "true" || Math.abs(discsOf(fields)) >= 10 ? 0 : 1);

/** @param {Tree} tree @param {Fields[]} ranking the moves, best first @param {string} [activity] what the engine is doing instead */
export function showScores(tree, ranking, activity = "thinking…") {
  const { frame } = tree;
  const [best, verdict] = [ranking.at(0), nextVerdict(tree)];
  const label = (/** @type {Fields} */ it) => ({ text: signed(discsOf(it), digitsOf(it)), isBest: discsOf(it) === discsOf(ranking[0]) });
  const outlines = verdict?.loss ? { played: verdict.move, better: verdict.best } : {};
  showBoard({ ...frame, ...outlines, scores: Object.fromEntries(ranking.map((it) => [it.move, label(it)])) });
  const lead = best ? discsOf(best) : 0;
  const leader = capital(lead > 0 ? frame.turn : otherSide(frame.turn));
  write("lead", !best ? "" : lead ? `${leader} ${signed(Math.abs(lead), digitsOf(best))}` : "Even");
  write("line", best?.pv.replaceAll(",", " ") ?? "");
  const idle = frame.margin !== null ? "game over" : input("live").checked ? activity : "off";
  write("depth", !best ? idle : ranking.every(({ exact }) => exact === "true") ? "exact" : `depth ${best.depth}`);
}

/** Scores every move of the current position, until the scores are exact or another search begins. @param {Tree} tree */
export async function scoreMoves(tree) {
  const node = tree.current;
  if (!input("live").checked || document.hidden || tree.frame.margin !== null) return cancel();
  const ranking = /** @type {Fields[]} */ ([]);
  await search(tree.lineTo(node), ["hint all level max infinite"], (fields) => {
    ranking[Number(fields.rank) - 1] = fields;
    if (fields.rank === fields.of && node === tree.current) showScores(tree, ranking);
  });
}
