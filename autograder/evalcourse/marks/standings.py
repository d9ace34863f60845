"""Where each student stands in a unit: the gradebook, the records and the late policy together."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties

from evalcourse.authoring.master import SILENT
from evalcourse.authoring.release import register_if_changed
from evalcourse.course.folder import Course
from evalcourse.course.settings import DAY
from evalcourse.files import write_atomically
from evalcourse.grading.blueprint import Blueprint
from evalcourse.marks.gradebook import Entry, UnitBook
from evalcourse.marks.records import Origin, Record, master_digest, submission_digest, timestamp_in

GRADED, AWAITING = "graded", "awaiting-manual-grading"
MISSING, UNGRADED, UNREADABLE, STALE = "missing", "not-graded", "unreadable", "stale"
# In submitted/STUDENT/: this id holds for one assignment, so it is not missing from the others.
ONE_UNIT_ID = ".one-unit-id"


@dataclass
class Standing:
    student: str
    name: str
    status: str
    record: Record
    entry: Entry | None = None  # only while its marks are for the present submission and master
    late: bool = False
    problems: list[str] = field(default_factory=list)

    @property
    def so_far(self) -> float | None:
        return max(0.0, self.entry.total - (self.entry.penalty or 0)) if self.entry else None

    @property
    def score(self) -> float | None:
        """Only a final score is a score."""
        return self.so_far if self.status == GRADED else None


def _due_date(course: Course, unit: str, book: UnitBook) -> datetime | None:
    """course.toml's date, copied into the gradebook; or else one that was set in formgrader."""
    note = course.root / course.layout.autograded_directory / f".{unit}.due"
    if due := course.settings.due.get(unit):
        book.assignment.duedate = due
        write_atomically(note, str(due))
    elif note.is_file():  # the date has been taken out of course.toml
        if note.read_text() == str(book.assignment.duedate):
            book.assignment.duedate = None
        note.unlink()
    return book.assignment.duedate


class Lateness:
    """course.toml's policy, or else whichever late-submission plug-in nbgrader is set to use."""

    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        self.book, self.max_score = book, blueprint.max_score
        self.due = _due_date(course, blueprint.unit, book)
        self.policy = course.settings.late
        self.extensions = course.settings.extensions.get(blueprint.unit, {})
        self.nbgrader = AssignLatePenalties(config=course.config, log=SILENT)
        self.nbgrader.init_plugin()

    def apply(self, standing: Standing, entry: Entry, folder: Path) -> None:
        try:
            timestamp = timestamp_in(folder)
        except ValueError:
            timestamp = None
            standing.problems.append("timestamp.txt holds no time, so it was ignored")
        if timestamp and self.due:
            seconds = (timestamp - self.due).total_seconds()
        else:
            seconds = standing.late * self.policy.flagged_days * DAY
        if standing.student in self.extensions:
            seconds -= self.extensions[standing.student] * DAY
        elif entry.extension:
            seconds -= entry.extension.total_seconds()
        standing.late = seconds > 60 * self.policy.grace_minutes
        penalty = self._penalty(standing.student, entry.total, seconds) if standing.late else None
        self.book.set_lateness(entry, timestamp, penalty)

    def _penalty(self, student: str, total: float, seconds: float) -> float | None:
        if self.policy.percent_per_day is None:
            penalty = self.nbgrader.plugin_inst.late_submission_penalty(student, total, seconds)
        else:
            penalty = self.policy.penalty(seconds, self.max_score)
        return None if penalty is None else max(0, min(penalty, total))


def standings(course: Course, blueprint: Blueprint) -> list[Standing]:
    """Everyone who handed in or is in the gradebook. Brings late penalties up to date on the way.

    A penalty depends on the score, which changes whenever a written answer is marked.
    """
    unit = blueprint.unit
    register_if_changed(course, blueprint)
    master, handed_in = master_digest(course, unit), set(course.students(unit))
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
            changed = (
                record
                and student in handed_in
                and ((record.submission, record.master) != (submission_digest(folder), master))
            )
            if changed or not (entry or (record and record.failure)):
                standing.status = STALE if entry else UNGRADED
                standing.problems = ["new or changed since the last `evalcourse grade`"]
            elif record and record.failure:
                standing.status = STALE if entry else UNREADABLE
                standing.problems = [record.failure + "; the earlier score is stale" * bool(entry)]
            elif entry:
                waiting = any(mark.score is None for mark in entry.marks.values())
                standing.status, standing.entry = AWAITING if waiting else GRADED, entry
                standing.problems = list(standing.record.problems)
                if student in handed_in:
                    lateness.apply(standing, entry, folder)
            return standing

        submitted = course.root / course.layout.submitted_directory
        lasting = {name for name in book.names if not (submitted / name / ONE_UNIT_ID).exists()}
        expected = {*handed_in, *book.entries, *lasting, *lateness.extensions}
        everyone = [standing_of(student) for student in sorted(expected)]
        book.commit()
    return everyone
