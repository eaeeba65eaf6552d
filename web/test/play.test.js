// The ways in which Play could lose a game, or let a loss go unrecorded.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { backEnds, serveGui } from "./setting.js";
import { boardAfter, using, visit, Visitor, WIPE_OUT } from "./visitor.js";

const focused = (me) => me.page.evaluate(() => document.activeElement.dataset.square ?? document.activeElement.id);

/** Opens a game in progress. */
async function resume(me, key, moves, status) {
  await me.storeAsVersion1({ [`reversi.game.${key}.start`]: { version: 1, id: "test", moves, assisted: false, hurried: false } });
  await me.reload(status);
}

for (const backEnd of backEnds("site")) {
  describe(`Play on the ${backEnd}`, () => {
    const setting = using("chrome", backEnd);

    test("takes no double tap for giving up, and no time limit as a way out", visit(setting, "", async (me) => {
      await me.play("f5");
      const board = await me.board();
      await me.page.click("#new", { count: 2 });
      await me.answer(/count as a loss/, false);
      assert.deepEqual([await me.board(), await me.text("#losses")], [board, "0"]);
      await me.pick("movetime", "1000");
      await me.see("#status", /starts with the next game/);
      await me.play((await me.squares("legal"))[0]);
      await me.click("#new");
      await me.answer(/count as a loss/);
      await me.see("#losses", /^1$/);
      await me.see("#title", /unranked: time limit/);
    }));

    test("asks before a review unranks a game, and plays on in my colour", visit(setting, "#play?color=white", async (me) => {
      await me.play((await me.squares("legal"))[0]);
      await me.click("#review-game");
      await me.answer(/not count in your record/);
      await me.see("#verdict", /1\. Black played/);
      await me.click("#play-on");
      await me.page.waitForSelector("#play-on-dialog[open]");
      await me.pick("on-level", "easy");
      await me.click("#on-go");
      await me.see("#black-name", /Easy/);
      await me.see("#title", /set-up position/);
      await me.click("#to-play");
      await me.see("#title", /unranked: undo, hint or review/);
      assert.deepEqual(await Promise.all(["#start", "#level", "#white-name"].map(me.text)), ["start", "medium", "You"]);
    }));

    test("explains a win, and keeps the game through a change of opponent and in the library", visit(setting, "", async (me) => {
      await resume(me, "medium-as-black", WIPE_OUT.slice(0, -2), /Your move/);
      await me.play("f4");
      assert.equal(await me.text("#result-heading"), "You win by 64");
      assert.match(await me.text("#result-text"), /^13 discs to 0\. The winner also gets the 51 empty squares/);
      await me.pick("level", "hard");
      await me.see("#status", /^Your move/);
      await me.pick("level", "medium");
      await me.see("#status", /You win by 64/);
      await me.click("#rematch");
      await me.see("#status", /^Your move/);
      assert.equal(await me.text("#wins"), "1");
      await me.click("#to-analyse");
      await me.click("#open-games");
      await me.see("#game-rows", /You – MediumWon by 64/);
    }));

    test("a finished game stays in the record after Z, is filed once, and has a rematch in its review", visit(setting, "", async (me) => {
      await resume(me, "medium-as-black", WIPE_OUT.slice(0, -2), /Your move/);
      await me.play("f4");
      await me.keys("z");
      await me.see("#status", /You win by 64.*in your record/);
      assert.doesNotMatch(await me.text("#title"), /unranked/);
      await me.skipDays(2);
      await me.reload(/You win by 64/);
      await me.click("#review-result");
      await me.see("#verdict", /1\. Black played/);
      await me.click("#open-games");
      await me.see("#game-count", /^1 game$/);

      await me.click("#to-play");
      await me.pick("level", "hard");
      await me.see("#white-name", /Hard/);
      await me.click("#to-analyse");
      await me.see("#status", /^Black to move/);
      await me.click("#play-on");
      await me.click("#on-go");
      await me.see("#title", /set-up position/);
      assert.equal(await me.text("#white-name"), "Medium");
      await me.page.goBack();
      await me.see("#status", /^Black to move/);
      await me.page.$eval("#review-rematch", (it) => it.click());
      await me.see("#status", /^Your move/);
      assert.deepEqual(await Promise.all(["#white-name", "#wins", "#start"].map(me.text)), ["Medium", "1", "start"]);
    }));

    test("a double click on a dialog's button plays no move under it", visit(setting, "", async (me) => {
      await me.play("f5");
      const [board, [square]] = [await me.board(), await me.squares("legal")];
      await me.click("#new");
      await me.page.waitForSelector("#question[open] #agree:enabled");
      const [target, cancel] = await Promise.all([`[data-square="${square}"]`, "#refuse"].map(async (it) => (await me.page.$(it)).clickablePoint()));
      await me.page.$eval("#question", (it, x, y) => (it.style.translate = `${x}px ${y}px`), target.x - cancel.x, target.y - cancel.y);
      await me.page.mouse.click(target.x, target.y, { count: 2, delay: 50 });
      await me.keys("m");
      await me.page.waitForFunction(() => !document.querySelector(".dotted"));
      assert.equal(await me.board(), board);
    }));

    test("giving up a game that another tab has left behind changes nothing", visit(setting, "", async (me, context) => {
      await resume(me, "medium-as-black", WIPE_OUT.slice(0, -2), /Your move/);
      await me.click("#new");
      await me.page.waitForSelector("#question[open]");
      const other = await Visitor.at(context, setting.server.url);
      await other.see("#status", /Your move/);
      await other.play("f4");
      await other.click("#rematch");
      await other.see("#status", /^Your move/);
      await other.play("c4");
      await me.page.bringToFront();
      await me.answer(/Give up/);
      await me.see("#alert-text", /moved on in another tab/);
      assert.deepEqual([await me.board(), await me.text("#wins"), await me.text("#losses")], [await other.board(), "1", "0"]);
    }));

    test("each tab keeps its own mode across a reload, and C means nothing to two players", visit(setting, "", async (me, context) => {
      const other = await Visitor.at(context, `${setting.server.url}#play?level=two`);
      await other.see("#status", /Black to move/);
      await other.keys("c");
      await other.see("#status", /both colours/);
      await other.keys("l");
      await other.see("#white-name", /Easy/);
      await me.page.bringToFront();
      await me.reload(/^Your move/);
      assert.equal(await me.text("#white-name"), "Medium");
    }));

    test("Tab stays on the board while the computer thinks, and the way out is shown", visit(setting, "", async (me) => {
      await me.page.evaluate(() => {
        const wait = window.setTimeout;
        window.setTimeout = (task, time) => (time === 600 ? (window.reply = task) : wait(task, time));
      });
      await me.page.focus('[data-square="d3"]');
      await me.keys("Tab", "Enter");
      await me.see("#status", /is thinking/);
      await me.keys("Tab", "Tab");
      assert.equal(await focused(me), "c4");
      assert.match(await me.page.$eval("#board-keys", (it) => it.checkVisibility() && it.textContent), /Esc leaves the board/);
      await me.page.evaluate(() => window.reply());
      await me.see("#status", /Your move/);
    }));

    test("goes on telling of my pass, and Tab goes round the legal moves", visit(setting, "", async (me) => {
      await me.page.focus('[data-square="f5"]');
      await me.keys("Tab", "Tab");
      assert.equal(await focused(me), "d3");
      await me.keys("Escape");
      assert.equal(await focused(me), "new");
      await resume(me, "medium-as-black", "d3c3b3b2f5a3a1c1", /You had no move and passed\. Medium played .*Your move/);
    }));
  });
}

