// Endgames that the engine makes, which are played out against perfect play.

import { frameOf } from "../common/rules.js";
import { generate, search } from "../common/thinker.js";
import { readProgress } from "../storage/progress.js";
import { keysOf } from "./drill.js";

/** @import { Line } from "../common/thinker.js" */
/** @import { Deck, Question } from "./drill.js" */

export const EMPTIES = Array.from({ length: 17 }, (_, at) => at + 4);

/** @param {string} key @param {Line} line @returns {Question} */
const questionAt = (key, line) => ({ key, line, origin: line, task: "You can win this ending against perfect play, but most moves do not." });

/** @param {number} empties @returns {Promise<Deck>} */
export async function endgameDeck(empties) {
  const prefix = `endgames.${empties}.`;
  const progress = await readProgress(prefix);
  // There are always new ones, so only an endgame that was failed is worth another visit.
  const failed = [...progress].filter(([, { failures }]) => failures > 0);
  return {
    progress,
    cards: new Map(failed.map(([key, { line }]) => [key, async () => questionAt(key, line)])),
    async generate(signal) {
      const line = { start: "start", moves: await generate(`endgame ${empties}`, signal) };
      return questionAt(prefix + (await keysOf(line)).key, line);
    },
    isRight: (judged) => !judged.changes_result,
    reply: async (line, signal) => (await search({ ...line, passed: Boolean((await frameOf(line)).passed) }, ["solve"], signal)).move,
    follow: async (question, line) => ({ ...question, line, task: "Keep the win." }),
  };
}
