"""The one place that works out each student's status and score. Every output reads it."""

from collections.abc import Collection

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.absentees import absentees
from evalcourse.marks.extensions import Extensions
from evalcourse.marks.freshness import Freshness
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.history import Scored
from evalcourse.marks.intake import Intake
from evalcourse.marks.lateness import Lateness
from evalcourse.marks.matching import Matcher, account_of
from evalcourse.marks.records import Origin, Record
from evalcourse.marks.roster import Roster
from evalcourse.marks.standing import HELD, Standing, Status


def standings(
    course: Course,
    blueprint: Blueprint,
    roster: Roster | None = None,
    only: Collection[str] | None = None,
) -> list[Standing]:
    """One for each submission, and one for each student with none. `saving` stores what it finds.

    With `only`, just the submissions that are in those folders, or that belong to those students.
    """
    unit, points = blueprint.unit, blueprint.points
    freshness, handed_in = Freshness(course, blueprint), set(course.students(unit))
    matcher = Matcher(roster or Roster.read(course.root), unit)
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint, marks=False)
        lateness = Lateness(course, blueprint, book)
        students = sorted({*handed_in, *book.entries})
        folders = {each: course.folder("submitted", unit, each) for each in students}
        origins = {student: Origin.read(folder) for student, folder in folders.items()}
        accounts = {each: account_of(course, unit, each, origins[each]) for each in students}
        matches = matcher.all(accounts)
        if only is not None:
            named = {*only}
            people = {p.id for each in named - folders.keys() for p in matcher.index.known_as(each)}
            students = [
                each
                for each in students
                if each in named or any(person.id in people for person in matches[each].people)
            ]
        book.read_marks(students)
    intake = Intake(course, blueprint, book.points)
    extensions = Extensions(course, unit, matcher.index, {*folders, *book.names})

    def standing_of(student: str) -> Standing:
        entry, origin, match = book.entries.get(student), origins[student], matches[student]
        record = Record.read(course.folder("autograded", unit, student))
        listed_name = match.group or (match.people[0].name if match.people else "")
        name = listed_name or origin.name or book.names.get(student, "")
        standing = Standing(student, name, Status.UNGRADED, record or Record(), late=origin.late)
        standing.match, standing.sender, standing.stored = match, accounts[student], entry
        changed = student in handed_in and not freshness.is_current(student, record, entry)
        failed = record and record.failure and not changed
        has_every_cell = entry is not None and entry.marks.keys() == points.keys()
        current = has_every_cell and not (failed or changed)
        if entry:
            standing.ledger, standing.ruling = intake.bring_up_to_date(
                student, entry, record, current
            )
        if failed:
            standing.status = Status.STALE if entry else Status.UNREADABLE
            note = "; the earlier score is stale" if entry else ""
            standing.problems = [standing.record.failure + note]
        elif not (current and standing.ruling):
            standing.status = Status.STALE if entry else Status.UNGRADED
            standing.problems = [freshness.why_stale(student, record, entry)]
            standing.needs_grading = True
        else:
            entry = standing.entry = standing.ruling.to_show()
            standing.holds = standing.ruling.holds
            waiting = any(mark.waiting for mark in entry.marks.values())
            standing.status = Status.AWAITING if waiting else Status.GRADED
            reasons = [HELD + why for why in dict.fromkeys(standing.holds.values())]
            standing.problems = [*standing.record.problems, *reasons]
            if student in handed_in:
                lateness.apply(standing, entry, folders[student], extensions.of(standing))
        if match.doubt:
            standing.problems.append(f"whose work is it? {match.doubt}")
        _note_score(standing)
        return standing

    everyone = [standing_of(student) for student in students]
    if only is None:
        everyone += absentees(course, everyone, matcher, book.names)
    extensions.remark_on(everyone)
    return sorted(everyone, key=lambda each: each.student)


def _note_score(standing: Standing) -> None:
    """Out-of-date marks are noted too, so that a regrade can say what it changed."""
    if standing.ledger and standing.ruling:
        entry = standing.entry or standing.ruling.entry
        scored = Scored(
            status=standing.status,
            score=round(entry.after_penalty, 9),
            out_of=sum(standing.ledger.grading.points.values()),
            penalty=entry.penalty,
            held=[*dict.fromkeys(standing.ruling.holds.values())],
        )
        standing.ledger.add_if_new(scored)
