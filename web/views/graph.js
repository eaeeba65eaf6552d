// The graph of a game: Black's lead after each move.

/** @param {SVGSVGElement} svg @param {string} tag @param {Record<string, string | number>} attributes @param {string | number} [text] */
export function addShape(svg, tag, attributes, text = "") {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = String(text);
  return svg.appendChild(element);
}

/** Where a click fell, in the picture's own units. @param {SVGSVGElement} svg @param {MouseEvent} click */
export const clickedX = (svg, click) => new DOMPoint(click.clientX, click.clientY).matrixTransform(svg.getScreenCTM()?.inverse()).x;

/**
 * Fills `svg`, and gives a function that moves its cursor.
 * @param {SVGSVGElement} svg
 * @param {(number | null)[]} leads after each number of discs from 0, where it is known
 * @param {string[]} marks `?`, `??` or nothing for each disc
 * @param {(discs: number) => void} onPick
 */
export function drawLeads(svg, leads, marks, onPick) {
  const [left, right, top, bottom] = [30, svg.viewBox.baseVal.width - 10, 8, svg.viewBox.baseVal.height - 22];
  const length = Math.max(1, leads.length - 1);
  const reach = 8 * Math.ceil(Math.max(1, ...leads.map((lead) => Math.abs(lead ?? 0))) / 8);
  const x = (/** @type {number} */ discs) => left + ((right - left) * discs) / length;
  const y = (/** @type {number | null} */ lead) => top + ((bottom - top) * (reach - (lead ?? 0))) / (2 * reach);
  const shape = addShape.bind(null, svg);

  svg.replaceChildren();
  for (const lead of [-reach, -reach / 2, 0, reach / 2, reach]) {
    shape("line", { x1: left, x2: right, y1: y(lead), y2: y(lead), class: lead ? "grid" : "mark" });
    shape("text", { x: left - 5, y: y(lead) + 4, "text-anchor": "end" }, lead > 0 ? `+${lead}` : lead);
  }
  for (let discs = 0; discs < leads.length; discs += length > 12 ? 10 : 1) {
    shape("text", { x: x(discs), y: bottom + 18, "text-anchor": "middle" }, discs);
  }
  shape("text", { x: left + 6, y: top + 15 }, "Black ahead");
  shape("text", { x: left + 6, y: bottom - 6 }, "White ahead");

  const known = [...leads.keys()].filter((discs) => leads[discs] !== null);
  const points = known.map((discs) => `${x(discs)},${y(leads[discs])}`).join(" ");
  if (known.length) {
    shape("polygon", { class: "band", points: `${x(known[0])},${y(0)} ${points} ${x(Math.max(...known))},${y(0)}` });
    shape("polyline", { class: "line", points });
  }
  const cursor = shape("line", { id: "cursor", class: "mark", y1: top, y2: bottom });
  for (const discs of known) {
    const mark = marks[discs - 1] ?? "";
    shape("circle", { cx: x(discs), cy: y(leads[discs]), r: 1.5 + 1.5 * mark.length, class: mark && "bad" });
  }
  svg.onclick = (click) => {
    const discs = Math.round((length * (clickedX(svg, click) - left)) / (right - left));
    onPick(Math.max(0, Math.min(discs, leads.length - 1)));
  };
  return (/** @type {number} */ discs) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, String(x(discs))));
}
