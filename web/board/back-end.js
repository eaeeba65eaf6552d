// The static site's engine is WebAssembly. `reversi gui` serves back-end-gui.js under this name.
// Addresses are relative to the bundle that `scripts/build-web.sh` makes.

/** @type {import("../package/index.js").Options} */
export const OPTIONS = { weights: new URL("./weights.bin.gz", import.meta.url) };

/** How long after the first move the large files are fetched for use offline. */
const FETCH_DELAY = 5000;
let isPrepared = false;

navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(() => {});

/** Called whenever the engine has answered a search. */
export function afterSearch() {
  if (isPrepared) return;
  isPrepared = true;
  const keep = async () => (await navigator.serviceWorker?.ready)?.active?.postMessage("fetch the rest");
  setTimeout(keep, FETCH_DELAY);
}
