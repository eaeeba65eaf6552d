// The analysis board: live scores, stepping, variations and the review.

import { add } from "../drawing/elements.js";
import { showBook } from "./book.js";
import { alertOf, button, byId, capital, input, inTurn, signed, write } from "./dom.js";
import { linked, linkTo, setUpExchange } from "./exchange.js";
import { CURSOR_KEYS } from "./keys.js";
import { currentGame, playFrom } from "./play.js";
import { Review } from "./review.js";
import { otherSide, pastPlacing, positionOf } from "./rules.js";
import { announce, resultOf, showBoard, showSides } from "./stage.js";
import { cancel, discsOf, search } from "./thinker.js";
import { Tree } from "./tree.js";

/** @import { Fields } from "../package/index.js" */
/** @import { Game } from "./rules.js" */
/** @import { Node } from "./tree.js" */

const queue = inTurn();
/** @type {Tree} */
let tree;
/** @type {Review | undefined} */
let review;
/** The current position's moves from the last whole pass, best first. */
let ranking = /** @type {Fields[]} */ ([]);
let isShowing = false;
let isReviewing = false;

const digitsOf = (/** @type {Fields} */ fields) => (fields.exact === "true" || Math.abs(discsOf(fields)) >= 10 ? 0 : 1);

function showScores() {
  const { frame } = tree.current;
  const [best, verdict] = [ranking.at(0), review?.verdictAt(tree.current)];
  const label = (/** @type {Fields} */ it) => ({ text: signed(discsOf(it), digitsOf(it)), isBest: discsOf(it) === discsOf(ranking[0]) });
  const outlines = verdict?.loss ? { played: verdict.move, better: verdict.best } : {};
  showBoard({ ...frame, ...outlines, scores: Object.fromEntries(ranking.map((it) => [it.move, label(it)])) });
  const lead = best ? discsOf(best) : 0;
  const leader = capital(lead > 0 ? frame.turn : otherSide(frame.turn));
  write("lead", !best ? "" : lead ? `${leader} ${signed(Math.abs(lead), digitsOf(best))}` : "Even");
  write("line", best?.pv.replaceAll(",", " ") ?? "");
  const idle = frame.margin !== null ? "game over" : !input("live").checked ? "off" : isReviewing ? "reviewing" : "thinking…";
  write("depth", !best ? idle : ranking.every(({ exact }) => exact === "true") ? "exact" : `depth ${best.depth}`);
}

/** @param {Element} parent @param {Node} node */
function addMove(parent, node) {
  const mark = review?.markOf(node) ?? "";
  const move = add(parent, "button", mark && "bad", node.frame.last + mark);
  move.setAttribute("aria-label", `${node.moves.length}. ${capital(node.parent?.frame.turn ?? "")} ${node.frame.last}${mark}`);
  move.onclick = () => queue(() => visit(node));
  return move;
}

function showMoves() {
  const [list, branches, main] = [byId("moves"), byId("branches"), tree.mainLine];
  const hadFocus = [list, branches].some((it) => it.contains(document.activeElement));
  const nodes = tree.shownLine.slice(1);
  list.replaceChildren(nodes.length ? "" : "Play on the board, or paste a game.");
  let middle = 0;
  for (const node of nodes) {
    const move = addMove(list, node);
    move.classList.toggle("variation", !main.includes(node));
    move.classList.toggle("book", Boolean(node.parent?.frame.book.some((it) => it.move === node.frame.last)));
    move.tabIndex = node === tree.current ? 0 : -1;
    if (node !== tree.current) continue;
    move.setAttribute("aria-current", "step");
    middle = move.offsetTop;
    if (hadFocus) move.focus({ preventScroll: true });
  }
  list.scrollTop = middle - list.clientHeight / 2;
  branches.hidden = tree.current.children.length < 2;
  branches.replaceChildren("Tried here:");
  for (const child of tree.current.children) addMove(branches, child);
  byId("to-game").hidden = nodes.every((node) => main.includes(node));
  button("first").disabled = button("back").disabled = !tree.current.parent;
  button("forward").disabled = button("last").disabled = !tree.current.chosen;
  button("start-review").disabled = nodes.length === 0;
}

