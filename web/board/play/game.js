// A game in Play. Each change is made only if the stored game is still the one that this tab shows.

import { YOU } from "#views/result.js";
import { capital } from "#views/words.js";

import { today } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { nameOf, TWO_PLAYERS } from "../common/opponents.js";
import { frameOf, framesOf, isPosition } from "../common/rules.js";
import { generate, isRefusal } from "../common/thinker.js";
import { database, newId } from "../storage/database.js";
import { filePlayedGame } from "../storage/library.js";
import { libraryGameOf, modeKey, startOf } from "../storage/playing.js";
import { ABANDONED, addResult, recordAgainst, resultKey } from "../storage/results.js";
import { settings } from "../storage/settings.js";

/** @import { Frame } from "../common/rules.js" */
/** @import { Access } from "../storage/database.js" */
/** @import { Mode, PlayState } from "../storage/playing.js" */

/** @param {Mode} mode @returns {Promise<PlayState>} */
async function newState({ start }) {
  const moves = start === "balanced" ? await generate("opening") : "";
  return { id: newId(), moves, ...(moves && { imposed: moves.length / 2 }), assisted: false, hurried: false, isOver: false, filed: undefined };
}

/** Another tab has played on in this mode, so the game must be opened again. */
export class Overtaken extends Error {}

export class Game {
  /**
   * Use `open`.
   * @param {Mode} mode @param {PlayState} state @param {Frame[]} frames before each move, and now
   * @param {Awaited<ReturnType<typeof recordAgainst>>} record the person's results against this opponent
   */
  constructor(mode, state, frames, record) {
    this.mode = mode;
    this.state = state;
    this.frames = frames;
    this.record = record;
    this.key = modeKey(mode);
  }

  /** The mode's saved game, or a new one. @param {Mode} mode @returns {Promise<Game>} */
  static async open(mode) {
    const key = modeKey(mode);
    /** @type {PlayState | undefined} */
    const saved = await database.read((access) => access.get("playing", key));
    const state = saved ?? (await newState(mode));
    // An opening is kept from when it is drawn, so that a reload or a second tab gets the same one.
    if (!saved && state.imposed) {
      await database.change(async (access) => (await access.get("playing", key)) ?? access.put("playing", key, state));
      return Game.open(mode);
    }
    try {
      return new Game(mode, state, await framesOf({ start: startOf(mode), moves: state.moves }), await recordAgainst(mode.level));
    } catch (fault) {
      if (!saved || !isRefusal(fault)) throw fault;
      await database.change((access) => (access.put("damaged", `${key}.${saved.id}`, JSON.stringify(saved)), access.put("playing", key, undefined)));
      notify("The saved game against this opponent is damaged. Its text is kept, and goes into each backup.", "never");
      return Game.open(mode);
    }
  }

  get line() {
    return { start: startOf(this.mode), moves: this.state.moves, passed: Boolean(this.now.passed) };
  }

  get now() {
    return this.frames[this.frames.length - 1];
  }

  get isOver() {
    return this.now.margin !== null;
  }

  get hasComputer() {
    return this.mode.level !== TWO_PLAYERS;
  }

  /** The index of a person's latest move, or -1. */
  get lastHumanMove() {
    return this.frames.slice(0, -1).findLastIndex(({ turn }, at) => at >= (this.state.imposed ?? 0) && this.isHuman(turn));
  }

  get isInProgress() {
    return !this.isOver && this.lastHumanMove >= 0;
  }

  /** Whether the first four discs are still being placed. */
  get isPlacing() {
    return this.mode.start === "empty" && this.frames.length <= 4;
  }

  /** Whether it has a move that a record can hold, which the first four on an empty board are not. */
  get hasMoves() {
    return this.frames.length > (this.mode.start === "empty" ? 5 : 1);
  }

  /** The limit on the computer's time. A ranked game in progress keeps having none, or a limit would be a way out of a loss. */
  get movetime() {
    return (this.isInProgress || this.isOver) && !this.#unrankedBy ? 0 : settings.movetime;
  }

