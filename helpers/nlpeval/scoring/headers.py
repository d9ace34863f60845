"""Which row is the header, which column is the gold one, and which the predicted one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nlpeval.scoring import names, tags
from nlpeval.scoring.column import COMMENT, TAG, Column, InputError
from nlpeval.scoring.names import GOLD, PREDICTED, SUBJECTS, is_among, plain
from nlpeval.scoring.readings import Ambiguous
from nlpeval.text import quoted

HINT = "Name the columns with --gold-column and --pred-column, by header or by number."
_WIDE_TABLE = "If each label has its own column, read the file with pandas and pass the DataFrame."
_SERIES_HEADER = ["", "0"]  # as pandas saves a Series that has no name, with its index
_LIKE_A_HEADER = re.compile(r"[^\W\d][\w .()-]*|0")  # pandas heads a column with no name 0
_NUMBER = re.compile(r"-?[\d.,]+")


@dataclass(frozen=True)
class Wanted:
    """A column to find: by the user's choice, or else by the usual names, likeliest first."""

    role: str
    choice: str | None
    usual_names: tuple[str, ...]
    own_file: bool = False
    may_be_empty: bool = False  # a row without a label is still an item
    no_header: bool = False
    sheet: str | None = None

    @property
    def number(self) -> int | None:
        digits = re.fullmatch(r"(?:column:)?([1-9]\d{0,5})", self.choice or "")
        return int(digits[1]) if digits else None

    def matches(self, header: Sequence[str]) -> list[int]:
        if name := self.choice:
            exact = [at for at, cell in enumerate(header) if cell.strip() == name]
            return exact or [n for n, cell in enumerate(header) if plain(cell) == plain(name) != ""]
        for usual in (*self.usual_names, *[SUBJECTS] * (self.own_file or self.role == "gold")):
            if found := [at for at, cell in enumerate(header) if is_among(cell, [usual])]:
                return found
        # Beside the ids, and perhaps the texts, a file's one other column holds its labels.
        others = [at for at, cell in enumerate(header) if names.may_hold_labels(cell)]
        has_ids = any(map(names.is_id, header)) or (len(header) == 2 and not header[0])
        return others if self.own_file and has_ids and len(others) == 1 else []

    def doubt(self, source: str, choices: dict[str, str]) -> Ambiguous:
        """`choices` has each column's description, and the option's value that picks it."""
        option = "gold_column" if self.role == "gold" else "pred_column"
        readings = {f"{self.role}: {text}": {option: value} for text, value in choices.items()}
        return Ambiguous(f"Which column of {source} holds the {self.role} labels?", readings)


def wanted_gold(choice: str | None, own_file: bool = False) -> Wanted:
    return Wanted("gold", choice, GOLD, own_file)


def wanted_predicted(choice: str | None, own_file: bool) -> Wanted:
    # In a file of its own, a column called "label" holds the predictions.
    return Wanted("predicted", choice, (*PREDICTED, GOLD[1]) if own_file else PREDICTED, own_file)


def wanted_columns(
    own_file: bool, gold_column: str | None, pred_column: str | None, **options: Any
) -> list[Wanted]:
    how: dict[str, Any] = {name: options.get(name) for name in ("no_header", "sheet")}
    how["may_be_empty"] = options.get("task") == "multilabel"
    both = wanted_gold(gold_column, own_file), wanted_predicted(pred_column, own_file)
    return [replace(column, **how) for column in both]


def header_row(top: list[list[str]], wanted: Sequence[Wanted]) -> int | None:
    """The first of these rows that names the wanted columns, and cannot be an item."""
    top = [[] if COMMENT.match(" ".join(row)) else [*map(str.strip, row)] for row in top]
    finders: list[Callable] = [column.matches for column in wanted if not column.number]
    for at, row in enumerate([] if wanted[0].no_header else top):
        if "\t" in "".join(row) or not all(
            found := [find(row) for find in finders or [names.known_in]]
        ):
            continue
        if len(found) == 2 or row == _SERIES_HEADER == top[0]:
            return at
        # One name alone may be data: "label" is also a word to tag, and "true" a label.
        name = row[found[0][0]].casefold()
        below = [r for r in top[at + 1 :] if len(r) == len(row) and (r != row or len(r) == 1)]
        cells = {other[n].casefold() for other in below for n in (found[0][0], -1)} - {""}
        may_be_an_item = (
            name in cells or row[-1].casefold() in cells or bool(TAG.fullmatch(row[-1]))
        )
        if len(row) == 1 and not wanted[0].choice:
            may_be_an_item = may_be_an_item or names.may_be_a_class(name, cells)
        # Only titles may stand above it: narrower rows, or a lone cell and then an empty row.
        widest = max((sum(map(bool, above)) for above in top[:at]), default=0)
        follows_a_title = len(row) == 1 and [*map(any, top[:at])] == [True, False]
        if not may_be_an_item and (widest < sum(map(bool, row)) or follows_a_title):
            return at
    return None