describe("Play without its engine", () => {
  const gui = using("chrome", "gui");
  const restart = async () => (gui.server = await serveGui(new URL(gui.server.url).port));

  test("keeps each opponent's game apart, and drops the message once the server is back", visit(gui, "#play?level=hard", async (me) => {
    await me.play("d3");
    const hard = await me.board();
    await me.pick("level", "medium");
    await me.see("#status", /^Your move/);
    await me.play("f5");
    await gui.server.close();
    await me.pick("level", "hard");
    await me.see("#alert-text", /out of reach/);
    assert.deepEqual(await Promise.all(["#level", "#white-name"].map(me.text)), ["medium", "Medium"]);
    await restart();
    await me.keys("z");
    await me.answer(/Take back/);
    await me.see("#status", /Took back f5/);
    await me.pick("level", "hard");
    await me.see("#status", /Hard played/);
    assert.deepEqual([await me.board(), await me.text("#alert-text")], [hard, ""]);
  }));

  test("shows its own position with the server down, and says that it waits for a frozen one", visit(gui, "", async (me) => {
    await me.play("f5");
    const board = await me.board();
    gui.server.signal("SIGSTOP");
    await me.square((await me.squares("legal"))[0]);
    await me.see("#busy", /Waiting for the engine/);
    gui.server.signal("SIGCONT");
    await me.page.waitForFunction((old) => document.querySelector("#board .board").dataset.board !== old, {}, board);
    await me.see("#status", /Your move/);
    await me.see("#busy", /^$/);

    const own = await me.board();
    await me.paste("c4c3");
    await me.see("#status", /^Move 2/);
    await gui.server.close();
    await me.click("#to-play");
    await me.see("#alert-text", /out of reach/);
    assert.equal(await me.board(), own);
    await restart();
  }));

  test("asks the computer again on a click, even after the message is closed", visit(gui, "", async (me) => {
    // With one session, the board can show the rules and cannot search.
    await gui.server.close();
    gui.server = await serveGui(new URL(gui.server.url).port, "--sessions", "1");
    await me.square("f5");
    await me.see("#status", /Click the board to ask again/);
    assert.equal(await me.board(), boardAfter("f5"));
    await me.click("#alert-close");
    await gui.server.close();
    await restart();
    await me.square("a1");
    await me.see("#status", /Medium played/);
  }));

  const site = using("chrome", "site");

  test("shows an empty board until the engine has loaded", async () => {
    const page = await site.browser.newPage();
    await page.evaluateOnNewDocument(() => (window.Worker = class { postMessage() {} }));
    await page.goto(site.server.url);
    assert.equal(await page.$$eval("#board .square.empty", (all) => all.length), 64);
    await page.close();
  });

  test("says why it has no hint or review offline, and the game stays ranked", visit(site, "", async (me) => {
    site.server.close();
    await me.keys("h");
    await me.answer(/Show a hint/);
    await me.see("#alert-text", /^This needs a part of the engine that is not downloaded yet/);
    await me.see("#status", /^Your move/);
    await me.play("f5");
    await me.click("#review-game");
    await me.answer(/Review before the end/);
    await me.see("#alert-text", /not downloaded yet/);
    assert.equal(await me.page.$eval("#play", (it) => it.hidden), false);
    assert.doesNotMatch(await me.text("#title"), /unranked/);
  }));
});
