import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { serveGui } from "./setting.js";
import { boardAfter, using, visit, Visitor, WIPE_OUT } from "./visitor.js";

const ENDING = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X";

async function playsAGame(me) {
  await me.play("f5");
  const afterOne = await me.board();
  await me.play((await me.squares("legal"))[0]);
  await me.keys("z");
  await me.answer(/not count in your record/);
  await me.see("#status", /Took back/);
  await me.page.reload();
  await me.see("#status", /Medium played .* Your move/);
  assert.equal(await me.board(), afterOne);
  await me.see("#title", /unranked: undo, hint or review/);
  await me.keys("n");
  await me.answer(/not finished/);
  await me.see("#status", /^Your move/);

  const result = await me.finish();
  const counts = await Promise.all(["#wins", "#draws", "#losses"].map(me.text));
  assert.equal(counts.join(""), /You win/.test(result) ? "100" : /draw/.test(result) ? "010" : "001");
  await me.keys("Enter", "Enter");
  await me.reload(/\(\d+–\d+\)/);
  assert.equal(await me.text("#status"), result);
  await me.click("#rematch");
  await me.see("#status", /^Your move/);
}

async function reviewsAPastedGame(me) {
  await me.paste(`1. ${WIPE_OUT.toUpperCase().match(/../g).join(", ")}`);
  await me.see("#status", /Black wins by 64/);
  await me.click("#start-review");
  await me.see("#accuracy", /White\d of 4\d+\.\d\d/);
  await me.see("#review-progress", /^$/);
  await me.click("#last-mistake");
  await me.see("#verdict", /8\. White played e3\?\?.*Can you find a better move/);
  assert.deepEqual([await me.squares("played"), await me.squares("marked"), await me.text("#line")], [["e3"], [], ""]);
  await me.click("#answers");
  const [, better] = (await me.see("#verdict", /Better was/)).match(/Better was (..)/);
  assert.deepEqual(await me.squares("marked"), [better]);
  await me.see("#depth", /depth/);
  await me.keys("ArrowLeft", "ArrowRight");
  await me.click("#retry");
  await me.see("#task", /Find the best move/);
  assert.deepEqual([await me.board(), await me.squares("marked")], [boardAfter(WIPE_OUT.slice(0, 14)), []]);
  await me.square(better);
  await me.see("#status", /^Right/);
  await me.click("#study");
  await me.see("#status", /^Move 7/);
}

