// Runs notebooks in JupyterLite's Python kernel under Node, started as its worker starts it.
// Reads a job from standard input, and writes each cell's outcome as JSON.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const job = JSON.parse(readFileSync(0, "utf8"));
const strays = [], fetchFromSite = fetch;
globalThis.fetch = (request, options) => {
  const address = String(request.url ?? request);
  if (address.startsWith(job.site)) return fetchFromSite(request, options);
  strays.push(address);
  return Promise.reject(new TypeError("only the site may be asked"));
};

const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: job.pyodide, packages: ["micropip"], stdout() {} });
pyodide.globals.set("job", pyodide.toPy(job));
const outcomes = await pyodide.runPythonAsync(`
import json, os, pathlib, micropip
await micropip.install(job["piplite"])
import piplite.piplite
piplite.piplite._PIPLITE_DISABLE_PYPI = True
piplite.piplite._PIPLITE_URLS = [job["site"] + "/all.json"]
for name in ["ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]:
    await piplite.install(name, keep_going=True)
import pyodide_kernel

os.mkdir("/drive")
os.chdir("/drive")
for name, text in job["files"].items():
    pathlib.Path(name).write_text(text)

printed, outcomes = [], []
pyodide_kernel.stdout_stream.publish_stream_callback = lambda _, text: printed.append(text)
pyodide_kernel.ipython_shell.send_comm = lambda *message: None
for cells in job["notebooks"]:
    outcomes.append({})
    pyodide_kernel.ipython_shell.reset()
    for name, source in cells:
        printed.clear()
        reply = await pyodide_kernel.kernel_instance.run(source)
        error = f"{reply['ename']}: {reply['evalue']}" if reply["status"] == "error" else ""
        outcomes[-1][name] = {"source": source, "printed": "".join(printed), "error": error}
json.dumps(outcomes)
`);
writeFileSync(job.out, JSON.stringify({ outcomes: JSON.parse(outcomes), strays }));
