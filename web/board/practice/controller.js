// The Practice page: it shows a position, has the move judged, records the answer, and goes on.

import "./panel.js";

import { describeResult, YOU } from "#views/result.js";
import { capital, otherSide } from "#views/words.js";

import { readLink } from "../analyse/links.js";
import { button } from "../common/dom.js";
import { CURSOR_KEYS } from "../common/keys.js";
import { isStale, Latest, unlessStale } from "../common/latest.js";
import { showError } from "../common/notices.js";
import { addressOf, navigate, rewrite } from "../common/router.js";
import { frameOf } from "../common/rules.js";
import { pause, REPLY_DELAY } from "../common/stage.js";
import { database } from "../storage/database.js";
import { recordAnswer, RESTING, urgencyOf } from "../storage/progress.js";
import { choose } from "../storage/settings.js";
import { answer, solution } from "./answer.js";
import { after } from "./drill.js";
import { retryAt } from "./mistakes.js";
import { Sources } from "./sources.js";
import { showExercise, showNoExercise, showNothingDue, showProgress } from "./view.js";

/** @import { Answer } from "./answer.js" */
/** @import { Deck, Question } from "./drill.js" */
/** @import { Exercise } from "./view.js" */

/** A failed position comes back after this many others, so that its answer is recalled and not just copied. */
const GAP_AFTER_FAILURE = 3;
const GAP_AFTER_SKIP = 1000;

export class PracticeController {
  /** @type {Deck | undefined} */
  #deck;
  /** @type {Exercise | undefined} */
  #exercise;
  #isShowing = false;
  /** Whether to ask positions whose rest is not over. */
  #isAhead = false;
  /** Whether nothing is shown because nothing is due, which more reviews may change. */
  #isIdle = false;
  /** The exercises begun so far, and for some keys the number before which they should not come again. */
  #begun = 0;
  #notBefore = /** @type {Map<string, number>} */ (new Map());
  #working = new Latest();
  #counting = new Latest();
  #sources;

  /** @param {import("../storage/library.js").LibraryList} library */
  constructor(library) {
    this.#sources = new Sources(library, () => ((this.#isAhead = false), this.#notBefore.clear(), this.#begin()));
    const next = () => this.#next();
    const giveUp = () => this.#attempt((deck, { question, frame }, signal) => solution(deck, question, frame.legal, signal));
    const repeat = () => this.#repeat();
    /** @type {import("../common/keys.js").Keys} */
    this.keys = { ...CURSOR_KEYS, n: next, h: giveUp, r: repeat };
    button("next-question").onclick = next;
    button("give-up").onclick = giveUp;
    button("repeat").onclick = repeat;
    button("study").onclick = () => this.#study();
    for (const store of /** @type {const} */ (["progress", "mistakes", "games"])) database.onChange(store, () => this.#followStorage());
  }

  /** An address with a position is from "Try again" in a review. @param {URLSearchParams} query */
  enter(query) {
    [this.#isShowing, this.#isAhead] = [true, false];
    showNoExercise("Looking for a position…");
    if (!query.has("retry")) return this.#begin();
    choose({ drill: "mistakes", mistakesFrom: "library" });
    return this.#begin(async () => {
      const { start = "start", moves } = readLink(query).record;
      return retryAt({ start, moves });
    });
  }

