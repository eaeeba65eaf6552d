// The list of games beside a board, for the report and the live page. The address keeps the game, as
// in report.html#12, or chooses games, as in report.html#player=ada&opponent=ben.

import { drawNotes } from "#pages/notes.js";
import { boardViewer, isFreeKey } from "#pages/viewer.js";
import { add, byId } from "#views/elements.js";
import { describeResult, explainResult, isForfeit } from "#views/result.js";
import { counted } from "#views/words.js";

/**
 * @typedef {Record<"index" | "file" | "margin", number> & Record<"black" | "white" | "moves", string>} Facts
 * @typedef {import("#views/result.js").Result & Facts & { part?: number, start?: string, notes?: import("#pages/notes.js").Note[] }} Game
 * @typedef {[own: string, other: string, margin: number]} Side
 */

// A browser takes seconds to lay out a list of many thousands.
const PAGE = 250;

const gameKey = (/** @type {Game} */ game) => (game.part ? `${game.part}:${game.index}` : `${game.index}`);
// The result comes first, since a narrow screen cuts off the end.
const gameLabel = (/** @type {Game} */ game) => `${gameKey(game)}. ${describeResult(game)}: ${game.black} v ${game.white}`;
const describeGame = (/** @type {Game} */ game) =>
  `Game ${gameKey(game)}. Black is ${game.black}, White is ${game.white}. ${describeResult(game)}. ${explainResult(game)}`;

/**
 * Makes each name and each cell of a crosstable a link to its games. The last columns are the opponents'.
 * @param {HTMLTableElement} table @param {string[]} players in the order of the rows
 */
export function linkCrosstable(table, players) {
  /** @param {HTMLTableCellElement} cell @param {Record<string, string>} choice */
  function link(cell, choice) {
    const text = cell.textContent;
    if (cell.firstElementChild || ["", "."].includes(text)) return;
    cell.replaceChildren();
    Object.assign(add(cell, "a", "", text), { href: `#${new URLSearchParams(choice)}`, title: Object.values(choice).join(" against ") });
  }
  players.forEach((player, row) => {
    const cells = [...table.rows[row + 1].cells];
    link(cells[0], { player });
    cells.slice(-players.length).forEach((cell, column) => link(cell, { player, opponent: players[column] }));
  });
}

