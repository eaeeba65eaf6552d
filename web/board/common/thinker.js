// The sessions with the engine. A lost one is opened again when it is next needed, which loses
// nothing, since each request sets its own position.

import { createEngine, EngineError } from "../../package/index.js";
import { afterSearch, OPTIONS } from "../back-end.js";
import { dismiss, Unreachable } from "./notices.js";

/** @import { Engine, Fields, InfoListener } from "../../package/index.js" */
/**
 * A position, by where its game starts and the discs since.
 * @typedef {{ start: string, moves: string[] }} Line `start` is `start`, `empty` or `BOARD SIDE`
 */

export const setboard = (/** @type {Line} */ { start, moves }) => `setboard ${start}${moves.length ? ` moves ${moves.join("")}` : ""}`;

/** Whether the engine refused a command, as opposed to being out of reach. @param {unknown} fault */
export const isRefusal = (fault) => fault instanceof EngineError;

export class Session {
  /** @type {Promise<Engine> | undefined} */
  #engine;
  #hasFailed = false;

  /** @template T @param {(engine: Engine) => Promise<T>} task @returns {Promise<T>} */
  async use(task, mayRetry = true) {
    const engine = (this.#engine ??= createEngine(OPTIONS));
    try {
      const result = await task(await engine);
      if (this.#hasFailed) dismiss("engine");
      this.#hasFailed = false;
      return result;
    } catch (cause) {
      if (!(cause instanceof EngineError && ["closed", "fetch"].includes(cause.code))) throw cause;
      this.#hasFailed = true;
      if (cause.code === "fetch") throw new Unreachable("This needs a part of the engine that is not downloaded yet. Try again when you are online.", { cause });
      if (this.#engine === engine) this.#engine = undefined;
      if (mayRetry) return this.use(task, false);
      const advice = OPTIONS.url ? "Is `reversi gui` running, and are few enough tabs open?" : "Reload the page to try again.";
      throw new Unreachable(`The engine is out of reach: ${cause.message}. ${advice}`, { cause });
    }
  }

  stop() {
    this.#engine?.then((engine) => engine.stop(), () => {});
  }
}

const session = new Session();
let latest = 0;

/** Ends the search under way. Its result is `undefined`, and its listener hears no more. */
export function cancel() {
  latest++;
  session.stop();
}

/**
 * Runs one search in place of any other.
 * @param {Line & { passed: boolean }} line with whether a pass follows its last move
 * @param {string[]} commands the last is the search @param {InfoListener} [onInfo]
 * @returns {Promise<Fields | undefined>}
 */
export async function search(line, commands, onInfo) {
  cancel();
  const own = latest;
  /** @type {InfoListener} */
  const listener = (fields, text) => (own === latest ? onInfo?.(fields, text) : undefined);
  const setUp = line.passed ? [setboard(line), "play pass"] : [setboard(line)];
  const run = async (/** @type {Engine} */ engine) =>
    own === latest ? (await Promise.all([...setUp, ...commands].map((it) => engine.send(it, listener)))).at(-1) : undefined;
  const reply = await session.use(run).catch((fault) => (own === latest ? Promise.reject(fault) : undefined));
  afterSearch();
  return own === latest ? reply : undefined;
}

/** A score in discs, as finely as the engine tells it. @param {Fields} fields */
export const discsOf = (fields) => Number(fields.discs ?? fields.score);
