// A game in Play. A mode is an opponent, a colour and a start, and each mode keeps its latest game.

import { capital } from "../common/dom.js";
import { addGame } from "../common/library.js";
import { nameOf, TWO_PLAYERS, YOU } from "../common/opponents.js";
import { frameOf, framesOf, isPosition, positionOf, squaresOf } from "../common/rules.js";
import { load, newId, remove, save, setAside, settings } from "../common/store.js";
import { isRefusal } from "../common/thinker.js";
import { ABANDONED, addResult } from "./records.js";

/** @import { GameRecord } from "../common/library.js" */
/** @import { Frame } from "../common/rules.js" */
/** @typedef {{ level: string, color: string, start: string }} Mode where `start` is `start`, `empty` or `BOARD SIDE` */

/** What is stored of a game. It is `assisted` after an undo, a hint or a review, and `hurried` under a time limit. */
const newState = () => ({ id: newId(), moves: "", assisted: false, hurried: false });
const keyOf = (/** @type {Mode} */ { level, color, start }) => `game.${level === TWO_PLAYERS ? "two-players" : `${level}-as-${color}`}.${start}`;

export class Game {
  /** Use `open`. @param {Mode} mode @param {ReturnType<typeof newState>} state @param {Frame[]} frames before each move, and now */
  constructor(mode, state, frames) {
    this.mode = mode;
    this.state = state;
    this.frames = frames;
    this.key = keyOf(mode);
  }

  /** The mode's saved game, or a new one. @param {Mode} mode @returns {Promise<Game>} */
  static async open(mode) {
    const saved = load(keyOf(mode), newState());
    const state = saved ?? newState();
    try {
      return new Game(mode, state, await framesOf({ start: mode.start, moves: squaresOf(state.moves) }));
    } catch (fault) {
      if (!saved || !isRefusal(fault)) throw fault;
      setAside(keyOf(mode));
      return Game.open(mode);
    }
  }

  get line() {
    return { start: this.mode.start, moves: squaresOf(this.state.moves), passed: Boolean(this.now.passed) };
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
    return this.frames.slice(0, -1).findLastIndex(({ turn }) => this.isHuman(turn));
  }

  get isInProgress() {
    return !this.isOver && this.lastHumanMove >= 0;
  }

  /** Whether the first four discs are still being placed. */
  get isPlacing() {
    return this.mode.start === "empty" && this.frames.length <= 4;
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

  /** Whether another tab has played on in this mode, and this one has not heard yet. */
  get isBehind() {
    const saved = load(this.key, this.state);
    return saved !== undefined && (saved.id !== this.state.id || saved.moves !== this.state.moves);
  }

  isHuman = (/** @type {string} */ side) => !this.hasComputer || side === this.mode.color;
  nameOf = (/** @type {string} */ side) => (!this.hasComputer ? capital(side) : this.isHuman(side) ? YOU : nameOf(this.mode.level));

  /** The game for the library or a file. After an empty start, it begins where the centre is full. @returns {GameRecord} */
  get record() {
    const placed = this.mode.start === "empty" ? Math.min(4, this.frames.length - 1) : 0;
    const start = this.mode.start === "empty" ? positionOf(this.frames[placed]) : this.mode.start;
    const names = this.hasComputer ? { black: this.nameOf("black"), white: this.nameOf("white") } : {};
    // Sweden writes dates as ISO does, and this one is in the local time zone.
    const date = new Date().toLocaleDateString("sv");
    const result = this.isOver ? { margin: this.now.margin, termination: "normal" } : {};
    return { ...names, start: start === "start" ? undefined : start, moves: this.state.moves.slice(2 * placed), date, ...result };
  }

  /** @param {Partial<ReturnType<typeof newState>>} change */
  #update(change) {
    this.state = { ...this.state, ...change };
    if (this.state.moves === "" && !this.state.assisted) remove(this.key);
    else save(this.key, this.state);
  }

  /** Plays a move, unless another tab has played on meanwhile, and says whether it did. @param {string} square */
  async play(square) {
    const frame = await frameOf({ ...this.line, moves: [...this.line.moves, square] });
    if (this.isBehind) return false;
    const hurried = this.state.hurried || (this.hasComputer && this.movetime > 0);
    this.frames.push(frame);
    this.#update({ moves: this.state.moves + square, hurried });
    if (frame.margin === null) return true;
    addGame(this.record);
    if (this.isRanked) addResult(this.mode.level, this.state.id, this.mode.color === "black" ? frame.margin : -frame.margin);
    return true;
  }

  markAssisted() {
    this.#update({ assisted: true });
  }

  /** Takes back a person's latest move and all that followed it, and returns that move. */
  undo() {
    const discs = this.lastHumanMove;
    const taken = this.line.moves[discs];
    this.frames.length = discs + 1;
    this.#update({ moves: this.state.moves.slice(0, 2 * discs), assisted: true });
    return taken;
  }

  /** Starts again. A game in progress goes to the library, and counts as lost if it is ranked. */
  restart() {
    if (this.isInProgress && !this.isPlacing) {
      const margin = this.mode.color === "black" ? ABANDONED : -ABANDONED;
      addGame({ ...this.record, ...(this.isRanked && { margin, termination: "resign" }) });
    }
    if (this.isInProgress && this.isRanked) addResult(this.mode.level, this.state.id, ABANDONED);
    this.frames.length = 1;
    this.#update(newState());
  }
}
