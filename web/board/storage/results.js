// What a person has achieved against each level. Each result is stored by itself and never changed.

import { database } from "./database.js";

/** @import { Access } from "./database.js" */
/** @typedef {{ score: number, time: number }} Result */

/** The margins that earn each title. */
const TITLES = /** @type {Record<string, Record<string, number> | undefined>} */ ({
  medium: { Expert: 12, Pro: 36 },
  hard: { Expert: 6, Pro: 24 },
});
/** The score of a game that was given up. */
export const ABANDONED = -64;

export const resultKey = (/** @type {string} */ level, /** @type {string} */ game) => `${level}.${game}`;

/** A game counts once, however often it is added. @param {Access} access @param {string} key @param {Result} result */
export async function addResult(access, key, result) {
  if (!(await access.get("results", key))) access.put("results", key, result);
}

/** @param {string} level */
export async function recordAgainst(level) {
  /** @type {Result[]} */
  const results = [...(await database.read((access) => access.all("results", resultKey(level, "")))).values()];
  const scores = results.sort((a, b) => a.time - b.time).map(({ score }) => score);
  const count = (/** @type {number} */ sign) => scores.filter((score) => Math.sign(score) === sign).length;
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const titles = Object.entries(TITLES[level] ?? {});
  return {
    best,
    streak: scores.length - 1 - scores.findLastIndex((score) => score <= 0),
    wins: count(1),
    draws: count(0),
    losses: count(-1),
    title: titles.findLast(([, margin]) => margin <= best)?.[0],
    next: titles.find(([, margin]) => margin > best),
  };
}
