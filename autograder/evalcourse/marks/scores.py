"""The one place that works out each student's status and score. Every output reads it."""

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.freshness import Freshness
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.holds import open_holds
from evalcourse.marks.lateness import Lateness
from evalcourse.marks.matching import ONE_UNIT_ID, Matcher, account_of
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
                lateness.apply(standing, entry, folders[student])
        if match.doubt:
            standing.problems.append(f"whose work is it? {match.doubt}")
        return standing

    everyone = [standing_of(student) for student in folders]
    everyone += _absentees(course, everyone, matcher, book.names, set(lateness.extensions))
    return sorted(everyone, key=lambda each: each.student)


def _absentees(
    course: Course,
    present: list[Standing],
    matcher: Matcher,
    in_gradebook: dict[str, str],
    extended: set[str],
) -> list[Standing]:
    index, submitted = matcher.index, course.root / course.layout.submitted_directory
    accounted = {p.id for each in present for p in each.match.people + each.match.candidates}
    absent = [Standing.without_work(p) for p in index.people.values() if p.id not in accounted]

    def is_a_student(name: str) -> bool:
        """As opposed to a group, or an id that one download gave to somebody."""
        return not (submitted / name / ("" if index.people else ONE_UNIT_ID)).exists()

    others = {*filter(is_a_student, in_gradebook), *extended} - {each.student for each in present}
    absent += [
        Standing(each, in_gradebook.get(each, ""), Status.MISSING, Record())
        for each in others
        if not index.known_as(each)
    ]
    extended |= {person.id for each in extended for person in index.known_as(each)}
    for each in absent:
        if each.student in extended:  # the id may be mistyped
            each.problems = ["has an extension in course.toml, but handed nothing in"]
    return absent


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
