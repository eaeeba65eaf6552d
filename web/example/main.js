// A whole front end: you are Black, against skill-5.

import { createEngine } from "reversi-engine";

const [board, status] = document.querySelectorAll("#board, #status");
addEventListener("error", ({ message }) => (status.textContent = message));
const engine = await createEngine();
const buttons = Array.from({ length: 64 }, (_, at) => {
  const button = board.appendChild(document.createElement("button"));
  button.title = "abcdefgh"[at % 8] + (Math.floor(at / 8) + 1);
  button.onclick = () => play(button.title);
  return button;
});

/** Draws the position, and plays on until you have a choice. */
async function proceed() {
  const [position, result] = await Promise.all(["board", "result"].map((it) => engine.send(it)));
  const legal = position.turn === "black" ? position.legal.split(",") : [];
  buttons.forEach((button, at) => {
    button.disabled = !legal.includes(button.title);
    button.textContent = { X: "⚫", O: "⚪" }[position.board[at]] ?? (button.disabled ? "" : "·");
  });
  status.textContent = `Black ${result.black}, White ${result.white}`;
  if (result.state === "over") status.textContent += `. Winner: ${result.winner}`;
  else if (position.turn === "white" || position.legal === "pass") await engine.send("go").then(proceed);
}

/** @param {string} square */
async function play(square) {
  buttons.forEach((button) => (button.disabled = true));
  await engine.send(`play ${square}`);
  await proceed();
}

await engine.send("level skill-5");
await proceed();
