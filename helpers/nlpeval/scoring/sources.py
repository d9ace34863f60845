"""From the caller's paths or lists to a gold column and a predicted column."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from nlpeval.scoring import comments, conll, fasttext, headers, tables
from nlpeval.scoring.column import Column, InputError, as_label, from_records, quoted
from nlpeval.scoring.headers import Wanted
from nlpeval.scoring.json_lines import read_json
from nlpeval.text import decoded

MAX_FILE_BYTES = 256 * 2**20
_WORKBOOK_START = b"PK\x03\x04"

Source = str | os.PathLike[str] | Iterable[object]


def load(
    gold: Source, predicted: Source | None, gold_column: str | None, pred_column: str | None
) -> tuple[Column, Column]:
    """The two columns as they stand in their sources, with their rows not yet paired."""
    return load_wanted(gold, predicted, wanted_columns(gold_column, pred_column, predicted))


def wanted_columns(
    gold_column: str | None, pred_column: str | None, predicted: Source | None, **how: Any
) -> list[Wanted]:
    own_file = predicted is not None
    return [
        replace(headers.wanted_gold(gold_column, own_file), **how),
        replace(headers.wanted_predicted(pred_column, own_file), **how),
    ]


def load_wanted(
    gold: Source, predicted: Source | None, wanted: list[Wanted]
) -> tuple[Column, Column]:
    if predicted is None:
        return _one_file(gold, wanted)

    columns: dict[Wanted, Column] = {}
    paths = [Path(source) for source in (gold, predicted) if isinstance(source, str | os.PathLike)]
    # Reports get saved in notebooks and shared, so they leave out folders where they can.
    names_differ = len({path.name for path in paths}) == len(set(paths))
    headerless: dict[Wanted, tuple[str, str]] = {}
    for source, column in zip((gold, predicted), wanted, strict=True):
        if not isinstance(source, str | os.PathLike):
            columns[column] = _from_values(column, source)
            continue
        name = Path(source).name if names_differ else str(source)
        read = _read(Path(source), name, [column])
        if isinstance(read, str):
            headerless[column] = (name, read)
        else:
            columns[column] = read[0]
    texts = [text for _, text in headerless.values()]
    for column, (name, text) in headerless.items():
        columns[column] = _read_headerless(name, text, column, texts)
    if not all(column.fields for column in columns.values()):
        columns[wanted[0]].warnings += _differing_indexes(gold, predicted)
    return columns[wanted[0]], columns[wanted[1]]


def _read_headerless(name: str, text: str, wanted: Wanted, all_texts: list[str]) -> Column:
    """One of two files, whose layout is judged with the other's."""
    if wanted.number:
        return conll.read_columns(name, text, [wanted])[0]
    if wanted.may_be_empty and "\t" not in text:
        return conll.read_whole_lines(name, text)
    if not (conll.lines_are_labels(all_texts) or conll.lines_are_labels([text])):
        return conll.read_columns(name, text, [wanted])[0]
    if separator := conll.separator_after_ids(all_texts):
        lines = (line.strip().replace(separator, "\t", 1) for line in text.split("\n"))
        [column] = conll.read_columns(name, "\n".join(lines), [wanted])
        column.warnings.append(f"{name}: read each line as an id and a label.")
        return column
    return conll.read_whole_lines(name, text)


def _differing_indexes(gold: Any, predicted: Any) -> list[str]:
    if not (hasattr(gold, "iloc") and hasattr(predicted, "iloc")):
        return []
    if gold.index.equals(predicted.index) or set(gold.index) != set(predicted.index):
        return []
    return [
        "The two indexes hold the same values in different orders. Items were paired by position, "
        "as scikit-learn does; to pair them by index, pass predicted.loc[gold.index]."
    ]


