// The dialogs for export and sharing.

import { capital } from "#views/words.js";

import { OPTIONS } from "../back-end.js";
import { area, button, byId, dialog, download, input, messageOf, select, write } from "../common/dom.js";
import { convert } from "../common/files.js";
import { positionOf } from "../common/rules.js";
import { isAltered, recordOf } from "../storage/library.js";
import { linkTo } from "./links.js";

/** @import { Analysis } from "./analysis.js" */

const LOSSES = /** @type {Record<string, string>} */ ({
  variations: "the variations",
  notes: "the comments on moves",
  names: "the players' names",
  details: "the event, the date and the opening comment",
  result: "the result",
  titles: "the names of moves",
  tags: "some of the tags",
  clocks: "the time control",
  cause: "the cause of the forfeit",
  move: "the move that was played",
});

/** @param {Analysis} analysis */
export async function showExport({ game }) {
  const fill = async () => {
    const { text, lost } = await convert([recordOf(game)], select("format").value);
    area("export-text").value = text;
    const parts = lost.map((part) => LOSSES[part] ?? part).join("; ");
    const altered = isAltered(game) && "The main line is your own, so it has neither the players' names nor their result.";
    write("export-note", [altered, parts && `This format leaves out ${parts}. JSON keeps everything.`].filter(Boolean).join(" "));
  };
  select("format").onchange = () => fill().catch((fault) => write("export-note", capital(messageOf(fault))));
  await fill();
  dialog("export").showModal();
}
button("download").onclick = () => download(`reversi.${select("format").value.replace("text", "txt")}`, area("export-text").value);

/** @param {Analysis} analysis */
export function showShare(analysis) {
  input("share-link").value = new URL(linkTo(analysis), location.href).href;
  input("share-position").value = positionOf(analysis.frame);
  input("share-moves").value = [analysis.game.facts.start ?? [], analysis.current.line].flat().join(" ");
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
