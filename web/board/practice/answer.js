// Has a move judged, and puts the verdict into words.

import { bestScore, lossText, playedScore } from "#views/review.js";
import { signed } from "#views/words.js";

import { judge } from "../common/judge.js";

/** @import { View } from "#views/board.js" */
/** @import { Judged } from "../common/judge.js" */
/** @import { Deck, Question } from "./drill.js" */
/**
 * @typedef {object} Answer
 * @property {boolean} isRight
 * @property {string} verdict a few words
 * @property {(string | undefined)[]} explanation sentences, which give nothing away if the exercise goes on
 * @property {string} move the right move to go on with
 * @property {Pick<View, "played" | "better" | "scores">} [marks] for the board, after a wrong move
 */

/** The moves of the best line that are shown. An estimate's line is of little worth further on. */
const LINE_LENGTH = 8;

const resultOf = (/** @type {number} */ score) => ["a loss", "a draw", "a win"][Math.sign(score) + 1];

/** @param {Judged} judged */
function describeLoss(judged) {
  const { move, best, changes_result, score, best_score, loss } = judged;
  if (move === best) return `${move} is the best move (${playedScore(judged)}).`;
  const change = changes_result ? `, and turns ${resultOf(best_score)} into ${resultOf(score)}` : "";
  return `${move} (${playedScore(judged)}) ${loss ? `loses ${lossText(judged)} discs${change}` : "is as good as any"}.`;
}

/** @param {Judged} judged */
const describeBest = (judged) => `The best line is ${judged.pv.slice(0, judged.exact ? undefined : LINE_LENGTH).join(" ")} (${bestScore(judged)}).`;

/** @param {Deck} deck @param {Question} question @param {string} move @param {AbortSignal} signal @returns {Promise<Answer>} */
export async function answer(deck, { line, expected = [], played, remark }, move, signal) {
  const isExpected = expected.includes(move);
  if (deck.followsLines && isExpected) return { isRight: true, verdict: "Right.", explanation: [`${move} is in your lines.`, move === expected[0] ? remark : undefined], move };
  const judged = await judge(line, move, true, signal);
  const isRight = isExpected || (deck.isRight?.(judged) ?? judged.good);
  const better = deck.followsLines ? expected[0] : judged.best;
  const explanation = [describeLoss(judged), deck.followsLines ? `Your line goes on with ${better}.` : describeBest(judged), remark];
  if (isRight && deck.followsLines) return { isRight, verdict: `${move} is good too, but your line has ${better}.`, explanation, move: better };
  if (isRight && move === played) return { isRight, verdict: "That was the game's move, and this search finds it good enough after all.", explanation: explanation.slice(0, 2), move };
  if (isRight) return { isRight, verdict: "Right.", explanation: deck.follow ? explanation.slice(0, 1) : explanation, move };
  const label = (/** @type {number} */ score, isBest = false) => ({ text: signed(score, judged.exact || Math.abs(score) >= 10 ? 0 : 1), isBest });
  const scores = { [move]: label(judged.score), ...(better === judged.best && { [better]: label(judged.best_score, true) }) };
  return { isRight, verdict: `Not ${move}. The answer is ${better}.`, explanation, move: better, marks: { played: move, better, scores } };
}

/** The answer for someone who gives up. @param {Deck} deck @param {Question} question @param {string[]} legal @param {AbortSignal} signal @returns {Promise<Answer>} */
export async function solution(deck, { line, expected = [], remark }, legal, signal) {
  const judged = deck.followsLines ? undefined : await judge(line, expected[0] ?? legal[0], true, signal);
  const better = judged?.best ?? expected[0];
  return { isRight: false, verdict: `The answer is ${better}.`, explanation: [judged && describeBest(judged), remark], move: better, marks: { better } };
}
