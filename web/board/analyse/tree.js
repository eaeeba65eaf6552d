// A game with its variations, comments and reviews. This is the state of the analysis: the board,
// the move list, the library and the exported files are all views of it.

import { frameOf, pliesOf, squaresOf } from "../common/rules.js";

/** @import { Entry, Facts, GameRecord, Moves, Note, Verdict } from "../common/library.js" */
/** @import { Frame } from "../common/rules.js" */
/**
 * A move, and the position after it. The root has no move.
 * @typedef {object} Node
 * @property {string[]} moves from the start
 * @property {string} side the side that made the move
 * @property {boolean} forcesPass whether the other side must then pass
 * @property {Node} [parent]
 * @property {Node[]} children of which the first goes on with the line that the node is in
 * @property {Node} [chosen] the child that was visited last
 * @property {Note} note
 * @property {Note} [passNote] a note on a pass that ends the line
 * @property {Verdict} [verdict] a review's, of this move
 */

/** @param {Node} node @param {(node: Node) => Node | undefined} next @returns {Node[]} */
function follow(node, next) {
  const following = next(node);
  return following ? [node, ...follow(following, next)] : [node];
}

/** The nodes from the first move to this one. @param {Node} node */
const pathTo = (node) => follow(node, (it) => it.parent).reverse().slice(1);
const leafOf = (/** @type {Node} */ node) => follow(node, (it) => it.children[0]).at(-1) ?? node;
/** A node and all below it, each before its children. @param {Node} node @returns {Node[]} */
const subtree = (node) => [node, ...node.children.flatMap(subtree)];
const isEmpty = (/** @type {object} */ note) => Object.keys(note).length === 0;

/** The child with this move, which is added if it is new. @param {Node} parent @param {string} move */
function childOf(parent, move) {
  const known = parent.children.find(({ moves }) => moves.at(-1) === move);
  if (known) return known;
  /** @type {Node} */
  const child = { moves: [...parent.moves, move], side: "", forcesPass: false, parent, children: [], note: {} };
  parent.children.push(child);
  return child;
}

export class Tree {
  /** @type {Node} */
  root = { moves: [], side: "", forcesPass: false, children: [], note: {} };
  current = this.root;
  /** The position at the current node. */
  frame = /** @type {Frame} */ ({});

  /** Use `open`. @param {string} id @param {GameRecord} record */
  constructor(id, { moves, opening, notes, variations = [], comment, ...facts }) {
    this.id = id;
    /** @type {Facts} */
    this.facts = facts;
    if (comment) this.root.note = { comment };
    /** Where the game itself stops. Moves after it are a variation, and not the players'. */
    this.end = this.#addLine({ moves, opening, notes });
    for (const line of variations) this.#addLine(line);
  }

  /** Rejects if the engine refuses a move. @param {string} id @param {Pick<Entry, "record" | "verdicts">} entry */
  static async open(id, { record, verdicts }) {
    const tree = new Tree(id, record);
    const nodes = subtree(tree.root);
    nodes.slice(1).forEach((node, at) => (node.verdict = verdicts[at] ?? undefined));
    await Promise.all(nodes.filter((node) => !node.children.length).map((leaf) => tree.#findPasses(leaf)));
    return tree;
  }

  /** @param {Moves} line */
  #addLine({ moves, opening = 0, notes = [] }) {
    let node = this.root;
    for (const [at, move] of squaresOf(moves).entries()) {
      node = childOf(node, move);
      node.note = { ...notes[at - opening], ...node.note };
    }
    node.passNote ??= notes[node.moves.length - opening];
    return node;
  }

  /** @param {Node} leaf */
  async #findPasses(leaf) {
    let node = this.root;
    for (const { move, side } of await pliesOf(this.lineTo(leaf))) {
      if (move === "pass") node.forcesPass = true;
      else node = Object.assign(childOf(node, move), { side });
    }
  }

