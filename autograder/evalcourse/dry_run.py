"""`evalcourse grade --dry-run`: the real grading, in a scratch copy of all that it would write."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from copy import deepcopy
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL, make_url

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError


def _copy(source: Path, destination: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, destination)
    elif source.is_file():
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, destination)


def _copy_gradebook(course: Course, copy: Path) -> None:
    address = make_url(course.layout.db_url)
    if address.get_backend_name() != "sqlite":
        raise CourseError("A dry run copies the gradebook, which it can do only for SQLite.")
    if Path(address.database or "").is_file():
        real, new = sqlite3.connect(address.database or ""), sqlite3.connect(copy)
        with closing(real), closing(new):
            real.backup(new)


@contextmanager
def rehearsal(course: Course, unit: str) -> Iterator[Course]:
    """It reads the real submissions, settings and class list, and runs none of the user's hooks."""
    with tempfile.TemporaryDirectory(prefix="evalcourse-dry-run-") as name:
        scratch, config = Path(name), deepcopy(course.config)
        for section in (config.BaseConverter, config.Autograde, config.GenerateAssignment):
            section.pre_convert_hook = section.post_convert_hook = None
        config.CourseDirectory.update(
            root=str(course.root),
            db_url=URL.create("sqlite", database=str(scratch / "gradebook.db")).render_as_string(),
            source_directory=str(scratch / "source"),
            autograded_directory=str(scratch / "autograded"),
        )
        copy = Course(CourseDirectory(config=config))
        copy.history = scratch / "history"
        _copy_gradebook(course, scratch / "gradebook.db")
        _copy(course.directory("source"), scratch / "source")
        for note in course.directory("autograded").glob(".*"):
            _copy(note, scratch / "autograded" / note.name)
        for student in course.students(unit):
            _copy(*(each.folder("autograded", unit, student) for each in (course, copy)))
        for part in (unit, f"{unit}.jsonl"):
            _copy(course.history / part, copy.history / part)
        yield copy
