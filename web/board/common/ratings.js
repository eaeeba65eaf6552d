/** @type {Record<string, number>} */
export const RATINGS = {};
