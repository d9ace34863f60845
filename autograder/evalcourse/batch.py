"""Grade a unit's submissions into gradebook.db and autograded/.

A record is written last, and only it says that a submission is done. So a run that is killed at any
moment leaves work that the next run finds.
"""

import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Protocol

from nbgrader.converters import Autograde
from rich.console import Console
from rich.progress import track

from evalcourse.authoring.key_renewal import renew_key
from evalcourse.authoring.release import register_if_changed
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.conversion import Conversion
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool
from evalcourse.grading.result import Result
from evalcourse.marks.changes import Change, changes_between
from evalcourse.marks.freshness import Freshness
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.records import Origin, Record, copy_receipts, submission_digest
from evalcourse.marks.saving import keep_histories, save
from evalcourse.marks.scores import standings
from evalcourse.marks.soundness import soundness
from evalcourse.marks.standing import Standing

COMMIT_EVERY = 1.0  # seconds
NOT_ENROLLED = "is not in the gradebook, and c.Autograde.create_student is off"


class Grader(Protocol):
    """A `Pool`, or what marks an exam's answer pages."""

    def grade_all(
        self, works: dict[str, Path], blueprint: Blueprint, timeout: float
    ) -> Iterator[tuple[str, Result]]: ...


class _Writer:
    def __init__(
        self, course: Course, blueprint: Blueprint, book: UnitBook, conversion: Conversion
    ) -> None:
        self.course, self.blueprint, self.book = course, blueprint, book
        self.conversion = conversion
        self.waiting: dict[str, Record] = {}
        self.committed = time.monotonic()

    def folder(self, step: str, student: str) -> Path:
        return self.course.folder(step, self.blueprint.unit, student)

    def add(self, student: str, result: Result, record: Record, old: Record | None) -> None:
        entry = self.book.entries.get(student)
        if old:
            replace(old, master="").write(self.folder("autograded", student))
        if result.failure != NOT_ENROLLED:
            self.book.add_student(student, Origin.read(self.folder("submitted", student)).name)
        if entry and (result.failure or (old and old.failure)):
            self.book.flag(student, bool(result.failure))
        if not result.failure:
            if old and old.submission == record.submission:
                # The same work stays in doubt until a person looks, or it earns full marks.
                short = {
                    cell for cell, most in record.points.items() if result.scores[cell] != most
                }
                record.holds = {c: why for c, why in old.holds.items() if c in short} | record.holds
            record.notebook = sha256(result.notebook.encode()).hexdigest()
            self._write_files(student, result.notebook)
            self.book.save(student, result)
            record.scores = result.scores
        elif old:  # the gradebook still has the marks that these describe
            record.holds, record.answers, record.points = old.holds, old.answers, old.points
            record.notebook = old.notebook
        self.waiting[student] = record
        if time.monotonic() > self.committed + COMMIT_EVERY:
            self.commit()

    def _write_files(self, student: str, notebook: str) -> None:
        folder = self.folder("autograded", student)
        write_atomically(folder / f"{self.blueprint.notebook}.ipynb", notebook)
        copy_receipts(self.folder("submitted", student), folder)
        for name, path in self.blueprint.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)  # plain nbgrader leaves them read-only
            shutil.copyfile(path, folder / name)

    def commit(self) -> None:
        self.book.commit()
        for student, record in self.waiting.items():
            if not record.failure:
                self.conversion.after(self.blueprint.unit, student)
            record.write(self.folder("autograded", student))
        self.waiting.clear()
        self.committed = time.monotonic()


def grade_unit(
    course: Course,
    blueprint: Blueprint,
    pool: Grader,
    timeout: float = DEFAULT_TIMEOUT,
    force: bool = False,
    only: Callable[[str], bool] | None = None,
) -> list[str]:
    """Grade what is new or changed, and return whose it was. The caller holds the course's lock."""
    unit = blueprint.unit
    if not course.is_exam(unit):  # an exam has no key to renew, and registers itself
        register_if_changed(course, blueprint)
    freshness, conversion = Freshness(course, blueprint), Conversion(course, Autograde)
    students = [each for each in course.students(unit) if only is None or only(each)]
    old = {each: Record.read(course.folder("autograded", unit, each)) for each in students}
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint)

        def is_done(student: str) -> bool:
            record = old[student]
            return (
                record is not None
                and freshness.is_current(student, record, book.entries.get(student))
                and (record.timed_out_at is None or record.timed_out_at >= timeout)
                and not record.failure
                and student in book.entries
                and freshness.notebook("autograded", student).is_file()
            )

        due = [student for student in students if force or not is_done(student)]
        for student in due:
            conversion.before(unit, student)
        folders = {student: course.folder("submitted", unit, student) for student in due}
        digests = {student: submission_digest(folder) for student, folder in folders.items()}
        strangers = [] if conversion.converter.create_student else folders.keys() - book.names
        results = chain(
            ((student, Result(failure=NOT_ENROLLED)) for student in strangers),
            pool.grade_all(
                {s: f for s, f in folders.items() if s not in strangers}, blueprint, timeout
            ),
        )
        writer = _Writer(course, blueprint, book, conversion)
        for student, result in track(
            results,
            f"Grading {unit}",
            len(due),
            console=Console(stderr=True),
            disable=not due,
            refresh_per_second=4,
        ):
            record = Record(
                digests[student],
                freshness.master,
                result.failure,
                result.repairs,
                result.problems,
                result.checks,
                timeout if result.timed_out else None,
                holds=result.holds,
                answers=result.answers,
                points=blueprint.points,
            )
            writer.add(student, result, record, old[student])
        writer.commit()
    return due


@dataclass
class Run:
    everyone: list[Standing]
    regraded: list[str]
    changes: list[Change]
    unsound: str  # the warning, if the master's own solution fails a test
    gaps: list[str]  # what this system's confinement does not enforce


def grade_and_save(
    course: Course,
    blueprint: Blueprint,
    pool: Pool,
    timeout: float,
    force: bool,
    only: Callable[[str], bool] | None = None,
) -> Run:
    """All that `evalcourse grade` and formgrader's Autograde button do."""
    course.settings  # noqa: B018  (a typo in course.toml should not wait for the end)
    chosen = [*filter(only, course.students(blueprint.unit))] if only else None
    renew_key(course, blueprint)
    solution = soundness(course, blueprint, pool, timeout, force)
    # What people typed in formgrader is noted while the work that they saw is still there.
    before = standings(course, blueprint, only=chosen)
    keep_histories(before)
    regraded = grade_unit(course, blueprint, pool, timeout, force, only)
    everyone = standings(course, blueprint, only=chosen) if regraded else before
    save(course, blueprint, everyone)
    unsound = solution.warning(blueprint.unit) if solution.failed else ""
    return Run(everyone, regraded, changes_between(before, everyone), unsound, pool.gaps())
