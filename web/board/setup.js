// Setting up a position, disc by disc. The address holds it, so it survives a reload.

import { SQUARES } from "#views/board.js";

import { button, byId, select } from "./common/dom.js";
import { CURSOR_KEYS } from "./common/keys.js";
import { showError } from "./common/notices.js";
import { addressOf, navigate, rewrite } from "./common/router.js";
import { frameOf, isPosition, positionOf } from "./common/rules.js";
import { announce, showBoard, showSides } from "./common/stage.js";

export class SetupController {
  keys = CURSOR_KEYS;
  #cells = [..."-".repeat(64)];
  #isShowing = false;
  /** What the pointer paints while it is down: a disc, or `-` if it began on one of the brush's colour. */
  #paint = "";
  /** Whether the latest input was from a pointer, whose click has been painted already. */
  #usesPointer = false;

  constructor() {
    byId("board").onpointerdown = byId("board").onpointermove = (event) => this.#onPointer(event);
    addEventListener("pointerup", () => (this.#paint = ""));
    addEventListener("keydown", () => (this.#usesPointer = false), { capture: true });
    button("clear").onclick = () => this.#take(`${"-".repeat(64)} X`);
    button("reset").onclick = () => this.#reset();
    select("mover").onchange = () => this.#show();
    button("setup-cancel").onclick = () => navigate("#analyse");
    button("setup-done").onclick = () => navigate(addressOf("analyse", { start: this.#position }));
  }

  /** @param {URLSearchParams} query */
  enter(query) {
    const board = query.get("board") ?? "";
    this.#isShowing = true;
    if (isPosition(board)) this.#take(board);
    else this.#reset();
  }

  leave() {
    this.#isShowing = false;
  }

  /** @param {string} square */
  onSquare(square) {
    if (this.#usesPointer) return;
    const at = SQUARES.indexOf(square);
    this.#cells[at] = this.#toggled(at);
    this.#show();
  }

  get #position() {
    return `${this.#cells.join("")} ${select("mover").value}`;
  }

  #toggled = (/** @type {number} */ at) => (this.#cells[at] === select("brush").value ? "-" : select("brush").value);
  #reset = () => frameOf({ start: "start", moves: "" }).then((frame) => this.#take(positionOf(frame)), showError);

  #show() {
    if (!this.#isShowing) return;
    const count = (/** @type {string} */ disc) => this.#cells.filter((cell) => cell === disc).length;
    const turn = select("mover").value === "X" ? "black" : "white";
    showBoard({ cells: this.#cells.join("") });
    showSides({ discs: [count("X"), count("O")], turn, margin: null }, {});
    announce("Click or drag to put down discs, and again to take them away.");
    rewrite(addressOf("setup", { board: this.#position }));
  }

  /** @param {string} text `BOARD SIDE` */
  #take(text) {
    this.#cells = [...text.slice(0, 64)];
    select("mover").value = text.slice(-1);
    this.#show();
  }

  /** @param {PointerEvent} event */
  #onPointer({ type, buttons, clientX, clientY }) {
    const square = document.elementFromPoint(clientX, clientY)?.closest("#board .square");
    const at = square instanceof HTMLElement ? SQUARES.indexOf(square.dataset.square ?? "") : -1;
    if (!this.#isShowing || buttons !== 1 || at < 0) return;
    if (type === "pointerdown") [this.#paint, this.#usesPointer] = [this.#toggled(at), true];
    if (!this.#paint || this.#cells[at] === this.#paint) return;
    this.#cells[at] = this.#paint;
    this.#show();
  }
}
