// Shows the page that the address names.

import { page as analyse } from "./analyse.js";
import { alertOf, button, byId } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { page as learn } from "./learn.js";
import { page as play } from "./play.js";
import { page as setup } from "./setup.js";
import { listenToSquares } from "./stage.js";
import { choose, settings } from "./store.js";
import { cancel } from "./thinker.js";

/**
 * @typedef {object} Page
 * @property {(query: URLSearchParams) => void} enter
 * @property {() => void} [leave]
 * @property {(square: string) => unknown} [onSquare] a page without it has no board
 * @property {import("./keys.js").Keys} keys
 */

/** @type {Map<string, Page>} */
const PAGES = new Map(Object.entries({ play, analyse, setup, learn }));
let current = play;

function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  current.leave?.();
  cancel();
  current = PAGES.get(wanted) ?? play;
  for (const [name, page] of PAGES) {
    byId(name).hidden = page !== current;
    const isHere = page === (current === setup ? analyse : current);
    document.getElementById(`to-${name}`)?.[isHere ? "setAttribute" : "removeAttribute"]("aria-current", "page");
  }
  byId("stage").hidden = !current.onSquare;
  current.enter(new URLSearchParams(query));
}

document.documentElement.dataset.theme = settings.theme;
button("theme").onclick = () => {
  const isDark = settings.theme ? settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  choose({ theme: isDark ? "light" : "dark" });
  document.documentElement.dataset.theme = settings.theme;
};
button("alert-close").onclick = () => alertOf();
listenToSquares((square) => current.onSquare?.(square));
listenToKeys(() => current.keys);
addEventListener("hashchange", route);
route();
