// Runs the WebAssembly engine: each line that comes in is answered by the protocol's lines.
//
// A search blocks this thread, and shared memory needs headers that a static site cannot set. So the
// search asks now and then whether `stop` or `cancel` has come, in the best way that the host has:
// - Node can take a message without yielding.
// - A browser with JavaScript promise integration suspends the search, and messages arrive.
// - Any other fetches the order's tokens: blobs, of which the page revokes one on `stop` and both on `cancel`.

/**
 * @typedef {{ line: string, token: string, cancelToken: string, weights?: string, state?: number }} Order
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(seed: number) => void} start
 * @property {(length: number) => number} reserve
 * @property {(isStopped: boolean) => number} answer gives 0, or 1 if it needs the weights first, or 2 for the book
 * @property {() => number} take_weights
 * @property {() => number} take_book
 * @property {() => void} answer_for_file
 * @typedef {object} Suspension
 * @property {new (wait: () => Promise<number>) => WebAssembly.ImportValue} [Suspending]
 * @property {(call: Exports["answer"]) => (isStopped: boolean) => Promise<number>} [promising]
 */

/** Keeps Node's modules from bundlers, which would look for them. @param {string} name */
const importInNode = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

const IS_NODE = typeof process !== "undefined" && Boolean(process.versions?.node);
const { Suspending, promising } = /** @type {Suspension} */ (IS_NODE ? {} : WebAssembly);

/** The states of an order, as the engine numbers them. */
const [RUNNING, STOPPED, CANCELLED] = [0, 1, 2];

/** The first is being answered. */
const orders = /** @type {Order[]} */ ([]);
/** @type {(line: string) => void} */
let say = (line) => postMessage(line);
/** @type {() => number} */
let isStopped = () => {
  const { token, cancelToken } = orders[0];
  if (!isRevoked(token)) return RUNNING;
  return cancelToken && isRevoked(cancelToken) ? CANCELLED : STOPPED;
};

/** @param {string} token */
function isRevoked(token) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** @returns {Promise<number>} */
function isStoppedAfterYielding() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve(orders[0].state ?? RUNNING);
    };
    port2.postMessage(null);
  });
}

/** @param {URL} url @returns {Promise<Uint8Array<ArrayBuffer>>} */
async function bytesAt(url) {
  if (url.protocol === "file:") return (await importInNode("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {URL} url */
async function unpackedAt(url) {
  const bytes = await bytesAt(url);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {URL} url @param {(line: string) => void} onLine @returns {Promise<Exports>} */
async function load(url, onLine) {
  const decoder = new TextDecoder();
  const host = {
    now: () => performance.now(),
    is_stopped: Suspending ? new Suspending(isStoppedAfterYielding) : () => isStopped(),
    write(/** @type {number} */ at, /** @type {number} */ length) {
      const text = decoder.decode(new Uint8Array(module.memory.buffer, at >>> 0, length));
      text.split("\n").slice(0, -1).forEach(onLine);
    },
  };
  const { instance } = await WebAssembly.instantiate(await bytesAt(url), { host });
  const module = /** @type {Exports} */ (instance.exports);
  return module;
}

/** @type {(line: string) => void} */
let fromEngine = (line) => say(line);

async function loadEngine() {
  const engine = await load(new URL("./reversi.wasm", import.meta.url), (line) => fromEngine(line));
  engine.start(Math.floor(Math.random() * 1e9));
  return engine;
}

/** @param {Exports} engine @param {Uint8Array} bytes */
function give(engine, bytes) {
  const at = engine.reserve(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer, at, bytes.length).set(bytes);
}

/** @param {Exports} engine @param {Order} order */
async function answer(engine, order) {
  const attempt = () => {
    give(engine, new TextEncoder().encode(order.line));
    return (promising?.(engine.answer) ?? engine.answer)(Boolean(order.state));
  };
  for (let missing; (missing = await attempt()); ) {
    const weights = order.weights ? new URL(order.weights) : new URL("./weights.bin", import.meta.url);
    const { name, url, take } = missing === 1
      ? { name: "the trained evaluation", url: weights, take: engine.take_weights }
      : { name: "the opening book", url: new URL("./book.txt", import.meta.url), take: engine.take_book };
    try {
      give(engine, await unpackedAt(url));
    } catch (cause) {
      return say(`error fetch ${name} cannot be fetched: ${cause}`);
    }
    if (!take()) return;
  }
}

/** @type {Exports | undefined} */
let files;
const fromFiles = /** @type {string[]} */ ([]);

/** Files are read by a second module, which hands the game to the engine. @param {Exports} engine @param {Order} order */
async function answerForFile(engine, order) {
  try {
    files ??= await load(new URL("./files.wasm", import.meta.url), (line) => fromFiles.push(line));
  } catch (cause) {
    return say(`error fetch the reader of files cannot be fetched: ${cause}`);
  }
  give(files, new TextEncoder().encode(order.line));
  files.answer_for_file();
  const [lines, usual] = [fromFiles.splice(0), fromEngine];
  const handover = lines.findIndex((line) => line.startsWith("load "));
  fromEngine = (line) => line.startsWith("error") && lines.splice(-1, 1, line);
  if (handover >= 0) await answer(engine, { ...order, line: lines.splice(handover, 1)[0] });
  fromEngine = usual;
  lines.forEach((line) => say(line));
}

/** @type {Promise<Exports> | undefined} */
let loaded;

/** @param {Order} order */
async function receive(order) {
  const command = order.line.toLowerCase();
  const ends = (/** @type {Order} */ { line }) => command === "stop" || (command === "quit" && /\binfinite\b/i.test(line));
  for (const earlier of orders) {
    if (command === "cancel") earlier.state = CANCELLED;
    else if (ends(earlier)) earlier.state ??= STOPPED;
  }
  if (orders.push(order) > 1) return;
  try {
    const engine = await (loaded ??= loadEngine());
    for (; orders.length > 0; orders.shift()) {
      await (/^((load\s+)?upload|games|index|select|convert|mistakes)(\s|$)/i.test(orders[0].line) ? answerForFile : answer)(engine, orders[0]);
    }
  } catch (cause) {
    say(`fatal the engine failed: ${cause}`);
  }
}

if (IS_NODE) {
  importInNode("node:worker_threads").then(({ parentPort, receiveMessageOnPort }) => {
    say = (line) => parentPort.postMessage(line);
    isStopped = () => {
      for (let next; (next = receiveMessageOnPort(parentPort)); ) receive(next.message);
      return orders[0].state ?? RUNNING;
    };
    parentPort.on("message", receive);
  });
} else {
  onmessage = ({ data }) => receive(data);
}

export {};
