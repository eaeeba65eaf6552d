// Reading and writing files of games, which the engine does.

import { session } from "./rules.js";

/** @import { Engine } from "../../package/index.js" */
/** @import { GameRecord } from "./library.js" */
/**
 * One game of a file. A bad one has an `error` and no `record`.
 * @typedef {{ number: number, record?: GameRecord, error?: string, warnings: string[] }} Listed
 * @typedef {{ players?: Blob, tournaments?: Blob }} NameFiles which go with a WTHOR database
 */

/** Its base64 fits in a line of the protocol. */
const PART = 45_000;
const MAX_BYTES = 4 << 20;

/** The commands that upload a file. @param {Blob} file */
async function uploadOf(file) {
  if (file.size > MAX_BYTES) throw new Error("The file is larger than 4 MiB.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const commands = [];
  for (let at = 0; at < bytes.length; at += PART) commands.push(`upload ${btoa(String.fromCharCode(...bytes.subarray(at, at + PART)))}`);
  return commands;
}

/** Uploads a file, and runs a command on it. @param {string} command @param {Blob} file @param {NameFiles} names */
async function runOn(command, file, names = {}) {
  const uploads = ["upload"];
  for (const [kind, blob] of Object.entries(names)) uploads.push(...(await uploadOf(blob)), `upload ${kind}`);
  uploads.push(...(await uploadOf(file)));
  return session.use(async (/** @type {Engine} */ engine) => {
    const lines = /** @type {string[]} */ ([]);
    const sent = Promise.all(uploads.map((line) => engine.send(line)));
    const [, reply] = await Promise.all([sent, engine.send(command, (_, text) => lines.push(text))]);
    return { reply, lines };
  });
}

/**
 * The games of a file in any format that the engine reads, or only those that reach a position.
 * Faults of the whole file are listed under the number 0.
 * @param {Blob} file @param {NameFiles} names @param {string} [position] `BOARD SIDE` @returns {Promise<Listed[]>}
 */
export async function listGames(file, names, position = "") {
  const games = /** @type {Map<number, Listed>} */ (new Map());
  for (const line of (await runOn(`games ${position}`, file, names)).lines) {
    const [, digits, kind, text] = line.match(/^game=(\d+) (\w+) (.*)$/s) ?? [];
    const game = games.get(Number(digits)) ?? { number: Number(digits), warnings: [] };
    games.set(game.number, game);
    if (kind === "record") game.record = JSON.parse(text);
    else if (kind === "error") game.error = text;
    else game.warnings.push(text);
  }
  return [...games.values()];
}

/** @param {GameRecord[]} records */
export const fileOf = (records) => new Blob(records.map((record) => `${JSON.stringify(record)}\n`));

/** Writes games in a format, and names the parts of them that it has no place for. @param {GameRecord[]} records @param {string} format */
export async function convert(records, format) {
  const { reply, lines } = await runOn(`convert ${format}`, fileOf(records));
  return { text: `${lines.join("\n")}\n`, lost: reply.lost ? reply.lost.split(",") : [] };
}
