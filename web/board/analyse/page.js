// The analysis page. It opens the game that the address names, edits its tree, and saves each edit.

import { button, byId, capital, dialog, input, select, write } from "../common/dom.js";
import { CURSOR_KEYS } from "../common/keys.js";
import { addGame, onEntryChange, readEntry, saveEntry, setEntryAside } from "../common/library.js";
import { notify, showError, taskQueue } from "../common/notices.js";
import { fillOpponents, TWO_PLAYERS, YOU } from "../common/opponents.js";
import { addressOf, navigate, rewrite } from "../common/router.js";
import { positionOf } from "../common/rules.js";
import { announce, resultOf, showSides } from "../common/stage.js";
import { load, newId, save, settings } from "../common/store.js";
import { cancel, isRefusal } from "../common/thinker.js";
import { showBook } from "./book.js";
import { showExport, showShare } from "./exchange.js";
import { followBoard, refreshList, resultText } from "./game-list.js";
import { linkTo, readLink } from "./links.js";
import { showMoves } from "./move-list.js";
import { mistake, reviewMove, showReview } from "./review.js";
import { scoreMoves, showScores } from "./scores.js";
import { Tree } from "./tree.js";

/** @import { Node } from "./tree.js" */

/** The key of the address that was shown last, to which the Analyse tab returns. */
const LAST_ADDRESS = "analysis";

const queue = taskQueue();
/** @type {Tree} */
let tree;
/** The moves that the review has yet to reach. */
let unreviewed = /** @type {Node[]} */ ([]);
let isReviewing = false;
let isShowing = false;

const store = () => saveEntry(tree.id, tree.record, tree.verdicts);
const pick = (/** @type {Node} */ node) => queue(() => tree.find(node.moves) === node && visit(node));

function show() {
  if (!isShowing) return;
  const { frame, current, facts } = tree;
  const isInGame = current === tree.root || tree.mainLine.includes(current);
  showScores(tree, [], unreviewed.length ? "reviewing" : undefined);
  showSides(frame, { black: facts.black ?? "", white: facts.white ?? "" });
  showMoves(tree, pick);
  showReview(tree, unreviewed, pick);
  write("game-facts", [facts.event, facts.date, resultText({ ...facts, moves: "" })].filter(Boolean).join(" · "));
  byId("to-game").hidden = tree.shownLine.at(-1) === tree.end;
  button("first").disabled = button("back").disabled = button("remove").disabled = !current.parent;
  button("forward").disabled = button("last").disabled = current === tree.shownLine.at(-1);
  button("promote").disabled = isInGame;
  button("start-review").disabled = tree.shownLine.slice(1).every(({ verdict }) => verdict);
  button("play-on").disabled = frame.margin !== null;
  announce(
    current.parent && `${isInGame ? "Move" : "Variation, move"} ${current.moves.length}: ${frame.last}.`,
    frame.passed && `${capital(frame.passed)} passes.`,
    frame.margin === null ? `${capital(frame.turn)} to move.` : resultOf(frame, (side) => `${capital(side)} wins`),
  );
}

/** Gives the engine its next job: the review if that is under way, and then the scores here. */
async function think() {
  if (isReviewing) return;
  isReviewing = true;
  try {
    while (isShowing && unreviewed.length) {
      const [node] = unreviewed;
      if (!(await reviewMove(tree, node)) || node !== unreviewed[0]) continue;
      unreviewed.shift();
      store();
      show();
    }
  } catch (fault) {
    unreviewed = [];
    show();
    throw fault;
  } finally {
    isReviewing = false;
  }
  if (isShowing) await scoreMoves(tree);
}

/** Shows a new position or a changed tree. */
function refresh() {
  if (!isShowing) return;
  show();
  showBook(tree, play).catch(showError);
  input("comment").value = tree.current.note.comment ?? "";
  input("comment").placeholder = tree.current.parent ? `Comment on ${tree.frame.last}` : "Comment on the game";
  const address = linkTo(tree, tree.id);
  rewrite(address);
  save(LAST_ADDRESS, { address });
  followBoard(tree.id, positionOf(tree.frame));
  think().catch(showError);
}

/** @param {Node | undefined} node */
async function visit(node) {
  if (!node) return;
  await tree.visit(node);
  refresh();
}

/** @param {() => unknown} change */
async function edit(change) {
  await change();
  store();
  refresh();
}

/** @param {string} square */
function play(square) {
  queue(() => tree?.frame.legal.includes(square) && edit(() => tree.play(square)));
}

