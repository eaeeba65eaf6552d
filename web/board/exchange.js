// Games in and out: pasting, dropping, the two dialogs, and links.

import { alertOf, button, byId, capital, download, input, messageOf, select, write } from "./dom.js";
import { isTyping } from "./keys.js";
import { readGame, recordOf, squaresOf } from "./rules.js";

/** @import { Game } from "./rules.js" */

const dialog = (/** @type {string} */ id) => byId(id, HTMLDialogElement);
const area = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement);

/** The address of the analysis after so many of a game's discs. @param {Game} game @param {number} discs */
export function linkTo({ start, moves, black, white }, discs) {
  const fields = { start: start === "start" ? "" : start, moves: moves.join(""), at: discs < moves.length ? String(discs) : "", black, white };
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return `#analyse${query && `?${query}`}`;
}

/** @param {URLSearchParams} query @returns {{ game: Game, discs: number }} */
export function linked(query) {
  const [start, moves, at, black, white] = ["start", "moves", "at", "black", "white"].map((name) => query.get(name) ?? "");
  if (!/^([XO-]{64} [XO])?$/.test(start) || !/^([a-h][1-8]){0,64}$/i.test(moves)) throw new Error("This link holds no game.");
  return { game: { start: start || "start", moves: squaresOf(moves.toLowerCase()), black, white }, discs: /^\d+$/.test(at) ? Number(at) : Infinity };
}

/** @param {(game: Game) => unknown} open @param {() => Game} shown the game to export */
export function setUpExchange(open, shown) {
  let file = new Blob();

  /** @param {Blob} source */
  async function read(source, number = 1) {
    const { game, games, warnings } = await readGame(source, number);
    file = source;
    await open(game);
    alertOf(warnings.join("\n"));
    byId("pick").hidden = games < 2;
    write("pick-label", `Game, of ${games} in the file`);
    Object.assign(input("pick-game"), { value: number, max: games });
    dialog("import").close();
  }

  const complain = (/** @type {unknown} */ fault) =>
    dialog("import").open ? write("import-fault", capital(messageOf(fault))) : alertOf(fault);
  const take = (/** @type {DataTransfer | null} */ data) => read(data?.files[0] ?? new Blob([data?.getData("text") ?? ""])).catch(complain);

  button("open-import").onclick = () => {
    write("import-fault", "");
    area("import-text").value = input("import-file").value = "";
    dialog("import").showModal();
  };
  button("import-go").onclick = () => read(new Blob([area("import-text").value])).catch(complain);
  input("import-file").onchange = () => read(input("import-file").files?.[0] ?? new Blob()).catch(complain);
  input("pick-game").onchange = () => input("pick-game").reportValidity() && read(file, input("pick-game").valueAsNumber || 1).catch(complain);
  document.addEventListener("paste", (event) => isTyping(event.target) || take(event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer);
  });

  const fill = async () => (area("export-text").value = await recordOf(shown(), select("format").value));
  button("open-export").onclick = () => fill().then(() => dialog("export").showModal(), alertOf);
  select("format").onchange = () => fill().catch(alertOf);
  button("download").onclick = () => download(`reversi.${select("format").value.replace("text", "txt")}`, area("export-text").value);
  button("share").onclick = async () => {
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    alertOf(copied ? "The link to this position is copied." : `The link to this position is ${location.href}`);
  };
}
