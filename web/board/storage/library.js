// The games that the browser keeps: every one that was analysed, and every one that was finished or
// left in Play. A game keeps what its players really did beside the tree that the user edits.

import { askToKeep, database, newId } from "./database.js";
import { Tree } from "./tree.js";

/** @import { Access } from "./database.js" */
/** @import { Content, Lines } from "./tree.js" */
/**
 * What a record says besides its moves. The engine's other fields are kept as they are.
 * @typedef {import("#views/result.js").Result & Partial<Record<"start" | "black" | "white" | "event" | "date", string>> & { imposed?: number }} Facts
 * @typedef {Facts & Lines} GameRecord the engine's JSON for a game
 * @typedef {Content & { id: string, time: number, facts: Facts }} Game as a backup holds it
 * @typedef {object} History
 * @property {number} step how many edits can be undone
 * @property {number} lastStep the step after redoing all that has been undone
 * @property {string} [group] that of the last edit
 * @typedef {Game & History & { lineKeys: string[] }} Entry
 * @typedef {{ cursor?: string, group?: string }} EditOptions the line to show once it is undone; edits of one group are undone together
 */

const lineKey = (/** @type {Facts} */ { start = "" }, /** @type {string} */ moves) => `${start} ${moves}`;
const versionKey = (/** @type {string} */ id, /** @type {number} */ step) => `${id}.${step}`;
const withoutBlanks = (/** @type {Facts} */ facts) => Object.fromEntries(Object.entries(facts).filter(([, value]) => (value ?? "") !== ""));

/** A record as a game of the library. With no moves and no players, it is only the start of an analysis. @param {GameRecord} record @returns {Game} */
export function gameOf({ moves, opening, notes, variations, comment, ...facts }, id = newId()) {
  const played = moves || facts.black || facts.white ? { moves, ...(opening && { opening }), ...(notes && { notes }) } : null;
  const content = new Tree({ played, lines: { moves, opening, notes, variations, comment }, verdicts: [] }).content;
  return { id, time: Date.now(), facts: withoutBlanks(facts), ...content };
}

/** Whether the main line is no longer the game that was played. @param {Content} game */
export const isAltered = ({ played, lines }) => played !== null && played.moves !== lines.moves;

/** How many of the first moves were given to the players. Before notes that are not all timed, `opening` is only their place. @param {Game} game */
export const imposedIn = ({ facts, played }) => facts.imposed ?? (played?.notes?.some((note) => note.ms === undefined) ? 0 : (played?.opening ?? 0));

/** @param {Facts} facts */
export const playersOf = ({ black, white }) => (black || white ? `${black || "Black"} – ${white || "White"}` : "");

/** The game for a file. A main line that the user has changed gets neither the players' names nor their result. @param {Game} game @returns {GameRecord} */
export function recordOf(game) {
  const { facts, lines } = game;
  if (game.played && !isAltered(game)) return { ...facts, ...lines, imposed: imposedIn(game) };
  return { start: facts.start, event: playersOf(facts) ? `Analysis of ${playersOf(facts)}` : facts.event, ...lines, imposed: 0 };
}

/** The same, with the game that was played as its main line. @param {Game} game */
export function recordAsPlayed(game) {
  const tree = new Tree(game);
  tree.restore();
  return recordOf({ ...game, ...tree.content });
}

/** Formats differ in how they write spaces and dates, and in how much of a date they keep. @param {Facts} own @param {Facts} other */
function doFactsAgree(own, other) {
  const plain = (/** @type {unknown} */ value) => String(value ?? "").replace(/[^\p{L}\p{N}]/gu, "");
  const agrees = (/** @type {keyof Facts} */ name) => !plain(own[name]) || !plain(other[name]) || plain(own[name]) === plain(other[name]);
  const [earlier, later] = [plain(own.date), plain(other.date)].sort();
  const hasOneResult = (own.margin ?? other.margin) === (other.margin ?? own.margin);
  return agrees("black") && agrees("white") && agrees("event") && agrees("winner") && later.startsWith(earlier) && hasOneResult;
}

/**
 * The stored game that another is a copy of. It has the same moves, and no fact that disagrees. An
 * export of an analysis is a copy of that analysis too.
 * @param {Access} access @param {Game} game @param {(id: string) => boolean} [mayMatch] @returns {Promise<Entry | undefined>}
 */
export async function findCopy(access, { facts, played, lines }, mayMatch = () => true) {
  const { moves } = played ?? lines;
  /** @type {Entry[]} */
  const entries = [...(await access.gamesWith(lineKey(facts, moves))).values()].filter(({ id }) => mayMatch(id));
  const isGame = (/** @type {Entry} */ it) => it.played?.moves === moves && doFactsAgree(it.facts, facts);
  const isAnalysis = (/** @type {Entry} */ it) => it.lines.moves === moves && !playersOf(facts) && (!facts.event || facts.event === recordOf(it).event);
  return entries.find(isGame) ?? entries.find(isAnalysis);
}

/** @param {Access} access @param {Game & Partial<History>} game @returns {Entry} */
export function putGame(access, game) {
  const lineKeys = [...new Set([game.lines.moves, game.played?.moves ?? game.lines.moves])].map((moves) => lineKey(game.facts, moves));
  const entry = { step: 0, lastStep: 0, ...game, lineKeys };
  access.put("games", game.id, entry);
  return entry;
}

/**
 * Edits a game's tree. If its lines change, their earlier version is kept for undoing.
 * @param {Access} access @param {Entry} entry @param {(tree: Tree) => void} edit @param {EditOptions} [options]
 */
