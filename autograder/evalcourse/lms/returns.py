"""The way back: feedback pages as the zip that an LMS's bulk upload takes."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.files import write_zip
from evalcourse.lms.systems import PLAIN, SYSTEMS
from evalcourse.lms.systems.system import CannotReturn, Page
from evalcourse.marks.records import Origin
from evalcourse.marks.roster import ANONYMOUS, CANVAS
from evalcourse.marks.standing import Standing, Status


@dataclass
class Returned:
    pages: int
    notice: str
    left_out: list[tuple[str, str]] = field(default_factory=list)  # (student, why)
    warnings: list[str] = field(default_factory=list)


def write_feedback_zip(
    course: Course,
    blueprint: Blueprint,
    everyone: list[Standing],
    out: Path,
    by_member: bool = False,
) -> Returned:
    """Each page goes back to the account that sent the work, so no match can misdirect it."""
    unit, handed_in = blueprint.unit, [each for each in everyone if each.handed_in]
    by_kind = {system.id_kind: system for system in SYSTEMS.values()}
    by_kind[ANONYMOUS] = by_kind[CANVAS]
    used = Counter(by_kind[each.account.kind] for each in handed_in if each.account.kind in by_kind)
    system = used.most_common(1)[0][0] if used else PLAIN
    done, files, pages = Returned(0, system.how_to_return), dict[str, bytes](), []
    for each in handed_in:
        path = course.feedback_page(blueprint, each.student)
        origin = Origin.read(course.folder("submitted", unit, each.student))
        try:
            if not each.entry and each.status != Status.UNREADABLE:
                raise CannotReturn("it has not been graded in its present form")
            if used and by_kind.get(each.account.kind) is not system:
                raise CannotReturn(f"it did not come from {system.name}; send {path} yourself")
            name = f"{blueprint.notebook}-feedback.html"
            page = Page(path.read_bytes(), name, each.student, each.account, origin, each.match)
            theirs = system.feedback_files(page, by_member)
            if not files.keys().isdisjoint(theirs):
                raise CannotReturn("another page has the same place in the zip")
        except CannotReturn as why:
            done.left_out.append((each.student, str(why)))
            continue
        files |= theirs
        pages.append(page)
    if not files:
        cause = f": {done.left_out[0][1]}" if done.left_out else ""
        raise CourseError(f"No page can go in the zip{cause}.")
    write_zip(out, files)
    done.pages, done.warnings = len(pages), system.warnings(pages, by_member)
    return done