for (const [browser, backEnd] of [["chrome", "gui"], ["chrome", "site"], ["firefox", "site"]]) {
  describe(`${backEnd} in ${browser}`, () => {
    const setting = using(browser, backEnd);
    test("plays a whole game, with an undo and a reload", visit(setting, "", playsAGame));
    test("reviews a pasted game, and tries again from a blunder", visit(setting, "", reviewsAPastedGame));
    test("scores every move until it is exact, and stops for the next position", visit(setting, "#analyse", async (me) => {
      await me.see("#depth", /depth \d\d/);
      await me.paste(ENDING);
      await me.see("#depth", /exact/);
      assert.deepEqual([await me.squares("best"), await me.text("#lead")], [["a1"], "Black +2"]);
      assert.equal(await me.text('[data-square="a6"] .score'), "−16");
    }));
    test("reads a dropped file in UTF-16, keeps its names as text, and exports it", visit(setting, "", async (me) => {
      const games = ["f5d6", "d3"].map((moves) => JSON.stringify({ black: "<b>高梨</b>", moves })).join("\r\n");
      await me.drop({ games: Buffer.from(`\ufeff${games}`, "utf16le") });
      await me.see("#game-count", /^2 games/);
      await me.click("#game-rows .game");
      await me.see("#black-name", /^<b>高梨<\/b>$/);
      assert.match((await me.exported("ggf"))[0], /PB\[<b>高梨<\/b>\].*B\[f5.*W\[d6/i);
      await me.paste("f5 a1");
      await me.see("#alert-text", /move 2 \(a1\)/);
      assert.equal(await me.board(), boardAfter("f5d6"));
    }));
  });
}

describe("the board", () => {
  const setting = using("chrome", "gui");

  test("is played by keys, and keeps a game for each mode", visit(setting, "", async (me) => {
    await me.pick("level", "two");
    await me.see("#status", /Black to move/);
    await me.keys("s", "ArrowLeft", " ");
    await me.see("#status", /Black played c4/);
    assert.deepEqual([await me.squares("last"), await me.squares("dotted")], [["c4"], ["c3", "e3", "c5"]]);
    await me.keys("m", "l");
    await me.see("#white-name", /Easy/);
    assert.deepEqual([await me.squares("last"), await me.squares("dotted")], [[], []]);
    await me.keys("h");
    await me.answer(/Show a hint/);
    await me.see("#status", /Hint: /);
    await me.keys("c");
    await me.see("#status", /Easy played .* Your move/);
    await me.keys("l", "l", "l");
    await me.see("#status", /Black played c4/);
    await me.keys("Backspace");
    for (const move of "d3c3b3b2f5a3a1c1".match(/../g)) await me.play(move);
    await me.see("#status", /Black had no move and passed/);
  }));

  test("fills an empty centre first", visit(setting, "", async (me) => {
    await me.pick("start", "empty");
    await me.see("#black-count", /0/);
    assert.deepEqual(await me.squares("legal"), ["d4", "e4", "d5", "e5"]);
    for (let turn = 0; turn < 3; turn++) await me.play((await me.squares("legal"))[0]);
    const board = await me.board();
    await me.click("#review-game");
    await me.answer(/Review before the end/);
    await me.see("#verdict", /1\. Black played/);
    await me.keys("End");
    await me.see("#status", /Move 2/);
    assert.equal(await me.board(), board);
  }));

  test("shares a game and the records between two tabs", visit(setting, "", async (me, context) => {
    const other = await Visitor.at(context, setting.server.url);
    for (const [tab, follower, losses] of [[me, other, /1/], [other, me, /2/]]) {
      await tab.page.bringToFront();
      await tab.see("#status", /^Your move/);
      await tab.play("f5");
      await follower.see("#status", /Medium played/);
      await tab.keys("n");
      await tab.answer(/count as a loss/);
      await follower.see("#losses", losses);
    }
  }));

  test("sets aside a game whose moves are illegal", visit(setting, "#play?level=hard", async (me) => {
    await me.storeAsVersion1({ "reversi.game.two-players.start": { version: 1, id: "x", moves: "a1", assisted: false, hurried: false } });
    await me.reload(/Your move/);
    await me.keys("l");
    await me.see("#alert-text", /damaged/);
    await me.play("f5");
  }));

  test("tries variations, and its address is a link to them", visit(setting, "#analyse?moves=f5d6c3&at=1", async (me) => {
    await me.play("f6");
    await me.page.waitForFunction(() => location.hash.startsWith("#analyse?moves=f5f6&id="));
    await me.click("#to-game");
    await me.see("#status", /^Move 1/);
    assert.equal(await me.tree(), "1.f5 2.d6 (2.f6) 3.c3");
    await me.click("#open-setup");
    await me.see("#status", /Click or drag/);
    const middleOf = async (name) => (await me.page.$(`[data-square="${name}"]`)).clickablePoint();
    const [from, to] = [await middleOf("a1"), await middleOf("c1")];
    await me.page.mouse.move(from.x, from.y);
    await me.page.mouse.down();
    await me.page.mouse.move(to.x, to.y, { steps: 6 });
    await me.page.mouse.up();
    await me.square("b1");
    await me.reload(/Click or drag/);
    await me.click("#setup-done");
    await me.see("#moves", /Play on the board/);
    await me.reload(/White to move/);
    assert.equal(await me.board(), `X-X${boardAfter("f5").slice(3)}`);
  }));

  test("names the opening, plays from the book's panel, and does not charge for its moves", visit(setting, "#analyse?moves=f5d6c3d3", async (me) => {
    await me.play("c4");
    await me.see("#opening", /^Tiger$/);
    assert.equal(await me.text("#book-moves thead"), "MoveDiscs for White");
    await me.click("#book-moves button");
    await me.see("#status", /^Variation, move 6/);
    await me.click("#start-review");
    await me.keys("Home", "ArrowRight");
    await me.see("#verdict", /2\. White played d6 .*, a book move/);
  }));

  test("plays on when the server has been started again", visit(setting, "", async (me) => {
    await me.play("f5");
    await setting.server.close();
    setting.server = await serveGui(new URL(setting.server.url).port);
    await me.play((await me.squares("legal"))[0]);
    assert.equal(await me.text("#alert-text"), "");
  }));

  test("fits a phone on its side, and keeps the actions beside a review on a laptop", visit(setting, `#analyse?moves=${WIPE_OUT}&at=0&review=1&black=You&white=Easy`, async (me) => {
    await me.see("#accuracy", /White\d of 4/);
    await me.quiet();
    const bottoms = await me.page.$$eval("#analyse .row.wrap button, #retry", (all) => all.map((it) => it.getBoundingClientRect().bottom));
    assert.ok(Math.max(...bottoms) <= 800);
    await me.click("#open-games");
    for (const name of ["analyse", "play", "practice", "learn"]) {
      await me.page.$eval(`#to-${name}`, (it) => it.click());
      for (const [width, height] of [[568, 320], [640, 360], [667, 375]]) {
        await me.page.setViewport({ width, height });
        assert.equal(await me.page.evaluate(() => document.documentElement.scrollWidth), width, name);
      }
    }
  }));

  test("fits a phone", visit(setting, "", async (me) => {
    await me.page.setViewport({ width: 320, height: 700 });
    for (const name of ["play", "analyse", "learn"]) {
      await me.click(`#to-${name}`);
      await me.page.waitForSelector(`#${name}:not([hidden])`);
      assert.equal(await me.page.evaluate(() => document.documentElement.scrollWidth), 320, name);
    }
    await me.page.waitForFunction(() => document.querySelectorAll("#learn [data-board]").length === 4);
    assert.equal(await me.page.$$eval("#learn .legal.marked", (all) => all.length), 4);
    await me.click("#learn figure button");
    assert.equal(await me.page.$eval("#learn .board", (it) => it.dataset.board), boardAfter("f5"));
    await me.click("#learn .call");
    await me.see("#white-name", /Easy/);
  }));

  test("keeps the board in view after a tap far below it", visit(setting, `#analyse?moves=${WIPE_OUT}&at=3`, async (me) => {
    await me.quiet();
    const isInView = () => me.page.$eval("#board .board", (it) => it.getBoundingClientRect().top >= -1 && it.getBoundingClientRect().bottom <= innerHeight + 1);
    for (const [width, height] of [[390, 720], [844, 340], [768, 1024], [1366, 650]]) {
      await me.page.setViewport({ width, height });
      for (const [control, status] of [["#moves button:nth-of-type(7)", /^Move 7/], ["#moves button", /^Move 1/]]) {
        await me.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
        await me.click(control);
        await me.see("#status", status);
        assert.ok(await isInView(), `${width}x${height}`);
        assert.equal(await me.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
      }
    }
  }));
});
