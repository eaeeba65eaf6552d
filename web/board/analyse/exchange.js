// Games in and out: pasting, dropping, and the dialogs for import, export and sharing.

import { OPTIONS } from "../back-end.js";
import { area, button, byId, capital, dialog, download, input, messageOf, select, write } from "../common/dom.js";
import { convert, listGames } from "../common/files.js";
import { isTyping } from "../common/keys.js";
import { notify, showError } from "../common/notices.js";
import { navigate } from "../common/router.js";
import { positionOf } from "../common/rules.js";
import { openGame, showFiles } from "./game-list.js";
import { addressIn, linkTo } from "./links.js";

/** @import { NameFiles } from "../common/files.js" */
/** @import { Tree } from "./tree.js" */

const LOSSES = /** @type {Record<string, string>} */ ({
  variations: "the variations",
  notes: "the comments on moves",
  names: "the players' names",
  details: "the event, the date and the opening comment",
  result: "the result",
});

/** WTHOR's files of names, and the files of games, are kept so that they can be dropped in either order. @type {NameFiles} */
const names = {};
let lastFiles = /** @type {File[]} */ ([]);

/** Opens a single game, and lists several. @param {File[]} given */
async function importFiles(given) {
  const kindOf = (/** @type {File} */ { name }) => (/\.jou$/i.test(name) ? "players" : /\.trn$/i.test(name) ? "tournaments" : undefined);
  for (const file of given) {
    const kind = kindOf(file);
    if (kind) names[kind] = file;
  }
  const withGames = given.filter((file) => !kindOf(file));
  const files = withGames.length ? withGames : lastFiles.filter(({ name }) => /\.wtb$/i.test(name));
  if (!files.length) throw new Error("That file holds only names. Now add the .wtb file with the games.");
  const lists = await Promise.all(files.map((file) => listGames(file, names)));
  const sources = lists.map((list, at) => ({ blob: files[at], games: list.filter(({ number }) => number > 0) }));
  const games = sources.flatMap((source) => source.games);
  const faults = lists.flat().filter(({ number }) => number === 0).flatMap(({ error, warnings }) => [error ?? [], warnings].flat());
  if (!games.some(({ record }) => record)) throw new Error(games[0]?.error ?? faults[0] ?? "There is no game in that.");
  lastFiles = files;
  if (games.length === 1) return openGame({ ...games[0], warnings: [...games[0].warnings, ...faults] });
  navigate(location.hash.startsWith("#analyse") ? location.hash : "#analyse");
  showFiles(files.length > 1 ? `${files.length} files` : files[0].name, sources);
  if (faults.length) notify(faults.join("\n"));
}

/** @param {string} text */
async function importText(text) {
  const address = addressIn(text);
  return address ? navigate(address) : importFiles([new File([text], "Pasted text")]);
}

/** @param {unknown} fault */
const complain = (fault) => (dialog("import").open ? write("import-fault", capital(messageOf(fault))) : showError(fault));

/** @param {DataTransfer | null} data */
const importData = (data) => (data?.files.length ? importFiles([...data.files]) : importText(data?.getData("text") ?? "")).catch(complain);

button("open-import").onclick = () => {
  write("import-fault", "");
  area("import-text").value = input("import-file").value = "";
  dialog("import").showModal();
};
button("import-go").onclick = () => importText(area("import-text").value).catch(complain);
input("import-file").onchange = () => importFiles([...(input("import-file").files ?? [])]).catch(complain);
document.addEventListener("paste", (event) => isTyping(event.target) || importData(event.clipboardData));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  importData(event.dataTransfer);
});

/** @param {Tree} tree */
export async function showExport(tree) {
  const fill = async () => {
    const { text, lost } = await convert([tree.record], select("format").value);
    area("export-text").value = text;
    const parts = lost.map((part) => LOSSES[part] ?? part).join("; ");
    write("export-note", parts ? `This format leaves out ${parts}. PGN and SGF keep them.` : "");
  };
  select("format").onchange = () => fill().catch((fault) => write("export-note", capital(messageOf(fault))));
  await fill();
  dialog("export").showModal();
}
button("download").onclick = () => download(`reversi.${select("format").value.replace("text", "txt")}`, area("export-text").value);

/** @param {Tree} tree */
export function showShare(tree) {
  input("share-link").value = new URL(linkTo(tree), location.href).href;
  input("share-position").value = positionOf(tree.frame);
  input("share-moves").value = [tree.facts.start ?? [], tree.current.moves.join("")].flat().join(" ");
  byId("share-note").hidden = !OPTIONS.url;
  dialog("share").showModal();
}
for (const copy of dialog("share").querySelectorAll("button")) {
  const { field } = copy.dataset;
  if (!field) continue;
  copy.onclick = async () => {
    input(field).select();
    const isCopied = await navigator.clipboard?.writeText(input(field).value).then(() => true, () => false);
    if (isCopied) copy.textContent = "Copied";
  };
  copy.onblur = () => (copy.textContent = "Copy");
}
