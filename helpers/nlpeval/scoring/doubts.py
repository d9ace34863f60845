"""Guesses about a file's columns and header. Each is said, and one that may be wrong is refused."""

import re
from collections import Counter
from collections.abc import Sequence

from nlpeval.scoring import names, tags
from nlpeval.scoring.column import TAG, Column, InputError, quoted
from nlpeval.scoring.headers import HINT, Wanted, names_gold, names_predictions

SAMPLE_ROWS = 2000
FEWEST_ROWS_TO_JUDGE = 4
_CHUNK_TAG = re.compile(r"[BI]-(NP|VP|PP)")
_LIKE_A_HEADER = re.compile(r"[^\W\d][\w .()-]*")
_NUMBER = re.compile(r"-?[\d.,]+")


def without_unknown_headers(gold: Column, predicted: Column, warnings: list[str]) -> list[Column]:
    """Two files' columns, less a first line that is a header by all but its name."""
    columns = [gold, predicted]
    suspects = [column for column in columns if _opens_with_a_stranger(column, columns)]
    rows = {len(column.row_lines) - any(column is each for each in suspects) for column in columns}
    if not suspects and all(map(_may_be_a_saved_series, columns)):
        warnings.append(
            "Both files open with 0, which was scored as an item. If pandas wrote it as a header, "
            "save them with header=False. If it is an item, --no-header says so."
        )
    if not suspects or len(rows) > 1:
        return columns
    first = "; ".join(f"{each.place(0)} ({quoted(each.labels[:1])})" for each in suspects)
    if not all(map(_first_is_unlike_the_rest, suspects)):
        warnings.append(
            f"Scored as an item, though its label occurs nowhere else: {first}. "
            "If it is a header, name it with --gold-column and --pred-column."
        )
        return columns
    warnings.append(f"Left out as a header: {first}. If it is an item, use --no-header.")
    return [
        column.without_first_row() if any(column is each for each in suspects) else column
        for column in columns
    ]


def _may_be_a_saved_series(column: Column) -> bool:
    is_a_table = column.source.lower().endswith((".csv", ".tsv", ".xlsx"))
    return is_a_table and column.header is None and not column.fields and column.labels[:1] == ["0"]


def _opens_with_a_stranger(column: Column, columns: Sequence[Column]) -> bool:
    if column.header is not None or column.nested or len(column.labels) < 2:
        return False
    first = column.labels[0]
    if first == "0":  # how pandas heads a column that has no name
        if any(map(_NUMBER.fullmatch, set(column.labels[1:]))):
            return False
    elif not _LIKE_A_HEADER.fullmatch(first) or tags.are_sentences_of_tags([first.split()]):
        return False
    later = (set(each.labels[1 if each.header is None else 0 :]) for each in columns)
    return not any(first.casefold() == label.casefold() for labels in later for label in labels)


def _first_is_unlike_the_rest(column: Column) -> bool:
    if column.labels[0] == "0":  # among words
        return True
    rest = Counter(column.labels[1:])
    if all(map(_NUMBER.fullmatch, rest)) or all(map(TAG.fullmatch, rest)):
        return True
    for first, *others in column.fields.values():
        if not _NUMBER.fullmatch(first) and all(map(_NUMBER.fullmatch, others)):
            return True
    # Where other labels occur just once, so may the first.
    return rest.total() >= FEWEST_ROWS_TO_JUDGE and len(rest) > 1 and min(rest.values()) > 1


def check_columns(
    gold: Column, predicted: Column, wanted: Sequence[Wanted], warnings: list[str]
) -> None:
    """Say which columns were guessed, and refuse where another is as likely."""
    labels = {label.casefold() for each in (gold, predicted) for label in each.labels[:SAMPLE_ROWS]}
    in_one_file = not wanted[0].own_file
    if predicted.header and not wanted[1].choice and not names_predictions(predicted.header):
        _refuse_a_copy_of_the_gold(gold, predicted)
    for column, want in zip((gold, predicted), wanted, strict=True):
        if want.choice:
            continue
        harmless = [column.tokens]
        if column.header or not in_one_file:
            harmless += [gold.labels, column.labels]
        rivals = [
            name
            for name, values in column.fields.items()
            if (_holds_labels(name, values, labels) and values not in harmless)
            or (column.header is None and _has_the_only_entities(values, labels))
        ]
        if rivals and column.header is None:
            raise InputError(
                f"{column.source}: {' and '.join(rivals[:4])} could hold the {want.role} labels "
                f"as well as {column.origin}. {HINT}"
            )
        took = f"{column.source}: took {column.origin} for the {want.role} labels"
        is_surely_gold = want.role == "gold" and in_one_file
        if want.role != "gold":
            rivals = [name for name in rivals if not names_gold(name)]
        if rivals and not is_surely_gold:
            warnings.append(f"{took}, and not {quoted(rivals)}. Choose with {want.option}.")
        elif column.header and not want.knows(column.header):
            warnings.append(f"{took}. If that is wrong, choose with {want.option}.")


def was_taken_by_position(column: Column, wanted: Wanted) -> bool:
    """Whether nothing named the column, in a file that has more than a token beside it."""
    had_a_choice = not wanted.own_file or sum(map(names.is_unnamed, column.fields)) > 1
    return had_a_choice and column.header is None and not wanted.choice


def _refuse_a_copy_of_the_gold(gold: Column, predicted: Column) -> None:
    in_gold = set(map(names.plain, gold.fields))
    others = [
        name
        for name in predicted.fields
        if names.may_hold_labels(name) and names.plain(name) not in in_gold
    ]
    if others and list(map(str.casefold, gold.labels)) == list(map(str.casefold, predicted.labels)):
        raise InputError(
            f"{predicted.source}: {predicted.origin} is the same as the gold. Are the predictions "
            f"in {quoted(others)}? Choose the column with --pred-column."
        )


def _has_the_only_entities(values: list[str], labels: set[str]) -> bool:
    """Whether this column has entity tags, and the one that was taken has something else."""
    sample = set(values[:SAMPLE_ROWS])
    are_entities = all(map(TAG.fullmatch, sample)) and not any(map(_CHUNK_TAG.fullmatch, sample))
    return are_entities and "O" in sample and len(sample) > 1 and not _are_mostly_tags(labels)


def _are_mostly_tags(labels: set[str]) -> bool:
    return sum(bool(TAG.fullmatch(label)) for label in labels) > len(labels) / 2


def _holds_labels(name: str, values: list[str], labels: set[str]) -> bool:
    if not names.may_hold_labels(name):
        return False
    sample = [value.casefold() for value in values[:SAMPLE_ROWS]]
    if len(set(sample)) == len(sample) and all(map(_NUMBER.fullmatch, sample)):
        return False  # ids
    if all(map(TAG.fullmatch, sample)) and any(map(TAG.fullmatch, labels)):
        # CoNLL-2003 has a column of chunks before its entities.
        return set(sample) != {"o"} and not any(map(_CHUNK_TAG.fullmatch, values[:SAMPLE_ROWS]))
    return sum(value in labels for value in sample) > 0.8 * len(sample)
