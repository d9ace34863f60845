"""Moodle's offline grading worksheet.

Its headings are in the site's language, so columns are also known by what they hold.
"""

import re
from collections import Counter

from evalcourse.errors import CourseError
from evalcourse.lms.sheets import Rows, column_named, heading, number_in, spare_id_in
from evalcourse.lms.templates import Sheet, maximum_in, respelt
from evalcourse.lms.times import time_in
from evalcourse.marks.roster import EMAIL, NUMBER, PARTICIPANT, Attempt, Member, Timing

IDENTIFIER = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")
_HEADINGS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_GROUP = "group gruppe groupe grupo gruppo groep grupa grupp ryhmä skupina группа 小组 グループ"
_LATE = re.compile(r"((?:\d+ (?:year|day|hour|min|sec)s? ){1,2})late")
_ATTEMPTS = {"reopened": Attempt.REOPENED, "draft (not submitted)": Attempt.DRAFT}
_LIKE_A_TIME = re.compile(r"\d{4}.*\d\d")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


def _iso(text: str) -> str:
    return moment.isoformat() if (moment := time_in(text)) else ""


def _seconds_late(status: str) -> int:
    late = _LATE.search(status.casefold())
    amounts = re.findall(r"(\d+) (year|day|hour|min|sec)", late[1] if late else "")
    return sum(int(number) * _SECONDS[unit] for number, unit in amounts)


def _state_in(status: str) -> str:
    return heading(status.partition(" - ")[0])


def _holds_times(cells: set[str]) -> bool:
    return all(cell == "-" or (len(cell) < 80 and _LIKE_A_TIME.search(cell)) for cell in cells)


class Worksheet:
    def __init__(self, rows: Rows) -> None:
        self.header = rows[0] = respelt(rows[0], _HEADINGS)
        self.in_english = "Identifier" in self.header
        key = column_named(self.header, "identifier") or 0
        found = ((IDENTIFIER.fullmatch(row[key]), row) for row in rows[1:])
        self.people = [(each[1], row) for each, row in found if each]
        self.grade = column_named(self.header, "grade")
        self.maximum = column_named(self.header, "maximum grade")
        if self.grade is None:
            # The maximum is the same in every row, and Moodle puts the grade just before it.
            numbers = [{number_in(c or "0") for c in self.cells(n)} for n in range(len(rows[0]))]
            constant = [
                n for n in range(2, len(numbers)) if len(numbers[n]) == 1 and all(numbers[n])
            ]
            self.maximum = max((n for n in constant if None not in numbers[n - 1]), default=None)
            self.grade = self.maximum - 1 if self.maximum else None
        self.handed_in = column_named(self.header, "last modified (submission)")
        self.comments = column_named(self.header, "feedback comments")
        # After the maximum come the times of the submission and of the grade, then comments.
        later = range((self.maximum or len(self.header)) + 1, len(self.header))
        self.times = [n for n in later if _holds_times(self.cells(n))]
        if not self.in_english and len(self.times) == 2:
            self.handed_in = self.times[0]
            self.comments = self.times[1] + 1 if self.times[1] + 2 == len(self.header) else None
        self.status = column_named(self.header, "status")
        if self.status is None:
            dashed = [n for n in range(1, self.grade or 0) if all(" -" in c for c in self.cells(n))]
            self.status = next(iter(dashed), None)
        self.due = column_named(self.header, "due date")
        if self.due is None and self.status is not None and not self.in_english:
            # Where students have dates of their own, three follow the status: from, due, cut-off.
            dates = range(self.status + 1, self.status + 4)
            have_room = dates[-1] < (self.grade or 0)
            if have_room and all(_holds_times(self.cells(n) - {""}) for n in dates):
                self.due = dates[1]
        timed = [row for _, row in self.people if self._cell(row, self.handed_in).strip("-")]
        states = Counter(_state_in(self._cell(row, self.status)) for row in timed)
        self.usual_state = max(states, key=states.__getitem__, default="")

    def _cell(self, row: list[str], column: int | None) -> str:
        return "" if column is None else row[column].strip()

    def _timing(self, row: list[str]) -> Timing:
        status, time = self._cell(row, self.status), self._cell(row, self.handed_in).strip("- ")
        # The only date in a status, in any language, is the end of an extension.
        extension = next(filter(_LIKE_A_TIME.search, status.split(" - ")), "")
        due = extension or self._cell(row, self.due)
        attempt = _ATTEMPTS.get(_state_in(status), Attempt.SUBMITTED)
        if time and not self.in_english and _state_in(status) != self.usual_state:
            attempt = Attempt.OTHER
        return Timing(
            _iso(time),
            _iso(due) or due,
            _seconds_late(status) if self.in_english else None,
            "" if _iso(time) else time,
            attempt,
        )

    def cells(self, column: int) -> set[str]:
        return {row[column].strip() for _, row in self.people}

    def members(self) -> list[tuple[Member, list[str]]]:
        name, email = column_named(self.header, "full name"), None
        number = column_named(self.header, "id number")
        for column in reversed(range(len(self.header))):
            if all(re.fullmatch(r"[^\s@]+@[^\s@]+|", c) for c in self.cells(column)):
                email = column if any(self.cells(column)) else email
        # An anonymous worksheet has the status in place of the name, and that repeats.
        if not self.in_english and self.status != 1 and len(self.cells(1)) > len(self.people) / 2:
            name = 1
        group = column_named(self.header, *_GROUP.split())
        members = []
        for participant, row in self.people:
            cell = {None: ""} | {column: text.strip() for column, text in enumerate(row)}
            ids = {PARTICIPANT: participant, NUMBER: spare_id_in(cell[number]), EMAIL: cell[email]}
            known = {kind: value for kind, value in ids.items() if value}
            members.append((Member(known, cell[name], cell[group], self._timing(row)), row))
        return members

    def sheet(self, rows: Rows, max_score: float) -> Sheet:
        if self.grade is None or column_named(self.header, "scale") is not None:
            raise CourseError(
                "The worksheet needs a Grade and a Maximum Grade in points, not a scale."
            )
        sheet = Sheet(rows, self.grade, comment_column=self.comments)
        for member, row in self.members():
            if self.maximum is not None:
                max_score = maximum_in(row[self.maximum], self.header[self.maximum])
            sheet.add_members([(member, row)], max_score)
        can_change = column_named(self.header, "grade can be changed")
        if locked := [key for key, row in self.people if self._cell(row, can_change) == "No"]:
            sheet.notice += f" Moodle skips the locked grade of participant {', '.join(locked)}."
        return sheet