def choose(source: str, header: Sequence[str], wanted: Sequence[Wanted]) -> list[int]:
    """The position of each wanted column in a header."""
    positions = []
    for column in wanted:
        found = column.matches(header)
        if column.number and column.number <= len(header):
            found = list(dict.fromkeys([*found, column.number - 1]))
        if len(found) > 1:
            is_clear = not column.number and len({header[at] for at in found}) == len(found)
            picks = {at: header[at].strip() if is_clear else f"column:{at + 1}" for at in found}
            choices = {f"column {at + 1}, headed {header[at]!r}": picks[at] for at in found}
            raise column.doubt(source, choices)
        if not found:
            name = quoted([column.choice]) if column.choice else f"of {column.role} labels"
            hint = f"{HINT} {_WIDE_TABLE}" if column.may_be_empty else HINT
            raise InputError(f"{source}: found no column {name} among {quoted(header)}. {hint}")
        positions += found
    return positions


def by_position(source: str, width: int, wanted: Sequence[Wanted]) -> list[int]:
    """Columns of a file without a header: those numbered, or else the last ones."""
    if width < len(wanted):
        raise InputError(
            f"{source} has one column. Give the predictions as a second file or a second column."
        )
    for column in wanted:
        if column.choice is not None and not 0 < (column.number or 0) <= width:
            raise InputError(
                f"{source}: found no column {quoted([column.choice])}. Give a header, or a "
                f"number from 1 to {width}."
            )
    last_ones = enumerate(wanted, width - len(wanted))
    return [column.number - 1 if column.number else at for at, column in last_ones]


def starts_with_unknown_header(columns: Sequence[Column]) -> bool:
    """Whether the first gold and predicted values differ and never occur again."""
    first = {column.labels[0].casefold() for column in columns if len(column.labels) > 2}
    return len(first) > 1 and all(_first_never_recurs(column, columns) for column in columns)


def without_headers(columns: list[Column], forced: bool, warnings: list[str]) -> list[Column]:
    """Each less its first line, if that is a header with an unusual name or --header says so."""
    headed = [column for column in columns if column.header is None and len(column.labels) > 1]
    shorter, longer = sorted(len(column.row_lines) for column in columns)
    if not forced:
        tables = [
            c for c in headed if c.source.endswith((".csv", ".tsv", ".xlsx")) and not c.fields
        ]
        if [column.labels[0] for column in tables] == ["0", "0"]:
            warnings.append("Both files open with 0. If pandas wrote it as a header, use --header.")
        headed = [column for column in headed if _LIKE_A_HEADER.fullmatch(column.labels[0])]
        firsts = [column.labels[0] for column in headed]
        # Both may be headed "true" above true and false, so that word proves nothing by recurring.
        share_header = firsts == firsts[:1] * 2 and names.known_in(firsts) and longer == shorter
        headed = [
            column for column in headed if share_header or _first_never_recurs(column, columns)
        ]
    if longer == shorter + 1:  # the counts agree only without it
        headed = [column for column in headed if len(column.row_lines) == longer]
    if not forced:
        if len(headed) != 2 - (longer - shorter) or not headed:
            return columns
        first = " and ".join(f"{each.place(0)} ({quoted(each.labels[:1])})" for each in headed)
        is_sure = all(map(_first_is_unlike_the_rest, headed))
        recurs = all(column.counts[column.labels[0]] > 1 for column in headed)
        if recurs or not (is_sure or all(map(_first_stands_out, headed))):
            warnings.append(f"Scored {first} as an item. If it is a header, use --header.")
            return columns
        if not is_sure and longer == shorter:
            readings = {"a header": {"header": True}, "an item": {"no_header": True}}
            raise Ambiguous(f"Is the first line a header, in {first}?", readings)
        warnings.append(f"Left out as a header: {first}. If it is an item, use --no-header.")
    return [c.without_first_row() if any(c is each for each in headed) else c for c in columns]


def _first_never_recurs(column: Column, columns: Sequence[Column]) -> bool:
    first = column.labels[0]
    is_a_list = column.nested or first.startswith(("[", "{"))
    if is_a_list or first in column.labels[1:99] or tags.are_sentences_of_tags([first.split()]):
        return False
    # The other side's first line may be a header too, if it is as long.
    is_as_long = len({len(each.labels) for each in columns}) == 1
    later = set().union(*(each.labels[is_as_long or each is column :] for each in columns))
    is_a_number_among_numbers = first == "0" and any(map(_NUMBER.fullmatch, later))
    return not is_a_number_among_numbers and first.casefold() not in map(str.casefold, later)


def _first_is_unlike_the_rest(column: Column) -> bool:
    """Such as a word above numbers, in this column or another, or above tags."""
    first, rest = column.labels[0], set(column.labels[1:])
    return bool(rest) and (
        first == "0"
        or all(map(TAG.fullmatch, rest))
        or any(
            not _NUMBER.fullmatch(cells[0]) and all(map(_NUMBER.fullmatch, cells[1:]))
            for cells in (column.labels, *column.fields.values())
        )
    )


def _first_stands_out(column: Column) -> bool:
    """Is it a known header, or does it occur once where nearly all other labels recur?"""
    rest = Counter(column.labels[1:])
    others_recur = len(rest) > 1 and [*rest.values()].count(1) < rest.total() / 10
    return others_recur or bool(names.known_in(column.labels[:1]))
