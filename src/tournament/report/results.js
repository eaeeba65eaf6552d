// A game of a match in words, for the report and the live page.

/**
 * @typedef {Record<"index" | "file" | "margin", number> & Record<"black" | "white" | "moves" | "termination", string>} Facts
 * @typedef {{ part?: number, start?: string, cause?: string, notes?: import("./graph.js").Note[] }} Extras
 * @typedef {Facts & Extras & { discs: number[] }} Game
 */

export const gameKey = (/** @type {Game} */ game) => (game.part ? `${game.part}:${game.index}` : `${game.index}`);
export const isForfeit = (/** @type {Game} */ game) => !["normal", "adjudicated"].includes(game.termination);

/** @param {Game} game */
function result(game) {
  const { margin, termination, discs } = game;
  const winner = margin > 0 ? "Black" : "White";
  if (isForfeit(game)) return `${margin > 0 ? game.white : game.black} forfeited (${termination})`;
  const won = margin === 0 ? "draw" : `${winner} by ${Math.abs(margin)}`;
  const empty = 64 - discs[0] - discs[1];
  if (termination === "adjudicated") return `${won} (adjudicated)`;
  return `${won} (${discs.join("-")}${empty ? `, ${empty} empty` : ""})`;
}

/** @param {Game} game */
function explanation(game) {
  const empty = 64 - game.discs[0] - game.discs[1];
  if (game.cause) return `: ${game.cause}.`;
  if (game.termination === "adjudicated") return `. That is the result of perfect play with ${empty} empty squares.`;
  return !isForfeit(game) && empty && game.margin ? ". The empty squares count for the winner." : ".";
}

// The result comes first, since a narrow screen cuts off the end.
export const gameLabel = (/** @type {Game} */ game) => `${gameKey(game)}. ${result(game)}: ${game.black} v ${game.white}`;

export const describeGame = (/** @type {Game} */ game) =>
  `Game ${gameKey(game)}. Black is ${game.black}, White is ${game.white}. Result: ${result(game)}${explanation(game)}`;
