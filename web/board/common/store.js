// What is kept in the browser. Each value is JSON with a `version`, under a key of its own.

import { notify } from "./notices.js";

const VERSION = 1;
const PREFIX = "reversi.";
/** Holds what cannot be stored, for as long as the page is open. */
const unsaved = /** @type {Map<string, string | null>} */ (new Map());
/** The keys that a newer release wrote, which must not be overwritten. */
const fromNewer = /** @type {Set<string>} */ (new Set());

export const newId = () => `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;

/** @template T @param {() => T} access @returns {T | undefined} */
function guarded(access) {
  try {
    return access();
  } catch {
    const message = "This browser's storage is full or turned off, so new work lasts only until you leave the page. Export what you want to keep.";
    if (unsaved.size === 0) notify(message, "never");
    unsaved.set("", null);
  }
}

const textOf = (/** @type {string} */ key) => (unsaved.has(key) ? unsaved.get(key) : guarded(() => localStorage.getItem(PREFIX + key)));

/** @param {string} key @param {string | null} text */
function put(key, text) {
  const store = () => (text === null ? localStorage.removeItem(PREFIX + key) : localStorage.setItem(PREFIX + key, text)) ?? true;
  if (fromNewer.has(key) || !guarded(store)) unsaved.set(key, text);
  else unsaved.delete(key);
}

/** @param {string} key @param {object} value */
export const save = (key, value) => put(key, JSON.stringify({ version: VERSION, ...value }));
export const remove = (/** @type {string} */ key) => put(key, null);

/** Moves a value that cannot be used out of the way. @param {string} key */
export function setAside(key) {
  const name = `damaged.${Date.now()}.${key}`;
  put(name, textOf(key) ?? "");
  remove(key);
  notify(`What was saved as "${key}" is damaged. It is kept as "${PREFIX}${name}".`, "never");
}

/**
 * The value, if there is one with fields of the same types as `sample`'s.
 * @template {Record<string, unknown>} T @param {string} key @param {T} sample @returns {T | undefined}
 */
export function load(key, sample) {
  const text = textOf(key);
  if (!text) return undefined;
  try {
    const value = JSON.parse(text);
    if (value.version > VERSION) {
      fromNewer.add(key);
      unsaved.set(key, null);
      notify(`A newer version of this board saved "${key}". It is left as it is.`, "never");
      return undefined;
    }
    if (value.version === VERSION && Object.keys(sample).every((name) => typeof value[name] === typeof sample[name])) return value;
  } catch {
    // It is no JSON, or no object.
  }
  setAside(key);
  return undefined;
}

/** @param {string} start */
export function keysFrom(start) {
  const stored = (guarded(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...stored.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])].filter((key) => key.startsWith(start));
}

/** @param {(key: string) => void} listener called when another tab has changed a value */
export function onChange(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

const DEFAULTS = { level: "medium", color: "black", start: "start", ownStart: "", movetime: 0, dots: true, theme: "" };

/** This tab's choices. The next tab starts with the latest of any. */
export const settings = { ...DEFAULTS, ...load("settings", DEFAULTS) };

/** @param {Partial<typeof DEFAULTS>} change */
export function choose(change) {
  Object.assign(settings, change);
  save("settings", { ...DEFAULTS, ...load("settings", DEFAULTS), ...change });
}
