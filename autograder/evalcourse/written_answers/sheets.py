"""`evalcourse marking`: the answers that wait for a person, as a workbook for each marker."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from evalcourse.course.answers import solutions_in
from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.files import together
from evalcourse.marks.standing import Standing
from evalcourse.written_answers.answers import (
    PICTURE,
    Answer,
    answers_of,
    cell_key,
    question_of,
    version_of,
)

# Heading: width in characters
COLUMNS = {
    "id": 13,
    "exercise": 15,
    "answer": 66,
    "mark": 7,
    "out of": 7,
    "comment": 36,
    "guide": 48,
}
GUIDE_COLUMNS = {"exercise": 18, "question": 60, "model answer and rubric": 80}
LONGEST_CELL = 30_000  # Excel holds 32,767 characters
LINE_HEIGHT, TALLEST_ROW = 15, 409  # points
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TOP = Alignment(wrap_text=True, vertical="top")
_CENTRED = Alignment(horizontal="center", vertical="top")
_BOLD, _RULE = Font("Calibri", 11, bold=True), Border(bottom=Side("thin", "C8CED6"))
_GREY, _YELLOW = PatternFill("solid", fgColor="E7EAEE"), PatternFill("solid", fgColor="FFF8DC")


@dataclass
class Row:
    id: str
    slot: Slot
    answer: str
    guide: str


def _without_names(text: str, standing: Standing, single_words: bool) -> str:
    """Students sign their answers, and the reason for a hold may quote a file's name."""
    people = standing.match.people
    names = {standing.account.name, standing.name, *(each.name for each in people)}
    patterns = []
    for words in filter(None, (re.findall(r"[^\W_]+", name) for name in names)):
        for turn in range(len(words) if len(words) > 1 else 0):  # Jo Doe, and Doe, Jo
            patterns.append(r"[\W_]{0,2}".join(words[turn:] + words[:turn]))
        if single_words:
            patterns += [word for word in words if len(word) > 1 and word.isalpha()]
    ids = {standing.student, *(value for each in people for _, value in each.ids)}
    # A short id, such as 1000 or "ann", may be just a number or a word.
    patterns += [re.escape(each) for each in ids if len(each) > 5 and not each.isalpha()]
    longest_first = "|".join(sorted(patterns, key=len, reverse=True))
    named = rf"(?<![^\W_])(?:{longest_first})(?![^\W_])"
    return re.sub(named, "[name]", text, flags=re.IGNORECASE) if patterns else text


def _rubric(slot: Slot) -> str:
    _, heading, rubric = slot.model_answer.replace("**", "").rpartition("Rubric.")
    return rubric.strip() if heading else "See the Rubric sheet."


def _rows_of(course: Course, blueprint: Blueprint, standing: Standing) -> Iterator[Row]:
    if not ((entry := standing.entry) and standing.ledger and standing.ruling):
        return
    unmarked = {cell for cell, mark in entry.marks.items() if mark.score is None}
    if not (waiting := unmarked | standing.holds.keys()):
        return
    answers = answers_of(course, blueprint, standing.student)
    for slot in (each for each in blueprint.slots if each.grade_id in waiting):
        answer, held = answers.get(slot.exercise, Answer()), standing.holds.get(slot.grade_id)
        text, guide = answer.text, _rubric(slot)
        in_formgrader = f"In formgrader: /formgrader/submissions/{entry.notebook_id}"
        if held:
            if answer.nearby.strip() not in text:
                text += f"\n\n[The student's own cells nearby]\n{answer.nearby.strip()}"
            so_far = entry.marks[slot.grade_id].score
            has = "" if so_far is None else f" It has {so_far:g} so far."
            guide = f"HELD: {_without_names(held, standing, True)}.{has}\n{guide}\n{in_formgrader}"
            if slot.grade_id in standing.ruling.outdated_comments.values():
                old = _without_names(
                    standing.ruling.entry.comments.get(slot.exercise, ""), standing, True
                )
                guide += (
                    f"\nYour mark withdraws the earlier comment, unless you type it again: {old}"
                )
        elif PICTURE in text:
            guide += f"\n{in_formgrader}"
        if len(text) > LONGEST_CELL:
            text = f"[Too long to show whole. {in_formgrader}]\n{text[:LONGEST_CELL]}"
        row_id = f"{cell_key(entry, slot.grade_id)}-{version_of(standing.ledger.grading)}"
        yield Row(row_id, slot, _without_names(text, standing, False), guide)


