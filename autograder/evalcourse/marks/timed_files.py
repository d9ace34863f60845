"""Which files an LMS's time or late flag was about. It counts for those files and no others.

Moodle gives the files in one download and their times in another, in either order. So a time goes
to the files that have none, and a later time waits for the next `collect`.
"""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Self

from evalcourse.course.digests import digest_of
from evalcourse.course.folder import Course
from evalcourse.course.settings import in_utc
from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from evalcourse.marks.matching import Matcher, accounts_in
from evalcourse.marks.records import submitted_files
from evalcourse.marks.roster import Attempt, Line, Roster, Timing

TIMED_FILES = ".timed-files.json"  # in submitted/STUDENT/UNIT/; the grader passes over hidden names
FURTHEST_ZONE = timedelta(hours=14)


def digests_in(folder: Path) -> dict[str, str]:
    return {name: digest_of({"": path})[:16] for name, path in submitted_files(folder).items()}


def differing(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return sorted({name for name, _ in before.items() ^ after.items()})


def latest_timing(lines: list[Line]) -> Timing:
    """Each member of a group has a row for the same submission."""
    return max((line.timing for line in lines), key=lambda each: each.stamp, default=Timing())


@dataclass
class TimedFiles:
    files: dict[str, str]  # name: digest, as the LMS last gave them
    collected: str = ""  # when they first came, in UTC
    changed: list[str] = field(default_factory=list)  # since the files before these
    participants: list[str] = field(default_factory=list)  # whose rows the times are from
    times: list[Timing] = field(default_factory=list)  # of these files; more than one is a doubt
    newer: Timing | None = None  # of work that has not been collected
    past: list[str] = field(default_factory=list)  # of earlier files, or of no file

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            data = json.loads((folder / TIMED_FILES).read_bytes())
            times = [Timing(**each) for each in data["times"]]
            newer = data["newer"] and Timing(**data["newer"])
            return cls(**data | {"times": times, "newer": newer})
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise CourseError(
                f"{folder / TIMED_FILES} is damaged. Restore it, or delete it and collect again."
            ) from None

    def write(self, folder: Path) -> None:
        write_atomically(folder / TIMED_FILES, json.dumps(asdict(self), ensure_ascii=False))

    def take_download(self, files: dict[str, str]) -> None:
        """Note the files that a download has given. New ones lose the earlier files' times."""
        if files != self.files or not self.collected:
            self.collected = _now().isoformat()
        if files != self.files:
            self.past += [each.stamp for each in self.times]
            self.changed = differing(self.files, files) if self.times else self.changed
            self.files, self.times = files, []
        if self.newer:
            self.times, self.newer = [*self.times, self.newer], None

    def take_worksheet_rows(self, lines: list[Line], zone: tzinfo) -> None:
        """Note the time in the submission's rows. The same rows again change nothing."""
        participants = [line.participant for line in lines if line.participant]
        if participants and set(participants).isdisjoint(self.participants):
            # Any times so far were another student's, or from another assignment's worksheet.
            self.participants, self.times, self.newer, self.past = participants, [], None, []
        timing, known = latest_timing(lines), [each.stamp for each in self.times]
        if not timing.stamp or timing.stamp in self.past:
            return
        if timing.attempt == Attempt.REOPENED:
            # A worksheet that was stored without its statuses may have given it to the files.
            self.times = [each for each in self.times if each.stamp != timing.stamp]
            self.past.append(timing.stamp)
        elif timing.attempt == Attempt.OTHER:
            self.past += [] if timing.stamp in known else [timing.stamp]
        elif timing.stamp in known:
            self.times[known.index(timing.stamp)] = timing  # an extension changes its lateness
        elif any(timing.time < each.time for each in self.times):
            return  # it is older, or a spreadsheet has made it unreadable
        elif timing.time and self.times and not self.times[-1].time:
            self.times, self.newer = [timing], None  # at last it can be read
        elif self.times or self._was_collected_before(timing, zone):
            self.newer = timing
        else:
            self.times = [timing]

    def _was_collected_before(self, timing: Timing, zone: tzinfo) -> bool:
        """Did we already have these files at that time?"""
        if not self.collected or not timing.time:
            return False
        time = in_utc(datetime.fromisoformat(timing.time), zone, later=False)
        slack = FURTHEST_ZONE if zone is UTC else timedelta(0)  # UTC may mean that none is set
        return datetime.fromisoformat(self.collected) + slack < time <= _now() + slack


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def keep_times(course: Course, roster: Roster, unit: str) -> None:
    """Store the worksheet's times with the files, before the worksheet or the files change."""
    if not (listing := roster.listing(unit)) or not listing.is_worksheet:
        return
    for student, match in Matcher(roster, unit).all(accounts_in(course, unit)).items():
        if match.lines:
            folder = course.folder("submitted", unit, student)
            timed = TimedFiles.read(folder) or TimedFiles(digests_in(folder))
            before = asdict(timed)
            timed.take_worksheet_rows(match.lines, course.settings.zone)
            if asdict(timed) != before:
                timed.write(folder)
