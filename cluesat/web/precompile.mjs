// `site.py` runs this with Node.js, in a folder that holds Pyodide and python.zip. It plays a turn, and writes the bytecode
// of each module that this imported under `compiled/`, so that no phone has to compile it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const folder = process.cwd();
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({ indexURL: `${folder}/` });
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync("python.zip")), "zip", { extractDir });
pyodide.mountNodeFS("/build", folder);
pyodide.runPython(`
import importlib.util, json, marshal, pathlib, sys

from cluesat.web.bridge import in_a_browser

bridge = in_a_browser("/games")


def ask(page, command, **more):
    answer = json.loads(bridge.answer(json.dumps({"id": "", "page": page, "command": command} | more)))
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer


form = {"edition": "classic", "players": ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"], "me": "Ann", "hand": ["Plum", "Rope", "Hall"]}
game = ask("home", "table", data=form)["entry"]["name"]
for command in ("Ann asks Green, Knife, Study; Bob shows Knife", "/advice"):
    ask("table", command, game=game)

for name, module in list(sys.modules.items()):
    spec = getattr(module, "__spec__", None)
    if spec and spec.name == name and str(spec.origin).endswith(".py"):
        source = spec.loader.get_data(spec.origin)
        code = compile(source, spec.origin, "exec", dont_inherit=True, optimize=2)
        header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + importlib.util.source_hash(source)
        inside = spec.origin.split(".zip/")[-1].split("site-packages/")[-1]
        file = pathlib.Path("/build/compiled", inside + "c")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(header + marshal.dumps(code))
`);
