"""One page per student. It is built from what is safe to show, never by removing what is not."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalcourse.cells import Cell, grade_id, is_code, text_of
from evalcourse.course import Course, write_atomically
from evalcourse.grading.annotate import JOINER
from evalcourse.grading.blueprint import Blueprint
from evalcourse.pages.render import Lesson, tasks_of, templates
from evalcourse.records import copy_receipts
from evalcourse.standings import MISSING, Standing

LONGEST_STYLED = 20_000  # characters; longer text is shown plain, as styling it could take minutes
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@dataclass
class Work:
    """A cell that the student wrote."""

    text: str
    is_code: bool
    printed: list[str] = field(default_factory=list)

    @property
    def styled(self) -> bool:
        return len(self.text) <= LONGEST_STYLED

    def highlighted(self) -> Markup:
        return Markup(highlight(self.text, _LEXER, _FORMATTER))


def _printed(cell: Cell) -> list[str]:
    return ["".join(each.get("text") or each.get("traceback") or "") for each in cell["outputs"]]


def _work_by_task(path: Path, blueprint: Blueprint, digest: str) -> dict[str, list[Work]]:
    """Each answer, with the student's own code cells between it and its last test."""
    slots = {slot.grade_id: slot for slot in blueprint.slots if slot.grade_id}
    given = {slot.text for slot in blueprint.slots if not slot.is_answer}
    content = path.read_bytes() if path.is_file() else b'{"cells": []}'
    notebook = json.loads(content)
    # If plain nbgrader wrote the file, a cell's output may hold what it saw of the hidden tests.
    safe = sha256(content).hexdigest() == digest
    work: dict[str, list[Work]] = {}
    waiting: list[Work] = []
    for cell in notebook["cells"]:
        slot, text = slots.get(grade_id(cell)), text_of(cell)
        if slot and slot.is_answer and not slot.is_code:
            work.setdefault(slot.exercise, []).append(Work(text.replace(JOINER, ""), False))
        elif is_code(cell) and text.strip() and (slot.is_answer if slot else text not in given):
            waiting.append(Work(text, True, list(filter(None, _printed(cell))) if safe else []))
        if slot and slot.is_code and (slot.is_answer or slot.is_test):
            work.setdefault(slot.exercise, []).extend(waiting)
            waiting = []
    return work


def write_feedback(
    course: Course,
    blueprint: Blueprint,
    everyone: list[Standing],
    solutions: dict[str, str] | None = None,
) -> list[Path]:
    """Given the `solutions`, pages show them, with the hidden tests and the model answer."""
    unit, template = blueprint.unit, templates.get_template("feedback.html")
    lesson, tasks, pages = Lesson(course, unit), tasks_of(blueprint), []
    for standing in everyone:
        if standing.status == MISSING:
            continue
        graded = course.folder("autograded", unit, standing.student)
        folder = course.folder("feedback", unit, standing.student)
        checks = standing.record.checks if standing.entry else {}
        page = template.render(
            unit=unit,
            max_score=blueprint.max_score,
            standing=standing,
            tasks=tasks,
            work=_work_by_task(
                graded / f"{blueprint.notebook}.ipynb", blueprint, standing.record.notebook
            ),
            checks=checks,
            lesson=lesson,
            sections=[s for s in lesson.sections if any(s == c.section for c in checks.values())],
            solutions=solutions,
        )
        pages.append(folder / f"{blueprint.notebook}.html")
        write_atomically(pages[-1], page)
        copy_receipts(graded, folder)
    return pages