  /** The game as the engine reads it. Each variation is a whole line, with the notes of its own moves. @returns {GameRecord} */
  get record() {
    const written = new Set();
    /** @param {Node} last @returns {Moves} */
    const lineOf = (last) => {
      const notes = pathTo(last).map((node) => (written.has(node) ? {} : (written.add(node), node.note)));
      if (last.passNote) notes.push(last.passNote);
      const [moves, opening] = [last.moves.join(""), notes.findIndex((note) => !isEmpty(note))];
      return opening < 0 ? { moves } : { moves, opening, notes: notes.slice(opening) };
    };
    const game = lineOf(this.end);
    const variations = subtree(this.root).filter((node) => !node.children.length && node !== this.end).map(lineOf);
    return { ...this.facts, comment: this.root.note.comment, ...game, variations: variations.length ? variations : undefined };
  }

  get verdicts() {
    const all = subtree(this.root).slice(1).map(({ verdict }) => verdict ?? null);
    return all.slice(0, all.findLastIndex(Boolean) + 1);
  }

  /** @param {Node} node */
  lineTo(node) {
    return { start: this.facts.start ?? "start", moves: node.moves, passed: node.forcesPass };
  }

  /** The moves of the game itself. */
  get mainLine() {
    return pathTo(this.end);
  }

  /** The root, and the moves of the line that runs through the current node. */
  get shownLine() {
    return follow(this.root, (node) => node.chosen ?? (node === this.end ? undefined : node.children[0]));
  }

  /** Whether the moves are someone's game, which playing on must not extend. */
  get #isOnRecord() {
    const { black, white, event, margin, winner } = this.facts;
    return this.end !== this.root && Boolean(black || white || event || winner || typeof margin === "number");
  }

  /** The node after these moves, if the tree has them. @param {string[]} moves */
  find(moves) {
    /** @type {Node | undefined} */
    let node = this.root;
    for (const move of moves) node = node?.children.find((child) => child.moves.at(-1) === move);
    return node;
  }

  /** Has the shown line run through a node. @param {Node} node */
  choose(node) {
    for (let child = node; child.parent; child = child.parent) child.parent.chosen = child;
  }

  /** If the engine cannot be reached, nothing changes. @param {Node} node */
  async visit(node) {
    this.frame = await frameOf(this.lineTo(node));
    this.choose((this.current = node));
  }

  /** @param {string} move */
  async play(move) {
    const parent = this.current;
    const frame = await frameOf({ ...this.lineTo(parent), moves: [...parent.moves, move] });
    const node = Object.assign(childOf(parent, move), { side: this.frame.turn, forcesPass: Boolean(frame.passed) });
    if (parent.passNote) [node.note, parent.passNote] = [{ ...node.note, ...parent.passNote }, undefined];
    if (parent === this.end && !this.#isOnRecord) this.#endAt(leafOf(parent));
    this.frame = frame;
    this.choose((this.current = node));
  }

  /** Goes to where the shown line left the game. */
  async returnToGame() {
    const main = this.mainLine;
    await this.visit(pathTo(this.current).findLast((node) => main.includes(node)) ?? this.root);
    this.choose(this.end);
    this.end.chosen = undefined;
  }

  /** The result belongs to the moves that were played, so it goes when they change. @param {Node} node */
  #endAt(node) {
    if (node === this.end) return;
    this.end = node;
    for (const name of /** @type {const} */ (["margin", "termination", "winner", "cause"])) delete this.facts[name];
  }

  /** Swaps the variation that the current move is in with the line that it branches from. */
  promote() {
    const branch = pathTo(this.current).findLast((node) => node.parent === this.end || node.parent?.children[0] !== node);
    if (!branch?.parent) return;
    const { parent } = branch;
    const leavesGame = parent === this.root || this.mainLine.includes(parent);
    parent.children = [branch, ...parent.children.filter((child) => child !== branch)];
    if (leavesGame) this.#endAt(leafOf(branch));
  }

  /** Deletes the current move and all that follows it. */
  async remove() {
    const node = this.current;
    const { parent } = node;
    if (!parent) return;
    await this.visit(parent);
    const isInGame = this.mainLine.includes(node);
    parent.children = parent.children.filter((child) => child !== node);
    parent.chosen = undefined;
    if (isInGame) this.#endAt(this.#isOnRecord && parent !== this.root ? parent : leafOf(parent));
  }

  /** Sets the comment on a node's move. It is one line, which every format can hold. @param {Node} node @param {string} text */
  comment(node, text) {
    const comment = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
    if (comment) node.note.comment = comment;
    else delete node.note.comment;
  }
}
