// A bot that takes a corner when it can. Rate it with `reversi rate bot:starter.js`.

const CORNERS = ["a1", "h1", "a8", "h8"];

/**
 * Picks one of the legal moves. board[0] is a1, board[7] is h1, and each is X, O or -.
 * @param {{ board: string, side: string, milliseconds: number, moves: string[] }} turn
 */
function choose({ moves }) {
  const corners = moves.filter((move) => CORNERS.includes(move));
  const choices = corners.length ? corners : moves;
  return choices[Math.floor(Math.random() * choices.length)];
}

// This form of import works whether or not Node takes the file for a module.
import("node:readline").then(async ({ createInterface }) => {
  for await (const line of createInterface({ input: process.stdin })) {
    const [board, side, milliseconds, ...moves] = line.split(" ");
    console.log(choose({ board, side, milliseconds: Number(milliseconds), moves }));
  }
});
