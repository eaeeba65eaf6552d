// The list of a game's moves, with each variation below the move that it replaces.

import { add } from "#views/elements.js";
import { capital } from "#views/words.js";

/**
 * A move as the list shows it.
 * @typedef {object} ListedMove
 * @property {number} number
 * @property {string} move
 * @property {string} side
 * @property {string} [mark]
 * @property {string} [intro] a comment before it
 * @property {string} [comment]
 * @property {boolean} [forcesPass]
 * @property {boolean} isCurrent
 * @property {() => void} onPick
 * @property {ListedMove[][]} [variations] the lines that stand below it
 */

/** @param {Element} parent @param {ListedMove[]} line */
function addLine(parent, line) {
  for (const listed of line) {
    const { number, move, side, mark = "", intro, comment, forcesPass, isCurrent, onPick } = listed;
    if (intro) add(parent, "span", "comment", intro);
    const button = add(parent, "button", `${side} ${mark && "bad"}`);
    add(button, "small", "", `${number}.`);
    button.append(move + mark);
    Object.assign(button, { ariaLabel: `${number}. ${capital(side)} ${move}${mark}`, tabIndex: isCurrent ? 0 : -1, onclick: onPick });
    if (isCurrent) button.ariaCurrent = "step";
    if (comment) add(parent, "span", "comment", comment);
    if (forcesPass) add(parent, "span", "pass", "pass");
    addVariations(parent, listed.variations);
  }
}

/** @param {Element} parent @param {ListedMove[][]} lines */
function addVariations(parent, lines = []) {
  for (const line of lines) addLine(add(parent, "div", "variation"), line);
}

/**
 * Fills the list, and keeps its current move in view.
 * @param {HTMLElement} list @param {ListedMove[]} line
 * @param {{ comment?: string, forcesPass?: boolean, variations?: ListedMove[][] }} [start] what comes before the first move
 */
export function drawMoves(list, line, { comment, forcesPass, variations } = {}) {
  const [hadFocus, { scrollTop }] = [list.contains(document.activeElement), list];
  list.classList.add("moves");
  list.replaceChildren();
  if (comment) add(list, "span", "comment", comment);
  if (forcesPass) add(list, "span", "pass", "pass");
  addVariations(list, variations);
  addLine(list, line);
  const current = list.querySelector("[aria-current]");
  if (!(current instanceof HTMLElement)) return;
  if (hadFocus) current.focus({ preventScroll: true });
  const isInView = current.offsetTop >= scrollTop && current.offsetTop + current.offsetHeight <= scrollTop + list.clientHeight;
  list.scrollTop = isInView ? scrollTop : current.offsetTop - list.clientHeight / 2;
}
