"""Due dates and late penalties: worked out on every reading, saved by `grade`."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader.preprocessors import AssignLatePenalties

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import SILENT
from evalcourse.course.settings import DAY, in_utc
from evalcourse.files import write_atomically
from evalcourse.marks.gradebook import Entry, UnitBook
from evalcourse.marks.records import TIMESTAMP, Origin, timestamp_in
from evalcourse.marks.roster import (
    ANONYMOUS,
    BRIGHTSPACE,
    CANVAS,
    LOGIN,
    PARTICIPANT,
    Attempt,
    Timing,
)
from evalcourse.marks.standing import Standing, Status
from evalcourse.marks.timed_files import TimedFiles, differing, digests_in, latest_timing
from nlpeval.text import counted

FRESH_WORKSHEET = "give a fresh worksheet to `evalcourse roster`"
SET_BY_HAND = f"write the time in its {TIMESTAMP}"


class Reading(NamedTuple):
    """One account of how late some work is, before any extension."""

    seconds: float = 0
    source: str = ""
    time: datetime | None = None


class Evidence(NamedTuple):
    readings: list[Reading]
    doubt: str = ""  # why there is more than one


def _unknown(why: str, remedy: str = "") -> Evidence:
    """Evidence that allows anything from on time to a year late."""
    remedies = ", or ".join(filter(None, (remedy, SET_BY_HAND)))
    return Evidence([Reading(), Reading(365 * DAY)], f"{why}; {remedies}")


def _duration(seconds: float) -> str:
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    amounts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(counted(amount, unit) for unit, amount in amounts.items() if amount)


def _time_in_words(timing: Timing) -> str:
    return timing.time[:16].replace("T", " ") or timing.unreadable


class Lateness:
    """course.toml's policy, or else whichever late-submission plug-in nbgrader is set to use."""

    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        self.book, self.max_score = book, blueprint.max_score
        # It tells a date that was copied from course.toml from one that was set in formgrader.
        self.note = course.unit_note(blueprint.unit, "due")
        self.configured = course.settings.due.get(blueprint.unit)
        self.due = self.configured or self._formgraders_date()
        self.policy, self.zone = course.settings.late, course.settings.zone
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

    def apply(self, standing: Standing, entry: Entry, folder: Path, days: float | None) -> None:
        """Work has no score while a doubt about its time could change the penalty."""
        try:
            by_hand = timestamp_in(folder)
        except ValueError:
            by_hand = None
            standing.remark(f"{TIMESTAMP} holds no time, so it was ignored")
        timed = TimedFiles.read(folder)
        if any(line.participant for line in standing.match.lines):
            timed = timed or TimedFiles(digests_in(folder))
            timed.take_worksheet_rows(standing.match.lines, self.zone)
        readings, doubt = self._evidence(standing, folder, timed, by_hand)

        if days is None:
            days = entry.extension.total_seconds() / DAY if entry.extension else 0
        lateness = [each.seconds - days * DAY for each in readings]
        lateness = [each if each > 60 * self.policy.grace_minutes else 0 for each in lateness]
        penalties = [s and self._penalty(standing.student, entry.total, s) for s in lateness]
        standing.late, entry.timestamp = bool(lateness[0]), by_hand or readings[0].time
        entry.penalty = penalties[0] if standing.late else None
        if readings[0].source:
            how_late = f"{_duration(lateness[0])} late" if standing.late else "On time"
            extension = f", after an extension of {_duration(days * DAY)}" if days else ""
            standing.lateness = f"{how_late}{extension}, by {readings[0].source}."

        if latest_timing(standing.match.lines).attempt == Attempt.DRAFT:
            standing.remark("Moodle has it as a draft that was not submitted")
        if timed and timed.newer:
            standing.remark(f"Moodle has newer work, of {_time_in_words(timed.newer)}; collect it")
            standing.status = standing.status if by_hand else Status.AWAITING
        elif len({each or 0 for each in penalties}) > 1:
            needs_date = "" if self.due else ", with a due date in course.toml"
            standing.remark(f"it may be late: {doubt}{needs_date}")
            standing.status, standing.lateness = Status.AWAITING, f"Not known: {doubt}."

    def _evidence(
        self, standing: Standing, folder: Path, timed: TimedFiles | None, by_hand: datetime | None
    ) -> Evidence:
        """timestamp.txt comes first, so that the instructor can correct what the LMS said."""
        kind, lines, origin = standing.account.kind, standing.match.lines, Origin.read(folder)
        own = {line.timing.due: self._in_utc(line.timing.due, later=True) for line in lines}
        # A group has until the last of its members' due dates.
        due = max(filter(None, (self.due, *own.values())), default=None)
        if by_hand and due:
            return Evidence([self._reading(by_hand, due, TIMESTAMP)])
        from_moodle = kind == PARTICIPANT or any(line.participant for line in lines)
        is_flagged = origin.late or kind in (CANVAS, ANONYMOUS)
        if not (due or from_moodle or is_flagged):
            return Evidence([Reading(time=self._in_utc(origin.time))])
        if timed and (names := differing(timed.files, digests_in(folder))):
            return _unknown(f"{', '.join(names)} changed after the submission's time was given")
        if due and (time := self._in_utc(origin.time)):
            return Evidence([self._reading(time, due, "the time in the download")])
        if is_flagged:
            flag = Reading(self.policy.flagged_days * DAY, "Canvas's late flag and flagged_days")
            return Evidence([flag if origin.late else Reading(0, "Canvas, which did not flag it")])
        if from_moodle:
            unreadable = next((text for text, date in own.items() if text and not date), "")
            return self._by_worksheet(timed, latest_timing(lines), due, unreadable)
        if kind in (LOGIN, BRIGHTSPACE):
            return _unknown("the time in the download cannot be read")
        return Evidence([Reading()])

    def _by_worksheet(
        self, timed: TimedFiles | None, row: Timing, due: datetime | None, unreadable_due: str
    ) -> Evidence:
        if not timed or not timed.times:
            if row.attempt == Attempt.REOPENED:
                return _unknown("it was reopened, and the worksheet gives only the time of that")
            if row.attempt == Attempt.OTHER:
                return _unknown("its status in the worksheet is not that of submitted work")
            if timed and timed.changed:
                why = f"{', '.join(timed.changed)} changed after the worksheet's time"
                return _unknown(why, FRESH_WORKSHEET)
            return _unknown("no worksheet has given its time", FRESH_WORKSHEET)
        readings = []
        for timing in timed.times:
            time = self._in_utc(timing.time)
            if time and due and (not unreadable_due or time <= due):
                readings.append(self._reading(time, due, "Moodle's worksheet"))
            elif timing.seconds_late is not None:
                source = "the status in Moodle's worksheet"
                readings.append(Reading(timing.seconds_late, source, time))
            elif due:
                return _unknown(f"the date {timing.unreadable or unreadable_due!r} cannot be read")
            else:
                readings.append(Reading(time=time))
        times = " and ".join(map(_time_in_words, timed.times))
        return Evidence(readings, f"Moodle has given {times} for the same files; {SET_BY_HAND}")

    def _reading(self, time: datetime, due: datetime, source: str) -> Reading:
        with suppress(OverflowError):
            at, by = (each.replace(tzinfo=UTC).astimezone(self.zone) for each in (time, due))
            source += f": handed in {at:%Y-%m-%d %H:%M}, due {by:%Y-%m-%d %H:%M %Z}"
        return Reading((time - due).total_seconds(), source, time)

    def _in_utc(self, time: str, later: bool = False) -> datetime | None:
        """Of a time that occurs twice as the clocks change, students get the kinder reading."""
        try:
            return in_utc(datetime.fromisoformat(time), self.zone, later)
        except (ValueError, OverflowError):
            return None

    def _penalty(self, student: str, total: float, seconds: float) -> float | None:
        if self.policy.percent_per_day is None:
            penalty = self.nbgrader.plugin_inst.late_submission_penalty(student, total, seconds)
        else:
            penalty = self.policy.penalty(seconds, self.max_score)
        return None if penalty is None else max(0, min(penalty, total))
