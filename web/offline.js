// The service worker of the static site, which keeps a copy of it for use offline.
//
// All files but the page itself are in a folder that is named after their contents, so neither a page
// nor a worker can get a file of another build. `scripts/build-web.sh` defines the folder's name and
// its files: FILES are needed for a first move, and LATER are fetched when the page sends a message.
/* global FOLDER, FILES, LATER */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const PREFIX = `reversi ${scope} `;
const CACHE = PREFIX + FOLDER;
/** How long a visit waits for the latest page before it takes the copy. */
const PAGE_TIMEOUT = 3000;

/** Keeps a copy of a file. A browser refuses a redirected response for a page, so the copy does not say that it was. @param {string} address */
async function keep(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  await (await caches.open(CACHE)).put(address, new Response(response.body, { headers: response.headers }));
}

const copyOf = async (/** @type {string} */ address) => (await caches.open(CACHE)).match(address, { ignoreSearch: true });

/** The copy, which is made first if there is none. @param {string} address */
const fileAt = async (address) => (await copyOf(address)) ?? (await keep(address).then(() => copyOf(address), () => undefined)) ?? fetch(address);

/** The latest page, or offline the copy. @param {Request} request */
async function page(request) {
  const latest = fetch(request).catch(() => undefined);
  const prompt = await Promise.race([latest, new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT))]);
  return prompt && prompt.status < 400 ? prompt : ((await copyOf(scope)) ?? (await latest) ?? Response.error());
}

worker.addEventListener("install", (event) => event.waitUntil(Promise.all([scope, ...FILES.map((file) => `${FOLDER}/${file}`)].map(keep))));

// A new worker waits until the old one's tabs are closed, since they may still need the old copies.
worker.addEventListener("activate", (event) => {
  const dropOld = async () => {
    for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(dropOld());
});

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  if (url.startsWith(`${scope}${FOLDER}/`)) event.respondWith(fileAt(url));
  else if (mode === "navigate" && [scope, `${scope}index.html`].includes(url.split(/[?#]/)[0])) event.respondWith(page(event.request));
});

worker.addEventListener("message", (event) => event.waitUntil(Promise.allSettled(LATER.map((file) => fileAt(`${FOLDER}/${file}`)))));
