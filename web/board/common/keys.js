// The keyboard. Each page has its own actions, by key in lower case.

import { moveCursor, pressCursor } from "./stage.js";

/** @typedef {Record<string, () => unknown>} Keys */

/** @type {Keys} */
export const CURSOR_KEYS = {
  w: () => moveCursor(0, -1),
  a: () => moveCursor(-1, 0),
  s: () => moveCursor(0, 1),
  d: () => moveCursor(1, 0),
  arrowup: () => moveCursor(0, -1),
  arrowleft: () => moveCursor(-1, 0),
  arrowdown: () => moveCursor(0, 1),
  arrowright: () => moveCursor(1, 0),
  enter: pressCursor,
  " ": pressCursor,
};

/** @param {EventTarget | null} target */
export const isTyping = (target) =>
  target instanceof Element && target.matches("dialog, dialog *, select, textarea, input:not([type=checkbox])");

/** @param {() => Keys} current the keys of the page that is showing */
export function listenToKeys(current) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const action = current()[(event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + key];
    const pressesControl = ["enter", " "].includes(key) && event.target !== document.body;
    if (!action || event.altKey || pressesControl || isTyping(event.target)) return;
    event.preventDefault();
    action();
  });
  // After a pick with the pointer, the keys go back to the board.
  let usesPointer = false;
  addEventListener("pointerdown", () => (usesPointer = true));
  addEventListener("keydown", () => (usesPointer = false));
  for (const type of ["change", "click"]) {
    addEventListener(type, ({ target }) => {
      const done = type === "change" ? ".panel select, .panel [type=checkbox]" : ".panel button, .panel button *, header *";
      if (usesPointer && target instanceof HTMLElement && target.matches(done)) (target.closest("button") ?? target).blur();
    });
  }
}
