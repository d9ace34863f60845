"""One page per student. It is built from what is safe to show, never by removing what is not."""

import json
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup
from nbgrader.converters import GenerateFeedback
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalcourse.course.conversion import Conversion
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.grading.annotate import JOINER
from evalcourse.grading.blueprint import Blueprint
from evalcourse.grading.result import Check
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.records import copy_receipts
from evalcourse.marks.standing import MISSING, UNREADABLE, Standing
from evalcourse.pages.markup import to_html
from evalcourse.pages.render import LessonSections, Task, tasks_of, templates, title_of, words
from nlpeval.notebook.cells import Cell, grade_id, is_code, squeezed, text_of
from nlpeval.notebook.pictures import INLINE

LONGEST_STYLED = 20_000  # characters; longer text is shown plain, as styling it could take minutes
HIDDEN_ONLY = (
    "It passes the visible check but not the hidden test. "
    "Read the question again, and try inputs of your own."
)
UNFINISHED = "Its cell failed to run, or it still raises NotImplementedError."
NO_DETAILS = "Run the checks in your notebook to see why."
_PART_NAMES = {"main": "Main case", "edge": "Edge cases"}
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@dataclass
class Work:
    """What a student or a grader typed."""

    text: str
    is_code: bool = False
    printed: str = ""
    picture: str = ""  # a PNG, in base 64

    def html(self) -> Markup:
        text = self.text.encode(errors="replace").decode()  # JSON can hold half a character
        if not self.is_code and INLINE.search(text):
            # Split at its pictures: each time the words before, a description and an address.
            *parts, last = INLINE.split(text)
            picture = Markup('{}<p><img alt="{}" src="{}"></p>')
            shown = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            pictured = [picture.format(Work(before).html(), *rest) for before, *rest in shown]
            return Markup().join([*pictured, Work(last).html()])
        if len(text) > LONGEST_STYLED:
            return Markup("<code>{}</code>").format(text)
        return Markup(highlight(text, _LEXER, _FORMATTER) if self.is_code else to_html(text))


@dataclass
class Part:
    """One test of an exercise."""

    name: str
    score: float
    points: float
    remark: str = ""
    check: Check = field(default_factory=lambda: Check(""))

    @property
    def passed(self) -> bool:
        return self.score >= self.points


@dataclass
class Exercise:
    task: Task
    earned: float | None
    work: list[Work]
    parts: list[Part]
    comment: Work | None

    @property
    def blank(self) -> bool:
        return bool(self.work) and not any(cell.text for cell in self.work) and not self.earned

    @property
    def summary(self) -> str:
        if self.blank:
            return "left blank"
        failed = [part for part in self.parts if not part.passed]
        notes = [words(part.check.mistake) for part in failed if part.check.mistake]
        notes = notes or [part.name.lower() for part in failed]
        return ", ".join(notes + ["your grader’s comment"] * bool(self.comment))


def _parts(task: Task, entry: Entry, checks: dict[str, Check] | None) -> list[Part]:
    """`checks` is None where plain nbgrader did the grading."""
    tests, parts = [slot for slot in task.graded if slot.is_test], list[Part]()
    for slot in tests:
        mark, check = entry.marks[slot.grade_id], (checks or {}).get(slot.grade_id)
        name = _PART_NAMES.get(slot.grade_id.rpartition("-")[2], slot.grade_id)
        part = Part(name if len(tests) > 1 else "Your answer", mark.score or 0, slot.points or 0)
        if part.passed:
            pass
        elif check and check.mistake and any(p.check.mistake == check.mistake for p in parts):
            part.remark = "The same mistake."
        elif check and check.attempted:
            part.check = replace(check, section=check.section or task.section)
        else:
            if check:
                part.remark = UNFINISHED
            elif mark.manual is not None:
                part.remark = "Your grader set this mark."
            else:
                part.remark = NO_DETAILS if checks is None else HIDDEN_ONLY
            part.check.section = task.section * all(each.passed for each in parts)
        parts.append(part)
    return parts