def _add_sheet(
    book: Workbook, title: str, columns: dict[str, int], rows: list[list[str | float | None]]
) -> None:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, width in enumerate(columns.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    header: list[str | float | None] = [*columns]
    for number, row in enumerate([header, *rows], 1):
        cells, lines = [], 1
        for (heading, width), value in zip(columns.items(), row, strict=True):
            if isinstance(value, str):
                value = _NOT_XML.sub("\ufffd", value)
                lines = max(lines, sum(math.ceil((len(n) + 1) / width) for n in value.split("\n")))
            cell = WriteOnlyCell(sheet, value)
            cell.alignment = _CENTRED if heading in ("mark", "out of") else _TOP
            cell.border = _RULE
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", True  # never a formula, even once edited
            if number == 1:
                cell.font, cell.fill = _BOLD, _GREY
            elif heading in ("mark", "comment"):
                cell.fill = _YELLOW
                # As text, a comment may start with a dash.
                cell.number_format = "@" if heading == "comment" else "General"
            cells.append(cell)
        sheet.row_dimensions[number].height = min(TALLEST_ROW, LINE_HEIGHT * lines + 6)
        sheet.append(cells)
    if "mark" in columns:
        mark, most = (get_column_letter([*columns].index(name) + 1) for name in ("mark", "out of"))
        rule = DataValidation("decimal", "0", f"{most}2", showErrorMessage=True, allow_blank=True)
        rule.error = "Type one number, from 0 to the one beside it, without a slash or a unit."
        rule.add(f"{mark}2:{mark}{len(rows) + 1}")
        sheet.data_validations.append(rule)


def _workbook(rows: list[Row], blueprint: Blueprint, solutions: dict[str, str]) -> bytes:
    book = Workbook()
    book.remove(book.active)
    order = {slot.grade_id: place for place, slot in enumerate(blueprint.slots)}
    rows = sorted(rows, key=lambda row: (order[row.slot.grade_id], row.id))  # a question at a time
    _add_sheet(
        book,
        "Marks",
        COLUMNS,
        [[r.id, r.slot.grade_id, r.answer, None, r.slot.points, None, r.guide] for r in rows],
    )
    guides: list[list[str | float | None]] = []
    for slot in {row.slot.grade_id: row.slot for row in rows}.values():
        model = slot.model_answer or f"{solutions.get(slot.exercise, '')}\n\n{slot.text}".strip()
        question = question_of(blueprint, slot.exercise)
        guides.append([slot.grade_id, question[:LONGEST_CELL], model[:LONGEST_CELL]])
    _add_sheet(book, "Rubric", GUIDE_COLUMNS, guides)
    book.save(content := io.BytesIO())
    return content.getvalue()


def write_marking_sheets(
    course: Course, blueprint: Blueprint, everyone: list[Standing], out: Path, markers: int
) -> dict[Path, int]:
    """Returns how many answers each has. One marker gets all of a submission's."""
    submissions = [rows for each in everyone if (rows := [*_rows_of(course, blueprint, each)])]
    shares: list[list[Row]] = [[] for _ in range(min(markers, len(submissions)))]
    for rows in sorted(submissions, key=lambda rows: (-len(rows), rows[0].id)):
        min(shares, key=len).extend(rows)
    if shares and (earlier := sorted(out.glob(f"{blueprint.unit}-marker-*.xlsx"))):
        raise CourseError(f"{earlier[0]} may hold somebody's marks. Name a new folder with --out.")
    paths = [out / f"{blueprint.unit}-marker-{n}.xlsx" for n in range(1, len(shares) + 1)]
    solutions = solutions_in(course.master(blueprint.unit))
    if shares:
        with together(out) as scratch:
            for path, rows in zip(paths, shares, strict=True):
                (scratch / path.name).write_bytes(_workbook(rows, blueprint, solutions))
    return {path: len(rows) for path, rows in zip(paths, shares, strict=True)}