def _one_file(source: Source, wanted: list[Wanted]) -> tuple[Column, Column]:
    if not isinstance(source, str | os.PathLike):
        raise InputError("Give the predictions too, as in score(gold_labels, predicted_labels).")
    name = Path(source).name
    read = _read(Path(source), name, wanted)
    if isinstance(read, str):
        # A table under another extension is given away by its separator.
        first_line = read.lstrip().partition("\n")[0]
        delimited = "\t" not in first_line and any(mark in first_line[1:] for mark in ",;|")
        try:
            read = conll.read_columns(name, read, wanted)
        except InputError as error:
            if not delimited:
                raise InputError(f"{error} Found no gold and predicted headers either.") from None
            read = tables.read_unnamed_csv(name, str(read), wanted)
    gold, predicted = read
    if gold.origin == predicted.origin:
        raise InputError(f"{name}: gold and predicted are both {gold.origin}. {headers.HINT}")
    if wanted[0].no_header or not headers.starts_with_unknown_header(read):
        return gold, predicted
    header = f"{gold.place(0)} looks like a header: {quoted(c.labels[0] for c in read)}."
    if gold.header is not None:  # the columns were found by name, so this is a second one
        gold.warnings.append(f"{header} It was scored as an item.")
        return gold, predicted
    if not all(column.number for column in wanted):
        raise InputError(f"{header} {headers.HINT}")
    gold.warnings.append(f"{header} It was left out.")
    return gold.without_first_row(), predicted.without_first_row()


def _from_values(wanted: Wanted, values: Any) -> Column:
    role = wanted.role
    index = values.index if hasattr(values, "iloc") else None
    if hasattr(values, "toarray"):  # a sparse matrix
        values = values.toarray()
    if wanted.may_be_empty and hasattr(values, "columns"):
        if not values.isin([0, 1]).all(axis=None):
            raise InputError(f"The {role} table must have a column of 0 and 1 for each label.")
        values = [set(values.columns[row]) for row in values.to_numpy(dtype=bool)]
    if (
        not isinstance(values, Iterable)
        or isinstance(values, Mapping | Set | bytes)
        or hasattr(values, "columns")
    ):
        hint = " If it has a column for each label, use --task multilabel."
        raise InputError(
            f"The {role} labels must be a path, a list, an array or one column of a table, "
            f"not a {type(values).__name__}.{hint if hasattr(values, 'columns') else ''}"
        )
    if hasattr(values, "tolist"):
        values = values.tolist()
    # A mistake is reported under the number that `.loc` takes, which need not be its position.
    numbers = index if index is not None and index.dtype.kind in "iu" else count()
    column = from_records(f"the {role} list", zip(numbers, values, strict=False), "index")
    return replace(column, header="", fields={} if index is None else _ids_in(index))


def _ids_in(index: Any) -> dict[str, list[str]]:
    """The levels of a pandas index that hold ids. Unnamed numbers may only count the rows."""
    levels = map(index.get_level_values, range(index.nlevels))
    return {
        str(level.name or "id"): list(map(as_label, level))
        for level in levels
        if level.name or level.dtype.kind not in "iu"
    }


def _read(path: Path, source: str, wanted: Sequence[Wanted]) -> list[Column] | str:
    """The wanted columns, or the file's text if nothing in it says how it is laid out."""
    suffix = path.suffix.lower()
    try:
        with path.expanduser().open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            data = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    if too_large or len(data) > MAX_FILE_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    if data.startswith(_WORKBOOK_START):
        return tables.read_workbook(source, data, wanted)

    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\0", 0, 1000) > 3:
        raise InputError(f"{source} is not text or an xlsx workbook. Save it as CSV or xlsx.")
    if not text.strip():
        raise InputError(f"{source} is empty.")
    if suffix in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith('{"'):
        return read_json(source, text, wanted)
    if suffix == ".conllu" or (suffix != ".csv" and conll.is_conllu(text)):
        return conll.read_conllu(source, text, wanted)
    if len(wanted) == 1 and not wanted[0].choice and text.lstrip().startswith(fasttext.PREFIX):
        return [fasttext.read_fasttext(source, text)]
    if columns := tables.read_delimited(source, text, wanted):
        return columns
    if suffix == ".csv":
        return tables.read_unnamed_csv(source, text, wanted)
    return comments.standardised(text)
