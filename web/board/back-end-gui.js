// With `reversi gui` the engine is the native one. It is served as back-end.js.

/** @type {import("../package/index.js").Options} */
export const OPTIONS = { url: new URL("../engine", import.meta.url).href.replace(/^http/, "ws") };

/** The native engine has its weights already. */
export function afterSearch() {}
