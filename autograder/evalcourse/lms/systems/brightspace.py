"""Brightspace: a folder USERID-FOLDERID - NAME - TIME for each attempt, and the Grades export."""

import re
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, Parts, composed, most_work_has_an_owner, version_at
from evalcourse.lms.sheets import Rows, as_text, column_named, columns_matching, heading, write_rows
from evalcourse.lms.systems.system import Page, System
from evalcourse.lms.templates import Sheet, grade_column, maximum_in, members_in, respelt
from evalcourse.lms.times import time_in
from evalcourse.marks.roster import BRIGHTSPACE, EMAIL, LOGIN, NUMBER, Member, safe_name

# Older versions put the same in front of each file's name, in place of a folder.
_ATTEMPT = re.compile(r"(?P<id>\d{1,20})-\d{1,20} - (?P<rest>.+)")
# Some sites write NUMBER_First_Last_TIME_FILE after the ids.
_JOINED = re.compile(
    r"(?:(?P<number>[^\W_]*\d[^\W_]*)_)?(?P<name>.+?)_(?P<time>[^_]*\d{4}[^_]*\d\d[^_]*)"
    r"(?:_(?P<file>.+))?"
)
_COLUMN = re.compile(
    r"(?P<title>.*?)\s+Points Grade\b(?:.*?Max ?Points: ?(?P<most>[\d.,]+))?.*", re.I
)
_NOT_A_GROUP = re.compile(r"<|grade|subtotal|scheme")
_NUMBER, _END = ("OrgDefinedId", "Org Defined ID"), "End-of-Line Indicator"


def _name_time_and_file(text: str) -> tuple[str, str, str] | None:
    joined = _JOINED.fullmatch(text)
    if joined and not re.search(r"- \S", text[: joined.end("time")]):
        name = " - ".join(filter(None, (joined["number"], joined["name"].replace("_", " "))))
        return name, joined["time"], joined["file"] or ""
    pieces = re.split(r" ?- (?=\S)", text)
    # The time is the first piece, after a name, with a year and a clock in it.
    at = next((n for n, p in enumerate(pieces) if n and re.search(r"\d{4}.*\d\d", p)), 0)
    return (" - ".join(pieces[:at]), pieces[at], " - ".join(pieces[at + 1 :])) if at else None


def _owner(parts: Parts) -> Owner | None:
    if parts[-1].lower() == "index.html" and not any(map(_ATTEMPT.match, parts)):
        return Owner("")
    for place, part in enumerate(parts):
        if not (found := _ATTEMPT.match(part[:255])):
            continue
        if not (pieces := _name_time_and_file(found["rest"])):
            return None
        name, when, file_name = pieces
        time, file = time_in(when), tuple(filter(None, (file_name, *parts[place + 1 :])))
        attempt = part[: part.index(when) + len(when)]
        version = version_at(time)
        return Owner(
            found["id"], composed(name), False, version, True, time, file or (part,), attempt
        )
    return None


class Brightspace(System):
    name, id_kind, excused = "Brightspace", BRIGHTSPACE, ("exempt",)
    list_name = "a Brightspace Grades export: it has no End-of-Line Indicator or OrgDefinedId"
    how_to_import = "In Grades, under Enter Grades, choose Import and give it this file."
    how_to_return = "On the assignment's submissions page, choose Add Feedback Files."
    names_hold_times = True

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None] | None:
        paths = [upload.parts for upload in uploads]
        owners = [_owner(parts) for parts in paths]
        students = [owner if owner and owner.student else None for owner in owners]
        return owners if most_work_has_an_owner(students, paths) else None

    def is_header(self, rows: Rows) -> bool:
        return column_named(rows[0], *_NUMBER, _END) is not None

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        header = rows[0]
        columns = {
            LOGIN: column_named(header, "username"),
            NUMBER: column_named(header, *_NUMBER),
            EMAIL: column_named(header, "email"),
        }
        # Each category of groups is a column, under the name that the instructor gave it.
        groups = [
            n
            for n, cell in enumerate(map(heading, header))
            if re.search("group|team", cell) and not _NOT_A_GROUP.search(cell)
        ]
        members = members_in(rows, columns, groups[0] if groups else None)
        if len(groups) > 1:  # nothing says which category the assignment uses
            for member, _ in members:
                member.group = ""
        return members

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        header = rows[0] = respelt(rows[0], (_NUMBER[0], "Username", _END))
        members = self.members(rows)
        found = columns_matching(_COLUMN, header)
        titles = {n: each["title"] for n, each in found.items()}
        sheet = Sheet(rows, grade_column(header, titles, blueprint.unit, title))
        most, label = found[sheet.column]["most"], f"MaxPoints of {titles[sheet.column]!r}"
        sheet.add_members(members, maximum_in(most, label) if most else blueprint.max_score)
        return sheet

    def new_sheet(self, members: list[Member], max_score: float, title: str) -> Sheet:
        kind = next((k for k in (LOGIN, NUMBER) if any(k in each.ids for each in members)), "")
        if not kind:
            raise CourseError(
                "A Brightspace download has no usernames. Pass the Grades export as --template."
            )
        header = ["Username" if kind == LOGIN else _NUMBER[0], f"{title} Points Grade", _END]
        sheet = Sheet([header], 1)
        for member in (each for each in members if kind in each.ids):
            sheet.add_row(member.key, [as_text(member.ids[kind]), "", "#"], max_score)
        sheet.notice = f"They are out of {max_score:g}, for a grade item named {title!r}."
        return sheet

    def save(self, sheet: Sheet, out: Path, decimal_commas: bool) -> None:
        write_rows(out, sheet.rows)

    def feedback_files(self, page: Page, by_member: bool) -> dict[str, bytes]:
        """Brightspace goes by the ids in front of the folder's name, a student's or a group's."""
        return {f"{safe_name(page.origin.reply_to)}/{page.file_name}": page.html}
