"""fastText's format: each line has `__label__x` once or more, then the text or a probability."""

import re

from nlpeval.scoring.column import Column, InputError, from_records

PREFIX = "__label__"
_LABEL = re.compile(rf"{PREFIX}([^\s,]+),?")


def read_fasttext(source: str, text: str) -> Column:
    records, texts = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if labels := _LABEL.findall(line):
            records.append((number, labels))
            texts.append(_LABEL.sub("", line).strip())
        elif line.strip():
            raise InputError(f"{source}, line {number} has no {PREFIX}, as the other lines do.")
    are_sets = any(len(labels) > 1 for _, labels in records)
    column = from_records(source, ((n, set(x) if are_sets else x[0]) for n, x in records), "line")
    column.origin, column.header = f"{PREFIX} words", "label"
    if any(text.strip("0123456789.e- \t") for text in texts):
        column.fields = {"text": texts}
    return column
