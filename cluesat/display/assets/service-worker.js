// The service worker caches a static site so that it works offline. `web/site.py` fills in SITE when it builds the
// site.

const SITE = { version: "", files: [""] };
/** @type {any} */
const worker = self;
const CACHE_PREFIX = `cluesat ${worker.registration.scope} `;

async function olderCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_PREFIX + SITE.version);
}

/**
 * Cache every file of this version. An update normally waits for the person to accept it. If the cached page cannot
 * be opened they never could, so the update then takes over at once.
 */
async function cacheSite() {
  const cache = await caches.open(CACHE_PREFIX + SITE.version);
  await cache.addAll(SITE.files.map((name) => new Request(name, { cache: "no-cache" })));
  await Promise.all(SITE.files.map((name) => forgetRedirect(cache, name)));
  const pages = await Promise.all((await olderCaches()).map((cacheName) => caches.match("index.html", { cacheName, ignoreVary: true })));
  if (pages.some((page) => page?.redirected)) worker.skipWaiting();
}

/**
 * Replace a cached response that was redirected with a plain copy. Some hosts redirect index.html to its folder,
 * and a browser refuses to open a page from a redirected response.
 * @param {Cache} cache
 * @param {string} name
 */
async function forgetRedirect(cache, name) {
  const response = await cache.match(name, { ignoreVary: true });
  if (response?.redirected) await cache.put(name, new Response(await response.blob(), response));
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
