// Shows the page that the address names. Each page has a controller, which owns its state.

import { AnalyseController } from "./analyse/controller.js";
import { button, byId } from "./common/dom.js";
import { openStorage } from "./common/keeping.js";
import { listenToKeys } from "./common/keys.js";
import { navigate, onNavigate } from "./common/router.js";
import { listenToSquares } from "./common/stage.js";
import { page as learn } from "./learn.js";
import { PlayController } from "./play/controller.js";
import { SetupController } from "./setup.js";
import { choose, settings } from "./storage/settings.js";

/**
 * @typedef {object} Page
 * @property {(query: URLSearchParams) => void} enter
 * @property {() => void} [leave]
 * @property {(square: string) => unknown} [onSquare] a page without it has no board
 * @property {import("./common/keys.js").Keys} keys
 */

function showPages() {
  const [play, analyse, setup] = [new PlayController(), new AnalyseController(), new SetupController()];
  /** @type {Map<string, Page>} */
  const pages = new Map(Object.entries({ play, analyse, setup, learn }));
  /** @type {Page} */
  let current = play;
  listenToSquares((square) => current.onSquare?.(square));
  listenToKeys(() => current.keys);
  onNavigate(() => {
    const [wanted, query] = location.hash.slice(1).split("?");
    const before = current;
    current.leave?.();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    current = pages.get(wanted) ?? play;
    for (const [name, page] of pages) {
      byId(name).hidden = page !== current;
      const isHere = page === (current === setup ? analyse : current);
      document.getElementById(`to-${name}`)?.[isHere ? "setAttribute" : "removeAttribute"]("aria-current", "page");
    }
    byId("stage").hidden = !current.onSquare;
    if (current !== before) scrollTo(0, 0);
    current.enter(new URLSearchParams(query));
  });
}

button("theme").onclick = () => {
  const isDark = settings.theme ? settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  choose({ theme: isDark ? "light" : "dark" });
  document.documentElement.dataset.theme = settings.theme;
};
// Left to itself, a browser would scroll to the element that a link names, and away from the board.
for (const link of document.querySelectorAll("a")) {
  link.onclick = (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    navigate(link.hash);
  };
}
history.scrollRestoration = "manual";
addEventListener("load", () => scrollTo(0, 0));
await openStorage();
document.documentElement.dataset.theme = settings.theme;
showPages();
