"""`evalcourse marking`: the answers that wait for a person, as a workbook for each marker."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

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
# The quote prefix keeps a text from becoming a formula, even once it is edited.
_CELL = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#C8CED6"}
_TEXT = _CELL | {"quote_prefix": True}
_HEADING = {"bold": True, "bg_color": "#E7EAEE"}
_STYLES = {
    "mark": _CELL | {"align": "center", "bg_color": "#FFF8DC"},
    "out of": _CELL | {"align": "center"},
    "comment": _CELL | {"bg_color": "#FFF8DC", "num_format": "@"},  # it may start with a dash
}


@dataclass
class Row:
    id: str
    slot: Slot
    answer: str
    guide: str


def _without_names(text: str, standing: Standing, single_words: bool = True) -> str:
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
            guide = f"HELD: {_without_names(held, standing)}.{has}\n{guide}\n{in_formgrader}"
            if slot.grade_id in standing.ruling.outdated_comments.values():
                old = standing.ruling.entry.comments.get(slot.exercise, "")
                guide += "\nYour mark withdraws the earlier comment, unless you type it again: "
                guide += _without_names(old, standing)
        elif PICTURE in text:
            guide += f"\n{in_formgrader}"
        if len(text) > LONGEST_CELL:
            text = f"[Too long to show whole. {in_formgrader}]\n{text[:LONGEST_CELL]}"
        row_id = f"{cell_key(entry, slot.grade_id)}-{version_of(standing.ledger.grading)}"
        yield Row(row_id, slot, _without_names(text, standing, single_words=False), guide)


def _add_sheet(
    book: Workbook, title: str, columns: dict[str, int], rows: list[list[str | float | None]]
) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    lines = [1] * (len(rows) + 1)
    for column, (heading, width) in enumerate(columns.items()):
        style = _STYLES.get(heading, _TEXT)
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, heading, book.add_format(style | _HEADING))
        look = book.add_format(style)
        for number, row in enumerate(rows, 1):
            if isinstance(value := row[column], str):
                value = _NOT_XML.sub("\ufffd", value)
                needed = sum(math.ceil((len(line) + 1) / width) for line in value.split("\n"))
                lines[number] = max(lines[number], needed)
                sheet.write_string(number, column, value, look)
            else:
                sheet.write(number, column, value, look)
    for number, needed in enumerate(lines):
        sheet.set_row(number, min(TALLEST_ROW, LINE_HEIGHT * needed + 6))
    if "mark" in columns:
        mark, most = ([*columns].index(name) for name in ("mark", "out of"))
        rule = {"validate": "decimal", "criteria": "between", "minimum": 0}
        rule["maximum"] = f"={xl_rowcol_to_cell(1, most)}"
        rule["error_message"] = "Type one number, from 0 to the one beside it, such as 1.5."
        sheet.data_validation(1, mark, len(rows), mark, rule)


def _workbook(rows: list[Row], blueprint: Blueprint, solutions: dict[str, str]) -> bytes:
    book = Workbook(content := io.BytesIO(), {"in_memory": True})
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
    book.close()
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
