// The live page of `match --watch`, always with two viewers, and the list of games that it shares with the report.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import WebSocket from "ws";

import { BINARY, launch } from "./setting.js";

const NAME = "<img src=x onerror=alert(1)>";
// While the file `gate` exists, it waits before it begins a game. While `pause` exists, it takes its time over each move.
const BOT = `import os, sys, time
for line in sys.stdin:
    while os.path.exists("gate") and 48 < line.count("-") < 60:
        time.sleep(0.01)
    time.sleep(0.1 * os.path.exists("pause"))
    print(line.split()[3], flush=True)
`;
let browser, folder;
before(async () => {
  [browser, folder] = [await launch(), mkdtempSync(join(tmpdir(), "watch-"))];
  writeFileSync(join(folder, "first.py"), BOT);
});
after(async () => (await browser.close(), rmSync(folder, { recursive: true })));

const tournament = (out) => ["match", "easy", "medium", "bot:first.py", "--set", `1:name=${NAME}`, "--games", "20", "--seed", "1", "--timeout", "60", "--out", out];
const gamesIn = (out) => readFileSync(join(folder, out, "games.jsonl"), "utf8").trim().split("\n").sort();
const create = (name) => writeFileSync(join(folder, name), "");
const remove = (name) => rmSync(join(folder, name), { force: true });
const run = (...words) => execFileSync(BINARY, words, { cwd: folder, stdio: "pipe" });

async function start(t, words, port = 0) {
  const child = spawn(BINARY, [...words, "--watch", String(port)], { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => (child.kill(), remove("gate"), remove("pause")));
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stderr), "line");
  return { child, exited, url: line.match(/http:\S+/)[0] };
}

/** Each viewer has a window of its own, so that neither is a tab in the background. */
async function open(t, url, viewport = { width: 1280, height: 720 }) {
  const context = await browser.createBrowserContext();
  const [page, errors] = [await context.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => (await context.close(), assert.deepEqual(errors, [])));
  await page.setViewport(viewport);
  await page.goto(url);
  const text = (selector) => page.$eval(selector, (it) => it.textContent);
  const matches = (at, source) => new RegExp(source).test(document.querySelector(at)?.textContent);
  const see = (selector, pattern) => page.waitForFunction(matches, { polling: 20 }, selector, pattern.source)
    .catch(async () => assert.fail(`${selector} never matched ${pattern}: ${await text(selector)}`));
  const rows = () => page.$$eval("#games option", (all) => all.map((it) => it.value));
  return { page, see, text, rows };
}

async function watch(t, words) {
  const match = await start(t, words);
  const viewers = [await open(t, match.url), await open(t, match.url)];
  const allSee = (selector, pattern) => Promise.all(viewers.map(({ see }) => see(selector, pattern)));
  await allSee("#state", /^Played/);
  return { ...match, viewers, allSee };
}

test("both viewers follow a tournament to its end, across a reload, and can step through its games afterwards", async (t) => {
  create("pause");
  const { exited, url, viewers, allSee } = await watch(t, tournament("watched"));
  const [{ page, see }] = viewers;
  await allSee("#standings", /<img src=x/);
  await see("#boards", /bot:first\.py/);
  const board = () => document.querySelector("#boards .board").dataset.board;
  await page.waitForFunction(`(${board})() !== "${await page.evaluate(board)}"`);

  await see("#games", /0\. /);
  await page.select("#games", "0");
  await page.reload();
  await see("#game", /^Game 0\. Black is <img src=x onerror=alert\(1\)>, White is medium/);
  await see("#state", /^Played: [1-9]\d* of 60/);
  assert.equal(await page.$$eval("img", (all) => all.length), 0);

  // Neither a viewer that never reads nor a page of another site gets in the way.
  const stalled = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
  stalled.pause().write(`GET /updates HTTP/1.1\r\nHost: localhost\r\n${upgrade}\r\n\r\n`);
  const [refusal] = await once(new WebSocket(`${url}updates`, { origin: "http://example.org" }), "error");
  assert.match(refusal.message, /403/);

  remove("pause");
  assert.deepEqual(await exited, [0, null]);
  stalled.destroy();
  await allSee("#state", /ended after 60 of 60/);
  for (const viewer of viewers) {
    assert.equal((await viewer.rows()).length, 60);
    assert.deepEqual(await viewer.page.$$eval("#standings td:nth-child(4)", (all) => all.map((it) => it.textContent)), ["40", "40", "40"]);
  }
  await page.select("#games", "59");
  await page.click("#viewer button[title=End]");
  await see("#viewer .status", /game over/);
  run(...tournament("unwatched"));
  assert.deepEqual(gamesIn("watched"), gamesIn("unwatched"));
});

