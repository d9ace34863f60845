"""The check before handing in, from inside a single-file notebook, which may have any name."""

import importlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from nlpeval.checks.hand_in.own_files import about_own_files
from nlpeval.checks.hand_in.saved import CannotCheck, check_saved
from nlpeval.checks.judging.wording import wrapped
from nlpeval.checks.keys.unit_files import NoKey, find_key
from nlpeval.notebook.cells import defined_names, is_code, squeezed
from nlpeval.notebook.in_place import in_place
from nlpeval.notebook.reading import LARGEST_FILE, Unreadable, parse

_START = Path.cwd()


def _notebooks(namespace: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each notebook that the running one may be, the newest first."""
    if "google.colab" in sys.modules:  # Colab keeps no file where its Python runs
        with suppress(Exception):  # Colab does not document this request, or how it fails
            ask = importlib.import_module("google.colab._message").blocking_request
            yield "this notebook", json.dumps(ask("get_ipynb", timeout_sec=30)["ipynb"]).encode()
        return
    told = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
    paths = [path for path in (Path(told), _START / Path(told).name) if path.is_file()][:1]
    paths = paths or [path for path in _START.glob("*.ipynb") if path.is_file()]
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
        if path.stat().st_size <= LARGEST_FILE:
            yield f"{path.name} as it was last saved", path.read_bytes()


def _find(unit: Path, namespace: dict[str, Any]) -> tuple[str, bytes, list[str]]:
    """Of this assignment's copies, the one with the most cells that have been run here."""
    run, copies = set(map(squeezed, namespace.get("_ih", []))), []
    for name, content in _notebooks(namespace):
        with suppress(Unreadable, NoKey):
            cells = parse(content).cells
            find_key(unit, [cell["source"] for cell in cells])  # refuses another unit's notebook
            if b"_nlpeval_check" in content:  # which a lesson lacks
                copies.append((name, content, [cell["source"] for cell in cells if is_code(cell)]))
    if not copies:
        raise CannotCheck(
            "No saved copy of this notebook was found. Save it and run this cell again. If that "
            "does not help, restart Python, run all cells and read the summary above."
        )
    return max(copies, key=lambda copy: len(run.intersection(map(squeezed, copy[2]))))


def _unsaved(code: list[str], history: list[str]) -> list[str]:
    """The functions that were last run with other text than the saved file has."""
    last = {name: cell for cell in history for name in defined_names(cell)}
    saved = set(map(squeezed, code))
    named = {name for cell in code for name in defined_names(cell)}
    return [name for name, cell in last.items() if name in named and squeezed(cell) not in saved]


async def check_running(unit: Path, namespace: dict[str, Any]) -> None:
    """`unit` is the folder with the assignment's key and other files."""
    try:
        name, content, code = _find(unit, namespace)
        print(f"Checking {name}.\n", flush=True)
        if sys.platform == "emscripten":  # the browser fetches a library when a cell imports it
            for cell in code:
                await importlib.import_module("pyodide_js").loadPackagesFromImports(cell)
        (unit / ".saved.ipynb").write_bytes(content)
        check_saved(unit / ".saved.ipynb", in_place)
    except CannotCheck as why:
        print(wrapped(str(why), indent=""))
        return
    if said := about_own_files(code, _START, os.listdir(unit)):
        print(wrapped(said, indent=""))
    if unsaved := _unsaved(code, namespace.get("_ih", [])):
        what = f"The saved file differs from what you last ran for {', '.join(unsaved)}."
        print(wrapped(f"{what} Save, then run this cell again.", indent=""))
