// The list of games in the library or in a file, which can be searched by player and by position.

import { add } from "../../drawing/elements.js";
import { button, byId, capital, counted, download, input, select, write } from "../common/dom.js";
import { convert, fileOf, listGames } from "../common/files.js";
import { addGame, allEntries, removeEntry } from "../common/library.js";
import { confirm, notify, showError } from "../common/notices.js";
import { addressOf, navigate } from "../common/router.js";
import { otherSide } from "../common/rules.js";

/** @import { Listed } from "../common/files.js" */
/** @import { GameRecord } from "../common/library.js" */
/** @typedef {{ blob: Blob, games: (Listed & { id?: string })[] }} Source a file and its games, of which the library's have ids */

/** A browser takes long to lay out thousands of rows, so they come this many at a time. */
const PAGE = 50;
const ENDINGS = /** @type {Record<string, string | undefined>} */ ({
  resign: "resigned",
  timeout: "lost on time",
  crash: "forfeited",
  illegal: "forfeited",
});

let files = /** @type {Source[]} */ ([]);
let rowsShown = PAGE;
/** The game and the position on the board. */
let shown = { id: "", position: "" };
/** Counts the searches, so that the answer to an earlier one is dropped. */
let searches = 0;

/** @param {GameRecord} record */
export function resultText({ margin, termination = "", winner = margin ? (margin > 0 ? "black" : "white") : "" }) {
  if (!winner) return margin === 0 ? "Drawn" : "";
  const ending = ENDINGS[termination];
  return ending ? `${capital(otherSide(winner))} ${ending}` : `${capital(winner)} ${margin ? `+${Math.abs(margin)}` : "won"}`;
}

/** @param {GameRecord} record */
function titleOf({ black, white, moves, start }) {
  if (black || white) return `${black || "Black"} – ${white || "White"}`;
  return start ? "From a set-up position" : moves.slice(0, 16).replace(/..\B/g, "$& ") || "No moves";
}

const folded = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const discsOn = (/** @type {string} */ position) => position.slice(0, 64).replaceAll("-", "").length;

/** @returns {Source} */
function library() {
  const games = allEntries().map(({ id, record }, at) => ({ id, record, number: at + 1, warnings: [] }));
  return { blob: fileOf(games.map(({ record: { start, moves } }) => ({ start, moves }))), games };
}

/** Opens a listed game, at its end or after so many moves. @param {Listed & { id?: string }} game @param {number} [discs] */
export function openGame({ id, record, warnings }, discs) {
  if (!record) return;
  navigate(addressOf("analyse", { moves: record.moves, at: discs?.toString(), id: id ?? addGame(record) }));
  if (warnings.length) notify(warnings.join("\n"));
}

/** @param {string} id @param {GameRecord} record */
async function removeGame(id, record) {
  if (!(await confirm("Delete this game?", `${titleOf(record)}: its variations, comments and review go too.`, "Delete"))) return;
  removeEntry(id);
  if (id === shown.id) navigate("#analyse?id=new");
  refreshList();
}

/** @param {Source["games"][number]} game */
function addRow(game) {
  const { id, record, error } = game;
  const row = add(byId("game-rows"), "li", "");
  if (!record) return void add(row, "span", "bad", capital(error ?? ""));
  const pick = add(row, "button", "game");
  add(pick, "span", "players", titleOf(record));
  add(pick, "span", "outcome", resultText(record));
  const extras = record.variations && counted(record.variations.length, "variation");
  add(pick, "span", "faint", [record.event, record.date, counted(record.moves.length / 2, "move"), extras].filter(Boolean).join(" · "));
  if (id === shown.id) pick.setAttribute("aria-current", "true");
  const sought = () => discsOn(shown.position) - (record.start ? discsOn(record.start) : 4);
  pick.onclick = () => openGame(game, input("by-position").checked ? sought() : undefined);
  if (!id) return;
  Object.assign(add(row, "button", "quiet", "✕"), { ariaLabel: `Delete ${titleOf(record)}`, onclick: () => removeGame(id, record) });
}

/** The games of a source that reach the position on the board. @param {Source} source */
async function reaching({ blob, games }) {
  const numbers = new Set((await listGames(blob, {}, shown.position)).map(({ number }) => number));
  return games.filter(({ number }) => numbers.has(number));
}

async function search() {
  const own = ++searches;
  const isLibrary = select("source").value === "library";
  const sources = isLibrary ? [library()] : files;
  const words = folded(input("by-player").value).split(/[\s,]+/).filter(Boolean);
  const lists = input("by-position").checked ? await Promise.all(sources.map(reaching)) : sources.map(({ games }) => games);
  if (own !== searches) return;
  const fits = (/** @type {Listed} */ { record }) => {
    const names = words.length ? folded(`${record?.black ?? ""} ${record?.white ?? ""}`) : "";
    return words.every((word) => names.includes(word));
  };
  const [found, all] = [lists.flat().filter(fits), sources.flatMap(({ games }) => games)];
  const bad = all.filter(({ error }) => error).length;
  const total = counted(all.length, "game") + (bad ? `, ${bad} unreadable` : "");
  write("game-count", found.length < all.length ? `${found.length} of ${total}` : total);
  const rows = byId("game-rows");
  const { scrollTop } = rows;
  rows.replaceChildren();
  found.slice(0, rowsShown).forEach(addRow);
  if (!found.length) add(rows, "li", "faint", all.length ? "No game matches." : "Games that you play or analyse are kept here.");
  if (found.length > rowsShown) add(add(rows, "li", ""), "button", "link", "Show more").onclick = () => ((rowsShown += PAGE), refreshList());
  rows.scrollTop = scrollTop;
  button("save-library").hidden = !isLibrary || !all.length;
}

export function refreshList() {
  if (!byId("games").hidden) search().catch(showError);
}

/** Tells the list what the board shows. @param {string} id @param {string} position */
export function followBoard(id, position) {
  const matters = select("source").value === "library" || (input("by-position").checked && position !== shown.position);
  shown = { id, position };
  if (matters) refreshList();
}

/** @param {boolean} isOpen */
function showList(isOpen) {
  byId("games").hidden = !isOpen;
  button("open-games").ariaExpanded = String(isOpen);
  [rowsShown, byId("game-rows").scrollTop] = [PAGE, 0];
  refreshList();
  if (isOpen) byId("games").scrollIntoView({ block: "nearest" });
}

/** Shows the games of some files. @param {string} name @param {Source[]} sources */
export function showFiles(name, sources) {
  files = sources;
  Object.assign(byId("file-source"), { hidden: false, textContent: name });
  [select("source").value, input("by-player").value, input("by-position").checked] = ["file", "", false];
  showList(true);
}

button("open-games").onclick = () => showList(Boolean(byId("games").hidden));
button("close-games").onclick = () => showList(false);
select("source").onchange = input("by-player").oninput = input("by-position").onchange = () => showList(true);
button("save-library").onclick = () =>
  convert(allEntries().map(({ record }) => record), "pgn").then(({ text }) => download("reversi-games.pgn", text), showError);
