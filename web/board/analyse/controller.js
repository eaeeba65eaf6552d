// The analysis page. It opens the game that the address names, and makes each edit in the library.

import { YOU } from "#views/result.js";

import { area, button, dialog, input, select } from "../common/dom.js";
import { CURSOR_KEYS } from "../common/keys.js";
import { Latest } from "../common/latest.js";
import { notify, showError, taskQueue } from "../common/notices.js";
import { fillOpponents, modeAgainst } from "../common/opponents.js";
import { addressOf, navigate, rewrite } from "../common/router.js";
import { frameOf, positionOf } from "../common/rules.js";
import { showEmptyBoard, turnBoard } from "../common/stage.js";
import { database, newId } from "../storage/database.js";
import { addGame, editGame, gameOf, imposedIn, readGame, stepHistory } from "../storage/library.js";
import { choose, settings } from "../storage/settings.js";
import { moveOf } from "../storage/tree.js";
import { Analysis } from "./analysis.js";
import { showBook } from "./book.js";
import { saveDiagram } from "./diagram.js";
import { showExport, showShare } from "./export.js";
import { linkTo, readLink } from "./links.js";
import { reviewMove, showReview } from "./review.js";
import { scoreMoves, showScores } from "./scores.js";
import { showAnalysis } from "./view.js";

/** @import { Game } from "../storage/library.js" */
/** @import { Node, Tree } from "../storage/tree.js" */

export class AnalyseController {
  /** @type {Analysis | undefined} */
  #analysis;
  #isShowing = false;
  /** The quarter turns by which this page shows the board. */
  #quarters = 0;
  /** The lines whose last moves the review has yet to reach. */
  #unreviewed = /** @type {string[]} */ ([]);
  /** What is typed in the comment between one focus and the next is undone together. */
  #typing = newId();
  /** The latest text of the comment. @type {{ line: string, text: string, group: string } | undefined} */
  #typed;
  #reviewing = new Latest();
  #scoring = new Latest();
  #drawing = new Latest();
  #queue = taskQueue();
  #list;

