// This web worker runs Python with Pyodide. Python reads and writes ordinary files in memory, which are copied from
// IndexedDB before each request and back to it afterwards.
import { StoreError, loadGames, saveGames } from "./game-store.js";

const FOLDER = "/games";
const FULL = "That was not saved, since the browser's store is full. Export a game and delete it, and try again.";

/** `web/site.py` fills in the hash of each file that Python needs, so that a file of another build is refused. */
const HASHES = {};

/**
 * Fetch one of those files whole, and decompress it if it is a pack.
 * @param {string} name
 * @param {string} integrity
 * @returns {Promise<[string, ArrayBuffer]>}
 */
async function fetched(name, integrity) {
  const response = await fetch(name, { integrity }).catch(() => fetch(name, { integrity, cache: "reload" }));
  const content = name.endsWith(".pack") ? new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))) : response;
  return [name, await content.arrayBuffer()];
}

async function start() {
  const runtime = new URL("pyodide/", import.meta.url);
  const [files, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    Promise.all(Object.entries(HASHES).map(([name, hash]) => fetched(name, hash))).then((pairs) => new Map(pairs)),
    import(`${runtime}pyodide.js`),
    import(`${runtime}pyodide.asm.js`),
  ]);
  // Pyodide would wait for ever for a file that failed, so it is handed those that have already come.
  const headers = { "Content-Type": "application/wasm" }; // Only that file's type matters, and some hosts get it wrong.
  self.fetch = async (address) => new Response(files.get(`pyodide/${String(address).split("/").at(-1)}`), { headers });
  const pyodide = await loadPyodide({ indexURL: runtime.href, stdLibURL: `${runtime}library.pack`, createPyodideModule });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(files.get("pyodide/packages.pack"), "zip", { extractDir });
  pyodide.FS.mkdir(FOLDER);
  files.clear();
  return { disk: pyodide.FS, bridge: pyodide.pyimport("cluesat.web.bridge").in_a_browser(FOLDER) };
}

const python = start();

/** @type {(disk: any) => string[]} */
const namesOn = (disk) => disk.readdir(FOLDER).filter((/** @type {string} */ name) => !/^\.\.?$|^\.cluesat-/.test(name));
/** @type {(disk: any, name: string) => string} */
const textOf = (disk, name) => disk.readFile(`${FOLDER}/${name}`, { encoding: "utf8" });

/**
 * Answer one request. The files are first loaded again, since another tab may have changed them. The answer is
 * returned only once its changes are stored.
 * @param {string} order
 */
async function answer(order) {
  const { disk, bridge } = await python;
  const stored = await loadGames().catch(StoreError.raise);
  for (const name of namesOn(disk)) if (!stored.has(name)) disk.unlink(`${FOLDER}/${name}`);
  for (const { name, text, time } of stored.values()) {
    disk.writeFile(`${FOLDER}/${name}`, text);
    disk.utime(`${FOLDER}/${name}`, time, time);
  }
  const reply = bridge.answer(order);
  const games = namesOn(disk).map((name) => ({ name, text: textOf(disk, name), time: Number(disk.stat(`${FOLDER}/${name}`).mtime) }));
  const changed = games.filter(({ name, text }) => stored.get(name)?.text !== text);
  const gone = [...stored.keys()].filter((name) => !games.some((game) => game.name === name));
  if (changed.length || gone.length) await saveGames(changed, gone).catch(StoreError.raise);
  return reply;
}

/**
 * Answer one request, or say what failed. If it may change a game, hold a lock so that no other tab writes meanwhile.
 * @param {string} order
 */
async function answerUnderLock(order) {
  try {
    await python;
    const mayChange = JSON.parse(order).acts && navigator.locks;
    return { reply: await (mayChange ? navigator.locks.request(`cluesat ${import.meta.url}`, () => answer(order)) : answer(order)) };
  } catch (failure) {
    if (failure instanceof StoreError) return failure.isFull ? { reply: JSON.stringify({ error: FULL }) } : { failed: "store" };
    return { failed: "python" };
  }
}

/** @type {Promise<unknown>} */
let earlier = Promise.resolve();
self.onmessage = ({ data, ports: [port] }) => {
  earlier = earlier.then(() => answerUnderLock(data)).then((outcome) => port.postMessage(outcome));
};
