"""CSV files as an LMS writes them and a spreadsheet saves them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from nlpeval.text import decoded

Rows = list[list[str]]
LARGEST_TEMPLATE = 20 * 2**20
LARGEST_UNPACKED = 200 * 2**20
WIDEST_WORKBOOK, LONGEST_WORKBOOK = 1000, 2**20  # columns and rows that are read
HEADER_WITHIN = 20  # rows
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\1\d{3})*(?P<end>(?!\1)[.,]\d+)?")


class NotThatTable(CourseError):
    """The file can be read, but has no such header."""


def heading(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").split())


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


def spare_id_in(cell: str) -> str:
    """An id that no import goes by, so one that a spreadsheet has rounded is passed over."""
    try:
        return id_in(cell)
    except CourseError:
        return ""


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    start = cell.lstrip()
    runs = len(start) > 1 and start[0] in "=+-@" and not _NUMBER.fullmatch(start)
    return f"'{cell}" if runs else cell


def _shown(cell: Any) -> str:
    """A workbook keeps 50% as 0.5, which must not pass for half a point."""
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value:.0%}"
    return "" if cell.value is None else str(cell.value)


def _rows_in_workbook(path: Path) -> Iterator[Rows]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise CourseError(f"{path.name} unpacks to over 200 MB.")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                rows = islice(sheet.iter_rows(), LONGEST_WORKBOOK)
                yield [[_shown(cell) for cell in row[:WIDEST_WORKBOOK]] for row in rows]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, SyntaxError, OSError):
        raise CourseError(f'{path.name} cannot be read. Save it as .xlsx or "CSV UTF-8".') from None


def _readings(path: Path, workbooks: bool) -> Iterator[tuple[Rows, str]]:
    """The file's rows under each separator that it may have."""
    if path.stat().st_size > LARGEST_TEMPLATE:
        raise CourseError(f"{path.name} is over 20 MB, too large for a list of grades.")
    content = path.read_bytes()
    if workbooks and content.startswith(b"PK\3\4"):
        yield from ((rows, ",") for rows in _rows_in_workbook(path))
        return
    text = decoded(content)
    if "\0" in text:
        raise CourseError(f'{path.name} is a workbook, or not text. Save it as "CSV UTF-8".')
    csv.field_size_limit(LARGEST_TEMPLATE)
    for separator in ",;\t|":
        yield list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)), separator


def read_template(
    path: Path, is_header: Callable[[Rows], bool], wanted: str, workbooks: bool = False
) -> tuple[Rows, str]:
    """The rows from the header on, and the separator. `is_header` sees a row and the next one."""
    for rows, separator in _readings(path, workbooks):
        # A row with no letter or digit is empty, a rule or a code fence.
        rows = [row for row in rows if any(map(str.isalnum, "".join(row)))]
        for start in range(min(HEADER_WITHIN, len(rows))):
            if is_header(rows[start : start + 2]):
                rows = [rows[start], *(row for row in rows[start:] if row != rows[start])]
                used = [n for n, cell in enumerate(rows[0]) if cell.strip()]
                return [[row[n] if n < len(row) else "" for n in used] for row in rows], separator
    raise NotThatTable(f"{path.name} is not {wanted}.")


def column_named(header: list[str], *names: str) -> int | None:
    """The column with the first of these headings that is there."""
    headings = [heading(cell) for cell in header]
    return next((headings.index(heading(n)) for n in names if heading(n) in headings), None)


def write_rows(path: Path, rows: Rows, separator: str = ",", quote_all: bool = False) -> None:
    """Exactly these cells, for an LMS to read. If it fails, an earlier file stays whole."""
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    writer.writerows(rows)
    if path.exists() and not path.is_file():  # a pipe cannot be replaced
        path.write_text(text.getvalue(), "utf-8", "replace", newline="")
    else:
        write_atomically(path.resolve(), text.getvalue())


def write_sheet(path: Path, rows: Rows, separator: str = ",") -> None:
    """For a person to open in a spreadsheet."""
    write_rows(path, [[as_text(cell) for cell in row] for row in rows], separator)
