// The user's choices. Each tab keeps its own, also across a reload, and a new tab starts with the
// latest of any.

import { database } from "./database.js";

const TAB_KEY = "reversi.tab";
/** `analysis` is the address that Analyse showed last. `backedUp` and `reminded` are times. */
export const DEFAULTS = {
  level: "medium", color: "black", start: "start", ownStart: "", movetime: 0, dots: true, theme: "", analysis: "", backedUp: 0, reminded: 0,
  answers: false, drill: "mistakes", mistakesFrom: "library", empties: "8", repertoire: "", repertoireColor: "black",
};
/** @typedef {typeof DEFAULTS} Settings */

/** @type {Settings} */
export const settings = { ...DEFAULTS };

/** A browser that has storage turned off throws. The tab's choices then last until it reloads. @template T @param {(storage: Storage) => T} access */
function inTab(access) {
  try {
    return access(sessionStorage);
  } catch {
    return undefined;
  }
}

const keepInTab = () => inTab((storage) => storage.setItem(TAB_KEY, JSON.stringify(settings)));

/** @param {Partial<Settings>} migrated choices that have just come from an earlier release */
export async function loadSettings(migrated) {
  const stored = Object.fromEntries(await database.read((access) => access.all("settings")));
  const { backedUp = 0, reminded = 0 } = stored;
  Object.assign(settings, stored, inTab((storage) => JSON.parse(storage.getItem(TAB_KEY) ?? "{}")), { backedUp, reminded });
  choose(migrated);
}

/** @param {Partial<Settings>} change */
export function choose(change) {
  const news = Object.entries(change).filter(([name, value]) => Reflect.get(settings, name) !== value);
  Object.assign(settings, change);
  keepInTab();
  if (news.length) database.change((access) => news.forEach(([name, value]) => access.put("settings", name, value)));
}
