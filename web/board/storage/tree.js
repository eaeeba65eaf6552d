// A game's moves as a tree, with its variations, comments and review. It knows no rules, so a change
// to it needs no engine, and fits in one transaction of the database.

/**
 * @typedef {{ comment?: string, pass?: object } & Record<string, unknown>} Note on one move. The engine's other fields are kept as they are.
 * @typedef {{ moves: string, opening?: number, notes?: Note[], comment?: string }} Moves where `notes` begin after `opening` moves
 * @typedef {Moves & { variations?: Moves[] }} Lines as in the engine's JSON for a game
 * @typedef {[best: string, bestScore: number, score: number, mark: string, isExact: boolean, isBook: boolean]} Verdict
 * @typedef {object} Content
 * @property {Moves | null} played the game as its players left it, or nothing for an analysis that is nobody's game
 * @property {Lines} lines
 * @property {(Verdict | null)[]} verdicts for each move of the tree, depth first
 */
/**
 * A move, and the position after it. The root has no move.
 * @typedef {object} Node
 * @property {string} line the moves from the start, run together
 * @property {Node} [parent]
 * @property {Node[]} children of which the first goes on with the line that the node is in
 * @property {Note} note
 * @property {string} [intro] the comment before a variation that begins with this move
 * @property {Note} [passNote] a note on a pass that ends the line
 * @property {Verdict} [verdict] a review's, of this move
 */

