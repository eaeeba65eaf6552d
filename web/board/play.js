// Playing a game. A mode is an opponent, a colour and a start, and each has a game in progress.

import { alertOf, button, byId, capital, download, input, inTurn, select, signed, write } from "./dom.js";
import { CURSOR_KEYS } from "./keys.js";
import { ABANDONED, addResult, recordAgainst } from "./records.js";
import { frameOf, framesOf, otherSide, recordOf, squaresOf } from "./rules.js";
import { announce, resultOf, showBoard, showSides } from "./stage.js";
import { choose, load, onChange, remove, save, setAside, settings } from "./store.js";
import { cancel, discsOf, search } from "./thinker.js";

/** @import { Frame, Game } from "./rules.js" */

const TWO_PLAYERS = "two";
const HINT = "hint level 10";
/** The least time before the computer's move shows, in which the person's discs turn. */
const REPLY_DELAY = 600;
/** A tab that learns of a move from another leaves it this long to reply. */
const OTHER_TAB_DELAY = 3000;
const CONFIRM_TIME = 4000;

const range = (/** @type {number} */ last) => Array.from({ length: last }, (_, at) => String(at + 1));
const OPPONENTS = {
  Classic: ["easy", "medium", "hard", TWO_PLAYERS],
  "A ladder for people": range(20).map((skill) => `skill-${skill}`),
  "Full strength": ["max", ...range(60)],
  "For comparison": ["random", "minmax", "negamax", "alphabeta"],
};

const newGame = () => ({ id: `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`, moves: "", assisted: false, hurried: false });

const queue = inTurn();
let game = newGame();
/** Before each move, and now. */
let frames = /** @type {Frame[]} */ ([]);
let isShowing = false;
/** Counts the changes, so that an answer to an earlier state is dropped. */
let changes = 0;
let confirmTimer = 0;

const nameOf = (/** @type {string} */ level) =>
  level === TWO_PLAYERS ? "Two players" : Number(level) ? `Level ${level}` : capital(level.replace("-", " "));
const isAlone = () => settings.level !== TWO_PLAYERS;
const isHuman = (/** @type {string} */ side) => !isAlone() || side === settings.color;
const subject = (/** @type {string} */ side) => (!isAlone() ? capital(side) : isHuman(side) ? "You" : nameOf(settings.level));
const line = () => ({ start: settings.start === "own" ? settings.ownStart : settings.start, moves: squaresOf(game.moves) });
const key = () => `game.${isAlone() ? `${settings.level}-as-${settings.color}` : "two-players"}.${line().start}`;
const now = () => frames[frames.length - 1];
const searchNow = (/** @type {string[]} */ ...commands) => search({ ...line(), passed: now().passed }, commands);
const isOver = () => now().margin !== null;
const lastHumanMove = () => frames.slice(0, -1).findLastIndex(({ turn }) => isHuman(turn));
const isInProgress = () => !isOver() && lastHumanMove() >= 0;

function unrankedBecause() {
  if (settings.start === "own") return "set-up position";
  return game.assisted ? "undo or hint" : game.hurried || settings.movetime ? "time limit" : "";
}
const isRanked = () => isAlone() && !unrankedBecause();

/** @returns {Game} */
export const currentGame = () => ({ ...line(), black: subject("black"), white: subject("white") });

function showRecord() {
  byId("record").hidden = !isAlone();
  const { title, next, ...counts } = recordAgainst(settings.level);
  write("record-heading", `Against ${nameOf(settings.level)}`);
  for (const [id, count] of Object.entries(counts)) write(id, id === "best" ? signed(count, 0) : count);
  const unranked = unrankedBecause() && `This game is unranked: ${unrankedBecause()}.`;
  write("title", [title && `Your title: ${title}.`, next && `Win by ${next[1]} for ${next[0]}.`, unranked].filter(Boolean).join(" "));
}

