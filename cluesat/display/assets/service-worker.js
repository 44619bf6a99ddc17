// The service worker caches a static site so that it works offline. `web/site.py` fills in SITE when it builds the
// site.

const SITE = { version: "", hashes: {} };
/** @type {any} */
const worker = self;
const CACHE_PREFIX = `cluesat ${worker.registration.scope} `;
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", wasm: "application/wasm", svg: "image/svg+xml" };

async function olderCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_PREFIX + SITE.version);
}

/**
 * Cache every file of this version. An update normally waits for the person to accept it. If the cached page cannot
 * be opened they never could, so the update then takes over at once.
 */
async function cacheSite() {
  const cache = await caches.open(CACHE_PREFIX + SITE.version);
  const tries = await Promise.allSettled(Object.entries(SITE.hashes).map(([name, hash]) => cacheFile(cache, name, hash)));
  if (tries.some(({ status }) => status === "rejected")) throw new Error("the host does not have every file of this build");
  const pages = await Promise.all((await olderCaches()).map((cacheName) => caches.match("index.html", { cacheName, ignoreVary: true })));
  if (pages.some((page) => page?.redirected)) worker.skipWaiting();
}

/**
 * Cache one file, unless an earlier try did. It must have its hash, so that two builds are never mixed.
 *
 * The copy is a response of its own. Some hosts redirect index.html to its folder, and a browser refuses to open a page
 * from a redirected response. Others give a file the wrong type.
 * @param {Cache} cache
 * @param {string} name
 * @param {string} integrity
 */
async function cacheFile(cache, name, integrity) {
  if (await cache.match(name)) return;
  // Some hosts add a script of their own to a page, so the page is checked by the name of its build instead.
  const isThePage = name === "index.html";
  const content = await (await fetch(name, { cache: "no-cache", integrity: isThePage ? "" : integrity })).blob();
  if (isThePage && !(await content.text()).includes(SITE.version)) throw new Error("the page is of another build");
  const type = /** @type {Record<string, string>} */ (TYPES)[name.split(".").at(-1) ?? ""] ?? content.type;
  await cache.put(name, new Response(content, { headers: { "Content-Type": type } }));
}

async function deleteOlderCaches() {
  await Promise.all((await olderCaches()).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function fromCache(request) {
  const cache = await caches.open(CACHE_PREFIX + SITE.version);
  const isTheStart = new URL(request.url).pathname === new URL(worker.registration.scope).pathname;
  return (await cache.match(isTheStart ? "index.html" : request, { ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(cacheSite());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(deleteOlderCaches());
worker.onfetch = (/** @type {any} */ event) => event.respondWith(fromCache(event.request));
worker.onmessage = () => worker.skipWaiting();
