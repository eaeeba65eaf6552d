// Imported files of many games. They are kept as they came, and the engine reads them to search them.

import { askToKeep, database } from "./database.js";

/** @import { Access } from "./database.js" */
/**
 * A file is known by a digest of its contents, so one that is imported twice is stored once.
 * @typedef {{ id: string, name: string }} FileName
 * @typedef {FileName & { base64: string }} FileData
 * @typedef {object} Collection
 * @property {string} id
 * @property {string} name
 * @property {number} time
 * @property {number} games
 * @property {FileName[]} files
 * @property {{ players?: string, tournaments?: string }} names the files that hold a WTHOR database's names
 */

/** FNV-1a and a second hash beside it. Browsers have SHA-256 only on secure origins. @param {string} text */
export function digest(text) {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul(second + first, 0x9e3779b1) ^ (second >>> 15);
  }
  return [first, second].map((part) => (part >>> 0).toString(16).padStart(8, "0")).join("");
}

export const isWthor = (/** @type {{ name: string }} */ { name }) => /\.wtb$/i.test(name);
export const fileIdsOf = (/** @type {Collection} */ { files, names }) => [...files.map(({ id }) => id), ...Object.values(names)];

/** @param {Access} access @returns {Promise<Collection[]>} */
const collectionsIn = async (access) => [...(await access.all("collections")).values()].sort((a, b) => a.time - b.time);
/** The collections, the oldest first. */
export const allCollections = () => database.read(collectionsIn);
/** @param {string} id @returns {Promise<string | undefined>} its bytes in base64 */
export const readFile = (id) => database.read((access) => access.get("files", id));

/** Deletes those of some files that no collection has. @param {Access} access @param {string[]} ids */
async function dropUnused(access, ids) {
  const used = new Set((await collectionsIn(access)).flatMap(fileIdsOf));
  for (const id of ids) if (!used.has(id)) access.put("files", id, undefined);
}

/** Stores a collection in place of any with its id. @param {Collection} collection @param {FileData[]} files */
export function saveCollection(collection, files) {
  askToKeep();
  return database.change(async (access) => {
    /** @type {Collection | undefined} */
    const earlier = await access.get("collections", collection.id);
    for (const { id, base64 } of files) if (fileIdsOf(collection).includes(id)) access.put("files", id, base64);
    const taken = (await collectionsIn(access)).map(({ name }) => name);
    let { name } = collection;
    for (let number = 2; taken.includes(name); number++) name = `${collection.name}, no. ${number}`;
    access.put("collections", collection.id, { ...collection, name, ...earlier, names: { ...earlier?.names, ...collection.names } });
    if (earlier) await dropUnused(access, fileIdsOf(earlier));
  });
}

/** @param {Collection} collection */
export function removeCollection(collection) {
  return database.change((access) => {
    access.put("collections", collection.id, undefined);
    return dropUnused(access, fileIdsOf(collection));
  });
}
