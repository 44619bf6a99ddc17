// Keeps a built site for use with no network. The build fills in its version and its files.

const SITE = { version: "", files: [""] };
/** @type {any} */
const keeper = self;
const OURS = `cluesat ${keeper.registration.scope} `;

async function keepAll() {
  const cache = await caches.open(OURS + SITE.version);
  await cache.addAll(SITE.files.map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + SITE.version);
  await Promise.all(older.map((name) => caches.delete(name)));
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
