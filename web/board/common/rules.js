// What the board asks the engine about a game.

import { otherSide } from "#views/words.js";

import { ask, setboard } from "./thinker.js";

/** @import { Line } from "./thinker.js" */
/**
 * A position as it is shown. A forced pass has been played.
 * @typedef {object} Frame
 * @property {string} cells
 * @property {string} turn `black` or `white`
 * @property {string[]} legal
 * @property {string} last
 * @property {string} passed the side that has just passed, if one has
 * @property {number[]} discs Black's and White's
 * @property {string} opening the last named opening on the way here, if there is one
 * @property {number | null} margin Black's, after the end
 */

export const isPosition = (/** @type {string} */ text) => /^[XO-]{64} [XO]$/.test(text);

/** The engine refuses a pass that is not forced. @param {import("../../package/index.js").Engine} engine */
const passIfForced = (engine) => engine.send("play pass").then(() => true, () => false);

/** @param {Line} line @returns {Promise<Frame>} */
export function frameOf(line) {
  return ask(async (engine) => {
    const [, hasPassed, board, { moves }, result, { opening }] = await Promise.all([
      engine.send(setboard(line)), passIfForced(engine), engine.send("board"), engine.send("moves"), engine.send("result"),
      engine.send("history"),
    ]);
    return {
      cells: board.board,
      turn: board.turn,
      legal: moves ? moves.split(",") : [],
      last: board.last,
      passed: hasPassed ? otherSide(board.turn) : "",
      discs: [Number(result.black), Number(result.white)],
      opening: opening.replaceAll("_", " "),
      margin: result.state === "over" ? Number(result.margin) : null,
    };
  });
}

/** The book's moves after a line, best first. There are none if the book cannot be had. @param {Line} line */
export async function bookMovesOf(line) {
  const moves = /** @type {import("../../package/index.js").Fields[]} */ ([]);
  await ask((engine) => Promise.allSettled([engine.send(setboard(line)), passIfForced(engine), engine.send("book", (it) => moves.push(it))]));
  return moves;
}

/** The frame before each move, and the one after the last. @param {Line} line */
export function framesOf({ start, moves }) {
  return Promise.all(Array.from({ length: moves.length / 2 + 1 }, (_, discs) => frameOf({ start, moves: moves.slice(0, 2 * discs) })));
}

/** @param {Frame} frame */
export const positionOf = ({ cells, turn }) => `${cells} ${turn === "black" ? "X" : "O"}`;

/** A line's moves with the forced passes among and after them, each with its side. @param {Line} line */
export function pliesOf(line) {
  return ask(async (engine) => {
    const [, , { first, moves }] = await Promise.all([engine.send(setboard(line)), passIfForced(engine), engine.send("history")]);
    return (moves ? moves.split(",") : []).map((move, at) => ({ move, side: at % 2 ? otherSide(first) : first }));
  });
}
