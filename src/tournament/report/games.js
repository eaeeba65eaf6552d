// The list of games beside the board. The address keeps the game, as in report.html#12.
const viewer = boardViewer(document.getElementById("viewer"));
const list = document.getElementById("games");
const filter = document.getElementById("filter");

function result({ margin, termination }) {
  const winner = margin > 0 ? "Black" : "White";
  if (termination !== "normal") return `${winner} by forfeit (${termination})`;
  return margin === 0 ? "draw" : `${winner} by ${Math.abs(margin)}`;
}

const label = (game) => `${game.index}. ${game.black} – ${game.white}: ${result(game)}`;

function show() {
  const game = data[list.value];
  if (!game) return;
  viewer.load(game.moves, game.start);
  const cause = game.cause ? `: ${game.cause}` : "";
  document.getElementById("game").textContent =
    `Game ${game.index}. Black is ${game.black}, White is ${game.white}. Result: ${result(game)}${cause}.`;
  history.replaceState(null, "", `#${game.index}`);
}

function fill(wanted) {
  const words = filter.value.toLowerCase().trim();
  const options = document.createDocumentFragment();
  data.forEach((game, place) => {
    const text = label(game);
    if (!text.toLowerCase().includes(words)) return;
    options.append(new Option(text, place, false, `#${game.index}` === wanted));
  });
  list.replaceChildren(options);
  list.selectedIndex = Math.max(list.selectedIndex, 0);
  show();
}

list.onchange = show;
filter.oninput = () => fill(location.hash);
window.onhashchange = () => fill(location.hash);
document.addEventListener("keydown", (event) => {
  const step = { n: 1, p: -1 }[event.key.toLowerCase()];
  if (!step || event.target === filter || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  list.selectedIndex = Math.max(0, Math.min(list.selectedIndex + step, list.length - 1));
  show();
});
fill(location.hash);
