// What the browser keeps: collections, backups, the storage of earlier releases, and saves that fail.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";

import { BINARY } from "./setting.js";
import { boardAfter, using, visit, Visitor, WIPE_OUT } from "./visitor.js";

const sample = (name) => readFile(new URL(`../../tests/play/saves/${name}`, import.meta.url), "utf8");
const jsonLines = (games) => games.map((game) => JSON.stringify(game)).join("\n");
const rows = (me) => me.page.$$eval("#game-rows .game", (all) => all.map((it) => `${it.children[0].textContent}: ${it.children[1].textContent}`));
const sources = (me) => me.page.$$eval("#source option", (all) => all.map((it) => it.text));

/** A WTHOR database, with its files of names. Players are numbered as the names are. */
function wthorOf(games, players) {
  const header = (offset, count) => Object.assign(Buffer.alloc(16), { 0: 20, 10: 0xe9, 11: 7, [offset]: count & 255, [offset + 1]: count >> 8 });
  const gameOf = ([black, white, moves]) => {
    const codes = moves.match(/../g).map(([column, row]) => 10 * row + column.charCodeAt(0) - 96);
    return Buffer.concat([Buffer.from([0, 0, black, 0, white, 0, 40, 40, ...codes])], 68);
  };
  const names = (list, width) => Buffer.concat([header(8, list.length), ...list.map((name) => Buffer.concat([Buffer.from(name, "latin1")], width))]);
  return { "WTH_2025.wtb": Buffer.concat([header(4, games.length), ...games.map(gameOf)]), "WTHOR.JOU": names(players, 20), "WTHOR.TRN": names(["Paris Open"], 26) };
}
const WTHOR = wthorOf([[0, 1, "f5d6c3"], [1, 2, "f5a1"], [2, 0, "f5f6e6"], [1, 2, "f5d6c5f4"]], ["Ann Lee", "Bob Kay", "Zoé Roy"]);

/** Runs `body` in a profile that has never seen the board. */
const inFreshProfile = (setting, body) => visit(setting, "#analyse", async (me) => (await me.quiet(), body(me)))();

/** Makes every write to the database fail as on a full disk, or lets them through again. */
const fillStorage = (me, isFull) => me.page.evaluate((full) => {
  window.realPut ??= IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = full ? () => { throw new DOMException("full", "QuotaExceededError"); } : window.realPut;
}, isFull);

