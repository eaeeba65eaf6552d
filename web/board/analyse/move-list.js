// The list of moves, with each variation below the move that it replaces.

import { add } from "../../drawing/elements.js";
import { byId, capital } from "../common/dom.js";

/** @import { Node, Tree } from "./tree.js" */

/** @param {Tree} tree @param {(node: Node) => void} onPick */
export function showMoves(tree, onPick) {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);

  /** @param {Element} line @param {Node} node */
  function addAfterMove(line, node) {
    if (node.note.comment) add(line, "span", "comment", node.note.comment);
    if (node.forcesPass) add(line, "span", "pass", "pass");
  }

  /** @param {Element} line @param {Node} node */
  function addMove(line, node) {
    const [number, mark] = [node.moves.length, node.verdict?.[3] ?? ""];
    const name = node.moves[number - 1] + mark;
    const move = add(line, "button", `${node.side} ${mark && "bad"}`);
    add(move, "small", "", `${number}.`);
    move.append(name);
    move.setAttribute("aria-label", `${number}. ${capital(node.side)} ${name}`);
    move.tabIndex = node === tree.current ? 0 : -1;
    if (node === tree.current) move.setAttribute("aria-current", "step");
    move.onclick = () => onPick(node);
    addAfterMove(line, node);
  }

  /** Adds what follows a node. @param {Element} line @param {Node} node */
  function addRest(line, node) {
    const next = node === tree.end ? undefined : node.children[0];
    if (next) addMove(line, next);
    for (const other of node.children.filter((child) => child !== next)) {
      const variation = add(line, "div", "variation");
      addMove(variation, other);
      addRest(variation, other);
    }
    if (next) addRest(line, next);
  }

  const { scrollTop } = list;
  list.replaceChildren();
  addAfterMove(list, tree.root);
  addRest(list, tree.root);
  if (!tree.root.children.length) add(list, "span", "comment", "Play on the board, or paste a game.");
  const current = list.querySelector("[aria-current]");
  if (!(current instanceof HTMLElement)) return;
  if (hadFocus) current.focus({ preventScroll: true });
  const isInView = current.offsetTop >= scrollTop && current.offsetTop + current.offsetHeight <= scrollTop + list.clientHeight;
  list.scrollTop = isInView ? scrollTop : current.offsetTop - list.clientHeight / 2;
}
