// Setting up a position, disc by disc. The address holds it, so it survives a reload.

import { SQUARES } from "../drawing/board.js";
import { button, byId, select } from "./common/dom.js";
import { CURSOR_KEYS } from "./common/keys.js";
import { showError } from "./common/notices.js";
import { addressOf, navigate, rewrite } from "./common/router.js";
import { frameOf, isPosition, positionOf } from "./common/rules.js";
import { announce, showBoard, showSides } from "./common/stage.js";

let cells = [..."-".repeat(64)];
let isShowing = false;
/** What the pointer paints while it is down: a disc, or `-` if it began on one of the brush's colour. */
let paint = "";
/** Whether the latest input was from a pointer, whose click has been painted already. */
let usesPointer = false;

const position = () => `${cells.join("")} ${select("mover").value}`;
const toggled = (/** @type {number} */ at) => (cells[at] === select("brush").value ? "-" : select("brush").value);

function show() {
  if (!isShowing) return;
  const count = (/** @type {string} */ disc) => cells.filter((cell) => cell === disc).length;
  const turn = select("mover").value === "X" ? "black" : "white";
  showBoard({ cells: cells.join("") });
  showSides({ counts: { black: count("X"), white: count("O") }, turn, margin: null }, {});
  announce("Click or drag to put down discs, and again to take them away.");
  rewrite(addressOf("setup", { board: position() }));
}

/** @param {string} text `BOARD SIDE` */
function take(text) {
  cells = [...text.slice(0, 64)];
  select("mover").value = text.slice(-1);
  show();
}

/** @param {PointerEvent} event */
function onPointer({ type, buttons, clientX, clientY }) {
  const square = document.elementFromPoint(clientX, clientY)?.closest("#board .square");
  const at = square instanceof HTMLElement ? SQUARES.indexOf(square.dataset.square ?? "") : -1;
  if (!isShowing || buttons !== 1 || at < 0) return;
  if (type === "pointerdown") [paint, usesPointer] = [toggled(at), true];
  if (!paint || cells[at] === paint) return;
  cells[at] = paint;
  show();
}

const reset = () => frameOf({ start: "start", moves: [] }).then((frame) => take(positionOf(frame)), showError);

byId("board").onpointerdown = byId("board").onpointermove = onPointer;
addEventListener("pointerup", () => (paint = ""));
addEventListener("keydown", () => (usesPointer = false), { capture: true });
button("clear").onclick = () => take(`${"-".repeat(64)} X`);
button("reset").onclick = reset;
select("mover").onchange = show;
button("setup-cancel").onclick = () => navigate("#analyse");
button("setup-done").onclick = () => navigate(addressOf("analyse", { start: position() }));

/** @type {import("./main.js").Page} */
export const page = {
  enter(query) {
    const board = query.get("board") ?? "";
    isShowing = true;
    if (isPosition(board)) take(board);
    else reset();
  },
  leave() {
    isShowing = false;
  },
  onSquare(square) {
    if (usesPointer) return;
    const at = SQUARES.indexOf(square);
    cells[at] = toggled(at);
    show();
  },
  keys: CURSOR_KEYS,
};
