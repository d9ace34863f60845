"""Items with several labels: how they are written, and how to tell them from sentences of tags."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from nlpeval.scoring import names, tags
from nlpeval.scoring.column import TAG, Column, InputError, listed_in, quoted
from nlpeval.text import counted

_SEPARATOR = re.compile(r"[,;|]")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_MOST_WORDS_IN_A_LABEL = 2.5  # on average; more is a clause


def cells_hold_sets(gold: Column, predicted: Column, warnings: list[str]) -> bool:
    """Whether values such as "a|b" are sets, judging by where else their parts occur."""
    if gold.unordered or predicted.unordered:
        return True
    values = set(gold.labels) | set(predicted.labels)
    joined = sorted(value for value in values if _SEPARATOR.search(value))
    if not joined or gold.tokens or any(listed_in(value) is not None for value in joined):
        return False
    sets = [frozenset(_parts(value)) for value in values]
    parts = Counter(part for labels in sets for part in labels)
    words = [word for part in parts for word in part.split()]
    if all(map(TAG.fullmatch, words)) or len(words) > _MOST_WORDS_IN_A_LABEL * len(parts):
        return False
    recurring = [part for part, count in parts.items() if count > 1]
    reordered = len(set(sets)) < len(sets)
    well_attested = len(recurring) >= len(parts) / 3 and (reordered or values & set(recurring))
    if well_attested and not all(map(_DECIMAL_COMMA.fullmatch, joined)):
        warnings.append(
            f"Read values such as {quoted(joined[:1])} as several labels. "
            "To score each value as one class, use --task labels."
        )
        return True
    if recurring:
        warnings.append(
            f"Read values such as {quoted(joined[:1])} as one class. "
            "If they hold several labels, use --task multilabel."
        )
    return False


def lists_are_sets(gold: Column, predicted: Column, warnings: list[str]) -> bool:
    """Whether each row's list is a set of labels. If not, it has a tag for each token."""
    if not (gold.nested or predicted.nested):
        return False
    if gold.nested != predicted.nested and len(gold.row_lines) != len(predicted.row_lines):
        return False
    labels = set(gold.labels) | set(predicted.labels)
    rows = list(zip(gold.labels_by_row(), predicted.labels_by_row(), strict=False))
    if (
        all(len(ours) == len(theirs) == 1 for ours, theirs in rows)
        or "O" in labels
        or all(map(TAG.fullmatch, labels))
        or tags.are_parts_of_speech(labels)
    ):
        return False
    repeats = any(len(set(row)) < len(row) for pair in rows for row in pair)
    if repeats or _has_a_token_for_each_label(gold):
        numbers = " To score entities, give tags such as B-PER, not numbers."
        warnings.append(
            "Read each list as a tag for each token, in order. If it is a set of labels, use "
            f"--task multilabel.{numbers if all(map(str.isdigit, labels)) else ''}"
        )
        return False
    warnings.append(
        "Read each list as a set of labels, in any order, since none repeats a label. "
        "If it has a tag for each token, use --task labels."
    )
    return True


def _has_a_token_for_each_label(column: Column) -> bool:
    lengths = list(map(len, column.labels_by_row()))
    return any(
        names.is_token(name) and [len(text.split()) for text in texts] == lengths
        for name, texts in column.fields.items()
    )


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
    cells = {label for each in (gold, predicted) if not each.nested for label in each.labels}
    on_spaces = _spaces_separate(cells, warnings)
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


def _spaces_separate(cells: Collection[str], warnings: list[str]) -> bool:
    spaced = sorted(cell for cell in cells if len(cell.split()) > 1)
    if not spaced or any(_SEPARATOR.search(cell) or listed_in(cell) for cell in cells):
        return False
    warnings.append(
        f"Split values such as {quoted(spaced[:1])} at their spaces. "
        "If a label holds a space, put commas or | between labels."
    )
    return True


def with_empty_lines(columns: Sequence[Column]) -> list[Column]:
    """In a file of nothing but labels, an empty line is an item that has none."""
    filled, last_labelled = [], 0
    for column in columns:
        if not _has_bare_lines(column):
            filled.append(column)
            last_labelled = max(last_labelled, len(column.row_lines))
            continue
        gaps = Counter(column.breaks)
        labels = []
        for item, label in enumerate(column.labels):
            labels += [""] * gaps[item] + [label]
        last_labelled = max(last_labelled, len(labels))
        # What follows the file's last line break is no line.
        labels += [""] * (gaps[len(column.labels)] - 1)
        first_line = column.lines[0] - gaps[0]
        lines = range(first_line, first_line + len(labels))
        filled.append(Column(column.source, labels, lines, column.origin, column.line_word))
        filled[-1].header = column.header
    for column in filled:
        if _has_bare_lines(column):
            column.labels, column.lines = (
                column.labels[:last_labelled],
                column.lines[:last_labelled],
            )
    return filled


def _has_bare_lines(column: Column) -> bool:
    is_a_list = column.line_word == "index"
    return bool(column.labels) and not (column.nested or column.fields or is_a_list)
