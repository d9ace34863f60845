"""Make sure that the two columns describe the same items in the same order."""

import re
from dataclasses import replace

from nlpeval.scoring import label_sets, names, tags
from nlpeval.scoring.column import (
    TAG,
    Column,
    InputError,
    listed_in,
    refuse_more_than_labels,
    starts_of_runs,
)
from nlpeval.text import counted, quoted

SAMPLE_ROWS = 2000
# Two digits with a comma between them are a decimal number.
_ZEROS_AND_ONES = re.compile(r"{0}( +{0})+|{0}( *[,;|] *{0}){{2,}}".format(r"[01](\.0*(e\+00)?)?"))


def unpack_sentences(column: Column) -> Column:
    """Where each value holds several labels, as in "O B-LOC" or "['O', 'B-LOC']", split it."""
    sample = column.labels[:SAMPLE_ROWS]
    if column.nested or not any(re.search(r"[\s,;|'\"\]]", value) for value in sample):
        return column
    split = _split_values(set(column.labels)) or label_sets.sequences_in(column)
    if not split:
        return column
    refuse_more_than_labels(column)
    unpacked = column.with_lists([split[value] for value in column.labels], column.lines)
    return replace(unpacked, origin=column.origin.replace("a label a line", "a sentence a line"))


def _split_values(values: set[str]) -> dict[str, list[str]] | None:
    missing = {"": [""]}
    values = values - {""}
    if values and all(map(_ZEROS_AND_ONES.fullmatch, values)):
        rows = {value: [cell[0] for cell in re.split("[ ,;|]+", value)] for value in values}
        if len(set(map(len, rows.values()))) == 1:
            return rows | missing
    listed = {value: listed_in(value) for value in values}
    # [CLS] and (other) are labels, but ['CLS'], [1] and [] are lists.
    if None not in listed.values() and any(re.search(r"""['",\d]|^..$""", v) for v in values):
        return {value: labels or [] for value, labels in listed.items()} | missing
    words = {value: re.sub(r"""[\[\]'",]""", " ", value).split() for value in values}
    if not all(row and all(map(TAG.fullmatch, row)) for row in words.values()):
        words = {value: value.split() for value in values}
        if not tags.are_sentences_of_tags(list(words.values())):
            return None
    return None if all(row == [value] for value, row in words.items()) else words | missing


def with_sentences(gold: Column, predicted: Column) -> Column:
    """The gold. If nothing else ends its tokens' sentences, they end where an id changes."""
    if any(each.nested or len(each.sentence_starts()) > 1 for each in (gold, predicted)):
        return gold
    if not gold.has_tokens_for_items():
        return gold
    runs = [
        starts
        for name, values in gold.fields.items()
        if names.is_id(name) or names.sentence_column([name]) is not None
        if 1 < len(starts := starts_of_runs(values)) < len(values)
    ]
    return replace(gold, breaks=max(runs, key=len)) if runs else gold


def align(gold: Column, predicted: Column, spans: bool, warnings: list[str]) -> Column:
    """The predictions, once it is sure that they line up, or an error that says where not."""
    if len(gold.labels) != len(predicted.labels):
        raise InputError(
            f"{gold.source} has {counted(len(gold.labels), 'gold label')} but "
            f"{predicted.source} has {len(predicted.labels):,} predicted. "
            + _where_they_differ(gold, predicted)
        )
    nested = gold.nested and predicted.nested
    if nested:
        misaligned = gold.breaks != predicted.breaks
    else:
        starts = gold.sentence_starts(), predicted.sentence_starts()
        misaligned = starts[0] != starts[1] and min(map(len, starts)) > 1
    if misaligned and (spans or nested or not predicted.ids):
        problem = (
            f"The sentences or empty lines do not line up. {_where_they_differ(gold, predicted)}"
        )
        if spans or nested or (gold.tokens and predicted.tokens):
            raise InputError(problem)
        warnings.append(f"{problem} Empty lines were ignored.")
    if gold.tokens and predicted.tokens and gold.tokens != predicted.tokens:
        pairs = list(zip(gold.tokens, predicted.tokens, strict=True))
        differing = [item for item, (a, b) in enumerate(pairs) if a != b]
        warnings.append(
            f"The files differ in {counted(len(differing), 'token')}, first at "
            f"{predicted.place(differing[0])} ({quoted(pairs[differing[0]])}). "
            "Labels were matched by position."
        )
    return predicted


def _where_they_differ(gold: Column, predicted: Column) -> str:
    shared = min(len(gold.labels), len(predicted.labels))
    start, end = 0, shared
    gold_starts, predicted_starts = set(gold.sentence_starts()), set(predicted.sentence_starts())
    if gold.nested and predicted.nested:
        ends = [[*column.breaks[1:], len(column.labels)] for column in (gold, predicted)]
        end = next((min(pair) for pair in zip(*ends, strict=False) if pair[0] != pair[1]), end)
    elif len(gold_starts) > 1 and len(predicted_starts) > 1:
        end = min({shared} | (gold_starts ^ predicted_starts))
        start = max((item for item in gold_starts if item < end), default=0)
    # Only the sentence that goes wrong is searched, as a system may respell earlier tokens.
    if gold.tokens and predicted.tokens:
        end = next((i for i in range(start, end) if gold.tokens[i] != predicted.tokens[i]), end)
    places = [
        column.place(end) if end < len(column.labels) else f"the end of {column.source}"
        for column in (gold, predicted)
    ]
    return f"They first part at {places[0]} and {places[1]}."
