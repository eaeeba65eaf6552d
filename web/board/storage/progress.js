// What Practice knows of each position that was tried. It is spaced repetition: each success in a row
// brings a longer rest, and a failure makes the position due at once.

import { askToKeep, database } from "./database.js";

/** @import { Line } from "../common/thinker.js" */
/**
 * @typedef {object} Progress
 * @property {Line} line that leads to the position
 * @property {number} time of the latest answer
 * @property {number} due
 * @property {number} streak successes since the last failure
 * @property {number} failures
 * @property {boolean} [isRetried] whether it came from "Try again" in a review
 */

const DAY = 24 * 3600 * 1000;
/** The days of rest after each success in a row. A position that was never failed skips the first. */
const RESTS = [1, 3, 7, 16, 35, 80];

/** @param {string} prefix of the keys @returns {Promise<Map<string, Progress>>} */
export const readProgress = (prefix) => database.read((access) => access.all("progress", prefix));

/** How soon a position should come: 0 if it was failed, 1 if its rest is over, 2 if it is new, and otherwise 3. @param {Progress | undefined} progress */
export const urgencyOf = (progress) => (!progress ? 2 : progress.streak === 0 ? 0 : progress.due <= Date.now() ? 1 : 3);
export const [FAILED, NEW, RESTING] = [0, 2, 3];

/** A success during a rest proves little, and changes nothing. @param {string} key @param {Pick<Progress, "line" | "isRetried">} position @param {boolean} isRight */
export function recordAnswer(key, position, isRight) {
  const time = Date.now();
  askToKeep();
  return database.change(async (access) => {
    /** @type {Progress | undefined} */
    const earlier = await access.get("progress", key);
    if (isRight && urgencyOf(earlier) === RESTING) return;
    const [streak, failures] = [isRight ? (earlier?.streak ?? 0) + 1 : 0, (earlier?.failures ?? 0) + Number(!isRight)];
    const days = isRight ? RESTS[Math.min(streak - Math.sign(failures), RESTS.length - 1)] : 0;
    access.put("progress", key, { ...earlier, ...position, time, due: time + days * DAY, streak, failures });
  });
}
