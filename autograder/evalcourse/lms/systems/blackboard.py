"""Blackboard: a flat zip of ASSIGNMENT_LOGIN_attempt_TIME_FILE, and the Grade Center's download."""

import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.lms.download import BadArchive, Upload
from evalcourse.lms.names import Owner, composed, most_work_has_an_owner, version_at
from evalcourse.lms.sheets import Rows, as_text, column_named, columns_matching, heading, write_rows
from evalcourse.lms.systems.system import System
from evalcourse.lms.templates import Sheet, grade_column, maximum_in, members_in, respelt
from evalcourse.marks.roster import EMAIL, LOGIN, NUMBER, Member
from nlpeval.text import decoded

# The word "attempt" is in the site's language.
_FILE = re.compile(
    r"(?P<prefix>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_WHO = re.compile(
    r"[^:：\n]{1,20}[:：] *(?P<name>[^\n]*?) *\((?P<login>[^()\n]+)\)\s*$", re.MULTILINE
)
_TYPED = re.compile(
    r"^Submission Field:\s*(?!\s|There is no student submission text)", re.MULTILINE
)
# "F1 [Total Pts: 20 Score] |4711". A calculated total has "up to" before its number.
_COLUMN = re.compile(r"(?P<title>.*?)\s*\[[^\]:]+:\s*(?P<most>\d[\d.,]*)\s*(?P<shown>[^\]]*)\].*")
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")
_USERNAME = ("username", "user name", "benutzername", "nombre de usuario", "gebruikersnaam")
LARGEST_RECEIPT = 2**20


def _receipt(upload: Upload) -> str:
    with suppress(BadArchive):
        return decoded(upload.read()) if upload.size <= LARGEST_RECEIPT else ""
    return ""


class Blackboard(System):
    name, id_kind, excused = "Blackboard", LOGIN, ("exempt", "exempted")
    list_name = "a Blackboard Grade Center download: it has no Username column"
    how_to_import = "In the Grade Center, choose Work Offline, then Upload, and give it this file."
    how_to_return = (
        "Blackboard has no bulk upload for feedback files, so the zip has a folder for each "
        "username. Comments reach students through `export`."
    )
    names_hold_times = True

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None] | None:
        names = [_FILE.fullmatch(upload.parts[-1][:255]) for upload in uploads]
        receipts = {
            upload.parts: _receipt(upload)
            for upload, found in zip(uploads, names, strict=True)
            if found and not found["file"]
        }
        if not receipts and not any(found and "_attempt_" in found[0] for found in names):
            return None
        # The title and the login may both hold underscores. A receipt says where they meet.
        people = {}
        for upload, found in zip(uploads, names, strict=True):
            who = _WHO.match(receipts.get(upload.parts, "")[:500])
            if found and who and found["prefix"].endswith(f"_{who['login']}"):
                people[found["prefix"]] = who["login"], who["name"]
        titles = {prefix.removesuffix(login) for prefix, (login, _) in people.items()}
        shared = os.path.commonprefix([found["prefix"] for found in names if found])
        titles = titles or {shared[: shared.rfind("_") + 1]}

        def owner(upload: Upload, found: re.Match[str]) -> Owner | None:
            title = max(filter(found["prefix"].startswith, titles), key=len, default="")
            login, name = people.get(found["prefix"], (found["prefix"].removeprefix(title), ""))
            try:
                time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                return None
            typed = "submission-text.txt" if _TYPED.search(receipts.get(upload.parts, "")) else ""
            file = tuple(filter(None, [found["file"] or typed]))
            whose = Owner(
                composed(login), composed(name), False, version_at(time), True, time, file
            )
            return whose if title else None

        owners = [found and owner(each, found) for each, found in zip(uploads, names, strict=True)]
        return (
            owners if most_work_has_an_owner(owners, [upload.parts for upload in uploads]) else None
        )

    def is_header(self, rows: Rows) -> bool:
        return column_named(rows[0], *_USERNAME) is not None

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        columns = {
            LOGIN: column_named(rows[0], *_USERNAME),
            NUMBER: column_named(rows[0], "student id", "id number"),
            EMAIL: column_named(rows[0], "email", "email address"),
        }
        return members_in(rows, columns)

    def sheet(self, rows: Rows, blueprint: Blueprint, title: str | None) -> Sheet:
        header = rows[0] = respelt(rows[0], ("Username", "Feedback to Learner", "Feedback Format"))
        found = columns_matching(_COLUMN, header)
        titles = {n: each["title"] for n, each in found.items()}
        titles = {n: each for n, each in titles.items() if not heading(each).endswith("total")}
        sheet = Sheet(rows, grade_column(header, titles, blueprint.unit, title))
        column = found[sheet.column]
        if heading(column["shown"]) in _NOT_POINTS:
            raise CourseError(
                f"{column['title']!r} is shown as {column['shown']}. In Blackboard, set its "
                "primary display to Score, and download it again."
            )
        # A column's comments follow it, before the next grade.
        end = min((n for n in found if n > sheet.column), default=len(header))
        if "Feedback to Learner" in header[sheet.column : end]:
            sheet.comment_column = header.index("Feedback to Learner", sheet.column)
        maximum = maximum_in(column["most"], f"The maximum of {column['title']!r}")
        sheet.add_members(self.members(rows), maximum)
        return sheet

    def new_sheet(self, members: list[Member], max_score: float, title: str) -> Sheet:
        column = _COLUMN.fullmatch(title)
        maximum = maximum_in(column["most"], "The column's maximum") if column else max_score
        sheet = Sheet([["Username", title]], 1)
        for member in members:
            sheet.add_row(member.key, [as_text(member.ids.get(LOGIN, member.key)), ""], maximum)
        if not column:
            sheet.notice = f"Without --template, Blackboard makes {title!r} a new text column."
        return sheet

    def save(self, sheet: Sheet, out: Path, decimal_commas: bool) -> None:
        """Blackboard takes tabs under the name .xls, and otherwise commas between quoted cells."""
        write_rows(out, sheet.rows, "\t" if out.suffix.lower() == ".xls" else ",", quote_all=True)
