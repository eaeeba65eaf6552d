// Draws the list of games, and the menu of their sources.

import { add } from "#views/elements.js";
import { describeResult, resultFor, YOU } from "#views/result.js";
import { capital, counted } from "#views/words.js";

import { byId, fillMenu, input, select, write } from "../common/dom.js";
import { playersOf } from "../storage/library.js";

/** @import { Collection } from "../storage/collections.js" */
/** @import { GameRecord } from "../storage/library.js" */
/** @import { Row } from "./game-list.js" */
/** @typedef {{ open(row: Row): void, remove(row: Row): void, showMore(): void }} RowActions */

/** @param {GameRecord} record */
export function titleOf(record) {
  return playersOf(record) || (record.start ? "From a set-up position" : record.moves.slice(0, 16).replace(/..\B/g, "$& ") || "No moves");
}

/** @param {Collection[]} collections @param {string} chosen */
export function showSources(collections, chosen) {
  const named = collections.map(({ id, name, games }) => [id, `${name} (${games.toLocaleString("en")})`]);
  fillMenu(select("source"), [["library", "Your library"], ...named, ...(named.length ? [["all", "Everything"]] : [])], chosen);
  select("by-color").disabled = !input("by-player").value;
  byId("remove-collection").hidden = ["library", "all"].includes(chosen);
  byId("save-library").hidden = chosen !== "library";
}

/** @param {Element} list @param {Row} row @param {string} currentId @param {RowActions} actions */
function addRow(list, row, currentId, actions) {
  const { id, record, error = "" } = row;
  const item = add(list, "li", "");
  if (!record) return void add(item, "span", "bad", capital(error));
  const pick = Object.assign(add(item, "button", "game"), { onclick: () => actions.open(row) });
  // The result is that of the player who was searched for, or else the user's own.
  const side = row.side ?? (record.black === YOU ? "black" : record.white === YOU ? "white" : "");
  add(pick, "span", "players", titleOf(record));
  add(pick, "span", "outcome", side ? resultFor(record, side) : describeResult(record));
  const extras = record.variations && counted(record.variations.length, "variation");
  add(pick, "span", "faint", [record.event, record.date, counted(record.moves.length / 2, "move"), extras, row.origin && `in ${row.origin}`].filter(Boolean).join(" · "));
  if (id === currentId) pick.ariaCurrent = "true";
  if (id) Object.assign(add(item, "button", "quiet", "✕"), { ariaLabel: `Delete ${titleOf(record)}`, onclick: () => actions.remove(row) });
}

/** @param {Row[]} rows @param {Record<"total" | "found" | "unreadable", number>} counts @param {string} currentId @param {RowActions} actions */
export function showRows(rows, { total, found, unreadable }, currentId, actions) {
  const all = counted(total, "game") + (unreadable ? `, ${unreadable} unreadable` : "");
  write("game-count", found < total ? `${found.toLocaleString("en")} of ${all}` : all);
  const list = byId("game-rows");
  const { scrollTop } = list;
  list.replaceChildren();
  for (const row of rows) addRow(list, row, currentId, actions);
  if (!found) add(list, "li", "faint", total ? "No game matches." : "Games that you play or analyse are kept here.");
  if (found > rows.length) add(add(list, "li", ""), "button", "link", "Show more").onclick = actions.showMore;
  list.scrollTop = scrollTop;
}
