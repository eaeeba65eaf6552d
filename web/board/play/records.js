// What a person has achieved against each level. Each result is stored by itself and never changed,
// so two tabs have nothing to overwrite.

import { keysFrom, load, save } from "../common/store.js";

/** The margins that earn each title. */
const TITLES = /** @type {Record<string, Record<string, number> | undefined>} */ ({
  medium: { Expert: 12, Pro: 36 },
  hard: { Expert: 6, Pro: 24 },
});
/** The score of a game that was given up. */
export const ABANDONED = -64;
const RESULT = { score: 0, time: 0 };

/** A game counts once, even if two tabs finish it. @param {string} level @param {string} game its id @param {number} score */
export function addResult(level, game, score) {
  const key = `result.${level}.${game}`;
  if (!load(key, RESULT)) save(key, { score, time: Date.now() });
}

/** @param {string} level */
export function recordAgainst(level) {
  const results = keysFrom(`result.${level}.`).flatMap((key) => load(key, RESULT) ?? []);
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
