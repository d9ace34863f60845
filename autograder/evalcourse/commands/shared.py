"""What the commands have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError


@contextmanager
def this_course() -> Iterator[Course]:
    course = Course.at(Path.cwd())
    try:
        with course.locked():
            yield course
    except DatabaseError as error:
        raise CourseError(f"The gradebook could not be used: {error.orig}.") from None


@contextmanager
def this_unit(name: str) -> Iterator[tuple[Course, Blueprint]]:
    with this_course() as course:
        yield course, blueprint_of(course, course.unit(name))


@contextmanager
def unit_or_exam(name: str) -> Iterator[tuple[Course, Blueprint]]:
    with this_course() as course:
        yield course, blueprint_of(course, course.assignment(name))


def require_submissions(course: Course, unit: str) -> None:
    if not course.students(unit):
        first = "marks" if course.is_exam(unit) else "collect"
        raise CourseError(f"Nothing has been handed in for {unit}. Run `evalcourse {first}` first.")
