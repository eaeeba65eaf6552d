// The static site: its size, its use offline, and its hosts.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";

import { BUILT, serveFiles } from "./setting.js";
import { using, visit } from "./visitor.js";

const FOLDER = readdirSync(join(BUILT, "site")).find((name) => name.startsWith("build-"));
const isControlled = (me) => me.page.waitForFunction(() => navigator.serviceWorker.controller, { polling: 20 });

describe("the site", () => {
  const setting = using("chrome", "site");

  test("works on a second visit to a host that redirects index.html, also offline", async () => {
    const server = await serveFiles(join(BUILT, "site"), { redirectsIndex: true });
    await visit({ ...setting, server }, "index.html", async (me) => {
      await isControlled(me);
      for (const isOffline of [false, true]) {
        if (isOffline) server.close();
        await me.page.goto("about:blank");
        await me.page.goto(`${server.url}index.html`);
        await me.see("#status", /^Your move/);
      }
    })().finally(server.close);
  });

  test("never gives an open page the files of a new deployment, which a reload then gets whole", async () => {
    const folder = mkdtempSync(join(tmpdir(), "site-"));
    cpSync(join(BUILT, "site"), folder, { recursive: true });
    const server = await serveFiles(folder);
    await visit({ ...setting, server }, "", async (me) => {
      await isControlled(me);
      renameSync(join(folder, FOLDER), join(folder, "build-2"));
      for (const name of ["index.html", "offline.js"]) writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll(FOLDER, "build-2"));
      await me.keys("h");
      await me.answer(/Show a hint/);
      await me.see("#alert-text", /Reload the page/);
      assert.ok(!server.sizes.has("/build-2/weights.bin.gz"));
      await me.reload(/^Your move/);
      await me.keys("h");
      await me.answer(/Show a hint/);
      await me.see("#status", /Hint: /);
      assert.ok(server.sizes.has("/build-2/weights.bin.gz"));
    })().finally(() => (server.close(), rmSync(folder, { recursive: true })));
  });

  test("makes a first move on under 500 KB, and then works offline", visit(setting, "", async (me) => {
    await me.pick("level", "hard");
    await me.see("#white-name", /Hard/);
    await me.play("f5");
    const bytes = [...setting.server.sizes.values()].reduce((sum, size) => sum + size(), 0);
    console.log(`a first move took ${bytes} bytes`);
    assert.ok(bytes < 500_000);
    const areKept = (folder) => Promise.all(["weights.bin.gz", "book.txt"].map((it) => caches.match(`${folder}/${it}`))).then((all) => all.every(Boolean));
    await me.page.waitForFunction(areKept, { polling: 100 }, FOLDER);
    setting.server.close();
    await me.page.reload();
    await me.see("#status", /Hard played/);
    await me.keys("h");
    await me.answer(/Show a hint/);
    await me.see("#status", /Hint: /);
  }));
});
