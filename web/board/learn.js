// The diagrams of the page that teaches the game.

import { drawBoard } from "../drawing/board.js";
import { alertOf, byId } from "./dom.js";
import { frameOf, squaresOf } from "./rules.js";

/** @type {import("./main.js").Page} */
export const page = {
  enter() {
    for (const figure of byId("learn").querySelectorAll("figure")) {
      if (figure.firstChild) continue;
      const { moves = "", better } = figure.dataset;
      const board = drawBoard(figure);
      board.element.setAttribute("aria-label", moves ? `The position after ${squaresOf(moves).join(" ")}` : "The starting position");
      frameOf({ start: "start", moves: squaresOf(moves) }).then((frame) => board.show({ ...frame, better }), alertOf);
    }
  },
  keys: {},
};
