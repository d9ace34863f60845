"""What markers have typed into their sheets, and an account of everything else in those files."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.files import files_in
from evalcourse.lms.sheets import (
    Rows,
    column_named,
    heading,
    is_litter_or_lock,
    open_table,
    tables_in,
)
from evalcourse.written_answers.blank_sheets import COLUMNS, GUIDE_COLUMNS
from nlpeval.tables import SetAside, Table, Why, notes_on
from nlpeval.tables.table import text_of

_MARK = ("mark", "marks", "score", "points", "grade")
_COMMENT = ("comment", "comments", "feedback")
_RUBRICS_HEADER = text_of([*GUIDE_COLUMNS])


@dataclass
class Filled:
    """A row in which a marker has typed something."""

    file: str
    id: str
    answer: str
    mark: str
    comment: str
    place: str  # the file, tab and row
    folder: str = ""  # each round of marking gives its sheets the same names


@dataclass
class Sheets:
    filled: list[Filled] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)  # file, why; it may hold marks
    notes: list[str] = field(default_factory=list)


def read_sheets(paths: list[Path]) -> Sheets:
    """A file that was asked for by name must be a sheet. Any other in a folder is listed."""
    sheets, read = Sheets(), set()
    for path in paths:
        for file in files_in(path) if path.is_dir() else [path]:
            if is_litter_or_lock(file.name) or file.resolve() in read:
                continue
            try:
                _read_sheet(file, sheets)
                read.add(file.resolve())
            except CourseError as error:
                if file == path:
                    raise
                sheets.unread.append((file.name, str(error)))
    if not read:
        reasons = "".join(f" {why}" for _, why in sheets.unread[:5])
        raise CourseError(f"There is no sheet in {paths[0]}.{reasons}")
    return sheets


def _is_header(rows: Rows) -> bool:
    return None not in (column_named(rows[0], "id"), column_named(rows[0], *_MARK))


def _read_sheet(path: Path, sheets: Sheets) -> None:
    file = open_table(path)
    tables, set_aside = tables_in(file, _is_header)
    if not tables:
        raise CourseError(
            f"{path.name} is not a sheet from `evalcourse marking`: it has no id and mark columns."
        )
    filled = [row for table in tables for row in _filled_rows(path.name, table, set_aside)]
    set_aside = [each for each in set_aside if each.text != _RUBRICS_HEADER]
    sheets.filled += [replace(row, folder=path.resolve().parent.name) for row in filled]
    doubts = (each for each in set_aside if each.may_be_data)
    sheets.unread += [(path.name, f"{each.why.value}: {each}") for each in doubts]
    sheets.notes += notes_on(path.name, (each for each in set_aside if not each.may_be_data))
    sheets.notes += file.encoding_note(*(row.comment for row in filled))


def _filled_rows(name: str, table: Table, set_aside: list[SetAside]) -> list[Filled]:
    """Each column of marks or comments counts as a sheet of its own, so none is passed over."""
    titles = [heading(cell) for cell in table.header]
    marks = [at for at, title in enumerate(titles) if title in _MARK]
    comments = [at for at, title in enumerate(titles) if title in _COMMENT]
    if not comments:
        raise CourseError(f"{name} has no comment column. Give it that heading again.")
    for title, cells in zip(titles, table.columns, strict=True):
        if title not in (*COLUMNS, *_MARK, *_COMMENT) and any(map(str.strip, cells)):
            set_aside.append(SetAside(Why.UNUSED, f"column {title!r}"))
    key, answer = titles.index("id"), column_named(table.header, "answer")
    filled = []
    for number, row in enumerate(table.rows):
        row = [cell.strip() for cell in row]
        comment = "\n\n".join(dict.fromkeys(row[at] for at in comments if row[at]))
        shown, place = "" if answer is None else row[answer], f"{name}, {table.place(number)}"
        for mark in dict.fromkeys(row[at] for at in marks if row[at]) or [""]:
            if mark or comment:
                filled.append(Filled(name, row[key], shown, mark, comment, place))
    return filled
