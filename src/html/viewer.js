// A board on which to step through a game, with Left, Right, Home and End or the mouse.
//
//   const viewer = boardViewer(element, (discs) => { /* called at every step */ });
//   viewer.load("f5d6c3", start);  // passes left out; start is "BOARD SIDE", or missing
//   viewer.go(2);                  // shows the position after that many discs
//   viewer.mark("c4");             // outlines a square until the next step
function boardViewer(root, onStep = () => {}) {
  const START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;
  const DIRECTIONS = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];
  const NAMES = { X: "Black", O: "White" };
  const other = (side) => (side === "X" ? "O" : "X");
  const squareOf = (name) => name.charCodeAt(0) - 97 + 8 * (name[1] - 1);

  function flips(cells, square, side) {
    if (cells[square] !== "-") return [];
    return DIRECTIONS.flatMap(([down, right]) => {
      const run = [];
      let row = (square >> 3) + down;
      let column = (square & 7) + right;
      for (; row >= 0 && row < 8 && column >= 0 && column < 8; row += down, column += right) {
        const cell = cells[8 * row + column];
        if (cell === side) return run;
        if (cell === "-") break;
        run.push(8 * row + column);
      }
      return [];
    });
  }

  function frame(cells, side, last) {
    const movesOf = (mover) => [...cells.keys()].filter((at) => flips(cells, at, mover).length);
    const passed = movesOf(side).length === 0;
    const turn = passed ? other(side) : side;
    return { cells, turn, passed, last, legal: movesOf(turn) };
  }

  function after({ cells, turn }, square) {
    const next = [...cells];
    for (const at of [square, ...flips(cells, square, turn)]) next[at] = turn;
    return frame(next, other(turn), square);
  }

  function add(parent, tag, className, text = "") {
    const element = Object.assign(document.createElement(tag), { className, textContent: text });
    return parent.appendChild(element);
  }

  let frames = [];
  let shown = 0;
  root.classList.add("viewer");
  const board = add(root, "div", "board");
  const squares = [];
  for (const letter of " abcdefgh") add(board, "div", "label", letter);
  for (let at = 0; at < 64; at++) {
    if (at % 8 === 0) add(board, "div", "label", at / 8 + 1);
    squares.push(add(board, "div", "square"));
  }

  const controls = add(root, "div", "controls");
  const steps = {
    Home: ["|<", "Start", () => 0],
    ArrowLeft: ["<", "Back", () => shown - 1],
    ArrowRight: [">", "Forward", () => shown + 1],
    End: [">|", "End", () => Infinity],
  };
  for (const [text, title, target] of Object.values(steps)) {
    Object.assign(add(controls, "button", "", text), { title, onclick: () => go(target()) });
  }
  const slider = Object.assign(add(controls, "input", ""), { type: "range", title: "Move" });
  slider.oninput = () => go(Number(slider.value));
  const status = add(root, "p", "status");
  status.setAttribute("aria-live", "polite");
  const list = add(root, "div", "moves");

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("select:not([size]), textarea, input:not([type=range])");
    const scrolling = event.target.matches(".scroll") && event.target.scrollWidth > event.target.clientWidth;
    if (!steps[event.key] || typing || scrolling || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(steps[event.key][2]());
  });

  function describe({ cells, turn, passed, legal }) {
    const count = (side) => cells.filter((cell) => cell === side).length;
    const pass = passed ? `${NAMES[other(turn)]} passes, ` : "";
    const state = legal.length ? `${pass}${NAMES[turn]} to move` : "game over";
    return `Move ${shown} of ${frames.length - 1}: Black ${count("X")}, White ${count("O")}; ${state}`;
  }

  function go(discs) {
    if (frames.length === 0) return;
    shown = Math.max(0, Math.min(discs, frames.length - 1));
    const { cells, last, legal } = frames[shown];
    squares.forEach((square, at) => {
      square.className = "square";
      square.classList.toggle("black", cells[at] === "X");
      square.classList.toggle("white", cells[at] === "O");
      square.classList.toggle("legal", legal.includes(at));
      square.classList.toggle("last", at === last);
    });
    [...list.children].forEach((move, at) => move.classList.toggle("current", at + 1 === shown));
    board.dataset.board = cells.join("");
    slider.value = shown;
    status.textContent = describe(frames[shown]);
    onStep(shown);
  }

  function load(moves, start) {
    const [cells, side] = (start || START).split(" ");
    frames = [frame([...cells], side, null)];
    list.replaceChildren();
    (moves.match(/../g) || []).forEach((name, at) => {
      const title = `Move ${at + 1}, ${NAMES[frames[at].turn]}`;
      Object.assign(add(list, "button", "", name), { title, tabIndex: -1, onclick: () => go(at + 1) });
      frames.push(after(frames[at], squareOf(name)));
    });
    slider.max = frames.length - 1;
    go(0);
  }

  const mark = (name) => squares[squareOf(name)]?.classList.add("marked");
  return { load, go, mark };
}
