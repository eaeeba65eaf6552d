// Numbers and names as the pages write them.

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
export const otherSide = (/** @type {string} */ side) => (side === "black" ? "white" : "black");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} discs @param {number} digits */
export function signed(discs, digits) {
  const text = Math.abs(discs).toFixed(digits);
  return Number(text) === 0 ? text : (discs > 0 ? "+" : "−") + text;
}
