// Messages at the foot of the page, and questions that must be answered before going on.

import { button, byId, capital, dialog, messageOf, write } from "./dom.js";

/**
 * What ends a message, besides its close button: the next thing that the person does, the engine's
 * next answer, or nothing.
 * @typedef {"action" | "engine" | "never"} Until
 */

/** The second half of a double tap comes within this time, and must not answer a question. */
const DOUBLE_TAP_TIME = 450;

/** @type {Until} */
let shownUntil = "action";

/** @param {string} text @param {Until} [until] @param {{ label: string, run: () => unknown }} [action] */
export function notify(text, until = "action", action) {
  shownUntil = until;
  byId("alert").hidden = !text;
  write("alert-text", capital(text));
  const run = () => (notify(""), action?.run());
  Object.assign(button("alert-action"), { hidden: !action, textContent: action?.label ?? "", onclick: run });
}

/** Removes the message, if this is what ends it. @param {Until} event */
export function dismiss(event) {
  if (shownUntil === event) notify("");
}

/** The engine cannot be reached, or a part of it cannot be downloaded. */
export class Unreachable extends Error {}

/** @param {unknown} fault */
export const showError = (fault) => notify(messageOf(fault), fault instanceof Unreachable ? "engine" : "action");

/** Returns a function that runs tasks one after another, and shows any that fails. */
export function taskQueue() {
  let last = Promise.resolve();
  return (/** @type {() => unknown} */ task) => (last = last.then(task).then(() => {}, showError));
}

/** Asks before an action that costs something. @param {string} question @param {string} cost @param {string} yes @returns {Promise<boolean>} */
export function confirm(question, cost, yes) {
  const [box, agree] = [dialog("question"), button("agree")];
  write("question-heading", question);
  write("question-cost", cost);
  Object.assign(agree, { textContent: yes, disabled: true });
  const timer = setTimeout(() => (agree.disabled = button("refuse").disabled = false), DOUBLE_TAP_TIME);
  button("refuse").disabled = true;
  box.returnValue = "";
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => (clearTimeout(timer), resolve(box.returnValue === "yes"));
  });
}

button("alert-close").onclick = () => notify("");
for (const type of ["click", "keydown", "paste", "drop", "popstate"]) {
  const onAction = (/** @type {Event} */ event) => {
    const isInside = event.target instanceof Node && byId("alert").contains(event.target);
    const movesFocus = event instanceof KeyboardEvent && ["Tab", "Shift"].includes(event.key);
    if (!isInside && !movesFocus) dismiss("action");
  };
  addEventListener(type, onAction, { capture: true });
}
