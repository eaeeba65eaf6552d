// A board on which to step through a game, with Left, Right, Home and End or the mouse. A page
// holds only the moves of its games, which may be thousands, so they are replayed here.

import { drawBoard, SQUARES } from "#views/board.js";
import { add, byId } from "#views/elements.js";
import { drawMoves } from "#views/moves.js";

/** @typedef {{ cells: string[], turn: string, passed: boolean, last?: string, legal: string[] }} Frame */
/** @typedef {{ better?: string, played?: string }} Outlines */

const START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;
const DIRECTIONS = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];
const nameOf = (/** @type {string} */ side) => (side === "X" ? "Black" : "White");
const other = (/** @type {string} */ side) => (side === "X" ? "O" : "X");

export const pageData = () => JSON.parse(byId("data").textContent);

/** Whether a key is a plain one, and not meant for an element of these kinds. @param {KeyboardEvent} event @param {string} kinds */
export const isFreeKey = ({ target, altKey, ctrlKey, metaKey }, kinds) =>
  !(altKey || ctrlKey || metaKey || (target instanceof Element && target.matches(kinds)));

/** @param {string[]} cells @param {number} square @param {string} side */
function flips(cells, square, side) {
  if (cells[square] !== "-") return [];
  return DIRECTIONS.flatMap(([down, right]) => {
    const run = [];
    let row = (square >> 3) + down;
    let column = (square & 7) + right;
    for (; row >= 0 && row < 8 && column >= 0 && column < 8; row += down, column += right) {
      const cell = cells[8 * row + column];
      if (cell === side) return run;
      if (cell === "-") break;
      run.push(8 * row + column);
    }
    return [];
  });
}

/** @param {string[]} cells @param {string} side @param {string} [last] @returns {Frame} */
function frameOf(cells, side, last) {
  const movesOf = (/** @type {string} */ mover) => SQUARES.filter((_, at) => flips(cells, at, mover).length);
  const passed = movesOf(side).length === 0;
  const turn = passed ? other(side) : side;
  return { cells, turn, passed, last, legal: movesOf(turn) };
}

/** @param {Frame} frame @param {string} move */
function frameAfter({ cells, turn }, move) {
  const [next, square] = [[...cells], SQUARES.indexOf(move)];
  for (const at of [square, ...flips(cells, square, turn)]) next[at] = turn;
  return frameOf(next, other(turn), move);
}

/**
 * @param {HTMLElement} root what it holds already stays, below the controls
 * @param {(discs: number) => Outlines | void} onStep
 */
export function boardViewer(root, onStep) {
  let frames = /** @type {Frame[]} */ ([]);
  let marks = /** @type {string[]} */ ([]);
  let shown = 0;
  const held = [...root.children];
  root.classList.add("viewer");
  const board = drawBoard(root);

  const controls = add(root, "div", "controls");
  /** @type {Record<string, [string, string, () => number]>} */
  const steps = {
    Home: ["|<", "Start", () => 0],
    ArrowLeft: ["<", "Back", () => shown - 1],
    ArrowRight: [">", "Forward", () => shown + 1],
    End: [">|", "End", () => Infinity],
  };
  for (const [text, title, target] of Object.values(steps)) {
    Object.assign(add(controls, "button", "", text), { title, onclick: () => go(target()) });
  }
  const slider = Object.assign(add(controls, "input", ""), { type: "range", title: "Move" });
  slider.oninput = () => go(Number(slider.value));
  const status = add(root, "p", "status");
  status.setAttribute("aria-live", "polite");
  root.append(...held);
  const list = add(root, "div", "moves");

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const scrolls = target instanceof Element && target.matches(".scroll") && target.scrollWidth > target.clientWidth;
    if (!steps[key] || scrolls || !isFreeKey(event, "select:not([size], #games), textarea, input:not([type=range])")) return;
    event.preventDefault();
    go(steps[key][2]());
  });

  /** @param {Frame} frame */
  function describe({ cells, turn, passed, legal }) {
    const count = (/** @type {string} */ side) => cells.filter((cell) => cell === side).length;
    const pass = passed ? `${nameOf(other(turn))} passes, ` : "";
    const state = legal.length ? `${pass}${nameOf(turn)} to move` : "game over";
    return `Move ${shown} of ${frames.length - 1}: Black ${count("X")}, White ${count("O")}; ${state}`;
  }

  /** Shows the position after this many discs. @param {number} discs */
  function display(discs) {
    if (frames.length === 0) return;
    shown = Math.max(0, Math.min(discs, frames.length - 1));
    const { cells, last, legal } = frames[shown];
    drawMoves(list, frames.slice(1).map((frame, at) => {
      const [side, forcesPass] = [nameOf(frames[at].turn).toLowerCase(), frame.passed && frame.legal.length > 0];
      return { number: at + 1, move: frame.last ?? "", side, forcesPass, mark: marks[at], isCurrent: at + 1 === shown, onPick: () => go(at + 1) };
    }));
    slider.value = String(shown);
    status.textContent = describe(frames[shown]);
    board.show({ cells: cells.join(""), last, legal, ...onStep(shown) });
  }

  /** The same at the user's request, which brings the board into view. @param {number} discs */
  function go(discs) {
    display(discs);
    board.reveal();
  }

  /** @param {string} moves without passes @param {string} [start] `BOARD SIDE` @param {string[]} [reviewMarks] for each move */
  function load(moves, start, discs = 0, reviewMarks = []) {
    const [cells, side] = (start || START).split(" ");
    [frames, marks] = [[frameOf([...cells], side)], reviewMarks];
    moves.match(/../g)?.forEach((name, at) => frames.push(frameAfter(frames[at], name)));
    slider.max = String(frames.length - 1);
    display(discs);
  }

  return { load, go, reveal: board.reveal };
}
