"""Which column is the gold one, and which the predicted one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nlpeval.scoring import names
from nlpeval.scoring.column import TAG, Column, InputError, quoted
from nlpeval.scoring.names import NOUN, plain

_GOLD = (
    "gold|goldstandard|true|ytrue|ytest|truth|groundtruth|actual|reference|ref|expected",
    f"{NOUN}|target|y",
)
# Headers that say what is labelled, but not by whom.
_SUBJECTS = (
    "sentiment|polarity|topic|intent|emotion|stance|genre|rating|relation|language|annotation|"
    "answer|result|outcome"
)
_PREDICTED = (
    "preds?|predict|predicted|predictions?|ypred|yhat|hypothesis|hyp",
    "system|systemoutput|model|modeloutput|output|guess",
)
_WIDE_TABLE = "If each label has its own column, read the file with pandas and pass the DataFrame."
HINT = "Name the columns with --gold-column and --pred-column, by header or by number."


@dataclass(frozen=True)
class Wanted:
    """A column to find: by the user's choice, or else by the usual names, likeliest first."""

    role: str
    choice: str | None
    usual_names: tuple[str, ...]
    own_file: bool = False
    may_be_empty: bool = False  # a row without a label is still an item
    no_header: bool = False

    @property
    def option(self) -> str:
        return "--gold-column" if self.role == "gold" else "--pred-column"

    @property
    def number(self) -> int | None:
        digits = re.fullmatch(r"[1-9]\d{0,5}", self.choice or "")
        return int(digits[0]) if digits else None

    def matches(self, header: Sequence[str]) -> list[int]:
        if self.number and self.own_file:  # a cell that reads 2 does not head column 2
            return []
        if self.choice is not None:
            exact = [i for i, cell in enumerate(header) if cell.strip() == self.choice]
            name = plain(self.choice)
            return exact or [i for i, cell in enumerate(header) if name and plain(cell) == name]
        guesses = [_SUBJECTS] if self.own_file or self.role == "gold" else []
        for usual in (*self.usual_names, *guesses):
            if found := [i for i, cell in enumerate(header) if _is_among(cell, [usual])]:
                return found
        # Beside the ids, and perhaps the texts, a file's one other column holds its labels.
        others = [i for i, cell in enumerate(header) if names.may_hold_labels(cell)]
        is_a_series = len(header) == 2 and not header[0]  # pandas gives its index no header
        if self.own_file and len(others) == 1 and (is_a_series or any(map(names.is_id, header))):
            return others
        return []

    def knows(self, name: str) -> bool:
        """Whether a column of this name is the wanted one, and not only a guess at it."""
        return self.choice is not None or _is_among(name, self.usual_names)


def _is_among(name: str, patterns: Sequence[str]) -> bool:
    return bool(re.fullmatch(f"({NOUN})?({'|'.join(patterns)})({NOUN})?", plain(name)))


def names_gold(name: str) -> bool:
    return _is_among(name, _GOLD)


def names_predictions(name: str) -> bool:
    return _is_among(name, _PREDICTED)


def wanted_gold(choice: str | None, own_file: bool = False) -> Wanted:
    return Wanted("gold", choice, _GOLD, own_file)


def wanted_predicted(choice: str | None, own_file: bool) -> Wanted:
    # In a file of its own, a column called "label" holds the predictions.
    usual_names = (*_PREDICTED, _GOLD[1]) if own_file else _PREDICTED
    return Wanted("predicted", choice, usual_names, own_file)


def choose(source: str, header: Sequence[str], wanted: Sequence[Wanted]) -> list[int]:
    """The position of each wanted column in a header."""
    positions = []
    for column in wanted:
        found = column.matches(header)
        if column.number and column.number <= len(header):
            found = [column.number - 1]
        if len(found) > 1:
            raise InputError(
                f"{source}: any of {quoted(header[i] for i in found)} could be the {column.role} "
                f"column. Choose one with {column.option}."
            )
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
    positions = []
    for default, column in enumerate(wanted, width - len(wanted)):
        if column.choice is not None and not 0 < (column.number or 0) <= width:
            raise InputError(
                f"{source}: found no column {quoted([column.choice])}. "
                f"Give {column.option} a header, or a number from 1 to {width}."
            )
        positions.append(column.number - 1 if column.number else default)
    return positions


def starts_with_unknown_header(columns: Sequence[Column]) -> bool:
    """Whether the first gold and predicted values differ and never occur again."""
    if len(columns) < 2 or len(columns[0].labels) < 3:
        return False
    first = {column.labels[0].casefold() for column in columns}
    if len(first) == 1 or any(map(_is_tags_or_a_list, first)):
        return False
    later = {label.casefold() for column in columns for label in set(column.labels[1:])}
    return not first & later


def _is_tags_or_a_list(cell: str) -> bool:
    words = cell.split()
    return cell.startswith(("[", "{")) or (bool(words) and all(map(TAG.fullmatch, words)))
