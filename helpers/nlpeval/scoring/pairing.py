"""Put the predictions in the order of the gold, by what both files say about each row."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from nlpeval.scoring import names
from nlpeval.scoring.column import Column, InputError, quoted, starts_of_runs
from nlpeval.text import counted

BY_POSITION = "none"
MOST_ID_COLUMNS = 8
NEARLY_ALL = 0.8
_LIKE_AN_ID = re.compile(r"(?!-?\d*[.,]0*[1-9]\d*$)[^\s\d]*\d\S*")
_WAYS_OUT = "Name the column of ids with --id-column, or pair by position with --id-column none."


@dataclass(frozen=True)
class Key:
    """A column that both files have: an id, or something else that goes with a row, as its text."""

    name: str
    gold: list[str]
    predicted: list[str]
    is_id: bool

    @cached_property
    def has_same_values(self) -> bool:
        return self.gold == self.predicted or Counter(self.gold) == Counter(self.predicted)

    @cached_property
    def is_unique(self) -> bool:
        return _is_unique(self.gold) and _is_unique(self.predicted)

    @property
    def settles_the_order(self) -> bool:
        return (self.is_id or self.has_same_values) and _is_nearly_unique(self.gold)

    @property
    def is_text(self) -> bool:
        return names.is_text(self.name) or (names.is_unnamed(self.name) and not self.is_id)


def pair_rows(
    gold: Column, predicted: Column, id_column: str | None, warnings: list[str]
) -> Column:
    """The predictions in the gold order. Their `ids` are set if each row has one of its own."""
    if id_column is None:
        keys = _shared_keys(gold, predicted)
        if not any(key.settles_the_order for key in keys):
            found = _keys_by_their_values(gold, predicted)
            keys = [key for key in keys if key.name not in {each.name for each in found}] + found
    elif id_column.casefold() == BY_POSITION:
        return predicted
    else:
        keys = [_key(id_column, _field(gold, id_column), _field(predicted, id_column), True)]

    matching = [key for key in keys if key.has_same_values]
    for key in keys:
        if key.is_id and not key.has_same_values:
            if not any(other.is_unique or other.is_text for other in matching):
                raise InputError(_missing_id(gold, predicted, key))
            warnings.append(
                f"The files differ in {quoted([key.name])}, so the rows were matched by "
                f"{quoted(other.name for other in matching)}."
            )
    ids = next((key.gold for key in matching if key.is_id and key.is_unique), None)
    if ids:
        matching = [key for key in matching if key.is_id or key.is_text]
    if any(key.gold != key.predicted for key in matching):
        predicted = predicted.with_rows(_order(gold, predicted, matching))
        if not predicted.nested:
            predicted.breaks = [] if gold.nested else gold.breaks
        warnings.append(
            "The files list their items in different orders; matched them by id "
            f"({quoted(key.name for key in matching)})."
        )
    elif not ids and not (gold.tokens and predicted.tokens):
        warnings += _differing_texts(predicted, keys) + _repeated_ids(gold, matching)
    return replace(predicted, ids=ids)


def _field(column: Column, choice: str) -> list[str]:
    for name, values in column.fields.items():
        if names.plain(name) in (names.plain(choice), names.plain(f"column {choice}")):
            return values
    others = f" Its other columns are {quoted(column.fields)}." if column.fields else ""
    raise InputError(f"{column.source} has no column {quoted([choice])} of ids.{others}")


def _shared_keys(gold: Column, predicted: Column) -> list[Key]:
    """Columns of one name in both files or, failing ids among them, ids under two names."""
    ours, theirs = _describing(gold), _describing(predicted)
    their_names = {names.plain(name): name for name in theirs}
    keys = []
    for name, values in ours.items():
        if name != names.PANDAS_INDEX and (twin := their_names.get(names.plain(name))):
            is_id = _holds_ids(name, ours) and _holds_ids(twin, theirs)
            if not (_is_constant(values) and _is_constant(theirs[twin])):  # as a run's name is
                keys.append(_key(name, values, theirs[twin], is_id))
    if any(key.is_id and key.is_unique for key in keys):
        return keys

    shared = {names.plain(key.name) for key in keys}
    our_ids, their_ids = (
        [n for n in fields if names.plain(n) not in shared and _holds_ids(n, fields)]
        for fields in (ours, theirs)
    )
    renamed, with_row_numbers = [], []
    for name in our_ids[:MOST_ID_COLUMNS]:
        for twin in their_ids[:MOST_ID_COLUMNS]:
            key = _key(name, ours[name], theirs[twin], True)
            if _numbers_rows(name, ours[name]) or _numbers_rows(twin, theirs[twin]):
                if key.has_same_values and key.gold != key.predicted:
                    with_row_numbers.append((key, twin))
            elif key.has_same_values or _is_unique(key.gold):
                renamed.append(key)
    keys += [key for key in renamed if key.has_same_values] or renamed
    if with_row_numbers and not any(key.is_id or key.has_same_values for key in keys):
        key, twin = with_row_numbers[0]
        if _numbers_rows(twin, key.predicted):
            raise InputError(
                f"The first column of {predicted.source} may hold the ids of {gold.source} in "
                f"another order, or only row numbers. Give it a header, or pair by position "
                "with --id-column none."
            )
        keys.append(key)
    return keys


def _keys_by_their_values(gold: Column, predicted: Column) -> list[Key]:
    """Two columns, under any names, that give the same rows in different orders.

    They need not quite agree: a lost or doubled id is then refused, and not paired by position.
    """
    ours, theirs = (_telling_rows_apart(column) for column in (gold, predicted))
    keys = []
    for name, values in ours.items():
        for their_values in theirs.values():
            shared = (Counter(values) & Counter(their_values)).total()
            in_place = sum(a == b for a, b in zip(values, their_values, strict=False))
            if shared > max(in_place, NEARLY_ALL * min(len(values), len(their_values))):
                key = Key(name, values, their_values, is_id=False)
                keys.append(key if key.has_same_values else replace(key, is_id=True))
    return ([key for key in keys if key.has_same_values] or keys)[:1]


def _telling_rows_apart(column: Column) -> dict[str, list[str]]:
    """The fields in which nearly every value is different, without case, spaces or punctuation."""
    if column.tokens and (len(column.sentence_starts()) > 1 or "O" in column.labels):
        return {}  # running words
    distinct = [
        (name, values)
        for name, values in _describing(column).items()
        if _is_nearly_unique(values) and not _numbers_rows(name, values)
    ]
    return {
        name: [names.plain(_respelt(value)) or value for value in values]
        for name, values in distinct[:MOST_ID_COLUMNS]
    }


def _describing(column: Column) -> dict[str, list[str]]:
    """The fields that could tell which item a row is."""
    later_unnamed = set(list(filter(names.is_unnamed, column.fields))[1:])
    return {
        name: values
        for name, values in column.fields.items()
        if name not in later_unnamed and not names.is_score(name)
    }


def _key(name: str, gold: list[str], predicted: list[str], is_id: bool) -> Key:
    key = Key(name, gold, predicted, is_id)
    if key.has_same_values or not is_id:
        return key
    return Key(name, list(map(_respelt, gold)), list(map(_respelt, predicted)), is_id)


def _respelt(name: str) -> str:
    """Spreadsheets and pandas write the id 7 as 7.0, and 007 as 7."""
    whole_number = re.fullmatch(r"(\d+)([.,]00?)?", name)
    return (whole_number[1].lstrip("0") or "0") if whole_number else name.casefold()


def _holds_ids(name: str, fields: dict[str, list[str]]) -> bool:
    """By its header or, for the first column, by values such as 17 or clip-17.wav."""
    if names.is_id(name):
        return True
    if name != next(iter(fields)) or not names.may_hold_labels(name):
        return False
    return all(map(_LIKE_AN_ID.fullmatch, fields[name])) and _is_unique(fields[name])


def _numbers_rows(name: str, values: list[str]) -> bool:
    """Whether this is the count that pandas or R writes beside a table that has no ids."""
    return name == names.PANDAS_INDEX and any(
        values == list(map(str, range(first, first + len(values)))) for first in (0, 1)
    )


def _is_unique(values: list[str]) -> bool:
    return len(set(values)) == len(values)


def _is_nearly_unique(values: list[str]) -> bool:
    return len(set(values)) > NEARLY_ALL * len(values)


def _is_constant(values: list[str]) -> bool:
    return len(values) > 1 and len(set(values)) == 1


def _order(gold: Column, predicted: Column, keys: list[Key]) -> list[int]:
    """For each gold row, the predicted row with the same keys."""
    if whole_sentences := _order_of_sentences(predicted, keys):
        return whole_sentences
    unused: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for row, values in enumerate(zip(*(key.predicted for key in keys), strict=True)):
        unused[values].append(row)
    shown = quoted(key.name for key in keys)

    # Rows with the same keys can be paired only if it makes no difference which goes with which.
    labels = predicted.labels_by_row()
    for rows in unused.values():
        if any(labels[row] != labels[rows[0]] for row in rows):
            raise InputError(
                f"The files are in different orders by {shown}, which cannot tell "
                f"{predicted.row_place(rows[0])} from {predicted.line_word} "
                f"{predicted.row_lines[rows[-1]]}. Give each row an id of its own."
            )

    order = []
    for row, values in enumerate(zip(*(key.gold for key in keys), strict=True)):
        if not unused[values]:
            raise InputError(
                f"{gold.row_place(row)}: the columns {shown} point to different rows of "
                f"{predicted.source}. {_WAYS_OUT}"
            )
        order.append(unused[values].popleft())
    return order


def _order_of_sentences(predicted: Column, keys: list[Key]) -> list[int] | None:
    """The order, if moving whole sentences is enough: their tokens share an id and stay in turn."""
    ids = [key for key in keys if key.is_id]
    at = names.sentence_column([key.name for key in ids])
    if at is None or predicted.nested or not (starts := starts_of_runs(ids[at].predicted)):
        return None
    next_row = {ids[at].predicted[start]: count(start) for start in starts}
    order = [next(next_row[sentence]) for sentence in ids[at].gold]
    return order if all(key.gold == [key.predicted[row] for row in order] for key in keys) else None


def _repeated_ids(gold: Column, keys: list[Key]) -> list[str]:
    """Rows that nothing tells apart, as in a table with a row for each label of an item."""
    ids = [key for key in keys if key.is_id]
    if (
        not ids
        or gold.has_tokens_for_items()
        or names.sentence_column(list(gold.fields)) is not None
    ):
        return []
    seen = set()
    for row, values in enumerate(zip(*(key.gold for key in keys), strict=True)):
        if values in seen:
            return [
                f"{gold.row_place(row)} repeats the id {quoted([ids[0].gold[row]])}. Each row was "
                "scored as an item, and paired by position. If an item has several labels, put "
                "them in one cell, as in a|b."
            ]
        seen.add(values)
    return []


def _missing_id(gold: Column, predicted: Column, key: Key) -> str:
    sides = (gold, key.gold, predicted, key.predicted), (predicted, key.predicted, gold, key.gold)
    problems = []
    for column, ids, other, other_ids in sides:
        spare = Counter(other_ids)
        for row, name in enumerate(ids):
            spare[name] -= 1
            if spare[name] < 0:
                problems.append(
                    f"{column.row_place(row)}: the id {quoted([name])} has no row of its own in "
                    f"{other.source}.{''.join(f' {warning}' for warning in other.warnings)}"
                )
                break
    if len(key.gold) == len(key.predicted):
        return f"{problems[0]} {_WAYS_OUT}"
    return (
        f"{gold.source} has {counted(len(key.gold), 'gold label')} but {predicted.source} has "
        f"{len(key.predicted):,} predicted. {problems[0]}"
    )


def _differing_texts(predicted: Column, keys: list[Key]) -> list[str]:
    for key in keys:
        if key.is_text and len(key.gold) == len(key.predicted) and key.gold != key.predicted:
            rows = [row for row, text in enumerate(key.gold) if text != key.predicted[row]]
            return [
                f"The files differ in {quoted([key.name])} in {counted(len(rows), 'row')}, first "
                f"at {predicted.row_place(rows[0])}. Labels were matched by position."
            ]
    return []
