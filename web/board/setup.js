// Setting up a position, disc by disc.

import { SQUARES } from "../drawing/board.js";
import { analyse, currentFrame } from "./analyse.js";
import { alertOf, button, byId, select } from "./dom.js";
import { CURSOR_KEYS } from "./keys.js";
import { frameOf } from "./rules.js";
import { announce, showBoard, showSides } from "./stage.js";

/** @import { Frame } from "./rules.js" */

let cells = [..."-".repeat(64)];

function show() {
  const count = (/** @type {string} */ disc) => cells.filter((cell) => cell === disc).length;
  const turn = select("mover").value === "X" ? "black" : "white";
  showBoard({ cells: cells.join("") });
  showSides({ counts: { black: count("X"), white: count("O") }, turn, margin: null }, {});
  announce("Click a square to put down a disc, and again to take it away.");
}

/** @param {Pick<Frame, "cells" | "turn">} frame */
function take(frame) {
  cells = [...frame.cells];
  select("mover").value = frame.turn === "black" ? "X" : "O";
  show();
}

const reset = () => frameOf({ start: "start", moves: [] }).then(take, alertOf);

button("open-setup").onclick = () => (location.hash = "#setup");
button("clear").onclick = () => take({ cells: "-".repeat(64), turn: "black" });
button("reset").onclick = reset;
select("mover").onchange = show;
button("setup-cancel").onclick = () => byId("to-analyse").click();
button("setup-done").onclick = () =>
  analyse({ start: `${cells.join("")} ${select("mover").value}`, moves: [], black: "", white: "" }).catch(alertOf);

/** @type {import("./main.js").Page} */
export const page = {
  enter() {
    const frame = currentFrame();
    if (frame) take(frame);
    else reset();
  },
  onSquare(square) {
    const [at, disc] = [SQUARES.indexOf(square), select("brush").value];
    cells[at] = cells[at] === disc ? "-" : disc;
    show();
  },
  keys: CURSOR_KEYS,
};