def _printed(cell: Cell) -> str:
    texts = (
        each.get("text") or each.get("traceback") or each.get("data", {}).get("text/plain", "")
        for each in cell["outputs"]
    )
    return "\n".join(filter(None, ("".join(text).rstrip() for text in texts)))


def _pictures(cell: Cell) -> list[str]:
    shown = [each.get("data", {}).get("image/png") for each in cell["outputs"]]
    return ["".join(png) for png in shown if png]


def _work_by_task(content: bytes, blueprint: Blueprint, outputs: bool) -> dict[str, list[Work]]:
    """Each answer, with the student's own code cells between the test before it and its last."""
    slots = {slot.grade_id: slot for slot in blueprint.slots if slot.grade_id}
    given = {slot.text for slot in blueprint.slots if not slot.is_answer}
    try:
        cells = json.loads(content)["cells"]
    except ValueError:
        cells = []
    work: dict[str, list[Work]] = {}
    waiting: list[Work] = []
    for cell in cells:
        slot, text = slots.get(grade_id(cell)), text_of(cell)
        if slot and slot.is_answer and squeezed(text) in ("", squeezed(slot.visible)):
            work.setdefault(slot.exercise, []).append(Work(""))
        elif slot and slot.is_answer and not slot.is_code:
            work.setdefault(slot.exercise, []).append(Work(text.replace(JOINER, "")))
        elif is_code(cell) and text.strip() and (slot.is_answer if slot else text not in given):
            waiting.append(Work(text, True, _printed(cell) if outputs else ""))
        if outputs and is_code(cell) and not (slot and slot.is_test):
            waiting.extend(Work("", picture=png) for png in _pictures(cell))
        if slot and slot.is_code and (slot.is_answer or slot.is_test):
            work.setdefault(slot.exercise, []).extend(waiting)
            waiting = []
    return work


def _exercises(
    course: Course, blueprint: Blueprint, tasks: list[Task], standing: Standing
) -> list[Exercise]:
    if not (entry := standing.entry):
        return []
    folder = course.folder("autograded", blueprint.unit, standing.student)
    path = folder / f"{blueprint.notebook}.ipynb"
    content = path.read_bytes() if path.is_file() else b""
    # Plain nbgrader lets code see the hidden tests and then print them, or write them to a record.
    ours = sha256(content).hexdigest() == standing.record.notebook
    work = _work_by_task(content, blueprint, outputs=ours)
    return [
        Exercise(
            task,
            task.earned(entry),
            work.get(task.name, []),
            _parts(task, entry, standing.record.checks if ours else None),
            Work(entry.comments[task.name]) if task.name in entry.comments else None,
        )
        for task in tasks
    ]


def write_feedback(
    course: Course,
    blueprint: Blueprint,
    everyone: list[Standing],
    solutions: dict[str, str] | None = None,
) -> list[Path]:
    """Given the `solutions`, pages show them, with the hidden tests and the model answer."""
    unit, template = blueprint.unit, templates.get_template("feedback.html")
    lesson, tasks, pages = LessonSections(course, unit), tasks_of(blueprint), []
    conversion = Conversion(course, GenerateFeedback)
    for standing in everyone:
        if standing.status == MISSING:
            continue
        conversion.before(unit, standing.student)
        exercises = _exercises(course, blueprint, tasks, standing)
        to_reread = {part.check.section for each in exercises for part in each.parts}
        page = template.render(
            title=title_of(blueprint),
            max_score=blueprint.max_score,
            standing=standing,
            failure=standing.record.failure if standing.status == UNREADABLE else "",
            exercises=exercises,
            lesson=lesson,
            sections=[section for section in lesson.sections if section in to_reread],
            solutions=solutions,
        )
        folder = course.folder("feedback", unit, standing.student)
        pages.append(folder / f"{blueprint.notebook}.html")
        write_atomically(pages[-1], page)
        copy_receipts(course.folder("submitted", unit, standing.student), folder)
        conversion.after(unit, standing.student)
    return pages
