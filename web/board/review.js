// A review of a game: each move beside the best one, and the graph.

import { drawLeads } from "../drawing/graph.js";
import { button, byId, capital, signed, write } from "./dom.js";
import { search } from "./thinker.js";

/** @import { Node, Tree } from "./tree.js" */
/** @typedef {{ side: string, move: string, best: string, bestScore: number, score: number, loss: number, mark: string, digits: number, isBook: boolean }} Verdict */

export class Review {
  /** For each move, as far as it has come. */
  verdicts = /** @type {Verdict[]} */ ([]);

  /** It covers the line that is shown. @param {Tree} tree @param {(node: Node) => void} onPick */
  constructor(tree, onPick) {
    this.tree = tree;
    this.nodes = tree.shownLine;
    this.onPick = onPick;
  }

  get isDone() {
    return this.verdicts.length === this.nodes.length - 1;
  }

  /** Goes on until it is done, or another search takes its place. @param {() => void} onProgress */
  async run(onProgress) {
    while (!this.isDone) {
      const [node, next] = this.nodes.slice(this.verdicts.length);
      const move = next.moves[node.moves.length];
      const reply = await search(this.tree.lineTo(node), [`review ${move}`]);
      if (!reply) return;
      this.verdicts.push({
        side: node.frame.turn,
        move,
        best: reply.best,
        bestScore: Number(reply.best_discs),
        score: Number(reply.discs),
        loss: Number(reply.loss),
        mark: reply.mark,
        isBook: reply.book === "true" && reply.exact !== "true",
        digits: reply.exact === "true" ? 0 : 1,
      });
      onProgress();
    }
  }

  /** On the move that the game went on with. @param {Node | undefined} node @returns {Verdict | undefined} */
  verdictAt(node) {
    return node && this.verdicts[this.nodes.indexOf(node)];
  }

  /** On the move that led to a node. @param {Node} node */
  markOf(node) {
    return (this.nodes.includes(node) && this.verdictAt(node.parent)?.mark) || "";
  }

  /** The position before the nearest mistake in a direction. @param {number} direction */
  mistake(direction) {
    const here = this.tree.current.moves.length;
    const beyond = this.nodes.filter((_, at) => this.verdicts[at]?.mark && (at - here) * direction > 0);
    return beyond.at(direction > 0 ? 0 : -1);
  }

  #leads() {
    const forBlack = (/** @type {Verdict} */ { side }, /** @type {number} */ score) => (side === "black" ? score : -score);
    return this.nodes.map(({ frame }, at) => {
      const [before, after] = [this.verdicts[at - 1], this.verdicts[at]];
      return after ? forBlack(after, after.bestScore) : before ? (frame.margin ?? forBlack(before, before.score)) : null;
    });
  }

  /** @param {string} side */
  #accuracy(side) {
    const own = this.verdicts.filter((verdict) => verdict.side === side);
    const lost = own.reduce((sum, { loss }) => sum + loss, 0);
    const count = (/** @type {string} */ mark) => own.filter((verdict) => verdict.mark === mark).length;
    const counted = (/** @type {number} */ number, /** @type {string} */ noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
    return `${capital(side)}: ${counted(Math.round(lost), "disc")} lost, ${counted(count("?"), "mistake")}, ${counted(count("??"), "blunder")}`;
  }

  show() {
    const { current } = this.tree;
    const marks = this.verdicts.map(({ mark }) => mark);
    // A point stands for the move that led to it, which is best seen from the position before.
    const pick = (/** @type {number} */ discs) => this.onPick(this.nodes[marks[discs - 1] ? discs - 1 : discs]);
    drawLeads(byId("graph", SVGSVGElement), this.#leads(), marks, pick)(Math.min(current.moves.length, this.nodes.length - 1));
    write("review-progress", this.isDone ? "" : `move ${this.verdicts.length + 1} of ${this.nodes.length - 1}…`);
    write("accuracy", ["black", "white"].map((side) => this.#accuracy(side)).join("\n"));
    button("last-mistake").disabled = !this.mistake(-1);
    button("next-mistake").disabled = !this.mistake(1);
    const verdict = this.verdictAt(current);
    button("retry").disabled = !verdict;
    byId("verdict").className = verdict?.mark ? "bad" : "";
    write("verdict", verdict ? describe(verdict, current.moves.length + 1) : this.nodes.includes(current) ? "" : "This is a variation.");
  }
}

/** @param {Verdict} verdict @param {number} number */
function describe({ side, move, best, bestScore, score, loss, mark, digits, isBook }, number) {
  const played = `${number}. ${capital(side)} played ${move}${mark} (${signed(score, digits)})`;
  if (move === best) return `${played}, ${isBook ? "a book move" : "the best move"}.`;
  return `${played}, losing ${loss.toFixed(digits)} discs. Better was ${best} (${signed(bestScore, digits)}).`;
}