function show() {
  if (!isShowing) return;
  const { frame, moves } = tree.current;
  showScores();
  showSides(frame, { black: tree.game.black, white: tree.game.white });
  showMoves();
  showBook(tree.current, play);
  byId("review").hidden = !review;
  review?.show();
  button("play-on").disabled = frame.margin !== null;
  announce(
    moves.length > 0 && `Move ${moves.length}: ${frame.last}.`,
    frame.passed && `${capital(frame.passed)} passes.`,
    frame.margin === null ? `${capital(frame.turn)} to move.` : resultOf(frame, (side) => `${capital(side)} wins`),
  );
}

/** Gives the engine its next job: the review if that is under way, and then the scores here. */
async function think() {
  if (!isShowing || isReviewing) return;
  if (review && !review.isDone) {
    isReviewing = true;
    await review.run(show).finally(() => (isReviewing = false));
    return think();
  }
  const node = tree.current;
  if (!input("live").checked || document.hidden || node.frame.margin !== null) return cancel();
  const pass = /** @type {Fields[]} */ ([]);
  await search(tree.lineTo(node), ["hint all level max infinite"], (fields) => {
    pass[Number(fields.rank) - 1] = fields;
    if (fields.rank !== fields.of) return;
    ranking = [...pass];
    showScores();
  });
}

let addressTimer = 0;

function refresh() {
  ranking = [];
  show();
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  const address = linkTo(tree.shownGame, tree.current.moves.length);
  byId("to-analyse", HTMLAnchorElement).href = address;
  addressTimer = window.setTimeout(() => isShowing && history.replaceState(null, "", address), 100);
  think().catch(alertOf);
}

/** @param {Node | undefined} node */
function visit(node) {
  if (!node) return;
  tree.visit(node);
  refresh();
}

/** @param {string} square */
function play(square) {
  queue(async () => tree.current.frame.legal.includes(square) && (await tree.play(square), refresh()));
}

function startReview() {
  review = new Review(tree, (node) => queue(() => visit(node)));
  cancel();
  refresh();
}

/** @param {Game} game */
async function take(game, discs = Infinity) {
  tree = await Tree.of(game);
  review = undefined;
  byId("pick").hidden = true;
  if (isShowing) cancel();
  visit(tree.mainLine[Math.min(discs, game.moves.length)]);
}

/** Goes to the analysis of a game, and rejects if the game is not legal. @param {Game} game */
export async function analyse(game, discs = Infinity) {
  await take(game, discs);
  location.hash = linkTo(game, discs);
}

/** The position that is shown. */
export const currentFrame = () => tree?.current.frame;

function playOn() {
  playFrom(positionOf(tree.current.frame), tree.current.frame.turn);
  location.hash = "#play";
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  first: () => visit(tree.root),
  back: () => visit(tree.current.parent),
  forward: () => visit(tree.current.chosen),
  last: () => visit(tree.shownLine.at(-1)),
  "last-mistake": () => visit(review?.mistake(-1)),
  "next-mistake": () => visit(review?.mistake(1)),
  "to-game": () => (tree.returnToGame(), refresh()),
  "start-review": startReview,
  retry: playOn,
  "play-on": playOn,
};
const act = (/** @type {string} */ id) => () => queue(() => tree && ACTIONS[id]());

for (const id of Object.keys(ACTIONS)) button(id).onclick = act(id);
button("review-game").onclick = () => queue(async () => (await analyse(await pastPlacing(currentGame()), 0), startReview()));
input("live").onchange = () => queue(refresh);
document.addEventListener("visibilitychange", () => isShowing && tree && think().catch(alertOf));
setUpExchange(analyse, () => tree.shownGame);

/** @type {import("./main.js").Page} */
export const page = {
  enter(query) {
    queue(async () => {
      isShowing = true;
      try {
        const { game, discs } = linked(query);
        const isKnown = tree && linkTo(game, discs) === linkTo(tree.shownGame, tree.current.moves.length);
        return isKnown ? refresh() : await take(game, discs);
      } catch (fault) {
        alertOf(fault);
        return tree ? refresh() : take(linked(new URLSearchParams()).game);
      }
    });
  },
  leave() {
    isShowing = false;
  },
  onSquare: play,
  keys: {
    ...CURSOR_KEYS,
    arrowleft: act("back"),
    arrowright: act("forward"),
    backspace: act("back"),
    home: act("first"),
    end: act("last"),
    "[": act("last-mistake"),
    "]": act("next-mistake"),
  },
};
