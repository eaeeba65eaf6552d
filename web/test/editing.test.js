// Every edit can be taken back, and what the players did can always be had again.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { backEnds } from "./setting.js";
import { numbersFrom, using, visit, Visitor } from "./visitor.js";

const GAME = '[Event "Club"]\n[Date "2025.03.01"]\n[Black "Ann"]\n[White "Bob"]\n[Result "64-0"]\n[Termination "resign"]\n\n1. F5 D6 {solid} 2. C3 D3 3. C4 G5 64-0\n';
const AS_PLAYED = "1.f5 2.d6 {solid} 3.c3 4.d3 5.c4 6.g5";
const FACTS = /^Club · 2025.03.01 · White resigned$/;
const games = (me) => me.page.$$eval("#game-rows .game", (all) => all.length);

async function openGame(me, text = GAME) {
  await me.quiet();
  await me.paste(text);
  await me.see("#status", /^Move 6/);
}

async function chord(me, ...keys) {
  for (const key of keys) await me.page.keyboard.down(key);
  for (const key of keys.toReversed()) await me.page.keyboard.up(key);
  await me.settle();
}

for (const backEnd of backEnds("gui")) {
  describe(`editing on the ${backEnd}`, () => {
    const setting = using("chrome", backEnd);

    test("a double click on Delete deletes once, and the undo outlasts other keys and a reload", visit(setting, "#analyse", async (me) => {
      await openGame(me);
      await me.page.click("#remove", { count: 2, delay: 60 });
      await me.settle();
      assert.equal(await me.tree(), AS_PLAYED.replace(" 6.g5", ""));
      await me.keys("Home");
      await me.reload(/move\.$/);
      await chord(me, "Control", "z");
      assert.equal(await me.tree(), AS_PLAYED);
      await me.see("#game-facts", FACTS);
      await chord(me, "Control", "Shift", "Z");
      assert.doesNotMatch(await me.tree(), /g5/);
      await me.click("#undo-edit");
      await me.see("#moves", /g5/);
      await chord(me, "Control", "y");
      assert.doesNotMatch(await me.tree(), /g5/);
    }));

    test("a promoted line is not credited to the players, and the game comes back in three ways", visit(setting, "#analyse", async (me) => {
      await openGame(me);
      await me.play((await me.squares("legal"))[0]);
      await me.visitMove("1. ");
      await me.play("f6");
      assert.equal(await me.text("#black-name"), "Black");
      const withVariations = await me.tree();
      const ways = [() => me.press("#undo-edit"), () => me.press("#restore-game"), () => me.visitMove("2. White d6").then(() => me.press("#promote"))];
      for (const wayBack of ways) {
        await me.visitMove("2. White f6");
        await me.press("#promote");
        await me.see("#game-facts", /^Your own main line/);
        const [pgn, note] = await me.exported("pgn");
        assert.match(pgn, /Event "Analysis of Ann – Bob".*Result "\*".*1\. F5 F6/s);
        assert.doesNotMatch(pgn, /Black "Ann"|resign/);
        assert.match(note, /neither the players' names/);
        await me.reload(/move\.$/);
        await me.quiet();
        await wayBack();
        await me.see("#game-facts", FACTS);
        assert.equal(await me.tree(), withVariations);
        assert.match((await me.exported("pgn"))[0], /Black "Ann".*Termination "resign"/s);
      }
    }));

    test("moves after a pasted list with no names are a variation, and a comment is undone whole", visit(setting, "#analyse", async (me) => {
      await openGame(me, "f5d6c3d3c4g5");
      await me.play("e3");
      await me.page.type("#comment", "my idea");
      await me.keys("Enter");
      await me.settle();
      assert.match(await me.tree(), /6\.g5 \(7\.e3 \{my idea\}\)$/);
      assert.equal((await me.exported("text"))[0].trim(), "f5d6c3d3c4g5");
      await me.press("#undo-edit");
      assert.match(await me.tree(), /6\.g5 \(7\.e3\)$/);
    }));

    test("keeps a variation's introduction, marks, tags and imposed moves", visit(setting, "#analyse", async (me) => {
      const game = { black: "Ann", moves: "f5d6c3d3c4g5", opening: 2, tags: { Site: "Paris" }, notes: [{ ms: 5 }, { mark: "!?" }], variations: [{ moves: "f5f6", comment: "Better is" }] };
      await openGame(me, JSON.stringify(game));
      assert.match(await me.tree(), /\(\{Better is\} 2\.f6\)/);
      await me.play("e3");
      const { opening, tags, notes, variations } = JSON.parse((await me.exported("jsonl"))[0]);
      assert.deepEqual([opening, tags, notes[1], variations.find((it) => it.moves === "f5f6").comment], [2, game.tags, { mark: "!?" }, "Better is"]);
    }));

    test("editing a comment keeps its line breaks, and the last of many quick letters", visit(setting, "#analyse", async (me) => {
      await openGame(me, JSON.stringify({ moves: "f5d6c3d3c4g5", opening: 5, notes: [{ comment: "one\ntwo" }] }));
      await me.page.focus("#comment");
      await me.page.$eval("#comment", (it) => it.setSelectionRange(99, 99));
      await me.page.keyboard.type(", and then a good many more");
      await me.keys("Enter");
      await me.settle();
      await me.reload(/^Move 6/);
      assert.equal(await me.text("#comment"), "one\ntwo, and then a good many more");
    }));

    test("a game that was played on from one position is listed after playing on from another", visit(setting, "#analyse", async (me) => {
      await openGame(me);
      for (const label of ["4. ", "2. "]) {
        await me.visitMove(label);
        await me.press("#play-on");
        await me.pick("on-level", "two");
        await me.page.$eval("#on-go", (it) => it.click());
        await me.page.waitForSelector("#play:not([hidden])");
        await me.see("#status", /^(Black|White) to move/);
        await me.play((await me.squares("legal"))[0]);
        await me.click("#to-analyse");
        await me.see("#status", /^Move/);
      }
      await me.click("#open-games");
      await me.see("#game-rows", /From a set-up position/);
    }));

    test("a seeded run of edits, undos and reloads always gets the original game back", visit(setting, "#analyse", async (me) => {
      const below = numbersFrom(7 * backEnd.length);
      await openGame(me);
      const original = (await me.exported("jsonl"))[0];
      // The trees that Undo and Redo must bring back.
      const [done, undone] = [[await me.tree()], []];
      for (let action = 0; action < 90; action++) {
        const kind = below(20);
        if (kind < 5) await me.press("#board .legal", below(20));
        else if (kind < 9) await me.press("#moves button", below(100));
        else if (kind < 13) await me.press(["#promote", "#promote", "#remove", "#restore-game:not([hidden])"][kind - 9]);
        else if (kind < 14) await me.comment(`note ${action}`);
        else if (kind < 15) await me.reload(/\.$/).then(me.quiet);
        else await me.press(kind < 18 ? "#undo-edit" : "#redo-edit");
        const tree = await me.tree();
        if (kind >= 18 && undone.length) done.push(undone.pop());
        else if (kind >= 15 && kind < 18 && done.length > 1) undone.push(done.pop());
        else if (kind < 14 && tree !== done.at(-1)) [done[done.length], undone.length] = [tree, 0];
        assert.equal(tree, done.at(-1), `action ${action}`);
        if (action % 15 < 14) continue;
        const isAltered = await me.page.$eval("#restore-game", (it) => !it.hidden);
        if (isAltered) await me.press("#restore-game");
        const { black, white, moves, margin, termination } = JSON.parse((await me.exported("jsonl"))[0]);
        assert.deepEqual([black, white, moves, margin, termination], ["Ann", "Bob", "f5d6c3d3c4g5", 64, "resign"]);
        if (isAltered) (await me.press("#undo-edit"), (undone.length = 0), undone.push(await me.press("#redo-edit").then(() => me.tree())), await me.press("#undo-edit"));
      }
      assert.ok(done.length > 5);
      for (let step = 1; step < done.length; step++) await me.press("#undo-edit");
      assert.equal((await me.exported("jsonl"))[0], original);
    }));

    test("one's own link and exports open the stored game, and another date is another game", visit(setting, "#analyse", async (me) => {
      await openGame(me);
      await me.click("#open-games");
      await me.visitMove("1. ");
      await me.play("f6");
      for (const isPromoted of [false, true]) {
        if (isPromoted) await me.visitMove("2. White f6").then(() => me.press("#promote"));
        const [tree, link] = [await me.tree(), await me.settle().then(() => me.text("#share-link"))];
        const texts = [link];
        for (const format of ["pgn", "sgf", "ggf", "jsonl", "csv", "text"]) texts.push((await me.exported(format))[0]);
        for (const text of texts) {
          await me.press("#new-analysis");
          await me.paste(text);
          await me.see("#moves", /f5/);
          assert.deepEqual([await me.tree(), await games(me)], [tree, 1], text);
        }
      }
      await me.paste(GAME.replace("03.01", "04.01"));
      await me.see("#game-count", /^2 games/);
    }));

    test("a tab that has missed another's edit adds to it, and does not replace it", visit(setting, "#analyse", async (me, context) => {
      await openGame(me);
      await me.reload(/^Move 6/);
      const stale = await Visitor.at(context, me.page.url(), { isDeaf: true });
      await stale.see("#status", /^Move 6/);
      await me.page.bringToFront();
      await me.quiet();
      await me.comment("newer");
      await stale.page.bringToFront();
      await stale.quiet();
      assert.doesNotMatch(await stale.tree(), /newer/);
      await stale.play("e3");
      await me.see("#moves", /e3/);
      assert.match(await me.tree(), /6\.g5 \{newer\} \(7\.e3\)$/);
    }));
  });
}
