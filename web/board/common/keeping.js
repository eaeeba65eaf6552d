// What the user sees of keeping the library safe: failed saves, backups, and the reminder to make one.

import { counted } from "#views/words.js";

import { makeBackup, readBackup, restore } from "../storage/backup.js";
import { database } from "../storage/database.js";
import { migrate } from "../storage/migration.js";
import { choose, loadSettings, settings } from "../storage/settings.js";
import { button, byId, download, messageOf, today, write } from "./dom.js";
import { notify, showError, whileBusy } from "./notices.js";

/** Safari erases a site's storage after seven days without a visit. */
const REMINDER_INTERVAL = 5 * 24 * 3600 * 1000;

/** This has a place of its own, so that no other message takes it away. */
function showUnsaved() {
  const { fault } = database;
  const cause = { QuotaExceededError: "this browser's storage is full", VersionError: "a newer release of this board has used its storage" }[fault instanceof Error ? fault.name : ""];
  byId("unsaved").hidden = !fault;
  write("unsaved-text", fault ? `Your latest work is not saved: ${cause ?? `this browser's storage has failed or is turned off (${messageOf(fault)})`}. It lasts only until you leave the page.` : "");
}

function showLastBackup() {
  const last = settings.backedUp ? `The last backup was on ${today(new Date(settings.backedUp))}.` : "This browser has made no backup yet.";
  write("backup-note", `A browser may erase what a site has stored, and Safari does after a week away. ${last}`);
}

async function backUp() {
  download(`reversi-backup-${today()}.json`, await whileBusy("Making a backup…", makeBackup));
  choose({ backedUp: Date.now() });
  showLastBackup();
}

/** @param {File} file */
export async function restoreBackup(file) {
  const { added, changed, all } = await whileBusy(`Restoring ${file.name}…`, async () => {
    const backup = await readBackup(file);
    return { ...(await restore(backup)), all: Object.keys(backup.games).length };
  });
  const gains = changed ? ` It added to ${counted(changed, "game")} that you had, where Undo takes that back.` : "";
  return `Restored the backup. Of its ${counted(all, "game")}, ${added.toLocaleString("en")} ${added === 1 ? "was" : "were"} new.${gains}`;
}

async function remindOfBackup() {
  const since = Math.max(settings.backedUp, settings.reminded);
  if (since && Date.now() - since < REMINDER_INTERVAL) return;
  const work = (await database.read((access) => Promise.all([access.all("games"), access.all("progress")]))).flatMap((it) => [...it.values()]);
  if (!work.length) return;
  choose({ reminded: Date.now() });
  if (!since || !work.some(({ time }) => time > settings.backedUp)) return;
  notify("Some of your games are only in this browser, which may erase them.", "never", { label: "Back them up", run: () => backUp().catch(showError) });
}

/** Opens the storage. The pages must wait for this. */
export async function openStorage() {
  database.addEventListener("status", showUnsaved);
  addEventListener("beforeunload", (event) => database.fault && event.preventDefault());
  button("save-again").onclick = () => database.change(() => {});
  button("backup").onclick = button("backup-unsaved").onclick = () => backUp().catch(showError);
  const migrated = await migrate().catch((fault) => (showError(fault), { settings: {}, damaged: [] }));
  if (migrated.damaged.length) notify(`What was saved as "${migrated.damaged.join('", "')}" is damaged. Its text is kept, and goes into each backup.`, "never");
  await loadSettings(migrated.settings);
  showLastBackup();
  remindOfBackup().catch(showError);
}
