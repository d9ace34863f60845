"""Canvas: a flat zip of NAME[_LATE]_USERID_ATTACHMENTID_FILE, and the gradebook's CSV export."""

import io
import re
import zipfile
from itertools import takewhile
from pathlib import PurePath
from statistics import median

from evalcourse.course.blueprint import Blueprint
from evalcourse.display import figure
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, composed, is_work, most_work_has_an_owner
from evalcourse.lms.page_as_notebook import as_notebook
from evalcourse.lms.sheets import Rows, as_text, column_named, heading, number_in
from evalcourse.lms.systems.system import CannotReturn, Page, System
from evalcourse.lms.templates import (
    NOT_PEOPLE,
    Sheet,
    grade_column,
    maximum_in,
    members_in,
    respelt,
)
from evalcourse.marks.roster import ANONYMOUS, CANVAS, EMAIL, LOGIN, NUMBER, Member

_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:(?P<attachment>\d{1,20})_)?(?P<file>.+)"
)
# A link, such as to Colab, or typed text. Neither has an attachment's id.
_NO_UPLOAD = re.compile(
    r"(?P<name>[^A-Z .-]*?)(?P<late>_?LATE|_late)?_(?P<id>[1-9]\d*)_(?P<file>(?:link|text)\.html)"
)
_TWO_IDS = re.compile(r"(?=(?:^|_)([1-9]\d*)_([1-9]\d*)_(.+))")
# A space, full stop or hyphen is not in a Canvas NAME, and two long numbers in a row are the ids.
_PAST_THE_NAME = re.compile(r"[ .-]|\d{3}_\d{3}")
_SENT_AGAIN = re.compile(r"(.*?)(?:-([1-9]\d?))?")  # hw, then hw-1, then hw-2
_ASSIGNMENT = re.compile(r"(.*\S)\s*\(\d+\)\s*")
_TOTAL = re.compile(r".*(current|final|override) (score|grade|points|status)")
_HEADINGS = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Section",
]


def _readings(file_name: str) -> list[Owner]:
    """NAME and FILE may hold numbers too, so a name can have several readings."""
    if found := _ANONYMOUS.match(file_name):
        version, file = int(found["attachment"] or 0), found["file"]
        return [
            Owner(found["id"], "", bool(found["late"]), version, False, file=(file,), reply_to=file)
        ]
    readings = []
    for found in _TWO_IDS.finditer(file_name):
        name, late = re.subn(r"(^LATE|_LATE|_late)$", "", file_name[: found.start()])
        user, attachment, file = found.groups()
        if name == name.lower() and not _PAST_THE_NAME.search(name):
            owner = Owner(
                user, composed(name), bool(late), int(attachment), file=(file,), reply_to=file
            )
            readings.append(owner)
    found = _NO_UPLOAD.fullmatch(file_name)
    if found and not _PAST_THE_NAME.search(file_name[: found.end("id")]):
        name, late = composed(found["name"]), bool(found["late"])
        readings.append(Owner(found["id"], name, late, file=(found["file"],)))
    return [each for each in readings if each.late] or readings


def _likeliest(readings: list[list[Owner]]) -> list[Owner | None]:
    """Each file's reading that is most like the rest of the download, unless two tie."""
    certain = [each[0] for each in readings if len(each) == 1]
    names = {owner.student: owner.name for owner in certain}

    def id_lengths(owner: Owner) -> tuple[int, int]:
        return len(owner.student), len(str(owner.version))

    usual = [median(column) for column in zip(*map(id_lengths, certain), strict=True)]

    def oddness(owner: Owner) -> tuple[bool, bool, float, bool]:
        """Ids in one download are about equally long; failing that, ids are the longer numbers."""
        gaps = [abs(mine - theirs) for mine, theirs in zip(id_lengths(owner), usual, strict=False)]
        unknown = names.get(owner.student) != owner.name
        id_is_anothers = unknown and owner.student in names
        gap = sum(gaps) if gaps else -min(id_lengths(owner))
        ids_look_swapped = 0 < owner.version < int(owner.student)  # files outnumber users
        return unknown, id_is_anothers, gap, ids_look_swapped

    def best(candidates: list[Owner]) -> Owner | None:
        ranked = sorted(candidates, key=oddness) if len(candidates) > 1 else candidates
        tied = len(ranked) > 1 and oddness(ranked[0]) == oddness(ranked[1])
        return ranked[0] if ranked and not tied else None

    return [best(candidates) for candidates in readings]


def _as_zip(page: Page) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(page.file_name), page.html)
    return buffer.getvalue()


