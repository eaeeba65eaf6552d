// What the tests run against: the binary in REVERSI, and the output of build-web.sh in REVERSI_WEB.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

const ROOT = new URL("../..", import.meta.url).pathname;
export const BINARY = resolve(ROOT, process.env.REVERSI ?? "target/debug/reversi");
export const BUILT = resolve(ROOT, process.env.REVERSI_WEB ?? "target/web");
/** The back ends for a suite that mostly tests the page. With REVERSI_QUICK set, there is only the one given. */
export const backEnds = (quick) => (process.env.REVERSI_QUICK ? [quick] : ["gui", "site"]);

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** A plain static server, which notes each file's compressed size. */
export async function serveFiles(folder, { redirectsIndex = false } = {}) {
  const sizes = new Map();
  const server = createServer(async (request, response) => {
    if (redirectsIndex && request.url === "/index.html") return void response.writeHead(308, { location: "/" }).end();
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const bytes = await readFile(join(folder, path)).catch(() => null);
    if (bytes) sizes.set(path, () => gzipSync(bytes).length);
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, sizes, close };
}

export async function serveGui(port = 0, ...flags) {
  const child = spawn(BINARY, ["gui", "--no-open", "--port", String(port), ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = await once(createInterface(child.stdout), "line");
  const exited = once(child, "exit");
  return { url, close: () => (child.kill("SIGKILL"), exited), signal: (name) => child.kill(name) };
}

export const BACK_ENDS = { gui: serveGui, site: () => serveFiles(join(BUILT, "site")) };

export function launch(browser = "chrome") {
  const executablePath = execFileSync("which", [browser === "chrome" ? "chromium" : "firefox-esr"], { encoding: "utf8" }).trim();
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return puppeteer.launch({ browser, executablePath, args: browser === "chrome" ? quiet : [] });
}

/** The binary's replies to some commands. */
export const ask = (...commands) => execFileSync(BINARY, [], { input: commands.join("\n"), encoding: "utf8" }).trim().split("\n");
