"""Grades as plain CSV, a Canvas import or a Moodle worksheet. Only a final score is written."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from evalcourse.display import figure
from evalcourse.errors import CourseError
from evalcourse.grading.blueprint import Blueprint
from evalcourse.lms.sheets import Rows, write_sheet
from evalcourse.lms.templates import Sheet, canvas_sheet, moodle_sheet
from evalcourse.marks.standing import MISSING, Standing

PLAIN = "student name status score max_score marked_so_far late late_penalty comments note"


@dataclass
class Exported:
    written: int
    left_blank: Counter[str]
    not_in_template: list[str]
    notice: str = ""


def _plain_rows(everyone: list[Standing], max_score: float) -> Rows:
    rows = [PLAIN.split()]
    for each in everyone:
        row = [each.student, each.name, each.status]
        row += [figure(each.score), figure(max_score), figure(each.so_far), "yes" * each.late]
        row += [figure(each.entry.penalty if each.entry else None)]
        row += ["\n".join(each.entry.comments.values() if each.entry else [])]
        rows.append([*row, "; ".join(each.problems)])
    return rows


def _new_canvas_sheet(everyone: list[Standing], max_score: float, title: str) -> Sheet:
    rows = [["Student", "ID", "Section", title], ["Points Possible", "", "", figure(max_score)]]
    sheet = Sheet(rows, 3)
    for each in everyone:
        rows.append([each.name or each.student, each.student, "", ""])
        sheet.add(each.student, rows[-1], max_score)
    sheet.notice = f"Without --template, Canvas creates {title!r} if it has none."
    return sheet


def _save(sheet: Sheet, shares: dict[str, float], out: Path) -> None:
    # A spreadsheet's separator is undone, unless the numbers' decimal commas depend on it.
    cells = (cell.strip() for row in sheet.rows for cell in row)
    decimals = r"\d+,00" if sheet.separator == "," else r"\d+,\d\d?"
    commas = any(re.fullmatch(decimals, cell) for cell in cells)
    for student, share in shares.items():
        row, maximum = sheet.students[student]
        row[sheet.column] = figure(share * maximum).replace(".", "," if commas else ".")
    semicolons = commas and sheet.separator != ","
    sheet.notice += " It has decimal commas, so semicolons separate its columns." * semicolons
    write_sheet(out, sheet.rows, ";" if semicolons else ",")


def export(
    everyone: list[Standing],
    blueprint: Blueprint,
    out: Path,
    kind: str = "csv",
    template: Path | None = None,
    column: str | None = None,
) -> Exported:
    handed_in = {each.student: each for each in everyone if each.status != MISSING}
    if kind == "csv":
        if template:
            raise CourseError("--template goes with --format canvas or --format moodle.")
        write_sheet(out, _plain_rows(everyone, blueprint.max_score))
        blank = Counter(each.status for each in everyone if each.score is None)
        return Exported(len(everyone) - blank.total(), blank, [])
    if template and template.resolve() == out.resolve():
        raise CourseError("--out would overwrite the template. Name another file.")
    if template and kind == "canvas":
        sheet = canvas_sheet(template, blueprint, column, set(handed_in))
    elif template:
        sheet = moodle_sheet(template, blueprint.max_score)
    elif kind == "canvas":
        sheet = _new_canvas_sheet(everyone, blueprint.max_score, column or blueprint.unit)
    else:
        raise CourseError("Moodle needs its grading worksheet: download it and pass --template.")
    absent = [student for student in handed_in if student not in sheet.students]
    if absent and len(absent) == len(handed_in):
        raise CourseError("No student who handed in is in the template. Is it for this assignment?")
    shares, blank = {}, Counter[str]()
    for student in sheet.students:
        standing = handed_in.get(student)
        if standing and standing.score is not None:
            share = standing.score / (blueprint.max_score or 1)
            # Moodle skips a grade above the maximum, which extra credit can give.
            shares[student] = min(share, 1) if kind == "moodle" else share
        else:
            blank[standing.status if standing else MISSING] += 1
    _save(sheet, shares, out)
    return Exported(len(shares), blank, absent, sheet.notice)
