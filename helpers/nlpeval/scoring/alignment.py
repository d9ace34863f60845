"""Make sure that the two columns describe the same items in the same order."""

import re
from dataclasses import replace

from nlpeval.scoring.column import TAG, Column, InputError, counted, from_records, quoted


def unpack_sentences(column: Column) -> Column:
    """Where each value is a whole sentence, as in "O B-LOC" or "['O', 'B-LOC']", split it."""
    if not column.labels or not _tags_in(column.labels[0]):
        return column
    sentences = {label: _tags_in(label) for label in set(column.labels)}
    if not all(sentences.values()) or all(tags == [label] for label, tags in sentences.items()):
        return column
    records = zip(column.lines, map(sentences.get, column.labels), strict=True)
    unpacked = from_records(column.source, records, column.line_word)
    origin = column.origin.replace("a label a line", "a sentence a line")
    return replace(unpacked, origin=origin, warnings=column.warnings)


def _tags_in(value: str) -> list[str]:
    words = re.sub(r"""[\[\]'",]""", " ", value).split()
    return words if all(map(TAG.fullmatch, words)) else []


def align(gold: Column, predicted: Column, spans: bool, warnings: list[str]) -> Column:
    """The predictions in the gold order, or an error that says where the two part."""
    if len(gold.labels) != len(predicted.labels):
        raise InputError(
            f"{gold.source} has {counted(len(gold.labels), 'gold label')} but "
            f"{predicted.source} has {len(predicted.labels):,} predicted. "
            + _parting(gold, predicted)
        )
    if gold.ids and predicted.ids and gold.ids != predicted.ids:
        warnings.append("The files list their items in different orders; matched them by id.")
        return _in_order_of(gold, predicted)

    nested = gold.nested and predicted.nested
    if nested:
        misaligned = gold.breaks != predicted.breaks
    else:
        starts = gold.sentence_starts(), predicted.sentence_starts()
        misaligned = starts[0] != starts[1] and min(map(len, starts)) > 1
    if misaligned:
        problem = f"The sentences or empty lines do not line up. {_parting(gold, predicted)}"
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


def _in_order_of(gold: Column, predicted: Column) -> Column:
    unused = {name: item for item, name in enumerate(predicted.ids or [])}
    order = []
    for item, name in enumerate(gold.ids or []):
        if name not in unused:
            raise InputError(
                f"{gold.place(item)}: the id {quoted([name])} has no row of its own in "
                f"{predicted.source}."
            )
        order.append(unused.pop(name))
    labels, lines = [predicted.labels[i] for i in order], [predicted.lines[i] for i in order]
    return replace(predicted, labels=labels, lines=lines, breaks=[])


def _parting(gold: Column, predicted: Column) -> str:
    shared = min(len(gold.labels), len(predicted.labels))
    start, end = 0, shared
    starts = set(gold.sentence_starts()), set(predicted.sentence_starts())
    if gold.nested and predicted.nested:
        ends = [[*column.breaks[1:], len(column.labels)] for column in (gold, predicted)]
        end = next((min(pair) for pair in zip(*ends, strict=False) if pair[0] != pair[1]), end)
    elif min(map(len, starts)) > 1:
        end = min({shared} | (starts[0] ^ starts[1]))
        start = max((item for item in starts[0] if item < end), default=0)
    # Only the sentence that goes wrong is searched, as a system may respell earlier tokens.
    names = gold.tokens or gold.ids, predicted.tokens or predicted.ids
    if names[0] and names[1]:
        end = next((i for i in range(start, end) if names[0][i] != names[1][i]), end)
    places = [
        column.place(end) if end < len(column.labels) else f"the end of {column.source}"
        for column in (gold, predicted)
    ]
    return f"They first part at {places[0]} and {places[1]}."
