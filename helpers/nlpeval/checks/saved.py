"""The pre-submission check: run a saved assignment from the top, in a fresh kernel."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_client.kernelspec import NoSuchKernel
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from nlpeval.checks.key_files import NoKey, UnitKey, caution, find_key
from nlpeval.checks.verdicts import SIGNS

CELL_SECONDS = 10
LARGEST_FILE = 100 * 2**20
# As in grading: the real checks are ours to run, nothing but nlpeval comes from the student's
# folder, and `!pip install` does nothing.
_SETUP = """\
import sys
sys.path.insert(0, {home!r})
import nlpeval.checks
del sys.path[0]
from nlpeval.checks.key_files import UnitKey, use_key
use_key(_key := UnitKey(**{key!r}))
from nlpeval.checks.summary import try_test as _try_test
from nlpeval.checks import hint
check = progress = nlpeval.checks.check = nlpeval.checks.progress = lambda *args, **kwargs: None
get_ipython().system = lambda command: None
"""

Part = tuple[str, bool]  # the exercise, and whether these are its edge cases


class CannotCheck(Exception):
    """The message says why."""


class Cell(NamedTuple):
    is_code: bool
    text: str
    is_test: bool


def _read(path: Path) -> list[Cell]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise CannotCheck(f"{path} is over 100 MB. Clear its outputs and save it again.")
        return [
            Cell(
                cell["cell_type"] == "code",
                "".join(cell.get("source") or ""),
                bool(((cell.get("metadata") or {}).get("nbgrader") or {}).get("grade")),
            )
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except OSError as error:
        raise CannotCheck(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CannotCheck(f"{path} is cut short or is not a notebook. Save it again.") from None


def _unit_key(path: Path, cells: list[Cell]) -> UnitKey:
    try:
        return find_key(path.parent, [cell.text for cell in cells], path.name)
    except NoKey as error:
        raise CannotCheck(str(error)) from None


def _place_of(test: dict[str, Any], name: str, code: list[Cell]) -> int:
    """The cell that a check follows. The grader, too, never runs one above its answer."""
    defines = re.compile(rf"(?m)^\s*def +{name}\b|^{name} *=")
    answers = [n for n, cell in enumerate(code) if defines.search(cell.text)]
    calls = [
        n
        for n, cell in enumerate(code)
        if n >= min(answers, default=0)
        and "".join(test["cell"]["source"].split()) in "".join(cell.text.split())
    ]
    functions = [n for n in answers if f"def {name}" in code[n].text] or answers
    places = [n for n in calls if code[n].is_test] or calls[-1:] or functions[-1:]
    return places[0] if places else len(code) - 1


def _run(cells: list[NotebookNode], unit_key: UnitKey, home: Path) -> None:
    notebook = new_notebook()
    setup = _SETUP.format(home=str(Path(__file__).parents[2]), key=vars(unit_key))
    notebook.cells = [new_code_cell(setup), *cells]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        for name in unit_key.files:
            if (home / name).is_file() and (home / name).resolve().is_relative_to(home.resolve()):
                Path(empty, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(home / name, Path(empty, name))
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            allow_errors=True,
            interrupt_on_timeout=True,
            shutdown_kernel="immediate",
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": empty}},
        )
        client.log.disabled = True
        try:
            client.execute()
        except (DeadKernelError, CellTimeoutError):
            raise CannotCheck("A cell stopped Python itself. Look for exit() or quit().") from None
        except NoSuchKernel:
            raise CannotCheck("Jupyter has no python3 kernel. Install ipykernel.") from None


def _print_errors(cells: list[NotebookNode]) -> None:
    for cell in cells:
        for error in (each for each in cell.outputs if each.output_type == "error"):
            what = f"raised {error.ename}: {error.evalue[:200]}"
            if error.ename == "KeyboardInterrupt":
                what = f"ran for over {CELL_SECONDS} seconds"
            print(f"! The cell that starts `{cell.source.strip().splitlines()[0][:60]}` {what}")


def check_saved(path: Path) -> bool:
    """Print what each visible check gives, and return whether they all pass."""
    cells = _read(path)
    code = [cell for cell in cells if cell.is_code]
    unit_key = _unit_key(path, cells)
    names = {slot["exercise"]: slot["names"] for slot in reversed(unit_key.slots)}
    names |= {slot["exercise"]: slot["functions"] for slot in unit_key.slots if slot["functions"]}
    theirs = [new_code_cell(cell.text) for cell in code]
    groups = [[cell] for cell in theirs]
    parts, checks = {}, {}
    for slot in unit_key.slots:
        data = slot["cell"]["metadata"].get("nbgrader", {})
        if data.get("grade") and not data["solution"] and slot["cell"]["source"].strip():
            test = data["grade_id"]
            parts[test] = data["points"]
            checks[test] = new_code_cell(f"print(_try_test(_key, {test!r}, globals()))")
            name = (names[slot["exercise"]] or [test])[-1]
            groups[_place_of(slot, name, code)].append(checks[test])
    _run([cell for group in groups for cell in group], unit_key, path.parent)

    _print_errors([cell for cell, read in zip(theirs, code, strict=True) if not read.is_test])
    earned = 0.0
    for test, points in parts.items():
        said = "".join(each.get("text", "") for each in checks[test].outputs).strip()
        print(said or f"! {test}: the check did not finish within {CELL_SECONDS} seconds")
        if said.startswith(SIGNS["right"]):
            earned += points
    total = sum(parts.values())
    print(
        f"\nThe visible checks give {earned:g} of {total:g} points. Hidden tests decide the marks."
    )
    if any(cell.text.strip() == "YOUR ANSWER HERE" for cell in cells):
        print("The written answer is still blank.")
    if said := caution(unit_key, [cell.text for cell in cells]):
        print(said)
    return earned == total