/** @param {string} [news] @param {string} [better] */
function show(news, better) {
  if (!isShowing) return;
  const frame = now();
  const waits = !isOver() && isHuman(frame.turn);
  showBoard({ ...frame, legal: waits ? frame.legal : [], hidesDots: !settings.dots, better });
  showSides(frame, { black: subject("black"), white: subject("white") });
  const mover = frames.at(-2)?.turn;
  const prompt = !waits ? `${subject(frame.turn)} is thinking…` : isAlone() ? "Your move." : `${capital(frame.turn)} to move.`;
  announce(
    mover && !isOver() && `${subject(mover)} played ${frame.last}.`,
    frame.passed && `${subject(frame.passed)} had no move and passed.`,
    isOver() && resultOf(frame, (side) => `${subject(side)} ${subject(side) === "You" ? "win" : "wins"}`),
    news ?? (!isOver() && prompt),
  );
  button("undo").disabled = lastHumanMove() < 0;
  button("hint").disabled = !waits;
  button("review-game").disabled = button("save-game").disabled = game.moves.length <= (settings.start === "empty" ? 8 : 0);
  for (const name of /** @type {const} */ (["level", "color", "start", "movetime"])) select(name).value = String(settings[name]);
  select("color").disabled = select("movetime").disabled = !isAlone();
  byId("own-start").hidden = !settings.ownStart;
  input("dots").checked = settings.dots;
  showRecord();
}

function disarm() {
  clearTimeout(confirmTimer);
  confirmTimer = 0;
  button("new").classList.remove("armed");
  write("new", "New game");
}

/** Shows a changed game, and sets the computer thinking if it has the turn. @param {string} [news] */
function proceed(news, wait = 0) {
  const own = ++changes;
  disarm();
  if (!isShowing) return;
  cancel();
  show(news);
  if (isOver() || isHuman(now().turn)) return;
  const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));
  const reply = async () => {
    if (wait) await pause(wait);
    if (own !== changes) return;
    const go = settings.movetime ? `go movetime ${settings.movetime}` : "go";
    const [answer] = await Promise.all([searchNow(`level ${settings.level}`, go), pause(REPLY_DELAY)]);
    if (answer) queue(() => own === changes && place(answer.move, settings.movetime > 0));
  };
  reply().catch((fault) => {
    alertOf(fault);
    if (own === changes) show("The computer gave no move. Click the board to ask again.");
  });
}

function store() {
  if (isOver() || (game.moves === "" && !game.assisted)) remove(key());
  else save(key(), game);
}

/** Takes up the mode's saved game. */
async function resume(wait = 0) {
  const saved = load(key(), newGame());
  game = saved ?? newGame();
  try {
    frames = await framesOf(line());
  } catch (fault) {
    if (!(fault instanceof Error && "code" in fault)) throw fault;
    if (saved) setAside(key());
    else choose({ start: "start", ownStart: "" });
    return resume();
  }
  proceed(undefined, wait);
}

/** Whether another tab has played on in this mode, and this one has not heard yet. */
function isBehind() {
  const saved = load(key(), game);
  return saved !== undefined && (saved.id !== game.id || saved.moves !== game.moves);
}

/** @param {string} square */
async function place(square, hurried = false) {
  const frame = await frameOf({ ...line(), moves: [...line().moves, square] });
  if (isBehind()) return resume(OTHER_TAB_DELAY);
  frames.push(frame);
  game = { ...game, moves: game.moves + square, hurried: game.hurried || hurried };
  store();
  if (frame.margin === null) return proceed();
  const before = recordAgainst(settings.level);
  if (isRanked()) addResult(settings.level, game.id, settings.color === "black" ? frame.margin : -frame.margin);
  const { best, title } = recordAgainst(settings.level);
  proceed(title !== before.title ? `You are now ${title}!` : best > before.best ? "Your best yet!" : undefined);
}

/** @param {string} square */
function press(square) {
  if (isOver()) return show("Press Enter or New game for another.");
  if (!isHuman(now().turn)) return byId("alert").hidden ? undefined : (alertOf(), proceed());
  return now().legal.includes(square) ? place(square) : show(`${square} is not a legal move.`);
}

function undo() {
  const discs = lastHumanMove();
  if (discs < 0) return show("There is no move to take back.");
  const taken = line().moves[discs];
  game = { ...game, moves: game.moves.slice(0, 2 * discs), assisted: true };
  frames.length = discs + 1;
  store();
  proceed(`Took back ${taken}.`);
}

