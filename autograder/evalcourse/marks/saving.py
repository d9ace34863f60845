"""Store what `standings` found: first in the history, and then in what formgrader shows.

A command that is killed between the two leaves a gradebook that is behind, and the next one
brings it up to date.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.lateness import Lateness
from evalcourse.marks.ledger import seen_in
from evalcourse.marks.notices import write_notices
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing

# Formgrader says "needs autograding" where the gradebook's time is not the submission's.
OUT_OF_DATE = datetime(1970, 1, 1)


def keep_histories(everyone: Iterable[Standing]) -> None:
    for each in everyone:
        if each.ledger:
            each.ledger.save()


def noted_standings(
    course: Course, blueprint: Blueprint, only: Collection[str] | None = None
) -> list[Standing]:
    """The standings, saved to the histories but not to the gradebook."""
    everyone = standings(course, blueprint, only=only)
    keep_histories(everyone)
    return everyone


def save(course: Course, blueprint: Blueprint, everyone: list[Standing]) -> None:
    keep_histories(everyone)
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint, marks=False)
        Lateness(course, blueprint, book).save_due_date()
        for each in everyone:
            if each.ledger and each.ruling and each.stored:
                each.ruling.entry.revision = each.ledger.revision
                book.mirror(each.ruling.entry, each.stored)
                time = each.entry.timestamp if each.entry else OUT_OF_DATE
                penalty = (each.entry or each.stored).penalty
                book.set_lateness(book.entries[each.student], time, penalty)
        book.commit()
    for each in everyone:
        if each.ledger and each.ruling:
            each.stored = each.ruling.entry
            each.ledger.add_if_new(seen_in(each.stored))
            each.ledger.save()
            write_notices(course.notebook("autograded", blueprint, each.student), each)


def saved_standings(
    course: Course, blueprint: Blueprint, only: Collection[str] | None = None
) -> list[Standing]:
    everyone = standings(course, blueprint, only=only)
    save(course, blueprint, everyone)
    return everyone


def refresh(course: Course, unit: str) -> None:
    """Bring formgrader up to date after a change to work, a master or the class list."""
    if any(course.folder("autograded", unit, each).is_dir() for each in course.students(unit)):
        # A fault of course.toml or the master is for the commands that need those to report.
        with suppress(CourseError):
            saved_standings(course, blueprint_of(course, unit))
