// Messages at the foot of the page, and questions that must be answered before going on.

import { capital } from "#views/words.js";

import { button, byId, dialog, messageOf, write } from "./dom.js";
import { isStale } from "./latest.js";

/**
 * What ends a message, besides its close button: the next thing that the person does, the engine's
 * next answer, or nothing.
 * @typedef {"action" | "engine" | "never"} Until
 */

/** The second half of a double tap comes within this time, and must not answer a question. */
const DOUBLE_TAP_TIME = 450;
/** It also comes within this many pixels of the first. */
const DOUBLE_TAP_DISTANCE = 30;
/** Work that takes less than this is over before a word about it could be read. */
const BUSY_DELAY = 200;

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
export const showError = (fault) => void (isStale(fault) || notify(messageOf(fault), fault instanceof Unreachable ? "engine" : "action"));

/** The work that has been under way for long enough to be shown. @type {Set<{ text: string }>} */
const busy = new Set();

/**
 * Says what the page is waiting for, if a task takes long. The task can change the text as it goes.
 * @template T @param {string} text @param {(report: (text: string) => void) => Promise<T>} task
 */
export async function whileBusy(text, task, delay = BUSY_DELAY) {
  const work = { text };
  const show = () => write("busy", [...busy].at(-1)?.text ?? "");
  const timer = setTimeout(() => (busy.add(work), show()), delay);
  try {
    return await task((news) => ((work.text = news), show()));
  } finally {
    clearTimeout(timer);
    if (busy.delete(work)) show();
  }
}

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

// A double click on a dialog's button must not reach what was under the dialog, and one on a button
// that is marked `data-once` acts once.
addEventListener("click", (first) => {
  if (!first.detail || !(first.target instanceof Element) || !first.target.closest("dialog button, [data-once]")) return;
  const swallow = (/** @type {MouseEvent} */ second) => {
    if (!second.detail || Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) > DOUBLE_TAP_DISTANCE) return;
    second.stopImmediatePropagation();
    second.preventDefault();
  };
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(DOUBLE_TAP_TIME) });
});
