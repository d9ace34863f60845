"""Where each student stands in a unit: the gradebook, the records and the late policy together."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from evalcourse.course import Course
from evalcourse.gradebook import Entry, UnitBook
from evalcourse.grading.blueprint import Blueprint
from evalcourse.master import SILENT
from evalcourse.records import Origin, Record, master_digest, submission_digest, timestamp_in
from evalcourse.release import register_if_changed
from evalcourse.settings import DAY, LatePolicy

GRADED, AWAITING = "graded", "awaiting-manual-grading"
MISSING, UNGRADED, UNREADABLE, STALE = "missing", "not-graded", "unreadable", "stale"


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


class Lateness:
    """course.toml's policy, or else whichever late-submission plug-in nbgrader is set to use."""

    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        if blueprint.unit in course.settings.due:
            book.assignment.duedate = course.settings.due[blueprint.unit]
        self.due: datetime | None = book.assignment.duedate
        self.policy, self.max_score = course.settings.late, blueprint.max_score
        self.nbgrader = AssignLatePenalties(config=course.config, log=SILENT)
        self.nbgrader.init_plugin()

    def seconds(self, entry: Entry, timestamp: datetime | None, flagged: bool) -> float:
        extension = (entry.extension or timedelta()).total_seconds()
        if timestamp and self.due:
            return max(0, (timestamp - self.due).total_seconds() - extension)
        return max(0, flagged * (self.policy or LatePolicy()).flagged_days * DAY - extension)

    def penalty(self, student: str, entry: Entry, seconds: float) -> float | None:
        if not seconds:
            return None
        if self.policy:
            penalty = self.policy.penalty(seconds, self.max_score)
        else:
            penalty = self.nbgrader.plugin_inst.late_submission_penalty(
                student, entry.total, seconds
            )
        return None if penalty is None else max(0, min(penalty, entry.total))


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
            origin, record = (
                Origin.read(folder),
                Record.read(course.folder("autograded", unit, student)),
            )
            name = origin.name or book.names.get(student, "")
            standing = Standing(student, name, MISSING, record or Record(), late=origin.late)
            if student not in handed_in and not entry:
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
                    apply_lateness(standing, entry)
            return standing

        def apply_lateness(standing: Standing, entry: Entry) -> None:
            try:
                timestamp = timestamp_in(course.folder("submitted", unit, standing.student))
            except ValueError:
                timestamp = None
                standing.problems.append("timestamp.txt holds no time, so it was ignored")
            seconds = lateness.seconds(entry, timestamp, standing.late)
            standing.late = seconds > 0
            book.set_lateness(entry, timestamp, lateness.penalty(standing.student, entry, seconds))

        everyone = [standing_of(student) for student in sorted(handed_in | set(book.names))]
        book.commit()
    return everyone
