// Shows the page that the address names. Each page has a controller, which owns its state.

import { button, byId } from "./common/dom.js";
import { openStorage } from "./common/keeping.js";
import { isTyping, listenToKeys } from "./common/keys.js";
import { Latest, unlessStale } from "./common/latest.js";
import { showError, Unreachable } from "./common/notices.js";
import { navigate, onNavigate } from "./common/router.js";
import { listenToSquares } from "./common/stage.js";
import { PlayController } from "./play/controller.js";
import { choose, settings } from "./storage/settings.js";

/**
 * @typedef {object} Page
 * @property {(query: URLSearchParams) => void} enter
 * @property {() => void} [leave]
 * @property {(square: string) => unknown} [onSquare] a page without it has no board
 * @property {import("./common/keys.js").Keys} keys
 */

const PAGE_NAMES = ["play", "analyse", "setup", "practice", "learn"];

/** Only Play is needed for a first move, so the other pages are downloaded when one of them is opened. */
function loadOtherPages() {
  const refuse = (/** @type {unknown} */ cause) => Promise.reject(new Unreachable("This page is not downloaded yet. Reload when you are online.", { cause }));
  return import("./other-pages.js").catch(refuse);
}

function showPages() {
  const [play, opening] = [new PlayController(), new Latest()];
  /** @type {Page | undefined} */
  let current;
  /** Once they are here, a change of page leaves no moment in which a click would be lost. @type {Record<string, Page> | undefined} */
  let otherPages;
  listenToSquares((square) => current?.onSquare?.(square));
  listenToKeys(() => current?.keys ?? {});
  /** @param {string} name @param {URLSearchParams} query */
  const show = async (name, query) => {
    const signal = opening.start();
    current?.leave?.();
    current = undefined;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    const page = name === "play" ? play : (otherPages ??= (await unlessStale(loadOtherPages(), signal)).PAGES)[name];
    if (byId(name).hidden) scrollTo(0, 0);
    for (const other of PAGE_NAMES) {
      byId(other).hidden = other !== name;
      document.getElementById(`to-${other}`)?.[other === name.replace("setup", "analyse") ? "setAttribute" : "removeAttribute"]("aria-current", "page");
    }
    byId("stage").hidden = !page.onSquare;
    (current = page).enter(query);
  };
  onNavigate(() => {
    const [wanted, query] = location.hash.slice(1).split("?");
    show(PAGE_NAMES.includes(wanted) ? wanted : "play", new URLSearchParams(query)).catch(showError);
  });
}

/** Games can be pasted or dropped on any page. The data can be read only during its event. @param {DataTransfer | null} data */
function importData(data) {
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text") ?? ""];
  loadOtherPages().then(({ importer }) => importer.take(files, text), showError);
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
document.addEventListener("paste", (event) => isTyping(event.target) || importData(event.clipboardData));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => (event.preventDefault(), importData(event.dataTransfer)));
