// A backup is one JSON file with everything that the browser keeps, except the history of edits.
// Restoring it adds to what is there.

import { messageOf } from "../common/dom.js";
import { isPosition } from "../common/rules.js";
import { isRefusal } from "../common/thinker.js";
import { fileIdsOf } from "./collections.js";
import { askToKeep, database, VERSION } from "./database.js";
import { fileGame, findCopy, mergeInto, putGame } from "./library.js";
import { libraryGameOf, modeOf } from "./playing.js";
import { addResult, resultKey } from "./results.js";
import { DEFAULTS } from "./settings.js";

/** @import { Access } from "./database.js" */
/** @import { Game } from "./library.js" */
/** @import { PlayState } from "./playing.js" */
/** @typedef {Record<keyof typeof CHECKS, Record<string, any>>} Backup the values of each store, by key */

const FORMAT = "reversi-backup";

/** Whether a value has fields of the same types as a sample's. @param {any} value @param {object} sample */
const isLike = (value, sample) => Object.entries(sample).every(([name, field]) => value?.[name] !== null && typeof value?.[name] === typeof field);
const isOptional = (/** @type {unknown} */ value, /** @type {string} */ type) => value === undefined || typeof value === type;
/** @param {unknown} list @param {(item: any) => boolean} isGood */
const isListOf = (list, isGood) => Array.isArray(list) && list.every(isGood);
const isLine = (/** @type {unknown} */ moves) => typeof moves === "string" && /^([a-h][1-8]){0,64}$/.test(moves);
const isNote = (/** @type {any} */ note) => isLike({ note }, { note: {} }) && isOptional(note.comment, "string");
const isMoves = (/** @type {any} */ line) => isLine(line?.moves) && isNote(line) && isOptional(line.opening, "number") && isListOf(line.notes ?? [], isNote);

/** For each store that a backup holds, whether a value can be used. Only the engine can tell whether moves are legal. */
export const CHECKS = {
  /** @param {any} game @param {string} key */
  games: (game, key) =>
    isLike(game, { time: 0, facts: {}, lines: {} }) && game.id === key && (game.facts.start === undefined || isPosition(game.facts.start)) &&
    ["black", "white", "event", "date"].every((name) => isOptional(game.facts[name], "string")) &&
    isMoves(game.lines) && isListOf(game.lines.variations ?? [], isMoves) && (game.played === null || isMoves(game.played)) &&
    isListOf(game.verdicts, (verdict) => verdict === null || isLike(verdict, ["", 0, 0, "", true, true])),
  /** @param {any} state @param {string} key */
  playing: (state, key) => isLike(state, { id: "", assisted: true, hurried: true }) && isLine(state.moves) && isOptional(state.imposed, "number") && Boolean(modeOf(key).start),
  results: (/** @type {unknown} */ result) => isLike(result, { score: 0, time: 0 }),
  /** @param {any} collection @param {string} key */
  collections: (collection, key) =>
    isLike(collection, { name: "", time: 0, games: 0, names: {} }) && collection.id === key && isListOf(collection.files, (file) => isLike(file, { id: "", name: "" })),
  /** @param {unknown} base64 @param {string} key */
  files: (base64, key) => /^\w+$/.test(key) && typeof base64 === "string" && !/[^\w+/=]/.test(base64),
  /** @param {unknown} value @param {string} key */
  settings: (value, key) => typeof value === typeof Reflect.get(DEFAULTS, key),
  damaged: (/** @type {unknown} */ text) => typeof text === "string",
  progress: (/** @type {any} */ it) => isLike(it, { time: 0, due: 0, streak: 0, failures: 0 }) && isLine(it.line?.moves) && (it.line.start === "start" || isPosition(it.line.start)),
  /** @param {any} list @param {string} key */
  mistakes: (list, key) =>
    isLike(list, { name: "", time: 0 }) && list.id === key && isListOf(list.mistakes, (it) => isLike(it, { moves: "", played: "", best: "", loss: 0, count: 0 })) &&
    (list.review === undefined || isLike(list.review, { collection: "", player: "", done: 0, games: 0 })),
};
const PARTS = /** @type {(keyof Backup)[]} */ (Object.keys(CHECKS));

/** @returns {Backup} */
export const emptyBackup = () => ({ games: {}, playing: {}, results: {}, collections: {}, files: {}, settings: {}, damaged: {}, progress: {}, mistakes: {} });

