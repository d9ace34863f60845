"""Find the answers that a sheet gave, and that it or a later copy of it no longer gives."""

from collections import Counter, defaultdict

from evalcourse.exams.answer_page import BLANK, AnswerPage
from evalcourse.exams.filled_sheet import Row

Cells = dict[str, str]  # by column


def cells_in(rows: list[Row]) -> Cells:
    blanks = {cell: BLANK for row in rows for cell in row.left_blank}
    return blanks | {column: text for row in rows for column, text in row.typed.items()}


def _cells_by_sheet(page: AnswerPage) -> dict[str, Cells]:
    found: dict[str, Cells] = defaultdict(dict)
    for column, text in page.typed.items():
        found[page.sheets[column]][column] = text
    return found


def copied_sheets(
    pages: dict[str, AnswerPage], rows: dict[str, list[Row]], questions: int
) -> set[str]:
    """The earlier sheets that these rows mostly repeat, as a copy saved under a new name does.

    Both are by student. A row that has moved to someone with no sound page counts as repeated,
    unless it is so short that it may agree by chance.
    """
    now = {student: cells_in(theirs) for student, theirs in rows.items()}
    moved = {
        frozenset(cells.items())
        for student, cells in now.items()
        if len(cells) > questions / 2 and (student not in pages or pages[student].dropped)
    }
    given, repeated = Counter[str](), Counter[str]()
    for student, page in pages.items():
        for sheet, cells in _cells_by_sheet(page).items():
            same = cells.items() & now.get(student, {}).items()
            given[sheet] += len(cells)
            repeated[sheet] += len(cells if frozenset(cells.items()) in moved else same)
    return {sheet for sheet in given if repeated[sheet] > given[sheet] / 2}


def dropped_from(page: AnswerPage, rows: list[Row], sheets_read: set[str]) -> list[str]:
    """The columns that are gone from the sheet that gave them, until a row gives them again."""
    typed, now = {column for row in rows for column in row.typed}, cells_in(rows)
    return [
        column
        for column, text in page.typed.items()
        if (page.sheets[column] in sheets_read or column in page.dropped)
        and now.get(column) != text
        and column not in typed
    ]
