"""Grades as plain CSV, a Canvas import or a Moodle worksheet. Only a final score is written."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.grading.blueprint import Blueprint
from evalcourse.lms.sheets import Rows, heading, number_in, read_template, write_sheet
from evalcourse.standings import MISSING, Standing

PLAIN = "student name status score max_score marked_so_far late_penalty note"
_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")
_CANVAS_ASSIGNMENT = re.compile(r"(.*\S)\s*\(\d+\)\s*")


@dataclass
class Sheet:
    """A template, and where in it the grades go."""

    rows: Rows
    column: int
    maximum: dict[str, tuple[list[str], float]] = field(default_factory=dict)  # student -> row, max
    separator: str = ","

    def add(self, student: str, row: list[str], maximum: float) -> None:
        if student in self.maximum:
            raise CourseError(f"The template has two rows for the id {student}.")
        self.maximum[student] = row, maximum


@dataclass
class Exported:
    written: int
    left_blank: Counter[str]
    not_in_template: list[str]
    notice: str = ""


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _plain_rows(everyone: list[Standing], max_score: float) -> Rows:
    rows = [PLAIN.split()]
    for each in everyone:
        figures = [each.score, max_score, each.so_far, each.entry and each.entry.penalty]
        note = "; ".join(each.problems)
        rows.append([each.student, each.name, each.status, *map(figure, figures), note])  # type: ignore[arg-type]
    return rows


def _canvas_column(header: list[str], unit: str, wanted: str | None) -> int:
    """An unknown title would make Canvas create a new assignment, so a doubt stops the export."""
    titles = {
        n: found[1]
        for n, cell in enumerate(header)
        if (found := _CANVAS_ASSIGNMENT.fullmatch(cell))
    }
    fixed = re.compile(
        r"student|id|section|root account|notes|sis .*|integration id|.*(score|grade|points)"
    )
    titles = titles or {
        n: cell for n, cell in enumerate(header) if not fixed.fullmatch(heading(cell))
    }

    def words(text: str) -> set[str]:
        return {word.lstrip("0") for word in re.findall(r"[^\W_]+", text.casefold())}

    if wanted:
        matches = [
            n
            for n, cell in enumerate(header)
            if heading(wanted) in (heading(cell), heading(titles.get(n, "")))
        ]
    else:
        named = (
            [n for n, title in titles.items() if words(name) <= words(title)]
            for name in (unit, unit.partition("-")[2] or unit)
        )
        matches = next(filter(None, named), list(titles))
    if len(matches) != 1:
        listed = ", ".join(map(repr, titles.values())) or "none"
        raise CourseError(
            f"Name the column for {unit} with --column. The template's assignments: {listed}."
        )
    return matches[0]


def _canvas(template: Path, blueprint: Blueprint, column: str | None) -> Sheet:
    rows, separator = read_template(
        template,
        lambda rows: {"student", "id"} <= set(map(heading, rows[0])),
        "a Canvas gradebook export: it has no Student and ID columns",
    )
    header = [heading(cell) for cell in rows[0]]
    sheet = Sheet(rows, _canvas_column(rows[0], blueprint.unit, column), separator=separator)
    possible = [
        row[sheet.column]
        for row in rows
        if heading(row[header.index("student")]) == "points possible"
    ]
    maximum = number_in(possible[0]) if possible else blueprint.max_score
    if not maximum or maximum < 0:
        raise CourseError(
            f"Points Possible is {possible[0]!r} for {rows[0][sheet.column]!r}; it must be above 0."
        )
    for row in rows[1:]:
        if student := row[header.index("id")].strip():
            if re.fullmatch(r"[\d.,]+E\+\d+", student):
                raise CourseError(
                    f"A spreadsheet rounded the ID {student}. Use Canvas's file as downloaded."
                )
            sheet.add(re.sub(r"[.,]0+$", "", student), row, maximum)
    return sheet


def _moodle(template: Path) -> Sheet:
    """Headers are in the site's language, so columns are also recognised by what they hold."""

    def is_header(rows: Rows) -> bool:
        cells = [[cell for cell in row if cell.strip()] for row in rows]
        below = len(cells) > 1 and _PARTICIPANT.fullmatch(cells[1][0])
        return len(cells[0]) > 3 and ("identifier" in map(heading, cells[0]) or bool(below))

    rows, separator = read_template(
        template, is_header, "a Moodle grading worksheet: it has no Identifier column"
    )
    header = [heading(cell) for cell in rows[0]]
    identifier = header.index("identifier") if "identifier" in header else 0
    people = {
        n: found[1]
        for n, row in enumerate(rows)
        if n and (found := _PARTICIPANT.fullmatch(row[identifier]))
    }
    if "maximum grade" in header:
        most = header.index("maximum grade")
    else:
        # The maximum is the same in every row, and Moodle puts the grade just before it.
        columns = [{number_in(rows[n][column]) for n in people} for column in range(len(header))]
        most = max(
            (n for n, values in enumerate(columns) if len(values) == 1 and all(values)), default=0
        )
    sheet = Sheet(
        rows, header.index("grade") if "grade" in header else most - 1, separator=separator
    )
    for number, student in people.items():
        maximum = number_in(rows[number][most])
        if not maximum or maximum < 0 or "grade" not in header and "identifier" in header:
            raise CourseError(
                f"{template.name} needs a Grade and a Maximum Grade in points, not a scale."
            )
        sheet.add(student, rows[number], maximum)
    return sheet


