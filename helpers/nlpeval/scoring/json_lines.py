"""JSON Lines, or one JSON array: a record for each item or sentence."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from nlpeval.scoring.column import Column, InputError, as_label, from_records
from nlpeval.scoring.headers import Wanted, choose
from nlpeval.scoring.names import plain
from nlpeval.scoring.readings import Ambiguous
from nlpeval.text import quoted

MOST_FIELDS = 50  # kept beside the labels
_RECORDS = (
    "Give an object for each item, with a key such as gold or pred, as pandas does with "
    "to_json(orient='records')."
)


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
        return [replace(from_records(source, records, line_word), header="")]

    for n, record in records:
        if not isinstance(record, dict):
            raise InputError(f"{source}, {line_word} {n} is not an object. {_RECORDS}")

    def values(key: str, required: bool = True) -> Iterator[tuple[int, Any]]:
        for n, record in records:
            spellings = [key] if key in record else [k for k in record if plain(k) == plain(key)]
            if required and not spellings:
                raise InputError(f"{source}, {line_word} {n} has no {quoted([key])}.")
            yield n, record[spellings[0]] if spellings else None

    keys = list(records[0][1])
    try:
        chosen = [keys[at] for at in choose(source, keys, wanted)]
        read = [from_records(source, values(key), line_word) for key in chosen]
    except InputError as error:
        if len(records) > 1 or isinstance(error, Ambiguous):
            raise
        raise InputError(f"{error} {_RECORDS}") from None  # a whole table, in another layout
    fields = {
        key: [_as_cell(value) for _, value in values(key, len(wanted) == 1 and key == "id")]
        for key in keys[:MOST_FIELDS]
        if key not in chosen
    }
    return [
        replace(column, origin=f"field {quoted([key])}", header=key, fields=fields)
        for key, column in zip(chosen, read, strict=True)
    ]


def _as_cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(as_label(each) for each in value if not isinstance(each, list | dict))
    return "" if isinstance(value, dict) else as_label(value)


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
