// The list of games beside the board. The address keeps the game, as in report.html#12.

import { byId } from "../../../web/drawing/elements.js";
import { boardViewer, isFreeKey, pageData } from "../../util/html/viewer.js";
import { drawNotes } from "./graph.js";
import { describeGame, gameKey, gameLabel, isForfeit } from "./results.js";

/**
 * @typedef {import("./results.js").Game} Game
 * @typedef {[own: string, other: string, margin: number]} Side
 */

// A browser takes seconds to lay out a list of many thousands.
const PAGE = 250;
/** @type {{ files: string[], games: Game[] }} */
const data = pageData();
const [list, player, outcome, opponent] = ["games", "player", "outcome", "opponent"].map((id) => byId(id, HTMLSelectElement));
const viewer = boardViewer(byId("viewer"), showNote);
const opening = (/** @type {Game} */ game) => game.moves.length / 2 - (game.notes?.length ?? 0);

let found = data.games;
/** @type {Game} */
let current;
/** @type {(at: number) => void} */
let markNote = () => {};

/** Whether a game is one that the menus ask for. @param {Game} game */
function fits(game) {
  /** @type {Side[]} */
  const sides = [[game.black, game.white, game.margin], [game.white, game.black, -game.margin]];
  return sides.some(([own, other, margin]) =>
    [own, ""].includes(player.value) &&
    [other, ""].includes(opponent.value) &&
    { "": true, won: margin > 0, drawn: margin === 0, lost: margin < 0, forfeit: isForfeit(game) }[outcome.value]);
}

/** @param {number} discs */
function showNote(discs) {
  const at = discs - opening(current) - 1;
  const note = current.notes?.[at];
  markNote(at);
  if (!note) return void (byId("note").textContent = "No player has moved yet.");
  const [mover, ms, score, depth, nodes] = note;
  const told = [[ms, `${ms} ms`], [score, `score ${Number(score) > 0 ? "+" : ""}${score}`], [depth, `depth ${depth}`], [nodes, `${nodes} nodes`]];
  const figures = told.filter(([value]) => value !== null).map(([, text]) => text);
  byId("note").textContent = `${mover ? current.white : current.black}: ${figures.join(", ")}`;
}

/** Shows a game of those found, or none, with its page of the list. @param {Game | undefined} game */
function show(game) {
  const place = game ? found.indexOf(game) : -1;
  const first = place < 0 ? 0 : place - (place % PAGE);
  const page = found.slice(first, first + PAGE);
  list.replaceChildren(...page.map((it) => new Option(gameLabel(it), gameKey(it), false, it === game)));
  const total = `${found.length} game${found.length === 1 ? "" : "s"}`;
  const shown = found.length > PAGE ? `${first + 1} to ${first + page.length} of ${total}` : total;
  byId("count").textContent = found.length ? shown : "No game matches.";
  for (const [id, next] of Object.entries({ earlier: found[first - PAGE], later: found[first + PAGE] })) {
    Object.assign(byId(id), { hidden: found.length <= PAGE, disabled: !next, onclick: () => show(next) });
  }
  byId("shown").hidden = !game;
  if (!game) return;
  byId("notice").hidden = true;
  history.replaceState(null, "", `#${gameKey(game)}`);
  viewer.reveal();
  if (game === current) return;
  current = game;
  byId("notes").hidden = !game.notes;
  markNote = game.notes ? drawNotes(byId("graph", SVGSVGElement), game.notes, (at) => viewer.go(opening(game) + at + 1)) : () => {};
  viewer.load(game.moves, game.start);
  byId("game").textContent = describeGame(game);
  byId("command").textContent = `reversi analyze ${data.files[game.file]} --index ${game.index}`;
}

function search() {
  found = data.games.filter(fits);
  show(found.includes(current) ? current : found[0]);
}

function followLink() {
  found = data.games.filter(fits);
  const wanted = location.hash.slice(1);
  const game = wanted ? data.games.find((it) => gameKey(it) === wanted) : found[0];
  if (game && !found.includes(game)) {
    for (const control of [player, outcome, opponent]) control.value = "";
    found = data.games;
  }
  show(game);
  if (!wanted) return void history.replaceState(null, "", location.pathname + location.search);
  Object.assign(byId("notice"), { hidden: Boolean(game), textContent: `Game ${wanted} is not in this page.` });
  byId(game ? "shown" : "notice").scrollIntoView();
}

for (const name of new Set(data.games.flatMap((game) => [game.black, game.white]))) {
  for (const menu of [player, opponent]) menu.add(new Option(name, name));
}
list.onchange = () => show(found.find((game) => gameKey(game) === list.value));
player.onchange = outcome.onchange = opponent.onchange = search;
window.onhashchange = window.onpageshow = followLink;
document.addEventListener("keydown", (event) => {
  const step = { n: 1, p: -1 }[event.key.toLowerCase()];
  if (!step || !isFreeKey(event, ".choices select")) return;
  event.preventDefault();
  show(found[Math.max(0, Math.min(found.indexOf(current) + step, found.length - 1))]);
});
followLink();
