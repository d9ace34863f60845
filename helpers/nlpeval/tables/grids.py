"""A file's cells before any row is known for the header: text cut at a separator, or a tab."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

Rows = list[list[str]]
Batch = tuple[Sequence[int], Rows]  # some rows, and the number of the last line of each
ROWS_AT_ONCE = 200
HEADER_WITHIN = 100  # lines
MOST_COLUMNS, MOST_ROWS, MOST_CELLS = 2_000, 2**20, 20_000_000  # of a workbook's tab
LARGEST_UNPACKED = 256 * 2**20
_LONGEST_HEADER = 10  # lines, as a heading may hold line breaks
_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ESCAPED_CONTROL = re.compile(r"_x00([01][0-9A-F])_")


class TableError(ValueError):
    """The file cannot be read as a table. The message names the place and the cause."""


class Grid:
    separator = ","
    tab = ""
    line_word = "line"
    has_quoted_cells = True  # so a program that knows the rules of quoting wrote it
    merged: Iterable[tuple[int, int, int]] = ()  # column, first line, last line
    top: Rows  # the row that starts on each of the first lines

    def place(self, line: int) -> str:
        return f"{f'tab {self.tab!r}, ' if self.tab else ''}{self.line_word} {line}"

    def batches(self, start: int, width: int) -> Iterator[Batch]:
        """The rows that follow the first `start` lines."""
        raise NotImplementedError

    def joins_rows(self, row: list[str], width: int) -> bool:
        """Does this row look like several that two stray quotation marks have joined?"""
        return False


class Delimited(Grid):
    def __init__(self, name: str, text: str, separator: str, loose: bool) -> None:
        self.name, self.text, self.separator, self.loose = name, text, separator, loose
        csv.field_size_limit(LARGEST_UNPACKED)  # a cell may be a book

    def _lines(self, start: int) -> Iterator[str]:
        return islice(io.StringIO(self.text), start, None)

    def _first_lines(self, most: int) -> list[str]:
        return [line[0] for line in islice(re.finditer(r".*\n|.+", self.text), most)]

    @cached_property
    def top(self) -> Rows:  # type: ignore[override]
        # Each is read afresh, so that a stray quotation mark in a title cannot hide the header.
        lines = self._first_lines(HEADER_WITHIN + _LONGEST_HEADER)
        starts = range(min(HEADER_WITHIN, len(lines)))
        if self.separator == " ":
            return [lines[at].split() for at in starts]
        return [next(self._reader(lines[at : at + _LONGEST_HEADER])) for at in starts]

    def _reader(self, lines: Iterable[str], **dialect: Any) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.loose, **dialect)

    def batches(self, start: int, width: int) -> Iterator[Batch]:
        lines = self._lines(start)
        if self.separator == " ":
            yield from _a_line_each(map(str.split, lines), start)
        elif self.separator == "\t" and self._quotes_are_text(start, width):
            rows = self._reader(lines, quoting=csv.QUOTE_NONE)
            yield from _a_line_each(([*map(_unquoted, row)] for row in rows), start)
        else:
            yield from self._quoted_batches(self._reader(lines, strict=True), start)

    def _quoted_batches(self, reader: Any, start: int) -> Iterator[Batch]:
        while True:
            before, rows = start + reader.line_num, Rows()
            try:
                rows.extend(islice(reader, ROWS_AT_ONCE))
            except csv.Error:
                raise TableError(
                    f"{self.name}, line {before + sum(map(_height, rows)) + 1}: a cell opens with "
                    "a quotation mark but does not end with one."
                ) from None
            if not rows:
                return
            if start + reader.line_num == before + len(rows):
                yield range(before + 1, before + len(rows) + 1), rows
            else:
                yield [before + lines for lines in accumulate(map(_height, rows))], rows

    def _quotes_are_text(self, start: int, width: int) -> bool:
        """Most TSV is written without quoting, and there a lone " is a token like any other."""
        if '"' not in self.text:
            return False
        tabs = [line.count("\t") for line in self._lines(start) if not line.isspace()]
        if tabs.count(width - 1) <= len(tabs) / 2:
            return False
        try:
            rows = self._reader(self._lines(start), strict=True)
            return any("\n" in "".join(row) and self.joins_rows(row, width) for row in rows)
        except csv.Error:
            return True

    def joins_rows(self, row: list[str], width: int) -> bool:
        lines = self.separator.join(row).split("\n")
        counts = [line.count(self.separator) for line in lines if line.strip()]
        if len(counts) < 2:
            return False
        if self.has_quoted_cells:  # a long comment seldom has exactly a row's commas a line
            return counts.count(width - 1) > len(counts) / 2
        return len(row) != width or sum(counts) >= 2 * (width - 1)

    @cached_property
    def has_quoted_cells(self) -> bool:  # type: ignore[override]
        edge = re.escape(self.separator)
        whole_cell = re.compile(rf'(^|{edge})"[^"\n{edge}][^"\n]*"({edge}|$)')
        return any(map(whole_cell.search, (line[:2000] for line in self._first_lines(2000))))


def _height(row: list[str]) -> int:
    return 1 + "".join(row).count("\n")


def _a_line_each(rows: Iterator[list[str]], start: int) -> Iterator[Batch]:
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield range(start + 1, start + len(batch) + 1), batch
        start += len(batch)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


class Tab(Grid):
    line_word = "row"

    def __init__(self, sheet: Any, archive: zipfile.ZipFile) -> None:
        from openpyxl.utils import range_boundaries

        self.tab, self.cells, seen = sheet.title, [], 0
        sheet.reset_dimensions()  # some programs record a wrong size
        for cells in sheet.iter_rows():
            row = [*map(_shown, cells)]
            while row and not row[-1]:
                row.pop()
            self.cells.append(row)
            seen += len(cells)
            if len(row) > MOST_COLUMNS or len(self.cells) > MOST_ROWS or seen > MOST_CELLS:
                raise ValueError(
                    f"the limit is {MOST_COLUMNS:,} columns, {MOST_ROWS:,} rows and "
                    f"{MOST_CELLS:,} cells"
                )
        self.top = self.cells[:HEADER_WITHIN]
        # openpyxl lists merged cells only if it holds an object for every cell of the workbook.
        ranges = _MERGED.findall(archive.read(sheet._worksheet_path))
        corners = (range_boundaries(each.decode()) for each in ranges)
        self.merged = [(left - 1, first, last) for left, first, _, last in corners]

    def batches(self, start: int, width: int) -> Iterator[Batch]:
        padded = (row + [""] * (width - len(row)) for row in islice(self.cells, start, None))
        return _a_line_each(padded, start)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        if "_x00" in value:  # Excel's way to write a carriage return
            value = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if value is None:
        return ""
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{100 * value:g}%"  # it is kept as 0.5, which must not pass for half a point
    return str(value).removesuffix(".0")


def tabs_of(name: str, content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise ValueError(f"it unpacks past the limit of {LARGEST_UNPACKED >> 20} MB")
            if "xl/workbook.xml" not in archive.namelist():
                raise ValueError("it is another kind of file, such as .ods or .numbers")
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                return [Tab(sheet, archive) for sheet in book.worksheets]
    except Exception as error:  # a damaged workbook can raise almost anything
        raise TableError(
            f'{name} cannot be read as an xlsx workbook ({error}). Save it as xlsx or "CSV UTF-8".'
        ) from None
