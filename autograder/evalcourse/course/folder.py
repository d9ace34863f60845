"""A course folder, laid out and configured as nbgrader has it."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader import api, dbutil
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL, make_url
from sqlalchemy.exc import SAWarning
from traitlets.config import Config, PyFileConfigLoader

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.exam_master import exam_master
from evalcourse.course.settings import Settings, read_settings
from evalcourse.errors import CourseError
from evalcourse.files import CATALOGUE, QUESTIONS
from nlpeval.notebook.cells import Notebook, signature
from nlpeval.notebook.reading import Unreadable, load

CONFIG = "nbgrader_config.py"
EXAMS, EXAM = "exams", "exam.json"
STEPS = ("source", "release", "submitted", "autograded", "feedback")  # nbgrader's folders
# They are about nbgrader's own tables, and would bury any warning that matters.
warnings.filterwarnings("ignore", category=SAWarning)


def _schema_version() -> str:
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


# For a new gradebook nbgrader's own runs `alembic`, which takes seconds and must be on the PATH.
api.get_alembic_version = _schema_version


def number_of(unit: str) -> str:
    return unit.partition("-")[0]


def _address_of(gradebook: Path, unquoted: str) -> str:
    """nbgrader's default address is misread where the path holds a `?` or a `%`."""
    address = URL.create("sqlite", database=str(gradebook)).render_as_string()
    if make_url(address).database != str(gradebook):
        raise CourseError(f"SQLAlchemy cannot open {gradebook}. Take the ? out of that path.")
    stray = Path(make_url(unquoted).database or "")
    if stray.is_file() and not gradebook.exists():
        raise CourseError(f"This course's gradebook was saved as {stray}. Move it to {gradebook}.")
    return address


class Course:
    def __init__(self, layout: CourseDirectory) -> None:
        self.layout, self.config = layout, layout.config
        self.root = Path(layout.root).resolve()
        if layout.db_url == f"sqlite:///{os.path.abspath(Path(layout.root, 'gradebook.db'))}":
            layout.db_url = _address_of(self.root / "gradebook.db", layout.db_url)
        self.catalogue, self.history = self.root / CATALOGUE, self.root / "history"

    @classmethod
    def at(cls, root: Path) -> "Course":
        config = Config()
        if (root / CONFIG).is_file():
            try:
                config = PyFileConfigLoader(CONFIG, path=str(root)).load_config()
            except Exception as error:  # it is the user's Python, and can raise anything
                raise CourseError(f"{CONFIG} could not be read: {error}") from None
        config.CourseDirectory.setdefault("root", str(root.resolve()))
        course = cls(CourseDirectory(config=config))
        if not course.units():
            raise CourseError(
                "This is not a course folder: it has no units in source/. "
                "Change to one, or make one with `evalcourse init DIR`."
            )
        return course

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root / "course.toml", self.units())

    def directory(self, step: str) -> Path:
        """Where the configuration puts one of the STEPS."""
        return self.root / str(getattr(self.layout, f"{step}_directory"))

    def folder(self, step: str, unit: str, student: str = ".") -> Path:
        return Path(
            self.layout.format_path(getattr(self.layout, f"{step}_directory"), student, unit)
        )

    def notebook(self, step: str, blueprint: Blueprint, student: str) -> Path:
        return self.folder(step, blueprint.unit, student) / f"{blueprint.notebook}.ipynb"

    def feedback_page(self, blueprint: Blueprint, student: str) -> Path:
        return self.folder("feedback", blueprint.unit, student) / f"{blueprint.notebook}.html"

    def unit_note(self, unit: str, kind: str) -> Path:
        """A small file about a whole unit, for what the gradebook has no column for."""
        return self.directory("autograded") / f".{unit}.{kind}"

    def units(self) -> list[str]:
        masters = self.folder("source", ".").glob("*/*.ipynb")
        return sorted({path.parent.name for path in masters if path.parent.name[0] != "."})

    def unit(self, name: str) -> str:
        """The unit with this folder name or number."""
        name = Path(name).name
        units = self.units()
        named = [unit for unit in units if name == unit]
        named = named or [unit for unit in units if name.lower() == unit.lower()]
        named = named or [unit for unit in units if name.zfill(2) == number_of(unit)]
        if len(named) > 1:
            raise CourseError(f"{name!r} could be {' or '.join(named)}. Give the whole name.")
        if named:
            return named[0]
        if self.is_exam(name):
            raise CourseError(f"{name} is an exam, and this needs a unit.")
        exams = f" The exams are: {', '.join(self.exams())}." if self.exams() else ""
        raise CourseError(f"There is no unit {name!r}. The units are: {', '.join(units)}.{exams}")

    def assignments(self) -> list[str]:
        """All that students get marks for."""
        return [*self.units(), *filter(self.is_exam, self.exams())]

    def assignment(self, name: str) -> str:
        """The exam or the unit of this name."""
        exams = {each.lower(): each for each in filter(self.is_exam, self.exams())}
        return exams.get(Path(name).name.lower()) or self.unit(name)

    def is_exam(self, name: str) -> bool:
        return self.exam_path(name).is_file() and name not in self.units()

    def exams(self) -> list[str]:
        return sorted(path.parent.name for path in (self.root / EXAMS).glob(f"[!.]*/{EXAM}"))

    def exam(self, name: str) -> str:
        for exam in self.exams():
            if exam.lower() == Path(name).name.lower():
                return exam
        known = ", ".join(self.exams()) or "none"
        raise CourseError(f"There is no exam {name!r}. The exams are: {known}.")

    def exam_path(self, exam: str) -> Path:
        return self.root / EXAMS / exam / EXAM

    def master_path(self, unit: str) -> Path:
        path, *others = sorted(self.folder("source", unit).glob("*.ipynb"))
        if others:
            names = ", ".join(each.name for each in [path, *others])
            raise CourseError(f"A unit holds one notebook, but source/{unit} has {names}.")
        return path

    def master(self, unit: str) -> Notebook:
        if self.is_exam(unit):
            return exam_master(self.exam_path(unit))
        return _read_notebook(self.master_path(unit))

    def lesson_path(self, unit: str) -> Path:
        return self.root / "notebooks" / f"{unit}.ipynb"

    def signatures(self) -> dict[str, list[str]]:
        """A unit whose master is unreadable has none, so that it does not block the others."""
        found = {}
        for unit in self.units():
            with suppress(CourseError):
                masters = map(_read_notebook, self.folder("source", unit).glob("*.ipynb"))
                found[unit] = sorted(signature([c for each in masters for c in each["cells"]]))
        return found

    def students(self, unit: str) -> list[str]:
        """Those who handed something in."""
        names = [path.name for path in self.directory("submitted").glob("[!.]*")]
        return sorted(name for name in names if self.folder("submitted", unit, name).is_dir())

    def secrets(self) -> list[Path]:
        """What student code must not read, wherever the configuration has put it."""
        folders = [self.directory(step) for step in STEPS if step != "release"]
        return [self.root, self.catalogue, self.root / QUESTIONS, *folders]

    def gradebook(self) -> api.Gradebook:
        return api.Gradebook(self.layout.db_url, self.layout.course_id or "default_course")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes a course. The system frees the lock of a killed one."""
        lock = FileLock(self.root / ".evalcourse.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another evalcourse command in this course.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def _read_notebook(path: Path) -> Notebook:
    try:
        return load(path.read_bytes())
    except Unreadable:
        raise CourseError(f"{path} is not a readable notebook.") from None
