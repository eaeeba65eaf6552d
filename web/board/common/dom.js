// The few ways in which the board touches the page.

import { byId } from "#views/elements.js";

export { byId };
export const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);
export const select = (/** @type {string} */ id) => byId(id, HTMLSelectElement);
export const dialog = (/** @type {string} */ id) => byId(id, HTMLDialogElement);
export const area = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement);
export const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);

/** Leaves the same text alone, so that a screen reader does not repeat it. @param {string} id @param {string | number} text */
export function write(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = String(text);
}

/** @param {HTMLSelectElement} menu @param {string[][]} options the value and the text of each @param {string} chosen */
export function fillMenu(menu, options, chosen) {
  // Replacing the options would close the menu while it is open.
  if (String([...menu.options].map(({ value, textContent }) => [value, textContent])) !== String(options)) menu.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  menu.value = chosen;
}

/** @param {unknown} fault */
export const messageOf = (fault) => (fault instanceof Error ? fault.message : String(fault));

/** A date in the local time zone. Sweden writes dates as ISO does. */
export const today = (date = new Date()) => date.toLocaleDateString("sv");

/** @param {string} name @param {string | Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents instanceof Blob ? contents : new Blob([contents], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
