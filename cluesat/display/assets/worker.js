// This web worker runs Python with Pyodide. Python reads and writes ordinary files in memory, which are copied from
// IndexedDB before each request and back to it afterwards.
import { loadGames, saveGames } from "./game-store.js";

const FOLDER = "/games";
const NOT_SAVED = "Not saved: the browser's store is full, or is not allowed. Export a game and delete it, and try again.";

async function start() {
  const runtime = new URL("pyodide/", import.meta.url);
  const packages = fetch("python.zip").then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: runtime.href });
  pyodide.unpackArchive(await packages, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  pyodide.FS.mkdir(FOLDER);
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
  const stored = await loadGames();
  for (const name of namesOn(disk)) if (!stored.has(name)) disk.unlink(`${FOLDER}/${name}`);
  for (const { name, text, time } of stored.values()) {
    disk.writeFile(`${FOLDER}/${name}`, text);
    disk.utime(`${FOLDER}/${name}`, time, time);
  }
  const reply = bridge.answer(order);
  const games = namesOn(disk).map((name) => ({ name, text: textOf(disk, name), time: Date.now() }));
  const changed = games.filter(({ name, text }) => stored.get(name)?.text !== text);
  const gone = [...stored.keys()].filter((name) => !games.some((game) => game.name === name));
  if (changed.length || gone.length) await saveGames(changed, gone);
  return reply;
}

/**
 * Answer one request. If it may change a game, hold a lock so that no other tab writes meanwhile.
 * @param {string} order
 */
async function answerUnderLock(order) {
  const { bridge } = await python;
  try {
    const mayChange = !JSON.parse(order).aside && navigator.locks;
    return await (mayChange ? navigator.locks.request(`cluesat ${import.meta.url}`, () => answer(order)) : answer(order));
  } catch {
    bridge.forget();
    return JSON.stringify({ error: NOT_SAVED });
  }
}

/** @type {Promise<unknown>} */
let earlier = Promise.resolve();
self.onmessage = ({ data, ports: [port] }) => {
  earlier = earlier.then(() => answerUnderLock(data)).catch(console.error).then((reply) => port.postMessage(reply));
};
