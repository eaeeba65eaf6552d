// The browser's IndexedDB. Every change reads and writes within one transaction, so it always starts
// from what is stored, and a stale tab cannot replace a newer one's work.
//
// A change that cannot be saved is kept in memory, where the page sees it, and is tried again with
// each later one.

const NAME = "reversi";
/** Version 1 was in localStorage, and version 2 had no stores for Practice. */
export const VERSION = 3;
const STORES = /** @type {const} */ (["settings", "playing", "results", "games", "versions", "collections", "files", "damaged", "progress", "mistakes"]);

/**
 * @typedef {typeof STORES[number]} Store
 * @typedef {Map<Store, Set<string>>} Changed the keys that have changed in each store
 * @typedef {Map<Store, Map<string, any>>} Values where `undefined` is a deleted value
 */

export const newId = () => `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

/** Reads and writes within one transaction, or reads through the unsaved values and writes to them. */
export class Access {
  /** @type {Changed} */
  changed = new Map();
  #stored;
  #unsaved;

  /** @param {IDBTransaction | undefined} stored @param {Values} [unsaved] */
  constructor(stored, unsaved) {
    this.#stored = stored;
    this.#unsaved = unsaved;
  }

  /** @param {Store} store @param {string} key @returns {Promise<any>} */
  async get(store, key) {
    const unsaved = this.#unsaved?.get(store);
    return unsaved?.has(key) ? unsaved.get(key) : this.#stored && resultOf(this.#stored.objectStore(store).get(key));
  }

  /** @param {Store} store @param {string} [prefix] of the keys @returns {Promise<Map<string, any>>} */
  all(store, prefix = "") {
    return this.#select(store, this.#stored?.objectStore(store), IDBKeyRange.bound(prefix, `${prefix}\uffff`), (key) => key.startsWith(prefix));
  }

  /** The games that have this among their `lineKeys`. @param {string} line */
  gamesWith(line) {
    return this.#select("games", this.#stored?.objectStore("games").index("lineKeys"), line, (_, game) => game.lineKeys.includes(line));
  }

  /** @param {Store} store @param {IDBObjectStore | IDBIndex | undefined} source @param {IDBKeyRange | string} query @param {(key: string, value: any) => boolean} fits */
  async #select(store, source, query, fits) {
    const [keys, values] = source ? await Promise.all([resultOf(source.getAllKeys(query)), resultOf(source.getAll(query))]) : [[], []];
    const found = new Map(keys.map((key, at) => [String(key), values[at]]));
    for (const [key, value] of this.#unsaved?.get(store) ?? []) {
      if (value !== undefined && fits(key, value)) found.set(key, value);
      else found.delete(key);
    }
    return found;
  }

  /** @param {Store} store @param {string} key @param {unknown} value `undefined` deletes it */
  put(store, key, value) {
    if (this.#unsaved) this.#unsaved.set(store, (this.#unsaved.get(store) ?? new Map()).set(key, value));
    else if (value === undefined) this.#stored?.objectStore(store).delete(key);
    else this.#stored?.objectStore(store).put(value, key);
    this.changed.set(store, (this.changed.get(store) ?? new Set()).add(key));
  }
}

/** Sends `change` with the changed keys, and `status` when a save fails or the unsaved changes are saved. */
class Database extends EventTarget {
  /** Why the last save failed, for as long as anything is unsaved. @type {unknown} */
  fault;
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;
  /** The changes that could not be saved, and the values that they left. */
  #failed = /** @type {((access: Access) => unknown)[]} */ ([]);
  #unsaved = /** @type {Values} */ (new Map());
  #last = Promise.resolve();
  #otherTabs = new BroadcastChannel(NAME);

  constructor() {
    super();
    this.#otherTabs.onmessage = ({ data }) => this.#announce(data, true);
  }

  async #open() {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = ({ oldVersion }) => {
      for (const store of STORES) if (!request.result.objectStoreNames.contains(store)) request.result.createObjectStore(store);
      if (!oldVersion) request.transaction?.objectStore("games").createIndex("lineKeys", "lineKeys", { multiEntry: true });
    };
    const connection = await resultOf(request);
    // A newer release in another tab cannot upgrade the database while this one holds it.
    connection.onversionchange = connection.onclose = () => (connection.close(), (this.#connection = undefined));
    return connection;
  }

  /** @param {IDBTransactionMode} mode */
  async #begin(mode) {
    try {
      return (await (this.#connection ??= this.#open())).transaction(STORES, mode);
    } catch (fault) {
      this.#connection = undefined;
      throw fault;
    }
  }

  /** Runs a task after the ones before it. @template T @param {() => Promise<T>} task */
  #inTurn(task) {
    const result = this.#last.then(task);
    this.#last = result.then(() => {}, () => {});
    return result;
  }

  #overlay = async () => new Access(await this.#begin("readonly").catch(() => undefined), this.#unsaved);

  /** @template T @param {(access: Access) => Promise<T>} task @returns {Promise<T>} */
  read(task) {
    return this.#inTurn(async () => task(await this.#overlay()));
  }

  /**
   * Makes a change, all of it or none. The task may run more than once, and may wait only for `access`.
   * @template T @param {(access: Access) => Promise<T> | T} task @returns {Promise<T>}
   */
  change(task) {
    return this.#inTurn(async () => {
      let access, result;
      try {
        [access, result] = await this.#save(task);
        [this.#failed, this.#unsaved, this.fault] = [[], new Map(), undefined];
        if (access.changed.size) this.#otherTabs.postMessage(access.changed);
      } catch (fault) {
        access = await this.#overlay();
        result = await task(access);
        if (access.changed.size) [this.#failed, this.fault] = [[...this.#failed, task], fault];
      }
      this.dispatchEvent(new Event("status"));
      this.#announce(access.changed, false);
      return result;
    });
  }

  /** @template T @param {(access: Access) => Promise<T> | T} task @returns {Promise<[Access, T]>} */
  async #save(task) {
    const transaction = await this.#begin("readwrite");
    const access = new Access(transaction);
    const ended = new Promise((resolve) => Object.assign(transaction, { oncomplete: resolve, onabort: resolve }));
    let result;
    try {
      for (const earlier of this.#failed) await earlier(access);
      result = await task(access);
    } catch (fault) {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? fault;
    }
    if ((await ended).type === "abort") throw transaction.error ?? new Error("the browser cancelled it");
    return [access, result];
  }

  /** @param {Changed} changed @param {boolean} isFromOtherTab */
  #announce(changed, isFromOtherTab) {
    this.dispatchEvent(new CustomEvent("change", { detail: [changed, isFromOtherTab] }));
  }

  /** @param {Store} store @param {(keys: Set<string>, isFromOtherTab: boolean) => unknown} listener */
  onChange(store, listener) {
    this.addEventListener("change", (event) => {
      const [changed, isFromOtherTab] = /** @type {CustomEvent<[Changed, boolean]>} */ (event).detail;
      const keys = changed.get(store);
      if (keys) listener(keys, isFromOtherTab);
    });
  }
}

export const database = new Database();

/** Asks the browser not to erase the database when it needs room. Firefox asks the user, so this waits until there is something to keep. */
export const askToKeep = () => void navigator.storage?.persist?.().catch(() => {});
