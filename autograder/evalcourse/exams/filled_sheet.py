"""The rows of an exam's filled-in sheets, cell by cell as they were typed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.exam_master import cell_of
from evalcourse.errors import CourseError
from evalcourse.exams.answer_page import BLANK, VERSION, comment_on
from evalcourse.exams.blank_sheet import GUIDE_TAB
from evalcourse.exams.exam import CODE, Exam
from evalcourse.lms.sheets import heading, is_litter_or_lock, open_table, tables_in
from evalcourse.questions.variant import Kind
from nlpeval.tables import Rows, SetAside, Table, Why, notes_on

STUDENT, NAME = "student", "name"
LONGEST_CELL = 2000
_READABLE, _UNREADABLE = (".xlsx", ".csv", ".tsv"), (".xls", ".xlsm", ".ods", ".numbers")
_COLUMNS = {
    STUDENT: re.compile(r"student|(student ?)?(id|number)"),
    NAME: re.compile(r"(student |full )?name"),
    VERSION: re.compile(r"version\b.*"),
}
_QUESTION = re.compile(r"(?:q|question)? ?0*(\d{1,3})\b(.*)")
_NO_ANSWER = re.compile(r"(?i)[-–—−]+|blank|empty|none|no answer")
_ABSENT = re.compile(r"(?i)abs(ent)?\.?|no[- ]show")


@dataclass
class Row:
    sheet: str  # with its folder's name, since markers' copies share a name
    place: str  # with the sheet's name
    student: str
    name: str
    typed: dict[str, str]  # by column, less the empty cells
    absent: bool = False  # it says so
    left_blank: list[str] = field(default_factory=list)  # empty cells that stand for empty boxes


@dataclass
class Sheets:
    rows: list[Row] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # as in `Row.sheet`
    notes: list[str] = field(default_factory=list)
    doubtful: bool = False  # something was set aside that may hold answers


def _column(title: str) -> str:
    words = heading(title).strip(" :.")
    if found := _QUESTION.fullmatch(words):
        cell = cell_of(int(found[1]))
        return comment_on(cell) if "comment" in found[2] else cell
    return next((name for name, pattern in _COLUMNS.items() if pattern.fullmatch(words)), "")


def _is_header(rows: Rows) -> bool:
    columns = set(map(_column, rows[0]))
    return VERSION in columns and not columns.isdisjoint((STUDENT, NAME))


def _columns_of(table: Table, exam: Exam, sheet: str) -> list[str]:
    columns = [_column(title) for title in table.header]
    if twice := [name for name, times in Counter(columns).items() if name and times > 1]:
        raise CourseError(f"{sheet} has two columns for {twice[0]}. Keep one.")
    cells = [cell_of(number) for number in range(1, len(exam.questions) + 1)]
    code = CODE.search(table.header[columns.index(VERSION)].upper())
    if code and code[0] != exam.code:
        raise CourseError(f"{sheet} is for the exam with the code {code[0]}, not {exam.code}.")
    if beyond := set(columns) - {"", *_COLUMNS, *cells, *map(comment_on, cells)}:
        raise CourseError(
            f"{sheet} has a column for {min(beyond)}, but the exam has {len(cells)} questions."
        )
    return columns


def _cleaned(cell: str) -> str:
    text = cell.strip().removeprefix("'")[:LONGEST_CELL]
    return BLANK if _NO_ANSWER.fullmatch(text) else text


def _note_blanks(rows: list[Row], boxes: list[str]) -> None:
    """An empty cell is an empty box, unless its row or its column is mostly empty too.

    Then the marker may have stopped halfway, or shared the questions with another.
    """
    begun = [row for row in rows if not row.typed.keys().isdisjoint(boxes)]
    done = [box for box in boxes if sum(box in row.typed for row in begun) >= len(begun) / 2]
    for row in begun:
        if sum(box in row.typed for box in boxes) >= len(boxes) / 2:
            row.left_blank = [box for box in done if box not in row.typed]


def _rows_of(table: Table, columns: list[str], exam: Exam, sheet: str) -> list[Row]:
    rows = []
    for at, cells in enumerate(table.rows):
        pairs = zip(columns, map(_cleaned, cells), strict=True)
        typed = {column: text for column, text in pairs if column and text}
        student, name = typed.pop(STUDENT, ""), typed.pop(NAME, "")
        row = Row(sheet, f"{sheet}, {table.place(at)}", student, name, typed)
        said = set(typed.values()) - {BLANK}
        if all(map(_ABSENT.fullmatch, said)):
            row.typed, row.absent = {}, bool(said)
        rows.append(row)
    numbered = enumerate(exam.questions, 1)
    _note_blanks(rows, [cell_of(n) for n, each in numbered if each.kind is not Kind.WRITTEN])
    return rows


def _files(path: Path, sheets: Sheets) -> list[Path]:
    """A folder also holds the papers, so only its spreadsheets count."""
    if not path.is_dir():
        return [path]
    files = sorted(each for each in path.iterdir() if not is_litter_or_lock(each.name))
    if not (found := [each for each in files if each.suffix.lower() in _READABLE]):
        raise CourseError(f"{path} holds no sheet. Save it as xlsx or CSV.")
    for each in (each for each in files if each.suffix.lower() in _UNREADABLE):
        sheets.notes.append(f"{each.name} was not read. If it has answers, save it as xlsx or CSV.")
        sheets.doubtful = True
    return found


def read_sheets(paths: list[Path], exam: Exam) -> Sheets:
    sheets = Sheets()
    for path in dict.fromkeys(file for each in paths for file in _files(each, sheets)):
        file, sheet = open_table(path), f"{path.resolve().parent.name}/{path.name}"
        sheets.names.add(sheet)
        tables, set_aside = tables_in(file, _is_header)
        if not tables:
            raise CourseError(
                f"{file.name} is not an exam's sheet, whose headings are student, version, Q1, Q2 "
                "and so on."
            )
        for table in tables:
            columns = _columns_of(table, exam, file.name)
            unused = [title for title, name in zip(table.header, columns, strict=True) if not name]
            set_aside += [SetAside(Why.UNUSED, f"the column {title!r}") for title in unused]
            sheets.rows += _rows_of(table, columns, exam, sheet)
        set_aside = [each for each in set_aside if each.place != f"tab {GUIDE_TAB!r}"]
        sheets.notes += notes_on(file.name, set_aside)
        sheets.notes += file.encoding_note(*(c for t in tables for row in t.rows for c in row))
        sheets.doubtful |= any(each.may_be_data for each in set_aside)
    return sheets
