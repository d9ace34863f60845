"""Find where the grades go in a Canvas gradebook export or a Moodle grading worksheet."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.grading.blueprint import Blueprint
from evalcourse.lms.sheets import Rows, heading, id_in, number_in, read_template

_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")
_CANVAS_ASSIGNMENT = re.compile(r"(.*\S)\s*\(\d+\)\s*")
_CANVAS_TOTAL = re.compile(r".*(current|final|override) (score|grade|points|status)")
# Both importers need these spelt exactly so.
_CANVAS_HEADINGS = "Student,LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section"
_MOODLE_HEADINGS = "Identifier,Grade,Last modified (grade)"


@dataclass
class Sheet:
    rows: Rows
    column: int
    separator: str = ","
    students: dict[str, tuple[list[str], float]] = field(default_factory=dict)  # row, maximum
    notice: str = ""

    def add(self, student: str, row: list[str], maximum: float) -> None:
        if student in self.students:
            raise CourseError(f"The template has two rows for the id {student}.")
        self.students[student] = row, maximum


def _respelt(header: list[str], spellings: str) -> list[str]:
    right = {heading(name): name for name in spellings.split(",")}
    return [right.get(heading(cell), cell) for cell in header]


def _maximum(cell: str, name: str) -> float:
    maximum = number_in(cell)
    if not maximum or maximum < 0:
        raise CourseError(f"{name} is {cell!r}. It must be a plain number above 0, such as 100.")
    return maximum


def _canvas_column(header: list[str], unit: str, wanted: str | None) -> int:
    """An unknown title would make Canvas create a new assignment, so a doubt stops the export."""
    fixed = {*_CANVAS_HEADINGS.split(","), "Root Account", "Notes"}
    titles = {
        n: found[1] for n, c in enumerate(header) if (found := _CANVAS_ASSIGNMENT.fullmatch(c))
    } or {
        n: c for n, c in enumerate(header) if c not in fixed and not _CANVAS_TOTAL.match(heading(c))
    }

    def words(text: str) -> set[str]:
        return {word.lstrip("0") for word in re.findall(r"[^\W_]+", text.casefold())}

    if wanted:
        matches = [n for n in titles if heading(wanted) in map(heading, (header[n], titles[n]))]
    else:
        named = (
            [n for n, title in titles.items() if words(name) <= words(title)]
            for name in (unit, unit.partition("-")[2] or unit)
        )
        matches = next(filter(None, named), list(titles))
    if len(matches) != 1:
        listed = ", ".join(repr(header[n]) for n in titles) or "none"
        raise CourseError(
            f"Name the column for {unit} with --column. The template's assignments: {listed}."
        )
    return matches[0]


def canvas_sheet(path: Path, blueprint: Blueprint, title: str | None, ids: set[str]) -> Sheet:
    def is_header(rows: Rows) -> bool:
        names = set(map(heading, rows[0]))
        return "id" in names and bool(names & {"student", "lastname"})

    wanted = "a Canvas gradebook export: it has no Student and ID columns"
    rows, separator = read_template(path, is_header, wanted)
    header = rows[0] = _respelt(rows[0], _CANVAS_HEADINGS)
    sheet = Sheet(rows, _canvas_column(header, blueprint.unit, title), separator)
    title = header[sheet.column]
    # If its label is gone, the row is still the one with a number above the first student.
    above = takewhile(lambda row: not row[header.index("ID")].strip(), rows[1:])
    possible = [row for row in rows if "points possible" in map(heading, row)]
    possible += [row for row in above if number_in(row[sheet.column])]
    maximum = blueprint.max_score
    if possible:
        maximum = _maximum(possible[0][sheet.column], f"Points Possible for {title!r}")
    sheet.notice = f"They are in {title!r}, out of {maximum:g}."
    # Students who came from a plain folder or from JupyterHub go by their login or number.
    keys = [header.index(name) for name in ("ID", "SIS Login ID", "SIS User ID") if name in header]
    key = next((n for n in keys if any(id_in(row[n]) in ids for row in rows[1:])), keys[0])
    for row in rows[1:]:
        if student := id_in(row[key]):
            sheet.add(student, row, maximum)
    return sheet


def moodle_sheet(path: Path, max_score: float) -> Sheet:
    """Headers are in the site's language, so columns are also recognised by what they hold."""

    def is_header(rows: Rows) -> bool:
        cells = [[cell for cell in row if cell.strip()] for row in rows]
        below = len(cells) > 1 and _PARTICIPANT.fullmatch(cells[1][0])
        return len(cells[0]) > 2 and ("identifier" in map(heading, cells[0]) or bool(below))

    wanted = "a Moodle grading worksheet: it has no Identifier column"
    rows, separator = read_template(path, is_header, wanted)
    rows[0] = _respelt(rows[0], _MOODLE_HEADINGS)
    header = [heading(cell) for cell in rows[0]]
    key = header.index("identifier") if "identifier" in header else 0
    people = [(found[1], row) for row in rows[1:] if (found := _PARTICIPANT.fullmatch(row[key]))]

    def values(column: int) -> set[float | None]:
        return {number_in(row[column].strip() or "0") for _, row in people}

    if "grade" in header:
        grade = header.index("grade")
        most = header.index("maximum grade") if "maximum grade" in header else None
    else:
        # The maximum is the same in every row, and Moodle puts the grade just before it.
        even = [n for n in range(2, len(header)) if len(values(n)) == 1 and all(values(n))]
        most = max((n for n in even if None not in values(n - 1)), default=0)
        grade = most - 1
    if grade < 0 or "scale" in header:
        raise CourseError(f"{path.name} needs a Grade and a Maximum Grade in points, not a scale.")
    sheet = Sheet(rows, grade, separator)
    for student, row in people:
        maximum = max_score if most is None else _maximum(row[most], rows[0][most])
        sheet.add(student, row, maximum)
        sheet.notice = f"They are in {rows[0][grade]!r}, out of {maximum:g}."
    return sheet
