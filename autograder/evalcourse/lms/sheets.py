"""CSV files as an LMS writes them and a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path

from evalcourse.errors import CourseError

Rows = list[list[str]]
LARGEST_TEMPLATE = 20 * 2**20
HEADER_WITHIN = 20  # rows
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


def heading(cell: str) -> str:
    return " ".join(cell.casefold().replace("_", " ").split())


def number_in(cell: str) -> float | None:
    """A comma is a decimal mark: no assignment is worth thousands of points."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    start = cell.lstrip()
    return f"'{cell}" if len(start) > 1 and start[0] in "=+-@" and number_in(cell) is None else cell


def read_template(path: Path, is_header: Callable[[Rows], bool], wanted: str) -> tuple[Rows, str]:
    """The rows from the header on, and the separator. `is_header` sees a row and the next one."""
    if path.stat().st_size > LARGEST_TEMPLATE:
        raise CourseError(f"{path.name} is over 20 MB, too large for a list of grades.")
    # Bytes that are not UTF-8 pass through to the output as they are.
    text = path.read_text("utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise CourseError(f'{path.name} is a workbook or UTF-16 text. Save it as "CSV UTF-8".')
    csv.field_size_limit(LARGEST_TEMPLATE)
    for separator in ",;\t|":
        rows = list(csv.reader(io.StringIO(text), delimiter=separator))
        rows = [row for row in rows if "".join(row).strip()]
        for start in range(min(HEADER_WITHIN, len(rows))):
            if is_header(rows[start : start + 2]):
                rows = rows[start:]
                used = [n for n, cell in enumerate(rows[0]) if cell.strip()]
                return [[row[n] if n < len(row) else "" for n in used] for row in rows], separator
    raise CourseError(f"{path.name} is not {wanted}.")


def write_sheet(path: Path, rows: Rows, separator: str = ",") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([map(as_text, row) for row in rows])
