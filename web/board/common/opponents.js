// The opponents that a person can choose.

import { YOU } from "#views/result.js";
import { capital, otherSide } from "#views/words.js";

import { fillMenu } from "./dom.js";
import { RATINGS } from "./ratings.js";

export const TWO_PLAYERS = "two";

/** The usual opponents, from the weakest up, each with what it is like. */
export const LADDER = /** @type {Record<string, string>} */ ({
  easy: "for beginners",
  medium: "takes corners",
  hard: "looks seven ahead",
  6: "outplays Hard",
  max: "full strength",
  [TWO_PLAYERS]: "on this device",
});
const LADDER_ORDER = ["easy", "medium", "hard", "6", "max", TWO_PLAYERS];

const range = (/** @type {number} */ last) => Array.from({ length: last }, (_, at) => String(at + 1));
const MORE = {
  "Small steps, with human errors": range(20).map((skill) => `skill-${skill}`),
  "By moves looked ahead": range(60),
  "Simple programs": ["random", "minmax", "negamax", "alphabeta"],
};

const LEVELS = [LADDER_ORDER, ...Object.values(MORE)].flat();

export const isOpponent = (/** @type {string} */ level) => LEVELS.includes(level);

export const nameOf = (/** @type {string} */ level) =>
  level === TWO_PLAYERS ? "Two players" : Number(level) ? `Level ${level}` : capital(level.replace("-", " "));

/** The mode in which a game was played, if it was against the computer. @param {{ black?: string, white?: string, start?: string }} facts */
export function modeAgainst({ black, white, start = "start" }) {
  const names = /** @type {Record<string, string | undefined>} */ ({ black, white });
  const color = black === YOU ? "black" : "white";
  const level = LEVELS.find((it) => nameOf(it) === names[otherSide(color)]);
  // A game from an empty centre is kept from where the centre is full.
  const isFromEmpty = /^-{27}[XO]{2}-{6}[XO]{2}-{27} X$/.test(start);
  return names[color] === YOU && level ? { level, color, start: isFromEmpty ? "empty" : start } : undefined;
}

const ratedName = (/** @type {string} */ level) => (level in RATINGS ? `${nameOf(level)} (${RATINGS[level]} Elo)` : nameOf(level));

/** Fills a menu with the ladder, and with the chosen opponent if that is not on it. @param {HTMLSelectElement} menu @param {string} chosen */
export function fillOpponents(menu, chosen) {
  const levels = [...new Set([...LADDER_ORDER, chosen])];
  const label = (/** @type {string} */ level) => (level in LADDER ? `${ratedName(level)}: ${LADDER[level]}` : ratedName(level));
  fillMenu(menu, levels.map((it) => [it, label(it)]), chosen);
}

/** @param {HTMLSelectElement} menu */
export function fillMoreOpponents(menu) {
  for (const [label, levels] of Object.entries(MORE)) {
    const group = menu.appendChild(Object.assign(document.createElement("optgroup"), { label }));
    group.append(...levels.map((level) => new Option(ratedName(level), level)));
  }
}
