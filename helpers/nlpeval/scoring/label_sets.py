"""Items with several labels: how they are written, and how to tell them from sentences of tags."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from nlpeval.scoring import names, tags
from nlpeval.scoring.column import TAG, Column, InputError, listed_in, refuse_more_than_labels
from nlpeval.text import counted, quoted

_SEPARATOR = re.compile(r"[,;|]")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_MOST_WORDS_IN_A_LABEL = 2.5  # on average; more is a clause


def tasks_for_cells(gold: Column, predicted: Column) -> list[str]:
    """Whether values such as "a|b" are sets, judging by where else their parts occur."""
    if gold.unordered or predicted.unordered:
        return ["multilabel"]
    values = gold.counts.keys() | predicted.counts.keys()
    joined = {value for value in values if _SEPARATOR.search(value)}
    if gold.tokens or sequences_in(gold) or any(listed_in(value) is not None for value in joined):
        return []
    sets = [frozenset(_parts(value) if joined else value.split()) for value in values]
    parts = Counter(part for labels in sets for part in labels)
    words = [word for part in parts for word in part.split()]
    if all(map(TAG.fullmatch, words)) or len(words) > _MOST_WORDS_IN_A_LABEL * len(parts):
        return []
    recurring = {part for part, count in parts.items() if count > 1}
    reordered = len(set(sets)) < len(sets)
    if not joined:  # "a b" and "b a"
        are_short = max(map(len, sets)) < 4 and not tags.are_sentences_of_tags([words])
        return ["multilabel", "labels"] if reordered and are_short else []
    if all(map(_DECIMAL_COMMA.fullmatch, joined)):  # 1,5 is a rating, but 3,7 may be two labels
        is_odd = any(
            not re.search(",(0+|50?|[27]5)$", value) for value in joined & gold.counts.keys()
        )
        return ["labels", "multilabel"] if recurring and is_odd else []
    if len(recurring) >= len(parts) / 3 and (reordered or values & recurring):
        return ["multilabel"]
    return ["labels", "multilabel"] if recurring else []


def sequences_in(column: Column) -> dict[str, list[str]]:
    """Each value's labels, if they repeat as a set's do not, or a file is just one line of them."""
    rows = {value: _parts(value) for value in column.counts}
    if len(column.labels) == 1 and column.header is None and not column.fields:
        [(line, parts)] = rows.items()
        if len(parts) > 2 or len(set(parts := line.split())) <= len(parts) / 2:
            return {line: parts}
    return rows if sum(len(set(row)) < len(row) for row in rows.values()) > len(rows) / 2 else {}


def tasks_for_lists(gold: Column, predicted: Column) -> list[str]:
    """Whether each row's list is a set of labels, or has a tag for each token."""
    if not (gold.nested or predicted.nested):
        return []
    if gold.nested != predicted.nested and len(gold.row_lines) != len(predicted.row_lines):
        return []
    if are_indicators(gold) or are_indicators(predicted):
        return ["multilabel", "labels"]
    labels = gold.counts.keys() | predicted.counts.keys()
    if "O" in labels or all(map(TAG.fullmatch, labels)) or tags.are_parts_of_speech(labels):
        return []
    sides = gold.labels_by_row(), predicted.labels_by_row()
    lengths = [list(map(len, side)) for side in sides]
    tokens = (texts for name, texts in gold.fields.items() if names.is_token(name))
    if (
        {*lengths[0], *lengths[1]} == {1}
        or any(len(set(row)) < len(row) for side in sides for row in side)
        or any([len(text.split()) for text in texts] == lengths[0] for texts in tokens)
    ):
        return []
    return ["multilabel", "labels"] if lengths[0] == lengths[1] else ["multilabel"]


def are_indicators(column: Column) -> bool:
    """Whether each row has a 0 or a 1 for every class."""
    if not column.nested or not set(column.labels) <= {"0", "1", "False", "True"}:
        return False
    lengths = set(map(len, column.labels_by_row()))
    return len(column.breaks) > 1 and len(lengths) == 1 and min(lengths) > 1


def read_sets(
    gold: Column, predicted: Column, warnings: list[str]
) -> tuple[list[list[str]], list[list[str]]]:
    """Each side's labels for each item."""
    if len(gold.row_lines) != len(predicted.row_lines):
        raise InputError(
            f"{gold.source} has {counted(len(gold.row_lines), 'item')} but {predicted.source} has "
            f"{len(predicted.row_lines):,}. An item with no label still needs its row."
        )
    if are_indicators(gold) and are_indicators(predicted):
        if len(gold.labels) != len(predicted.labels):
            raise InputError("The gold and the predicted rows of 0 and 1 differ in length.")
        warnings.append("Read each row as a 0 or 1 for each class; the classes count from 0.")
        return _ones(gold), _ones(predicted)
    for column, other in ((gold, predicted), (predicted, gold)):
        if are_indicators(column) and any(len(set(r)) < len(r) for r in column.labels_by_row()):
            raise InputError(
                f"{column.source} has a 0 or 1 for each class, but {other.source} does not. "
                "Give both in the same form, and turn probabilities into 0 and 1 first."
            )
    as_text = [column for column in (gold, predicted) if not column.nested]
    for column in as_text:
        refuse_more_than_labels(column)
    cells = {label for column in as_text for label in column.counts}
    on_spaces = not any(_SEPARATOR.search(cell) or listed_in(cell) for cell in cells)
    if on_spaces and (spaced := sorted(cell for cell in cells if " " in cell)):
        warnings.append(
            f"Split values such as {quoted(spaced[:1])} at their spaces. "
            "If a label holds a space, put commas or | between labels."
        )
    parts = {cell: cell.split() if on_spaces else _parts(cell) for cell in cells}

    def sets(column: Column) -> list[list[str]]:
        if column.nested:
            return [[label for label in row if label] for row in column.labels_by_row()]
        return [parts[cell] for cell in column.labels]

    return sets(gold), sets(predicted)


def _ones(column: Column) -> list[list[str]]:
    return [
        [str(place) for place, value in enumerate(row) if value in ("1", "True")]
        for row in column.labels_by_row()
    ]


def _parts(value: str) -> list[str]:
    listed = listed_in(value)
    parts = _SEPARATOR.split(value) if listed is None else listed
    return [part.strip() for part in parts if part.strip()]


def with_empty_lines(columns: Sequence[Column]) -> list[Column]:
    """In a file of nothing but labels, an empty line is an item that has none."""
    filled, last_labelled = [], 0
    for column in columns:
        if is_bare := column.labels and not (column.nested or column.fields):
            gaps = Counter(column.breaks)
            labels = [*chain(*([""] * gaps[n] + [label] for n, label in enumerate(column.labels)))]
            first, more = column.lines[0] - gaps[0], [""] * gaps[len(column.labels)]
        last_labelled = max(last_labelled, len(labels) if is_bare else len(column.row_lines))
        if is_bare and gaps:
            lines = range(first, first + len(labels + more))
            column = replace(column, labels=labels + more, lines=lines, breaks=[])
        filled.append(column)
    # Empty lines at the end count only as far as the other side has items.
    return [c if c.nested else c.with_rows(range(len(c.labels))[:last_labelled]) for c in filled]