/** @param {{ players: string[], files: string[] }} match */
export function gameBrowser({ players, files }) {
  const [list, player, outcome, opponent] = ["games", "player", "outcome", "opponent"].map((id) => byId(id, HTMLSelectElement));
  const viewer = boardViewer(byId("viewer"), showNote);
  const opening = (/** @type {Game} */ game) => game.moves.length / 2 - (game.notes?.length ?? 0);
  let games = /** @type {Game[]} */ ([]);
  /** The games that the menus ask for, and the place among them of the first in the list. */
  let [found, first] = [games, 0];
  /** @type {Game | undefined} */
  let current;
  /** @type {(at: number) => void} */
  let markNote = () => {};
  /** Whether the address has yet to be followed, since its game may still be on its way. */
  let hasLink = true;

  /** With no player chosen, a result is Black's. @param {Game} game */
  function fits(game) {
    /** @type {Side[]} */
    const sides = [[game.black, game.white, game.margin], [game.white, game.black, -game.margin]];
    return sides.slice(0, player.value || opponent.value ? 2 : 1).some(([own, other, margin]) =>
      [own, ""].includes(player.value) &&
      [other, ""].includes(opponent.value) &&
      { "": true, won: margin > 0, drawn: margin === 0, lost: margin < 0, forfeit: isForfeit(game) }[outcome.value]);
  }

  function search() {
    const labels = player.value || opponent.value ? { won: "Won", lost: "Lost" } : { won: "Black won", lost: "White won" };
    for (const option of outcome.options) {
      if ((option.value === "won" || option.value === "lost") && option.text !== labels[option.value]) option.text = labels[option.value];
    }
    found = games.filter(fits);
  }

  /** @param {number} discs */
  function showNote(discs) {
    if (!current) return;
    const at = discs - opening(current) - 1;
    const note = current.notes?.[at];
    markNote(at);
    if (!note) return void (byId("note").textContent = "No player has moved yet.");
    const [mover, ms, score, depth, nodes] = note;
    const told = [[ms, `${ms} ms`], [score, `score ${Number(score) > 0 ? "+" : ""}${score}`], [depth, `depth ${depth}`], [nodes, `${nodes} nodes`]];
    const figures = told.filter(([value]) => value !== null).map(([, text]) => text);
    byId("note").textContent = `${mover ? current.white : current.black}: ${figures.join(", ")}`;
  }

  /** Rows that are right already are left alone, so that new games do not disturb the user. */
  function showList() {
    const page = found.slice(first, first + PAGE);
    page.forEach((game, at) => {
      if (list.options[at]?.value !== gameKey(game)) list.options[at] = new Option(gameLabel(game), gameKey(game));
    });
    list.options.length = page.length;
    const selected = current ? gameKey(current) : "";
    if (list.value !== selected) list.value = selected;
    const total = counted(found.length, "game");
    const shown = found.length > PAGE ? `${first + 1} to ${first + page.length} of ${total}` : total;
    byId("count").textContent = found.length ? shown : games.length ? "No game matches." : "No game has ended yet.";
    for (const [id, next] of Object.entries({ earlier: found[first - PAGE], later: found[first + PAGE] })) {
      Object.assign(byId(id), { hidden: found.length <= PAGE, disabled: !next, onclick: () => pick(next) });
    }
  }

  /** Shows a game of those found, or none, with its page of the list. @param {Game | undefined} game */
  function show(game) {
    const [place, isNew] = [game ? found.indexOf(game) : 0, game !== current];
    [current, first] = [game, place - (place % PAGE)];
    showList();
    byId("shown").hidden = !game;
    if (!game || !isNew) return;
    byId("notice").hidden = true;
    byId("notes").hidden = !game.notes;
    markNote = game.notes ? drawNotes(byId("graph", SVGSVGElement), game.notes, (at) => viewer.go(opening(game) + at + 1)) : () => {};
    viewer.load(game.moves, game.start);
    byId("game").textContent = describeGame(game);
    byId("review").hidden = !files[game.file];
    byId("command").textContent = `reversi analyze ${files[game.file]} --index ${game.index}`;
  }

  /** Shows a game that the user has asked for, and keeps it in the address. @param {Game | undefined} game */
  function choose(game) {
    hasLink = false;
    show(game);
    history.replaceState(null, "", game ? `#${gameKey(game)}` : location.pathname + location.search);
  }

  /** @param {Game | undefined} game */
  function pick(game) {
    choose(game);
    viewer.reveal();
  }

  /** @param {boolean} scrolls */
  function followLink(scrolls) {
    const wanted = location.hash.slice(1);
    const choice = new URLSearchParams(wanted);
    if (choice.has("player")) {
      [player.value, outcome.value, opponent.value] = [choice.get("player") ?? "", "", choice.get("opponent") ?? ""];
      search();
      choose(found[0]);
      return byId("browser").scrollIntoView();
    }
    const game = games.find((it) => gameKey(it) === wanted);
    if (game && !fits(game)) player.value = outcome.value = opponent.value = "";
    search();
    hasLink = Boolean(wanted) && !game;
    show(wanted ? game : found[0]);
    Object.assign(byId("notice"), { hidden: !hasLink, textContent: `Game ${wanted} is not in this page.` });
    if (wanted && scrolls) byId(game ? "shown" : "notice").scrollIntoView();
  }

  /** @param {Game[]} all */
  function setGames(all) {
    const isFirst = games.length === 0;
    games = all;
    if (hasLink) return followLink(isFirst);
    search();
    if (current) showList();
    else show(found[0]);
  }

  for (const name of players) for (const menu of [player, opponent]) menu.add(new Option(name, name));
  list.onchange = () => pick(found.find((game) => gameKey(game) === list.value));
  player.onchange = outcome.onchange = opponent.onchange = () => {
    search();
    choose(current && found.includes(current) ? current : found[0]);
  };
  // A browser may restore the menus after the script has run.
  window.onhashchange = window.onpageshow = () => games.length && followLink(true);
  document.addEventListener("keydown", (event) => {
    const step = { n: 1, p: -1 }[event.key.toLowerCase()];
    if (!step || !current || !isFreeKey(event, ".choices select")) return;
    event.preventDefault();
    pick(found[Math.max(0, Math.min(found.indexOf(current) + step, found.length - 1))]);
  });
  search();
  showList();
  return { setGames };
}
