"""Reading notebook cells as plain dicts, without the cost of importing nbformat or nbgrader."""

import re
from hashlib import md5
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

# Patterns, not a parser: a student's cell may hold magics or a syntax error.
_DEFINITION = re.compile(r"^[ \t]{0,3}(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\(?\w+(?: *, *\w+)*\)?) *(?::[^=\n]+)?=(?!=)", re.MULTILINE)
_IMPORT = re.compile(r"^(?:from +\S+ +)?import +(\([^)]{0,2000}\)|.*)", re.MULTILINE)


def text_of(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def grading_data(cell: Cell) -> dict[str, Any]:
    metadata = cell.get("metadata")
    data = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    return data if isinstance(data, dict) else {}


def grade_id(cell: Cell) -> str:
    return str(grading_data(cell).get("grade_id", ""))


def is_answer(cell: Cell) -> bool:
    return bool(grading_data(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    return bool(grading_data(cell).get("grade")) and not is_answer(cell) and is_code(cell)


def is_code(cell: Cell) -> bool:
    return cell.get("cell_type") == "code"


def defined_names(source: str) -> set[str]:
    """The functions and classes that the source defines."""
    return set(_DEFINITION.findall(source))


def assigned_names(source: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_ASSIGNMENT.findall(source))))


def imported_names(source: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_IMPORT.findall(source)))) - {"as"}


def checksum(cell: Cell) -> str:
    """As nbgrader computes it for a test or locked cell when it releases one."""
    data, worth = grading_data(cell), ""
    if data.get("grade") and isinstance(data.get("points"), int | float):
        worth = str(float(data["points"])) if abs(data["points"]) < 1e9 else ""
    text = f"{text_of(cell)}{cell['cell_type']}{bool(data.get('grade'))}FalseTrue{grade_id(cell)}"
    return md5(f"{text}{worth}".encode(errors="replace"), usedforsecurity=False).hexdigest()


def points(cell: Cell) -> float | None:
    """What the cell is worth, if it is graded at all."""
    data = grading_data(cell)
    return float(data["points"]) if data.get("grade") or data.get("task") else None


def squeezed(text: str) -> str:
    """The text without white space, which editors change freely."""
    return "".join(text.split())


def signature(cells: list[Cell]) -> set[str]:
    """What tells which unit a notebook is, even after its metadata is gone."""
    marks = {grade_id(cell) for cell in cells}
    for cell in cells:
        text = text_of(cell)
        marks |= defined_names(text) if is_code(cell) else {squeezed(text[:200])}
    return marks - {"", "_"}
