// The page of `analyze --html`. The address keeps the game and the move, as in analysis.html#2.31.

import { byId } from "../../../../../web/drawing/elements.js";
import { drawLeads } from "../../../../../web/drawing/graph.js";
import { boardViewer, pageData } from "../../../../util/html/viewer.js";

/**
 * As `analyze --json` prints them.
 * @typedef {"black" | "white"} Color
 * @typedef {{ color: Color, best: string, best_score: number, best_unit: string, exact: boolean, pv: string[] }} Best
 * @typedef {Best & { number: number, move: string, score: number, unit: string, loss: number | null, mark: string, book: boolean }} Reviewed
 * @typedef {Record<"moves" | "best_moves" | "discs_lost" | "mistakes" | "blunders", number> & { mean_loss: number | null }} Accuracy
 * @typedef {object} Facts
 * @property {number} game
 * @property {string} [start]
 * @property {string} [opening]
 * @property {number | null} margin
 * @property {Color} [winner]
 * @property {string} termination
 * @property {string} level
 * @property {Reviewed[]} moves
 * @property {Best | null} next
 * @property {Record<Color, Accuracy>} summary
 * @typedef {Facts & Record<Color, string>} Analysis
 */

/** @type {Analysis[]} */
const analyses = pageData();
const COLORS = /** @type {const} */ (["black", "white"]);
const SIDES = { black: "Black", white: "White" };
const FORFEITS = /** @type {Record<string, string | undefined>} */ ({
  timeout: "ran out of time",
  resign: "resigned",
  crash: "forfeited by crashing",
  illegal: "forfeited with an illegal move",
});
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

/** @param {number} value @param {boolean} exact */
const decimal = (value, exact) => value.toFixed(exact ? 0 : 2);

/** @param {number} value @param {string} unit @param {boolean} exact */
function scoreText(value, unit, exact) {
  const sign = value < 0 ? "" : "+";
  return unit === "points" ? `${sign}${value} points` : sign + decimal(value, exact);
}

const playedScore = (/** @type {Reviewed} */ move) => scoreText(move.score, move.unit, move.exact);
const bestScore = (/** @type {Best} */ move) => scoreText(move.best_score, move.best_unit, move.exact);

/** @param {Analysis} analysis */
function resultOf({ margin, termination, winner = margin ? COLORS[margin > 0 ? 0 : 1] : undefined }) {
  const note = termination === "normal" ? "" : `, ${termination}`;
  if (!winner) return margin === 0 ? `drawn${note}` : termination;
  const forfeit = FORFEITS[termination];
  if (forfeit) return `${SIDES[winner]} won, as ${SIDES[winner === "black" ? "white" : "black"]} ${forfeit}`;
  return `${SIDES[winner]} won${margin ? ` by ${Math.abs(margin)}${note}` : ""}`;
}

const heading = (/** @type {Analysis} */ it) => `${it.black || "Black"} against ${it.white || "White"}: ${resultOf(it)}`;

/** The best move after this many discs, unless the game is over there. @param {number} discs */
const bestAt = (discs) => game.moves.at(discs) ?? game.next;

/** Black's lead with the best play from there on, or null where the level counts in points. @param {number} discs */
function leadAt(discs) {
  const best = bestAt(discs);
  if (!best) return game.termination === "normal" ? game.margin : null;
  if (best.best_unit !== "discs") return null;
  return best.color === "black" ? best.best_score : -best.best_score;
}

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
  fill("summary", COLORS.map((color) => {
    const side = SIDES[color];
    const { moves, best_moves, discs_lost, mean_loss, mistakes, blunders } = game.summary[color];
    const losses = mean_loss === null ? ["-", "-"] : [discs_lost.toFixed(2), mean_loss.toFixed(2)];
    const player = game[color] ? `${game[color]} (${side})` : side;
    return [player, `${best_moves} of ${moves}`, ...losses, mistakes, blunders];
  }));
  const rows = fill("moves", game.moves.map((move) => [
    move.number,
    SIDES[move.color],
    move.move + move.mark + (move.book ? " (book)" : ""),
    playedScore(move),
    move.best,
    bestScore(move),
    move.loss === null ? "-" : decimal(move.loss, move.exact),
    move.pv.slice(0, 10).join(" "),
  ]));
  rows.forEach((row, at) => {
    row.classList.toggle("bad", game.moves[at].mark !== "");
    row.style.cursor = "pointer";
    row.onclick = () => viewer.go(at + 1);
  });
}

/** @param {Reviewed} move */
function describe(move) {
  const played = `${move.number}. ${SIDES[move.color]} played ${move.move}${move.mark} (${playedScore(move)})`;
  if (move.move === move.best) return `${played}, ${move.book ? "a book move" : "the best move"}.`;
  const lost = move.loss === null ? "" : `, losing ${decimal(move.loss, move.exact)} discs`;
  return `${played}${lost}. Best was ${move.best} (${bestScore(move)}), outlined.`;
}

/** @param {number} discs */
function step(discs) {
  const [last, best] = [discs ? game.moves[discs - 1] : undefined, bestAt(discs)];
  byId("played").textContent = last ? describe(last) : "The starting position.";
  byId("played").className = last?.mark ? "bad" : "";
  byId("advice").textContent = best ? `Best for ${SIDES[best.color]} now: ${best.best} (${bestScore(best)}).` : "";
  [...byId("moves", HTMLTableElement).tBodies[0].rows].forEach((row, at) => row.classList.toggle("current", at + 1 === discs));
  placeCursor(discs);
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => history.replaceState(null, "", `#${gameKeys[analyses.indexOf(game)]}.${discs}`), 100);
  if (!last) return { better: best?.best };
  return last.move === last.best ? {} : { better: last.best, played: last.move };
}

/** @param {Analysis} chosen */
function show(chosen, discs = 0) {
  game = chosen;
  menu.selectedIndex = analyses.indexOf(game);
  const inPoints = game.moves.some((move) => move.loss === null);
  byId("about").textContent =
    `${heading(game)}.${game.opening ? ` Opening: ${game.opening}.` : ""} Level ${game.level}; scores are for the side that moves.` +
    (inPoints ? " The graph and the losses cover only the moves that this level scores in discs." : "");
  const leads = Array.from({ length: game.moves.length + 1 }, (_, at) => leadAt(at));
  placeCursor = drawLeads(byId("graph", SVGSVGElement), leads, game.moves.map(({ mark }) => mark), viewer.go);
  fillTables();
  viewer.load(game.moves.map(({ move }) => move).join(""), game.start, discs);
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
