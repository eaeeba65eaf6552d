// The games that the browser keeps: every game that was analysed, and every one that was finished
// in Play. Each is stored under a key of its own, as the engine's JSON for a game.

import { keysFrom, load, newId, onChange, remove, save, setAside } from "./store.js";

/**
 * @typedef {{ comment?: string, pass?: object }} Note on one move. The engine's other fields are kept as they are.
 * @typedef {{ moves: string, opening?: number, notes?: Note[] }} Moves where `notes` begin after `opening` moves
 * @typedef {object} Facts
 * @property {string} [start] `BOARD SIDE`, unless it is the standard start
 * @property {string} [black]
 * @property {string} [white]
 * @property {string} [event]
 * @property {string} [date]
 * @property {string} [comment]
 * @property {number | null} [margin] Black's
 * @property {string} [termination]
 * @property {string} [winner] if the margin is not known
 * @property {string} [cause]
 * @typedef {Facts & Moves & { variations?: Moves[] }} GameRecord
 * @typedef {[best: string, bestScore: number, score: number, mark: string, isExact: boolean, isBook: boolean]} Verdict
 * @typedef {{ record: GameRecord, verdicts: (Verdict | null)[], time: number }} Entry with a verdict for each move of the tree
 */

const PREFIX = "library.";
/** @type {Entry} */
const SAMPLE = { record: { moves: "" }, verdicts: [], time: 0 };

/** @param {string} id @returns {Entry | undefined} */
export function readEntry(id) {
  const entry = load(PREFIX + id, SAMPLE);
  if (!entry || typeof entry.record?.moves === "string") return entry;
  setAside(PREFIX + id);
}

/** @param {string} id @param {GameRecord} record @param {Entry["verdicts"]} verdicts */
export const saveEntry = (id, record, verdicts) => save(PREFIX + id, { record, verdicts, time: Date.now() });
export const removeEntry = (/** @type {string} */ id) => remove(PREFIX + id);
export const setEntryAside = (/** @type {string} */ id) => setAside(PREFIX + id);

/** Every entry, the latest first. */
export function allEntries() {
  const ids = keysFrom(PREFIX).map((key) => key.slice(PREFIX.length));
  const entries = ids.flatMap((id) => [readEntry(id) ?? []].flat().map((entry) => ({ id, ...entry })));
  return entries.sort((a, b) => b.time - a.time);
}

/** @param {(id: string) => void} listener called when another tab has changed an entry */
export const onEntryChange = (listener) => onChange((key) => key.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));

/**
 * Adds a game, and returns its id. A game that brings nothing new gets the id of the one that is
 * there, so opening it again finds the earlier analysis.
 * @param {GameRecord} record
 */
export function addGame(record) {
  const gameOf = (/** @type {GameRecord} */ it) => [it.start, it.moves, it.black, it.white, it.event, it.date].join("\n");
  const notesOf = (/** @type {GameRecord} */ it) => JSON.stringify([it.comment, it.notes, it.variations]);
  const [game, notes] = [gameOf(record), notesOf(record)];
  const isPlain = notes === notesOf({ moves: "" });
  const hasResult = (/** @type {GameRecord} */ it) => (record.margin ?? it.margin) === it.margin;
  const known = allEntries().find(({ record: it }) => gameOf(it) === game && hasResult(it) && (isPlain || notesOf(it) === notes));
  const id = known?.id ?? newId();
  if (!known) saveEntry(id, record, []);
  return id;
}
