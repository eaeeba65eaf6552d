// Reviews one player's games in a collection. It has a session of its own, so that it goes on behind
// any page. Each game's mistakes are saved when it is done, so it can be continued after a reload.

import { sourcesOf } from "../analyse/game-list.js";
import { selectGames } from "../common/files.js";
import { judge } from "../common/judge.js";
import { pliesOf } from "../common/rules.js";
import { Session } from "../common/thinker.js";
import { allCollections } from "../storage/collections.js";
import { gameOf, imposedIn } from "../storage/library.js";
import { changeList } from "../storage/mistakes.js";

/** @import { Listed } from "../common/files.js" */
/** @import { Mistake, MistakeList, Reviewing } from "../storage/mistakes.js" */

/** The most games that the engine lists. */
const MAX_GAMES = 100_000;
const session = new Session();

/** @param {Pick<Reviewing, "collection" | "player">} review */
async function gamesFor({ collection: id, player }) {
  const collection = (await allCollections()).find((it) => it.id === id);
  if (!collection) throw new Error("That collection has been deleted. Import it again to review it.");
  const { games } = await selectGames(sourcesOf(collection), { player, color: "", position: "" }, MAX_GAMES, () => {});
  if (!games.length) throw new Error(`No game in ${collection.name} has a player called ${player}.`);
  return { collection, games };
}

/** Makes the list for a player's review, or finds the one that was begun earlier. @param {string} id the collection's @param {string} player */
export async function beginReview(id, player) {
  const { collection, games } = await gamesFor({ collection: id, player });
  const names = [...new Set(games.map(({ record, side }) => (side === "black" ? record?.black : record?.white)))];
  const name = `${names.slice(0, 3).join(" and ")}${names.length > 3 ? " and others" : ""}, in ${collection.name}`;
  const list = { id: `review.${id}.${names}`, name, time: Date.now(), mistakes: [], review: { collection: id, player, done: 0, games: games.length } };
  return (await changeList(list.id, (earlier) => earlier ?? list)) ?? list;
}

/** @param {Listed} game @param {AbortSignal} signal */
async function mistakesIn({ record, side }, signal) {
  if (!record) return [];
  const [start, imposed, mistakes] = [record.start ?? "start", imposedIn(gameOf(record)), /** @type {Mistake[]} */ ([])];
  const plies = (await pliesOf({ start, moves: record.moves })).filter(({ move }) => move !== "pass");
  /** @type {boolean} */
  let isProven = false;
  for (const [at, ply] of plies.entries()) {
    if (ply.side !== side || at < imposed) continue;
    const moves = record.moves.slice(0, 2 * at);
    const review = (/** @type {boolean} */ proves) => judge({ start, moves }, ply.move, proves, signal, session);
    const first = await review(isProven);
    // Only a loss that earns a mark has been confirmed so far.
    const { good, best, loss, exact } = first.good || first.mark || first.exact ? first : await review(true);
    if (!good) mistakes.push({ start: record.start, moves, played: ply.move, best, loss: loss ?? 0, count: 1 });
    isProven = exact;
  }
  return mistakes;
}

/** Reviews the games that a list still lacks. @param {MistakeList} begun @param {AbortSignal} signal */
export async function continueReview(begun, signal) {
  const games = begun.review ? (await gamesFor(begun.review)).games : [];
  /** @type {MistakeList | undefined} */
  let list = begun;
  while (list?.review && list.review.done < games.length) {
    /** @type {Reviewing} */
    const review = list.review;
    const found = await mistakesIn(games[review.done], signal);
    // Another tab may have done this game meanwhile, or deleted the list.
    list = await changeList(begun.id, (stored) =>
      stored?.review?.done === review.done ? { ...stored, time: Date.now(), mistakes: [...stored.mistakes, ...found], review: { ...review, done: review.done + 1 } } : stored);
  }
}
