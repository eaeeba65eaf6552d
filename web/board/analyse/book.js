// The panel of the opening book.

import { add } from "#views/elements.js";
import { capital, signed } from "#views/words.js";

import { byId, write } from "../common/dom.js";
import { unlessStale } from "../common/latest.js";
import { bookMovesOf } from "../common/rules.js";

/** @import { Fields } from "../../package/index.js" */
/** @import { Analysis } from "./analysis.js" */

/** The mover's share of the points, where a draw is half a win. @param {Fields} fields */
const share = ({ results, wins, draws }) => `${Math.round((100 * (Number(wins) + Number(draws) / 2)) / Number(results))}%`;

/** @param {Analysis} analysis @param {(move: string) => void} onPick @param {AbortSignal} signal */
export async function showBook(analysis, onPick, signal) {
  const { opening, turn } = analysis.frame;
  const book = analysis.hidesAnswer ? [] : await unlessStale(bookMovesOf(analysis.lineTo(analysis.current.line)), signal);
  const table = byId("book-moves", HTMLTableElement);
  byId("book").hidden = !book.length && !opening;
  write("opening", opening);
  table.hidden = !book.length;
  /** @type {[heading: string, cell: (fields: Fields) => string | undefined][]} */
  const all = [
    [`Discs for ${capital(turn)}`, ({ discs }) => discs && signed(Number(discs), 1)],
    ["Games", ({ games }) => games && Number(games).toLocaleString("en")],
    [`${capital(turn)} scores`, (fields) => fields.wins && share(fields)],
  ];
  const columns = all.filter(([, cell]) => book.some(cell));
  table.replaceChildren();
  const headings = table.createTHead().insertRow();
  for (const heading of ["Move", ...columns.map(([text]) => text)]) add(headings, "th", "", heading);
  const body = table.createTBody();
  for (const fields of book) {
    const row = body.insertRow();
    add(row.insertCell(), "button", "link", fields.move).onclick = () => onPick(fields.move);
    for (const [, cell] of columns) row.insertCell().textContent = cell(fields) ?? "–";
  }
}
