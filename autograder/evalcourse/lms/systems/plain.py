"""No LMS: files or folders named for their students, and a class list typed by hand."""

import re
from pathlib import PurePath

from evalcourse.errors import CourseError
from evalcourse.lms.download import Upload
from evalcourse.lms.names import COPY_MARK, Owner, Parts, composed, is_work
from evalcourse.lms.sheets import Rows, column_named
from evalcourse.lms.systems.system import System
from evalcourse.lms.templates import members_in
from evalcourse.marks.roster import EMAIL, LOGIN, NUMBER, Member, safe_name

_WRAPPER = re.compile(r"(?i)submi|download|assignment|homework|notebooks|(week|unit|hw)[ _-]?\d")
# What another system's download puts in a name, and a person does not.
_FROM_A_PROGRAM = re.compile(
    r"""
    (19|20)\d\d\D?\d\d\D?\d\d\D{1,4}\d\d\D?\d\d  # 2027-02-12 16.30
    | \d{4}-\d\d-\d\d                              # 2027-02-12
    | [a-z]{3}\.?\ \d\d?,?\ \d{4}                  # Feb 12, 2027
    | \d\ [a-z]{3,9},?\ \d{4}                      # 12 February 2027
    | \d{4}[\s_-]+\d{4,}[\s_-]+\w                  # two ids, then a name
    | [^\W\d](_[^\W_]+){2}_\d{3,}$                   # Doe_Jo_jdoe_4711
    | [0-9a-f]{8}-[0-9a-f]{4}-                     # a UUID
    | (attempt|submission)s?[\ _-]?\d | _attempt_ | assignsubmission
    | ,.*\([\w.@-]*[a-z][\w.@-]*\)$                # Doe, Jo(jdoe)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SUBFOLDER_OF_AN_LMS = re.compile(r"(?i)(submission|feedback) attachment")
_LOGIN = ("login", "id", "student", "student id")
_NUMBER = ("id number", "student number", "student no", "student no.", "matriculation number")
_EMAIL = ("email", "email address", "e-mail")


def _student_in(file_name: str, unit: str) -> str:
    stem = PurePath(re.sub(r"(?i)(?<=\.ipynb)\.(json|txt)$", "", file_name)).stem
    stem = re.sub(rf"({COPY_MARK})$", "", stem)
    return re.sub(rf"(?i){re.escape(unit)}(-\d$)?|^lesson$", "", stem).strip(" _-")


def _owner(parts: Parts, unit: str) -> Owner | None:
    name = parts[0] if len(parts) > 1 else ""
    if len(parts) == 1 and is_work(parts):
        name = _student_in(parts[0], unit)
    student = safe_name(name)
    return Owner(student, composed(name), file=parts[1:] or parts) if student else None


def _is_wrapper(folder: str, inner: list[Parts], unit: str) -> bool:
    """Does a folder that holds all the work hold the class, or is it the only student's?"""
    if folder == unit or _WRAPPER.search(folder):
        return True
    if any(parts[0] == unit and not _owner(parts[1:], unit) for parts in inner):
        return False  # STUDENT/UNIT/UNIT.ipynb
    students = {owner.student for parts in inner if (owner := _owner(parts, unit))}
    return len(students) > 1 or any(len(parts) > 1 for parts in inner)


def _unwrapped(paths: list[Parts], unit: str) -> list[Parts]:
    """Without the folders around the class. A file outside them is left with no parts."""
    work = list(filter(is_work, paths))
    while work and all(len(parts) > 1 and parts[0] == work[0][0] for parts in work):
        folder, work = work[0][0], [parts[1:] for parts in work]
        if _FROM_A_PROGRAM.search(folder) and not _WRAPPER.search(folder):
            break
        if not _is_wrapper(folder, work, unit):
            break
        paths = [parts[1:] if parts[:1] == (folder,) else () for parts in paths]
    return paths


def _was_named_by_a_program(owner: Owner) -> bool:
    return bool(_FROM_A_PROGRAM.search(owner.name) or _SUBFOLDER_OF_AN_LMS.match(owner.file[0]))


class Plain(System):
    name, id_kind = "plain", ""
    list_name = "a class list"
    how_to_return = "It has a folder for each student."

    def owners(self, uploads: list[Upload], unit: str) -> list[Owner | None]:
        paths = _unwrapped([upload.parts for upload in uploads], unit)
        owners = [_owner(parts, unit) for parts in paths]
        named = {owner.name for owner in owners if owner}
        by_a_program = {owner.name for owner in owners if owner and _was_named_by_a_program(owner)}
        if by_a_program and len(by_a_program) >= len(named) / 2:
            raise CourseError(
                f"Nothing was collected: {min(by_a_program)!r} is not a student's id, nor named as "
                "Canvas, Moodle, Blackboard or Brightspace name a download. Put each student's "
                "files in a folder named with their id, and collect those."
            )
        for place, parts in enumerate(paths):  # ann.pdf, beside ann.ipynb
            if len(parts) == 1 and not owners[place]:
                name = composed(_student_in(parts[0], unit))
                owners[place] = Owner(safe_name(name), name, file=parts) if name in named else None
        return [owner if owner and owner.name not in by_a_program else None for owner in owners]

    def is_header(self, rows: Rows) -> bool:
        return column_named(rows[0], *_LOGIN, *_NUMBER, *_EMAIL) is not None

    def members(self, rows: Rows) -> list[tuple[Member, list[str]]]:
        header = rows[0]
        columns = {
            LOGIN: column_named(header, *_LOGIN),
            NUMBER: column_named(header, *_NUMBER, "lms user id"),
            EMAIL: column_named(header, *_EMAIL),
        }
        return members_in(rows, columns)
