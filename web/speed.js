#!/usr/bin/env node
// Times the WebAssembly engine beside one native AVX2 thread on the same searches, taking turns, and
// times `stop`.
//
//   web/speed.js OUT/package target/release/reversi

import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

/** @typedef {(command: string) => Promise<Record<string, string>>} Send */

/** Each search counts with its best time of so many. */
const RUNS = 5;
/** Each search is of the positions after so many plies of seeded games of `medium`. */
const WORKLOADS = { "go depth 25": [12, 14, 16, 18, 20, 22], solve: [40, 40, 40, 40] };

const [folder, binary] = process.argv.slice(2);
if (!binary) throw new Error("usage: speed.js PACKAGE BINARY");
/** @type {import("./package/index.js")} */
const { createEngine } = await import(pathToFileURL(resolve(folder, "index.js")).href);
const wasm = await createEngine();
const child = spawn(binary, ["--threads", "1", "--cpu", "avx2"]);
const replies = createInterface(child.stdout)[Symbol.asyncIterator]();

/** @type {Send} */
async function native(command) {
  child.stdin.write(`${command}\n`);
  const reply = String((await replies.next()).value);
  return Object.fromEntries(reply.split(" ").map((field) => field.split("=")));
}

/** @param {number} plies @param {number} seed */
async function movesOf(plies, seed) {
  for (const command of ["level medium", "newgame", `set seed ${seed}`, ...Array(plies).fill("go")]) await native(command);
  return (await native("board")).history;
}

/** @param {Send} send @param {string} search @param {string} moves */
async function measure(send, search, moves) {
  for (const command of ["level max", "newgame", `setboard start moves ${moves}`]) await send(command);
  const reply = await send(search);
  return { nodes: reply.nodes, time: Number(reply.time) };
}

for (const [search, plies] of Object.entries(WORKLOADS)) {
  let [ours, theirs] = [0, 0];
  for (const [seed, count] of plies.entries()) {
    const moves = await movesOf(count, seed);
    let best = [Infinity, Infinity];
    for (let run = 0; run < RUNS; run++) {
      const [first, second] = [await measure(wasm.send, search, moves), await measure(native, search, moves)];
      if (first.nodes !== second.nodes) throw new Error(`${search}: ${first.nodes} nodes against ${second.nodes}`);
      best = [Math.min(best[0], first.time), Math.min(best[1], second.time)];
    }
    [ours, theirs] = [ours + best[0], theirs + best[1]];
  }
  console.log(`${search}: ${ours} ms against ${theirs} ms, ${(ours / theirs).toFixed(2)} times as long`);
}

let slowest = 0;
for (let run = 0; run < 20; run++) {
  await wasm.send("newgame");
  const answer = wasm.send("go infinite");
  await new Promise((done) => setTimeout(done, 50 + 23 * run));
  const started = performance.now();
  wasm.stop();
  await answer;
  slowest = Math.max(slowest, performance.now() - started);
}
console.log(`stop: at most ${slowest.toFixed(0)} ms`);
child.stdin.end();
await wasm.close();
