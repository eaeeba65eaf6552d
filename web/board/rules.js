// What the board asks the engine about a game. This session never searches, so it answers at once.

import { Session, setboard } from "./thinker.js";

/** @import { Engine, Fields } from "../package/index.js" */
/** @import { Line } from "./thinker.js" */
/**
 * A position as it is shown. A forced pass has been played.
 * @typedef {object} Frame
 * @property {string} cells
 * @property {string} turn `black` or `white`
 * @property {string[]} legal
 * @property {string} last
 * @property {string} passed the side that has just passed, if one has
 * @property {Record<string, number>} counts by side
 * @property {Fields[]} book its moves here, best first
 * @property {string} opening its name, if it has one
 * @property {number | null} margin Black's, after the end
 * @typedef {Line & { black: string, white: string }} Game
 */

/** Its base64 fits in a line of the protocol. */
const PART = 45_000;
const MOST_BYTES = 4 << 20;
const session = new Session();

export const squaresOf = (/** @type {string} */ moves) => [...(moves.match(/.{1,2}/g) ?? [])];

/** @param {Line} line @returns {Promise<Frame>} */
export function frameOf(line) {
  return session.use(async (engine) => {
    // The engine refuses a pass that is not forced.
    const pass = () => engine.send("play pass").then(() => true, () => false);
    const book = /** @type {Fields[]} */ ([]);
    const [, hasPassed, board, { moves }, result, { opening = "" }] = await Promise.all([
      engine.send(setboard(line)), pass(), engine.send("board"), engine.send("moves"), engine.send("result"),
      engine.send("book", (it) => book.push(it)),
    ]);
    return {
      cells: board.board,
      turn: board.turn,
      legal: moves ? moves.split(",") : [],
      last: board.last,
      passed: hasPassed ? otherSide(board.turn) : "",
      counts: { black: Number(result.black), white: Number(result.white) },
      book,
      opening: opening.replaceAll("_", " "),
      margin: result.state === "over" ? Number(result.margin) : null,
    };
  });
}

export const otherSide = (/** @type {string} */ side) => (side === "black" ? "white" : "black");

/** The frame before each move, and the one after the last. @param {Line} line */
export function framesOf({ start, moves }) {
  return Promise.all([...moves, ""].map((_, discs) => frameOf({ start, moves: moves.slice(0, discs) })));
}

/** @param {Frame} frame */
export const positionOf = ({ cells, turn }) => `${cells} ${turn === "black" ? "X" : "O"}`;

/** The same game from the first position that other programs know, which has a full centre. @param {Game} game @returns {Promise<Game>} */
export async function pastPlacing(game) {
  if (game.start !== "empty") return game;
  const start = positionOf(await frameOf({ start: "empty", moves: game.moves.slice(0, 4) }));
  return { ...game, start, moves: game.moves.slice(4) };
}

/** @param {Engine} engine @param {string} format */
async function exported(engine, format) {
  let text = "";
  await engine.send(`export ${format}`, (_, line) => (text += `${line}\n`));
  return text;
}

/** @param {Game} game @param {string} format */
export async function recordOf(game, format) {
  const { start, moves, black, white } = await pastPlacing(game);
  const record = JSON.stringify({ black, white, moves: moves.join(""), start: start === "start" ? undefined : start });
  return session.use(async (engine) => (await Promise.all([engine.send(`load ${JSON.stringify(record)}`), exported(engine, format)]))[1]);
}

/**
 * One game of a file in any format that the engine reads.
 * @param {Blob} file @param {number} number from 1
 * @returns {Promise<{ game: Game, games: number, warnings: string[] }>}
 */
export async function readGame(file, number) {
  if (file.size > MOST_BYTES) throw new Error("The file is larger than 4 MiB.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const uploads = ["upload"];
  for (let at = 0; at < bytes.length; at += PART) uploads.push(`upload ${btoa(String.fromCharCode(...bytes.subarray(at, at + PART)))}`);
  return session.use(async (engine) => {
    const warnings = /** @type {string[]} */ ([]);
    const [, { games }, record] = await Promise.all([
      Promise.all(uploads.map((command) => engine.send(command))),
      engine.send(`load upload game ${number}`, (_, text) => warnings.push(text.replace(/^warning /, ""))),
      exported(engine, "jsonl"),
    ]);
    const { start, moves, black, white } = JSON.parse(record);
    const game = { start: start ?? "start", moves: squaresOf(moves ?? ""), black: black ?? "", white: white ?? "" };
    return { game, games: Number(games), warnings };
  });
}