  /** @param {import("./game-list.js").GameListController} list */
  constructor(list) {
    this.#list = list;
    const actions = Object.entries(this.#actions()).map(([id, task]) => /** @type {const} */ ([id, this.#act(task)]));
    for (const [id, action] of actions) button(id).onclick = action;
    const act = Object.fromEntries(actions);
    /** @type {import("../common/keys.js").Keys} */
    this.keys = {
      ...CURSOR_KEYS,
      arrowleft: act.back,
      arrowright: act.forward,
      backspace: act.back,
      home: act.first,
      end: act.last,
      "[": act["last-mistake"],
      "]": act["next-mistake"],
      t: act.turn,
      "ctrl+z": act["undo-edit"],
      "ctrl+shift+z": act["redo-edit"],
      "ctrl+y": act["redo-edit"],
    };
    const comment = area("comment");
    comment.onfocus = () => (this.#typing = newId());
    comment.onkeydown = (event) => {
      if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      comment.blur();
    };
    comment.oninput = () => {
      const typed = (this.#typed = { line: this.#analysis?.current.line ?? "", text: comment.value, group: this.#typing });
      const { line, text, group } = typed;
      // Saving every letter would fall behind quick typing.
      const isOutdated = () => this.#typed !== typed && this.#typed?.line === line && this.#typed.group === group;
      this.#act((now) => isOutdated() || this.#edit(now, (tree) => tree.comment(line, text), now.current.line, `${group} ${line}`))();
    };
    const score = this.#act((now) => this.#score(now));
    input("live").onchange = score;
    input("answers").checked = settings.answers;
    input("answers").onchange = this.#act((now) => (choose({ answers: input("answers").checked }), this.#refresh(now)));
    document.addEventListener("visibilitychange", score);
    database.onChange("games", (ids) => this.#act((now) => ids.has(now.game.id) && this.#followLibrary(now))());
  }

  /** What each button does. @returns {Record<string, (now: Analysis) => unknown>} */
  #actions() {
    return {
      first: (now) => this.#visit(now, now.tree.root),
      back: (now) => this.#visit(now, now.current.parent),
      forward: (now) => this.#visit(now, now.next),
      last: (now) => this.#visit(now, now.last),
      "last-mistake": (now) => this.#visit(now, now.beforeMistake(-1)),
      "next-mistake": (now) => this.#visit(now, now.beforeMistake(1)),
      "to-game": ({ game, tree, shownLine, current }) =>
        this.#show(game, tree.end.line, shownLine.findLast((node) => tree.isInMainLine(node) && current.line.startsWith(node.line))?.line ?? ""),
      promote: (now) => this.#edit(now, (tree) => tree.promote(now.current.line)),
      remove: (now) => this.#remove(now),
      "restore-game": (now) => this.#edit(now, (tree) => tree.restore(), now.game.played?.moves),
      "undo-edit": (now) => this.#step(now, -1),
      "redo-edit": (now) => this.#step(now, 1),
      "start-review": (now) => this.#startReview(now),
      "new-analysis": () => navigate("#analyse?id=new"),
      "open-export": showExport,
      "open-share": showShare,
      "open-setup": ({ frame }) => navigate(addressOf("setup", { board: positionOf(frame) })),
      retry: ({ game, current }) => navigate(addressOf("practice", { start: game.facts.start, moves: current.line, retry: "1" })),
      turn: () => turnBoard((this.#quarters = (this.#quarters + 1) % 4)),
      diagram: (now) => saveDiagram(now, this.#quarters),
      "review-rematch": ({ game }) => navigate(addressOf("play", { ...modeAgainst(game.facts), ...(imposedIn(game) && { start: "balanced" }), again: "1" })),
      "play-on": ({ game: { facts } }) => {
        fillOpponents(select("on-level"), modeAgainst(facts)?.level ?? settings.level);
        select("on-color").value = facts.black === YOU ? "black" : facts.white === YOU ? "white" : settings.color;
        dialog("play-on-dialog").showModal();
      },
      "on-go": ({ frame }) => navigate(addressOf("play", { start: positionOf(frame), level: select("on-level").value, color: select("on-color").value, again: "1" })),
    };
  }

  /** @param {URLSearchParams} query */
  enter(query) {
    this.#isShowing = true;
    turnBoard(this.#quarters);
    // The board still shows the page before, and the engine may be out of reach.
    if (this.#analysis) this.#draw(this.#analysis);
    else showEmptyBoard("Starting the engine…");
    const last = new URLSearchParams(settings.analysis.split("?")[1]);
    this.#queue(async () => {
      this.#endReview();
      try {
        await (query.size ? this.#open(query) : this.#openLast(last));
      } catch (fault) {
        await (this.#analysis ? this.#refresh(this.#analysis) : this.#openLast(last));
        throw fault;
      }
      if (query.has("review") && this.#analysis) this.#startReview(this.#analysis);
    });
  }

  leave() {
    this.#isShowing = false;
    turnBoard(0);
    this.#endReview();
    this.#scoring.cancel();
    this.#drawing.cancel();
  }

  /** @param {string} square */
  onSquare(square) {
    this.#act((now) => {
      const line = now.current.line + square;
      if (!now.frame.legal.includes(square)) return undefined;
      return now.tree.find(line) ? this.#visit(now, now.tree.find(line)) : this.#edit(now, (tree) => tree.play(line), line);
    })();
  }

  /** Makes an action, which waits for the ones before. @param {(now: Analysis) => unknown} task */
  #act(task) {
    return () => this.#queue(() => this.#isShowing && this.#analysis && task(this.#analysis));
  }

  #pick = (/** @type {Node} */ { line }) => void this.#act((now) => this.#visit(now, now.tree.find(line)))();

  /** @param {Analysis} now */
  #draw(now) {
    const signal = this.#drawing.start();
    showScores(now, [], this.#unreviewed.length ? "reviewing" : undefined);
    showAnalysis(now, this.#pick);
    showReview(now, this.#unreviewed.length, this.#pick, signal).catch(showError);
    showBook(now, (move) => this.onSquare(move), signal).catch(showError);
  }

  /** Shows a new position or a changed game. @param {Analysis} now */
  #refresh(now) {
    if (!this.#isShowing) return;
    this.#draw(now);
    const comment = area("comment");
    if (document.activeElement !== comment || comment.dataset.line !== now.current.line) comment.value = now.current.note.comment ?? "";
    comment.dataset.line = now.current.line;
    const address = linkTo(now);
    rewrite(address);
    choose({ analysis: address });
    this.#list.followBoard(now.game.id, positionOf(now.frame));
    this.#score(now);
  }

  /** The live scores wait for the review. @param {Analysis} now */
  #score(now) {
    const signal = this.#scoring.start();
    if (!this.#unreviewed.length) scoreMoves(now, signal).catch(showError);
  }

  /** If the engine cannot be reached, the page stays as it is. @param {Game} game @param {string} line @param {string} cursor */
  async #show(game, line, cursor) {
    this.#analysis = await Analysis.open(game, line, cursor, this.#analysis);
    this.#refresh(this.#analysis);
  }

  /** @param {Analysis} now @param {Node | undefined} node */
  #visit({ game, last }, node) {
    return node && this.#show(game, last.line, node.line);
  }

  /** @param {Analysis} now @param {(tree: Tree) => void} edit @param {string} [cursor] the line to show afterwards @param {string} [group] */
  async #edit({ game, current, last }, edit, cursor = current.line, group) {
    await this.#show(await editGame(game, edit, { cursor: current.line, group }), last.line, cursor);
  }

  /** @param {Analysis} now */
  async #remove(now) {
    await this.#edit(now, (tree) => tree.remove(now.current.line));
    notify(`Deleted ${moveOf(now.current)} and the moves after it.`, "action", { label: "Undo", run: this.#act((later) => this.#step(later, -1)) });
  }

  /** Undoes or redoes an edit. @param {Analysis} now @param {number} direction */
  async #step({ game, current }, direction) {
    const stepped = await stepHistory(game.id, direction, current.line);
    if (stepped) await this.#show(stepped.entry, stepped.cursor, stepped.cursor);
  }

  /** Takes up a change that was made elsewhere, as by another tab or a restored backup. @param {Analysis} now */
  async #followLibrary({ game, last, current }) {
    const stored = await readGame(game.id);
    if (!stored) navigate("#analyse?id=new");
    else if (JSON.stringify(stored) !== JSON.stringify(game)) await this.#show(stored, last.line, current.line);
  }

  /** @param {URLSearchParams} query */
  async #open(query) {
    const { id, record, cursor } = readLink(query);
    const known = id ? await readGame(id) : undefined;
    if (known && (record.start ?? known.facts.start) === known.facts.start) {
      await this.#show(known, record.moves, cursor);
      if (!this.#analysis || this.#analysis.tree.find(record.moves)) return;
      // The link holds a line that the game lacks, so that becomes a variation.
      await frameOf({ start: this.#analysis.start, moves: record.moves });
      return this.#show(await editGame(known, (tree) => tree.play(record.moves)), record.moves, cursor);
    }
    // The engine refuses a link whose moves are illegal, before it is filed.
    await frameOf({ start: record.start ?? "start", moves: record.moves });
    const game = gameOf(record);
    return this.#show(record.start || record.moves ? await addGame(game) : game, record.moves, cursor);
  }

  /** Opens what was shown last, as far as the library still has it. @param {URLSearchParams} query */
  async #openLast(query) {
    const { id, record, cursor } = readLink(query);
    const known = id ? await readGame(id) : undefined;
    const blank = () => this.#show(gameOf({ moves: "" }), "", "");
    return known ? this.#show(known, record.moves, cursor).catch((fault) => blank().then(() => Promise.reject(fault))) : blank();
  }

  #endReview() {
    this.#reviewing.cancel();
    this.#unreviewed = [];
  }

  /** @param {Analysis} analysis */
  #startReview(analysis) {
    const signal = this.#reviewing.start();
    this.#unreviewed = analysis.shownLine.slice(1).flatMap(({ line, verdict }) => (verdict ? [] : line));
    this.#refresh(analysis);
    const review = async () => {
      for (const line of [...this.#unreviewed]) {
        const verdict = await reviewMove(this.#analysis ?? analysis, line, signal);
        await this.#act((now) => {
          signal.throwIfAborted();
          this.#unreviewed.shift();
          return this.#edit(now, (tree) => Object.assign(tree.find(line) ?? {}, { verdict }));
        })();
      }
    };
    review().catch((fault) => {
      showError(fault);
      if (signal.aborted) return;
      this.#endReview();
      this.#act((now) => this.#draw(now))();
    });
  }
}
