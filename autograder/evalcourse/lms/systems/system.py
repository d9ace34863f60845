"""What we need to know of an LMS. Each one is a subclass, in a file of its own."""

from dataclasses import dataclass
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner
from evalcourse.lms.sheets import Rows, read_template, write_rows
from evalcourse.lms.templates import Sheet
from evalcourse.marks.matching import Account, Match
from evalcourse.marks.records import Origin
from evalcourse.marks.roster import Member
from nlpeval.text import quoted


class CannotReturn(Exception):
    """The LMS would not deliver this page to its owner; the message says why."""


@dataclass
class Page:
    """One submission's feedback, and all that is known of where it came from."""

    html: bytes
    file_name: str
    student: str
    account: Account
    origin: Origin
    match: Match


class System:
    name: str
    id_kind: str  # of the id in a download's file names
    list_name: str  # what its class list is, and how a file that is not one differs
    how_to_import: str  # what to do with the exported grades
    how_to_return: str  # what to do with the feedback zip
    excused: tuple[str, ...] = ()  # grades that the export leaves alone, in lower case
    takes_extra_credit = True
    names_hold_times = False

    # Submissions in

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None] | None:
        """Each file's owner if its name tells; None if the download is not this system's."""
        raise NotImplementedError

    def kind_of(self, owner: Owner) -> str:
        return self.id_kind

    def supersedes(self, newer: Owner, older: Owner) -> bool:
        """Does the LMS say that one notebook of a download was sent to replace another?"""
        return newer.version > older.version > 0

    def shared_by_strangers(self, account: Account) -> str:
        """A warning, if several students hand in under this account without being a group."""
        return ""

    # The class list, and grades out

    def is_header(self, rows: Rows) -> bool:
        """Given a row and the next one: is it the header of this system's class list?"""
        raise NotImplementedError

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        raise NotImplementedError

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        """Where the unit's grades go in the class list."""
        raise NotImplementedError

    def read_sheet(self, path: Path, blueprint: Blueprint, title: str | None) -> Sheet:
        notes: list[str] = []
        rows, separator = read_template(path, self.is_header, self.list_name, notes)
        sheet = self.sheet(rows, blueprint, title)
        if names := sheet.names_without_id():
            notes.append(f"These rows have no id, and so get no grade: {quoted(names)}.")
        sheet.notice = " ".join([sheet.notice, *notes])
        sheet.separator = separator
        return sheet

    def new_sheet(self, members: list[Member], max_score: float, title: str) -> Sheet:
        """An import made without a template. An id of no known kind has the kind ""."""
        raise NotImplementedError

    def as_html(self, comment: str) -> str:
        """A comment of the template, as the import must have it for it to stay as it is."""
        return comment

    def save(self, sheet: Sheet, out: Path, decimal_commas: bool) -> None:
        """A spreadsheet's separator is undone, unless the numbers' decimal commas depend on it."""
        semicolons = decimal_commas and sheet.separator != ","
        if semicolons:
            sheet.notice += " It has decimal commas, so semicolons separate its columns."
        write_rows(out, sheet.rows, ";" if semicolons else ",")

    # Feedback back

    def feedback_files(self, page: Page, by_member: bool) -> dict[str, bytes]:
        """The page's entries in the zip. With `by_member`, a group's page goes to each member."""
        people = [person.id for person in page.match.people] or [page.student]
        return {f"{student}/{page.file_name}": page.html for student in people}

    def warnings(self, pages: list[Page], by_member: bool) -> list[str]:
        """What the instructor should check before uploading these."""
        return []
