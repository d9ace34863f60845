"""From the caller's paths or lists to a gold column and a predicted column."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from nlpeval.scoring import conll, fasttext, headers, tables
from nlpeval.scoring.column import Column, InputError, as_label, from_records
from nlpeval.scoring.headers import Wanted
from nlpeval.scoring.json_lines import read_json
from nlpeval.tables import TableError, TableFile
from nlpeval.text import quoted

Source = str | os.PathLike[str] | Iterable[object]
_QUOTED_CELLS = re.compile(r'"[^\t\n]*"(\t"[^\t\n]*")+\n')  # as no CoNLL file has


def opened(gold: Source, predicted: Source | None) -> list[Any]:
    """Each file, or each side's values. A pipe or a generator can be read only once."""
    sources = [gold] if predicted is None else [gold, predicted]
    paths = {Path(source) for source in sources if isinstance(source, str | os.PathLike)}
    if predicted is None and not paths:
        raise InputError("Give the predictions too, as in score(gold_labels, predicted_labels).")
    # Reports get saved in notebooks and shared, so they leave out folders where they can.
    names_differ = len({path.name for path in paths}) == len(paths)
    return [_opened(source, names_differ) for source in sources]


def _opened(source: Source, by_name: bool) -> Any:
    if not isinstance(source, str | os.PathLike):
        return list(source) if isinstance(source, Iterator) else source
    try:
        return TableFile.open(Path(source), "" if by_name else str(source), loose=True)
    except TableError as error:
        raise InputError(str(error)) from None


def columns_in(sources: list[Any], wanted: Sequence[Wanted]) -> list[Column]:
    if len(sources) == 1:
        return _one_file(sources[0], wanted)
    read = [
        _read(source, [column]) if isinstance(source, TableFile) else [_from_values(column, source)]
        for source, column in zip(sources, wanted, strict=True)
    ]
    texts = [each for each in read if isinstance(each, str)]
    return [
        conll.read_one_of_two(source.name, each, column, texts)
        if isinstance(each, str)
        else each[0]
        for source, each, column in zip(sources, read, wanted, strict=True)
    ]


def _one_file(file: TableFile, wanted: Sequence[Wanted]) -> list[Column]:
    read = _read(file, wanted)
    if isinstance(read, str):
        # A table under another extension is given away by its separator.
        first_line = read.lstrip().partition("\n")[0]
        try:
            read = conll.read_columns(file.name, read, wanted)
        except InputError as error:
            if "\t" in first_line or not any(mark in first_line[1:] for mark in ",;|"):
                raise InputError(f"{error} Found no gold and predicted headers either.") from None
            read = tables.read_unheaded(file, wanted)
    gold, predicted = read
    if gold.origin == predicted.origin and gold.labels == predicted.labels:
        raise InputError(f"{file.name}: gold and predicted are both {gold.origin}. {headers.HINT}")
    if wanted[0].no_header or gold.header or not headers.starts_with_unknown_header(read):
        return read
    header = f"{gold.place(0)} looks like a header: {quoted(c.labels[0] for c in read)}."
    if not all(column.number for column in wanted):
        raise InputError(f"{header} {headers.HINT}")
    gold.warnings.append(f"{header} It was left out.")
    return [replace(column.without_first_row(), header="") for column in read]


def _from_values(wanted: Wanted, values: Any) -> Column:
    role = wanted.role
    index = values.index if hasattr(values, "iloc") else None
    if hasattr(values, "toarray"):  # a sparse matrix
        values = values.toarray()
    if wanted.may_be_empty and hasattr(values, "columns"):
        if not values.isin([0, 1]).all(axis=None):
            raise InputError(f"The {role} table must have a column of 0 and 1 for each label.")
        values = [set(values.columns[row]) for row in values.to_numpy(dtype=bool)]
    is_a_table = hasattr(values, "columns")
    if is_a_table or not isinstance(values, Iterable) or isinstance(values, Mapping | Set | bytes):
        hint = " If it has a column for each label, use --task multilabel." * is_a_table
        raise InputError(
            f"The {role} labels must be a path, a list, an array or one column of a table, "
            f"not a {type(values).__name__}.{hint}"
        )
    if hasattr(values, "tolist"):
        values = values.tolist()
    # A mistake is reported under the number that `.loc` takes, which need not be its position.
    numbers = index if index is not None and index.dtype.kind in "iu" else count()
    column = from_records(f"the {role} list", zip(numbers, values, strict=False), "index")
    # The levels of a pandas index hold ids, but unnamed numbers may only count the rows.
    levels = [] if index is None else map(index.get_level_values, range(index.nlevels))
    ids = {
        str(level.name or "id"): list(map(as_label, level))
        for level in levels
        if level.name or level.dtype.kind not in "iu"
    }
    return replace(column, header="", fields=ids, is_a_series=index is not None)


def _read(file: TableFile, wanted: Sequence[Wanted]) -> list[Column] | str:
    """The wanted columns, or the file's text if nothing in it says how it is laid out."""
    source, text, suffix = file.name, file.text, Path(file.name).suffix.lower()
    start = text[:100_000].lstrip()
    if not file.is_workbook and (not text or text.isspace()):
        raise InputError(f"{source} is empty.")
    if text and (suffix in (".json", ".jsonl", ".ndjson") or start.startswith('{"')):
        return read_json(source, text, wanted)
    if text and (suffix == ".conllu" or (suffix != ".csv" and conll.is_conllu(text))):
        return conll.read_conllu(source, text, wanted)
    if len(wanted) == 1 and not wanted[0].choice and start.startswith(fasttext.PREFIX):
        return [fasttext.read_fasttext(source, text)]
    if columns := tables.read_headed(file, wanted):
        return columns
    if suffix == ".csv" or file.is_workbook or _QUOTED_CELLS.match(start):
        return tables.read_unheaded(file, wanted)
    return conll.with_standard_comments(text)
