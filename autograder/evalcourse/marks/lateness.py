"""Due dates and late penalties: worked out on every reading, saved by `grade`."""

from datetime import datetime
from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties

from evalcourse.authoring.master import SILENT
from evalcourse.course.folder import Course
from evalcourse.course.settings import DAY
from evalcourse.files import write_atomically
from evalcourse.grading.blueprint import Blueprint
from evalcourse.marks.gradebook import Entry, UnitBook
from evalcourse.marks.records import timestamp_in
from evalcourse.marks.standing import Standing


class Lateness:
    """course.toml's policy, or else whichever late-submission plug-in nbgrader is set to use."""

    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        self.book, self.max_score = book, blueprint.max_score
        # It tells a date that was copied from course.toml from one that was set in formgrader.
        self.note = course.root / course.layout.autograded_directory / f".{blueprint.unit}.due"
        self.configured = course.settings.due.get(blueprint.unit)
        self.due = self.configured or self._formgraders_date()
        self.policy = course.settings.late
        self.extensions = course.settings.extensions.get(blueprint.unit, {})
        self.nbgrader = AssignLatePenalties(config=course.config, log=SILENT)
        self.nbgrader.init_plugin()

    def _formgraders_date(self) -> datetime | None:
        due = self.book.assignment.duedate if self.book.assignment else None
        return None if self.note.is_file() and self.note.read_text() == str(due) else due

    def save_due_date(self) -> None:
        if self.book.assignment:
            self.book.assignment.duedate = self.due
        if self.configured:
            write_atomically(self.note, str(self.due))
        else:
            self.note.unlink(missing_ok=True)

    def apply(self, standing: Standing, entry: Entry, folder: Path) -> None:
        try:
            entry.timestamp = timestamp_in(folder)
        except ValueError:
            entry.timestamp = None
            standing.problems.append("timestamp.txt holds no time, so it was ignored")
        if entry.timestamp and self.due:
            seconds = (entry.timestamp - self.due).total_seconds()
        else:
            seconds = self.policy.flagged_days * DAY if standing.late else 0
        if standing.student in self.extensions:
            seconds -= self.extensions[standing.student] * DAY
        elif entry.extension:
            seconds -= entry.extension.total_seconds()
        standing.late = seconds > 60 * self.policy.grace_minutes
        entry.penalty = (
            self._penalty(standing.student, entry.total, seconds) if standing.late else None
        )

    def _penalty(self, student: str, total: float, seconds: float) -> float | None:
        if self.policy.percent_per_day is None:
            penalty = self.nbgrader.plugin_inst.late_submission_penalty(student, total, seconds)
        else:
            penalty = self.policy.penalty(seconds, self.max_score)
        return None if penalty is None else max(0, min(penalty, total))
