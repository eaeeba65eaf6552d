// The Play page: what each action does to the game, and the computer's replies.

import { otherSide, signed } from "#views/words.js";

import { button, download, input, select } from "../common/dom.js";
import { convert } from "../common/files.js";
import { CURSOR_KEYS } from "../common/keys.js";
import { isStale, Latest, unlessStale } from "../common/latest.js";
import { confirm, notify, showError, taskQueue } from "../common/notices.js";
import { fillMoreOpponents, isOpponent, TWO_PLAYERS } from "../common/opponents.js";
import { addressOf, navigate, rewrite } from "../common/router.js";
import { isPosition } from "../common/rules.js";
import { pause, REPLY_DELAY } from "../common/stage.js";
import { discsOf, search } from "../common/thinker.js";
import { database } from "../storage/database.js";
import { recordOf } from "../storage/library.js";
import { fileLeftGames, libraryGameOf } from "../storage/playing.js";
import { recordAgainst } from "../storage/results.js";
import { choose, settings } from "../storage/settings.js";
import { Game, Overtaken } from "./game.js";
import { showGame, showNoGame, showRecord } from "./view.js";

/** @import { Mode } from "../storage/playing.js" */

/** After the person has had to pass, the computer waits this long, so that the pass is noticed. */
const PASS_DELAY = 1200;
/** A tab that learns of a move from another leaves it this long to reply. */
const OTHER_TAB_DELAY = 3000;
/** The opponents that the L key goes through, as in the terminal game. */
const CYCLE = ["easy", "medium", "hard", TWO_PLAYERS];
const NAMED_STARTS = ["start", "balanced", "empty"];

/** @returns {Mode} */
function usualMode() {
  const start = settings.start === "own" ? settings.ownStart : settings.start;
  return { level: settings.level, color: settings.color, start: NAMED_STARTS.includes(start) || isPosition(start) ? start : "start" };
}

/** Asks before an action takes a game out of the record. @param {Game} game @param {string} question @param {string} yes */
const mayUnrank = async (game, question, yes) =>
  !game.isRanked || game.isOver || confirm(question, "This game will then not count in your record.", yes);

export class PlayController {
  /** @type {Game | undefined} */
  #game;
  #isShowing = false;
  /** Whether the mode came from the address, as after "Play on". It is then not made the usual one. */
  #isFromAddress = false;
  /** Whether the computer was asked for its move and gave none. */
  #hasFailed = false;
  /** The computer's move, or a hint. */
  #thinking = new Latest();
  #queue = taskQueue();

