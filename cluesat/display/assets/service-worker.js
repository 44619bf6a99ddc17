// Keeps a built site for use with no network. The build fills in its version and its files.

const SITE = { version: "", files: [""] };
/** @type {any} */
const keeper = self;
const OURS = `cluesat ${keeper.registration.scope} `;

async function olderCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + SITE.version);
}

/** An update waits to be asked for. But if the stored page cannot open, nobody can ask, so it takes over at once. */
async function keepAll() {
  const cache = await caches.open(OURS + SITE.version);
  await cache.addAll(SITE.files.map((name) => new Request(name, { cache: "no-cache" })));
  await Promise.all(SITE.files.map((name) => forgetRedirect(cache, name)));
  const pages = await Promise.all((await olderCaches()).map((cacheName) => caches.match("index.html", { cacheName, ignoreVary: true })));
  if (pages.some((page) => page?.redirected)) keeper.skipWaiting();
}

/**
 * Some hosts redirect index.html to its folder. A browser will not open a page from a response that was redirected,
 * but it will from a copy.
 * @param {Cache} cache
 * @param {string} name
 */
async function forgetRedirect(cache, name) {
  const response = await cache.match(name, { ignoreVary: true });
  if (response?.redirected) await cache.put(name, new Response(await response.blob(), response));
}

async function dropOlder() {
  await Promise.all((await olderCaches()).map((name) => caches.delete(name)));
  await keeper.clients.claim();
}

/** @param {Request} request */
async function fromCache(request) {
  const cache = await caches.open(OURS + SITE.version);
  const isTheStart = new URL(request.url).pathname === new URL(keeper.registration.scope).pathname;
  return (await cache.match(isTheStart ? "index.html" : request, { ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

keeper.oninstall = (/** @type {any} */ event) => event.waitUntil(keepAll());
keeper.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlder());
keeper.onfetch = (/** @type {any} */ event) => event.respondWith(fromCache(event.request));
keeper.onmessage = () => keeper.skipWaiting();
