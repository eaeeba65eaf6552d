// Positions in which a player went wrong: those that the library's reviews have marked, or a stored list.

import { YOU } from "#views/result.js";
import { counted } from "#views/words.js";

import { base64Of, filesOf, mergeMistakes } from "../common/files.js";
import { pliesOf } from "../common/rules.js";
import { imposedIn } from "../storage/library.js";
import { readProgress } from "../storage/progress.js";
import { discsIn, moveOf, pathTo, Tree } from "../storage/tree.js";
import { keysOf } from "./drill.js";

/** @import { Line } from "../common/thinker.js" */
/** @import { Game } from "../storage/library.js" */
/** @import { Mistake, MistakeList } from "../storage/mistakes.js" */
/** @import { Deck, Question } from "./drill.js" */
/** @typedef {{ name?: string, isOwn: boolean, mistake: Mistake }} Marked where every move but the computer's counts as one's own */

const PREFIX = "mistakes.";
/** @type {WeakMap<Game, Marked[]>} */
const known = new WeakMap();
/** The latest mistakes that the engine merged, and what it made of them. @type {{ text: string, rows: (Mistake & { key: string })[] }} */
let merged = { text: "", rows: [] };

/** The moves that a review has marked in the game as it was played. @param {Game} game */
async function markedIn(game) {
  const { facts, played, lines } = game;
  const path = game.verdicts.some(Boolean) ? pathTo(new Tree(game).nearest((played ?? lines).moves)) : [];
  const nodes = path.filter(({ line, verdict }) => verdict?.[3] && discsIn(line) > imposedIn(game));
  const plies = nodes.length ? await pliesOf({ start: facts.start ?? "start", moves: nodes[nodes.length - 1].line }) : [];
  const marked = nodes.map((node) => {
    const [best = "", bestScore = 0, score = 0] = node.verdict ?? [];
    const name = plies.filter(({ move }) => move !== "pass")[discsIn(node.line) - 1].side === "black" ? facts.black : facts.white;
    const mistake = { start: facts.start, moves: node.line.slice(0, -2), played: moveOf(node), best, loss: bestScore - score, count: 1 };
    return { name, isOwn: name === YOU || ![facts.black, facts.white].includes(YOU), mistake };
  });
  known.set(game, marked);
  return marked;
}

/**
 * Where mistakes can come from, by the value that the menu has for each.
 * @param {Game[]} games @param {MistakeList[]} lists @returns {Promise<Map<string, { name: string, mistakes: Mistake[] }>>}
 */
export async function mistakeSources(games, lists) {
  const marked = (await Promise.all(games.map((game) => known.get(game) ?? markedIn(game)))).flat();
  const sources = new Map([["library", { name: "The reviews in your library", mistakes: marked.flatMap((it) => (it.isOwn ? it.mistake : [])) }]]);
  for (const list of lists) sources.set(list.id, list);
  for (const { name, isOwn, mistake } of marked) {
    if (!name || !isOwn) continue;
    if (!sources.has(`player.${name}`)) sources.set(`player.${name}`, { name: `${name}, in your library`, mistakes: [] });
    sources.get(`player.${name}`)?.mistakes.push(mistake);
  }
  return sources;
}

/** The question for "Try again" in a review. @param {Line} line @returns {Promise<Question>} */
export const retryAt = async (line) => ({ key: PREFIX + (await keysOf(line)).key, line, task: "Find the best move.", isRetried: true });

/** @param {Mistake & { key: string }} mistake @returns {Question} */
function questionOf({ key, start = "start", moves, played, best, loss, count }) {
  const task = `This position has cost ${counted(Math.round(loss), "disc")}${count > 1 ? ` in ${counted(count, "game")}` : ""}. Find a better move.`;
  return { key: PREFIX + key, line: { start, moves }, task, expected: [best], played, remark: `The game had ${played}.` };
}

/** @param {Mistake[]} mistakes @param {boolean} hasRetries whether to add the positions that were failed in "Try again" @returns {Promise<Deck>} */
export async function mistakeDeck(mistakes, hasRetries) {
  const files = filesOf(mistakes).map(({ text }) => text);
  if (files.join("") !== merged.text) {
    const rows = await Promise.all(files.map(async (text) => mergeMistakes(await base64Of(new Blob([text])))));
    merged = { text: files.join(""), rows: rows.flat() };
  }
  const cards = new Map(merged.rows.map((row) => [PREFIX + row.key, async () => questionOf(row)]));
  const progress = await readProgress(PREFIX);
  for (const [key, { line, isRetried, failures }] of progress) if (hasRetries && isRetried && failures && !cards.has(key)) cards.set(key, () => retryAt(line));
  return { progress, cards, advice: "Review one of your games on the Analyse page, and its mistakes will come here. You can also review a whole collection, open a file of mistakes, or choose Endgames." };
}
