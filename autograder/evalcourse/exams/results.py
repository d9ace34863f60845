"""Save an exam's marks with the code that saves a unit's, and print what needs attention."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import MissingEntry

from evalcourse.batch import Run, grade_unit
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.display import print_table, say
from evalcourse.exams.answer_page import AnswerPage
from evalcourse.exams.entering import enter_rows
from evalcourse.exams.exam import Exam
from evalcourse.exams.filled_sheet import read_sheets
from evalcourse.exams.marking import mark
from evalcourse.grading.result import Result
from evalcourse.marks.changes import changes_between, print_changes
from evalcourse.marks.saving import noted_standings, saved_standings
from evalcourse.marks.standing import Standing, Status
from evalcourse.marks.summary import by_note
from nlpeval.notebook.cells import grading_data
from nlpeval.text import counted


class _Marker:
    """Marks answer pages, behind the interface of a pool of graders."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam

    def grade_all(
        self, works: dict[str, Path], blueprint: Blueprint, timeout: float
    ) -> Iterator[tuple[str, Result]]:
        for student, folder in works.items():
            page = AnswerPage.read(folder, blueprint)
            result = mark(self.exam, page)
            result.notebook = page.notebook(blueprint)
            yield student, result


def _register(course: Course, blueprint: Blueprint) -> None:
    """As `release` does for a unit. An exam is frozen, so once is enough."""
    place = blueprint.notebook, blueprint.unit
    with course.gradebook() as book:
        try:
            if len(book.find_notebook(*place).source_cells) == len(blueprint.points):
                return
        except MissingEntry:
            book.update_or_create_assignment(blueprint.unit)
            book.add_notebook(*place, kernelspec="{}")
        for slot in (each for each in blueprint.slots if each.grade_id):
            name, checksum = slot.grade_id, grading_data(slot.cell)["checksum"]
            book.update_or_create_grade_cell(
                name, *place, max_score=slot.points, cell_type="markdown"
            )
            book.update_or_create_solution_cell(name, *place)
            book.update_or_create_source_cell(
                name, *place, cell_type="markdown", source=slot.text, checksum=checksum
            )


def mark_and_save(
    course: Course, blueprint: Blueprint, force: bool = False, before: list[Standing] | None = None
) -> Run:
    marker = _Marker(Exam.read(course.exam_path(blueprint.unit)))
    before = noted_standings(course, blueprint) if before is None else before
    _register(course, blueprint)
    marked = grade_unit(course, blueprint, marker, force=force)
    everyone = saved_standings(course, blueprint)
    return Run(everyone, marked, changes_between(before, everyone), "", [])


def _remarks(standing: Standing) -> list[str]:
    if standing.status == Status.MISSING:
        return ["no score: absent, or not typed in"]
    unmarked = standing.status == Status.AWAITING and not standing.holds
    waiting = ["no score yet: a written answer waits for its mark"] * unmarked
    return [*standing.problems, *waiting, *standing.record.repairs]


def read_answers(course: Course, blueprint: Blueprint, files: list[Path], overwrite: bool) -> bool:
    """`evalcourse marks` for an exam. Returns whether anything needs the instructor."""
    sheets = read_sheets(files, Exam.read(course.exam_path(blueprint.unit)))
    before = noted_standings(course, blueprint)
    done = enter_rows(course, blueprint, before, sheets, overwrite)
    run = mark_and_save(course, blueprint, before=before)
    scored = sum(each.score is not None for each in run.everyone)
    lines = [
        f"Read {counted(done.pages, 'answer page')}. Students with a score: {scored}.",
        *sheets.notes,
    ]
    if done.left_blank:
        theirs = (f"{student} ({', '.join(cells)})" for student, cells in done.left_blank.items())
        lines.append(f"Empty cells, taken for boxes left blank: {', '.join(theirs)}.")
    if not done.has_class_list:
        lines.append("No id could be checked, as there is no class list: run `evalcourse roster`.")
    say(*lines)
    if done.changed:
        print_table(["corrected", "column", "from", "to"], done.changed)
        print_changes(run.changes, "after this")
    if remarks := by_note((each.student, _remarks(each)) for each in run.everyone):
        rows = [(len(students), note, ", ".join(students)) for note, students in remarks.items()]
        print_table(["n", "to look at", "who"], rows)
    if done.dropped:
        print_table(["held", "no longer in its sheet", "given by"], done.dropped)
        print(
            "Type those again, or give `marks` the sheet that has them too. For someone who did "
            "not sit, type absent as the version in a row of theirs and pass --overwrite."
        )
    if done.refused:
        print_table(["not saved", "student", "why"], done.refused)
    if problems := any(each.problems for each in run.everyone):
        print("Mend those cells and run this again, or give a held mark with `evalcourse adjust`.")
    return bool(done.refused or done.dropped or sheets.doubtful or problems or not done.pages)