  get #unrankedBy() {
    if (isPosition(this.mode.start)) return "set-up position";
    return this.state.assisted ? "undo, hint or review" : this.state.hurried ? "time limit" : "";
  }

  /** Why the game does not count in the record, if it does not. */
  get unrankedBecause() {
    return this.#unrankedBy || (this.movetime ? "time limit" : "");
  }

  get isRanked() {
    return this.hasComputer && !this.unrankedBecause;
  }

  isHuman = (/** @type {string} */ side) => !this.hasComputer || side === this.mode.color;
  nameOf = (/** @type {string} */ side) => (!this.hasComputer ? capital(side) : this.isHuman(side) ? YOU : nameOf(this.mode.level));
  /** Black's margin as the person's, or the person's as Black's. */
  #forColor = (/** @type {number} */ margin) => (this.mode.color === "black" ? margin : -margin);

  /**
   * Changes the stored game, and does `more` in the same transaction.
   * @template T @param {Partial<PlayState>} change @param {(access: Access, stored: PlayState) => Promise<T>} [more]
   */
  async #update(change, more) {
    const shown = this.state;
    const outcome = await database.change(async (access) => {
      /** @type {PlayState} */
      const stored = (await access.get("playing", this.key)) ?? shown;
      if (stored.moves !== shown.moves || (stored.moves && stored.id !== shown.id)) return undefined;
      const state = { ...stored, ...change };
      access.put("playing", this.key, state);
      return { state, result: await more?.(access, stored) };
    });
    if (!outcome) throw new Overtaken();
    this.state = outcome.state;
    return outcome.result;
  }

  /** Ends the game: it goes to the library, and its score to the record. @param {Partial<PlayState>} change @param {PlayState} last @param {number} score @param {object} facts */
  async #end(change, last, score, facts = {}) {
    const [game, isRanked, result] = [await libraryGameOf(this.mode, last), this.isRanked, { score, time: Date.now() }];
    await this.#update(change, async (access, { id, assisted }) => {
      if (game.lines.moves) await filePlayedGame(access, { ...game, id, facts: { ...game.facts, ...facts } });
      if (isRanked && !assisted) await addResult(access, resultKey(this.mode.level, id), result);
    });
    this.record = await recordAgainst(this.mode.level);
  }

  /** @param {string} square */
  async play(square) {
    const moves = this.state.moves + square;
    const frame = await frameOf({ ...this.line, moves });
    const change = { moves, hurried: this.state.hurried || (this.hasComputer && this.movetime > 0), date: today(), isOver: frame.margin !== null };
    await (frame.margin === null ? this.#update(change) : this.#end(change, { ...this.state, ...change }, this.#forColor(frame.margin)));
    this.frames.push(frame);
  }

  markAssisted() {
    return this.#update({ assisted: true });
  }

  /** Puts the game in the library for a review, which unranks it if it is not over, and returns its entry. */
  async fileForReview() {
    const game = await libraryGameOf(this.mode, this.state);
    return this.#update(this.isOver ? {} : { assisted: true }, (access) => filePlayedGame(access, game));
  }

  /** Takes back a person's latest move and all that followed it, and returns that move. */
  async undo() {
    const discs = this.lastHumanMove;
    const taken = this.frames[discs + 1].last;
    // The finished game stays in the library, so what follows is another.
    await this.#update({ moves: this.state.moves.slice(0, 2 * discs), assisted: true, isOver: false, ...(this.isOver && { id: newId() }) });
    this.frames.length = discs + 1;
    return taken;
  }

  /** Starts again. A game in progress goes to the library, and counts as lost if it is ranked. */
  async restart() {
    const resignation = this.isRanked ? { margin: this.#forColor(ABANDONED), termination: "resign" } : {};
    const state = await newState(this.mode);
    const frames = await framesOf({ ...this.line, moves: state.moves });
    await (this.isInProgress ? this.#end(state, this.state, ABANDONED, resignation) : this.#update(state));
    this.frames = frames;
  }
}
