// Shows an analysis: the players, the move list, the buttons and the status.

import { drawMoves } from "#views/moves.js";
import { describeResult } from "#views/result.js";
import { capital } from "#views/words.js";

import { area, button, byId, write } from "../common/dom.js";
import { announce, showSides } from "../common/stage.js";
import { isAltered, playersOf } from "../storage/library.js";
import { discsIn, moveOf } from "../storage/tree.js";

/** @import { ListedMove } from "#views/moves.js" */
/** @import { Node } from "../storage/tree.js" */
/** @import { Analysis } from "./analysis.js" */

/** @param {Analysis} analysis @param {(node: Node) => void} onPick */
function showMoves(analysis, onPick) {
  const { tree, plies, current } = analysis;
  const nextOf = (/** @type {Node} */ node) => (node === tree.end ? undefined : node.children.at(0));
  const branchesOf = (/** @type {Node} */ node) => node.children.filter((child) => child !== nextOf(node)).map((child) => lineFrom(child, []));
  /** @param {Node | undefined} node @param {ListedMove[][]} alternatives to that node @returns {ListedMove[]} */
  function lineFrom(node, alternatives) {
    if (!node) return [];
    const { side = "", forcesPass = false } = plies.get(node.line) ?? {};
    const [next, branches] = [nextOf(node), branchesOf(node)];
    const move = { number: discsIn(node.line), move: moveOf(node), side, forcesPass, mark: analysis.reviewOf(node)?.mark, intro: node.intro, comment: node.note.comment };
    // The moves that were tried after the end of the main line have no move to stand below but its last.
    const variations = next ? alternatives : [...alternatives, ...branches];
    return [{ ...move, variations, isCurrent: node === current, onPick: () => onPick(node) }, ...lineFrom(next, branches)];
  }
  const [first, branches] = [nextOf(tree.root), branchesOf(tree.root)];
  const comment = tree.root.note.comment ?? (tree.root.children.length ? undefined : "Play on the board, or paste a game.");
  drawMoves(byId("moves"), lineFrom(first, branches), { comment, forcesPass: plies.get("")?.forcesPass, variations: first ? [] : branches });
}

/** @param {Analysis} analysis @param {(node: Node) => void} onPick */
export function showAnalysis(analysis, onPick) {
  const { game, tree, frame, current, last } = analysis;
  const { facts, step = 0, lastStep = 0 } = game;
  const isInMainLine = tree.isInMainLine(current);
  // Moves that the user has tried must not stand under the players' names.
  showSides(frame, tree.wasPlayed(current.line) ? facts : {});
  showMoves(analysis, onPick);
  const about = [facts.event, facts.date, describeResult(facts)].filter(Boolean).join(" · ");
  write("game-facts", isAltered(game) ? `Your own main line, and not the game that was played: ${[playersOf(facts), about].filter(Boolean).join(" · ") || "the imported moves"}` : about);
  byId("restore-game").hidden = !isAltered(game);
  byId("to-game").hidden = last === tree.end;
  button("first").disabled = button("back").disabled = button("remove").disabled = !current.parent;
  button("forward").disabled = button("last").disabled = current === last;
  button("promote").disabled = isInMainLine;
  button("undo-edit").disabled = step === 0;
  button("redo-edit").disabled = step === lastStep;
  button("start-review").disabled = analysis.shownLine.slice(1).every(({ verdict }) => verdict);
  button("play-on").disabled = frame.margin !== null;
  area("comment").placeholder = current.parent ? `Comment on ${frame.last}` : "Comment on the game";
  announce(
    current.parent && `${isInMainLine ? "Move" : "Variation, move"} ${discsIn(current.line)}: ${frame.last}.`,
    frame.passed && `${capital(frame.passed)} passes.`,
    frame.margin === null ? `${capital(frame.turn)} to move.` : `${describeResult(frame)}.`,
  );
}
