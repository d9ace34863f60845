"""The rows below a header, and an account of everything else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from operator import itemgetter
from sys import intern

from nlpeval.tables.grids import Grid, Rows, TableError
from nlpeval.text import quoted

MOST_PLACES_SHOWN = 5
LONGEST_FOOTER = 10  # rows
_FIGURE = re.compile(r"-?\d[\d.,/ ]*%?")
_SUMMARY = re.compile(
    r"(?i)(grand |overall |m[ai]cro.)?(totals?|sum|count|n|correct|mean|average|avg|acc(uracy)?"
    r"|precision|recall|f1(.score)?)\W*"
)
_RULE = re.compile(r"[:+]?(--[-+]*|===+):?|```\w*")  # as Markdown and terminals draw them


class Why(Enum):
    """Each value goes into a sentence, after the file's name."""

    TITLE = "set aside, above the header"
    ABOVE = "set aside, above the header, though it looks like a row"
    RULE = "set aside as a rule"
    COMMENT = "set aside as a comment"
    HEADER = "set aside as a repeat of the header"
    FOOTER = "set aside as a footer"
    BEYOND = "set aside, to the right of the last heading"
    UNHEADED = "set aside, as its column has no heading"
    TAB = "set aside, as it lacks the headings"
    QUOTED = "read as one row, though it looks like several that quotation marks join"
    JOINED = "read as one row, as a quoted cell holds line breaks"
    NO_ID = "set aside, as it has a name but no id"
    NOBODY = "set aside, as it is no student"
    BESIDE = "set aside, though it looks like a second list beside the first"
    UNUSED = "not used"


_MAY_BE_DATA = {Why.ABOVE, Why.BEYOND, Why.UNHEADED, Why.TAB, Why.QUOTED, Why.NO_ID, Why.BESIDE}


@dataclass(frozen=True)
class SetAside:
    why: Why
    place: str  # such as "line 7" or "tab 'Notes'"
    text: str = ""

    @property
    def may_be_data(self) -> bool:
        return self.why in _MAY_BE_DATA

    def __str__(self) -> str:
        return f"{self.place} ({quoted([self.text])})" if self.text else self.place


def notes_on(name: str, set_aside: Iterable[SetAside]) -> list[str]:
    """A sentence for each reason. It lists every place that may hold data."""
    by_reason: dict[Why, list[SetAside]] = {}
    for each in set_aside:
        by_reason.setdefault(each.why, []).append(each)
    notes = []
    for why, found in by_reason.items():
        shown = found[: 20 * MOST_PLACES_SHOWN if why in _MAY_BE_DATA else MOST_PLACES_SHOWN]
        more = f" and {len(found) - len(shown):,} more" if len(found) > len(shown) else ""
        notes.append(f"{name}: {why.value}: {', '.join(map(str, shown))}{more}.")
    return notes


def text_of(row: list[str]) -> str:
    return ", ".join(filter(None, map(str.strip, row)))


