// What the three drills have in common. Each supplies positions, and the controller does the rest.

import { ask, setboard } from "../common/thinker.js";

/** @import { Judged } from "../common/judge.js" */
/** @import { Line } from "../common/thinker.js" */
/** @import { Progress } from "../storage/progress.js" */
/**
 * A position in which the person is to move.
 * @typedef {object} Question
 * @property {string} key under which its progress is stored
 * @property {Line} line
 * @property {Line} [origin] where the exercise began, if all of its moves share the key
 * @property {string} task what is asked, which must not give the answer away
 * @property {string[]} [expected] moves that are right whatever the engine says
 * @property {string} [played] the game's move, which was taken for a mistake
 * @property {string} [remark] to show with the answer
 * @property {boolean} [isRetried]
 */
/**
 * A drill's positions as they stand now.
 * @typedef {object} Deck
 * @property {Map<string, Progress>} progress
 * @property {Map<string, () => Promise<Question>>} cards by key, in the order in which to learn them
 * @property {(signal: AbortSignal) => Promise<Question>} [generate] makes another, in a drill that never runs out
 * @property {string} [advice] how to get positions, if there are none
 * @property {boolean} [followsLines] whether only an expected move can be played on from
 * @property {(judged: Judged) => boolean} [isRight] by default, any move that is about as good as the best
 * @property {(line: Line, signal: AbortSignal) => Promise<string | undefined>} [reply] the computer's move, if the exercise goes on
 * @property {(question: Question, line: Line) => Promise<Question | undefined>} [follow] the next question of the same exercise
 */

/** @param {Line} line @param {string} move @returns {Line} */
export const after = ({ start, moves }, move) => ({ start, moves: moves + move });

/** The engine's name for a position in any orientation, the side to move, and the name after each legal move. @param {Line} line */
export function keysOf(line) {
  return ask(async (engine) => {
    const moves = /** @type {import("../../package/index.js").Fields[]} */ ([]);
    const [, { key, turn }] = await Promise.all([engine.send(setboard(line)), engine.send("keys", (it) => moves.push(it))]);
    return { key, turn, moves };
  });
}
