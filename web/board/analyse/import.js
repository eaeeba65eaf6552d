// Games that come in: pasted, dropped, or chosen in the dialog. One game goes to the library, several
// become a collection, a backup is restored, and a list of mistakes goes to Practice.

import { capital } from "#views/words.js";

import { area, button, dialog, input, messageOf, write } from "../common/dom.js";
import { base64Of, forget, selectGames } from "../common/files.js";
import { restoreBackup } from "../common/keeping.js";
import { notify, showError, whileBusy } from "../common/notices.js";
import { navigate } from "../common/router.js";
import { holdsMistakes, importMistakes } from "../practice/mistakes-file.js";
import { isBackup } from "../storage/backup.js";
import { allCollections, digest, isWthor, readFile, saveCollection } from "../storage/collections.js";
import { openListed, sourcesOf } from "./game-list.js";
import { addressIn } from "./links.js";

/** @import { Collection, FileData } from "../storage/collections.js" */
/** @import { GameListController } from "./game-list.js" */

/** @param {{ name: string }} file */
const namesIn = ({ name }) => (/\.jou$/i.test(name) ? "players" : /\.trn$/i.test(name) ? "tournaments" : undefined);
/** @param {unknown} fault */
const complain = (fault) => (dialog("import").open ? write("import-fault", capital(messageOf(fault))) : showError(fault));

/** @param {File} file @returns {Promise<FileData>} */
async function read(file) {
  const base64 = await base64Of(file);
  return { id: digest(base64), name: file.name, base64 };
}

export class Importer {
  #list;
  /** WTHOR's files of names, which may come before their games. @type {Map<string, FileData>} */
  #names = new Map();

  /** @param {GameListController} list */
  constructor(list) {
    this.#list = list;
    button("open-import").onclick = button("restore").onclick = () => {
      write("import-fault", "");
      area("import-text").value = input("import-file").value = "";
      dialog("import").showModal();
    };
    button("import-go").onclick = () => this.take([], area("import-text").value);
    input("import-file").onchange = () => this.take([...(input("import-file").files ?? [])], "");
  }

  /** Imports some files or, if there are none, the text. @param {File[]} files @param {string} text */
  take(files, text) {
    const address = addressIn(text);
    if (!files.length && address) return navigate(address);
    // The byte-order mark says that the text is in UTF-8, whatever encoding an SGF record in it declares.
    this.#importFiles(files.length ? files : [new File(["\ufeff", text], "Pasted text")]).catch(complain);
  }

  /** @param {File[]} files */
  async #importFiles(files) {
    const areBackups = await Promise.all(files.map(isBackup));
    for (const backup of files.filter((_, at) => areBackups[at])) this.#showList("library", [await restoreBackup(backup)]);
    const areMistakes = await Promise.all(files.map(async (file, at) => !areBackups[at] && holdsMistakes(file)));
    for (const list of files.filter((_, at) => areMistakes[at])) await importMistakes(list);
    const others = files.filter((_, at) => !areBackups[at] && !areMistakes[at]).sort((a, b) => a.name.localeCompare(b.name));
    if (others.length) await whileBusy("Importing…", (report) => this.#importGames(others, report));
  }

  /** @param {string} source @param {string[]} news */
  #showList(source, news) {
    navigate(location.hash.startsWith("#analyse") ? location.hash : "#analyse");
    this.#list.show(source);
    if (news.length) notify(news.join("\n"));
  }

  /** @param {File[]} given @param {(text: string) => void} report */
  async #importGames(given, report) {
    const data = await Promise.all(given.map(read));
    for (const file of data) if (namesIn(file)) this.#names.set(namesIn(file) ?? "", file);
    const files = [...new Map(data.filter((file) => !namesIn(file)).map(({ id, name }) => [id, { id, name }])).values()];
    const known = [...data, ...this.#names.values()];
    // A later year's database takes the names that came with an earlier one.
    const lastWthor = (await allCollections()).findLast((collection) => collection.files.some(isWthor));
    const names = { ...lastWthor?.names, ...Object.fromEntries([...this.#names].map(([kind, { id }]) => [kind, id])) };
    if (!files.length) {
      if (!lastWthor) throw new Error("That file holds only names. Now add the .wtb file with the games.");
      await saveCollection({ ...lastWthor, names }, known);
      return this.#showList(lastWthor.id, []);
    }

    const name = files.length > 2 ? `${files[0].name} to ${files[files.length - 1].name}` : files.map((file) => file.name).join(" and ");
    /** @type {Collection} */
    const collection = { id: digest(String(files.map(({ id }) => id).sort())), name, time: Date.now(), games: 0, files, names: files.some(isWthor) ? names : {} };
    const sources = sourcesOf(collection, async (id) => known.find((file) => file.id === id)?.base64 ?? readFile(id));
    const onProgress = (/** @type {number} */ done) => done < files.length && report(`Importing ${files[done].name}, file ${done + 1} of ${files.length}…`);
    const { games: [first], total, unreadable, faults } = await selectGames(sources, { player: "", color: "", position: "" }, 1, onProgress);
    const news = faults.flatMap((ofFile, at) => ofFile.map((fault) => (files.length > 1 ? fault.replace("the file", () => files[at].name) : fault)));
    if (total > 1 && total > unreadable) {
      await saveCollection({ ...collection, games: total }, known);
      return this.#showList(collection.id, news);
    }
    await forget(sources.map((source) => source.name));
    if (!first?.record) throw new Error(first?.error ?? news[0] ?? "There is no game in that.");
    return openListed({ ...first, warnings: [...first.warnings, ...news] });
  }
}
