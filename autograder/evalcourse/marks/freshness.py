"""Whether a stored grade is still for the file that was handed in, and for the present master."""

from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.digests import BY_CONTENT, master_digest
from evalcourse.course.folder import Course
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.records import Record, submission_digest
from nlpeval.checks.keys.unit_files import SUFFIX
from nlpeval.notebook.cells import Cell, grade_id, grading_data, is_answer, text_of
from nlpeval.notebook.reading import stored_cells

CHANGED = "new or changed since the last `evalcourse grade`"
MASTER_CHANGED = "the master has changed since the last `evalcourse grade`"
RESTORED = "the gradebook has older automatic marks, as from a backup; run `evalcourse grade`"


def _has_other_marks(entry: Entry | None, record: Record) -> bool:
    marks = entry.marks.items() if entry else []
    return any(mark.auto != record.scores.get(cell, mark.auto) for cell, mark in marks)


def _cells_in(path: Path) -> list[Cell]:
    return [cell for cell in stored_cells(path) if grade_id(cell)]


def _checksums(cells: list[Cell]) -> dict[str, str | None]:
    """nbgrader's own, of the master's cells: their text, hidden tests included, and points."""
    return {grade_id(cell): grading_data(cell).get("checksum") for cell in cells if grade_id(cell)}


def _answers(cells: list[Cell]) -> set[str]:
    return {text_of(cell) for cell in cells if is_answer(cell)}


class Freshness:
    def __init__(self, course: Course, blueprint: Blueprint) -> None:
        self.course, self.blueprint = course, blueprint
        self.master = master_digest(course, blueprint.unit)

    def notebook(self, step: str, student: str) -> Path:
        return self.course.notebook(step, self.blueprint, student)

    def is_current(self, student: str, record: Record | None, entry: Entry | None) -> bool:
        submitted, graded = (self.notebook(step, student) for step in ("submitted", "autograded"))
        if not record:  # plain nbgrader graded it, or autograded/ has been deleted
            same_answers = _answers(_cells_in(graded)) <= _answers(_cells_in(submitted))
            return same_answers and self._was_graded_with_this_master(graded)
        if record.submission != submission_digest(submitted.parent) or not record.master:
            return False
        if _has_other_marks(entry, record):
            return False
        if record.master.startswith(BY_CONTENT):
            return record.master == self.master
        return bool(record.failure) or self._was_graded_with_this_master(graded)

    def why_stale(self, student: str, record: Record | None, entry: Entry | None) -> str:
        folder = self.notebook("submitted", student).parent
        if not (record and record.master and record.submission == submission_digest(folder)):
            return CHANGED
        if record.master != self.master:
            return MASTER_CHANGED
        return RESTORED if _has_other_marks(entry, record) else CHANGED

    def _was_graded_with_this_master(self, graded: Path) -> bool:
        """For a record with no digest of the master: compare the copies in autograded/."""
        files = self.blueprint.files.items()
        copies = {graded.parent / n: Path(path) for n, path in files if not n.endswith(SUFFIX)}
        if any(c.is_file() and c.read_bytes() != path.read_bytes() for c, path in copies.items()):
            return False
        return _checksums(_cells_in(graded)) == _checksums([s.cell for s in self.blueprint.slots])
