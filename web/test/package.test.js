import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";

import { createServer } from "vite";
import webpack from "webpack";

import { ask, BUILT, launch, serveFiles, serveGui } from "./setting.js";

const folder = mkdtempSync(join(tmpdir(), "reversi-"));
const npm = (...words) => execFileSync("npm", [...words, "--silent"], { cwd: folder, encoding: "utf8" }).trim();
writeFileSync(join(folder, "package.json"), "{}");
npm("install", "--prefer-offline", "--no-audit", `./${npm("pack", join(BUILT, "package"))}`);
writeFileSync(join(folder, "use.mjs"), 'export * from "reversi-engine";');
const { createEngine } = await import(join(folder, "use.mjs"));
const gui = await serveGui();

for (const [name, options] of Object.entries({ WebAssembly: {}, "a WebSocket": { url: `${gui.url.replace("http", "ws")}engine` } })) {
  describe(`the installed package over ${name}`, () => {
    const withEngine = (body) => async () => {
      const engine = await createEngine(options);
      await body(engine).finally(engine.close);
    };

    test("plays the binary's games", withEngine(async (engine) => {
      for (const level of ["hard", "medium", "skill-9", "4"]) {
        const commands = ["set threads 1", "newgame", `level ${level}`, "set seed 7", ...Array(70).fill("go"), "board"];
        const replies = await Promise.allSettled(commands.map((command) => engine.send(command)));
        assert.equal(replies.at(-1).value.history, ask(...commands).at(-1).match(/history=(\w{100,})/)[1], level);
      }
    }));

    test("tells of each pass, and stops every search that was sent", withEngine(async (engine) => {
      await engine.send("set info true");
      const depths = [];
      const searches = [engine.send("go infinite", ({ depth }) => depths.push(depth) === 5 && engine.stop()), engine.send("solve")];
      for (const { exact } of await Promise.all(searches)) assert.equal(exact, "false");
      assert.deepEqual(depths.slice(0, 5), ["1", "2", "3", "4", "5"]);
      assert.equal((await engine.send("go depth 4")).depth, "4");
    }));

    test("cancels a move, and records a resignation", withEngine(async (engine) => {
      await engine.send("set info true");
      await engine.play("f5");
      const searches = [engine.send("go infinite", ({ depth }) => depth === "3" && engine.cancel()), engine.go()];
      await Promise.all(searches.map((search) => assert.rejects(search, { code: "cancelled" })));
      await engine.resign();
      const { history, legal, over, margin, resigned } = await engine.state();
      assert.deepEqual([history, legal, over, margin, resigned], [["f5"], [], true, 64, "white"]);
      await engine.undo();
      assert.deepEqual((await engine.state()).legal, ["f4", "d6", "f6"]);
      assert.equal((await engine.go({ depth: 2 })).depth, 2);
    }));

    test("gives typed replies to the common commands", withEngine(async (engine) => {
      await engine.play("f5", "d6");
      const { turn, legal, history, flips, black, over, margin } = await engine.state();
      assert.deepEqual([turn, legal.length, history, flips, black, over, margin], ["black", 5, ["f5", "d6"], ["d5"], 3, false, null]);
      const { exact, unit, depth, fromBook } = await engine.go();
      assert.deepEqual([exact, unit, depth, fromBook], [false, "points", 7, false]);
      await engine.undo("black");
      const ranking = await engine.hint({ count: "all", level: 4 });
      assert.deepEqual(ranking.map(({ move }) => move).sort(), legal.sort());
      await engine.setPosition("--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO-", "black");
      const best = await engine.solve();
      assert.deepEqual([best.move, best.score, best.exact], ["a1", 2, true]);
    }));

    test("rejects with a code, and goes on", withEngine(async (engine) => {
      for (const [command, code] of [["play a1", "illegal"], ["go\ngo", "syntax"], ["x".repeat(70_000), "limit"], ["set hash 65536", "limit"]]) {
        await assert.rejects(engine.send(command), { code });
      }
      assert.deepEqual([await engine.send("# no reply"), await engine.send("moves")], [{}, { moves: "d3,c4,f5,e6" }]);
      const unanswered = assert.rejects(engine.send("go infinite"), { code: "closed" });
      await engine.close();
      await unanswered;
    }));
  });
}

describe("the installed package", () => {
  after(async () => (await gui.close(), rmSync(folder, { recursive: true })));

  test("plays the named levels without the weights", async () => {
    const engine = await createEngine({ weights: "file:///absent" });
    await assert.rejects(engine.send("eval"), { code: "fetch" });
    assert.equal((await engine.send("go")).depth, "7");
    await engine.close();
  });

  test("prints what the guide shows", () => {
    const guide = readFileSync(new URL("../../docs/guide/build-a-front-end.md", import.meta.url), "utf8");
    const [, name, program, shown] = guide.match(/Save this as `(.+?)`:\s+```js\n(.+?)```\s+```console\n\$ node \1\n(.+?)```/s);
    writeFileSync(join(folder, name), program);
    assert.equal(execFileSync(process.execPath, [name], { cwd: folder, encoding: "utf8" }), shown);
  });

  test("runs under Vite's development server, and in a webpack bundle that builds without warnings", async () => {
    const program = 'import { createEngine } from "reversi-engine"; createEngine().then((it) => it.hint({ level: 1 })).then(([it]) => (document.title = it.unit));';
    writeFileSync(join(folder, "bundled.mjs"), program);
    writeFileSync(join(folder, "vite.html"), '<script type="module" src="bundled.mjs"></script>');
    writeFileSync(join(folder, "webpack.html"), '<script src="dist/main.js"></script>');
    const stats = await promisify(webpack)({ context: folder, entry: "./bundled.mjs", mode: "development", output: { path: join(folder, "dist") } });
    assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
    const vite = await (await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })).listen();
    const [browser, server] = [await launch(), await serveFiles(folder)];
    try {
      for (const url of [`${vite.resolvedUrls.local[0]}vite.html`, `${server.url}webpack.html`]) {
        const page = await browser.newPage();
        await page.goto(url);
        await page.waitForFunction(() => document.title === "discs");
      }
    } finally {
      await Promise.all([server.close(), vite.close(), browser.close()]);
    }
  });

  test("runs the example front end", async () => {
    cpSync(new URL("../example", import.meta.url), folder, { recursive: true });
    const [browser, server] = [await launch(), await serveFiles(folder)];
    try {
      const page = await browser.newPage();
      await page.goto(server.url);
      await page.waitForFunction(() => {
        const status = document.querySelector("#status").textContent;
        if (status) document.querySelector("button:enabled")?.click();
        return status.includes("Winner");
      }, { polling: 10 });
    } finally {
      server.close();
      await browser.close();
    }
  });
});
