"""The check before handing in, from inside a single-file notebook, which may have any name."""

import importlib
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nlpeval.checks.hand_in.own_files import about_own_files
from nlpeval.checks.hand_in.saved import CannotCheck, check_saved
from nlpeval.checks.judging.wording import wrapped
from nlpeval.checks.keys.unit_files import NoKey, find_key
from nlpeval.libraries import IN_BROWSER, Installer, modules_for
from nlpeval.notebook.cells import defined_names, is_code, squeezed
from nlpeval.notebook.in_place import in_place
from nlpeval.notebook.reading import Unreadable, parse, read

_START, _SET_UP_AT = Path.cwd(), time.time()
_INSTEAD = "restart Python, run all cells and read the summary above."


class _Copy(NamedTuple):
    name: str
    content: bytes
    saved_at: float


def _from_colab() -> _Copy:
    try:
        ask = importlib.import_module("google.colab._message").blocking_request
        content = json.dumps(ask("get_ipynb", timeout_sec=10)["ipynb"]).encode()
    except Exception:  # Colab does not document this request, or how it fails
        raise CannotCheck(
            "Nothing was checked, as your editor did not hand over the notebook. Only Colab's own "
            f"page does that, not VS Code. Instead, {_INSTEAD}"
        ) from None
    return _Copy("this notebook", content, time.time())


def _copies(unit: Path, namespace: dict[str, Any]) -> Iterator[_Copy]:
    """The running notebook if its editor names it, or else each copy of this assignment."""
    if "google.colab" in sys.modules:  # Colab keeps no file where its Python runs
        yield _from_colab()
        return
    told = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
    paths = [path for path in (Path(told), _START / Path(told).name) if path.is_file()][:1]
    for path in paths or _START.glob("*.ipynb"):
        with suppress(OSError, Unreadable, NoKey):
            find_key(unit, [cell["source"] for cell in read(path).cells])  # refuses another unit's
            if b"_nlpeval_check" in (content := path.read_bytes()):  # which a lesson lacks
                yield _Copy(f"{path.name} as it was last saved", content, path.stat().st_mtime)


def _unsaved(code: list[str], history: list[str]) -> list[str]:
    """The functions that were last run with other text than the saved file has."""
    last = {name: cell for cell in history for name in defined_names(cell)}
    saved = set(map(squeezed, code))
    named = {name for cell in code for name in defined_names(cell)}
    return [name for name, cell in last.items() if name in named and squeezed(cell) not in saved]


def _say(text: str) -> None:
    print(wrapped(text, indent=""), flush=True)


async def _check(unit: Path, namespace: dict[str, Any], installer: Installer) -> None:
    if not (copies := list(_copies(unit, namespace))):
        raise CannotCheck(
            "No saved copy of this notebook was found. Save it and run this cell again. If that "
            f"does not help, {_INSTEAD}"
        )
    copy = max(copies, key=lambda each: each.saved_at)
    code = [cell["source"] for cell in parse(copy.content).cells if is_code(cell)]
    differs = ""
    if unsaved := _unsaved(code, namespace.get("_ih", [])):
        differs = (
            f"The saved file differs from what you last ran for {', '.join(unsaved)}. "
            "Save, then run this cell again."
        )
        if copy.saved_at < _SET_UP_AT:  # so it is the file that is behind, not what was run
            raise CannotCheck(f"Nothing was checked. {differs}")
    print(f"Checking {copy.name}.\n", flush=True)
    await installer.install(modules_for("\n".join(code)))
    if IN_BROWSER:  # it fetches its other libraries when a cell imports them
        for cell in code:
            await importlib.import_module("pyodide_js").loadPackagesFromImports(cell)
    (unit / ".saved.ipynb").write_bytes(copy.content)
    check_saved(unit / ".saved.ipynb", in_place)
    several = (
        f"This folder has {len(copies)} copies of the assignment, and that was {copy.name}. If "
        "the one that is open has another name, save it and run this cell again."
    )
    own_files = about_own_files(code, _START, os.listdir(unit))
    for note in filter(None, [own_files, differs, several if len(copies) > 1 else ""]):
        _say(note)


async def check_running(unit: Path, namespace: dict[str, Any], installer: Installer) -> None:
    """`unit` is the folder with the assignment's key and other files."""
    try:
        await _check(unit, namespace, installer)
    except CannotCheck as why:
        _say(str(why))
