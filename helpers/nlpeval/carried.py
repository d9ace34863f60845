"""What a single-file notebook's set-up cell does once it has unpacked its copy of nlpeval."""

import importlib
import json
import shutil
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nlpeval.checks.hand_in.running import check_running
from nlpeval.checks.keys.unit_files import SUFFIX, read_key, use_key
from nlpeval.notebook.flood import ration_output

FOLDER = Path(__file__).parents[1]


async def _install(requirement: str) -> str:
    """Returns what went wrong, if anything did."""
    if sys.platform == "emscripten":
        try:
            await importlib.import_module("piplite").install(requirement)
        except Exception as error:  # its errors, some from JavaScript, share no other class
            return str(error).strip().partition("\n")[0]
        return ""
    import subprocess

    command = [sys.executable, "-m", "pip", "install", "--quiet", requirement]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if not done.returncode:
        return ""
    lines = done.stderr.strip().splitlines() or ["pip failed."]
    return next((line for line in lines if line.lower().startswith("error")), lines[-1])


async def start(namespace: dict[str, Any]) -> None:
    """Install what is missing, and make the checks use the key that the notebook carries."""
    if sys.platform == "emscripten":
        ration_output(namespace["get_ipython"]())
    lacking = []
    for module, requirement in json.loads((FOLDER / "libraries.json").read_bytes()).items():
        if not find_spec(module):
            print(f"Installing {requirement}, which this notebook needs.", flush=True)
            if problem := await _install(requirement):
                print(f"  That failed. {problem}")
                lacking.append(requirement)
            importlib.invalidate_caches()
    for path in sorted((FOLDER / "unit").rglob("*")):
        beside = path.relative_to(FOLDER / "unit")
        if path.name.endswith(SUFFIX):
            use_key(read_key(path))
            namespace["_nlpeval_check"] = partial(check_running, path.parent, namespace)
        elif path.is_file() and not beside.exists():
            beside.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, beside)
            print(f"Unpacked {beside}.")
    if lacking:
        print(f"Ready, but not for cells that use {' or '.join(lacking)}. Are you online?")
    else:
        print("Ready. Now run the next cell.")