for (const backEnd of ["gui", "site"]) {
  describe(`the library on the ${backEnd}`, () => {
    const setting = using("chrome", backEnd);

    test("lists a WTHOR file past a bad game, by one player, by colour and by position", visit(setting, "#analyse?moves=d3c5", async (me) => {
      await me.quiet();
      const { "WTH_2025.wtb": database, ...names } = WTHOR;
      await me.drop({ "WTH_2025.wtb": database });
      await me.see("#game-count", /^4 games, 1 unreadable$/);
      await me.drop(names);
      await me.see("#game-rows", /^Ann Lee – Bob KayBlack wins by 16Paris Open · 2025.*game 2: move 2 \(a1\)/);
      await me.page.type("#by-player", "ann kay");
      await me.see("#game-rows", /No game matches/);
      await me.page.$eval("#by-player", (it) => it.select());
      await me.page.type("#by-player", "zoe");
      await me.see("#game-count", /^2 of 4/);
      await me.see("#game-rows", /Won by.*Lost by/);
      await me.pick("by-color", "white");
      await me.see("#game-count", /^1 of 4/);
      assert.deepEqual(await rows(me), ["Bob Kay – Zoé Roy: Lost by 16"]);
      await me.pick("by-color", "");
      await me.see("#game-count", /^2 of 4/);
      await me.click("#by-position");
      await me.see("#game-count", /^1 of 4/);
      await me.click("#game-rows .game");
      await me.see("#white-name", /Zoé/);
      assert.equal(await me.board(), boardAfter("f5d6"));
    }));

    test("keeps each file as a collection, which can be searched alone or with the rest, and deleted", visit(setting, "#analyse?moves=f5&black=Ann", async (me) => {
      await me.quiet();
      await me.drop(WTHOR);
      await me.see("#game-count", /^4 games/);
      const club = { "club.jsonl": jsonLines([{ black: "Ann Lee", moves: "d3" }, { black: "Cy", moves: "c4" }]) };
      for (let time = 0; time < 2; time++) await me.drop(club).then(() => me.see("#game-count", /^2 games/));
      await me.reload(/^Move 1/);
      await me.click("#open-games");
      await me.see("#game-count", /^1 game$/);
      assert.deepEqual(await sources(me), ["Your library", "WTH_2025.wtb (4)", "club.jsonl (2)", "Everything"]);
      await me.pick("source", "all");
      await me.page.type("#by-player", "ann");
      await me.see("#game-count", /^4 of 7/);
      await me.pick("source", await me.page.$eval("#source option:nth-child(2)", (it) => it.value));
      await me.see("#game-count", /^2 of 4/);
      await me.click("#remove-collection");
      await me.answer(/WTH_2025.wtb has 4 games/);
      await me.see("#game-count", /^1 game$/);
      assert.deepEqual(await sources(me), ["Your library", "club.jsonl (2)", "Everything"]);
      assert.equal(Object.keys((await me.backup()).files).length, 1);

      await me.click("#game-rows .quiet");
      await me.answer(/Delete this game/);
      await me.see("#game-count", /^0 games/);
      await me.press("#alert-action");
      await me.see("#game-count", /^1 game$/);
    }));

    test("shows progress while it imports, and the board answers meanwhile", visit(setting, "#analyse", async (me) => {
      await me.quiet();
      await me.page.evaluate(() => {
        const read = FileReader.prototype.readAsDataURL;
        FileReader.prototype.readAsDataURL = function (file) { window.finishReading = () => read.call(this, file); };
      });
      await me.drop({ games: jsonLines(Array.from({ length: 3000 }, (_, at) => ({ black: `Player ${at}`, moves: WIPE_OUT }))) });
      await me.see("#busy", /^Importing/);
      await me.play("f5");
      await me.page.evaluate(() => window.finishReading());
      await me.see("#game-count", /^3,000 games$/);
      await me.page.type("#by-player", "2999");
      await me.see("#game-count", /^1 of/);
      await me.click("#game-rows .game");
      await me.see("#black-name", /Player 2999/);
      assert.equal(await me.text("#busy"), "");
    }));

    test("moves everything that version 1 stored, once, and asks the browser to keep it", visit(setting, "", async (me) => {
      const stored = { ...JSON.parse(await sample("web-1.json")), ...JSON.parse(await sample("web-library-1.json")) };
      await me.storeAsVersion1({ ...stored, "reversi.damaged.1.settings": "{", "reversi.library.b": { version: 1, record: 5 } });
      await me.reload(/Hard played d6/);
      await me.see("#alert-text", /"library.b" is damaged/);
      assert.deepEqual(await me.page.evaluate(() => [localStorage.length, document.documentElement.dataset.theme, window.hasAskedToKeep]), [0, "dark", true]);
      await me.reload(/Hard played d6/);
      assert.deepEqual(await Promise.all(["#best", "#streak", "#wins", "#losses"].map(me.text)), ["+8", "1", "2", "1"]);
      await me.click("#to-analyse");
      await me.see("#status", /^Move 1/);
      assert.equal(await me.tree(), "1.f5 2.f4? {too early} (2.d6) 3.e3");
      await me.see("#verdict", /losing 7.00 discs. Can you find/);
      assert.deepEqual(Object.values((await me.backup()).damaged).sort(), ["{", '{"version":1,"record":5}'].sort());
    }));

    test("restores a backup of version 2 whole, adds to what is there, and makes no copies", visit(setting, "", async (me) => {
      const text = await sample("web-backup-2.json");
      await me.play("d3");
      await me.paste("c4c3");
      await me.see("#status", /^Move 2/);
      await me.quiet();
      for (const damaged of [text.slice(0, -40), text.replace('"f5f4e3"', "7"), text.replace('"version":2', '"version":4')]) {
        await me.drop({ "old.json": damaged });
        await me.see("#alert-text", /^Nothing was restored from old.json, because/);
      }
      assert.equal(Object.keys((await me.backup()).games).length, 1);

      await me.drop({ "backup.json": text });
      await me.see("#alert-text", /Of its 2 games, 2 were new/);
      const [restored, given] = [await me.backup(), JSON.parse(text)];
      for (const store of ["games", "results", "collections", "files", "damaged"]) assert.deepEqual({ ...restored[store], ...given[store] }, restored[store]);
      assert.deepEqual(restored.playing["hard-as-black.start"], given.playing["hard-as-black.start"]);
      // Its game against Medium cannot take the place of the one in progress, and so is in the library.
      assert.match(restored.playing["medium-as-black.start"].moves, /^d3/);
      await me.see("#game-rows", /You – Medium/);
      await me.see("#game-count", /^4 games/);
      await me.drop({ "backup.json": text });
      await me.see("#alert-text", /0 were new/);
      assert.deepEqual({ ...(await me.backup()), settings: {} }, { ...restored, settings: {} });
      await me.pick("source", "all");
      await me.see("#game-count", /^6 games/);
    }));

    test("backs up 5,000 reviewed games, and restores them whole in a fresh profile", visit(setting, "#analyse", async (me) => {
      const played = execFileSync("sh", ["-c", 'out=$(mktemp -d); "$0" match random random --games 5000 --seed 1 --out "$out" >/dev/null; cat "$out/games.jsonl"; rm -r "$out"', BINARY], { maxBuffer: 1 << 26 });
      const games = Object.fromEntries(String(played).trim().split("\n").map(JSON.parse).map(({ index, moves, margin }) => {
        const verdicts = moves.match(/../g).map((move, at) => [move, at / 4, at / 4, "", false, false]);
        const lines = { moves, comment: `Game ${index} ${"of many ".repeat(100)}`.trim() };
        return [`g${index}`, { id: `g${index}`, time: index, facts: { black: `Player ${index}`, white: "Zoé", margin }, played: { moves }, lines, verdicts }];
      }));
      await me.quiet();
      await me.drop({ "many.json": JSON.stringify({ ...(await me.backup()), games }) });
      await me.see("#game-count", /^5,000 games/);
      const backup = await me.backup();
      assert.deepEqual(backup.games, games);
      await inFreshProfile(setting, async (other) => {
        await other.drop({ "backup.json": JSON.stringify(backup) });
        await other.see("#alert-text", /5,000 were new/);
        await other.reload(/move\.$/);
        await other.quiet();
        assert.deepEqual((await other.backup()).games, games);
        await other.click("#open-games");
        await other.page.type("#by-player", "player 1234");
        await other.see("#game-count", /^1 of 5,000/);
        await other.click("#game-rows .game");
        await other.see("#accuracy", /Black(\d+) of \1/);
        const pgn = await other.download("#save-library");
        assert.deepEqual([pgn.length > 4 << 20, pgn.match(/\[White "Zoé"\]/g).length], [true, 5000]);
      });
    }));

    test("a failed save stays on the screen, through other messages, until the work is saved", visit(setting, "#analyse?moves=f5", async (me) => {
      await me.quiet();
      await fillStorage(me, true);
      await me.play("d6");
      await me.see("#unsaved-text", /not saved: this browser's storage is full/);
      await me.paste("f5 a1");
      await me.see("#alert-text", /move 2/);
      await me.play("c3");
      await me.press("#undo-edit");
      await me.play("c5");
      await me.press("#save-again");
      assert.equal(await me.page.$eval("#unsaved", (it) => it.hidden), false);
      assert.match(await me.download("#backup-unsaved"), /f5d6c5/);
      await fillStorage(me, false);
      await me.press("#save-again");
      await me.page.waitForSelector("#unsaved[hidden]");
      await me.reload(/c5/);
      assert.equal(await me.tree(), "1.f5 (2.d6 3.c5)");
    }));

    test("keeps version 1's values until they are saved, and works with no database at all", visit(setting, "", async (me, context) => {
      await me.storeAsVersion1({ ...JSON.parse(await sample("web-1.json")), "reversi.game.broken": "{" });
      const other = await Visitor.at(context, setting.server.url, { beforeLoad: () => (IDBFactory.prototype.open = () => { throw new Error("denied"); }) });
      await other.see("#status", /Hard played d6/);
      await other.see("#unsaved-text", /denied/);
      await other.play("c3");
      assert.equal(await other.page.evaluate(() => localStorage.length), 6);
    }));

    test("suggests a backup once games have gone some days without one", visit(setting, "#analyse?moves=f5", async (me) => {
      await me.see("#backup-note", /no backup yet/);
      await me.reload(/^Move 1/);
      await me.settle();
      assert.equal(await me.text("#alert-text"), "");
      await me.skipDays(6);
      await me.reload(/^Move 1/);
      await me.see("#alert-text", /only in this browser/);
      assert.match(await me.download("#alert-action"), /"moves":"f5"/);
      await me.see("#backup-note", /The last backup was on/);
    }));
  });
}
