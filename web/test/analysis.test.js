// The analysis keeps its tree, whatever the visitor does next.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { backEnds } from "./setting.js";
import { numbersFrom, using, visit } from "./visitor.js";

const GAME = '[Event "Club"]\n[Date "2025.03.01"]\n[Black "Ann"]\n[White "Bob"]\n[Result "64-0"]\n[Termination "resign"]\n\n1. F5 D6 {solid} 2. C3 D3 3. C4 G5 64-0\n';
const COMMENTS = ["good", "a {brace} and (a bracket", "1.5", "x]y\\z; f5 d6", "<b>高梨</b>", ""];

for (const backEnd of backEnds("site")) {
  describe(`the analysis on the ${backEnd}`, () => {
    const setting = using("chrome", backEnd);

    test("survives a reload, Back, a visit to Play and a stray paste, and is exported whole", visit(setting, "#analyse", async (me) => {
      await me.quiet();
      await me.paste(GAME);
      await me.see("#game-facts", /^Club · 2025.03.01 · White resigned$/);
      await me.click("#start-review");
      await me.see("#moves", /g5\?/);
      await me.play((await me.squares("legal"))[0]);
      await me.see("#review-progress", /^1 move not reviewed yet$/);
      await me.visitMove("1. ");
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
      await me.visitMove("5. ");
      await me.click("#play-on");
      await me.click("#on-go");
      await me.see("#title", /set-up position/);
      await me.reload(/Your move/);
      await me.click("#to-analyse");
      await me.see("#status", /^Move 5: c4/);
      await me.quiet();
      assert.equal(await me.tree(), tree);

      const [pgn, note] = await me.exported("pgn");
      assert.match(pgn, /Event "Club".*Termination "resign".*1\. F5 D6 \{solid\}\s\(1\.\.\. F6 2\. E6\)\s2\. C3/s);
      assert.equal(note, "");
      assert.match((await me.exported("ggf"))[1], /leaves out the variations/);

      await me.visitMove("2. White f6");
      await me.click("#remove");
      await me.see("#alert-text", /Deleted f6/);
      assert.doesNotMatch(await me.tree(), /f6/);
      await me.click("#alert-action");
      await me.see("#status", /^Variation, move 2: f6/);
      await me.click("#promote");
      await me.see("#game-facts", /^Your own main line/);
      assert.match(await me.tree(), /^1\.f5 2\.f6 \(2\.d6 \{solid\} 3\.c3.*\) 3\.e6$/);
    }));

    test("never changes unasked under random edits, reloads and round trips", visit(setting, "#analyse?moves=d3c3b3b2f5a3a1c1&black=Ann&at=5", async (me) => {
      const below = numbersFrom(backEnd.length);
      await me.quiet();
      for (let round = 0; round < 8; round++) {
        for (let edit = 0; edit < 12; edit++) {
          const kind = below(12);
          if (kind < 6) await me.press("#board .legal", below(20));
          else if (kind < 9) await me.press("#moves button", below(100));
          else if (kind < 10) await me.press(below(3) ? "#promote" : "#remove");
          else await me.comment(COMMENTS[below(COMMENTS.length)]);
        }
        const [tree, board] = [await me.tree(), await me.board()];
        if (round % 3 === 0) {
          await me.reload(/move\.$|\)\.$/);
          await me.quiet();
          assert.equal(await me.board(), board);
        } else {
          const [text] = await me.exported(round % 3 === 1 ? "sgf" : "pgn");
          await visit(setting, "#analyse", async (other) => {
            await other.quiet();
            await other.paste(text);
            await other.see("#moves", /1\./);
            assert.equal(await other.tree(), tree, `round ${round}`);
          })();
        }
        assert.equal(await me.tree(), tree, `round ${round}`);
      }
      assert.match(await me.tree(), /\(.*\(/);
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
