// The page of a running match. The server sends it updates, and it keeps the finished games, so that
// they can still be opened after the server has gone.

import { gameBrowser, linkCrosstable } from "#pages/games.js";
import { pageData } from "#pages/viewer.js";
import { drawBoard } from "#views/board.js";
import { add, byId } from "#views/elements.js";

/**
 * @typedef {import("#pages/games.js").Game} Game
 * @typedef {{ players: string[], cells: string, last?: string }} Board
 * @typedef {{ standings: string[][], crosstable: string[][], pairings: string[][] | null, notes: string[] }} Tables
 * @typedef {{ id: string, phase: "playing" | "ended" | "decided" | "interrupted", done: number, total: number | null }} Progress
 * @typedef {Progress & { tables: Tables | null, boards: (Board | null)[], finished: Game[], dropped: number[] }} Update
 */

const RECONNECT_TIME = 1000;
/** Between the boards, in pixels, as in the style. */
const BOARD_GAP = 12;
/** @type {{ id: string, players: string[], files: string[], maxGames: number }} */
const match = pageData();
const browser = gameBrowser(match);
/** @type {ReturnType<typeof addBoard>[]} */
const boards = [];
/** @type {Game[]} */
let finishedGames = [];
let isPlaying = true;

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
    texts.forEach((text, column) => {
      const cell = row.cells[column] ?? add(row, at ? "td" : "th", column ? "" : "left");
      setText(cell.firstElementChild ?? cell, text);
    });
  });
  return table;
}

/** @param {Tables} tables */
function showTables({ standings, crosstable, pairings, notes }) {
  showTable("standings", standings);
  linkCrosstable(showTable("crosstable", crosstable), match.players);
  showTable("pairings", pairings ?? []);
  notes.forEach((note, at) => setText(byId("forfeits").children[at] ?? add(byId("forfeits"), "p", ""), note));
}

function addBoard() {
  const figure = add(byId("boards"), "figure", "");
  const sides = [0, 1].map(() => add(figure, "p", "")).map((line) => [add(line, "span", "", " "), add(line, "span", "", "0")]);
  return { figure, sides, picture: drawBoard(figure) };
}

/** Makes the boards as large as they can be, with all of them on the first screen. */
function fitBoards() {
  if (!boards.length) return;
  const area = byId("boards");
  const height = Math.max(innerHeight - (area.getBoundingClientRect().top + scrollY) - BOARD_GAP, innerHeight / 2);
  const caption = [...boards[0].figure.querySelectorAll("p")].reduce((sum, line) => sum + line.offsetHeight, 0);
  const share = (/** @type {number} */ length, /** @type {number} */ count) => (length + BOARD_GAP) / count - BOARD_GAP;
  const sizes = boards.map((_, at) => Math.min(share(area.clientWidth, at + 1), share(height, Math.ceil(boards.length / (at + 1))) - caption));
  area.style.setProperty("--size", `${Math.floor(Math.max(...sizes)) - 1}px`);
}

/** Each worker keeps its place between games, so that the others' boards stay still. @param {(Board | null)[]} playing */
function showBoards(playing) {
  const hasNew = boards.length < playing.length;
  while (boards.length < playing.length) boards.push(addBoard());
  playing.forEach((board, at) => {
    const { figure, sides, picture } = boards[at];
    figure.style.visibility = board ? "" : "hidden";
    if (!board) return;
    const { players, cells, last } = board;
    sides.forEach(([name, discs], side) => {
      setText(name, `${["Black", "White"][side]}: ${players[side]}`);
      setText(discs, String(cells.split("XO"[side]).length - 1));
    });
    if (picture.element.dataset.board !== cells) picture.show({ cells, last });
  });
  if (hasNew) fitBoards();
}

/** @param {Progress} progress */
function describeProgress({ phase, done, total }) {
  const games = total === null || phase === "decided" ? `${done} games` : `${done} of ${total} games`;
  return {
    playing: `Played: ${games}.`,
    ended: `The match has ended after ${games}.`,
    decided: `The test was decided after ${games}.`,
    interrupted: `The match was interrupted after ${games}. This page will follow it if it is resumed.`,
  }[phase];
}

/** @param {Update} update */
function showUpdate(update) {
  const { phase, done, total, tables, finished, dropped } = update;
  isPlaying = phase === "playing";
  setText(byId("state"), describeProgress(update));
  Object.assign(byId("progress"), { hidden: total === null, max: (phase === "decided" ? done : total) || 1, value: done });
  if (tables) showTables(tables);
  // It keeps its room, so that nothing below it moves under the pointer.
  byId("playing").style.visibility = isPlaying ? "" : "hidden";
  boards.forEach(({ figure }) => isPlaying || (figure.style.visibility = "hidden"));
  showBoards(update.boards);
  if (!finished.length && !dropped.length) return;
  // Dropping the oldest games moves the rows, so it waits until the pointer has left them.
  const limit = match.maxGames * (byId("games").matches(":hover") ? 10 : 1);
  finishedGames = finishedGames.concat(finished).filter((game) => !dropped.includes(game.index)).slice(-limit);
  browser.setGames(finishedGames);
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/updates`);
  let isFirst = true;
  socket.onmessage = ({ data }) => {
    /** @type {Update} */
    const update = JSON.parse(data);
    // A match that is resumed, or another on the same port, begins afresh.
    if (update.id !== match.id) return location.reload();
    if (isFirst && !isPlaying) return;
    if (isFirst) finishedGames = [];
    isFirst = false;
    showUpdate(update);
  };
  socket.onclose = () => {
    if (isPlaying) setText(byId("state"), "The match has stopped. This is how it stood, and this page will follow it if it is resumed.");
    reconnect();
  };
}

/** Browsers hold back WebSockets that keep failing, so it asks for the page until a server answers. */
function reconnect() {
  setTimeout(() => fetch("/", { method: "HEAD" }).then(connect, reconnect), RECONNECT_TIME);
}

byId("title").textContent = document.title;
addEventListener("resize", fitBoards);
connect();
