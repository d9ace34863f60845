"""One page per student. It is built from what is safe to show, never by removing what is not."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.converters import GenerateFeedback

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.conversion import Conversion
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.grading import result
from evalcourse.grading.result import Check
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.history import Credited
from evalcourse.marks.records import copy_receipts
from evalcourse.marks.standing import Standing, Status
from evalcourse.pages import reasons
from evalcourse.pages.reasons import headline, why_no_check
from evalcourse.pages.render import LessonSections, Task, tasks_of, templates, title_of
from evalcourse.pages.work import Work, is_blank, work_of

_PART_NAMES = {"main": "Main case", "edge": "Edge cases"}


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
    held: bool = False
    reasons: list[tuple[str, Work]] = field(default_factory=list)  # what was adjusted, and why

    @property
    def blank(self) -> bool:
        return is_blank(self.work) and not self.earned and not self.held

    @property
    def summary(self) -> str:
        if self.held:
            return "A person will look at this."
        if self.blank:
            return "Left blank."
        failed = [part for part in self.parts if not part.passed]
        notes = [headline(failed[0].check, failed[0].remark)] if failed else []
        notes += dict.fromkeys(f"{what}." for what, _ in self.reasons)
        if self.comment:
            notes.append("See your grader’s comment.")
        return " ".join(notes)


def _parts(
    task: Task, entry: Entry, checks: dict[str, Check] | None, work: list[Work]
) -> list[Part]:
    """`checks` is None where plain nbgrader did the grading."""
    tests, parts = [slot for slot in task.graded if slot.is_test], list[Part]()
    for slot in tests:
        mark, check = entry.marks[slot.grade_id], (checks or {}).get(slot.grade_id)
        name = _PART_NAMES.get(slot.grade_id.rpartition("-")[2], slot.grade_id)
        part = Part(name if len(tests) > 1 else "Your answer", mark.score or 0, slot.points or 0)
        if part.passed:
            pass
        elif check and any(_same_fault(check, each.check) for each in parts):
            part.remark = "The same mistake."
        elif check and check.attempted:
            part.check = replace(check, section=check.section or task.section)
            if check.behaviour == result.HIDDEN_ONLY:
                part.remark = reasons.OTHER_INPUTS
        else:
            if mark.manual is not None and not check:
                part.remark = "Your grader set this mark."
            else:
                part.remark = why_no_check(task, part.score, checks is not None, check, work)
            if all(each.passed for each in parts):
                part.check.section = task.section
        parts.append(part)
    return parts


def _same_fault(check: Check, earlier: Check) -> bool:
    """A general name, such as that of a crash, can stand for two faults on two lines."""
    named = bool(check.mistake and check.section) and check.mistake == earlier.mistake
    quotes_the_same_code = check.advice == earlier.advice and "`" in check.advice
    return (named and "\n" not in check.advice) or quotes_the_same_code


def reasons_for(cells: list[Slot], standing: Standing) -> list[tuple[str, Work]]:
    grounds = standing.ruling.grounds if standing.ruling else {}
    given = [grounds[slot.grade_id] for slot in cells if slot.grade_id in grounds]
    found = dict.fromkeys(
        (isinstance(each, Credited), each.reason) for each in given if each.reason
    )
    return [
        ("Credited for everyone" if everyone else "Adjusted by your instructor", Work(reason))
        for everyone, reason in found
    ]


def _exercises(
    course: Course, blueprint: Blueprint, tasks: list[Task], standing: Standing
) -> list[Exercise]:
    if not (entry := standing.entry):
        return []
    work, checks = work_of(course, blueprint, standing)
    exercises = []
    for task in tasks:
        own, comment = work.get(task.name, []), entry.comments.get(task.name)
        earned = entry.earned(task.graded)
        exercise = Exercise(task, earned, own, [], Work(comment) if comment else None)
        # What the grader made of held work may be unfair, so none of it is shown.
        exercise.held = any(slot.grade_id in standing.holds for slot in task.graded)
        if not exercise.held:
            exercise.parts = _parts(task, entry, checks, own)
            exercise.reasons = reasons_for(task.graded, standing)
        exercises.append(exercise)
    return exercises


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
        if not standing.handed_in:
            continue
        conversion.before(unit, standing.student)
        exercises = _exercises(course, blueprint, tasks, standing)
        to_reread = {part.check.section for each in exercises for part in each.parts}
        page = template.render(
            title=title_of(blueprint),
            max_score=blueprint.max_score,
            standing=standing,
            failure=standing.record.failure if standing.status == Status.UNREADABLE else "",
            exercises=exercises,
            lesson=lesson,
            sections=[section for section in lesson.sections if section in to_reread],
            solutions=solutions,
        )
        pages.append(path := course.feedback_page(blueprint, standing.student))
        write_atomically(path, page)
        copy_receipts(course.folder("submitted", unit, standing.student), path.parent)
        conversion.after(unit, standing.student)
    return pages
