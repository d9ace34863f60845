"""Tables as an LMS writes them and a spreadsheet saves them: their cells, in and out."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.files import is_litter, write_atomically
from nlpeval.tables import Rows, SetAside, Table, TableError, TableFile, notes_on

LARGEST_TEMPLATE = 20 * 2**20
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\1\d{3})*(?P<end>(?!\1)[.,]\d+)?")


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
    """An id, after a spreadsheet has taken it for a number: 1,001 or 1001.0.

    An apostrophe or ="007" keeps it from doing so, and is no part of the id.
    """
    cell = re.sub(r'^="(.*)"$', r"\1", cell.strip().removeprefix("'"))
    if re.fullmatch(r"[\d.,]+[Ee]\+\d+", cell):
        raise CourseError(
            f"A spreadsheet rounded the id {cell}. Use the file as it was downloaded."
        )
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def spare_id_in(cell: str) -> str:
    """Like `id_in`, for an id that no import needs: a rounded one is empty, and no error."""
    try:
        return id_in(cell)
    except CourseError:
        return ""


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    start = cell.lstrip()
    runs = len(start) > 1 and start[0] in "=+-@" and not _NUMBER.fullmatch(start)
    return f"'{cell}" if runs else cell


@contextmanager
def _as_course_errors() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise CourseError(str(error)) from None


def is_litter_or_lock(name: str) -> bool:
    """Excel keeps a file that starts with ~$ beside an open workbook."""
    return name.startswith("~$") or is_litter(name)


def open_table(path: Path) -> TableFile:
    with _as_course_errors():
        return TableFile.open(path, largest=LARGEST_TEMPLATE)


def tables_in(
    file: TableFile, is_header: Callable[[Rows], bool]
) -> tuple[list[Table], list[SetAside]]:
    """A table for each tab with the header, and all the rest. `is_header` sees two rows."""

    def header_row(top: Rows) -> int | None:
        filled = [at for at, row in enumerate(top) if any(map(str.isalnum, "".join(row)))]
        pairs = (filled[n : n + 2] for n in range(len(filled)))
        return next((pair[0] for pair in pairs if is_header([top[at] for at in pair])), None)

    with _as_course_errors():
        tables, set_aside = file.tables(header_row)
    for table in tables:
        table.drop_unheaded_columns()
        set_aside += table.set_aside
    return tables, set_aside


def read_template(
    path: Path, is_header: Callable[[Rows], bool], wanted: str, notes: list[str] | None = None
) -> tuple[Rows, str]:
    """The rows from the header on, and the separator. What was set aside is added to `notes`."""
    file = open_table(path)
    if file.is_workbook:  # its dates and numbers are no longer as the LMS wrote them
        raise CourseError(f'{path.name} is a workbook. Save it as "CSV UTF-8".')
    tables, set_aside = tables_in(file, is_header)
    if not tables:
        raise CourseError(f"{path.name} is not {wanted}.")
    [table] = tables
    if notes is not None:
        notes += notes_on(file.name, set_aside) + file.encoding_note(*chain(*table.rows))
    return [table.header, *table.rows], table.grid.separator


def column_named(header: list[str], *names: str) -> int | None:
    """The column with the first of these headings that is there."""
    headings = [heading(cell) for cell in header]
    return next((headings.index(heading(n)) for n in names if heading(n) in headings), None)


def columns_matching(pattern: re.Pattern[str], header: list[str]) -> dict[int, re.Match[str]]:
    return {n: found for n, cell in enumerate(header) if (found := pattern.fullmatch(cell.strip()))}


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
