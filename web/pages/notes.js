import { addShape, clickedX } from "#views/graph.js";

/** @typedef {[mover: number, ms: number | null, score: number | null, depth: number | null, nodes: number | null]} Note */

/**
 * Draws a game's notes: a line of scores for each side above, and a bar for each move's time below.
 * Returns a function that marks one of them.
 * @param {SVGSVGElement} svg @param {Note[]} notes @param {(at: number) => void} onPick
 */
export function drawNotes(svg, notes, onPick) {
  const [LEFT, RIGHT, TOP, MIDDLE, FLOOR] = [48, 510, 10, 160, 230];
  const SIDES = ["for-black", "for-white"];
  const add = addShape.bind(null, svg);
  const label = (/** @type {number} */ y, /** @type {string | number} */ text) => add("text", { x: LEFT - 6, y: y + 4, "text-anchor": "end" }, text);
  const step = (RIGHT - LEFT) / notes.length;
  const x = (/** @type {number} */ at) => LEFT + step * (at + 0.5);
  const reach = 8 * Math.ceil(Math.max(1, ...notes.map((note) => Math.abs(note[2] ?? 0))) / 8);
  const y = (/** @type {number} */ score) => TOP + ((MIDDLE - TOP) * (reach - score)) / (2 * reach);
  const longest = Math.max(0.001, ...notes.map((note) => note[1] ?? 0));

  svg.replaceChildren();
  for (const score of [reach, 0, -reach]) {
    add("path", { class: "grid", d: `M${LEFT} ${y(score)}H${RIGHT}` });
    label(y(score), score > 0 ? `+${score}` : score);
  }
  label(FLOOR - 46, Number(longest.toPrecision(3)));
  label(FLOOR - 4, "ms");
  SIDES.forEach((side, mover) => {
    const points = /** @type {string[]} */ ([]);
    notes.forEach(([by, ms, score], at) => {
      if (by !== mover) return;
      const height = (50 * (ms ?? 0)) / longest;
      add("rect", { class: side, x: x(at) - step * 0.4, y: FLOOR - height, width: step * 0.8, height });
      if (score !== null) points.push(`${x(at)},${y(mover ? -score : score)}`);
    });
    add("polyline", { class: `line ${side}`, points: points.join(" ") });
    add("text", { class: side, x: LEFT + 6 + 50 * mover, y: TOP + 14 }, mover ? "White" : "Black");
  });
  const cursor = add("path", { class: "mark" });
  svg.onclick = (event) => {
    const at = (clickedX(svg, event) - LEFT) / step;
    onPick(Math.max(0, Math.min(Math.floor(at), notes.length - 1)));
  };
  return (/** @type {number} */ at) => cursor.setAttribute("d", notes[at] ? `M${x(at)} ${TOP}V${FLOOR}` : "");
}