def _new_canvas_sheet(everyone: list[Standing], blueprint: Blueprint, title: str) -> Sheet:
    rows = [
        ["Student", "ID", "Section", title],
        ["Points Possible", "", "", figure(blueprint.max_score)],
    ]
    sheet = Sheet(rows, 3)
    for each in everyone:
        rows.append([each.name or each.student, each.student, "", ""])
        sheet.add(each.student, rows[-1], blueprint.max_score)
    return sheet


def _fill(sheet: Sheet, scores: dict[str, float], max_score: float) -> str:
    """Write the scores in, and return the separator to save with."""
    commas = any(re.fullmatch(r"\d+,\d+", cell.strip()) for row in sheet.rows for cell in row)
    for student, (row, maximum) in sheet.maximum.items():
        if student in scores:
            scaled = figure(scores[student] / max_score * maximum)
            row[sheet.column] = scaled.replace(".", ",") if commas else scaled
    # A spreadsheet's separator is undone, unless the numbers depend on it.
    return sheet.separator if commas else ","


def export(
    everyone: list[Standing],
    blueprint: Blueprint,
    out: Path,
    kind: str = "csv",
    template: Path | None = None,
    column: str | None = None,
) -> Exported:
    scores = {each.student: each.score for each in everyone if each.score is not None}
    blank = Counter(each.status for each in everyone if each.score is None)
    if kind == "csv":
        if template:
            raise CourseError("--template goes with --format canvas or --format moodle.")
        write_sheet(out, _plain_rows(everyone, blueprint.max_score))
        return Exported(len(scores), blank, [])
    notice = ""
    if template and template.resolve() == out.resolve():
        raise CourseError("--out would overwrite the template. Name another file.")
    if template:
        sheet = _canvas(template, blueprint, column) if kind == "canvas" else _moodle(template)
    elif kind == "canvas":
        sheet = _new_canvas_sheet(everyone, blueprint, column or blueprint.unit)
        notice = f"Without --template, Canvas creates {sheet.rows[0][3]!r} if it has none."
    else:
        raise CourseError("Moodle needs its grading worksheet: download it and pass --template.")
    if kind == "moodle":  # it skips a grade above the maximum, which extra credit can give
        scores = {student: min(score, blueprint.max_score) for student, score in scores.items()}
    handed_in = [each for each in everyone if each.status != MISSING]
    absent = [each.student for each in handed_in if each.student not in sheet.maximum]
    if handed_in and len(absent) == len(handed_in):
        raise CourseError("No student who handed in is in the template. Is it for this assignment?")
    separator = _fill(sheet, scores, blueprint.max_score)
    write_sheet(out, sheet.rows, separator)
    blank = Counter(each.status for each in handed_in if each.score is None)
    blank[MISSING] = len(sheet.maximum.keys() - {each.student for each in handed_in})
    if separator != ",":
        notice = f"Like the template, the file has {separator!r} between columns."
    return Exported(len(scores.keys() & sheet.maximum), +blank, absent, notice)
