// Reading, searching and writing files of games, which the engine does. They have a session of their
// own, so that the board never waits for them.

import { Session } from "./thinker.js";

/** @import { Engine } from "../../package/index.js" */
/** @import { GameRecord } from "../storage/library.js" */
/** @import { Mistake } from "../storage/mistakes.js" */
/**
 * A file as the engine takes it, in base64. A WTHOR database has its names in two more.
 * @typedef {{ base64: string, players?: string, tournaments?: string }} Upload
 * A file that the engine can search, under a name. It is read again if its `version` changes.
 * @typedef {{ name: string, version: string, read: () => Promise<Upload> }} Source
 * @typedef {{ player: string, color: string, position: string }} Query of which the empty parts choose every game
 * One game of a source. A bad one has an `error` and no `record`. `side` is that of the player who was searched for.
 * @typedef {{ source: string, number: number, side?: string, record?: GameRecord, error?: string, warnings: string[] }} Listed
 */

/** This much base64 fits in a line of the protocol. */
const PART = 60_000;
const MAX_BYTES = 4 << 20;

const session = new Session();
/** What each engine has indexed, by name. @type {WeakMap<Engine, Map<string, { version: string, faults: Promise<string[]> }>>} */
const indexes = new WeakMap();

/** @param {Blob} file @returns {Promise<string>} */
export function base64Of(file) {
  if (file.size > MAX_BYTES) return Promise.reject(new Error(`${file instanceof File ? file.name : "A game"} is larger than 4 MiB. Split it into several files.`));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([file]));
  return new Promise((resolve, reject) => Object.assign(reader, { onload: () => resolve(String(reader.result).split(",")[1] ?? ""), onerror: () => reject(reader.error) }));
}

/** Games or mistakes as JSON Lines, in files that are each small enough to upload. @param {object[]} records */
export function filesOf(records) {
  const files = /** @type {{ text: string, first: number }[]} */ ([]);
  records.forEach((record, at) => {
    const [line, last] = [`${JSON.stringify(record)}\n`, files.at(-1)];
    // A character takes up to three bytes.
    if (last && 3 * (last.text.length + line.length) < MAX_BYTES) last.text += line;
    else files.push({ text: line, first: at });
  });
  return files;
}

/** Uploads a file, and runs a command on it. @param {Engine} engine @param {string} command @param {Upload} upload */
async function runOn(engine, command, { base64, ...names }) {
  const partsOf = (/** @type {string} */ text) => Array.from({ length: Math.ceil(text.length / PART) }, (_, at) => `upload ${text.slice(at * PART, (at + 1) * PART)}`);
  const uploads = ["upload", ...Object.entries(names).flatMap(([kind, text]) => (text ? [...partsOf(text), `upload ${kind}`] : [])), ...partsOf(base64)];
  const lines = /** @type {string[]} */ ([]);
  const [, reply] = await Promise.all([Promise.all(uploads.map((line) => engine.send(line))), engine.send(command, (_, text) => lines.push(text))]);
  return { reply, lines };
}

/** Has the engine index a source, unless it has, and gives the faults of the whole file. @param {Engine} engine @param {Source} source */
function index(engine, { name, version, read }) {
  const known = indexes.get(engine) ?? new Map();
  indexes.set(engine, known);
  if (known.get(name)?.version !== version) {
    const faults = read().then(async (upload) => (await runOn(engine, `index ${name}`, upload)).lines.map((line) => line.replace(/^\w+ /, "")));
    known.set(name, { version, faults });
    faults.catch(() => known.delete(name));
  }
  return /** @type {Promise<string[]>} */ (known.get(name).faults);
}

/** Frees the engine's memory of some sources. @param {string[]} names */
export function forget(names) {
  return session.use((engine) => Promise.all(names.map((name) => indexes.get(engine)?.delete(name) && runOn(engine, `index ${name}`, { base64: "" }))));
}

/**
 * Finds the games of some sources that fit a query, and lists the first `count` of them.
 * @param {Source[]} sources @param {Query} query @param {number} count
 * @param {(done: number) => void} onProgress gets the number of sources that have been read, and may throw to end the search
 */
export function selectGames(sources, { player, color, position }, count, onProgress) {
  const conditions = [position && `reaches ${position}`, player && color && `color ${color}`, player && `player ${player.replace(/\s/g, " ")}`];
  return session.use(async (engine) => {
    const faults = /** @type {string[][]} */ ([]);
    for (const source of sources) {
      onProgress(faults.length);
      faults.push(await index(engine, source));
    }
    onProgress(faults.length);
    const games = /** @type {Map<string, Listed>} */ (new Map());
    const command = [`select ${sources.map(({ name }) => name)} first ${count}`, ...conditions].filter(Boolean).join(" ");
    const reply = !sources.length ? {} : await engine.send(command, (_, line) => {
      const [, source, number, side, kind, text] = line.match(/^index=(\S+) game=(\d+) (?:side=(\w+) )?(\w+) (.*)$/s) ?? [];
      const game = games.get(`${source} ${number}`) ?? { source, number: Number(number), warnings: [] };
      games.set(`${source} ${number}`, game);
      if (kind === "record") Object.assign(game, { side, record: JSON.parse(text) });
      else if (kind === "error") game.error = text;
      else game.warnings.push(text);
    });
    const [total, found, unreadable] = ["games", "found", "unreadable"].map((name) => Number(reply[name] ?? 0));
    return { games: [...games.values()], total, found, unreadable, faults };
  });
}

/** A file's mistakes, one for each position and the worst first. @param {string} base64 @returns {Promise<(Mistake & { key: string })[]>} */
export async function mergeMistakes(base64) {
  const { lines } = await session.use((engine) => runOn(engine, "mistakes", { base64 }));
  return lines.map((line) => line.match(/^key=(\w+) mistake (.*)$/) ?? []).map(([, key, json]) => ({ ...JSON.parse(json), key }));
}

/** Writes games in a format, and names the parts of them that it has no place for. @param {GameRecord[]} records @param {string} format */
export async function convert(records, format) {
  const written = { text: "", lost: /** @type {string[]} */ ([]) };
  for (const { text } of filesOf(records)) {
    const base64 = await base64Of(new Blob([text]));
    const { reply, lines } = await session.use((engine) => runOn(engine, `convert ${format}`, { base64 }));
    written.text += `${lines.join("\n")}\n`;
    if (reply.lost) written.lost.push(...reply.lost.split(","));
  }
  return written;
}
