// The page of a running match. It asks for the state several times a second, and keeps the finished
// games, so that they can still be opened after the match has ended.

import { drawBoard } from "../../../../web/drawing/board.js";
import { add, byId } from "../../../../web/drawing/elements.js";
import { boardViewer, pageData } from "../../../util/html/viewer.js";
import { describeGame, gameLabel } from "../results.js";

/**
 * @typedef {import("../results.js").Game} Game
 * @typedef {{ index: number, players: string[], cells: string, last?: string }} Board
 * @typedef {{ standings: string[][], crosstable: string[][], pairings: string[][] | null, notes: string[] }} Tables
 * @typedef {{ id: string, done: number, total: number, isOver: boolean, added: number, moves: number }} Progress
 * @typedef {Progress & { tables: Tables, boards: Board[], finished: Game[] }} State
 */

const POLL_TIME = 250;
/** Games that are too quick to follow are shown less often, since drawing them takes time from the match. */
const QUICK_GAMES_POLL_TIME = 1200;
const MAX_MOVES_PER_SECOND = 8;
const MAX_GAMES = 1000;
const list = byId("games", HTMLSelectElement);
const viewer = boardViewer(byId("viewer"), () => {});
/** @type {Map<string, Game>} */
const games = new Map();
/** @type {ReturnType<typeof addBoard>[]} */
const boards = [];
let known = 0;
let previous = { moves: 0, time: -Infinity };

/** Leaves an element alone unless its text changes, since laying it out takes time from the match.
 * @param {Element} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} id @param {string[][]} rows */
function showTable(id, rows) {
  const table = byId(id, HTMLTableElement);
  rows.forEach((texts, at) => {
    const row = table.rows[at] ?? table.insertRow();
    texts.forEach((text, column) => setText(row.cells[column] ?? add(row, at ? "td" : "th", column ? "" : "left"), text));
  });
}

function addBoard() {
  const figure = add(byId("boards"), "figure", "");
  const sides = [0, 1].map(() => add(figure, "p", "")).map((line) => [add(line, "span", ""), add(line, "span", "")]);
  return { figure, sides, picture: drawBoard(figure) };
}

/** @param {Board[]} playing */
function showBoards(playing) {
  while (boards.length < playing.length) boards.push(addBoard());
  while (boards.length > playing.length) boards.pop()?.figure.remove();
  playing.forEach(({ players, cells, last }, at) => {
    const { sides, picture } = boards[at];
    sides.forEach(([name, discs], side) => {
      setText(name, `${["Black", "White"][side]}: ${players[side]}`);
      setText(discs, String(cells.split("XO"[side]).length - 1));
    });
    if (picture.element.dataset.board !== cells) picture.show({ cells, last });
  });
}

/** @param {Game[]} finished */
function addGames(finished) {
  for (const game of finished) {
    games.set(String(game.index), game);
    list.prepend(new Option(gameLabel(game), String(game.index)));
  }
  for (const option of [...list.options].slice(MAX_GAMES)) {
    games.delete(option.value);
    option.remove();
  }
  if (byId("shown").hidden) openGame(location.hash.slice(1));
}

/** @param {string} index */
function openGame(index) {
  const game = games.get(index);
  if (!game) return;
  list.value = index;
  history.replaceState(null, "", `#${index}`);
  byId("shown").hidden = false;
  byId("game").textContent = describeGame(game);
  viewer.load(game.moves, game.start);
}

/** @param {State} state */
function show({ done, total, isOver, tables, boards: playing, finished, added }) {
  setText(byId("state"), `${isOver ? "The match has ended after" : "Played:"} ${done} of ${total} games.`);
  Object.assign(byId("progress"), { max: total || 1, value: done });
  showTable("standings", tables.standings);
  showTable("crosstable", tables.crosstable);
  showTable("pairings", tables.pairings ?? []);
  tables.notes.forEach((note, at) => setText(byId("notes").children[at] ?? add(byId("notes"), "p", ""), note));
  byId("playing").hidden = isOver;
  showBoards(playing);
  addGames(finished);
  known = added;
}

/** How long to wait before asking again. @param {State} state */
function pollTime({ moves, boards: playing }) {
  const now = performance.now();
  const movesPerSecond = (1000 * (moves - previous.moves)) / (now - previous.time) / (playing.length || 1);
  previous = { moves, time: now };
  return movesPerSecond > MAX_MOVES_PER_SECOND ? QUICK_GAMES_POLL_TIME : POLL_TIME;
}

async function poll() {
  /** @type {State | null} */
  const state = await fetch(`state/${known}`).then((response) => response.json()).catch(() => null);
  // A match that is resumed, or another on the same port, begins afresh.
  if (state && state.id !== pageData()) return location.reload();
  if (state) show(state);
  else setText(byId("state"), "The match has stopped. This is how it stood.");
  if (!state?.isOver) setTimeout(poll, state ? pollTime(state) : 8 * POLL_TIME);
}

byId("title").textContent = document.title;
list.onchange = () => openGame(list.value);
window.onhashchange = () => openGame(location.hash.slice(1));
poll();
