"""The empty sheet that markers type the answer pages into."""

from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from evalcourse.exams.exam import Exam
from evalcourse.marks.roster import Person
from evalcourse.questions.variant import Kind

SHEET, GUIDE_TAB = "answers.xlsx", "How to type"
GUIDE = """\
One row is one student's answer page. Add a row for anyone who is not listed.
student: their ID. Any ID that the class list has will do, or their name alone.
version: the large letter on the page.
Q1, Q2 and so on: what the student wrote, as they wrote it, such as 0.67, 0,67, 2/3, 67% or b.
For a box that the student left empty, or that holds no one answer, type a dash: -
For a written answer, type its mark by the rubric in the key. The student sees your comment.
For a student who did not come, leave the version and the answers empty.
Then run: evalcourse marks EXAM answers.xlsx"""


def headings(exam: Exam) -> dict[str, int]:
    """With each column's width."""
    widths = {"student": 14, "name": 26, f"version ({exam.code})": 16}
    for number, question in enumerate(exam.questions, 1):
        if question.kind is Kind.WRITTEN:
            widths |= {f"Q{number} mark of {question.about.points}": 15, f"Q{number} comment": 30}
        else:
            widths[f"Q{number}"] = 7
    return widths


def write_sheet(exam: Exam, people: list[Person], path: Path) -> None:
    book, columns = Workbook(), headings(exam)
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Answers", "D2"
    rows = [[person.id, person.name] for person in sorted(people, key=lambda p: p.name.casefold())]
    for row, values in enumerate([[*columns], *rows], 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", value))
            cell.data_type, cell.number_format = "s", "@"  # a name is never a formula
    for cell, width in zip(sheet[1], columns.values(), strict=True):
        cell.font, cell.fill = Font("Calibri", bold=True), PatternFill("solid", fgColor="E7EAEE")
        column = sheet.column_dimensions[get_column_letter(cell.column)]
        # As text, 2/3 does not become a date, and an id keeps its leading zeros.
        column.width, column.number_format = width, "@"
        if cell.column > 2:
            cell.alignment = column.alignment = Alignment(horizontal="center")
    guide = book.create_sheet(GUIDE_TAB)
    for line in GUIDE.splitlines():
        guide.append([line])
    book.save(path)
