// The lines of a game's tree, for one colour. Positions are matched by the engine's keys, so a line
// is known in any orientation and by any order of moves.

import { FAILED, readProgress, RESTING, urgencyOf } from "../storage/progress.js";
import { pathTo, Tree } from "../storage/tree.js";
import { after, keysOf } from "./drill.js";

/** @import { Line } from "../common/thinker.js" */
/** @import { Game } from "../storage/library.js" */
/** @import { Deck, Question } from "./drill.js" */
/** @typedef {{ turn: string, path: string[], next: Set<string>, comment?: string }} Place a position of the tree, with the keys that lead to it and that follow it */

const PREFIX = "openings.";
/** @template T @param {T[]} items */
const anyOf = (items) => items[Math.floor(Math.random() * items.length)];
/** @type {WeakMap<Game, Map<string, Place>>} */
const known = new WeakMap();

/** The positions of a game's tree, by key, each before those that follow it. @param {Game} game */
async function placesOf(game) {
  const [{ nodes }, start, places] = [new Tree(game), game.facts.start ?? "start", /** @type {Map<string, Place>} */ (new Map())];
  const found = await Promise.all(nodes.map(({ line }) => keysOf({ start, moves: line })));
  const keys = new Map(nodes.map((node, at) => [node, found[at].key]));
  const keyOf = (/** @type {import("../storage/tree.js").Node} */ node) => keys.get(node) ?? "";
  nodes.forEach((node, at) => {
    const place = places.get(keyOf(node)) ?? { turn: found[at].turn, path: pathTo(node).map(keyOf), next: new Set() };
    for (const child of node.children) place.next.add(keyOf(child));
    place.comment ??= node.note.comment;
    places.set(keyOf(node), place);
  });
  known.set(game, places);
  return places;
}

/** @param {Game | undefined} game @param {string} color @returns {Promise<Deck>} */
export async function openingDeck(game, color) {
  const progress = await readProgress(PREFIX);
  if (!game) return { progress, cards: new Map(), advice: "Enter your lines on the Analyse page, with a variation for each reply that you want to know." };
  const places = known.get(game) ?? (await placesOf(game));
  const placeOf = (/** @type {string} */ key) => /** @type {Place} */ (places.get(key));
  const isAsked = (/** @type {string} */ key) => placeOf(key).turn === color && placeOf(key).next.size > 0;

  /** The legal moves that the tree has after a line, in the tree's order. @param {Line} line */
  async function movesAfter(line) {
    const { key, moves } = await keysOf(line);
    return { key, moves: [...(places.get(key)?.next ?? [])].flatMap((next) => moves.filter((it) => it.key === next)) };
  }

  /** @param {Line} line @returns {Promise<Question | undefined>} */
  async function questionAt(line) {
    const { key, moves } = await movesAfter(line);
    if (!moves.length) return undefined;
    return { key: PREFIX + key, line, task: "Play your line.", expected: moves.map(({ move }) => move), remark: placeOf(moves[0].key).comment };
  }

  const needs = /** @type {Map<string, number>} */ (new Map());
  /** The urgency of the most urgent question from a position on. @param {string} key @returns {number} */
  function needOf(key) {
    if (!needs.has(key)) needs.set(key, Math.min(isAsked(key) ? urgencyOf(progress.get(PREFIX + key)) : RESTING, ...[...placeOf(key).next].map(needOf)));
    return needs.get(key) ?? RESTING;
  }

  /** Begins as early as still leads to a position, which is after the last choice between two moves of one's own. @param {string} key */
  async function begin(key) {
    const [tried, { path }] = [progress.get(PREFIX + key), placeOf(key)];
    const choice = path.slice(0, -1).findLastIndex((it) => isAsked(it) && placeOf(it).next.size > 1);
    let line = { start: game?.facts.start ?? "start", moves: "" };
    for (const next of path.slice(1, 1 + path.findIndex((it, at) => at > choice && isAsked(it)))) {
      line = after(line, anyOf((await keysOf(line)).moves.filter((it) => it.key === next)).move);
    }
    return /** @type {Question} */ (await questionAt(tried && urgencyOf(tried) === FAILED ? tried.line : line));
  }

  return {
    progress,
    cards: new Map([...places.keys()].filter(isAsked).map((key) => [PREFIX + key, () => begin(key)])),
    advice: `This game has no move for ${color}. Add some on the Analyse page.`,
    followsLines: true,
    async reply(line) {
      const { moves } = await movesAfter(line);
      const least = Math.min(...moves.map(({ key }) => needOf(key)));
      return anyOf(moves.filter(({ key }) => needOf(key) === least))?.move;
    },
    follow: (_, line) => questionAt(line),
  };
}
