// The Play page: what each action does to the game, and the computer's replies.

import { button, download, input, select, signed } from "../common/dom.js";
import { convert } from "../common/files.js";
import { CURSOR_KEYS } from "../common/keys.js";
import { addGame } from "../common/library.js";
import { confirm, showError, taskQueue } from "../common/notices.js";
import { fillMoreOpponents, isOpponent, TWO_PLAYERS } from "../common/opponents.js";
import { addressOf, navigate, rewrite } from "../common/router.js";
import { isPosition, otherSide } from "../common/rules.js";
import { announce } from "../common/stage.js";
import { choose, onChange, settings } from "../common/store.js";
import { cancel, discsOf, search } from "../common/thinker.js";
import { Game } from "./game.js";
import { showGame, showRecord, showSettings } from "./view.js";

/** @import { Mode } from "./game.js" */

/** The least time before the computer's move shows, in which the person's discs turn. */
const REPLY_DELAY = 600;
/** After the person has had to pass, the computer waits this long, so that the pass is noticed. */
const PASS_DELAY = 1200;
/** A tab that learns of a move from another leaves it this long to reply. */
const OTHER_TAB_DELAY = 3000;
/** The opponents that the L key goes through, as in the terminal game. */
const CYCLE = ["easy", "medium", "hard", TWO_PLAYERS];

const queue = taskQueue();
/** @type {Game} */
let game;
let isShowing = false;
/** Whether the mode came from the address, as after "Play on". It is then not made the usual one. */
let isFromAddress = false;
/** Whether the computer was asked for its move and gave none. */
let hasFailed = false;
/** Counts the changes, so that an answer to an earlier state is dropped. */
let changes = 0;

const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));
/** @param {string} [news] @param {string} [better] */
const show = (news, better) => void (isShowing && showGame(game, news, better));

/** @returns {Mode} */
function usualMode() {
  const start = settings.start === "own" ? settings.ownStart : settings.start;
  return { level: settings.level, color: settings.color, start: start === "empty" || isPosition(start) ? start : "start" };
}

/** Shows a changed game, and sets the computer thinking if it has the turn. @param {string} [news] */
function proceed(news, wait = game.now.passed ? PASS_DELAY : 0) {
  const own = ++changes;
  hasFailed = false;
  if (!isShowing) return;
  cancel();
  show(news);
  if (game.isOver || game.isHuman(game.now.turn)) return;
  const reply = async () => {
    if (wait) await pause(wait);
    if (own !== changes) return;
    const go = game.movetime ? `go movetime ${game.movetime}` : "go";
    const [answer] = await Promise.all([search(game.line, [`level ${game.mode.level}`, go]), pause(REPLY_DELAY)]);
    if (answer) queue(() => own === changes && place(answer.move).catch(onFailure));
  };
  const onFailure = (/** @type {unknown} */ fault) => {
    showError(fault);
    if (own !== changes) return;
    hasFailed = true;
    show("The computer gave no move. Click the board to ask again.");
  };
  reply().catch(onFailure);
}

/** Takes up a mode's game. If the engine cannot be reached, the game that is shown stays. @param {Mode} mode @param {number} [wait] */
async function resume(mode, wait) {
  try {
    game = await Game.open(mode);
  } catch (fault) {
    if (game && isShowing) showSettings(game);
    else if (isShowing) announce("The engine could not be started. Click the board to try again.");
    throw fault;
  }
  proceed(undefined, wait);
}

/** @param {string} square */
async function place(square) {
  if (await game.play(square)) proceed();
  else await resume(game.mode, OTHER_TAB_DELAY);
}

/** @param {string} square */
function press(square) {
  if (game.isOver) return undefined;
  if (!game.isHuman(game.now.turn)) return hasFailed && proceed();
  return game.now.legal.includes(square) ? place(square) : show(`${square} is not a legal move.`);
}

/** Asks before an action takes a game out of the record. @param {string} question @param {string} yes */
const mayUnrank = async (question, yes) =>
  !game.isRanked || game.isOver || confirm(question, "This game will then not count in your record.", yes);

async function undo() {
  if (game.lastHumanMove < 0) return show("There is no move to take back.");
  if (await mayUnrank("Take back your move?", "Take back")) proceed(`Took back ${game.undo()}.`);
}