@dataclass
class Table:
    """Cells are as they were typed. All columns are equally long."""

    grid: Grid
    header: list[str]  # empty cells, if it has none
    columns: Rows = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # where each row starts
    after_gaps: list[int] = field(default_factory=list)  # the rows that follow an empty one
    short: set[int] = field(default_factory=set)  # the rows that had too few cells
    set_aside: list[SetAside] = field(default_factory=list)

    @cached_property
    def rows(self) -> Rows:
        return [list(row) for row in zip(*self.columns, strict=True)]

    def place(self, row: int) -> str:
        return self.grid.place(self.lines[row])

    def drop_rows(self, rows: set[int]) -> None:
        kept = [row for row in range(len(self.lines)) if row not in rows]
        self.columns = [[cells[row] for row in kept] for cells in self.columns]
        self.lines = [self.lines[row] for row in kept]
        self.after_gaps = [bisect_left(kept, row) for row in self.after_gaps]
        self.short = {bisect_left(kept, row) for row in self.short - rows}
        vars(self).pop("rows", None)

    def drop_footer(self) -> None:
        """Set aside closing rows such as "Total, 40": a caption and figures not seen above."""
        end, start = len(self.lines), None
        for row in range(end - 1, max(end // 2, end - 1 - LONGEST_FOOTER), -1):
            filled = [cells for cells in self.columns if cells[row].strip()]
            if len(filled) < 2 or not all(_FIGURE.fullmatch(c[row].strip()) for c in filled[1:]):
                break
            caption = filled[0][row].strip()
            # An empty row alone marks a footer only where its figures stand below words.
            is_apart = row in self.after_gaps[-2:] and not any(
                _FIGURE.fullmatch(cell.strip()) for cell in filled[-1][:row]
            )
            is_marked = _SUMMARY.fullmatch(caption) or is_apart
            if is_marked and all(cells.index(cells[row]) == row for cells in filled):
                start = row
        if start:
            for row in range(start, end):
                text = text_of([cells[row] for cells in self.columns])
                self.set_aside.append(SetAside(Why.FOOTER, self.place(row), text))
            self.drop_rows(set(range(start, end)))

    def drop_unheaded_columns(self) -> None:
        for heading, cells in zip(self.header, self.columns, strict=True):
            if not heading.strip():
                filled = ((row, cell) for row, cell in enumerate(cells) if cell.strip())
                self.set_aside += [SetAside(Why.UNHEADED, self.place(n), c) for n, c in filled]
        headed = [at for at, heading in enumerate(self.header) if heading.strip()]
        self.header = [self.header[at] for at in headed]
        self.columns = [self.columns[at] for at in headed]


def table_in(
    name: str, grid: Grid, start: int, headed: bool = True, comment: re.Pattern[str] | None = None
) -> Table:
    """The table whose header, or else whose first row, follows the first `start` lines."""
    first_row = grid.top[start]
    width = len(first_row)
    table = Table(grid, first_row if headed else [""] * width)
    headings = {cell for cell in table.header if cell.strip()}
    for line, row in enumerate(grid.top[:start], 1):
        if text := text_of(row):
            is_wide = sum(bool(cell.strip()) for cell in row) > max(1, len(headings) / 2)
            why = Why.ABOVE if is_wide else Why.TITLE
            why = Why.COMMENT if comment and comment.match(text) else why
            table.set_aside.append(SetAside(why, grid.place(line), text))

    table.columns, previous = [[] for _ in range(width)], start
    for lasts, rows in grid.batches(start, width):
        if start < previous == lasts[-1] - len(rows) and _are_all_ordinary_rows(
            rows, width, headings
        ):
            table.lines += lasts
        else:
            found, rows = zip([previous, *lasts], lasts, rows, strict=False), []
            for before, last, row in found:
                is_the_header = headed and before == start
                if not is_the_header and _accept_as_row(
                    name, table, row, before + 1, last, comment
                ):
                    rows.append(row[:width] + [""] * (width - len(row)))
                    table.lines.append(before + 1)
        # Stored by column, with recurring values interned, a million rows cost little memory.
        for cells, more in zip(table.columns, zip(*rows, strict=True), strict=False):
            cells += map(intern, more) if more[0][1:] and more[0] in more[1:20] else more
        previous = lasts[-1]

    lines = table.lines
    for column, first, last in grid.merged:  # a cell that is merged downwards is in each row
        top, end = bisect_left(lines, first), bisect_right(lines, last)
        if column < width and top < end and lines[top] == first:
            table.columns[column][top:end] = [table.columns[column][top]] * (end - top)
    return table


def _are_all_ordinary_rows(rows: Rows, width: int, headings: set[str]) -> bool:
    """A fast test that none of these is a gap, a rule, a comment or the header again."""
    if set(map(len, rows)) != {width}:
        return False
    firsts = set(map(itemgetter(0), rows))
    if "" in firsts or not headings.isdisjoint(firsts):
        return False
    return "".join(map(itemgetter(0), firsts)).isalnum()


def _accept_as_row(
    name: str, table: Table, row: list[str], line: int, last: int, comment: re.Pattern[str] | None
) -> bool:
    """Whether these lines are a row. The table gets a record of whatever is odd about them."""
    grid, width = table.grid, len(table.header)
    if line != last and (not grid.has_quoted_cells or grid.joins_rows(row, width)):
        is_stray = not grid.has_quoted_cells and grid.joins_rows(row, width)
        why = Why.QUOTED if is_stray else Why.JOINED
        table.set_aside.append(SetAside(why, f"lines {line} to {last}", text_of(row)))
    if len(row) == width and row[0][:1].isalnum() and row[0] not in table.header:
        return True
    if not (text := text_of(row)):
        table.after_gaps.append(len(table.lines))
        return False
    if reason := _not_a_row(name, table, row, line, comment):
        table.set_aside.append(SetAside(reason, grid.place(line), text))
        return False
    if beyond := text_of(row[width:]):
        table.set_aside.append(SetAside(Why.BEYOND, grid.place(line), beyond))
    if len(row) < width:
        table.short.add(len(table.lines))
    return True


def _not_a_row(
    name: str, table: Table, row: list[str], line: int, comment: re.Pattern[str] | None
) -> Why | None:
    filled, headings = ([*filter(None, map(str.strip, each))] for each in (row, table.header))
    if all(map(_RULE.fullmatch, filled)) and len("".join(filled)) > 2 * len(filled):
        return Why.RULE
    # A row that merely starts with #, as a tweet may, has all its cells.
    if comment and len(row) != len(table.header) and comment.match(" ".join(row)):
        return Why.COMMENT
    if len(headings) > 1 and sorted(filled) == sorted(headings):
        if filled != headings:
            raise TableError(
                f"{name}, {table.grid.place(line)} has the headings in another order. Give all "
                "the rows one order of columns."
            )
        return Why.HEADER
    return None
