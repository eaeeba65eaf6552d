// The sessions with the engine. A lost one is opened again when it is next needed, which loses
// nothing, since each request sets its own position.

import { createEngine, EngineError } from "../../package/index.js";
import { afterSearch, OPTIONS } from "../back-end.js";
import { unlessStale } from "./latest.js";
import { dismiss, Unreachable, whileBusy } from "./notices.js";

/** @import { Engine, Fields, InfoListener } from "../../package/index.js" */
/**
 * A position, by where its game starts and the discs since.
 * @typedef {{ start: string, moves: string }} Line `start` is `start`, `empty` or `BOARD SIDE`
 */

/** An answer about the rules comes at once, so after this long the page says that it is waiting. */
const PATIENCE = 1500;

export const setboard = (/** @type {Line} */ { start, moves }) => `setboard ${start}${moves && ` moves ${moves}`}`;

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
      if (cause.code === "fetch") throw new Unreachable("This needs a part of the engine that is not downloaded yet. Reload the page when you are online.", { cause });
      if (this.#engine === engine) this.#engine = undefined;
      if (mayRetry) return this.use(task, false);
      const advice = OPTIONS.url ? "Is `reversi gui` running, and are few enough tabs open?" : "Reload the page to try again.";
      throw new Unreachable(`The engine is out of reach: ${cause.message}. ${advice}`, { cause });
    }
  }
}

const [quickSession, searchSession] = [new Session(), new Session()];

/** Asks the session that never searches for long, and so answers at once. @template T @param {(engine: Engine) => Promise<T>} task */
export const ask = (task) => whileBusy("Waiting for the engine…", () => quickSession.use(task), PATIENCE);

/**
 * Runs a search, which ends when the signal is aborted. Its listener then hears no more.
 * @param {Line & { passed: boolean }} line with whether a pass follows its last move
 * @param {string[]} commands the last is the search @param {AbortSignal} signal @param {InfoListener} [onInfo]
 * @param {Session} [session] for work that goes on beside the page's own
 */
export async function search(line, commands, signal, onInfo, session = searchSession) {
  /** @type {InfoListener} */
  const listener = (fields, text) => (signal.aborted ? undefined : onInfo?.(fields, text));
  const run = async (/** @type {Engine} */ engine) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", engine.stop);
    const replies = [setboard(line), ...(line.passed ? ["play pass"] : []), ...commands].map((it) => engine.send(it, listener));
    return (await Promise.all(replies).finally(() => signal.removeEventListener("abort", engine.stop)))[replies.length - 1];
  };
  // A search may rightly take long, so a quick question tells whether the engine is still there.
  const probe = setInterval(() => ask((engine) => engine.send("moves")).catch(() => {}), PATIENCE);
  return unlessStale(session.use(run), signal).finally(() => (clearInterval(probe), afterSearch()));
}

/**
 * The moves of a position that the engine makes. A server's sessions all begin with one seed, so the page draws its own.
 * @param {string} kind @param {AbortSignal} [signal] for a kind that may take long. Any other does not wait for a running search.
 */
export async function generate(kind, signal) {
  const commands = [`set seed ${Math.floor(Math.random() * 1e15)}`, `generate ${kind}`];
  if (signal) return (await search({ start: "start", moves: "", passed: false }, commands, signal)).history;
  return (await ask((engine) => Promise.all(commands.map((it) => engine.send(it)))))[1].history;
}

/** A score in discs, as finely as the engine tells it. @param {Fields} fields */
export const discsOf = (fields) => Number(fields.discs ?? fields.score);
