"""CSV files as an LMS writes them and a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path

from evalcourse.errors import CourseError
from nlpeval.text import decoded

Rows = list[list[str]]
LARGEST_TEMPLATE = 20 * 2**20
HEADER_WITHIN = 20  # rows
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\1\d{3})*(?P<end>(?!\1)[.,]\d+)?")


def heading(cell: str) -> str:
    return " ".join(cell.casefold().replace("_", " ").split())


def number_in(cell: str) -> float | None:
    """12.5, 12,5 or 1,000.00; but 1,000 and 1.000 could be either of two numbers."""
    cell = cell.strip()
    if grouped := _GROUPED.fullmatch(cell):
        if not grouped["end"] and grouped[1] in ".,":
            return None
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def id_in(cell: str) -> str:
    """An id, after a spreadsheet has taken it for a number: 1,001 or 1001.0."""
    cell = cell.strip().removeprefix("'")
    if re.fullmatch(r"[\d.,]+[Ee]\+\d+", cell):
        raise CourseError(
            f"A spreadsheet rounded the id {cell}. Use the file as it was downloaded."
        )
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    start = cell.lstrip()
    runs = len(start) > 1 and start[0] in "=+-@" and not _NUMBER.fullmatch(start)
    return f"'{cell}" if runs else cell


def read_template(path: Path, is_header: Callable[[Rows], bool], wanted: str) -> tuple[Rows, str]:
    """The rows from the header on, and the separator. `is_header` sees a row and the next one."""
    if path.stat().st_size > LARGEST_TEMPLATE:
        raise CourseError(f"{path.name} is over 20 MB, too large for a list of grades.")
    text = decoded(path.read_bytes())
    if "\0" in text:
        raise CourseError(f'{path.name} is a workbook, or not text. Save it as "CSV UTF-8".')
    csv.field_size_limit(LARGEST_TEMPLATE)
    for separator in ",;\t|":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        rows = [row for row in rows if "".join(row).strip()]
        for start in range(min(HEADER_WITHIN, len(rows))):
            if is_header(rows[start : start + 2]):
                rows = [rows[start], *(row for row in rows[start:] if row != rows[start])]
                used = [n for n, cell in enumerate(rows[0]) if cell.strip()]
                return [[row[n] if n < len(row) else "" for n in used] for row in rows], separator
    raise CourseError(f"{path.name} is not {wanted}.")


def write_sheet(path: Path, rows: Rows, separator: str = ",") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([map(as_text, row) for row in rows])