test("on a terminal, viewers can come and reload after the end", async (t) => {
  const words = [BINARY, "match", "easy", "random", "--games", "4", "--watch", "0"];
  const terminal = spawn("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...words]);
  t.after(() => (terminal.stdin.write("\x03"), once(terminal, "exit")));
  let url;
  for await (const line of createInterface(terminal.stdout)) {
    url ??= line.match(/http:\S+/)?.[0];
    if (line.includes("until Ctrl-C")) break;
  }
  terminal.stdout.resume();
  for (const { page, see, rows } of [await open(t, url), await open(t, url)]) {
    await see("#state", /ended after 4 of 4/);
    await page.reload();
    await see("#state", /ended after 4 of 4/);
    assert.equal((await rows()).length, 4);
  }
});

test("the page tells an interruption from the end, and follows the resumed test to its decision", async (t) => {
  const words = ["match", "hard", "bot:first.py", "--sprt", "0,100", "--seed", "1", "--timeout", "60", "--out", "test"];
  create("pause");
  const { child, exited, url, viewers, allSee } = await watch(t, words);
  await allSee("#pairings", /undecided after \d+ pairs: LLR/);
  await allSee("#state", /^Played: [1-9]\d* games\.$/);
  child.kill("SIGINT");
  await allSee("#state", /^The match was interrupted after \d+ games/);
  await exited;

  const second = await start(t, words, new URL(url).port);
  await allSee("#state", /^Played/);
  await allSee("#games", /^[01]\. /);
  second.child.kill("SIGKILL");
  await allSee("#state", /has stopped/);

  const third = await start(t, words, new URL(url).port);
  await allSee("#state", /^Played/);
  remove("pause");
  await third.exited;
  const games = gamesIn("test").length;
  await allSee("#state", new RegExp(`^The test was decided after ${games} games\\.$`));
  for (const { rows } of viewers) assert.equal((await rows()).length, games);
});

test("a finished game leaves the boards in play, and new games move no row", async (t) => {
  create("gate");
  const { viewers, allSee } = await watch(t, ["match", "easy", "medium", "bot:first.py", "--games", "1", "--concurrency", "3", "--timeout", "60"]);
  await allSee("#state", /1 of 3/);
  const inPlay = () => [...document.querySelectorAll("#boards figure")].filter((it) => it.checkVisibility({ visibilityProperty: true })).map((it) => it.textContent);
  const place = () => document.querySelector("#games option[value='0']").getBoundingClientRect().top;
  const places = [];
  for (const { page } of viewers) {
    await page.waitForFunction(`(${inPlay})().length === 2 && (${inPlay})().every((it) => it.includes("first.py"))`);
    await page.hover("#games option");
    places.push(await page.evaluate(place));
  }
  remove("gate");
  await allSee("#state", /ended/);
  for (const [at, { page, rows }] of viewers.entries()) {
    assert.deepEqual(await page.evaluate(inPlay), []);
    assert.equal((await rows())[0], "0");
    assert.equal(await page.evaluate(place), places[at]);
  }
});

test("each viewer finds its own games, by player and from the crosstable", async (t) => {
  create("gate");
  const { viewers: [one, other], allSee } = await watch(t, tournament("found"));
  await one.page.select("#player", "medium");
  await one.page.select("#outcome", "lost");
  remove("gate");
  await allSee("#state", /ended/);
  const games = gamesIn("found").map((line) => JSON.parse(line));
  const indexes = (wanted) => games.filter(wanted).map((game) => String(game.index)).sort();
  assert.deepEqual((await one.rows()).sort(), indexes(({ black, white, margin }) => margin && (margin > 0 ? white : black) === "medium"));

  await other.page.click("#crosstable tr:nth-child(2) td:last-child a");
  await other.see("#count", /^20 games$/);
  assert.deepEqual((await other.rows()).sort(), indexes(({ black, white }) => ![black, white].includes("medium")));
  await other.see("#command", /^reversi analyze found.games\.jsonl --index \d+$/);
});

test("a paced match shows every move, on four boards that fit a small projector beside long names", async (t) => {
  mkdirSync(join(folder, "class"));
  for (const name of ["Wilhelmina Maximiliana von Hohenzollern-Sigmaringen", "W".repeat(60), "ada", "ben"]) writeFileSync(join(folder, "class", `${name}.py`), BOT);
  const { viewers } = await watch(t, ["match", "--bots", "class", "--games", "2", "--concurrency", "4", "--pace", "300"]);
  await Promise.all(viewers.map(async ({ page }) => {
    await page.waitForFunction(() => document.querySelectorAll("#boards .board[data-board]").length === 4);
    const discs = await page.$eval("#boards .board", (board) => new Promise((done) => {
      const counts = [];
      new MutationObserver(() => counts.push(board.dataset.board.match(/[XO]/g).length) === 5 && done(counts)).observe(board, { attributeFilter: ["data-board"] });
    }));
    assert.deepEqual(discs, discs.map((_, at) => discs[0] + at));
    const faults = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      const table = document.querySelector("#standings").parentElement;
      return {
        cutBoards: all("#boards .board").map((it) => it.getBoundingClientRect()).filter((it) => it.bottom > innerHeight || it.right > innerWidth || it.width < 200).length,
        brokenLines: all("#boards p").filter((it) => it.offsetHeight > 30).length,
        cutColumns: table.scrollWidth > table.clientWidth,
      };
    });
    assert.deepEqual(faults, { cutBoards: 0, brokenLines: 0, cutColumns: false });
  }));
});

test("on a phone, the report's menus leave the page where it is", async (t) => {
  run("match", "easy", "medium", "random", "--games", "10", "--seed", "1", "--out", "reported");
  run("report", "reported", "--html", "report.html");
  const { page, see } = await open(t, `file://${join(folder, "report.html")}`, { width: 390, height: 664, isMobile: true, hasTouch: true });
  const top = () => page.$eval("#player", (it) => it.getBoundingClientRect().top);
  await page.$eval("#opponent", (it) => it.scrollIntoView({ block: "end" }));
  const before = await top();
  for (const [menu, value] of [["#player", "random"], ["#outcome", "forfeit"], ["#outcome", "lost"], ["#opponent", "medium"]]) {
    await page.select(menu, value);
    assert.equal(await top(), before);
  }
  await page.tap("#crosstable tr:nth-child(2) a");
  await see("#count", /^20 games$/);
  await see("#game", /medium/);
});
