// A game with the variations that have been tried in it.

import { frameOf, framesOf } from "./rules.js";

/** @import { Frame, Game } from "./rules.js" */
/**
 * @typedef {object} Node
 * @property {string[]} moves from the start
 * @property {Frame} frame
 * @property {Node} [parent]
 * @property {Node[]} children of which the first goes on with the line that the node is in
 * @property {Node} [chosen] the child that was visited last
 */

/** @param {Node} node @param {(node: Node) => Node | undefined} next @returns {Node[]} */
function follow(node, next) {
  const following = next(node);
  return following ? [node, ...follow(following, next)] : [node];
}

export class Tree {
  /** @param {Game} game @param {Frame[]} frames */
  constructor(game, frames) {
    this.game = game;
    /** @type {Node} */
    this.root = { moves: [], frame: frames[0], children: [] };
    this.current = this.root;
    game.moves.forEach((move, at) => this.#grow(move, frames[at + 1]));
  }

  /** It starts at the game's end. @param {Game} game */
  static async of(game) {
    return new Tree(game, await framesOf(game));
  }

  /** @param {string} move @param {Frame} frame */
  #grow(move, frame) {
    const parent = this.current;
    this.current = parent.chosen = { moves: [...parent.moves, move], frame, parent, children: [] };
    parent.children.push(this.current);
  }

  /** @param {string} move */
  async play(move) {
    const known = this.current.children.find(({ moves }) => moves.at(-1) === move);
    if (known) this.visit(known);
    else this.#grow(move, await frameOf({ start: this.game.start, moves: [...this.current.moves, move] }));
  }

  /** @param {Node} node */
  visit(node) {
    this.current = node;
    for (let child = node; child.parent; child = child.parent) child.parent.chosen = child;
  }

  /** The game itself, from its start. */
  get mainLine() {
    return follow(this.root, (node) => node.children[0]);
  }

  /** The line that runs through the current node. */
  get shownLine() {
    return follow(this.root, (node) => node.chosen);
  }

  /** Goes to where the shown line left the game. */
  returnToGame() {
    const main = this.mainLine;
    const fork = this.shownLine.findLast((node) => main.includes(node)) ?? this.root;
    for (const node of main) node.chosen = node.children[0];
    if (!main.includes(this.current)) this.current = fork;
  }

  /** @param {Node} node */
  lineTo(node) {
    return { start: this.game.start, moves: node.moves, passed: node.frame.passed };
  }

  /** @returns {Game} */
  get shownGame() {
    return { ...this.game, moves: this.shownLine.at(-1)?.moves ?? [] };
  }
}