class Canvas(System):
    name, id_kind, excused = "Canvas", CANVAS, ("ex", "excused")
    list_name = "a Canvas gradebook export: it has no Student and ID columns"
    how_to_import = "In Canvas's Gradebook, choose Import and give it this file."
    how_to_return = "On the assignment's page in Canvas, choose Re-Upload Submissions."

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None] | None:
        paths = [upload.parts for upload in uploads]
        # The zip is flat, but it may have been unpacked into a folder.
        folders = {parts[:-1] for parts in paths if is_work(parts)}
        top = min(folders, key=len, default=())
        if any(folder[: len(top)] != top for folder in folders):
            return None
        readings = [_readings(parts[-1][:255]) if parts[:-1] == top else [] for parts in paths]
        owners = _likeliest(readings)
        people = {(owner.student, owner.name) for owner in owners if owner}
        # In ann_2027_12_x and bob_2027_12_x the numbers are a date: Canvas gives an id one name.
        one_name_each = len(dict(people)) >= 0.75 * len(people)
        readable = most_work_has_an_owner([next(iter(each), None) for each in readings], paths)
        return owners if readable and one_name_each else None

    def kind_of(self, owner: Owner) -> str:
        return CANVAS if owner.lasting else ANONYMOUS

    def supersedes(self, newer: Owner, older: Owner) -> bool:
        """A download holds all the files of one attempt. Only Canvas's -1 shows a second try."""

        def title_and_number(owner: Owner) -> tuple[str, int]:
            found = _SENT_AGAIN.fullmatch(PurePath(owner.file[-1]).stem)
            return (found[1], int(found[2] or 0)) if found else (owner.file[-1], 0)

        (title, number), (old_title, old_number) = title_and_number(newer), title_and_number(older)
        return newer.version > older.version and title == old_title and number >= old_number

    def is_header(self, rows: Rows) -> bool:
        names = set(map(heading, rows[0]))
        gradebook = "id" in names and bool(names & {"student", "lastname"})
        return gradebook or "canvas user id" in names  # the second is a group set's export

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        columns = {
            CANVAS: column_named(rows[0], "canvas user id", "id"),
            LOGIN: column_named(rows[0], "sis login id", "login id"),
            NUMBER: column_named(rows[0], "sis user id", "user id"),
            EMAIL: column_named(rows[0], "email"),
        }
        return [
            each for each in members_in(rows, columns) if heading(each[0].name) not in NOT_PEOPLE
        ]

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        header = rows[0] = respelt(rows[0], _HEADINGS)
        fixed = {*_HEADINGS, "Root Account", "Notes"}
        titles = {n: found[1] for n, c in enumerate(header) if (found := _ASSIGNMENT.fullmatch(c))}
        titles = titles or {
            n: c for n, c in enumerate(header) if c not in fixed and not _TOTAL.match(heading(c))
        }
        sheet = Sheet(rows, grade_column(header, titles, blueprint.unit, title))
        members = self.members(rows)
        # If its label is gone, the row is still the one with a number above the first student.
        above = takewhile(lambda row: not members or row is not members[0][1], rows[1:])
        possible = [row for row in rows if "points possible" in map(heading, row)]
        possible += [row for row in above if number_in(row[sheet.column])]
        maximum = blueprint.max_score
        if possible:
            label = f"Points Possible for {header[sheet.column]!r}"
            maximum = maximum_in(possible[0][sheet.column], label)
        sheet.add_members(members, maximum)
        return sheet

    def new_sheet(self, members: list[Member], max_score: float, title: str) -> Sheet:
        rows = [["Student", "ID", "Section", title], ["Points Possible", "", "", figure(max_score)]]
        sheet = Sheet(rows, 3)
        for member in members:
            student = member.ids.get(CANVAS, member.key)
            row = [as_text(member.name or student), as_text(student), "", ""]
            sheet.add_row(member.key, row, max_score)
        sheet.notice = f"Without --template, Canvas creates {title!r} if it has none."
        return sheet

    def feedback_files(self, page: Page, by_member: bool) -> dict[str, bytes]:
        """Canvas reads the first two numbers in the name, or the two ids after `anon`.

        It shows the file to the student, or to their whole group, under the name of their own
        upload. So it must be a file of that type.
        """
        if not page.origin.version:
            raise CannotReturn("Canvas holds no notebook to attach it to")
        start = "anon" if page.account.kind == ANONYMOUS else "feedback"
        stem = f"{start}_{page.account.id}_{page.origin.version}_feedback"
        if page.origin.reply_to.lower().endswith(".zip"):
            return {f"{stem}.zip": _as_zip(page)}
        return {f"{stem}.ipynb": as_notebook(page.html)}
