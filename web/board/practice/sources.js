// The card that chooses a drill and its positions, and the review of a collection that feeds it.

import { capital, counted } from "#views/words.js";

import { titleOf } from "../analyse/game-rows.js";
import { button, byId, dialog, fillMenu, input, messageOf, select, write } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { notify, showError } from "../common/notices.js";
import { allCollections } from "../storage/collections.js";
import { database } from "../storage/database.js";
import { allLists, changeList, readList } from "../storage/mistakes.js";
import { choose, settings } from "../storage/settings.js";
import { beginReview, continueReview } from "./collection-review.js";
import { EMPTIES, endgameDeck } from "./endgames.js";
import { mistakeDeck, mistakeSources } from "./mistakes.js";
import { importMistakes } from "./mistakes-file.js";
import { openingDeck } from "./openings.js";

/** @import { Game, LibraryList } from "../storage/library.js" */
/** @import { MistakeList } from "../storage/mistakes.js" */

/** A menu of thousands is of no use. Games with variations come first, and then the latest. */
const MAX_REPERTOIRES = 200;

/** @param {Game} game */
function nameOf({ facts, lines }) {
  const name = lines.comment?.split("\n")[0].slice(0, 60) ?? titleOf({ ...facts, moves: lines.moves });
  return `${name} (${counted(1 + (lines.variations?.length ?? 0), "line")})`;
}

export class Sources {
  #library;
  #onChoice;
  #reviewing = new Latest();
  /** The id of the list whose review runs in this tab. */
  #running = "";

  /** @param {LibraryList} library @param {() => void} onChoice */
  constructor(library, onChoice) {
    this.#library = library;
    this.#onChoice = onChoice;
    fillMenu(select("empties"), EMPTIES.map((it) => [String(it), String(it)]), "");
    const menus = { drill: "drill", empties: "empties", repertoire: "repertoire", "repertoire-color": "repertoireColor", "mistakes-from": "mistakesFrom" };
    for (const [id, name] of Object.entries(menus)) select(id).onchange = () => (choose({ [name]: select(id).value }), onChoice());
    button("open-mistakes").onclick = () => ((input("mistakes-file").value = ""), input("mistakes-file").click());
    input("mistakes-file").onchange = () => Promise.all([...(input("mistakes-file").files ?? [])].map(importMistakes)).catch(showError);
    button("remove-list").onclick = () => this.#removeList().catch(showError);
    button("pause-review").onclick = () => this.#toggleReview().catch(showError);
    button("open-collection-review").onclick = () => this.#askForReview().catch(showError);
    byId("collection-review-form").onsubmit = (event) => {
      if (event.submitter?.hasAttribute("formmethod")) return;
      event.preventDefault();
      this.#beginReview().catch((fault) => write("review-fault", capital(messageOf(fault))));
    };
    database.onChange("mistakes", () => this.#showReview().catch(showError));
  }

  /** Fills the menus, and gives the positions that they choose. A choice that is gone gives way to the first. @param {AbortSignal} signal */
  async deck(signal) {
    const drill = ["endgames", "openings"].includes(settings.drill) ? settings.drill : "mistakes";
    select("drill").value = drill;
    for (const part of byId("practice").querySelectorAll("[data-drill]")) part.toggleAttribute("hidden", part.getAttribute("data-drill") !== drill);
    if (drill === "endgames") return endgameDeck(Number((select("empties").value = EMPTIES.includes(Number(settings.empties)) ? settings.empties : String(EMPTIES[0]))));
    const games = await this.#library.games();
    if (drill === "openings") {
      const rank = (/** @type {Game} */ game) => (game.id === settings.repertoire ? 0 : game.lines.variations ? 1 : 2);
      const trees = games.filter(({ lines }) => lines.moves || lines.variations).sort((a, b) => rank(a) - rank(b)).slice(0, MAX_REPERTOIRES);
      fillMenu(select("repertoire"), trees.map((game) => [game.id, nameOf(game)]), trees[0]?.id);
      // A game without variations is only a stopgap, until the library has a tree.
      if (trees[0]?.lines.variations) choose({ repertoire: trees[0].id });
      byId("repertoire").hidden = !trees.length;
      return openingDeck(trees[0], (select("repertoire-color").value = settings.repertoireColor));
    }
    const sources = await mistakeSources(games, await allLists());
    signal.throwIfAborted();
    const chosen = sources.has(settings.mistakesFrom) ? settings.mistakesFrom : "library";
    fillMenu(select("mistakes-from"), [...sources].map(([id, { name }]) => [id, name]), chosen);
    await this.#showReview();
    return mistakeDeck(sources.get(chosen)?.mistakes ?? [], chosen === "library");
  }

  #chosenList = () => readList(select("mistakes-from").value);

  async #showReview() {
    const list = await this.#chosenList();
    const { done = 0, games = 0 } = list?.review ?? {};
    const isRunning = list?.id === this.#running;
    byId("remove-list").hidden = !list;
    byId("pause-review").hidden = done >= games;
    write("pause-review", isRunning ? "Pause the review" : "Continue the review");
    write("reviewing", games ? `Reviewed ${done.toLocaleString("en")} of ${counted(games, "game")}${isRunning && done < games ? "…" : "."}` : "");
  }

  async #askForReview() {
    const collections = (await allCollections()).reverse();
    if (!collections.length) return notify("There is no collection yet. Drop a file of games on this page, or import it on the Analyse page.");
    fillMenu(select("review-collection"), collections.map(({ id, name }) => [id, name]), collections[0].id);
    write("review-fault", "");
    return dialog("collection-review").showModal();
  }

  async #beginReview() {
    const list = await beginReview(select("review-collection").value, input("review-player").value);
    dialog("collection-review").close();
    choose({ mistakesFrom: list.id });
    this.#run(list);
    this.#onChoice();
  }

  /** One review runs at a time. @param {MistakeList} list */
  #run(list) {
    const signal = this.#reviewing.start();
    this.#running = list.id;
    continueReview(list, signal).catch(showError).then(() => (signal.aborted ? undefined : this.#pause())).catch(showError);
  }

  #pause() {
    this.#reviewing.cancel();
    this.#running = "";
    return this.#showReview();
  }

  async #toggleReview() {
    const list = await this.#chosenList();
    if (!list || list.id === this.#running) return this.#pause();
    this.#run(list);
    return this.#showReview();
  }

  async #removeList() {
    const list = await this.#chosenList();
    if (!list) return;
    if (list.id === this.#running) await this.#pause();
    const put = (/** @type {MistakeList | undefined} */ value) => changeList(list.id, () => value).then(this.#onChoice);
    await put(undefined);
    notify(`Deleted ${list.name}.`, "never", { label: "Undo", run: () => put(list) });
  }
}
