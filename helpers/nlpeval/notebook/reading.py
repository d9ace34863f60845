"""Read a notebook as any editor saves it."""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nlpeval.notebook import pictures
from nlpeval.notebook.cells import Cell
from nlpeval.notebook.saved_run import saved_run
from nlpeval.notebook.set_up import without_set_up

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


def parse(content: bytes) -> Submission:
    if not content.strip():
        raise Unreadable("the notebook file is empty")
    try:
        notebook = json.loads(content)
        old = "worksheets" in notebook
        sheets = notebook["worksheets"] if old else [notebook]
        cells = [_cell(cell) for sheet in sheets for cell in sheet["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("the file is cut short or is not a notebook") from None
    if len(cells) > MOST_CELLS or sum(len(cell["source"]) for cell in cells) > MOST_TEXT:
        raise Unreadable(f"the notebook has over {MOST_CELLS} cells or 5 MB of text")
    cells = without_set_up(cells)
    foreign = old or not content.lstrip().startswith(b"{")
    repairs = ["read another editor's file format"] if foreign else []
    return Submission(cells, repairs, python=_python(notebook))


def read(path: Path) -> Submission:
    if path.stat().st_size > LARGEST_FILE:
        raise Unreadable("the notebook file is over 100 MB")
    return parse(path.read_bytes())