function hint() {
  if (isOver() || !isHuman(now().turn)) return show("Hints come on your turn.");
  if (settings.start === "empty" && frames.length <= 4) return show("Hints begin once the centre is full.");
  const own = changes;
  show("Looking for a hint…");
  const advise = (/** @type {Record<string, string> | undefined} */ best) => {
    if (!best || own !== changes) return;
    game = { ...game, assisted: true };
    store();
    const discs = signed(discsOf(best), 0);
    show(`Hint: ${best.move} (${best.exact === "true" ? `${discs} with perfect play` : `about ${discs} discs`}).`, best.move);
  };
  searchNow(HINT).then(advise, alertOf);
}

function startAgain() {
  if (isInProgress() && !confirmTimer) {
    confirmTimer = window.setTimeout(() => (disarm(), show()), CONFIRM_TIME);
    button("new").classList.add("armed");
    write("new", "Give up?");
    return show(`${isRanked() ? "Leaving this game counts as a loss." : "This game is not finished."} Press again for a new one.`);
  }
  if (isInProgress() && isRanked()) addResult(settings.level, game.id, ABANDONED);
  game = newGame();
  frames.length = 1;
  store();
  proceed();
}

/** @param {Partial<typeof settings>} change */
function changeMode(change) {
  choose(change);
  return resume();
}

/** Has the next visit start a game from this position. @param {string} position @param {string} color */
export function playFrom(position, color) {
  choose({ start: "own", ownStart: position, color });
  remove(key());
}

/** Each waits for the ones before, and for the first position. @param {() => unknown} task */
const act = (task) => () => queue(() => (frames.length ? task() : resume()));
const toggleDots = act(() => (choose({ dots: !settings.dots }), show()));
const exportGame = act(async () => download("reversi.ggf", await recordOf(currentGame(), "ggf")));

for (const [label, levels] of Object.entries(OPPONENTS)) {
  const group = select("level").appendChild(Object.assign(document.createElement("optgroup"), { label }));
  group.append(...levels.map((level) => new Option(nameOf(level), level)));
}
for (const name of ["level", "color", "start", "movetime"]) {
  select(name).onchange = () => {
    const { value } = select(name);
    queue(() => (name === "movetime" ? (choose({ movetime: Number(value) }), proceed()) : changeMode({ [name]: value })));
  };
}
input("dots").onchange = toggleDots;
button("new").onclick = act(startAgain);
button("undo").onclick = act(undo);
button("hint").onclick = act(hint);
button("save-game").onclick = exportGame;
onChange((changed) => isShowing && queue(() => (changed === key() ? resume(OTHER_TAB_DELAY) : showRecord())));
// After the end, Enter and Space start the next game, and a stray click does not.
byId("stage").addEventListener("keydown", (event) => {
  if (!isShowing || !["Enter", " "].includes(event.key) || !frames.length || !isOver()) return;
  event.preventDefault();
  act(startAgain)();
});

let shownKey = "";
const pressOrRestart = act(() => (isOver() ? startAgain() : CURSOR_KEYS.enter()));

/** @type {import("./main.js").Page} */
export const page = {
  enter() {
    isShowing = true;
    // A finished game is no longer saved, but should still be there after a look at its review.
    queue(() => (frames.length && isOver() && shownKey === key() && settings.start !== "own" ? proceed() : resume()));
  },
  leave() {
    [isShowing, shownKey] = [false, key()];
    changes++;
  },
  onSquare: (square) => act(() => press(square))(),
  keys: {
    ...CURSOR_KEYS,
    ...Object.fromEntries(["z", "u", "backspace", "ctrl+z"].map((name) => [name, act(undo)])),
    enter: pressOrRestart,
    " ": pressOrRestart,
    h: act(hint),
    m: toggleDots,
    n: act(startAgain),
    e: exportGame,
    c: act(() => changeMode({ color: otherSide(settings.color) })),
    l: act(() => changeMode({ level: OPPONENTS.Classic[(OPPONENTS.Classic.indexOf(settings.level) + 1) % OPPONENTS.Classic.length] })),
  },
};
