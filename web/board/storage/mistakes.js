// Lists of mistakes: a file of `analyze --mistakes`, or the review of one player's games in a collection.

import { askToKeep, database } from "./database.js";

/**
 * @typedef {{ start?: string, moves: string, played: string, best: string, loss: number, count: number }} Mistake as `analyze --mistakes` writes it
 * @typedef {{ collection: string, player: string, done: number, games: number }} Reviewing where `done` of the player's `games` are reviewed
 * @typedef {{ id: string, name: string, time: number, mistakes: Mistake[], review?: Reviewing }} MistakeList
 */

/** @returns {Promise<MistakeList[]>} */
export const allLists = async () => [...(await database.read((access) => access.all("mistakes"))).values()];
/** @param {string} id @returns {Promise<MistakeList | undefined>} */
export const readList = (id) => database.read((access) => access.get("mistakes", id));

/** Replaces a list by what a function makes of it, and gives that. @param {string} id @param {(list: MistakeList | undefined) => MistakeList | undefined} change */
export function changeList(id, change) {
  askToKeep();
  return database.change(async (access) => {
    const list = change(await access.get("mistakes", id));
    access.put("mistakes", id, list);
    return list;
  });
}
