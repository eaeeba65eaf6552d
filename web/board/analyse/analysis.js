// What the analysis page shows at one moment: a game, a line through its tree, and a place on that line.

import { frameOf, pliesOf } from "../common/rules.js";
import { imposedIn } from "../storage/library.js";
import { settings } from "../storage/settings.js";
import { discsIn, moveOf, pathTo, Tree } from "../storage/tree.js";

/** @import { Reviewed } from "#views/review.js" */
/** @import { Frame } from "../common/rules.js" */
/** @import { Game, History } from "../storage/library.js" */
/** @import { Node } from "../storage/tree.js" */
/** @typedef {Map<string, { side: string, forcesPass: boolean }>} Plies by line: who made its last move, and whether a pass follows */

/** Asks the engine about the lines that are not known yet. It refuses an illegal one. @param {Plies} plies @param {string} start @param {Tree} tree */
async function findPasses(plies, start, tree) {
  const leaves = tree.nodes.filter((node) => !node.children.length && !plies.has(node.line));
  await Promise.all(leaves.map(async (leaf) => {
    const moves = await pliesOf({ start, moves: leaf.line });
    let line = "";
    plies.set(line, { side: "", forcesPass: moves[0]?.move === "pass" });
    moves.forEach(({ move, side }, at) => move === "pass" || plies.set((line += move), { side, forcesPass: moves[at + 1]?.move === "pass" }));
  }));
}

export class Analysis {
  /** Use `open`. @param {Game & Partial<History>} game @param {Tree} tree @param {Plies} plies @param {Node[]} shownLine @param {Node} current @param {Frame} frame */
  constructor(game, tree, plies, shownLine, current, frame) {
    this.game = game;
    this.tree = tree;
    this.plies = plies;
    /** The root, and the moves of the line that runs through the current node. */
    this.shownLine = shownLine;
    this.current = current;
    /** The position at the current node. */
    this.frame = frame;
  }

  /**
   * Shows as much of a line as the game has, and goes to the position after `cursor`.
   * @param {Game & Partial<History>} game @param {string} line @param {string} cursor @param {Analysis} [earlier] of which the work is reused
   */
  static async open(game, line, cursor, earlier) {
    const start = game.facts.start ?? "start";
    const tree = earlier?.game === game ? earlier.tree : new Tree(game);
    const plies = earlier?.start === start && earlier.game.id === game.id ? earlier.plies : new Map();
    if (tree !== earlier?.tree) await findPasses(plies, start, tree);
    const current = tree.nearest(cursor);
    const through = tree.nearest(line);
    const last = tree.lastAfter(through.line.startsWith(current.line) ? through : current);
    const frame = earlier?.plies === plies && earlier.current.line === current.line ? earlier.frame : await frameOf({ start, moves: current.line });
    return new Analysis(game, tree, plies, pathTo(last), current, frame);
  }

  get start() {
    return this.game.facts.start ?? "start";
  }

  get last() {
    return this.shownLine[this.shownLine.length - 1];
  }

  /** The move that the shown line goes on with. @returns {Node | undefined} */
  get next() {
    return this.shownLine[discsIn(this.current.line) + 1];
  }

  /** A position for a search. @param {string} moves */
  lineTo(moves) {
    return { start: this.start, moves, passed: Boolean(this.plies.get(moves)?.forcesPass) };
  }

  /** @param {Node | undefined} node @returns {Reviewed | undefined} */
  reviewOf(node) {
    if (!node?.verdict) return undefined;
    const [best, best_score, score, mark, exact, book] = node.verdict;
    const [number, color] = [discsIn(node.line), this.plies.get(node.line)?.side ?? ""];
    const imposed = number <= imposedIn(this.game) && this.tree.wasPlayed(node.line);
    return { number, color, move: moveOf(node), score, unit: "discs", best, best_score, best_unit: "discs", loss: best_score - score, mark: imposed ? "" : mark, exact, book, imposed };
  }

  /** Whether the next move is a mistake that the user may want to try again, so that nothing may show the better one. */
  get hidesAnswer() {
    return !settings.answers && Boolean(this.reviewOf(this.next)?.mark);
  }

  /** A line from the current position, up to where it would show the better move at a later mistake. @param {string[]} moves */
  withoutAnswers(moves) {
    const ahead = this.shownLine.filter(({ line }) => line.length > this.current.line.length);
    const end = moves.findIndex((_, at) => {
      const line = this.current.line + moves.slice(0, at).filter((move) => move !== "pass").join("");
      return ahead.some((node) => node.parent?.line === line && this.reviewOf(node)?.mark);
    });
    return settings.answers || end < 0 ? moves : moves.slice(0, end);
  }

  /** The position before the nearest mistake in a direction. @param {number} direction */
  beforeMistake(direction) {
    const isBeyond = (/** @type {Node} */ node) => (node.line.length - 2 - this.current.line.length) * direction > 0;
    return this.shownLine.filter((node) => this.reviewOf(node)?.mark && isBeyond(node)).at(direction > 0 ? 0 : -1)?.parent;
  }
}
