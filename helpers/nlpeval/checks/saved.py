"""The pre-submission check: run a saved assignment from the top, in a fresh kernel."""

import json
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from nlpeval.checks.key import Key, entries, key_for
from nlpeval.checks.verdicts import SIGNS

CELL_SECONDS = 10
LARGEST_FILE = 100 * 2**20
_CHECK = re.compile(r"""^check\(["'](\w+)["'](, *edge_cases=True)?\)""", re.MULTILINE)
_TOO_SLOW = {"ename": "TimeoutError", "evalue": "", "traceback": []}


class CannotCheck(Exception):
    """The message says why."""


def _read(path: Path) -> list[tuple[bool, str]]:
    """(is it code?, its text) for each cell."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise CannotCheck(f"{path} is over 100 MB. Clear its outputs and save it again.")
        cells = json.loads(path.read_bytes())["cells"]
        return [(cell["cell_type"] == "code", "".join(cell["source"])) for cell in cells]
    except OSError as error:
        raise CannotCheck(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CannotCheck(f"{path} is cut short or is not a notebook. Save it again.") from None


def _keys(code: list[str]) -> list[Key]:
    """The exercises of the unit that this notebook is."""
    names = re.findall(r"""(?m)^(?:def |check\(["'])(\w+)""", "\n".join(code))
    units = [entries()[name][0] for name in names if name in entries()]
    if not units:
        raise CannotCheck("This notebook is not one of the course's assignments.")
    unit = max(units, key=units.count)
    return [key_for(name) for name, (its_unit, _) in entries().items() if its_unit == unit]


def _run(notebook: nbformat.NotebookNode, folder: Path) -> None:
    home = str(Path(__file__).parents[2])
    setup = (
        f"import sys; sys.path.append({home!r}); from nlpeval.checks import check, hint, progress"
    )
    notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        allow_errors=True,
        interrupt_on_timeout=True,
        error_on_timeout=_TOO_SLOW,
        shutdown_kernel="immediate",
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        client.execute()
    except (DeadKernelError, CellTimeoutError):
        raise CannotCheck(
            "A cell stopped Python itself. Look for exit() or an endless loop."
        ) from None


def check_saved(path: Path) -> bool:
    """Print what each visible check gives, and return whether they all pass."""
    cells = _read(path)
    code = [text for is_code, text in cells if is_code and not text.startswith("progress(")]
    parts = {
        (key.name, edge): points
        for key in _keys(code)
        for edge, points in zip((False, True), key.points, strict=False)
    }
    # As the grader does, put back an edited or deleted check, but never above its answer.
    sources: list[str] = []
    checks: dict[tuple[str, bool], int] = {}
    for text in code:
        found = _CHECK.search(text)
        sources.append(_CHECK.sub("", text))
        if found and any(re.search(rf"\b{found[1]} *[(=]", earlier) for earlier in sources):
            checks.setdefault((found[1], bool(found[2])), len(sources))
            sources.append(found[0])
    for name, edge in sorted(parts.keys() - checks.keys()):
        checks[name, edge] = len(sources)
        sources.append(f"check({name!r}, edge_cases={edge})")
    ran = [nbformat.v4.new_code_cell(source) for source in sources]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = list(ran)
    _run(notebook, path.resolve().parent)

    earned = 0.0
    for (name, edge), points in parts.items():
        said = "".join(each.get("text", "") for each in ran[checks[name, edge]].outputs).strip()
        print(said or f"! {name}: the check did not finish within {CELL_SECONDS} seconds")
        earned += points * said.startswith(SIGNS["right"])
    total = sum(parts.values())
    print(
        f"\nThe visible checks give {earned:g} of {total:g} points. Hidden tests decide the marks."
    )
    if any(text.strip() == "YOUR ANSWER HERE" for _, text in cells):
        print("The written answer is still blank.")
    return earned == total
