// The native protocol as promises, over a worker or a WebSocket.

import { typedCommands } from "./commands.js";

/** @import { Engine, Fields, InfoListener, Options } from "./index.js" */

/**
 * A way to an engine, which answers every line in order.
 * @typedef {{ send(line: string): void, close(): unknown }} Link
 * @typedef {{ onLine(line: string): void, onEnd(cause: string): void }} Listener
 * @typedef {{ resolve(fields: Fields): void, reject(error: Error): void, onInfo?: InfoListener }} Waiting
 */

const IS_NODE = typeof process !== "undefined" && Boolean(process.versions?.node);
const MAX_LINE = 65536;
/** These need no token by which to stop them, and a browser takes milliseconds to make one. */
const NEVER_SEARCHES = /^(accuracy|board|book|cancel|history|keys|moves|play|resign|result|setboard|stop|upload)\b/i;

export class EngineError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "EngineError";
    this.code = code;
  }
}

/** Keeps Node's modules from bundlers, which would look for them. @param {string} name */
const importInNode = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/** An address relative to this file, in a form that bundlers leave alone. @param {string} path */
const beside = (path) => new URL(path, String(import.meta.url));

/** @param {string} text @returns {Fields} */
function fieldsOf(text) {
  const pairs = text.split(" ").map((word) => word.match(/^(\w+)=(.*)$/));
  return Object.fromEntries(pairs.flatMap((pair) => (pair ? [[pair[1], pair[2]]] : [])));
}

/** @param {string} url @param {Listener} listener @returns {Promise<Link>} */
async function openSocket(url, { onLine, onEnd }) {
  /** @type {WebSocket} */
  const socket = new (globalThis.WebSocket ?? (await importInNode("ws")).WebSocket)(url);
  socket.onmessage = ({ data }) => onLine(data);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onerror = () => reject(new EngineError("closed", `cannot connect to ${url}`));
  });
  socket.onclose = ({ reason }) => onEnd(reason || "the connection to the engine was lost");
  return socket;
}

/** @param {Options} options @param {Listener} listener @returns {Promise<Link>} */
async function startWorker(options, { onLine, onEnd }) {
  /** @type {{ postMessage(order: { line: string, token: string, cancelToken: string, weights?: string }): void, terminate(): unknown, ref?(): void, unref?(): void }} */
  let worker;
  /** For each line that has no answer yet, an address that lasts until it is stopped, and one until it is cancelled. */
  const tokens = /** @type {{ token: string, cancelToken: string }[]} */ ([]);
  const revoke = (/** @type {(typeof tokens)[0]} */ { token, cancelToken }) => [cancelToken, token].forEach((it) => URL.revokeObjectURL(it));
  const tokenIf = (/** @type {boolean} */ isNeeded) => (isNeeded ? URL.createObjectURL(new Blob()) : "");
  const receive = (/** @type {string} */ line) => {
    if (line.startsWith("fatal ")) return onEnd(line.slice("fatal ".length));
    if (!line.startsWith("info")) tokens.splice(0, 1).forEach(revoke);
    // An idle engine does not keep Node from exiting.
    if (tokens.length === 0) worker.unref?.();
    onLine(line);
  };
  if (IS_NODE) {
    const { Worker } = await importInNode("node:worker_threads");
    worker = new Worker(beside("./worker.js"), { execArgv: [] }).on("message", receive).on("error", onEnd);
  } else {
    // Vite's development server runs a copy of this file from its cache, where the worker is not.
    // Other bundlers look for exactly the second form.
    const own = import.meta.url.includes("/.vite/deps/")
      ? new Worker(beside("../../reversi-engine/worker.js"), { type: "module" })
      : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    own.onmessage = ({ data }) => receive(data);
    own.onerror = ({ message }) => onEnd(message ?? "the engine cannot be loaded");
    worker = own;
  }
  const base = globalThis.location?.href ?? import.meta.url;
  const weights = options.weights ? new URL(options.weights, base).href : undefined;
  return {
    send(line) {
      if (line.toLowerCase() === "stop") tokens.forEach(({ token }) => URL.revokeObjectURL(token));
      if (line.toLowerCase() === "cancel") tokens.forEach(revoke);
      const own = { token: tokenIf(!NEVER_SEARCHES.test(line)), cancelToken: tokenIf(/^go\b/i.test(line)) };
      tokens.push(own);
      worker.ref?.();
      worker.postMessage({ line, ...own, weights });
    },
    close() {
      tokens.splice(0).forEach(revoke);
      return worker.terminate();
    },
  };
}

/** @param {Options} [options] @returns {Promise<Engine>} */
export async function createEngine(options = {}) {
  const waiting = /** @type {Waiting[]} */ ([]);
  /** @type {EngineError | undefined} */
  let ended;

  /** @type {Listener} */
  const listener = {
    onLine(line) {
      const [, kind, text] = line.match(/^(\S*) ?(.*)$/s) ?? [];
      if (kind === "info") return waiting[0]?.onInfo?.(fieldsOf(text), text);
      if (kind === "ok") return waiting.shift()?.resolve(fieldsOf(text));
      const [code, ...words] = text.split(" ");
      waiting.shift()?.reject(new EngineError(code, words.join(" ")));
    },
    onEnd(cause) {
      const error = (ended ??= new EngineError("closed", String(cause)));
      waiting.splice(0).forEach(({ reject }) => reject(error));
    },
  };
  const link = await (options.url ? openSocket(String(options.url), listener) : startWorker(options, listener));

  /** @type {Engine} */
  const engine = {
    ...typedCommands((command, onInfo) => engine.send(command, onInfo)),
    async send(command, onInfo) {
      const line = command.trim();
      if (ended) throw ended;
      if (/[\r\n]/.test(line)) throw new EngineError("syntax", "a command is one line");
      if (new TextEncoder().encode(line).length > MAX_LINE) throw new EngineError("limit", "the line is longer than 64 KiB");
      // The protocol gives these no reply.
      if (/^\p{Cf}*(#|$)/u.test(line)) return {};
      /** @type {Promise<Fields>} */
      const reply = new Promise((resolve, reject) => waiting.push({ resolve, reject, onInfo }));
      link.send(line);
      return line.toLowerCase() === "quit" ? reply.finally(engine.close) : reply;
    },
    stop() {
      engine.send("stop").catch(() => {});
    },
    cancel() {
      engine.send("cancel").catch(() => {});
    },
    async close() {
      listener.onEnd("the engine is closed");
      await link.close();
    },
  };
  await engine.send("hello").catch(async (error) => {
    await engine.close();
    throw error;
  });
  return engine;
}
