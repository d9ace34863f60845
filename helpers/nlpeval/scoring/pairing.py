"""Put the predictions in the order of the gold, by what both files say about each row."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product

from nlpeval.scoring import names
from nlpeval.scoring.column import Column, Fields, InputError, starts_of_runs
from nlpeval.scoring.readings import Ambiguous
from nlpeval.text import counted, quoted

BY_POSITION = "none"
MOST_ID_COLUMNS = 8
NEARLY_ALL = 0.8
_LIKE_AN_ID = re.compile(r"(?!-?\d*[.,]0*[1-9]\d*$)[^\s\d]*\d\S*")


@dataclass(frozen=True)
class Key:
    """A column that both files have: an id, or something else that goes with a row, as its text."""

    name: str
    gold: list[str]
    predicted: list[str]
    is_id: bool
    option: str  # the value of --id-column that picks it

    @cached_property
    def has_same_values(self) -> bool:
        return self.gold == self.predicted or Counter(self.gold) == Counter(self.predicted)

    @cached_property
    def is_unique(self) -> bool:
        return _uniqueness(self.gold) == 1 == _uniqueness(self.predicted)

    @property
    def is_text(self) -> bool:
        return names.is_text(self.name) or (names.is_unnamed(self.name) and not self.is_id)


def pair_rows(
    gold: Column, predicted: Column, id_column: str | None, warnings: list[str]
) -> Column:
    """The predictions in the gold order. Their `ids` are set if each row has one of its own."""
    if id_column is None:
        keys = _keys(gold, predicted)
    elif id_column.casefold() == BY_POSITION:
        return predicted
    else:
        ours, theirs = (id_column.split("=") * 2)[:2]
        keys = [_key(ours, theirs, _field(gold, ours), _field(predicted, theirs))]

    matching = [key for key in keys if key.has_same_values]
    for key in (key for key in keys if key.is_id and not key.has_same_values):
        if not any(other.is_unique or other.is_text for other in matching):
            raise InputError(_missing_id(gold, predicted, key))
        warnings.append(f"The files differ in {quoted([key.name])}, which did not pair the rows.")
    ids = next((key.gold for key in matching if key.is_id and key.is_unique), None)
    if ids:
        matching = [key for key in matching if key.is_id or key.is_text]
    if any(key.gold != key.predicted for key in matching):
        predicted = predicted.with_rows(_order(predicted, matching))
        if not predicted.nested:
            predicted.breaks = [] if gold.nested else gold.breaks
        warnings.append(
            "The files list their items in different orders; matched them by id "
            f"({quoted(key.name for key in matching)})."
        )
    elif not ids and not (gold.tokens and predicted.tokens):
        warnings += _doubts_about_order(gold, predicted, keys)
    return replace(predicted, ids=ids)


def _field(column: Column, choice: str) -> list[str]:
    for name, values in column.fields.items():
        if names.plain(name) in (names.plain(choice), names.plain(f"column {choice}")):
            return values
    if column.is_a_series and choice == "index":
        return list(map(str, column.row_lines))
    others = f" Its other columns are {quoted(column.fields)}." if column.fields else ""
    raise InputError(f"{column.source} has no column {quoted([choice])} of ids.{others}")


def _keys(gold: Column, predicted: Column) -> list[Key]:
    """Columns of one name in both files and, unless they settle the order, one under two names."""
    if gold.is_a_series and predicted.is_a_series and not (gold.fields and predicted.fields):
        key = _key("index", "index", _field(gold, "index"), _field(predicted, "index"))
        if key.gold != key.predicted and key.has_same_values:
            raise _ids_or_position(key)
    ours, theirs = _identifying_fields(gold), _identifying_fields(predicted)
    their_names = {names.plain(name): name for name in theirs}
    keys = []
    for name, values in ours.items():
        twin = their_names.get(names.plain(name))
        if not twin or name == names.PANDAS_INDEX:
            continue
        # A run's name is the same in every row.
        if not all(len(set(each)) == 1 < len(each) for each in (values, theirs[twin])):
            is_id = _holds_ids(name, ours) and _holds_ids(twin, theirs)
            keys.append(_key(name, twin, values, theirs[twin], is_id))
    settling = [
        k for k in keys if (k.is_id or k.has_same_values) and _uniqueness(k.gold) > NEARLY_ALL
    ]
    has_running_words = gold.tokens and (len(gold.sentence_starts()) > 1 or "O" in gold.labels)
    if not settling and not has_running_words:
        settling = _keys_under_different_names(ours, theirs)
        keys = [key for key in keys if key.name not in (each.name for each in settling)] + settling
    # Ranks and row numbers run from 1 to n as ids do, so only a header tells them apart.
    if settling and all(not key.is_id and _are_ranks(key.gold) for key in settling):
        for key in (key for key in settling if key.gold != key.predicted):
            raise _ids_or_position(key)
    return keys


def _keys_under_different_names(ours: Fields, theirs: Fields) -> list[Key]:
    """Two columns of ids, or else of nearly the same values in different orders.

    They need not quite agree: a lost or doubled id is then refused, and not paired by position.
    """
    keys = []
    distinct = (
        [name for name in each if names.is_id(name) or _uniqueness(each[name]) > NEARLY_ALL]
        for each in (ours, theirs)
    )
    for name, twin in product(*(each[:MOST_ID_COLUMNS] for each in distinct)):
        are_ids = _holds_ids(name, ours) and _holds_ids(twin, theirs)
        key = _key(name, twin, ours[name], theirs[twin], are_ids)
        shared = (Counter(key.gold) & Counter(key.predicted)).total()
        in_place = sum(map(str.__eq__, key.gold, key.predicted))
        is_shuffled = shared > max(in_place, NEARLY_ALL * min(len(key.gold), len(key.predicted)))
        if _is_row_index(name, ours) or _is_row_index(twin, theirs):
            if are_ids and is_shuffled and key.has_same_values:
                keys.append(replace(key, is_id=not _is_row_index(twin, theirs)))
        elif is_shuffled or (are_ids and (key.has_same_values or _uniqueness(key.gold) == 1)):
            is_named = all(names.is_id(each) or names.is_unnamed(each) for each in (name, twin))
            is_id = are_ids and (is_named or not _are_ranks(key.gold))
            keys.append(replace(key, is_id=is_id or not key.has_same_values))
    keys.sort(key=lambda key: (not key.has_same_values, _are_ranks(key.gold)))
    return [key for key in keys if key.is_id and key.has_same_values] or keys[:1]


def _ids_or_position(key: Key) -> Ambiguous:
    return Ambiguous(
        f"Does {quoted([key.option])} pair the rows, or are they in the same order already?",
        {"in order": {"id_column": BY_POSITION}, "by those numbers": {"id_column": key.option}},
    )


def _identifying_fields(column: Column) -> Fields:
    """The fields that could tell which item a row is."""
    later_unnamed = set(list(filter(names.is_unnamed, column.fields))[1:])
    return {
        name: values
        for name, values in column.fields.items()
        if name not in later_unnamed and not names.is_score(name)
    }


def _key(name: str, twin: str, gold: list[str], predicted: list[str], is_id: bool = True) -> Key:
    key = Key(name, gold, predicted, is_id, name if name == twin else f"{name}={twin}")
    if key.has_same_values:
        return key
    respelt = _respelt if is_id else lambda text: names.plain(_respelt(text)) or text
    return replace(key, gold=list(map(respelt, gold)), predicted=list(map(respelt, predicted)))


def _respelt(name: str) -> str:
    """Spreadsheets and pandas write the id 7 as 7.0, and 007 as 7."""
    whole_number = re.fullmatch(r"(\d+)([.,]00?)?", name)
    return (whole_number[1].lstrip("0") or "0") if whole_number else name.casefold()


def _holds_ids(name: str, fields: Fields) -> bool:
    """By its header or, for the first column, by values such as 17 or clip-17.wav."""
    if name != next(iter(fields)) or not names.may_hold_labels(name):
        return names.is_id(name)
    return all(map(_LIKE_AN_ID.fullmatch, fields[name])) and _uniqueness(fields[name]) == 1


def _are_ranks(values: list[str]) -> bool:
    return set(values) <= set(map(str, range(len(values) + 1)))


def _is_row_index(name: str, fields: Fields) -> bool:
    """Whether this is the count that pandas or R writes beside a table that has no ids."""
    counts = (list(map(str, range(first, first + len(fields[name])))) for first in (0, 1))
    return name == names.PANDAS_INDEX and fields[name] in counts


def _uniqueness(values: list[str]) -> float:
    return len(set(values)) / (len(values) or 1)


def _order(predicted: Column, keys: list[Key]) -> list[int]:
    """For each gold row, the predicted row with the same keys."""
    ids = [key for key in keys if key.is_id]
    at = names.sentence_column([key.name for key in ids])
    if at is not None and not predicted.nested and (starts := starts_of_runs(ids[at].predicted)):
        # Moving whole sentences may be enough: their tokens share an id and stay in turn.
        next_row = {ids[at].predicted[start]: count(start) for start in starts}
        order = [next(next_row[sentence]) for sentence in ids[at].gold]
        if all(key.gold == [key.predicted[row] for row in order] for key in keys):
            return order

    unused: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for row, values in enumerate(zip(*(key.predicted for key in keys), strict=True)):
        unused[values].append(row)
    # Rows with the same keys can be paired only if it makes no difference which goes with which.
    labels = predicted.labels_by_row()
    for rows in unused.values():
        if any(labels[row] != labels[rows[0]] for row in rows):
            raise InputError(
                f"The files are in different orders by {quoted(key.name for key in keys)}, which "
                f"cannot tell {predicted.row_place(rows[0])} from {predicted.line_word} "
                f"{predicted.row_lines[rows[-1]]}. Give each row an id of its own."
            )
    try:
        return [unused[values].popleft() for values in zip(*(k.gold for k in keys), strict=True)]
    except IndexError:
        readings = {f"by {quoted([key.name])}": {"id_column": key.option} for key in keys}
        raise Ambiguous("Which column pairs the rows? They disagree.", readings) from None


def _doubts_about_order(gold: Column, predicted: Column, keys: list[Key]) -> list[str]:
    """Signs that rows in the same place are not one item each."""
    warnings = []
    for key in keys:
        if key.is_text and len(key.gold) == len(key.predicted) and key.gold != key.predicted:
            rows = [row for row, text in enumerate(key.gold) if text != key.predicted[row]]
            warnings.append(
                f"The files differ in {quoted([key.name])} in {counted(len(rows), 'row')}, first "
                f"at {predicted.row_place(rows[0])}. Labels were matched by position."
            )
    ids = [key.gold for key in keys if key.is_id and key.has_same_values]
    repeated = []
    if ids and not gold.has_tokens_for_items() and names.sentence_column([*gold.fields]) is None:
        repeated = [row[0] for row, times in Counter(zip(*ids, strict=True)).items() if times > 1]
    if repeated:
        warnings.append(
            f"{gold.source} repeats the id {quoted(repeated, 1)}. Each row was scored as an item, "
            "and paired by position. If an item has several labels, put them in one cell."
        )
    return warnings


def _missing_id(gold: Column, predicted: Column, key: Key) -> str:
    ours, theirs = Counter(key.gold), Counter(key.predicted)
    name = next(iter(ours - theirs or theirs - ours))
    sides = (gold, key.gold, predicted), (predicted, key.predicted, gold)
    column, ids, other = sides[not ours - theirs]
    return (
        f"{gold.source} has {counted(len(key.gold), 'gold label')} and {predicted.source} has "
        f"{len(key.predicted):,} predicted. {column.row_place(ids.index(name))}: the id "
        f"{quoted([name])} has no row of its own in {other.source}. "
        f"{''.join(f'{each} ' for each in other.warnings)}"
        "Name the ids with --id-column, or pair by position with --id-column none."
    )
