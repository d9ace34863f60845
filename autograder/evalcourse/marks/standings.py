"""Where each student stands in a unit: the gradebook, the records and the late policy together."""

from evalcourse.course.folder import Course
from evalcourse.grading.blueprint import Blueprint
from evalcourse.marks.freshness import Freshness
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.holds import open_holds
from evalcourse.marks.lateness import Lateness
from evalcourse.marks.records import Origin, Record
from evalcourse.marks.standing import (
    AWAITING,
    GRADED,
    HELD,
    MISSING,
    STALE,
    UNGRADED,
    UNREADABLE,
    Standing,
)

# In submitted/STUDENT/: this id holds for one assignment, so it is not missing from the others.
ONE_UNIT_ID = ".one-unit-id"
CHANGED = "new or changed since the last `evalcourse grade`"


def standings(course: Course, blueprint: Blueprint) -> list[Standing]:
    """Everyone who handed in or is in the gradebook. It changes nothing."""
    unit, points = blueprint.unit, blueprint.points
    freshness, handed_in = Freshness(course, blueprint), set(course.students(unit))
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint)
        lateness = Lateness(course, blueprint, book)

    def standing_of(student: str) -> Standing:
        folder, entry = course.folder("submitted", unit, student), book.entries.get(student)
        origin = Origin.read(folder)
        record = Record.read(course.folder("autograded", unit, student))
        name = origin.name or book.names.get(student, "")
        standing = Standing(student, name, MISSING, record or Record(), late=origin.late)
        if student not in handed_in and not entry:
            if student in lateness.extensions:  # the id may be mistyped
                standing.problems = ["has an extension in course.toml, but handed nothing in"]
            return standing
        changed = student in handed_in and not freshness.is_current(student, record)
        if record and record.failure and not changed:
            standing.status = STALE if entry else UNREADABLE
            note = "; the earlier score is stale" if entry else ""
            standing.problems = [record.failure + note]
        elif changed or not entry or entry.marks.keys() != points.keys():
            standing.status, standing.problems = STALE if entry else UNGRADED, [CHANGED]
        else:
            standing.entry, standing.holds = entry, open_holds(entry, standing.record, points)
            unmarked = any(mark.score is None for mark in entry.marks.values())
            standing.status = AWAITING if unmarked or standing.holds else GRADED
            reasons = [HELD + why for why in dict.fromkeys(standing.holds.values())]
            standing.problems = [*standing.record.problems, *reasons]
            if student in handed_in:
                lateness.apply(standing, entry, folder)
        return standing

    submitted = course.root / course.layout.submitted_directory
    lasting = {name for name in book.names if not (submitted / name / ONE_UNIT_ID).exists()}
    expected = {*handed_in, *book.entries, *lasting, *lateness.extensions}
    return [standing_of(student) for student in sorted(expected)]


def save_lateness(course: Course, blueprint: Blueprint, everyone: list[Standing]) -> None:
    """Copy the due date and the penalties into the gradebook, for nbgrader's own commands."""
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint)
        Lateness(course, blueprint, book).save_due_date()
        for each in everyone:
            if each.entry:
                book.set_lateness(
                    book.entries[each.student], each.entry.timestamp, each.entry.penalty
                )
        book.commit()
