"""Other columns that hold labels too, beside the one that was taken."""

import re
from collections import Counter
from collections.abc import Sequence

from nlpeval.scoring.alignment import SAMPLE_ROWS
from nlpeval.scoring.column import TAG, Column, InputError
from nlpeval.scoring.headers import Wanted
from nlpeval.scoring.names import GOLD, PANDAS_INDEX, PREDICTED, is_among, may_hold_labels, plain
from nlpeval.scoring.tasks import are_texts
from nlpeval.text import quoted

_COUNT = re.compile(r"(?i)counts?|n|freq(uency)?|size|total|weight|0")
_CHUNK_TAG = re.compile(r"[BI]-(NP|VP|PP)")


def check_other_label_columns(
    gold: Column, predicted: Column, wanted: Sequence[Wanted]
) -> list[str]:
    """Another such column is a doubt. If a header names the one taken, it is only a warning."""
    labels = {label.casefold() for each in (gold, predicted) for label in each.labels[:SAMPLE_ROWS]}
    warnings = []
    for column, want in zip((gold, predicted), wanted, strict=True):
        is_gold, header = want.role == "gold", column.header
        # Beside named predictions, a header such as "topic" can only be the gold's.
        is_named = header and (
            not want.own_file or is_among(header, GOLD if is_gold else PREDICTED)
        )
        if want.choice or header == "" or (is_named and is_gold and not want.own_file):
            continue
        is_a_copy = header and not (is_gold or is_named) and gold.labels == column.labels
        already_read = [gold.labels, column.labels] if header or want.own_file else []
        rivals = [
            name
            for name, cells in column.fields.items()
            if may_hold_labels(name)
            and cells not in already_read
            and (is_gold or not is_among(name, GOLD))
            if _holds_labels(cells, labels, column)
            or (is_a_copy and plain(name) not in map(plain, gold.fields))
        ]
        if rivals and not is_named:
            choices = [header or column.origin, *rivals]
            raise want.doubt(column.source, {n: n.removeprefix("column ") for n in choices})
        if rivals:
            warnings.append(f"{column.source}: took {column.origin}, and not {quoted(rivals)}.")
    return warnings


def refuse_counted_rows(gold: Column) -> None:
    """Refuse a table such as groupby makes, where a row stands for several items."""
    if all(name == PANDAS_INDEX or may_hold_labels(name) for name in gold.fields):
        for name in filter(_COUNT.fullmatch, gold.fields):
            cells = [cell.strip() for cell in gold.fields[name]]
            if set(cells) != {"1"} and cells != [str(row + 1) for row in range(len(cells))]:
                raise InputError(
                    f"{gold.source}: column {name!r} seems to count the items of each row. Give a "
                    "row for each item or, to count each row once, name a --gold-column."
                )


def _holds_labels(cells: list[str], labels: set[str], taken: Column) -> bool:
    sample = cells[:SAMPLE_ROWS]
    are_entities = any(map(TAG.fullmatch, labels)) or (taken.header is None and "O" in sample)
    if are_entities and all(map(TAG.fullmatch, sample)):
        # CoNLL-2003 has a column of chunks before its entities.
        return set(sample) != {"O"} and not any(map(_CHUNK_TAG.fullmatch, sample))
    if taken.header is None and are_texts(Counter(taken.labels[:SAMPLE_ROWS])):
        return len(set(sample)) < len(sample) and not are_texts(Counter(sample))
    if cells is taken.tokens or (len(set(sample)) == len(sample) and "".join(sample).isdigit()):
        return False
    return sum(cell.casefold() in labels for cell in sample) > 0.8 * len(sample)
