// The board with the two players above it and a line of news below, which every page shares.

import { drawBoard, SQUARES } from "#views/board.js";
import { capital } from "#views/words.js";

import { byId, write } from "./dom.js";

/** @import { View } from "#views/board.js" */
/** @import { Frame } from "./rules.js" */

/** The least time before the computer's move shows, in which the person's discs turn. */
export const REPLY_DELAY = 600;
export const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));

/** The quarter turns, clockwise, by which the board is shown. */
let quarters = 0;
/** @type {(square: string) => void} */
let onSquare = () => {};
let cursor = SQUARES.indexOf("d3");
const board = drawBoard(byId("board"), (square) => {
  cursor = SQUARES.indexOf(square);
  onSquare(square);
});
board.element.addEventListener("focusin", ({ target }) => (cursor = board.squares.findIndex((square) => square === target)));

// Tab goes round the legal moves, and waits for them while the computer thinks. Escape is the way out.
board.element.setAttribute("aria-describedby", "board-keys");
board.element.addEventListener("keydown", (event) => {
  const legal = board.squares.filter((square) => square.matches(".legal"));
  if (event.key === "Escape") return [...document.querySelectorAll("button")].find((it) => it.matches(".panel :enabled") && it.offsetParent)?.focus();
  if (event.key !== "Tab" || !(legal.length || board.element.ariaBusy)) return;
  event.preventDefault();
  const offset = (/** @type {HTMLElement} */ square) => SQUARES.indexOf(square.dataset.square ?? "") - cursor;
  const next = event.shiftKey ? (legal.findLast((it) => offset(it) < 0) ?? legal.at(-1)) : (legal.find((it) => offset(it) > 0) ?? legal[0]);
  next?.focus();
});

/** @param {(square: string) => void} listener */
export function listenToSquares(listener) {
  onSquare = listener;
}

/** Tab stops at the legal moves, or at the cursor if there are none. @param {View & { isThinking?: boolean }} view */
export function showBoard(view) {
  board.element.ariaBusy = view.isThinking ? "true" : null;
  const isNew = view.cells !== board.element.dataset.board || (view.better && !board.element.querySelector(".marked"));
  board.show(view);
  if (isNew) board.reveal();
  const stops = view.legal?.length ? view.legal : [SQUARES[cursor]];
  board.squares.forEach((square, at) => (square.tabIndex = stops.includes(SQUARES[at]) ? 0 : -1));
}

/** @param {Pick<Frame, "discs" | "turn" | "margin">} frame @param {{ black?: string, white?: string }} names */
export function showSides({ discs, turn, margin }, names) {
  /** @type {const} */ (["black", "white"]).forEach((side, at) => {
    write(`${side}-name`, names[side] || capital(side));
    write(`${side}-count`, discs[at]);
    byId(`${side}-side`).classList.toggle("to-move", margin === null && side === turn);
  });
}

/** For a page that has no position yet. @param {string} status */
export function showEmptyBoard(status) {
  showBoard({ cells: "-".repeat(64) });
  showSides({ discs: [0, 0], turn: "", margin: null }, {});
  announce(status);
}

/** @param {(string | false | undefined)[]} sentences */
export const announce = (...sentences) => write("status", sentences.filter(Boolean).join(" "));

/** @param {number} turns */
export function turnBoard(turns) {
  board.element.style.setProperty("--turn", `${90 * (quarters = turns)}deg`);
}

/** Moves it in a direction on the screen. @param {number} right @param {number} down */
export function moveCursor(right, down) {
  for (let turn = 0; turn < quarters; turn++) [right, down] = [down, -right];
  const within = (/** @type {number} */ place) => Math.max(0, Math.min(place, 7));
  board.squares[8 * within((cursor >> 3) + down) + within((cursor & 7) + right)].focus();
}

export const pressCursor = () => board.squares[cursor].click();
