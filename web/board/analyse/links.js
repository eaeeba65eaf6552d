// The address of an analysis. It holds the line that is shown, so that it works as a link, and the
// game's id, by which this browser finds the rest of the tree.

import { addressOf } from "../common/router.js";
import { isPosition, squaresOf } from "../common/rules.js";

/** @import { Tree } from "./tree.js" */

/** @param {Tree} tree @param {string} [id] */
export function linkTo(tree, id) {
  const last = tree.shownLine.at(-1) ?? tree.root;
  const at = tree.current === last ? "" : String(tree.current.moves.length);
  // A variation must not be taken for the players' own game.
  const names = last === tree.end ? { black: tree.facts.black, white: tree.facts.white } : {};
  return addressOf("analyse", { start: tree.facts.start, moves: last.moves.join(""), at, ...names, id });
}

/** @param {URLSearchParams} query */
export function readLink(query) {
  const [start, moves, at, black, white, id] = ["start", "moves", "at", "black", "white", "id"].map((name) => query.get(name) ?? undefined);
  if ((start && !isPosition(start)) || !/^([a-h][1-8]){0,64}$/i.test(moves ?? "")) throw new Error("This link holds no game.");
  const record = { start: start || undefined, moves: moves?.toLowerCase() ?? "", black, white };
  return { id, record, line: squaresOf(record.moves), discs: /^\d+$/.test(at ?? "") ? Number(at) : Infinity };
}

/** The part of a pasted link that this board can open, if the text is such a link. @param {string} text */
export const addressIn = (text) => text.trim().match(/^(?:https?:\/\/[^\s#]*)?(#(?:analyse|play|setup)(?:\?\S*)?)$/)?.[1];
