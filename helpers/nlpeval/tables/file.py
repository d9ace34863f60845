"""A user's file, and the search for its tables."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from nlpeval.tables.grids import Delimited, Grid, Rows, TableError, tabs_of
from nlpeval.tables.table import SetAside, Table, Why, table_in, text_of
from nlpeval.text import quoted, text_and_encoding

LARGEST_FILE = 256 * 2**20
SEPARATORS = "\t,;|"


class TableFile:
    """An xlsx workbook, or text. In `loose` text, spaces may pad the cells or even part them."""

    def __init__(self, name: str, content: bytes, loose: bool = False) -> None:
        self.name, self.loose = name, loose
        self.is_workbook = content.startswith(b"PK\3\4")
        self.text, self.encoding = "", "utf-8"
        if self.is_workbook:
            self.grids = tabs_of(name, content)
            return
        text, self.encoding = text_and_encoding(content)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        if self.text.count("\0", 0, 1000) > 3:
            raise TableError(f'{name} is not text or an xlsx workbook. Save it as "CSV UTF-8".')

    @classmethod
    def open(
        cls, path: Path, name: str = "", largest: int = LARGEST_FILE, loose: bool = False
    ) -> "TableFile":
        try:
            with path.expanduser().open("rb") as file:
                too_large = os.fstat(file.fileno()).st_size > largest
                content = b"" if too_large else file.read(largest + 1)  # a pipe has no size
        except OSError as error:
            raise TableError(f"Cannot open {path}: {error.strerror}.") from None
        if too_large or len(content) > largest:
            raise TableError(f"{name or path.name} is larger than the limit of {largest >> 20} MB.")
        return cls(name or path.name, content, loose)

    @cached_property
    def grids(self) -> list[Grid]:
        """A workbook's tabs, or the text under each separator."""
        separators = SEPARATORS + " " * self.loose
        return [Delimited(self.name, self.text, each, self.loose) for each in separators]

    def tables(
        self, header_row: Callable[[Rows], int | None], comment: re.Pattern[str] | None = None
    ) -> tuple[list[Table], list[SetAside]]:
        """A table for each tab that has the header, and the other tabs that hold anything.

        `header_row` is given a grid's first rows, and says which of them is the header, if any.
        """
        headers = {grid: header_row(grid.top) for grid in self.grids}
        found = [(grid, at) for grid, at in headers.items() if at is not None]
        others = []
        if self.is_workbook:
            for grid in (grid for grid, at in headers.items() if at is None):
                texts = (text_of(row) for _, rows in grid.batches(0, 0) for row in rows)
                if text := next(filter(None, texts), ""):
                    others.append(SetAside(Why.TAB, f"tab {grid.tab!r}", text))
        else:
            found = [each for each in found if each[0].separator != " " or _fit(*each)[0]]
            found = [max(found, key=lambda each: _fit(*each))] if found else []
        return [table_in(self.name, grid, at, True, comment) for grid, at in found], others

    def encoding_note(self, *texts: str) -> list[str]:
        """Only UTF says what it is, so any other encoding is a guess that a person should see."""
        doubtful = [text for text in texts if not text.isascii()]
        if not doubtful or self.encoding.lower().startswith("utf"):
            return []
        return [
            f"{self.name} is not UTF-8, and was read as {self.encoding}, which gives "
            f'{quoted(doubtful[:1])}. If that is wrong, save the file as "CSV UTF-8".'
        ]


def _fit(grid: Grid, at: int) -> tuple[bool, bool, int]:
    """How likely a separator is. Spaces come last, as they also occur inside cells and titles."""
    width = len(grid.top[at])
    widths = [len(row) for row in grid.top[at + 1 :] if row]
    if grid.separator == " ":
        return widths.count(width) > len(widths) / 2, False, width
    return any(each >= width for each in widths), True, width
