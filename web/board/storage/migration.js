// Moves what version 1 kept in localStorage into the database. This runs at every start, since a tab
// of that release may still be open and saving.

import { CHECKS, emptyBackup, restore } from "./backup.js";
import { database } from "./database.js";
import { gameOf } from "./library.js";

/** @import { Backup } from "./backup.js" */

const PREFIX = "reversi.";

/** The values of version 1, by their keys without the prefix. A browser that has storage turned off throws, and has none. */
function oldValues() {
  try {
    return Object.entries(localStorage).flatMap(([key, text]) => (key.startsWith(PREFIX) ? [[key.slice(PREFIX.length), String(text)]] : []));
  } catch {
    return [];
  }
}

/** The stores, keys and values that take the place of an old value. @param {string} key @param {string} text @returns {[keyof Backup, string, any][]} */
function converted(key, text) {
  const [, kind, rest] = key.match(/^(\w*)\.?(.*)$/s) ?? [];
  if (kind === "damaged") return [["damaged", rest, text]];
  const { version, ...value } = JSON.parse(text);
  if (version !== 1) throw new Error("not version 1");
  if (kind === "settings") return Object.entries(value).map(([name, choice]) => ["settings", name, choice]);
  if (kind === "analysis") return [["settings", "analysis", value.address]];
  if (kind === "library") return [["games", rest, { ...gameOf(value.record, rest), verdicts: value.verdicts, time: value.time }]];
  if (kind === "game" || kind === "result") return [[kind === "game" ? "playing" : "results", rest, value]];
  throw new Error("not a key of version 1");
}

/** Returns the old settings, and the keys of the values that could not be read. Those are kept as text. */
export async function migrate() {
  const [old, backup, damaged] = [oldValues(), emptyBackup(), /** @type {string[]} */ ([])];
  for (const [key, text] of old) {
    try {
      const values = converted(key, text);
      if (!values.every(([store, name, value]) => CHECKS[store](value, name))) throw new Error("damaged");
      for (const [store, name, value] of values) backup[store][name] = value;
    } catch {
      backup.damaged[`${Date.now()}.${key}`] = text;
      damaged.push(key);
    }
  }
  if (old.length) await restore(backup);
  // A value goes only once the database has it, and not if an old tab has changed it since.
  for (const [key, text] of database.fault ? [] : old) if (localStorage.getItem(PREFIX + key) === text) localStorage.removeItem(PREFIX + key);
  return { settings: backup.settings, damaged };
}