function applyEdit(access, entry, edit, { cursor = entry.lines.moves, group } = {}) {
  const tree = new Tree(entry);
  const before = tree.content;
  edit(tree);
  const after = tree.content;
  if (JSON.stringify(after) === JSON.stringify(before)) return entry;
  const edited = { ...entry, ...after, time: Date.now() };
  if (JSON.stringify(after.lines) === JSON.stringify(before.lines) || (group && group === entry.group)) return putGame(access, edited);
  for (let step = entry.step + 1; step <= entry.lastStep; step++) access.put("versions", versionKey(entry.id, step), undefined);
  access.put("versions", versionKey(entry.id, entry.step), { lines: before.lines, verdicts: before.verdicts, cursor });
  return putGame(access, { ...edited, step: entry.step + 1, lastStep: entry.step + 1, group });
}

/** Adds to a stored game what a copy of it has besides. @param {Access} access @param {Entry} entry @param {Game} copy */
export function mergeInto(access, entry, copy) {
  const isSameGame = entry.played !== null && entry.played.moves === copy.played?.moves;
  const hasResult = entry.facts.margin !== undefined || entry.facts.winner;
  const facts = isSameGame ? { ...copy.facts, ...entry.facts, ...(!hasResult && { termination: copy.facts.termination }) } : entry.facts;
  const known = Object.keys(withoutBlanks(facts)).length > Object.keys(entry.facts).length ? putGame(access, { ...entry, facts: withoutBlanks(facts) }) : entry;
  return applyEdit(access, known, (tree) => tree.merge(new Tree(copy)));
}

/** Files a game, or finds the stored one that it is a copy of. @param {Access} access @param {Game} game */
export async function fileGame(access, game) {
  askToKeep();
  const known = await findCopy(access, game);
  return known ? mergeInto(access, known, game) : putGame(access, game);
}

/** Files a game from Play. It may be there already, as it stood at an earlier review. @param {Access} access @param {Game} game */
export async function filePlayedGame(access, game) {
  /** @type {Entry | undefined} */
  const earlier = await access.get("games", game.id);
  if (!earlier) return fileGame(access, game);
  return applyEdit(access, putGame(access, { ...earlier, facts: game.facts, played: game.played }), (tree) => tree.restore());
}

export const addGame = (/** @type {Game} */ game) => database.change((access) => fileGame(access, game));
/** @param {string} id @returns {Promise<Entry | undefined>} */
export const readGame = (id) => database.read((access) => access.get("games", id));

/**
 * Edits the stored game, which another tab may have changed since `shown` was read. If it is not
 * stored, `shown` is.
 * @param {Game} shown @param {(tree: Tree) => void} edit @param {EditOptions} [options]
 */
export function editGame(shown, edit, options) {
  askToKeep();
  return database.change(async (access) => {
    const entry = (await access.get("games", shown.id)) ?? putGame(access, { ...shown, step: 0, lastStep: 0 });
    return applyEdit(access, entry, edit, options);
  });
}

/**
 * Undoes an edit (-1) or redoes one (1). Reviews are no edits, and stay.
 * @param {string} id @param {number} direction @param {string} cursor the line that is shown
 * @returns {Promise<{ entry: Entry, cursor: string } | undefined>} the game and the line to show, if there was such an edit
 */
export function stepHistory(id, direction, cursor) {
  return database.change(async (access) => {
    /** @type {Entry | undefined} */
    const entry = await access.get("games", id);
    const step = (entry?.step ?? 0) + direction;
    const version = entry && step <= entry.lastStep && (await access.get("versions", versionKey(id, step)));
    if (!entry || !version) return undefined;
    access.put("versions", versionKey(id, entry.step), { lines: entry.lines, verdicts: entry.verdicts, cursor });
    const tree = new Tree({ ...version, played: entry.played });
    tree.takeVerdicts(new Tree(entry));
    return { entry: putGame(access, { ...entry, ...tree.content, step, group: undefined, time: Date.now() }), cursor: version.cursor };
  });
}

/** Deletes a game, and returns a function that puts it back. @param {string} id */
export async function removeGame(id) {
  const [entry, versions] = await database.change(async (access) => {
    const removed = /** @type {const} */ ([await access.get("games", id), await access.all("versions", `${id}.`)]);
    access.put("games", id, undefined);
    for (const key of removed[1].keys()) access.put("versions", key, undefined);
    return removed;
  });
  return () => database.change(async (access) => {
    if (await access.get("games", id)) return;
    access.put("games", id, entry);
    versions.forEach((version, key) => access.put("versions", key, version));
  });
}

/** The library in memory, for lists. It is read once, and then only the games that change are. */
export class LibraryList {
  /** @type {Map<string, Entry> | undefined} */
  #entries;
  #changed = /** @type {Set<string>} */ (new Set());

  constructor() {
    database.onChange("games", (ids) => ids.forEach((id) => this.#changed.add(id)));
  }

  /** The games, the latest first. */
  games() {
    return database.read(async (access) => {
      const changed = [...this.#changed];
      this.#changed.clear();
      const entries = this.#entries ?? (await access.all("games"));
      const fresh = this.#entries ? await Promise.all(changed.map((id) => access.get("games", id))) : [];
      fresh.forEach((entry, at) => (entry ? entries.set(changed[at], entry) : entries.delete(changed[at])));
      this.#entries = entries;
      return /** @type {Entry[]} */ ([...entries.values()]).sort((a, b) => b.time - a.time);
    });
  }
}
