"""Grade a unit's submissions into gradebook.db and autograded/.

A record is written last, and only it says that a submission is done. So a run that is killed at any
moment leaves work that the next run finds.
"""

import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256

from rich.console import Console
from rich.progress import track

from evalcourse.authoring.release import register_if_changed
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.grading.blueprint import Blueprint
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool
from evalcourse.grading.result import Result
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.records import Origin, Record, copy_receipts, master_digest, submission_digest

COMMIT_EVERY = 1.0  # seconds
MARKS_PREDATE = "changed after it was marked by hand; those marks were kept"


class _Writer:
    def __init__(self, course: Course, blueprint: Blueprint, book: UnitBook) -> None:
        self.course, self.blueprint, self.book = course, blueprint, book
        self.waiting: dict[str, Record] = {}
        self.committed = time.monotonic()

    def add(self, student: str, result: Result, record: Record, old: Record | None) -> None:
        submitted = self.course.folder("submitted", self.blueprint.unit, student)
        folder = self.course.folder("autograded", self.blueprint.unit, student)
        entry = self.book.entries.get(student)
        if old:
            replace(old, master="").write(folder)
        self.book.add_student(student, Origin.read(submitted).name)
        if entry and (result.failure or (old and old.failure)):
            self.book.flag(student, bool(result.failure))
        if not result.failure:
            marked = entry and any(mark.manual is not None for mark in entry.marks.values())
            review = bool(marked and old and old.submission != record.submission)
            record.problems += [MARKS_PREDATE] * review
            write_atomically(folder / f"{self.blueprint.notebook}.ipynb", result.notebook)
            copy_receipts(submitted, folder)
            for name, path in self.blueprint.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).unlink(missing_ok=True)  # plain nbgrader leaves them read-only
                shutil.copyfile(path, folder / name)
            self.book.save(student, result, review)
        self.waiting[student] = record
        if time.monotonic() > self.committed + COMMIT_EVERY:
            self.commit()

    def commit(self) -> None:
        self.book.commit()
        for student, record in self.waiting.items():
            record.write(self.course.folder("autograded", self.blueprint.unit, student))
        self.waiting.clear()
        self.committed = time.monotonic()


def grade_unit(
    course: Course,
    blueprint: Blueprint,
    pool: Pool,
    timeout: float = DEFAULT_TIMEOUT,
    force: bool = False,
    only: Callable[[str], bool] = bool,
) -> list[str]:
    """Grade what is new or changed, and return whose it was. The caller holds the course's lock."""
    unit = blueprint.unit
    register_if_changed(course, blueprint)
    master = master_digest(course, unit)
    folders = {s: course.folder("submitted", unit, s) for s in course.students(unit) if only(s)}
    digests = {student: submission_digest(folder) for student, folder in folders.items()}
    old = {student: Record.read(course.folder("autograded", unit, student)) for student in folders}
    with course.gradebook() as gradebook:
        book = UnitBook(gradebook, blueprint)

        def is_done(student: str) -> bool:
            record = old[student]
            notebook = course.folder("autograded", unit, student) / f"{blueprint.notebook}.ipynb"
            return (
                record is not None
                and (record.submission, record.master) == (digests[student], master)
                and (record.timed_out_at is None or record.timed_out_at >= timeout)
                and not record.failure
                and student in book.entries
                and notebook.is_file()
            )

        due = {
            student: folder for student, folder in folders.items() if force or not is_done(student)
        }
        writer = _Writer(course, blueprint, book)
        console = Console(stderr=True)
        results = pool.grade_all(due, blueprint, timeout)
        for student, result in track(
            results,
            f"Grading {unit}",
            len(due),
            console=console,
            disable=not due,
            refresh_per_second=4,
        ):
            record = Record(
                digests[student],
                master,
                result.failure,
                result.repairs,
                result.problems,
                result.checks,
                timeout if result.timed_out else None,
                sha256(result.notebook.encode()).hexdigest(),
            )
            writer.add(student, result, record, old[student])
        writer.commit()
    return list(due)
