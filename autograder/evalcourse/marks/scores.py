"""The one place that works out each student's status and score. Every output reads it."""

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.absentees import absentees
from evalcourse.marks.extensions import Extensions
from evalcourse.marks.freshness import Freshness
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.holds import open_holds
from evalcourse.marks.lateness import Lateness
from evalcourse.marks.matching import Matcher, account_of
from evalcourse.marks.records import Origin, Record
from evalcourse.marks.roster import Roster
from evalcourse.marks.standing import HELD, Standing, Status

CHANGED = "new or changed since the last `evalcourse grade`"


def standings(course: Course, blueprint: Blueprint, roster: Roster | None = None) -> list[Standing]:
    """One for each submission, and one for each student with none. It changes nothing."""
    unit, points = blueprint.unit, blueprint.points
    freshness, handed_in = Freshness(course, blueprint), set(course.students(unit))
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint)
        lateness = Lateness(course, blueprint, book)
    folders = {s: course.folder("submitted", unit, s) for s in sorted({*handed_in, *book.entries})}
    origins = {student: Origin.read(folder) for student, folder in folders.items()}
    accounts = {each: account_of(course, unit, each, origin) for each, origin in origins.items()}
    matcher = Matcher(roster or Roster.read(course.root), unit)
    matches = matcher.all(accounts)
    extensions = Extensions(course, unit, matcher.index, {*folders, *book.names})

    def standing_of(student: str) -> Standing:
        entry, origin, match = book.entries.get(student), origins[student], matches[student]
        record = Record.read(course.folder("autograded", unit, student))
        listed_name = match.group or (match.people[0].name if match.people else "")
        name = listed_name or origin.name or book.names.get(student, "")
        standing = Standing(student, name, Status.UNGRADED, record or Record(), late=origin.late)
        standing.match, standing.sender = match, accounts[student]
        changed = student in handed_in and not freshness.is_current(student, record)
        if record and record.failure and not changed:
            standing.status = Status.STALE if entry else Status.UNREADABLE
            note = "; the earlier score is stale" if entry else ""
            standing.problems = [record.failure + note]
        elif changed or not entry or entry.marks.keys() != points.keys():
            standing.status, standing.problems = (
                Status.STALE if entry else Status.UNGRADED,
                [CHANGED],
            )
        else:
            standing.entry, standing.holds = entry, open_holds(entry, standing.record, points)
            unmarked = any(mark.score is None for mark in entry.marks.values())
            standing.status = Status.AWAITING if unmarked or standing.holds else Status.GRADED
            reasons = [HELD + why for why in dict.fromkeys(standing.holds.values())]
            standing.problems = [*standing.record.problems, *reasons]
            if student in handed_in:
                lateness.apply(standing, entry, folders[student], extensions.of(standing))
        if match.doubt:
            standing.problems.append(f"whose work is it? {match.doubt}")
        return standing

    everyone = [standing_of(student) for student in folders]
    everyone += absentees(course, everyone, matcher, book.names)
    extensions.remark_on(everyone)
    return sorted(everyone, key=lambda each: each.student)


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
