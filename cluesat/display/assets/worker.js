// Python, in a worker. It reads and saves ordinary files, and those are kept in the browser's store.
import { loadGames, saveGames } from "./game-store.js";

const FOLDER = "/games";
const NOT_KEPT = "Not saved: the browser's store is full, or is not allowed. Export a game and delete it, and try again.";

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
 * The store is the truth, as another tab may have written to it. An answer is given only once its change is kept.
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

/** @param {string} order */
async function answerAlone(order) {
  const { bridge } = await python;
  try {
    const mayChange = !JSON.parse(order).aside && navigator.locks;
    return await (mayChange ? navigator.locks.request(`cluesat ${import.meta.url}`, () => answer(order)) : answer(order));
  } catch {
    bridge.forget();
    return JSON.stringify({ error: NOT_KEPT });
  }
}

/** @type {Promise<unknown>} */
let earlier = Promise.resolve();
self.onmessage = ({ data, ports: [port] }) => {
  earlier = earlier.then(() => answerAlone(data)).catch(console.error).then((reply) => port.postMessage(reply));
};