  leave() {
    // A position that has had no answer is the first to be asked again.
    if (this.#exercise?.stage === "asking") this.#notBefore.delete(this.#exercise.question.key);
    [this.#isShowing, this.#exercise] = [false, undefined];
    this.#working.cancel();
    this.#counting.cancel();
  }

  /** @param {string} square */
  onSquare(square) {
    const exercise = this.#exercise;
    if (exercise?.stage !== "asking") return;
    if (exercise.frame.legal.includes(square)) this.#attempt((deck, { question }, signal) => answer(deck, question, square, signal));
    else this.#show({ ...exercise, answer: undefined, news: `${square} is not a legal move.` });
  }

  /** @param {Exercise} exercise */
  #show(exercise) {
    showExercise((this.#exercise = exercise));
  }

  /** Takes up an answer, or what a review, another tab or a restored backup has changed. */
  #followStorage() {
    if (!this.#isShowing) return;
    const signal = this.#counting.start();
    const update = (/** @type {Deck} */ deck) => {
      const needsQuestion = this.#isIdle ? this.#pick(deck) !== undefined : this.#isWithdrawn(deck);
      if (needsQuestion) this.#begin();
      else showProgress(deck);
    };
    unlessStale(this.#sources.deck(signal), signal).then(update, showError);
  }

  /** Whether the open question's card has gone, as when its list is deleted. @param {Deck} deck the cards as they are now */
  #isWithdrawn(deck) {
    if (this.#exercise?.stage !== "asking") return false;
    const { key, isRetried } = this.#exercise.question;
    return !isRetried && Boolean(this.#deck?.cards.has(key)) && !deck.cards.has(key);
  }

  /** The key of the most urgent card, of those that have not just been shown if there are any. @param {Deck} deck */
  #pick({ cards, progress, generate }) {
    const urgency = (/** @type {string} */ key) => urgencyOf(progress.get(key));
    const wait = (/** @type {string} */ key) => Math.max(0, (this.#notBefore.get(key) ?? 0) - this.#begun);
    const due = [...cards.keys()].filter((key) => (this.#isAhead || urgency(key) < RESTING) && !(generate && wait(key)));
    return due.sort((a, b) => wait(a) - wait(b) || urgency(a) - urgency(b)).at(0);
  }

  #next() {
    if (this.#exercise?.stage === "asking") this.#notBefore.set(this.#exercise.question.key, this.#begun + GAP_AFTER_SKIP);
    this.#isAhead ||= this.#isIdle;
    this.#begin();
  }

  /** Begins an exercise. @param {() => Promise<Question>} [given] makes its question, if that is not to be the next in turn */
  #begin(given) {
    if (!this.#isShowing) return;
    const signal = this.#working.start();
    if (this.#exercise) this.#show({ ...this.#exercise, stage: "waiting", answer: undefined, news: "Looking for a position…" });
    this.#isIdle = false;
    if (!given) rewrite("#practice");
    const begin = async () => {
      const deck = (this.#deck = await unlessStale(this.#sources.deck(signal), signal));
      showProgress(deck);
      const key = given ? undefined : this.#pick(deck);
      // This also passes over a card that cannot be shown, and takes turns among those that are not due.
      if (key) this.#notBefore.set(key, this.#begun + (this.#isAhead ? GAP_AFTER_SKIP : 2));
      this.#begun++;
      const question = await (given ?? deck.cards.get(key ?? "") ?? deck.generate)?.(signal);
      if (question) return this.#ask(question, true, signal);
      signal.throwIfAborted();
      [this.#exercise, this.#isIdle] = [undefined, true];
      return showNothingDue(deck);
    };
    begin().catch((fault) => {
      if (isStale(fault) || signal.aborted) return;
      showError(fault);
      this.#exercise = undefined;
      showNoExercise("The position could not be shown.", "", "Next");
    });
  }

  /** @param {Question} question @param {boolean} counts @param {AbortSignal} signal */
  async #ask(question, counts, signal) {
    const frame = await unlessStale(frameOf(question.line), signal);
    if (!frame.legal.length) throw new Error("The game is over in that position.");
    this.#show({ question, side: frame.turn, frame, stage: "asking", counts });
  }

  /** Asks the same again. The answer has been seen, so this does not count. */
  #repeat() {
    if (this.#exercise?.stage === "over") this.#ask(this.#exercise.question, false, this.#working.start()).catch(showError);
  }

  /** @param {(deck: Deck, exercise: Exercise, signal: AbortSignal) => Promise<Answer>} judge */
  #attempt(judge) {
    const [deck, exercise] = [this.#deck, this.#exercise];
    if (!deck || exercise?.stage !== "asking") return;
    const signal = this.#working.start();
    this.#show({ ...exercise, stage: "waiting", answer: undefined, news: "Judging…" });
    const attempt = async () => this.#goOn(deck, { ...exercise, news: undefined, answer: await unlessStale(judge(deck, exercise, signal), signal) }, signal);
    // If the engine fails, the question is asked again.
    attempt().catch((fault) => signal.aborted || (showError(fault), this.#show(exercise)));
  }

  /** @param {Deck} deck @param {Exercise & { answer: Answer }} exercise @param {AbortSignal} signal */
  async #goOn(deck, exercise, signal) {
    const { question, side, counts, answer: { isRight, move } } = exercise;
    const { key, origin = question.line, isRetried } = question;
    const record = () => unlessStale(recordAnswer(key, { line: origin, ...(isRetried && { isRetried }) }, isRight), signal);
    if (!isRight) {
      this.#notBefore.set(key, this.#begun + GAP_AFTER_FAILURE);
      if (counts) await record();
      return this.#show({ ...exercise, stage: "over" });
    }
    let [line, replies] = [after(question.line, move), /** @type {string[]} */ ([])];
    let frame = await unlessStale(frameOf(line), signal);
    while (deck.reply && frame.turn !== side && frame.margin === null) {
      this.#show({ ...exercise, frame, stage: "waiting" });
      const [reply] = await Promise.all([deck.reply(line, signal), pause(REPLY_DELAY)]);
      if (!reply) break;
      [line, replies] = [after(line, reply), [...replies, reply]];
      frame = await unlessStale(frameOf(line), signal);
    }
    const next = frame.turn === side && frame.margin === null ? await deck.follow?.(question, line) : undefined;
    signal.throwIfAborted();
    if (counts && next?.key !== key) await record();
    const other = capital(otherSide(side));
    const played = replies.length ? `${other} played ${replies.join(", then ")}.` : next ? `${other} had no move and passed.` : "";
    const end = frame.margin !== null ? `${describeResult(frame, (it) => (it === side ? YOU : other))}.` : deck.followsLines ? "The line ends here." : "";
    // Only the position whose answer was seen is a repeat.
    const following = next ? { question: next, counts: counts || next.key !== key } : { question: { ...question, line: origin } };
    return this.#show({ ...exercise, ...following, frame, stage: next ? "asking" : "over", news: next ? played : `${played} ${end}`.trim() });
  }

  #study() {
    const { line, isRetried } = this.#exercise?.question ?? {};
    // Analyse still has the review that a retry came from.
    if (line) navigate(isRetried && location.hash.includes("retry") ? "#analyse" : addressOf("analyse", { ...line, start: line.start === "start" ? "" : line.start }));
  }
}