/** The text of a backup, with a line for each value. */
export async function makeBackup() {
  const stores = await database.read((access) => Promise.all(PARTS.map((store) => access.all(store))));
  const withoutHistory = (/** @type {Game} */ { id, time, facts, played, lines, verdicts }) => ({ id, time, facts, played, lines, verdicts });
  const parts = PARTS.map((store, at) => {
    const lines = [...stores[at]].map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(store === "games" ? withoutHistory(value) : value)}`);
    return `,\n"${store}":{\n${lines.join(",\n")}\n}`;
  });
  return `{"format":"${FORMAT}","version":${VERSION}${parts.join("")}}\n`;
}

/** @param {Blob} file */
export const isBackup = async (file) => new RegExp(`^\\s*{\\s*"format"\\s*:\\s*"${FORMAT}"`).test(await file.slice(0, 200).text());

/** Reads and checks a backup, so that a damaged one changes nothing. @param {File} file @returns {Promise<Backup>} */
export async function readBackup(file) {
  const refusal = (/** @type {string} */ cause) => new Error(`Nothing was restored from ${file.name}, because ${cause}.`);
  const backup = await file.text().then(JSON.parse).catch((fault) => Promise.reject(refusal(`it is cut short or damaged: ${messageOf(fault)}`)));
  if (backup.version === 2) Object.assign(backup, { progress: {}, mistakes: {} });
  else if (backup.version !== VERSION) throw refusal(`it is of version ${backup.version}, and this board reads versions 2 to ${VERSION}`);
  for (const store of PARTS) {
    if (!isLike(backup, { [store]: {} })) throw refusal(`it has no "${store}"`);
    const bad = Object.entries(backup[store]).find(([key, value]) => !CHECKS[store](value, key));
    if (bad) throw refusal(`"${bad[0]}" in its "${store}" is damaged`);
  }
  const incomplete = Object.values(backup.collections).find((it) => !fileIdsOf(it).every((id) => Object.hasOwn(backup.files, id)));
  if (incomplete) throw refusal(`a file of the collection ${incomplete.name} is missing`);
  return backup;
}

/** Returns how many games were new, and how many stored ones gained something. @param {Access} access @param {Record<string, Game>} games */
async function restoreGames(access, games) {
  // Games that are apart in the backup stay apart, even if they are alike.
  const storedAs = async (/** @type {Game} */ game) => (await access.get("games", game.id)) ?? findCopy(access, game, (id) => !Object.hasOwn(games, id));
  const found = await Promise.all(Object.values(games).map(async (game) => ({ game, entry: await storedAs(game) })));
  const merged = new Map();
  for (const { game, entry } of found) {
    if (entry) merged.set(entry.id, mergeInto(access, merged.get(entry.id) ?? entry, game));
    else putGame(access, game);
  }
  const changed = found.filter(({ entry }) => entry && merged.get(entry.id) !== entry).length;
  return { added: found.filter(({ entry }) => !entry).length, changed };
}

/** Whether a mode's game can be replaced without loss. As White, the first move is the computer's. @param {string} key @param {PlayState | undefined} state */
const isReplaceable = (key, state) => !state || state.isOver || state.moves.length <= 2 * (state.imposed ?? 0) + (modeOf(key).color === "white" ? 2 : 0);

/**
 * Puts a game in progress in its mode. If that has another, it goes to the library.
 * @param {Access} access @param {string} key @param {PlayState} state @param {Game | undefined} game its form for the library
 */
async function restorePlaying(access, key, state, game) {
  /** @type {PlayState | undefined} */
  const own = await access.get("playing", key);
  const isFiled = await access.get("games", state.id);
  if (!own) return access.put("playing", key, state);
  if (own.id === state.id) {
    if (state.moves.startsWith(own.moves)) access.put("playing", key, { ...state, assisted: own.assisted || state.assisted, hurried: own.hurried || state.hurried });
  } else if (!isFiled && !isReplaceable(key, state) && !(await access.get("results", resultKey(modeOf(key).level, state.id)))) {
    if (isReplaceable(key, own)) access.put("playing", key, state);
    else if (game) await fileGame(access, game);
    else access.put("damaged", `${key}.${state.id}`, JSON.stringify(state));
  }
}

/** Adds a backup's contents, all of them or none, and counts its new and its changed games. @param {Backup} backup */
export async function restore(backup) {
  const playing = Object.entries(backup.playing);
  const libraryGames = await Promise.all(playing.map(([key, state]) => libraryGameOf(modeOf(key), state).catch((fault) => (isRefusal(fault) ? undefined : Promise.reject(fault)))));
  askToKeep();
  return database.change(async (access) => {
    const counts = await restoreGames(access, backup.games);
    for (const [at, [key, state]] of playing.entries()) await restorePlaying(access, key, state, libraryGames[at]);
    await Promise.all(Object.entries(backup.results).map(([key, result]) => addResult(access, key, result)));
    for (const store of /** @type {const} */ (["collections", "files", "settings", "damaged"])) {
      for (const [key, value] of Object.entries(backup[store])) if ((await access.get(store, key)) === undefined) access.put(store, key, value);
    }
    for (const store of /** @type {const} */ (["progress", "mistakes"])) {
      for (const [key, value] of Object.entries(backup[store])) if (!((await access.get(store, key))?.time >= value.time)) access.put(store, key, value);
    }
    return counts;
  });
}
