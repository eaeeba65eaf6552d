// The list of games in the library and in the collections. The engine searches them, by player and
// by position.

import { counted } from "#views/words.js";

import { button, byId, download, input, select } from "../common/dom.js";
import { base64Of, convert, filesOf, forget, selectGames } from "../common/files.js";
import { Latest, unlessStale } from "../common/latest.js";
import { confirm, notify, showError, whileBusy } from "../common/notices.js";
import { addressOf, navigate } from "../common/router.js";
import { allCollections, isWthor, readFile, removeCollection } from "../storage/collections.js";
import { database } from "../storage/database.js";
import { addGame, gameOf, recordAsPlayed, removeGame } from "../storage/library.js";
import { showRows, showSources, titleOf } from "./game-rows.js";

/** @import { Listed, Query, Source } from "../common/files.js" */
/** @import { Collection } from "../storage/collections.js" */
/** @import { Entry, GameRecord, LibraryList } from "../storage/library.js" */
/** @typedef {Pick<Listed, "side" | "record" | "error" | "warnings"> & { id?: string, origin?: string }} Row a game of the library has an `id`, and one among several sources names its collection */

/** A browser takes long to lay out thousands of rows, so they come this many at a time. */
const PAGE = 50;

const discsOn = (/** @type {string} */ position) => position.slice(0, 64).replaceAll("-", "").length;

/** @param {Collection} collection @param {(id: string) => Promise<string | undefined>} [bytesOf] @returns {Source[]} */
export function sourcesOf({ files, names }, bytesOf = readFile) {
  return files.map((file) => {
    const ids = [file.id, ...(isWthor(file) ? [names.players, names.tournaments] : [])];
    const read = async () => {
      const [base64 = "", players, tournaments] = await Promise.all(ids.map((id) => id && bytesOf(id)));
      return { base64, players, tournaments };
    };
    return { name: file.id, version: String(ids), read };
  });
}

/** A game as it is listed and searched, which is as it was played. @param {Entry} entry @returns {Row & { record: GameRecord }} */
const rowOf = ({ id, facts, played, lines }) => ({ id, record: { ...facts, ...lines, moves: (played ?? lines).moves }, warnings: [] });

/** Opens a listed game, at its end or after so many moves. One from a file goes to the library. @param {Row} row @param {number} [discs] */
export async function openListed({ id, record, warnings }, discs) {
  if (!record) return;
  navigate(addressOf("analyse", { moves: record.moves, at: discs?.toString(), id: id ?? (await addGame(gameOf(record))).id }));
  if (warnings.length) notify(warnings.join("\n"));
}

export class GameListController {
  #library;
  /** `library`, `all`, or a collection's id. */
  #source = "library";
  #rowsShown = PAGE;
  /** The game and the position on the board. */
  #board = { id: "", position: "" };
  #searching = new Latest();

