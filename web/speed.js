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

const RUNS = 3;
/** Each search is of the positions after so many plies of seeded games of `medium`. */
const WORKLOADS = { "go depth 19": [12, 14, 16, 18, 20, 22], solve: [40, 40, 40, 40] };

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

/** @param {Send} send @param {string} search @param {string[]} games */
async function measure(send, search, games) {
  let [nodes, time] = [0, 0];
  await send("level max");
  for (const moves of games) {
    await send(`setboard start moves ${moves}`);
    const reply = await send(search);
    [nodes, time] = [nodes + Number(reply.nodes), time + Number(reply.time)];
  }
  return { nodes, time };
}

for (const [search, plies] of Object.entries(WORKLOADS)) {
  const games = [];
  for (const [seed, count] of plies.entries()) games.push(await movesOf(count, seed));
  let [ours, theirs] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    const [first, second] = [await measure(wasm.send, search, games), await measure(native, search, games)];
    if (first.nodes !== second.nodes) throw new Error(`${search}: ${first.nodes} nodes against ${second.nodes}`);
    [ours, theirs] = [Math.min(ours, first.time), Math.min(theirs, second.time)];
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
