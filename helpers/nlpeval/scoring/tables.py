"""Tables: delimited text and spreadsheets, with title rows and empty rows allowed."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from nlpeval.scoring import names
from nlpeval.scoring.column import COMMENT, TAG, Column, InputError, as_label, quoted
from nlpeval.scoring.headers import HINT, Wanted, by_position, choose
from nlpeval.text import counted

HEADER_SEARCH_ROWS = 100
MAX_SHEET_COLUMNS = 2_000
MAX_SHEET_ROWS = 2**20  # as in Excel
MAX_UNPACKED_BYTES = 256 * 2**20
SEPARATORS = ("\t", ",", ";", "|", " ")
SERIES_HEADER = ["", "0"]  # as pandas saves a Series that has no name, with its index

Row = list[str]
NumberedRows = Iterable[tuple[int, Row]]


class _Layout(NamedTuple):
    """One way to read a delimited file. The greatest is the likeliest."""

    rows_fit_header: bool
    is_not_spaces: bool  # spaces come last, as they also occur inside cells and titles
    width: int
    separator: str
    header_row: int
    header: Row


def read_delimited(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column] | None:
    """The wanted columns, or None if no separator reveals a header that names them."""
    lines = text.split("\n")
    start = ["" if COMMENT.match(line) else line for line in lines[:HEADER_SEARCH_ROWS]]
    found = []
    for separator in SEPARATORS:
        top = [_split_line(line, separator) for line in start]
        at = _header_row(top, wanted)
        if at is None:
            continue
        width, below = len(top[at]), [row for row in top[at + 1 :] if row]
        if separator != " ":
            fits = any(line.count(separator) >= width - 1 for line in start[at + 1 :])
            found.append(_Layout(fits, True, width, separator, at, top[at]))
        elif sum(len(row) == width for row in below) > len(below) / 2:
            found.append(_Layout(True, False, width, separator, at, top[at]))
    if not found:
        return None
    *_, separator, at, header = max(found, key=lambda layout: layout[:3])
    if len(header) == 1:
        separator = "\t"
    positions = choose(source, header, wanted)
    if columns := _slice_tidy_table(source, lines, at, separator, header, positions):
        return columns
    rows = islice(_rows(source, lines[at:], separator, at + 1), 1, None)
    return _collect(source, rows, header, positions, wanted)


def read_unnamed_csv(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    """A CSV file in which no header names the wanted columns."""
    lines = text.split("\n")
    separator = max(SEPARATORS[:4], key=text[:100_000].count)
    return _unnamed(source, _rows(source, lines, separator, 1), wanted, "line")


def read_workbook(source: str, data: bytes, wanted: Sequence[Wanted]) -> list[Column]:
    """The wanted columns of the first sheet that has them."""
    sheets = _sheets(source, data)
    tops = {title: list(islice(rows, HEADER_SEARCH_ROWS)) for title, rows in sheets.items()}
    headers = {
        title: at for title, top in tops.items() if (at := _header_row(top, wanted)) is not None
    }
    usable = list(headers) or [title for title, top in tops.items() if any(map(any, top))]
    if not usable:
        raise InputError(f"{source} is empty.")
    title = usable[0]
    rows = enumerate(chain(tops[title], sheets[title]), 1)
    if headers:
        header = tops[title][headers[title]]
        body = ((n, row[: len(header)]) for n, row in rows if n > headers[title] + 1)
        columns = _collect(source, body, header, choose(source, header, wanted), wanted, "row")
    else:
        columns = _unnamed(source, rows, wanted, "row")
    if len(usable) > 1:
        columns[0].warnings.append(
            f"{source}: scored the sheet {quoted(usable[:1])} and not {quoted(usable[1:])}."
        )
    return columns


def _sheets(source: str, data: bytes) -> dict[str, Iterator[Row]]:
    import openpyxl

    # A damaged workbook can raise almost anything, from the zip, XML or workbook layer.
    def damaged(error: Exception) -> InputError:
        return InputError(f"{source} cannot be read as an xlsx workbook ({error}). Save it again.")

    def rows(title: str) -> Iterator[Row]:
        try:
            book[title].reset_dimensions()  # some programs record a wrong size
            for number, cells in enumerate(book[title].values, 1):
                if len(cells) > MAX_SHEET_COLUMNS or number > MAX_SHEET_ROWS:
                    raise ValueError(
                        f"the limit is {MAX_SHEET_COLUMNS:,} columns and {MAX_SHEET_ROWS:,} rows"
                    )
                yield [as_label(cell) for cell in cells]
        except Exception as error:
            raise damaged(error) from None

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception as error:
        raise damaged(error) from None
    return {sheet.title: rows(sheet.title) for sheet in book.worksheets}


def _split_line(line: str, separator: str) -> Row:
    line = line[:100_000]
    if separator == " ":
        return line.split()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _header_row(top: list[Row], wanted: Sequence[Wanted]) -> int | None:
    if wanted[0].no_header:
        return None
    naming = [at for at, row in enumerate(top) if all(column.matches(row) for column in wanted)]
    if len(wanted) == 2 or top[:1] == [SERIES_HEADER]:
        return naming[0] if naming else None
    # One name alone may be data: "label" is also a word to tag, and "true" a label.
    for at in naming:
        row = top[at]
        widest_above = max((sum(map(bool, above)) for above in top[:at]), default=0)
        position = wanted[0].matches(row)[0]
        below = [other for other in top[at + 1 :] if len(other) == len(row)]
        recurs = any(
            row[i] and row[i].casefold() == other[i].casefold()
            for other in below
            if len(row) == 1 or other != row
            for i in (position, -1)
        )
        if widest_above < sum(map(bool, row)) and not recurs and not TAG.fullmatch(row[-1]):
            return at
    return None


def _slice_tidy_table(
    source: str, lines: list[str], at: int, separator: str, header: Row, positions: list[int]
) -> list[Column] | None:
    """A short cut past `_collect`, for a table with no quotes, gaps or sentences."""
    body = lines[at + 1 : None if lines[-1] else -1]
    if separator == " " or set(map(str.count, body, repeat(separator))) != {len(header) - 1}:
        return None
    text = separator.join(body)
    if '"' in text or len(positions) == 1 or names.sentence_column(header) is not None:
        return None
    cells, numbers = text.split(separator), range(at + 2, at + 2 + len(body))
    fields = {
        names.field_name(name, position, has_header=True): cells[position :: len(header)]
        for position, name in enumerate(header)
        if position not in positions
    }
    columns = []
    for position in positions:
        labels = cells[position :: len(header)]
        if any(label != label.strip() or label in ("", header[position]) for label in set(labels)):
            return None
        origin = f"column {quoted([header[position]])}"
        columns.append(Column(source, labels, numbers, origin, header=header[position]))
        columns[-1].fields = fields
    return columns


def _rows(source: str, lines: list[str], separator: str, first: int) -> NumberedRows:
    if separator == " ":
        return enumerate(map(str.split, lines), first)
    if separator == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1:
        # Most TSV is written without quoting, where a lone " is just a token.
        return enumerate(([_unquote(c) for c in line.split("\t")] for line in lines), first)
    return _csv_rows(source, lines, separator, first)


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _csv_rows(source: str, lines: list[str], separator: str, first: int) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_UNPACKED_BYTES))  # a cell may be a book
    ended = (line + "\n" for line in lines)  # a quoted cell keeps its line breaks
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for row in reader:
            yield line, row
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"{source}, line {line}: a cell opens with a quotation mark but does not end with one."
        ) from None


def _unnamed(
    source: str, rows: NumberedRows, wanted: Sequence[Wanted], line_word: str
) -> list[Column]:
    body = list(rows)
    filled = [sum(map(bool, row)) for _, row in body[:HEADER_SEARCH_ROWS]]
    start = filled.index(max(filled))  # narrower rows above are titles
    first = body[start][1]
    width = max((i + 1 for i, cell in enumerate(first) if cell), default=0)
    numbered = all(column.number for column in wanted)
    is_id_and_label = len(wanted) == 1 and width == 2 and re.fullmatch(r"\S*\d", first[0].strip())
    needs_header = width > len(wanted) and not is_id_and_label and not wanted[0].no_header
    if not numbered and (needs_header or any(column.choice for column in wanted)):
        positions = choose(source, first, wanted)
        return _collect(source, body[start + 1 :], first, positions, wanted, line_word)
    if start and not numbered:
        raise InputError(f"{source}: found no gold or predicted header in {quoted(first)}. {HINT}")
    positions = by_position(source, width, wanted)
    return _collect(source, body[start:], [""] * len(first), positions, wanted, line_word)


def _collect(
    source: str,
    rows: NumberedRows,
    header: Row,
    positions: list[int],
    wanted: Sequence[Wanted],
    line_word: str = "line",
) -> list[Column]:
    """The columns at these positions. A header of empty cells stands for none."""
    sentence_at, width = names.sentence_column(header), len(header)
    left, right = positions[0], positions[-1]
    kept: list[Row] = []
    lines, empty_rows, new_sentences, unlabelled = [], [], [], []
    sentence = ""
    for line, row in rows:
        # A row that merely starts with #, as a tweet may, has all its cells.
        if row and row[0].startswith("#") and len(row) != width:
            if COMMENT.match(" ".join(row)):
                continue
            if row[0] == "#" or row[0].startswith("# "):
                unlabelled.append(line)
                continue
        is_whole = len(row) >= width or line_word == "row"  # a sheet drops its empty last cells
        if len(row) != width:
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{source}, {line_word} {line} has {len(row)} cells, but the table has "
                    f"{counted(width, 'column')}. Put quotation marks round text that holds "
                    "the separator."
                )
            row = row[:width] + [""] * (width - len(row))
        if not row[left].strip() and not row[right].strip():
            if not any(cell.strip() for cell in row):
                empty_rows.append(len(kept))
                continue
            if not (wanted[0].may_be_empty and is_whole):
                unlabelled.append(line)
                continue
        if width > 1 and row == header:  # tables joined end to end
            continue
        if sentence_at is not None and row[sentence_at] not in ("", sentence):
            sentence = row[sentence_at]
            new_sentences.append(len(kept))
        kept.append(row)
        lines.append(line)

    has_header = any(header)
    cells = [[row[at].strip() for row in kept] for at in range(width)]
    if sentence_at is not None:  # some tables name a sentence only on its first token
        sentences = cells[sentence_at]
        for n in range(1, len(sentences)):
            sentences[n] = sentences[n] or sentences[n - 1]
    fields = {
        names.field_name(header[at], at, has_header): cells[at]
        for at in range(width)
        if at not in positions and any(cells[at])
    }
    columns = []
    for at in positions:
        origin = f"column {quoted([header[at]]) if has_header else at + 1}"
        column = Column(source, cells[at], lines, origin, line_word, new_sentences or empty_rows)
        column.header, column.fields = header[at] if has_header else None, fields
        columns.append(column)
    if unlabelled:
        columns[0].warnings.append(
            f"{source}: left out {counted(len(unlabelled), 'row')} with no label, "
            f"starting at {line_word} {unlabelled[0]}."
        )
    return columns