  /** @param {LibraryList} library */
  constructor(library) {
    this.#library = library;
    button("open-games").onclick = () => this.#setOpen(Boolean(byId("games").hidden));
    button("close-games").onclick = () => this.#setOpen(false);
    input("by-player").oninput = select("by-color").onchange = input("by-position").onchange = () => this.#setOpen(true);
    select("source").onchange = () => ((this.#source = select("source").value), this.#setOpen(true));
    button("remove-collection").onclick = () => this.#removeCollection().catch(showError);
    button("save-library").onclick = () => whileBusy("Writing the games…", () => this.#download()).catch(showError);
    database.onChange("games", () => ["library", "all"].includes(this.#source) && this.#refresh());
    database.onChange("collections", () => this.#refresh());
  }

  /** Lists all the games of a source. @param {string} source */
  show(source) {
    [this.#source, input("by-player").value, input("by-position").checked] = [source, "", false];
    this.#setOpen(true);
  }

  /** Tells the list what the board shows. @param {string} id @param {string} position */
  followBoard(id, position) {
    const matters = id !== this.#board.id || (input("by-position").checked && position !== this.#board.position);
    this.#board = { id, position };
    if (matters) this.#refresh();
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    const opens = isOpen && byId("games").hidden;
    byId("games").hidden = !isOpen;
    button("open-games").ariaExpanded = String(isOpen);
    [this.#rowsShown, byId("game-rows").scrollTop] = [PAGE, 0];
    this.#refresh();
    if (opens) byId("games").scrollIntoView({ block: "nearest" });
  }

  #refresh() {
    const signal = this.#searching.start();
    if (!byId("games").hidden) whileBusy("Searching…", (report) => this.#search(signal, report)).catch(showError);
  }

  /** @param {AbortSignal} signal @param {(text: string) => void} report */
  async #search(signal, report) {
    const collections = await unlessStale(allCollections(), signal);
    if (!["all", ...collections.map(({ id }) => id)].includes(this.#source)) this.#source = "library";
    showSources(collections, this.#source);
    const [source, player] = [this.#source, input("by-player").value.replace(/^[\s,]+$/, "")];
    /** @type {Query} */
    const query = { player, color: select("by-color").value, position: input("by-position").checked ? this.#board.position : "" };
    const own = ["library", "all"].includes(source) ? (await unlessStale(this.#library.games(), signal)).map(rowOf) : [];

    // The engine needs the library only to search it.
    const isSearch = Boolean(query.player || query.position);
    const parts = filesOf((isSearch ? own : []).map(({ record: { black, white, start, moves } }) => ({ black, white, start, moves })));
    const ownSources = parts.map(({ text, first }) => ({ name: `library-${first}`, version: text, read: async () => ({ base64: await base64Of(new Blob([text])) }) }));
    const chosen = collections.filter(({ id }) => [id, "all"].includes(source)).flatMap((collection) => sourcesOf(collection));
    const sources = [...ownSources, ...new Map(chosen.map((it) => [it.name, it])).values()];
    const onProgress = (/** @type {number} */ done) => {
      signal.throwIfAborted();
      report(done < sources.length ? `Reading file ${done + 1} of ${sources.length}…` : "Searching…");
    };
    const none = { games: [], total: 0, found: 0, unreadable: 0 };
    const { games, total, found, unreadable } = sources.length ? await unlessStale(selectGames(sources, query, this.#rowsShown, onProgress), signal) : none;
    const unsearched = isSearch ? [] : own;
    const originOf = (/** @type {Listed} */ game) => (source === "all" ? collections.find(({ files }) => files.some(({ id }) => id === game.source))?.name : undefined);
    const rows = games.map((game) => (game.source.startsWith("library-") ? { ...own[Number(game.source.split("-")[1]) + game.number - 1], side: game.side } : { ...game, origin: originOf(game) }));
    const counts = { total: total + unsearched.length, found: found + unsearched.length, unreadable };
    showRows([...unsearched, ...rows].slice(0, this.#rowsShown), counts, this.#board.id, {
      open: (row) => this.#open(row, query.position),
      remove: (row) => this.#removeGame(row).catch(showError),
      showMore: () => ((this.#rowsShown += PAGE), this.#refresh()),
    });
  }

  /** @param {Row} row @param {string} position the one that was searched for, at which the game opens */
  #open(row, position) {
    const start = row.record?.start;
    openListed(row, position ? discsOn(position) - (start ? discsOn(start) : 4) : undefined).catch(showError);
  }

  /** @param {Row} row */
  async #removeGame({ id, record }) {
    if (!id || !record || !(await confirm("Delete this game?", `${titleOf(record)}: its variations, comments and review go too.`, "Delete"))) return;
    const putBack = await removeGame(id);
    notify(`Deleted ${titleOf(record)}.`, "never", { label: "Undo", run: putBack });
  }

  async #removeCollection() {
    const collection = (await allCollections()).find(({ id }) => id === this.#source);
    const cost = `${collection?.name} has ${counted(collection?.games ?? 0, "game")}. Those that you have opened stay in your library.`;
    if (!collection || !(await confirm("Delete this collection?", cost, "Delete"))) return;
    await removeCollection(collection);
    await forget(collection.files.map(({ id }) => id));
  }

  async #download() {
    download("reversi-games.pgn", (await convert((await this.#library.games()).map(recordAsPlayed), "pgn")).text);
  }
}
