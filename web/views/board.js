// The picture of a board, for the web board and for the pages of `report` and `analyze`. It knows
// no rules.

import { add } from "#views/elements.js";

/**
 * @typedef {object} View
 * @property {string} cells 64 of X, O and -, from a1
 * @property {string[]} [legal] the squares that may be played
 * @property {boolean} [hidesDots]
 * @property {string} [turn] `black` or `white`, for the disc under the pointer
 * @property {string} [last] the last disc, from which the turning spreads
 * @property {string} [better] a move to outline as good
 * @property {string} [played] a move to outline as bad
 * @property {Record<string, { text: string, isBest: boolean }>} [scores]
 */

export const SQUARES = Array.from({ length: 64 }, (_, at) => "abcdefgh"[at & 7] + ((at >> 3) + 1));
const HOLDS = /** @type {Record<string, string>} */ ({ X: "black", O: "white", "-": "empty" });
/** A change to the board within this time of a tap is taken to be its effect. */
const TAP_TIME = 500;
let lastTap = -Infinity;
for (const type of ["click", "change"]) addEventListener(type, () => (lastTap = performance.now()), { capture: true });

/**
 * Adds a board to `root`. With `onSquare`, each square is a button.
 * @param {Element} root @param {(square: string) => void} [onSquare]
 */
export function drawBoard(root, onSquare) {
  const board = add(root, "div", "board");
  board.setAttribute("role", onSquare ? "group" : "img");
  board.setAttribute("aria-label", "Board");
  const label = (/** @type {string} */ text) => add(board, "span", "label", text).setAttribute("aria-hidden", "true");
  [..." abcdefgh"].forEach(label);
  const squares = SQUARES.map((name, at) => {
    if (at % 8 === 0) label(name[1]);
    const square = add(board, onSquare ? "button" : "div", "square empty");
    square.dataset.square = name;
    add(square, "span", "disc");
    add(square, "span", "score");
    square.onclick = () => onSquare?.(name);
    return square;
  });

  /** @param {View} view */
  function show({ cells, legal = [], hidesDots, turn = "", last, better, played, scores = {} }) {
    const from = SQUARES.indexOf(last ?? "");
    Object.assign(board.dataset, { board: cells, turn });
    squares.forEach((square, at) => {
      const [name, holds] = [SQUARES[at], HOLDS[cells[at]]];
      const [isLegal, score] = [legal.includes(name), scores[name]];
      const states = {
        [holds]: true,
        legal: isLegal,
        dotted: isLegal && !hidesDots && !score,
        last: name === last,
        marked: name === better,
        played: name === played,
        best: score?.isBest,
      };
      square.className = ["square", ...Object.keys(states).filter((state) => states[state])].join(" ");
      const distance = from < 0 ? 0 : Math.max(Math.abs((at & 7) - (from & 7)), Math.abs((at >> 3) - (from >> 3)));
      square.style.setProperty("--distance", String(distance));
      square.children[1].textContent = score?.text ?? "";
      if (!onSquare) return;
      const facts = [name, holds, isLegal && "legal", score?.text, states.last && "last move", states.marked && "suggested", states.played && "played"];
      square.setAttribute("aria-label", facts.filter(Boolean).join(", "));
    });
  }

  /** Scrolls the board into view if a tap has just changed it, as on a phone it may be far above. */
  function reveal() {
    if (performance.now() - lastTap < TAP_TIME) board.scrollIntoView({ block: "nearest" });
  }

  return { element: board, squares, show, reveal };
}