  constructor() {
    const [undo, hint] = [this.#act((game) => this.#undo(game)), this.#act((game) => this.#hint(game))];
    const startAgain = this.#act((game) => this.#startAgain(game));
    const toggleDots = this.#act(() => (choose({ dots: !settings.dots }), this.#show()));
    const exportGame = this.#act(async ({ mode, state }) => download("reversi.ggf", (await convert([recordOf(await libraryGameOf(mode, state))], "ggf")).text));
    /** @type {import("../common/keys.js").Keys} */
    this.keys = {
      ...CURSOR_KEYS,
      ...Object.fromEntries(["z", "u", "backspace", "ctrl+z"].map((name) => [name, undo])),
      h: hint,
      m: toggleDots,
      n: startAgain,
      e: exportGame,
      c: this.#act(({ mode, hasComputer }) => (hasComputer ? this.#changeMode({ color: otherSide(mode.color) }) : this.#show("You play both colours."))),
      l: this.#act(({ mode }) => this.#changeMode({ level: CYCLE[(CYCLE.indexOf(mode.level) + 1) % CYCLE.length] })),
    };
    input("dots").onchange = toggleDots;
    button("new").onclick = button("rematch").onclick = startAgain;
    button("review-game").onclick = button("review-result").onclick = this.#act((game) => this.#review(game));
    button("undo").onclick = undo;
    button("hint").onclick = hint;
    button("save-game").onclick = exportGame;
    this.#listenToMenus();
    database.onChange("playing", (keys, isFromOtherTab) => this.#isShowing && this.#queue(() => this.#followStorage(keys, isFromOtherTab)));
    database.onChange("results", () => this.#queue(async () => {
      if (!this.#game) return;
      this.#game.record = await recordAgainst(this.#game.mode.level);
      showRecord(this.#game);
    }));
  }

  #listenToMenus() {
    /** @param {string} id @param {(value: string) => unknown} task */
    const onChoice = (id, task) => (select(id).onchange = () => {
      const { value } = select(id);
      this.#queue(() => task(value));
    });
    fillMoreOpponents(select("more-levels"));
    onChoice("level", (level) => this.#changeMode({ level }));
    onChoice("more-levels", (level) => level && this.#changeMode({ level }));
    onChoice("color", (color) => this.#changeMode({ color }));
    onChoice("start", (start) => this.#changeMode({ start: start === "own" ? settings.ownStart : start }));
    onChoice("movetime", (time) => {
      choose({ movetime: Number(time) });
      const game = this.#game;
      if (game) this.#proceed(game, game.movetime === settings.movetime || game.isOver ? undefined : "The time limit starts with the next game.");
    });
  }

  /** @param {URLSearchParams} query */
  enter(query) {
    this.#isShowing = true;
    // The board still shows the page before, and the engine may be out of reach.
    if (this.#game) this.#show("");
    else showNoGame("Starting the engine…");
    this.#act(() => this.#open(query), () => this.#open(query))();
  }

  leave() {
    this.#isShowing = false;
    this.#thinking.cancel();
  }

  /** @param {string} square */
  onSquare(square) {
    this.#act((game) => {
      if (game.isOver) return undefined;
      if (!game.isHuman(game.now.turn)) return this.#hasFailed && this.#proceed(game);
      return game.now.legal.includes(square) ? this.#place(game, square) : this.#show(`${square} is not a legal move.`);
    })();
  }

  /** Makes an action, which waits for the ones before. @param {(game: Game) => unknown} task @param {() => unknown} [withoutGame] */
  #act(task, withoutGame = () => this.#open(new URLSearchParams(location.hash.split("?")[1]))) {
    return () => this.#queue(async () => {
      try {
        await (this.#game ? task(this.#game) : withoutGame());
      } catch (fault) {
        if (!(fault instanceof Overtaken) || !this.#game) throw fault;
        await this.#resume(this.#game.mode, OTHER_TAB_DELAY);
        notify("This game has moved on in another tab, so nothing was done here.");
      }
    });
  }

  /** Takes up a change that another tab or a restored backup has made. @param {Set<string>} keys @param {boolean} isFromOtherTab */
  async #followStorage(keys, isFromOtherTab) {
    const game = this.#game;
    if (!game || !keys.has(game.key)) return;
    const stored = await database.read((access) => access.get("playing", game.key));
    if (JSON.stringify(stored) !== JSON.stringify(game.state)) await this.#resume(game.mode, isFromOtherTab ? OTHER_TAB_DELAY : 0);
  }

  /** @param {string} [news] @param {string} [better] */
  #show(news, better) {
    if (this.#isShowing && this.#game) showGame(this.#game, news, better);
  }

  /** Shows a changed game, and sets the computer thinking if it has the turn. @param {Game} game @param {string} [news] */
  #proceed(game, news, wait = game.now.passed ? PASS_DELAY : 0) {
    const signal = this.#thinking.start();
    this.#hasFailed = false;
    this.#show(news);
    if (!this.#isShowing || game.isOver || game.isHuman(game.now.turn)) return;
    const onFailure = (/** @type {unknown} */ fault) => {
      if (fault instanceof Overtaken) return void this.#queue(() => this.#resume(game.mode, OTHER_TAB_DELAY));
      if (isStale(fault)) return;
      showError(fault);
      this.#hasFailed = true;
      this.#show("The computer gave no move. Click the board to ask again.");
    };
    const reply = async () => {
      if (wait) await unlessStale(pause(wait), signal);
      const go = game.movetime ? `go movetime ${game.movetime}` : "go";
      const [{ move }] = await Promise.all([search(game.line, [`level ${game.mode.level}`, go], signal), pause(REPLY_DELAY)]);
      this.#queue(() => signal.aborted || this.#place(game, move).catch(onFailure));
    };
    reply().catch(onFailure);
  }

  /** Takes up a mode's game. If the engine cannot be reached, the game that is shown stays. @param {Mode} mode @param {number} [wait] */
  async #resume(mode, wait) {
    try {
      this.#game = await Game.open(mode);
    } catch (fault) {
      this.#hasFailed = true;
      if (this.#game) this.#show("");
      else if (this.#isShowing) showNoGame("The engine could not be started. Click the board to try again.");
      throw fault;
    }
    this.#proceed(this.#game, undefined, wait);
    return this.#game;
  }

  /** @param {Game} game @param {string} square */
  async #place(game, square) {
    await game.play(square);
    this.#proceed(game);
  }

  /** @param {Game} game */
  async #undo(game) {
    if (game.lastHumanMove < 0) return this.#show("There is no move to take back.");
    if (game.isOver && game.isRanked) return this.#show("This game is in your record. Review it to try other moves.");
    if (await mayUnrank(game, "Take back your move?", "Take back")) this.#proceed(game, `Took back ${await game.undo()}.`);
  }

  /** @param {Game} game */
  async #hint(game) {
    if (game.isOver || !game.isHuman(game.now.turn)) return this.#show("Hints come on your turn.");
    if (game.isPlacing) return this.#show("Hints begin once the centre is full.");
    if (!(await mayUnrank(game, "Show a hint?", "Show hint"))) return;
    const signal = this.#thinking.start();
    this.#show("Looking for a hint…");
    const advise = (/** @type {Record<string, string>} */ best) => this.#act(async () => {
      signal.throwIfAborted();
      await game.markAssisted();
      const discs = signed(discsOf(best), 0);
      this.#show(`Hint: ${best.move} (${best.exact === "true" ? `${discs} with perfect play` : `about ${discs} discs`}).`, best.move);
    })();
    search(game.line, ["hint level 10"], signal).then(advise, (fault) => isStale(fault) || (showError(fault), this.#show()));
  }

  /** @param {Game} game */
  async #review(game) {
    if (!(await mayUnrank(game, "Review before the end?", "Review"))) return;
    if (game.isRanked && !game.isOver) {
      // A review that the engine cannot give, as when its weights are not downloaded, must cost nothing.
      const trial = search({ start: "start", moves: "", passed: false }, ["review f5 level 1"], this.#thinking.start());
      await trial.catch((fault) => (this.#proceed(game), Promise.reject(fault)));
    }
    const entry = await game.fileForReview();
    navigate(addressOf("analyse", { moves: entry?.played?.moves, at: "0", id: entry?.id, review: "1" }));
  }

  /** @param {Game} game */
  async #startAgain(game) {
    const cost = game.isRanked ? "It will count as a loss." : "It is not finished. You will find it under Games, on the Analyse page.";
    if (game.isInProgress && !(await confirm(game.isRanked ? "Give up this game?" : "Leave this game?", cost, game.isRanked ? "Give up" : "New game"))) return;
    await game.restart();
    this.#proceed(game);
  }

  /** @param {Partial<Mode>} change */
  async #changeMode(change) {
    const game = await this.#resume({ ...(this.#game?.mode ?? usualMode()), ...change });
    const { level, color, start } = game.mode;
    this.#isFromAddress &&= !change.start;
    if (!this.#isFromAddress) choose({ level, color, start: isPosition(start) ? "own" : start });
    if (this.#isShowing) rewrite(addressOf("play", this.#isFromAddress ? game.mode : {}));
    return game;
  }

  /** With `again`, it starts a new game, unless that would give up a ranked one. @param {URLSearchParams} query */
  async #open(query) {
    const [start, level, color] = ["start", "level", "color"].map((name) => query.get(name) ?? "");
    const given = { ...(isOpponent(level) && { level }), ...(["black", "white"].includes(color) && { color }), ...(NAMED_STARTS.includes(start) && { start }) };
    const mode = { ...usualMode(), ...given };
    this.#isFromAddress = isPosition(start);
    if (this.#isFromAddress && settings.start !== "own") choose({ ownStart: start });
    const game = await (this.#isFromAddress ? this.#resume({ ...mode, start }) : query.size ? this.#changeMode(mode) : this.#resume(mode));
    if (query.has("again") && !(game.isInProgress && game.isRanked)) {
      await game.restart();
      this.#proceed(game);
    }
    if (this.#isFromAddress && this.#isShowing) rewrite(addressOf("play", game.mode));
    if (isPosition(game.mode.start)) await fileLeftGames([game.mode.start, settings.ownStart]);
  }
}
