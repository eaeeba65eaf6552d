// The panel of the opening book.

import { add } from "../drawing/elements.js";
import { byId, signed, write } from "./dom.js";

/** @import { Node } from "./tree.js" */

/** The last name that a line has had. @param {Node | undefined} node @returns {string} */
const openingOf = (node) => (node ? node.frame.opening || openingOf(node.parent) : "");

/** @param {Node} node @param {(move: string) => void} onPick */
export function showBook(node, onPick) {
  const [{ book }, name] = [node.frame, openingOf(node)];
  const table = byId("book-moves", HTMLTableElement);
  byId("book").hidden = !book.length && !name;
  write("opening", name);
  table.hidden = !book.length;
  table.classList.toggle("scores-only", !book.some(({ games }) => games));
  table.tBodies[0].replaceChildren();
  for (const { move, discs, games, wins, draws } of book) {
    const row = table.tBodies[0].insertRow();
    add(row.insertCell(), "button", "link", move).onclick = () => onPick(move);
    const share = (/** @type {string} */ count) => (games ? `${Math.round((100 * Number(count)) / Number(games))}%` : "–");
    for (const text of [discs ? signed(Number(discs), 1) : "–", games ? Number(games).toLocaleString("en") : "–", share(wins), share(draws)]) {
      row.insertCell().textContent = text;
    }
  }
}