/**
 * Shows a tree with a line chosen, after so many of its moves. If the tree lacks that line, it shows the game's end.
 * @param {Tree} next @param {string[]} line
 */
async function take(next, line, discs = Infinity) {
  const last = next.find(line) ?? next.end;
  next.choose(last);
  await next.visit(next.find(last.moves.slice(0, discs)) ?? last);
  [tree, unreviewed] = [next, []];
  if (isShowing) cancel();
  refresh();
}

/** A game of the library, unless it has none with this id or the entry is damaged. @param {string} id */
async function stored(id) {
  const entry = readEntry(id);
  try {
    return entry && (await Tree.open(id, entry));
  } catch (fault) {
    if (!isRefusal(fault) && !(fault instanceof TypeError)) throw fault;
    setEntryAside(id);
  }
}

/** @param {URLSearchParams} query */
async function open(query) {
  const { id, record, line, discs } = readLink(query);
  const known = id && (await stored(id));
  if (known && known.find(line)) return take(known, line, discs);
  const linked = await Tree.open(newId(), { record, verdicts: [] });
  const isBlank = !record.start && !record.moves;
  return take((!isBlank && (await stored(addGame(record)))) || linked, line, discs);
}

async function removeMove() {
  const [{ id, record, verdicts }, line] = [tree, tree.current.moves];
  await edit(() => tree.remove());
  const undo = async () => {
    saveEntry(id, record, verdicts);
    await take(await Tree.open(id, { record, verdicts }), line);
  };
  notify(`Deleted ${line.at(-1)} and the moves after it.`, "action", { label: "Undo", run: () => queue(undo) });
}

function startReview() {
  unreviewed = tree.shownLine.slice(1).filter(({ verdict }) => !verdict);
  refresh();
}

/** @param {string} level @param {string} color */
const playFromHere = (level, color) => navigate(addressOf("play", { start: positionOf(tree.frame), level, color, again: "1" }));

function askOpponent() {
  fillOpponents(select("on-level"), settings.level);
  select("on-color").value = tree.facts.black === YOU ? "black" : tree.facts.white === YOU ? "white" : settings.color;
  dialog("play-on-dialog").showModal();
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  first: () => visit(tree.root),
  back: () => visit(tree.current.parent),
  forward: () => visit(tree.shownLine[tree.current.moves.length + 1]),
  last: () => visit(tree.shownLine.at(-1)),
  "last-mistake": () => visit(mistake(tree, -1)),
  "next-mistake": () => visit(mistake(tree, 1)),
  "to-game": () => tree.returnToGame().then(refresh),
  promote: () => edit(() => tree.promote()),
  remove: removeMove,
  "start-review": startReview,
  "new-analysis": () => navigate("#analyse?id=new"),
  "open-export": () => showExport(tree),
  "open-share": () => showShare(tree),
  "open-setup": () => navigate(addressOf("setup", { board: positionOf(tree.frame) })),
  retry: () => playFromHere(settings.level === TWO_PLAYERS ? "medium" : settings.level, tree.frame.turn),
  "play-on": askOpponent,
  "on-go": () => playFromHere(select("on-level").value, select("on-color").value),
};
const act = (/** @type {string} */ id) => () => queue(() => tree && ACTIONS[id]());

for (const id of Object.keys(ACTIONS)) button(id).onclick = act(id);
input("live").onchange = () => queue(() => tree && refresh());
input("comment").oninput = () => {
  tree.comment(tree.current, input("comment").value);
  store();
  showMoves(tree, pick);
};
input("comment").onkeydown = ({ key }) => void (["Enter", "Escape"].includes(key) && input("comment").blur());
document.addEventListener("visibilitychange", () => isShowing && tree && think().catch(showError));
// Two tabs on one game each take the other's edits, and so do not overwrite them.
onEntryChange((id) => queue(async () => {
  const changed = isShowing && id === tree?.id && (await stored(id));
  if (changed) await take(changed, tree.shownLine.at(-1)?.moves ?? [], tree.current.moves.length);
  else refreshList();
}));

/** @type {import("../main.js").Page} */
export const page = {
  enter(query) {
    isShowing = true;
    const last = () => new URLSearchParams(load(LAST_ADDRESS, { address: "" })?.address.split("?")[1]);
    queue(async () => {
      try {
        await open(query.size ? query : last());
      } catch (fault) {
        await (tree ? refresh() : open(last()));
        throw fault;
      }
      if (query.has("review")) startReview();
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
