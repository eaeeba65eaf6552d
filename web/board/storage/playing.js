// The games of Play as they are stored. A mode is an opponent, a colour and a start, and each mode
// keeps its latest game.

import { YOU } from "#views/result.js";

import { nameOf, TWO_PLAYERS } from "../common/opponents.js";
import { frameOf, isPosition, positionOf } from "../common/rules.js";
import { database } from "./database.js";
import { filePlayedGame, gameOf } from "./library.js";

/**
 * @typedef {{ level: string, color: string, start: string }} Mode where `start` is `start`, `balanced`, `empty` or `BOARD SIDE`
 * @typedef {object} PlayState
 * @property {string} id which the game also has in the library and in the results
 * @property {string} moves
 * @property {number} [imposed] how many of them are a balanced opening
 * @property {boolean} assisted after an undo, a hint or a review
 * @property {boolean} hurried under a time limit
 * @property {string} [date] of its latest move
 * @property {boolean} [isOver]
 * @property {string} [filed] its moves when it was last left for a game from another position
 */

export const modeKey = (/** @type {Mode} */ { level, color, start }) => `${level === TWO_PLAYERS ? "two-players" : `${level}-as-${color}`}.${start}`;

/** @param {string} key @returns {Mode} */
export function modeOf(key) {
  const [, level = TWO_PLAYERS, color = "black", start = ""] = key.match(/^(?:(.+)-as-(\w+)|two-players)\.(.+)$/) ?? [];
  return { level, color, start };
}

/** Where a mode's moves begin. A balanced opening is its game's first moves. @param {Mode} mode */
export const startOf = ({ start }) => (start === "balanced" ? "start" : start);

/** The game for the library or a file. After an empty start, it begins where the centre is full. @param {Mode} mode @param {PlayState} state */
export async function libraryGameOf(mode, { id, moves, date, imposed }) {
  const [{ level, color }, start] = [mode, startOf(mode)];
  const placed = start === "empty" ? moves.slice(0, 8) : "";
  const [first, last] = await Promise.all([placed, moves].map((line) => frameOf({ start, moves: line })));
  const names = level === TWO_PLAYERS ? {} : { black: nameOf(level), white: nameOf(level), [color]: YOU };
  const result = last.margin === null ? {} : { margin: last.margin, termination: "normal" };
  const position = start === "empty" ? positionOf(first) : start;
  return gameOf({ ...names, start: start === "start" ? undefined : position, moves: moves.slice(placed.length), opening: imposed, date, ...result }, id);
}

/** No menu leads back to a game from a position of the past, so such games go to the library. @param {string[]} starts the positions that are still in use */
export async function fileLeftGames(starts) {
  for (const [key, state] of await database.read((access) => access.all("playing"))) {
    const mode = modeOf(key);
    if (!isPosition(mode.start) || starts.includes(mode.start) || state.isOver || state.moves === (state.filed ?? "")) continue;
    const game = await libraryGameOf(mode, state);
    await database.change(async (access) => {
      access.put("playing", key, { ...(await access.get("playing", key)), filed: state.moves });
      await filePlayedGame(access, game);
    });
  }
}
