// The page of `analyze --html`. The address keeps the game and the move, as in analysis.html#2.31.

import { boardViewer, pageData } from "#pages/viewer.js";
import { byId } from "#views/elements.js";
import { describeResult } from "#views/result.js";
import { bestScore, describeMove, drawAccuracy, drawReviewGraph, lossText, outlinesOf, playedScore } from "#views/review.js";
import { capital } from "#views/words.js";

/** @import { Accuracy, Best, Reviewed } from "#views/review.js" */
/**
 * As `analyze --json` prints them.
 * @typedef {object} Facts
 * @property {number} game
 * @property {string} [start]
 * @property {string} [opening]
 * @property {string} level
 * @property {(Reviewed & { pv: string[] })[]} moves
 * @property {Best | null} next
 * @property {Record<"black" | "white", Accuracy>} summary
 * @typedef {Facts & import("#views/result.js").Result & Record<"black" | "white", string>} Analysis
 */

/** @type {Analysis[]} */
const analyses = pageData();
const COLORS = /** @type {const} */ (["black", "white"]);
const menu = byId("games", HTMLSelectElement);
const viewer = boardViewer(byId("viewer"), step);
/** What the address calls each game. Games from several matches may share a number, and the second 0 is 0-2. */
const gameKeys = (() => {
  const counts = new Map();
  return analyses.map(({ game: number }) => {
    const count = counts.set(number, (counts.get(number) ?? 0) + 1).get(number);
    return count > 1 ? `${number}-${count}` : `${number}`;
  });
})();
let game = analyses[0];
/** @type {(discs: number) => void} */
let placeCursor = () => {};
let addressTimer = 0;

const heading = (/** @type {Analysis} */ it) => `${it.black || "Black"} against ${it.white || "White"}: ${describeResult(it) || it.termination}`;

/** The best move after this many discs, unless the game is over there. @param {number} discs */
const bestAt = (discs) => game.moves.at(discs) ?? game.next;

/** Replaces a table's rows, aligning each cell as its heading is. @param {string} id @param {(string | number)[][]} rows */
function fill(id, rows) {
  const [headings, body] = [byId(id, HTMLTableElement).rows[0].cells, byId(id, HTMLTableElement).tBodies[0]];
  body.replaceChildren();
  return rows.map((cells) => {
    const row = body.insertRow();
    cells.forEach((textContent, at) => {
      Object.assign(row.insertCell(), { textContent, className: headings[at].className });
    });
    return row;
  });
}

function fillTables() {
  const nameOf = (/** @type {"black" | "white"} */ color) => (game[color] ? `${game[color]} (${capital(color)})` : capital(color));
  drawAccuracy(byId("summary", HTMLTableElement), COLORS.map((color) => [nameOf(color), game.summary[color]]));
  const rows = fill("moves", game.moves.map((move) => [
    move.number,
    capital(move.color),
    move.move + move.mark + (move.imposed ? " (imposed)" : move.book ? " (book)" : ""),
    playedScore(move),
    move.best,
    bestScore(move),
    lossText(move) ?? "–",
    move.pv.slice(0, 10).join(" "),
  ]));
  rows.forEach((row, at) => {
    row.classList.toggle("bad", game.moves[at].mark !== "");
    row.style.cursor = "pointer";
    row.onclick = () => viewer.go(at + 1);
  });
}

/** @param {number} discs */
function step(discs) {
  const [last, best] = [discs ? game.moves[discs - 1] : undefined, bestAt(discs)];
  byId("played").textContent = last ? describeMove(last) : "The starting position.";
  byId("played").className = last?.mark ? "bad" : "";
  byId("advice").textContent = best ? `Best for ${capital(best.color)} now: ${best.best} (${bestScore(best)}).` : "";
  [...byId("moves", HTMLTableElement).tBodies[0].rows].forEach((row, at) => row.classList.toggle("current", at + 1 === discs));
  placeCursor(discs);
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => history.replaceState(null, "", `#${gameKeys[analyses.indexOf(game)]}.${discs}`), 100);
  return last ? outlinesOf(last) : { better: best?.best };
}

/** @param {Analysis} chosen */
function show(chosen, discs = 0) {
  game = chosen;
  menu.selectedIndex = analyses.indexOf(game);
  const inPoints = game.moves.some((move) => move.loss === null);
  byId("about").textContent =
    `${heading(game)}.${game.opening ? ` Opening: ${game.opening}.` : ""} Level ${game.level}; scores are for the side that moves.` +
    (inPoints ? " The graph and the losses cover only the moves that this level scores in discs." : "");
  placeCursor = drawReviewGraph(byId("graph", SVGSVGElement), game.moves, game.next, viewer.go);
  fillTables();
  viewer.load(game.moves.map(({ move }) => move).join(""), game.start, discs, game.moves.map(({ mark }) => mark));
}

function followLink() {
  const [number, discs] = location.hash.slice(1).split(".");
  const linked = analyses[gameKeys.indexOf(number)];
  Object.assign(byId("notice"), { hidden: !number || Boolean(linked), textContent: `Game ${number} is not in this page.` });
  show(linked ?? analyses[0], (linked && parseInt(discs)) || 0);
}

menu.append(...analyses.map((it, at) => new Option(`${gameKeys[at]}. ${heading(it)}`)));
menu.hidden = analyses.length < 2;
menu.onchange = () => {
  clearTimeout(addressTimer);
  history.pushState(null, "", `#${gameKeys[menu.selectedIndex]}.0`);
  followLink();
  viewer.reveal();
};
window.onhashchange = window.onpageshow = followLink;
followLink();
