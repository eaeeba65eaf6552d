// The service worker of the static site, which keeps a copy of it for use offline.
// `scripts/build-web.sh` fills in the first two constants.

const VERSION = "";
const FILES = [""];
/** Large, and not needed for a first move. They are fetched when the page sends a message. */
const LATER = ["package/book.txt", "package/files.wasm", "package/weights.bin.gz"];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `reversi ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

/** The copy, or else the file, of which a copy is then kept. @param {Request} request */
async function copyOf(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreSearch: true });
  if (kept) return kept;
  const response = await fetch(request, { cache: "no-cache" });
  if (response.ok && /\.(gz|txt|wasm)$/.test(request.url)) cache.put(request, response.clone()).catch(() => {});
  return response;
}

// A new version waits until the old one's tabs are closed, so that no page mixes the two.
worker.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("activate", (event) => {
  const dropOld = async () => {
    for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(dropOld());
});

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(worker.registration.scope)) event.respondWith(copyOf(event.request));
});

worker.addEventListener("message", (event) => event.waitUntil(Promise.allSettled(LATER.map((file) => copyOf(new Request(file))))));
