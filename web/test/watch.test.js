// The live page of `match --watch`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { BINARY, launch } from "./setting.js";

const NAME = "<img src=x onerror=alert(1)>";
// While the file `pause` exists, it takes its time over each move, so that a game can be watched.
const BOT = `import os, sys, time
for line in sys.stdin:
    time.sleep(0.1 * os.path.exists("pause"))
    print(line.split()[3], flush=True)
`;
let browser, folder;
before(async () => {
  [browser, folder] = [await launch(), mkdtempSync(join(tmpdir(), "watch-"))];
  writeFileSync(join(folder, "first.py"), BOT);
});
after(async () => (await browser.close(), rmSync(folder, { recursive: true })));

const tournament = (out) => ["match", "easy", "medium", "bot:first.py", "--set", `1:name=${NAME}`, "--games", "20", "--seed", "1", "--out", out];
const gamesIn = (out) => readFileSync(join(folder, out, "games.jsonl"), "utf8").split("\n").sort();
const pause = () => writeFileSync(join(folder, "pause"), "");
const release = () => rmSync(join(folder, "pause"));

async function watch(t, words) {
  const child = spawn(BINARY, [...words, "--watch", "0"], { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => child.kill());
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stderr), "line");
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const url = line.match(/http:\S+/)[0];
  await page.goto(url);
  const see = (selector, pattern) =>
    page.waitForFunction((at, source) => new RegExp(source).test(document.querySelector(at)?.textContent), { polling: 20 }, selector, pattern.source);
  return { child, exited, page, url, see, errors };
}

test("a tournament can be followed across a reload, and its games stepped through after the end", async (t) => {
  pause();
  const { exited, page, url, see, errors } = await watch(t, tournament("watched"));
  await see("#standings", /medium.*<img src=x/);
  await see("#boards", /bot:first\.py/);
  const board = () => document.querySelector("#boards .board").dataset.board;
  const first = await page.evaluate(board);
  await page.waitForFunction(`(${board})() !== "${first}"`);

  await see("#games", /0\. /);
  await page.select("#games", "0");
  await page.reload();
  await see("#game", /^Game 0\. Black is <img src=x onerror=alert\(1\)>, White is medium/);
  await see("#state", /^Played: [1-9]\d* of 60/);
  assert.equal(await page.$$eval("img", (all) => all.length), 0);

  // Neither a viewer that never reads nor a page of another site gets in the way.
  const stalled = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  stalled.pause().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(500));
  const [refused] = await once(get(`${url}state/0`, { headers: { origin: "http://example.org" } }), "response");
  assert.equal(refused.resume().statusCode, 403);

  release();
  await see("#state", /ended after 60 of 60/);
  assert.deepEqual(await exited, [0, null]);
  stalled.destroy();
  assert.equal(await page.$$eval("#games option", (all) => all.length), 60);
  assert.equal(await page.$$eval("#crosstable tr", (all) => all.length), 4);
  await page.select("#games", "59");
  await page.click("#viewer button[title=End]");
  await see("#viewer .status", /game over/);
  assert.deepEqual(errors, []);

  execFileSync(BINARY, tournament("unwatched"), { cwd: folder });
  assert.deepEqual(gamesIn("watched"), gamesIn("unwatched"));
});

test("a resumed test shows its state and its earlier games, and the page says when the match is gone", async (t) => {
  const words = ["match", "bot:first.py", "random", "--sprt", "0,1", "--seed", "1", "--out", "test", "--games"];
  execFileSync(BINARY, [...words, "6"], { cwd: folder });
  pause();
  const { child, see } = await watch(t, [...words, "1000"]);
  await see("#pairings", /undecided after \d+ pairs: LLR/);
  await see("#games", /5\. /);
  child.kill("SIGKILL");
  await see("#state", /has stopped/);
});
