// Practice, as a player uses it: from an empty profile to a failed position that comes back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";

import { ask, BINARY } from "./setting.js";
import { boardAfter, using, visit, Visitor, WIPE_OUT } from "./visitor.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const GUIDE = read("docs/guide/review-games.md");
const SEASON = GUIDE.match(/Save this as `season.csv`.*?```csv\n(.*?)```/s)[1];
const MISTAKES = read("tests/analysis/samples/mistakes-1.jsonl");
const BEFORE_G7 = "f5f6e6f4g6";

/** Opens Practice as a new visitor. One on a phone taps, and the other has only a keyboard. */
const practise = (setting, isOnPhone, body) => visit(setting, "", async (me, context) => {
  if (isOnPhone) await me.page.setViewport({ width: 320, height: 640 });
  const tap = async (selector) => (await me.page.waitForSelector(selector, { visible: true })).tap();
  const enter = async (selector) => (await me.page.focus(selector), me.keys("Enter"));
  me.act = (id, key) => (isOnPhone ? tap(`#${id}`) : key ? me.keys(key) : enter(`#${id}`));
  me.move = async (square) => {
    if (isOnPhone) return tap(`#board [data-square="${square}"]`);
    await me.page.evaluate(() => document.activeElement.blur());
    await me.keys("d");
    for (let tabs = 0; (await me.page.evaluate(() => document.activeElement.dataset.square)) !== square; tabs++) {
      assert.ok(tabs < 30, `Tab never reached ${square}`);
      await me.keys("Tab");
    }
    return me.keys("Enter");
  };
  await me.act("to-practice");
  await me.see("#status", /nothing to practise/);
  await body(me, context);
  assert.ok(await me.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

/** Waits for a question, which must not show its answer, and gives its board. */
async function question(me, status = /^(Black|White) to move\.$/) {
  await me.see("#status", status);
  assert.deepEqual(await me.page.$$eval("#board :is(.marked, .played, .score:not(:empty))", (all) => all.length), 0);
  return me.board();
}

/** Plays a wrong move, and checks that its position comes back after a reload. Gives the answer. */
async function failAndReload(me, move) {
  const board = await me.board();
  await me.move(move);
  const [, answer] = (await me.see("#status", /^Not /)).match(/The answer is (..)/);
  assert.deepEqual([await me.squares("played"), await me.squares("marked")], [[move], [answer]]);
  await me.reload(/to move\.$/);
  assert.deepEqual([await question(me), await me.text("#count-due")], [board, "1"]);
  return answer;
}

/** The moves on the board, the best first, as the binary solves them. */
async function solved(me) {
  const side = (await me.text("#status")).match(/(\w+) to move/)[1];
  const ranks = ask(`setboard ${await me.board()} ${side}`, "hint all level max").flatMap((line) => [...line.matchAll(/rank=\d+ move=(..)/g)].map((it) => it[1]));
  return ranks.slice(-(await me.squares("legal")).length);
}

for (const [backEnd, isOnPhone] of [["site", true], ["gui", false]]) {
  describe(`Practice on the ${backEnd}, ${isOnPhone ? "on a phone" : "by keyboard"}`, () => {
    const setting = using("chrome", backEnd);

    test("follows the guide from a file of games to a mistake that comes back", practise(setting, isOnPhone, async (me) => {
      const folder = mkdtempSync(join(tmpdir(), "season-"));
      writeFileSync(join(folder, "season.csv"), SEASON);
      execFileSync("sh", ["-c", `"$0" ${GUIDE.match(/^\$ reversi (.*> mistakes.jsonl)$/m)[1]}`, BINARY], { cwd: folder, stdio: "ignore" });
      await (await me.page.$("#mistakes-file")).uploadFile(join(folder, "mistakes.jsonl"));
      assert.equal(await question(me).finally(() => rmSync(folder, { recursive: true })), boardAfter(BEFORE_G7));
      assert.match(await me.text("#task"), /cost \d+ discs in 3 games/);
      await me.move(await failAndReload(me, "g7"));
      await me.see("#status", /^Right/);
      assert.match(await me.text("#explanation"), /The best line is .* The game had g7/);
      await me.see("#count-solved", /^1$/);
      await me.reload(/to move\.$/);
      assert.notEqual(await me.board(), boardAfter(BEFORE_G7));
      await me.skipDays(2);
      await me.reload(/to move\.$/);
      assert.equal(await me.board(), boardAfter(BEFORE_G7));
    }));

    test("brings back a failed endgame, which is then won against perfect play", practise(setting, isOnPhone, async (me) => {
      await me.pick("drill", "endgames");
      const board = await question(me);
      assert.equal(board.match(/-/g).length, 8);
      await failAndReload(me, (await solved(me)).at(-1));
      while (/to move\.$/.test(await me.text("#status"))) {
        const [before, [best]] = [await me.board(), await solved(me)];
        await me.move(best);
        await me.page.waitForFunction((old) => document.querySelector("#board .board:not([aria-busy])")?.dataset.board.localeCompare(old), { polling: 10 }, before);
      }
      assert.match(await me.text("#status"), /You win by/);
      await me.see("#count-solved", /^1$/);
      await me.act("next-question", "n");
      assert.notEqual(await question(me), board);
    }));

    test("plays a tree's branches in any orientation, and brings back a forgotten move", practise(setting, isOnPhone, async (me) => {
      await me.paste("1. F5 D6 (1... F6 2. E6) 2. C3");
      await me.see("#moves", /f6/);
      await me.quiet();
      await me.act("to-practice");
      await me.pick("drill", "openings");
      await question(me);
      // The tree's lines after half a turn of the board.
      const lines = new Map([[boardAfter("c4e3"), ["f6", "f2"]], [boardAfter("c4c3"), ["d3", "c2"]]]);
      await me.move("c4");
      const [right, wrong] = lines.get(await question(me, /^Right. White played (e3|c3)\. Black to move/));
      lines.delete(await me.board());
      assert.equal(await failAndReload(me, wrong), right);
      await me.move(right);
      await me.see("#status", /The line ends here/);
      await me.act("next-question", "n");
      await question(me);
      await me.move("c4");
      await me.move(lines.get(await question(me, /White played/))[0]);
      await me.see("#status", /The line ends here/);
      await me.act("next-question", "n");
      await me.see("#status", /solved them all/);
      await me.pick("repertoire-color", "white");
      assert.ok(["d3", "c4", "f5", "e6"].map(boardAfter).includes(await question(me, /^White to move/)));
    }));
  });
}

describe("Practice, used again", () => {
  const setting = using("chrome", "gui");

  test("takes the library's reviews, but no imposed move and none of the computer's", practise(setting, false, async (me) => {
    for (const game of [{ black: "Bo", white: "Cy", moves: `${BEFORE_G7}g7`, opening: 6 }, { black: "You", white: "Easy", moves: "f5f6e6f4g6g7" }]) {
      await me.paste(JSON.stringify(game));
      await me.see("#black-name", new RegExp(game.black));
      await me.quiet();
      await me.click("#start-review");
      await me.page.waitForSelector("#start-review:disabled");
      assert.equal(/g7\?/.test(await me.tree()), !game.opening);
    }
    await me.click("#to-practice");
    await me.see("#status", /nothing to practise/);
    await me.page.goto(`${setting.server.url}#analyse?moves=${WIPE_OUT}&review=1&white=Ann`);
    await me.see("#accuracy", /White\d of 4/);
    await me.click("#to-practice");
    assert.equal(await question(me), boardAfter(WIPE_OUT.slice(0, 14)));
    await me.page.waitForSelector("#study:disabled");
    await me.click("#to-learn");
    await me.page.waitForSelector("#practice[hidden]");
    await me.click("#to-practice");
    assert.equal(await question(me), boardAfter(WIPE_OUT.slice(0, 14)));
    await me.keys("h");
    await me.see("#status", /^The answer is/);
    await me.keys("r");
    await question(me);
    await me.see("#count-due", /^1$/);
  }));

  test("reviews a collection in two tabs and across a reload, and counts each game once", practise(setting, false, async (me, context) => {
    await me.drop({ "season.csv": SEASON });
    await me.see("#game-count", /^4 games/);
    await me.quiet();
    await me.click("#to-practice");
    await me.click("#open-collection-review");
    await me.page.waitForSelector("#collection-review[open]");
    await me.page.type("#review-player", "Zed\n");
    await me.see("#review-fault", /No game in season.csv has a player called Zed/);
    await me.keys("Backspace", "Backspace", "Backspace", "a", "n", "n", "Enter");
    await me.see("#reviewing", /Reviewed \d of 4/);
    await me.page.reload();
    const other = await Visitor.at(context, `${setting.server.url}#practice`);
    for (const tab of [other, me]) {
      await tab.see("#reviewing", /Reviewed \d of 4/);
      await tab.page.$eval("#pause-review", (it) => it.click());
    }
    await me.page.bringToFront();
    await me.see("#reviewing", /Reviewed 4 of 4 games\./);
    await me.reload(/to move\.$/);
    assert.match(await me.text("#task"), /in 3 games/);
    await me.click("#remove-list");
    await me.see("#status", /nothing to practise/);
    await me.click("#alert-action");
    await me.see("#task", /in 3 games/);
    assert.deepEqual(other.errors, []);
  }));

  test("takes only a list of mistakes from its file chooser, and follows a list that another tab deletes", practise(setting, false, async (me, context) => {
    await me.page.$eval("#mistakes-file", (chooser, text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "season.csv"));
      chooser.files = transfer.files;
      chooser.dispatchEvent(new Event("change"));
    }, SEASON);
    await me.see("#alert-text", /^Nothing was imported from season.csv: it is not a list/);
    await me.drop({ "mistakes.jsonl": MISTAKES });
    await me.see("#task", /in 3 games/);
    await question(me);
    const other = await Visitor.at(context, `${setting.server.url}#practice`);
    await other.see("#task", /in 3 games/);
    await other.click("#remove-list");
    await other.see("#status", /nothing to practise/);
    await me.page.bringToFront();
    await me.see("#status", /nothing to practise/);
  }));

  test("counts a retry among the library's mistakes, even if a file's were chosen", practise(setting, false, async (me) => {
    await me.drop({ "mistakes.jsonl": MISTAKES });
    await me.see("#task", /in 3 games/);
    await me.page.goto(`${setting.server.url}#practice?retry=1&moves=${WIPE_OUT.slice(0, 14)}`);
    await me.page.waitForSelector("#study:enabled");
    await me.move(await failAndReload(me, WIPE_OUT.slice(14, 16)));
    await me.see("#status", /^Right/);
    assert.equal(await me.page.$eval("#mistakes-from", (menu) => menu.value), "library");
  }));

  test("opens a database of version 2, and restores a backup of version 3 whole", async () => {
    const context = await setting.browser.createBrowserContext();
    const me = await Visitor.at(context, `${setting.server.url}board/icon.svg`);
    await me.page.evaluate(({ games }) => new Promise((done) => {
      const request = indexedDB.open("reversi", 2);
      request.onupgradeneeded = () => {
        for (const store of ["settings", "playing", "results", "games", "versions", "collections", "files", "damaged"]) request.result.createObjectStore(store);
        request.transaction.objectStore("games").createIndex("lineKeys", "lineKeys", { multiEntry: true });
        request.transaction.objectStore("games").put({ ...games.a, step: 0, lastStep: 0, lineKeys: [" f5f4e3"] }, "a");
      };
      request.onsuccess = () => done(request.result.close());
    }), JSON.parse(read("tests/play/saves/web-backup-2.json")));
    await me.page.goto(`${setting.server.url}#practice`);
    assert.equal(await question(me), boardAfter("f5"));

    await me.drop({ "bad.jsonl": MISTAKES.replace('"g7"', '"a1"') });
    await me.see("#alert-text", /^Nothing was imported from bad.jsonl: mistake 1: in `played`, a1 turns no disc/);
    const text = read("tests/play/saves/web-backup-3.json");
    await me.drop({ "backup.json": text });
    await me.see("#alert-text", /^Restored/);
    await me.quiet();
    const [restored, given] = [await me.backup(), JSON.parse(text)];
    for (const part of ["version", "progress", "mistakes", "playing"]) assert.deepEqual(restored[part], given[part]);
    await me.click("#to-practice");
    await me.pick("mistakes-from", "file.<b>.jsonl");
    await me.see("#task", /in 3 games/);
    await me.square(given.mistakes["file.<b>.jsonl"].mistakes[0].best);
    await me.see("#count-solved", /^1$/);
    // The older backup does not take the success back.
    await me.drop({ "backup.json": text });
    await me.see("#alert-text", /^Restored/);
    assert.ok(Object.values((await me.backup()).progress).every(({ streak }) => streak > 0));
    assert.deepEqual(me.errors, []);
    await context.close();
  });

  test("Play keeps a balanced opening across a reload, and draws another for the next game", visit(setting, "#play?start=balanced&level=easy", async (me) => {
    await me.see("#status", /^The first 8 moves were drawn at random/);
    const board = await me.board();
    await me.reload(/Your move/);
    assert.deepEqual([await me.board(), await me.page.$eval("#undo", (it) => it.disabled)], [board, true]);
    await me.play((await me.squares("legal"))[0]);
    await me.keys("n");
    await me.answer(/Give up/);
    await me.see("#status", /drawn at random/);
    assert.notEqual(await me.board(), board);
    const [{ played }] = Object.values((await me.backup()).games);
    assert.deepEqual([played.opening, boardAfter(played.moves.slice(0, 16))], [8, board]);
  }));

  test("Analyse turns the board, and saves a diagram of it", visit(setting, "#analyse?moves=f5d6", async (me) => {
    await me.quiet();
    const corner = () => me.page.$eval("#board .board", (it) => {
      const { left, top, width } = it.getBoundingClientRect();
      return document.elementFromPoint(left + width / 10, top + width / 10).closest(".square").dataset.square;
    });
    await me.press("#turn");
    assert.equal(await corner(), "a8");
    await me.play("c3");
    await me.keys("d");
    assert.equal(await me.page.evaluate(() => document.activeElement.dataset.square), "c2");
    // The shade beside the number on f5, d6 and c3, which the turn has taken to d6, c4 and f3.
    const shades = await me.page.$eval("#diagram", (button) => new Promise((done) => {
      HTMLAnchorElement.prototype.click = () => {};
      URL.createObjectURL = (blob) => void createImageBitmap(blob).then((image) => {
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        done([[3, 5], [2, 3], [5, 2]].map(([column, row]) => pen.getImageData(74 + 96 * column, 104 + 96 * row, 1, 1).data[0]));
      });
      button.click();
    }));
    assert.deepEqual(shades, [0, 255, 0]);
    await me.click("#to-play");
    await me.see("#status", /^Your move/);
    assert.equal(await corner(), "a1");
  }));
});
