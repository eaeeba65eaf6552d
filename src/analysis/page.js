// `data` is a list of games, each as `analyze --json` prints it.
const byId = (id) => document.getElementById(id);
const SIDES = { black: "Black", white: "White" };
const PLOT = { left: 34, right: 550, top: 8, bottom: 246 };
let game = data[0];
let placeCursor = () => {};

const decimal = (value, exact) => value.toFixed(exact ? 0 : 2);

function scoreText(value, unit, exact) {
  const sign = value < 0 ? "" : "+";
  return unit === "points" ? `${sign}${value} points` : sign + decimal(value, exact);
}

const playedScore = (move) => scoreText(move.score, move.unit, move.exact);
const bestScore = (move) => scoreText(move.best_score, move.best_unit, move.exact);

function heading({ black, white, margin, termination }) {
  const leader = margin > 0 ? "Black" : "White";
  const result = margin === 0 ? "drawn" : `${leader} won by ${Math.abs(margin)}`;
  const notes = [margin !== null && result, termination !== "normal" && termination];
  return `${black || "Black"} against ${white || "White"}: ${notes.filter(Boolean).join(", ")}`;
}

// The best move after this many discs, unless the game is over there.
const bestAt = (discs) => game.moves[discs] ?? game.next;

// Black's lead with the best play from there on, or null where the level counts in points.
function leadAt(discs) {
  const best = bestAt(discs);
  if (!best) return game.termination === "normal" ? game.margin : null;
  if (best.best_unit !== "discs") return null;
  return best.color === "black" ? best.best_score : -best.best_score;
}

function shape(tag, attributes, text = "") {
  const graph = byId("graph");
  const element = document.createElementNS(graph.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return graph.appendChild(element);
}

function drawAxes(x, y, reach) {
  for (const lead of [-reach, -reach / 2, 0, reach / 2, reach]) {
    const line = { x1: PLOT.left, x2: PLOT.right, y1: y(lead), y2: y(lead) };
    shape("line", { ...line, class: lead ? "grid" : "mark" });
    const label = lead > 0 ? `+${lead}` : lead;
    shape("text", { x: PLOT.left - 6, y: y(lead) + 4, "text-anchor": "end" }, label);
  }
  for (let discs = 0; discs <= game.moves.length; discs += game.moves.length > 12 ? 10 : 1) {
    shape("text", { x: x(discs), y: PLOT.bottom + 18, "text-anchor": "middle" }, discs);
  }
  shape("text", { x: PLOT.left + 6, y: PLOT.top + 15 }, "Black ahead");
  shape("text", { x: PLOT.left + 6, y: PLOT.bottom - 6 }, "White ahead");
}

function drawGraph() {
  const graph = byId("graph");
  const length = Math.max(1, game.moves.length);
  const leads = Array.from({ length: game.moves.length + 1 }, (_, discs) => leadAt(discs));
  const reach = Math.max(8, 8 * Math.ceil(Math.max(...leads.map(Math.abs)) / 8));
  const x = (discs) => PLOT.left + ((PLOT.right - PLOT.left) * discs) / length;
  const y = (lead) => PLOT.top + ((PLOT.bottom - PLOT.top) * (reach - lead)) / (2 * reach);
  graph.replaceChildren();
  drawAxes(x, y, reach);

  const known = [...leads.keys()].filter((discs) => leads[discs] !== null);
  const points = known.map((discs) => `${x(discs)},${y(leads[discs])}`).join(" ");
  if (known.length) {
    const area = `${x(known[0])},${y(0)} ${points} ${x(known.at(-1))},${y(0)}`;
    shape("polygon", { class: "band", points: area });
    shape("polyline", { class: "line", points });
  }
  const cursor = shape("line", { id: "cursor", class: "mark", y1: PLOT.top, y2: PLOT.bottom });
  for (const discs of known) {
    const mark = game.moves[discs - 1]?.mark ?? "";
    const dot = { cx: x(discs), cy: y(leads[discs]), r: 2 + 1.5 * mark.length };
    shape("circle", { ...dot, style: `fill: var(${mark ? "--bad" : "--accent"})` });
  }
  placeCursor = (discs) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(discs)));
  graph.onclick = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(graph.getScreenCTM().inverse());
    viewer.go(Math.round((length * (at.x - PLOT.left)) / (PLOT.right - PLOT.left)));
  };
}

// Replaces a table's rows, aligning each cell as its heading is, and gives the new rows.
function fill(id, rows) {
  const [headings, body] = [byId(id).tHead.rows[0].cells, byId(id).tBodies[0]];
  body.replaceChildren();
  return rows.map((cells) => {
    const row = body.insertRow();
    cells.forEach((textContent, at) => {
      Object.assign(row.insertCell(), { textContent, className: headings[at].className });
    });
    return row;
  });
}

function fillTables() {
  fill("summary", Object.entries(SIDES).map(([color, side]) => {
    const { moves, best_moves, discs_lost, mean_loss, mistakes, blunders } = game.summary[color];
    const losses = mean_loss === null ? ["-", "-"] : [discs_lost.toFixed(2), mean_loss.toFixed(2)];
    const player = game[color] ? `${game[color]} (${side})` : side;
    return [player, `${best_moves} of ${moves}`, ...losses, mistakes, blunders];
  }));
  const rows = fill("moves", game.moves.map((move) => [
    move.number,
    SIDES[move.color],
    move.move + move.mark,
    playedScore(move),
    move.best,
    bestScore(move),
    move.loss === null ? "-" : decimal(move.loss, move.exact),
    move.pv.slice(0, 10).join(" "),
  ]));
  rows.forEach((row, at) => {
    row.classList.toggle("bad", game.moves[at].mark !== "");
    row.style.cursor = "pointer";
    row.onclick = () => {
      viewer.go(at + 1);
      byId("viewer").scrollIntoView({ block: "nearest" });
    };
  });
}

function describe(move) {
  const played = `${move.number}. ${SIDES[move.color]} played ${move.move}${move.mark} (${playedScore(move)})`;
  if (move.move === move.best) return `${played}, the best move.`;
  const lost = move.loss === null ? "" : `, losing ${decimal(move.loss, move.exact)} discs`;
  return `${played}${lost}. Best was ${move.best} (${bestScore(move)}).`;
}

function step(discs) {
  const [last, best] = [game.moves[discs - 1], bestAt(discs)];
  byId("played").textContent = last ? describe(last) : "The starting position.";
  byId("played").className = last?.mark ? "bad" : "";
  byId("advice").textContent = best
    ? `Best for ${SIDES[best.color]} now, outlined on the board: ${best.best} (${bestScore(best)}).`
    : "";
  if (best) viewer.mark(best.best);
  [...byId("moves").tBodies[0].rows].forEach((row, at) => row.classList.toggle("current", at + 1 === discs));
  placeCursor(discs);
}

function show(chosen) {
  game = chosen;
  const inPoints = game.moves.some((move) => move.loss === null);
  byId("about").textContent =
    `${heading(game)}. Level ${game.level}; scores are for the side that moves.` +
    (inPoints ? " The graph and the losses cover only the moves that this level scores in discs." : "");
  drawGraph();
  fillTables();
  viewer.load(game.moves.map((move) => move.move).join(""), game.start);
}

const viewer = boardViewer(byId("viewer"), step);
const games = byId("games");
games.append(...data.map((each) => new Option(`${each.game}. ${heading(each)}`)));
games.parentElement.hidden = data.length < 2;
games.onchange = () => show(data[games.selectedIndex]);
show(game);
