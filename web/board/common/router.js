// The address, which names the page and what it shows, as in #analyse?moves=f5d6.

/** @type {() => void} */
let showPage = () => {};

/** @param {() => void} listener called now, and whenever another address is opened */
export function onNavigate(listener) {
  showPage = listener;
  addEventListener("hashchange", listener);
  listener();
}

/** @param {string} page @param {Record<string, string | undefined>} fields of which the empty ones are left out */
export function addressOf(page, fields) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) if (value) query.set(name, value);
  return query.size ? `#${page}?${query}` : `#${page}`;
}

/** @type {{ address: string, timer: number } | undefined} */
let pending;

function writePending() {
  clearTimeout(pending?.timer);
  if (pending) history.replaceState(null, "", pending.address);
  pending = undefined;
}

/** Changes the address without a step for Back. Browsers limit how often, so changes are batched. @param {string} address */
export function rewrite(address) {
  if (pending) return void (pending.address = address);
  history.replaceState(null, "", address);
  pending = { address, timer: window.setTimeout(writePending, 250) };
}

/** Opens an address. Back returns to the one before. @param {string} address */
export function navigate(address) {
  writePending();
  if (address !== location.hash) history.pushState(null, "", address);
  showPage();
}

// After Back, a change that is still pending belongs to the page that was left.
addEventListener("popstate", () => (clearTimeout(pending?.timer), (pending = undefined)));
addEventListener("beforeunload", writePending);
