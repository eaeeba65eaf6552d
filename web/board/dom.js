// The few ways in which the board touches the page.

import { byId } from "../drawing/elements.js";

export { byId };
export const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);
export const select = (/** @type {string} */ id) => byId(id, HTMLSelectElement);
export const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);

/** Leaves the same text alone, so that a screen reader does not repeat it. @param {string} id @param {string | number} text */
export function write(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = String(text);
}

/** @param {unknown} fault */
export const messageOf = (fault) => (fault instanceof Error ? fault.message : String(fault));

/** Shows a message until it is dismissed, or with none dismisses it. @param {unknown} [fault] */
export function alertOf(fault) {
  byId("alert").hidden = !fault;
  write("alert-text", fault ? capital(messageOf(fault)) : "");
}

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} discs @param {number} digits */
export function signed(discs, digits) {
  const text = Math.abs(discs).toFixed(digits);
  return Number(text) === 0 ? text : (discs > 0 ? "+" : "−") + text;
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Runs tasks one after another, and shows any that fails. */
export function inTurn() {
  let last = Promise.resolve();
  return (/** @type {() => unknown} */ task) => (last = last.then(task).then(() => {}, alertOf));
}