async function hint() {
  if (game.isOver || !game.isHuman(game.now.turn)) return show("Hints come on your turn.");
  if (game.isPlacing) return show("Hints begin once the centre is full.");
  if (!(await mayUnrank("Show a hint?", "Show hint"))) return;
  const own = changes;
  show("Looking for a hint…");
  const advise = (/** @type {Record<string, string> | undefined} */ best) => {
    if (!best || own !== changes) return;
    game.markAssisted();
    const discs = signed(discsOf(best), 0);
    show(`Hint: ${best.move} (${best.exact === "true" ? `${discs} with perfect play` : `about ${discs} discs`}).`, best.move);
  };
  search(game.line, ["hint level 10"]).then(advise, (fault) => (showError(fault), own === changes && show()));
}

async function review() {
  if (!(await mayUnrank("Review before the end?", "Review"))) return;
  if (!game.isOver) game.markAssisted();
  const { record } = game;
  navigate(addressOf("analyse", { moves: record.moves, at: "0", id: addGame(record), review: "1" }));
}

async function startAgain() {
  const cost = game.isRanked ? "It will count as a loss." : "It is not finished. You will find it under Games, on the Analyse page.";
  if (game.isInProgress && !(await confirm(game.isRanked ? "Give up this game?" : "Leave this game?", cost, game.isRanked ? "Give up" : "New game"))) return;
  game.restart();
  proceed();
}

/** @param {Partial<Mode>} change */
async function changeMode(change) {
  await resume({ ...(game?.mode ?? usualMode()), ...change });
  const { level, color, start } = game.mode;
  isFromAddress &&= !change.start;
  if (!isFromAddress) choose({ level, color, start: isPosition(start) ? "own" : start });
  if (isShowing) rewrite(addressOf("play", isFromAddress ? game.mode : {}));
}

/** @param {URLSearchParams} query */
async function open(query) {
  const [start, level, color] = ["start", "level", "color"].map((name) => query.get(name) ?? "");
  const mode = { ...usualMode(), ...(isOpponent(level) && { level }), ...(["black", "white"].includes(color) && { color }) };
  isFromAddress = isPosition(start);
  if (!isFromAddress) return query.size ? changeMode(mode) : resume(mode);
  if (settings.start !== "own") choose({ ownStart: start });
  await resume({ ...mode, start });
  if (query.has("again")) (game.restart(), proceed());
  rewrite(addressOf("play", game.mode));
}

/** Each waits for the ones before, and for the first position. @param {() => unknown} task */
const act = (task) => () => queue(() => (game ? task() : open(new URLSearchParams(location.hash.split("?")[1]))));
const toggleDots = act(() => (choose({ dots: !settings.dots }), show()));
const exportGame = act(async () => download("reversi.ggf", (await convert([game.record], "ggf")).text));

/** @param {string} id @param {(value: string) => unknown} task */
function onChoice(id, task) {
  select(id).onchange = () => {
    const { value } = select(id);
    queue(() => task(value));
  };
}

fillMoreOpponents(select("more-levels"));
onChoice("level", (level) => changeMode({ level }));
onChoice("more-levels", (level) => level && changeMode({ level }));
onChoice("color", (color) => changeMode({ color }));
onChoice("start", (start) => changeMode({ start: start === "own" ? settings.ownStart : start }));
onChoice("movetime", (time) => {
  choose({ movetime: Number(time) });
  if (game) proceed(game.movetime === settings.movetime || game.isOver ? undefined : "The time limit starts with the next game.");
});
input("dots").onchange = toggleDots;
button("new").onclick = button("rematch").onclick = act(startAgain);
button("review-game").onclick = button("review-result").onclick = act(review);
button("undo").onclick = act(undo);
button("hint").onclick = act(hint);
button("save-game").onclick = exportGame;
onChange((key) => isShowing && game && queue(() => (key === game.key ? resume(game.mode, OTHER_TAB_DELAY) : showRecord(game))));

/** @type {import("../main.js").Page} */
export const page = {
  enter(query) {
    isShowing = true;
    queue(() => open(query));
  },
  leave() {
    isShowing = false;
    changes++;
  },
  onSquare: (square) => act(() => press(square))(),
  keys: {
    ...CURSOR_KEYS,
    ...Object.fromEntries(["z", "u", "backspace", "ctrl+z"].map((name) => [name, act(undo)])),
    h: act(hint),
    m: toggleDots,
    n: act(startAgain),
    e: exportGame,
    c: act(() => changeMode({ color: otherSide(game.mode.color) })),
    l: act(() => changeMode({ level: CYCLE[(CYCLE.indexOf(game.mode.level) + 1) % CYCLE.length] })),
  },
};
