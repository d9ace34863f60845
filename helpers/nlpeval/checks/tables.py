"""A DataFrame as plain data, and how one table differs from another.

Row order counts. Column order and dtypes do not, nor whether a column serves as the index.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nlpeval.checks.values import Compound, Difference, Other, is_number, same, written

MOST_ROWS_SHOWN = 12
MOST_COLUMNS_SHOWN = 8
WIDEST_CELL = 32


@dataclass(frozen=True, repr=False)
class Table(Compound):
    """The first `index` columns are the row labels. A missing value is None."""

    columns: list[Any]
    rows: list[list[Any]]
    index: int = 0

    @classmethod
    def of(cls, frame: Any) -> "Table | Other":
        """An unnamed index of whole numbers only counts the rows, and is left out."""
        if not hasattr(type(frame), "items"):  # groups and windows have two dimensions too
            return Other(type(frame).__name__)
        labels = frame.index
        counts_rows = labels.names == [None] and labels.inferred_type in ("integer", "empty")
        levels = [] if counts_rows else list(range(labels.nlevels))
        parts = [labels.get_level_values(level) for level in levels]
        parts += [column for _, column in frame.items()]
        cells = [
            [None if missing else cell for cell, missing in zip(part, part.isna(), strict=True)]
            for part in parts
        ]
        columns = [labels.names[level] for level in levels] + list(frame.columns)
        return cls(columns, [list(row) for row in zip(*cells, strict=True)], len(levels))

    def as_argument(self) -> Any:
        import pandas as pd

        frame = pd.DataFrame(self.rows, columns=self.columns)
        return frame.set_index(self.columns[: self.index]) if self.index else frame

    def as_list(self) -> list[list[Any]]:
        return [row[self.index :] for row in self.rows]

    def lines(self) -> list[str]:
        if not self.rows:
            return [f"a table with no rows, and the columns {_listed(self.columns)}"]
        grid = [["" if name is None else name for name in self.columns]]
        grid += self.rows[:MOST_ROWS_SHOWN]
        texts = [[_shown(cell) for cell in row[:MOST_COLUMNS_SHOWN]] for row in grid]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]
        if len(self.rows) > MOST_ROWS_SHOWN or len(self.columns) > MOST_COLUMNS_SHOWN:
            lines.append(f"... {len(self.rows)} rows and {len(self.columns)} columns in all")
        return lines

    def differences(self, got: Any) -> Iterator[Difference]:
        if not isinstance(got, Table):
            advice = "The answer should be a DataFrame."
            if isinstance(got, dict | list):
                advice += " pd.DataFrame(...) makes one, and so does a Series' .reset_index()."
            elif isinstance(got, Other) and got.kind.endswith("GroupBy"):
                advice += " groupby only splits the rows. Sum up each group, as .agg(...) does."
            yield Difference("wrong-type", advice)
            return
        places = self._places_in(got)
        missing = [name for name, place in zip(self.columns, places, strict=True) if place is None]
        extra = [got.columns[p] for p in range(got.index, len(got.columns)) if p not in places]
        if missing:
            why = "" if got.columns else " A table that is made from nothing has no columns."
            yield Difference("missing-column", f"It lacks {_columns(missing)}.{why}")
        if extra:
            said = f"It should not have {_columns(extra)}."
            if "index" in extra:
                said += " reset_index() keeps the old row numbers, unless you say drop=True."
            yield Difference("extra-column", said)
        if not missing:
            rows = [[row[place] for place in places if place is not None] for row in got.rows]
            yield from self._row_differences(rows)

    def _places_in(self, got: "Table") -> list[int | None]:
        """Where each of our columns is in theirs. Row labels need not bear the right name."""
        theirs = {written(name): place for place, name in enumerate(got.columns)}
        places = [theirs.get(written(name)) for name in self.columns]
        spare_index = got.index == 1 and 0 not in places
        if spare_index and places[:1] == [None] and (self.index or got.columns[0] is None):
            places[0] = 0
        return places

    def _row_differences(self, rows: list[list[Any]]) -> Iterator[Difference]:
        if same(rows, self.rows):
            return
        if len(rows) != len(self.rows):
            said = f"Its number of rows is {len(rows)}, not {len(self.rows)}."
            if len(rows) > len(self.rows):
                yield Difference("too-many-rows", said + _odd_row(rows, self.rows, "is not wanted"))
            else:
                yield Difference("too-few-rows", said + _odd_row(self.rows, rows, "is missing"))
        elif same(sorted(rows, key=_sort_key), sorted(self.rows, key=_sort_key)):
            yield Difference("row-order", "It has the right rows in the wrong order.")
        else:
            for place, column in enumerate(self.columns):
                pairs = [(a[place], b[place]) for a, b in zip(rows, self.rows, strict=True)]
                yield from _column_differences(column, pairs)


def _odd_row(more: list[list[Any]], fewer: list[list[Any]], fault: str) -> str:
    """A sentence on the first row that only the longer table has, if the two share any row."""
    theirs = set(map(_sort_key, fewer))
    odd = [row for row in more if _sort_key(row) not in theirs]
    if not odd or (fewer and len(odd) == len(more)):
        return ""
    return f" The row ({', '.join(map(_shown, odd[0][:MOST_COLUMNS_SHOWN]))}) {fault}."


def _column_differences(column: Any, pairs: list[tuple[Any, Any]]) -> Iterator[Difference]:
    wrong = [(row, got, want) for row, (got, want) in enumerate(pairs, 1) if not same(got, want)]
    if not wrong:
        return
    row, got, want = wrong[0]
    digits = 4 if written(got, 4) != written(want, 4) else 10
    said = f"In row {row}, {column!r} is {_shown(got, digits)}, not {_shown(want, digits)}."
    numbers = all(is_number(got) and is_number(want) for _, got, want in wrong)
    if all(got is None for _, got, _ in wrong):
        yield Difference("missing-value", f"{said} NaN is how pandas marks a missing value.")
    elif numbers and all(same(got, 100 * want) for got, want in pairs if is_number(want)):
        yield Difference("percent", f"{said} Give the fraction itself, from 0 to 1.")
    elif numbers and any(all(same(g, round(w, n)) for _, g, w in wrong) for n in range(2, 7)):
        yield Difference("rounded", f"{said} Return the exact value; round only to print.")
    else:
        yield Difference("wrong-value", said)


def _sort_key(row: list[Any]) -> str:
    return written([float(c) if type(c) is int and abs(c) < 1e15 else c for c in row], 6)


def _columns(names: list[Any]) -> str:
    return f"the {'column' if len(names) == 1 else 'columns'} {_listed(names)}"


def _listed(names: list[Any]) -> str:
    return ", ".join(written(name)[:WIDEST_CELL] for name in names[:MOST_COLUMNS_SHOWN])


def _shown(cell: Any, digits: int = 4) -> str:
    """Text is quoted only where its spaces would not show."""
    if cell is None:
        return "NaN"
    bare = isinstance(cell, str) and cell == " ".join(cell.split())
    text = cell if bare else written(cell, digits)
    return text if len(text) <= WIDEST_CELL else text[: WIDEST_CELL - 3] + "..."
