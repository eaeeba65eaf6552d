// The address of an analysis. It holds the line that is shown, so that it works as a link, and the
// game's id, by which this browser finds the rest of the tree.

import { addressOf } from "../common/router.js";
import { isPosition } from "../common/rules.js";
import { discsIn } from "../storage/tree.js";

/** @import { Analysis } from "./analysis.js" */

/** @param {Analysis} analysis */
export function linkTo({ game: { id, facts, played }, current, last }) {
  const at = current === last ? "" : String(discsIn(current.line));
  // A variation must not be taken for the players' own game.
  const names = last.line === played?.moves ? { black: facts.black, white: facts.white } : {};
  return addressOf("analyse", { start: facts.start, moves: last.line, at, ...names, id });
}

/** @param {URLSearchParams} query */
export function readLink(query) {
  const [start, given, at, black, white, id] = ["start", "moves", "at", "black", "white", "id"].map((name) => query.get(name) || undefined);
  const moves = given?.toLowerCase() ?? "";
  if ((start && !isPosition(start)) || !/^([a-h][1-8]){0,64}$/.test(moves)) throw new Error("This link holds no game.");
  return { id, record: { start, moves, black, white }, cursor: /^\d+$/.test(at ?? "") ? moves.slice(0, 2 * Number(at)) : moves };
}

/** The part of a pasted link that this board can open, if the text is such a link. @param {string} text */
export const addressIn = (text) => text.trim().match(/^(?:https?:\/\/[^\s#]*)?(#(?:analyse|play|practice|setup)(?:\?\S*)?)$/)?.[1];
