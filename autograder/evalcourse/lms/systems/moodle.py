"""Moodle: folders named NAME_ID_assignsubmission_file, and what goes back to it."""

import html
import re

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, Parts, composed, most_work_has_an_owner
from evalcourse.lms.sheets import Rows, heading
from evalcourse.lms.systems.moodle_worksheet import IDENTIFIER, Worksheet
from evalcourse.lms.systems.system import CannotReturn, Page, System
from evalcourse.lms.templates import Sheet
from evalcourse.marks.matching import Account
from evalcourse.marks.roster import PARTICIPANT, Member, safe_name

_FOLDER = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,20}))?_assignsubmission_[a-z]+(?:_(?P<file>.*)|$)"
)
NO_GROUP = "0"  # Moodle's own id for the one submission of all who are in no group
_MARKUP = re.compile(r"<br>|&#?\w+;|(?P<bare>[<>&])")


def _owner(parts: Parts) -> Owner | None:
    for place, part in enumerate(parts):
        if found := _FOLDER.match(part[:255]):
            name = "" if found["name"] == "Participant" else composed(found["name"])  # anonymous
            file = tuple(filter(None, (found["file"], *parts[place + 1 :])))
            return Owner(found["id"] or NO_GROUP, name, lasting=False, file=file or (part,))
    return None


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
        return owners if most_work_has_an_owner(owners, paths) else None

    def shared_by_strangers(self, account: Account) -> str:
        shared = "all who are in no group share this one submission, and its score"
        return shared if account.id == NO_GROUP else ""

    def as_html(self, comment: str) -> str:
        """Moodle writes a comment out as plain text, but reads it back as HTML."""
        return _MARKUP.sub(lambda m: html.escape(m[0]) if m["bare"] else m[0], comment)

    def is_header(self, rows: Rows) -> bool:
        cells = [[cell for cell in row if cell.strip()] for row in rows]
        below = len(cells) > 1 and IDENTIFIER.fullmatch(cells[1][0])
        return len(cells[0]) > 2 and ("identifier" in map(heading, cells[0]) or bool(below))

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        worksheet = Worksheet(rows)
        # Any list whose first cells are like "s123" passes for a worksheet until here.
        return worksheet.members() if worksheet.in_english or worksheet.times else []

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        return Worksheet(rows).sheet(rows, blueprint.max_score)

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
