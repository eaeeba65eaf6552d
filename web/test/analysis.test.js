// The analysis keeps its tree, whatever the visitor does next.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";

import { BINARY } from "./setting.js";
import { boardAfter, using, visit, Visitor } from "./visitor.js";

const GAME = '[Event "Club"]\n[Date "2025.03.01"]\n[Black "Ann"]\n[White "Bob"]\n[Result "64-0"]\n[Termination "resign"]\n\n1. F5 D6 {solid} 2. C3 D3 3. C4 G5 64-0\n';
const COMMENTS = ["good", "a {brace} and (a bracket", "1.5", "x]y\\z; f5 d6", "<b>高梨</b>", ""];

/** A seeded source of whole numbers below a bound. */
function numbersFrom(seed) {
  return (bound) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 65521 % bound;
}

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

async function visitMove(me, label) {
  await me.page.$eval(`#moves [aria-label^="${label}"]`, (move) => move.click());
  await me.page.waitForSelector(`#moves [aria-current][aria-label^="${label}"]`);
}

for (const backEnd of ["gui", "site"]) {
  describe(`the analysis on the ${backEnd}`, () => {
    const setting = using("chrome", backEnd);

    test("survives a reload, Back, a visit to Play and a stray paste, and is exported whole", visit(setting, "#analyse", async (me) => {
      await me.quiet();
      await me.paste(GAME);
      await me.see("#game-facts", /^Club · 2025.03.01 · White resigned$/);
      await me.click("#start-review");
      await me.see("#moves", /g5\?/);
      await me.play((await me.squares("legal"))[0]);
      await visitMove(me, "1. ");
      await me.play("f6");
      await me.play("e6");
      const tree = await me.tree();
      assert.match(tree, /^1\.f5 2\.d6 \{solid\} \(2\.f6 3\.e6\) 3\.c3 4\.d3 5\.c4 6\.g5\?+ \(7\...\)$/);

      await me.reload(/^Variation, move 3: e6/);
      assert.equal(await me.tree(), tree);
      await me.paste("c4");
      await me.see("#status", /^Move 1: c4/);
      await me.page.goBack();
      await me.see("#status", /^Variation, move 3: e6/);
      await visitMove(me, "5. ");
      await me.click("#retry");
      await me.see("#title", /set-up position/);
      await me.reload(/Your move/);
      await me.click("#to-analyse");
      await me.see("#status", /^Move 5: c4/);
      await me.quiet();
      assert.equal(await me.tree(), tree);

      const [pgn, note] = await me.exported("pgn");
      assert.match(pgn, /Event "Club".*Termination "resign".*1\. F5 D6 \{solid\}\s\(1\.\.\. F6 2\. E6\) 2\. C3/s);
      assert.equal(note, "");
      assert.match((await me.exported("ggf"))[1], /leaves out the variations/);

      await visitMove(me, "2. White f6");
      await me.click("#remove");
      await me.see("#alert-text", /Deleted f6/);
      assert.doesNotMatch(await me.tree(), /f6/);
      await me.click("#alert-action");
      await me.see("#status", /^Variation, move 2: f6/);
      await me.click("#promote");
      await me.see("#game-facts", /^Club · 2025.03.01$/);
      assert.match(await me.tree(), /^1\.f5 2\.f6 \(2\.d6 \{solid\} 3\.c3.*\) 3\.e6$/);
    }));

    test("never changes unasked under random edits, reloads and round trips", visit(setting, "#analyse?moves=d3c3b3b2f5a3a1c1&black=Ann&at=5", async (me) => {
      const below = numbersFrom(backEnd.length);
      const press = (selector, at = 0) => me.page.$$eval(selector, (all, index) => all[index % all.length]?.click(), at);
      // A dialog opens only once the actions before it are done.
      const settle = async () => {
        await press("#open-share");
        await me.page.waitForSelector("#share[open]");
        await me.page.$eval("#share", (it) => it.close());
      };
      await me.quiet();
      for (let round = 0; round < 8; round++) {
        for (let edit = 0; edit < 12; edit++) {
          const kind = below(12);
          if (kind < 6) await press("#board .legal", below(20));
          else if (kind < 9) await press("#moves button", below(100));
          else if (kind < 10) await press(below(3) ? "#promote" : "#remove");
          else await me.page.$eval("#comment", (it, text) => Object.assign(it, { value: text }).oninput(), COMMENTS[below(COMMENTS.length)]);
          await settle();
        }
        const [tree, board] = [await me.tree(), await me.board()];
        if (round % 3 === 0) {
          await me.reload(/move\.$|\)\.$/);
          await me.quiet();
          assert.equal(await me.board(), board);
        } else {
          const [text] = await me.exported(round % 3 === 1 ? "sgf" : "pgn");
          await me.page.evaluate(() => localStorage.clear());
          const before = await me.page.evaluate(() => new URLSearchParams(location.hash).get("id"));
          await me.paste(text);
          await me.page.waitForFunction((id) => !location.hash.includes(id), { polling: 10 }, before);
          await settle();
        }
        assert.equal(await me.tree(), tree, `round ${round}`);
      }
      assert.match(await me.tree(), /\(.*\(/);
    }));

    test("lists a WTHOR file with its names, past a bad game, by player and by position", visit(setting, "#analyse?moves=d3c5", async (me) => {
      await me.quiet();
      await me.drop(wthorOf([[0, 1, "f5d6c3"], [1, 2, "f5a1"], [2, 0, "f5f6e6"], [1, 2, "f5d6c5f4"]], ["Ann", "Bob", "Zoé"]));
      await me.see("#game-count", /^4 games, 1 unreadable$/);
      assert.match(await me.text("#game-rows"), /^Ann – BobBlack \+16Paris Open · 2025.*game 2: move 2 \(a1\)/);
      await me.page.type("#by-player", "zoe");
      await me.see("#game-count", /^2 of 4/);
      await me.click("#by-position");
      await me.see("#game-count", /^1 of 4/);
      await me.click("#game-rows .game");
      await me.see("#white-name", /Zoé/);
      assert.equal(await me.board(), boardAfter("f5d6"));
    }));

    test("takes its own links, and forgets a bad one at the next action", visit(setting, "#analyse?moves=f5d6&black=Ann", async (me) => {
      await me.quiet();
      await me.click("#open-share");
      await me.page.waitForSelector("#share[open]");
      const link = await me.text("#share-link");
      assert.deepEqual([await me.text("#share-moves"), await me.page.$eval("#share-note", (it) => it.hidden)], ["f5d6", backEnd === "site"]);
      await me.keys("Escape");
      await me.paste(link.replace("f5d6", "zz"));
      await me.see("#alert-text", /holds no game/);
      await me.click("#new-analysis");
      await me.see("#moves", /Play on the board/);
      assert.equal(await me.text("#alert-text"), "");
      await me.paste(link);
      await me.see("#black-name", /Ann/);
    }));
  });
}

describe("the library", () => {
  const setting = using("chrome", "gui");

  test("opens its version 1, and two tabs keep each other's edits", visit(setting, "", async (me, context) => {
    const stored = JSON.parse(await readFile(new URL("../../tests/play/saves/web-library-1.json", import.meta.url)));
    await me.page.evaluate((all) => Object.entries(all).forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value))), stored);
    await me.click("#to-analyse");
    await me.see("#status", /^Move 1/);
    await me.quiet();
    assert.equal(await me.tree(), "1.f5 2.f4? {too early} (2.d6) 3.e3");
    const other = await Visitor.at(context, me.page.url());
    await other.see("#status", /^Move 1/);
    await other.play("f6");
    await me.see("#moves", /f6/);
  }));

  test("lists 3,000 games, and opens the last", visit(setting, "#analyse", async (me) => {
    await me.quiet();
    const openings = execFileSync(BINARY, ["book", "openings", "--count", "100", "--level", "1", "--balance", "64"], { encoding: "utf8" }).trim().split("\n");
    const games = Array.from({ length: 3000 }, (_, at) => JSON.stringify({ black: `Player ${at}`, moves: openings[at % 100] }));
    await me.drop({ games: games.join("\n") });
    await me.see("#game-count", /^3,000 games$/);
    await me.page.type("#by-player", "2999");
    await me.see("#game-count", /^1 of/);
    await me.click("#game-rows .game");
    await me.see("#black-name", /Player 2999/);
  }));
});
