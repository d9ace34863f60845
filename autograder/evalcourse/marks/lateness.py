"""Due dates and late penalties: worked out on every reading, saved by `grade`."""

from datetime import datetime
from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import SILENT
from evalcourse.course.settings import DAY, in_utc
from evalcourse.files import write_atomically
from evalcourse.marks.gradebook import Entry, UnitBook
from evalcourse.marks.records import Origin, timestamp_in
from evalcourse.marks.roster import LASTING, Timing
from evalcourse.marks.standing import Standing


class Lateness:
    """course.toml's policy, or else whichever late-submission plug-in nbgrader is set to use."""

    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        self.book, self.max_score = book, blueprint.max_score
        # It tells a date that was copied from course.toml from one that was set in formgrader.
        self.note = course.root / course.layout.autograded_directory / f".{blueprint.unit}.due"
        self.configured = course.settings.due.get(blueprint.unit)
        self.due = self.configured or self._formgraders_date()
        self.policy, self.zone = course.settings.late, course.settings.zone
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
        timings = [line.timing for line in standing.match.lines] or [Timing()]
        entry.timestamp = self._handed_in_at(standing, folder, timings)
        # A group has until the last of its members' due dates.
        dates = [self.due, *(self._in_utc(each.due, later=True) for each in timings)]
        due = max(filter(None, dates), default=None)
        if entry.timestamp and self.due and due:
            seconds = (entry.timestamp - due).total_seconds()
        elif standing.late:
            seconds = self.policy.flagged_days * DAY
        else:
            seconds = min(each.seconds_late for each in timings)
            in_worksheet = any(line.participant for line in standing.match.lines)
            if self.due and in_worksheet and not seconds:
                standing.problems.append("the worksheet has no time for it; read a fresh one")
        if (days := self._extension(standing)) is not None:
            seconds -= days * DAY
        elif entry.extension:
            seconds -= entry.extension.total_seconds()
        standing.late = seconds > 60 * self.policy.grace_minutes
        entry.penalty = (
            self._penalty(standing.student, entry.total, seconds) if standing.late else None
        )

    def _in_utc(self, time: str, later: bool = False) -> datetime | None:
        """Of a time that occurs twice as the clocks change, students get the kinder reading."""
        try:
            return in_utc(datetime.fromisoformat(time), self.zone, later)
        except (ValueError, OverflowError):
            return None

    def _handed_in_at(
        self, standing: Standing, folder: Path, timings: list[Timing]
    ) -> datetime | None:
        """timestamp.txt comes first, so that the instructor can correct what the LMS said."""
        try:
            if timestamp := timestamp_in(folder):
                return timestamp
        except ValueError:
            standing.problems.append("timestamp.txt holds no time, so it was ignored")
        return self._in_utc(Origin.read(folder).time or max(each.time for each in timings))

    def _extension(self, standing: Standing) -> float | None:
        """In days. course.toml may name a student by any of their ids."""
        ids = {standing.student}
        for person in standing.match.people:
            ids |= {person.id, *(value for kind, value in person.ids if kind in LASTING)}
        return max((self.extensions[each] for each in ids if each in self.extensions), default=None)

    def _penalty(self, student: str, total: float, seconds: float) -> float | None:
        if self.policy.percent_per_day is None:
            penalty = self.nbgrader.plugin_inst.late_submission_penalty(student, total, seconds)
        else:
            penalty = self.policy.penalty(seconds, self.max_score)
        return None if penalty is None else max(0, min(penalty, total))
