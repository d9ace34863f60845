"""Read a notebook as any editor saves it."""

import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nlpeval.notebook import pictures
from nlpeval.notebook.cells import Cell, Notebook
from nlpeval.notebook.saved_run import saved_run
from nlpeval.notebook.set_up import without_set_up

LARGEST_FILE = 100 * 2**20
MOST_CELLS = 2000
MOST_TEXT = 5 * 2**20
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, RecursionError)
_NO_NOTEBOOK = "the file is cut short or is not a notebook"


class Unreadable(Exception):
    """There is nothing to grade; the message says why."""


@dataclass
class Submission:
    cells: list[Cell]
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    python: tuple[int, ...] = ()  # the version that it was last run with

    @property
    def newer_python(self) -> bool:
        """Whether that may be newer than this one. Colab saves no version."""
        return not self.python or self.python > sys.version_info[:2]


def _cell(cell: dict[str, Any]) -> Cell:
    kind = str(cell["cell_type"]).strip().lower()
    source, attached = "".join(cell.get("source") or cell.get("input") or ""), {}
    if kind != "code":
        attached = pictures.attached(cell)
        source = pictures.taken_out(source, attached)
    return {
        "cell_type": kind if kind in ("code", "raw") else "markdown",
        "id": str(cell.get("id")),
        "metadata": cell.get("metadata"),
        "source": source,
        "pictures": attached,
        "saved": saved_run(cell),
    }


def _python(notebook: dict[str, Any]) -> tuple[int, ...]:
    try:
        version = notebook["metadata"]["language_info"]["version"]
        return tuple(map(int, re.findall(r"\d{1,3}", version)[:2]))
    except (KeyError, TypeError):
        return ()


def _cells_in(notebook: Notebook) -> list[Cell]:
    """nbformat 3 kept them in worksheets."""
    return [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]


def load(content: bytes) -> Notebook:
    """The notebook as it is stored, with its outputs."""
    if not content.strip():
        raise Unreadable("the notebook file is empty")
    with suppress(*_MALFORMED):
        notebook: Notebook = json.loads(content)
        if all(isinstance(cell, dict) for cell in _cells_in(notebook)):
            return notebook
    raise Unreadable(_NO_NOTEBOOK)


def stored_cells(file: Path | bytes) -> list[Cell]:
    """As they are stored. A file that is missing or is no notebook has none."""
    try:
        return _cells_in(load(file if isinstance(file, bytes) else file.read_bytes()))
    except (OSError, Unreadable):
        return []


def parse(content: bytes) -> Submission:
    """A student's notebook, with its cells in one form whichever editor saved them."""
    notebook = load(content)
    try:
        cells = list(map(_cell, _cells_in(notebook)))
    except _MALFORMED:
        raise Unreadable(_NO_NOTEBOOK) from None
    if len(cells) > MOST_CELLS or sum(len(cell["source"]) for cell in cells) > MOST_TEXT:
        raise Unreadable(f"the notebook has over {MOST_CELLS} cells or 5 MB of text")
    cells = without_set_up(cells)
    foreign = "worksheets" in notebook or not content.lstrip().startswith(b"{")
    repairs = ["read another editor's file format"] if foreign else []
    return Submission(cells, repairs, python=_python(notebook))


def read(path: Path) -> Submission:
    if path.stat().st_size > LARGEST_FILE:
        raise Unreadable("the notebook file is over 100 MB")
    return parse(path.read_bytes())