export const discsIn = (/** @type {string} */ line) => line.length / 2;
export const moveOf = (/** @type {Node} */ node) => node.line.slice(-2);
/** The root, and the nodes from there to this one. @param {Node} node @returns {Node[]} */
export const pathTo = (node) => (node.parent ? [...pathTo(node.parent), node] : [node]);
const isEmpty = (/** @type {object} */ note) => Object.keys(note).length === 0;
const oneLine = (/** @type {string} */ text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** A note with all that two notes have. Comments that differ are both kept. @param {Note} own @param {Note} other @returns {Note} */
function mergedNote(own, other) {
  if (isEmpty(other)) return own;
  const [first, second] = [own, other].map(({ comment = "" }) => oneLine(comment));
  const comment = first.includes(second) ? own.comment : second.includes(first) ? other.comment : `${own.comment} / ${other.comment}`;
  // The fields keep their order, so that a note that gains nothing is still the same text as JSON.
  return { ...own, ...other, ...own, ...(comment && { comment }) };
}

/** Storage of versions 1 and 2 has no mark on a small loss that changes the result. @param {Verdict | null | undefined} verdict */
function upToDate(verdict) {
  const lacksMark = verdict && !verdict[3] && verdict[4] && Math.sign(verdict[2]) < Math.sign(verdict[1]);
  return lacksMark ? /** @type {Verdict} */ (verdict.with(3, "?")) : (verdict ?? undefined);
}

export class Tree {
  /** @type {Node} */
  root = { line: "", children: [], note: {} };
  /** Every node, by its line. */
  #nodes = new Map([["", this.root]]);

  /** @param {Content} content */
  constructor({ played, lines: { comment, variations = [], ...main }, verdicts }) {
    this.played = played;
    /** How many moves of the main line come before its notes. */
    this.opening = main.opening ?? 0;
    if (comment) this.root.note = { comment };
    /** Where the main line stops. Any moves after it are a variation. */
    this.end = this.#addMoves(main);
    for (const line of variations) this.#addMoves(line);
    this.nodes.slice(1).forEach((node, at) => (node.verdict = upToDate(verdicts[at])));
  }

  /** The nodes, each before its children. */
  get nodes() {
    const [found, waiting] = [/** @type {Node[]} */ ([]), [this.root]];
    for (let node; (node = waiting.pop()); found.push(node)) waiting.push(...node.children.toReversed());
    return found;
  }

  /** Each variation is a whole line, with the notes of its own moves. @returns {Content} */
  get content() {
    const [written, nodes] = [new Set(), this.nodes];
    /** @param {Node} last @returns {Moves} */
    const movesTo = (last) => {
      const path = pathTo(last).slice(1);
      const first = last === this.end ? undefined : path.find((node) => !written.has(node));
      // A move that no longer begins a variation has no place for a comment before it.
      const noteOf = (/** @type {Node} */ node) => (node.intro && node !== first ? mergedNote({ comment: node.intro }, node.note) : node.note);
      const notes = path.map((node) => (written.has(node) ? {} : (written.add(node), noteOf(node))));
      if (last.passNote) notes.push(last.passNote);
      const noted = notes.findIndex((note) => !isEmpty(note));
      const opening = Math.min(last === this.end ? this.opening : noted, noted < 0 ? path.length : noted);
      return { moves: last.line, ...(opening > 0 && { opening }), ...(noted >= 0 && { notes: notes.slice(opening) }), ...(first?.intro && { comment: first.intro }) };
    };
    const [main, { comment }] = [movesTo(this.end), this.root.note];
    const variations = nodes.filter((node) => !node.children.length && node !== this.end).map(movesTo);
    const verdicts = nodes.slice(1).map(({ verdict }) => verdict ?? null);
    return {
      played: this.played,
      lines: { ...main, ...(comment && { comment }), ...(variations.length && { variations }) },
      verdicts: verdicts.slice(0, verdicts.findLastIndex(Boolean) + 1),
    };
  }

  /** @param {string} line */
  find(line) {
    return this.#nodes.get(line);
  }

  /** The last node of a line that the tree has. @param {string} line @returns {Node} */
  nearest(line) {
    return this.find(line) ?? this.nearest(line.slice(0, -2));
  }

  /** The end of the line that a node is in. @param {Node} node @returns {Node} */
  lastAfter(node) {
    return node === this.end || !node.children.length ? node : this.lastAfter(node.children[0]);
  }

  isInMainLine = (/** @type {Node} */ node) => this.end.line.startsWith(node.line);
  /** Whether the players really made the moves of this line. */
  wasPlayed = (/** @type {string} */ line) => Boolean(this.played?.moves.startsWith(line));

  /** The node after a line, which is added if it is new. @param {string} line @returns {Node} */
  #add(line) {
    const known = this.find(line);
    if (known) return known;
    const parent = this.#add(line.slice(0, -2));
    const node = { line, parent, children: [], note: {} };
    parent.children.push(node);
    this.#nodes.set(line, node);
    return node;
  }

  /** @param {Moves} line */
  #addMoves({ moves, opening = 0, notes = [], comment }) {
    const shared = discsIn(this.nearest(moves).line);
    const last = this.#add(moves);
    const path = pathTo(last).slice(1);
    path.slice(opening).forEach((node, at) => (node.note = mergedNote(node.note, notes[at] ?? {})));
    if (comment) (path[shared] ?? last).intro = mergedNote({ comment: (path[shared] ?? last).intro }, { comment }).comment;
    last.passNote ??= notes[discsIn(moves) - opening];
    return last;
  }

  /** Adds the moves of a line. They go on with the main line, unless that would credit them to its players. @param {string} line */
  play(line) {
    const from = this.nearest(line);
    const goesOn = from === this.end && !from.children.length && (!this.wasPlayed(from.line) || this.wasPlayed(line));
    const node = this.#add(line);
    const first = pathTo(node).at(discsIn(from.line) + 1);
    if (first && from.passNote) [first.note, from.passNote] = [{ ...first.note, ...from.passNote }, undefined];
    if (goesOn) this.end = node;
  }

  /** @param {Node} node */
  #moveToFront(node) {
    if (node.parent) node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
  }

  /** Swaps the variation that a move is in with the line that it branches from. @param {string} line */
  promote(line) {
    const branch = pathTo(this.find(line) ?? this.root).findLast((node) => node.parent && (node.parent === this.end || node.parent.children[0] !== node));
    if (!branch?.parent) return;
    this.#moveToFront(branch);
    if (!this.isInMainLine(branch.parent)) return;
    // A line that comes back to the game that was played stops where that did.
    const path = pathTo(this.lastAfter(branch)).slice(discsIn(branch.line));
    this.end = path.find((node) => node.line === this.played?.moves) ?? path[path.length - 1];
  }

  /** Deletes a line's last move and all that follows it. @param {string} line */
  remove(line) {
    const node = this.find(line);
    if (!node?.parent) return;
    node.parent.children = node.parent.children.filter((child) => child !== node);
    for (const known of this.#nodes.keys()) if (known.startsWith(line)) this.#nodes.delete(known);
    if (this.isInMainLine(node)) this.end = this.played ? node.parent : this.lastAfter(node.parent);
  }

  /** Makes the game that was played the main line again. The other lines stay as variations. */
  restore() {
    if (!this.played) return;
    // Only the moves that were deleted get their notes back, since the others' may have been edited.
    const kept = new Map(pathTo(this.nearest(this.played.moves)).map((node) => [node, node.note]));
    this.end = this.#addMoves(this.played);
    kept.forEach((note, node) => (node.note = note));
    pathTo(this.end).forEach((node) => this.#moveToFront(node));
  }

  /** Sets the comment on a line's last move. @param {string} line @param {string} text */
  comment(line, text) {
    const node = this.find(line);
    if (!node) return;
    node.note = { ...node.note, comment: text.trim().split("\n").map(oneLine).join("\n") };
    if (!node.note.comment) delete node.note.comment;
  }

  /** Takes the reviews that another tree has of this one's moves. @param {Tree} other */
  takeVerdicts(other) {
    for (const node of this.nodes) node.verdict ??= other.find(node.line)?.verdict;
  }

  /** Adds all that another tree has and this one lacks. @param {Tree} other */
  merge(other) {
    for (const { line, note, intro, passNote } of other.nodes) {
      const node = this.#add(line);
      node.note = mergedNote(node.note, note);
      node.intro ??= intro;
      node.passNote ??= passNote;
    }
    this.takeVerdicts(other);
  }
}
