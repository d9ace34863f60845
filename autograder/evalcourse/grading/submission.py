"""Find the unit's notebook among whatever a student handed in, and read it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.cells import Cell, is_code, signature, squeezed, text_of
from evalcourse.files import MOST_FILES, files_in
from evalcourse.grading.blueprint import Blueprint

LARGEST_FILE = 100 * 2**20
MOST_CELLS = 2000
MOST_TEXT = 5 * 2**20


class Unreadable(Exception):
    """There is nothing to grade; the message says why."""


@dataclass
class Submission:
    cells: list[Cell]
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def may_be_notebook(name: str) -> bool:
    """Browsers and mail programs add to a notebook's extension, change it or drop it."""
    return ".ipynb" in name.lower() or Path(name).suffix.lower() in ("", ".json", ".txt")


def parse(content: bytes) -> Submission:
    if not content.strip():
        raise Unreadable("the notebook file is empty")
    try:
        notebook = json.loads(content)
        old = "worksheets" in notebook
        sheets = notebook["worksheets"] if old else [notebook]
        cells = [
            {
                "cell_type": cell["cell_type"]
                if cell["cell_type"] in ("code", "raw")
                else "markdown",
                "id": str(cell.get("id")),
                "metadata": cell.get("metadata"),
                "source": "".join(cell.get("source") or cell.get("input") or ""),
            }
            for sheet in sheets
            for cell in sheet["cells"]
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("the file is cut short or is not a notebook") from None
    if len(cells) > MOST_CELLS or sum(len(cell["source"]) for cell in cells) > MOST_TEXT:
        raise Unreadable(f"the notebook has over {MOST_CELLS} cells or 5 MB of text")
    foreign = old or not content.lstrip().startswith(b"{")
    return Submission(cells, ["read another editor's file format"] if foreign else [])


def unit_of(cells: list[Cell], signatures: dict[str, list[str]], expected: str) -> str:
    """The unit that the cells most resemble, or "" for none. A tie goes to the expected one."""
    marks = signature(cells)
    shared = {unit: len(marks.intersection(theirs)) for unit, theirs in signatures.items()}
    best = max(shared, key=lambda unit: (shared[unit], unit == expected))
    return best if shared[best] else ""


def _read(path: Path, blueprint: Blueprint) -> Submission:
    if path.stat().st_size > LARGEST_FILE:
        raise Unreadable("the notebook file is over 100 MB")
    submission = parse(path.read_bytes())
    unit = unit_of(submission.cells, blueprint.signatures, blueprint.unit)
    if unit != blueprint.unit:
        raise Unreadable(
            f"the notebook is for {unit}" if unit else "the notebook is not this assignment"
        )
    return submission


def _work(submission: Submission) -> set[str]:
    return {squeezed(text_of(cell)) for cell in submission.cells if is_code(cell)}


def find_submission(folder: Path, blueprint: Blueprint) -> Submission:
    """The notebook of this unit with the fewest blank answers; on a tie, the rightly named one."""
    expected = folder / f"{blueprint.notebook}.ipynb"
    paths = sorted(files_in(folder), key=lambda path: path != expected)
    if len(paths) > MOST_FILES:
        raise Unreadable(f"the submission has over {MOST_FILES} files")
    candidates: dict[Path, Submission] = {}
    reasons = []
    for path in paths:
        if may_be_notebook(path.name):
            try:
                candidates[path] = _read(path, blueprint)
            except Unreadable as reason:
                if ".ipynb" in path.name.lower():
                    reasons.append(reason)
    if not candidates:
        raise reasons[0] if reasons else Unreadable("no notebook was handed in")
    stubs = {squeezed(slot.visible) for slot in blueprint.slots if slot.is_answer}
    blanks = {path: len(stubs & _work(each)) for path, each in candidates.items()}
    path = min(blanks, key=blanks.__getitem__)
    chosen = candidates[path]
    if path != expected:
        chosen.repairs.append("found the notebook under another name")
    rivals = [each for other, each in candidates.items() if blanks[other] == blanks[path]]
    if any(_work(rival) != _work(chosen) for rival in rivals):
        chosen.problems.append(f"several different versions were handed in; graded {path.name}")
    return chosen
