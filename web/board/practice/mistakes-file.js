// Importing a file of `analyze --mistakes --json`, which the engine reads.

import { counted } from "#views/words.js";

import { messageOf } from "../common/dom.js";
import { base64Of, mergeMistakes } from "../common/files.js";
import { notify } from "../common/notices.js";
import { navigate } from "../common/router.js";
import { changeList, readList } from "../storage/mistakes.js";
import { choose } from "../storage/settings.js";

/** No file of games has these fields. Without its zero bytes, UTF-16 shows them too. @param {Blob} file */
export async function holdsMistakes(file) {
  const start = (await file.slice(0, 8000).text()).replaceAll("\0", "");
  return ["played", "best", "count"].every((name) => new RegExp(`"${name}"\\s*:`).test(start));
}

/** Stores the file's mistakes in place of those of an earlier file with its name, and opens them. @param {File} file */
export async function importMistakes(file) {
  const refuse = (/** @type {string} */ cause) => Promise.reject(new Error(`Nothing was imported from ${file.name}: ${cause}`));
  if (!(await holdsMistakes(file))) await refuse('it is not a list from "analyze --mistakes --json". To import games or a backup, drop the file on the page.');
  const rows = await mergeMistakes(await base64Of(file)).catch((fault) => refuse(messageOf(fault)));
  if (!rows.length) await refuse("it has no mistakes.");
  const mistakes = rows.map(({ start, moves, played, best, loss, count }) => ({ start, moves, played, best, loss, count }));
  const id = `file.${file.name}`;
  const earlier = await readList(id);
  await changeList(id, () => ({ id, name: file.name, time: Date.now(), mistakes }));
  choose({ drill: "mistakes", mistakesFrom: id });
  navigate("#practice");
  const news = `Imported ${counted(mistakes.length, "position")} from ${file.name}`;
  if (earlier) notify(`${news}, in place of the ${earlier.mistakes.length} that it had before. Your progress is kept.`, "action", { label: "Undo", run: () => changeList(id, () => earlier) });
  else notify(`${news}.`);
}
