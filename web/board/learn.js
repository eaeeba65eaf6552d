// The diagrams of the page that teaches the game. A button under each plays a move, so that the
// reader sees the discs turn.

import { drawBoard } from "#views/board.js";
import { add } from "#views/elements.js";

import { byId } from "./common/dom.js";
import { showError } from "./common/notices.js";
import { frameOf } from "./common/rules.js";

/** @param {HTMLElement} figure */
async function draw(figure) {
  const { moves = "", next = "" } = figure.dataset;
  const [before, after] = await Promise.all([moves, moves + next].map((line) => frameOf({ start: "start", moves: line })));
  figure.replaceChildren();
  const board = drawBoard(figure);
  const toggle = add(figure, "button", "");
  /** @param {boolean} isPlayed */
  const show = (isPlayed) => {
    const line = (isPlayed ? moves + next : moves).match(/../g) ?? [];
    board.show(isPlayed ? { ...after, legal: [] } : { ...before, better: next });
    board.element.setAttribute("aria-label", line.length ? `The position after ${line.join(" ")}` : "The starting position");
    toggle.textContent = isPlayed ? "Take it back" : `Play ${next}`;
    toggle.onclick = board.element.onclick = () => show(!isPlayed);
  };
  show(false);
}

/** @type {import("./main.js").Page} */
export const page = {
  enter() {
    for (const figure of byId("learn").querySelectorAll("figure")) if (!figure.firstChild) draw(figure).catch(showError);
  },
  keys: {},
};
