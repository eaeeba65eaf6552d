// A game as a diagram, in the way that Othello's books print it: each disc stands where it was played,
// with its player's colour and its move's number.

import { SQUARES } from "#views/board.js";

import { download } from "../common/dom.js";
import { frameOf } from "../common/rules.js";
import { discsIn, moveOf, pathTo } from "../storage/tree.js";

/** @import { Analysis } from "./analysis.js" */

/** In pixels. */
const [CELL, MARGIN] = [96, 56];
const SIDE = 8 * CELL + 2 * MARGIN;

/** Saves the moves up to the current one as a PNG. @param {Analysis} analysis @param {number} quarters by which the board is turned */
export async function saveDiagram({ start, current, plies }, quarters) {
  const { cells } = await frameOf({ start, moves: "" });
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: "white", lineWidth: 2, textAlign: "center", textBaseline: "middle" });
  pen.fillRect(0, 0, SIDE, SIDE);

  /** The centre of a square, whose column and row may be fractions. @param {number} column @param {number} row @returns {[number, number]} */
  const centre = (column, row, turns = quarters) => (turns ? centre(7 - row, column, turns - 1) : [MARGIN + (column + 0.5) * CELL, MARGIN + (row + 0.5) * CELL]);
  /** @param {string} text @param {[number, number]} at @param {string} color @param {number} size */
  const print = (text, [x, y], color, size) => Object.assign(pen, { fillStyle: color, font: `600 ${size}px Inter, system-ui, sans-serif` }).fillText(text, x, y + size / 16);
  /** @param {number} at @param {boolean} isBlack */
  function drawDisc(at, isBlack, number = "") {
    pen.beginPath();
    pen.arc(...centre(at & 7, at >> 3), 0.43 * CELL, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: isBlack ? "black" : "white" }).fill();
    pen.stroke();
    print(number, centre(at & 7, at >> 3), isBlack ? "white" : "black", 40);
  }

  SQUARES.forEach((name, at) => {
    const [x, y] = centre(at & 7, at >> 3);
    pen.strokeRect(x - CELL / 2, y - CELL / 2, CELL, CELL);
    if (at < 8) print(name[0], centre(at, -0.8), "black", 30);
    if (at % 8 === 0) print(name[1], centre(-0.8, at >> 3), "black", 30);
    if (cells[at] !== "-") drawDisc(at, cells[at] === "X");
  });
  for (const node of pathTo(current).slice(1)) drawDisc(SQUARES.indexOf(moveOf(node)), plies.get(node.line)?.side === "black", String(discsIn(node.line)));
  download("reversi-diagram.png", await new Promise((resolve, reject) => canvas.toBlob((image) => (image ? resolve(image) : reject(new Error("This browser cannot make the image."))))));
}
