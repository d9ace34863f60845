"""JSON Lines, or one JSON array: a record for each item or sentence."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from nlpeval.scoring.column import Column, InputError, as_label, from_records, quoted
from nlpeval.scoring.headers import Wanted, choose, plain


def read_json(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = lines[0][1].strip()
    line_word = "line"
    if first.startswith("[") and (len(lines) == 1 or not first.endswith("]")):
        records, line_word = list(enumerate(_parse(source, text, 1), 1)), "record"
    else:
        records = [(n, _parse(source, line, n)) for n, line in lines]
    if not records:
        raise InputError(f"{source} is empty.")
    if not isinstance(records[0][1], dict) and len(wanted) == 1:
        return [from_records(source, records, line_word)]

    def values(key: str) -> Iterator[tuple[int, Any]]:
        for n, record in records:
            spellings = [key] if key in record else [k for k in record if plain(k) == plain(key)]
            if not spellings:
                raise InputError(f"{source}, {line_word} {n} has no {quoted([key])}.")
            yield n, record[spellings[0]]

    for n, record in records:
        if not isinstance(record, dict):
            raise InputError(
                f"{source}, {line_word} {n}: expected an object such as "
                '{"gold": "pos", "predicted": "neg"}.'
            )
    keys = list(records[0][1])
    columns = []
    for position in choose(source, keys, wanted):
        column = from_records(source, values(keys[position]), line_word)
        column.origin = f"field {quoted([keys[position]])}"
        columns.append(column)
    if len(wanted) == 1 and "id" in keys and not columns[0].nested:
        columns[0].ids = [as_label(value) for _, value in values("id")]
    return columns


def _parse(source: str, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}, line {first_line + error.lineno - 1} is not valid JSON ({error.msg}). "
            "JSON Lines has one whole record on each line."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{source}, line {first_line}: the JSON is nested too deeply, or has a number with "
            "thousands of digits."
        ) from None
