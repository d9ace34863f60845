"""Moodle: folders named NAME_ID_assignsubmission_file, and the offline grading worksheet.

A worksheet's headings are in the site's language, so columns are also known by what they hold.
"""

import html
import re
from collections import Counter
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, Parts, composed, explains
from evalcourse.lms.sheets import Rows, column_named, heading, number_in, read_template, spare_id_in
from evalcourse.lms.systems.system import CannotReturn, Page, System
from evalcourse.lms.templates import Sheet, maximum_in, respelt
from evalcourse.lms.times import time_in
from evalcourse.marks.matching import Account
from evalcourse.marks.roster import EMAIL, NUMBER, PARTICIPANT, Attempt, Member, Timing, safe_name

_FOLDER = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,20}))?_assignsubmission_[a-z]+(?:_(?P<file>.*)|$)"
)
NO_GROUP = "0"  # Moodle's own id for the one submission of all who are in no group
_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")
_HEADINGS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_GROUP = "group gruppe groupe grupo gruppo groep grupa grupp ryhmä skupina группа 小组 グループ"
_LATE = re.compile(r"((?:\d+ (?:year|day|hour|min|sec)s? ){1,2})late")
_ATTEMPTS = {"reopened": Attempt.REOPENED, "draft (not submitted)": Attempt.DRAFT}
_MARKUP = re.compile(r"<br>|&#?\w+;|(?P<bare>[<>&])")
_LIKE_A_TIME = re.compile(r"\d{4}.*\d\d")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


def _owner(parts: Parts) -> Owner | None:
    for place, part in enumerate(parts):
        if found := _FOLDER.match(part[:255]):
            name = "" if found["name"] == "Participant" else composed(found["name"])  # anonymous
            file = tuple(filter(None, (found["file"], *parts[place + 1 :])))
            return Owner(found["id"] or NO_GROUP, name, lasting=False, file=file or (part,))
    return None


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


class _Worksheet:
    def __init__(self, rows: Rows) -> None:
        self.header = rows[0] = respelt(rows[0], _HEADINGS)
        self.in_english = "Identifier" in self.header
        key = column_named(self.header, "identifier") or 0
        found = ((_PARTICIPANT.fullmatch(row[key]), row) for row in rows[1:])
        self.people = [(each[1], row) for each, row in found if each]
        self.grade = column_named(self.header, "grade")
        self.maximum = column_named(self.header, "maximum grade")
        if self.grade is None:
            # The maximum is the same in every row, and Moodle puts the grade just before it.
            numbers = [{number_in(c or "0") for c in self.cells(n)} for n in range(len(rows[0]))]
            even = [n for n in range(2, len(numbers)) if len(numbers[n]) == 1 and all(numbers[n])]
            self.maximum = max((n for n in even if None not in numbers[n - 1]), default=None)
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
            if dates[-1] < (self.grade or 0) and all(
                _holds_times(self.cells(n) - {""}) for n in dates
            ):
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
        return sheet


class Moodle(System):
    name, id_kind = "Moodle", PARTICIPANT
    list_name = "a Moodle grading worksheet: it has no Identifier column"
    how_to_import = (
        "On the assignment's Submissions tab, choose Actions, then Upload grading worksheet, "
        "before you upload any feedback zip. If Moodle's grades or feedback have changed since you "
        "downloaded the worksheet, tick "
        '"Allow updating records that have been modified more recently".'
    )
    how_to_return = (
        "Upload the worksheet from `evalcourse export` first. Then, on the assignment's "
        "Submissions tab, choose Actions, then Upload feedback files in a zip."
    )
    takes_extra_credit = False  # it skips a grade above the maximum

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None] | None:
        paths = [upload.parts for upload in uploads]
        owners = [_owner(parts) for parts in paths]
        return owners if explains(owners, paths) else None

    def shared_by_strangers(self, account: Account) -> str:
        shared = "all who are in no group share this one submission, and its score"
        return shared if account.id == NO_GROUP else ""

    def as_html(self, comment: str) -> str:
        """Moodle writes a comment out as plain text, but reads it back as HTML."""
        return _MARKUP.sub(lambda m: html.escape(m[0]) if m["bare"] else m[0], comment)

    def is_header(self, rows: Rows) -> bool:
        cells = [[cell for cell in row if cell.strip()] for row in rows]
        below = len(cells) > 1 and _PARTICIPANT.fullmatch(cells[1][0])
        return len(cells[0]) > 2 and ("identifier" in map(heading, cells[0]) or bool(below))

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        worksheet = _Worksheet(rows)
        # Any list whose first cells are like "s123" passes for a worksheet until here.
        return worksheet.members() if worksheet.in_english or worksheet.times else []

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        return _Worksheet(rows).sheet(rows, blueprint.max_score)

    def new_sheet(self, members: list[Member], max_score: float, title: str) -> Sheet:
        raise CourseError("Moodle needs its grading worksheet: download it and pass --template.")

    def feedback_files(self, page: Page, by_member: bool) -> dict[str, bytes]:
        """Moodle reads the id after the first underscore: for group work, the group's id.

        Some older versions take it for a participant's id even then, and need `by_member`.
        """
        folders = [(page.account.name, page.account.id)]
        if by_member:
            if not page.match.lines:
                raise CannotReturn("its members are not known; read the worksheet with `roster`")
            names = {person.id: person.name for person in page.match.people}
            folders = [(names.get(line.person, ""), line.participant) for line in page.match.lines]
        elif page.account.id == NO_GROUP:
            raise CannotReturn("Moodle takes no file for those in no group; attach it by hand")
        files = {}
        for name, number in folders:
            label = safe_name(name).replace("_", " ") or "Participant"
            files[f"{label}_{number}_assignsubmission_file/{page.file_name}"] = page.html
        return files

    def warnings(self, pages: list[Page], by_member: bool) -> list[str]:
        groups = [page for page in pages if page.match.group]
        owner_of = {line.participant: page for page in groups for line in page.match.lines}
        if all(owner_of.get(page.account.id, page) is page for page in groups):
            return []
        return [
            "Some groups have the same ids as participants in other groups. Before you confirm, "
            "check that Moodle's preview pairs each file with the right students. If it does not, "
            f"write the zip again {'without' if by_member else 'with'} --by-member."
        ]


def moodle_sheet(path: Path, max_score: float) -> Sheet:
    rows, separator = read_template(path, Moodle().is_header, Moodle.list_name)
    sheet = _Worksheet(rows).sheet(rows, max_score)
    sheet.separator = separator
    return sheet
