"""The page that says which exercises assess which objectives, from the lessons and catalogue."""

from contextlib import suppress

from evalcourse.catalogue import Exercise, exercises
from evalcourse.course.folder import Course, number_of
from evalcourse.course.lessons import objectives_of
from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from nlpeval.notebook.cells import defined_names, is_answer, is_code, text_of

PAGE = "docs/objectives.md"
OPENING = """\
# Objectives and their exercises

`evalcourse release` writes this page from the lessons, the masters and the catalogue.
"""


def _asked_for(course: Course, unit: str) -> list[Exercise]:
    answers = [cell for cell in course.master(unit)["cells"] if is_answer(cell) and is_code(cell)]
    names = defined_names("\n".join(map(text_of, answers)))
    return [each for each in exercises(unit, course.catalogue) if each.name in names]


def _table(unit: str, objectives: dict[int, str], entries: list[Exercise]) -> str:
    rows = [f"## {unit}\n", "| objective | students can | assessed by |", "|---|---|---|"]
    for number in sorted({*objectives, *(each.objective for each in entries)}):
        names = ", ".join(f"`{each.name}`" for each in entries if each.objective == number)
        text = objectives.get(number, "(not in the lesson's list)").replace("|", r"\|")
        rows.append(f"| {number_of(unit)}.{number} | {text} | {names or '(none)'} |")
    return "\n".join(rows) + "\n"


def page(course: Course) -> str:
    tables, everything = [], []
    for unit in course.units():
        with suppress(CourseError):  # releasing the unit says what is wrong with it
            if entries := _asked_for(course, unit):
                tables.append(_table(unit, objectives_of(course.lesson_path(unit)), entries))
                everything += entries
    wrong = sum(len(each.wrong_answers) for each in everything)
    counts = f"It covers {len(everything)} exercises, whose checks know {wrong} wrong answers.\n"
    return "\n".join([OPENING + counts, *tables]) if tables else ""


def renew_page(course: Course, check: bool = False) -> bool:
    """Returns whether it was stale. A page of the instructor's own by that name is left alone."""
    path = course.root / PAGE
    present = path.read_text("utf-8", errors="replace") if path.is_file() else OPENING
    text = page(course) if present.startswith(OPENING) else ""
    stale = bool(text) and text != present
    if stale and not check:
        write_atomically(path, text)
    return stale
