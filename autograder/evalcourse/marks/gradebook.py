"""Read and write one unit's rows of nbgrader's gradebook in bulk.

nbgrader's own methods commit cell by cell and scan a table for each total, which takes longer than
the grading itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from nbgrader.api import Comment, Grade, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import bindparam, insert, select, update

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.grading.result import Result

FEW = 500  # submissions that a query may name; a database takes only so many parameters
# Our one table. It is inside the gradebook so that a backup brings its own revisions back.
REVISIONS = sql.Table(
    "evalcourse_revision",
    sql.MetaData(),
    sql.Column("notebook_id", sql.String(32), primary_key=True),
    sql.Column("revision", sql.Integer, nullable=False),
)


def inert_name(name: str) -> str:
    """Formgrader puts names into its pages unescaped."""
    return name.translate({ord("<"): "‹", ord(">"): "›", ord('"'): "”", ord("'"): "’"})[:128]


def name_columns(name: str) -> tuple[str, str]:
    """First and last name. Formgrader would show a missing one as "None"."""
    last, comma, first = inert_name(name).partition(",")
    if not comma:
        first, _, last = last.strip().rpartition(" ")
    return first.strip(), last.strip()


@dataclass
class Mark:
    auto: float | None
    manual: float | None = None
    extra: float | None = None
    waiting: bool = False  # nbgrader's needs_manual_grade

    @property
    def base(self) -> float | None:
        return self.auto if self.manual is None else self.manual

    @property
    def score(self) -> float | None:
        """None while a person has still to mark it."""
        return None if self.base is None else self.base + (self.extra or 0)


@dataclass
class Entry:
    """One student's submission in the gradebook."""

    submission_id: str
    notebook_id: str
    timestamp: datetime | None = None
    extension: timedelta | None = None
    penalty: float | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    revision: int = 0  # how much of the student's history it has been brought up to

    @property
    def total(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def after_penalty(self) -> float:
        return max(0.0, self.total - (self.penalty or 0))

    def earned(self, cells: Iterable[Slot]) -> float | None:
        """None while any of these cells is unmarked or held."""
        marks = [self.marks[slot.grade_id] for slot in cells]
        if any(mark.waiting or mark.score is None for mark in marks):
            return None
        return sum(mark.score or 0 for mark in marks)


def _matches(column: sql.Column[Any]) -> sql.ColumnElement[bool]:
    """A mark may be NULL, which equals nothing. Ids keep `=`, so that they use an index."""
    value = bindparam(f"where_{column.name}", type_=column.type)
    is_mark = isinstance(column.type, sql.Float)
    return column.is_not_distinct_from(value) if is_mark else column == value


class UnitBook:
    """Nothing is saved until `commit`, and then all of it is."""

    def __init__(self, book: api.Gradebook, blueprint: Blueprint, marks: bool = True) -> None:
        """Without `marks`, the entries have none until `read_marks`."""
        self.db = book.db
        try:
            notebook = book.find_notebook(blueprint.notebook, blueprint.unit)
        except api.MissingEntry:  # not released yet, so there is nothing to read
            notebook = api.Notebook()
        self.assignment, self.notebook_id = notebook.assignment, notebook.id
        self.assignment_id = notebook.assignment_id
        graded = notebook.grade_cells + notebook.task_cells
        self.graded = {cell.name: cell.id for cell in graded}
        self.points = {cell.name: float(cell.max_score) for cell in graded}
        self.commented = {c.name: c.id for c in notebook.solution_cells + notebook.task_cells}
        columns = (Student.id, Student.first_name, Student.last_name)
        self.names: dict[str, str] = {}
        self._lack_a_name = set()
        for student, first, last in self.db.execute(select(*columns)):
            name = " ".join(filter(None, (first, last)))
            self.names[student] = "" if (first, last) == ("", student) else name
            if first is None or not self.names[student]:
                self._lack_a_name.add(student)
        self.entries = self._read_entries()
        if marks:
            self.read_marks(self.entries)
        self._inserts: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self._updates: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
        self._revisions: list[dict[str, Any]] = []

    def _read_entries(self) -> dict[str, Entry]:
        outer, inner = SubmittedAssignment, SubmittedNotebook
        query = select(
            outer.student_id,
            outer.id,
            inner.id,
            outer.timestamp,
            outer.extension,
            inner.late_submission_penalty,
        ).where(inner.assignment_id == outer.id, inner.notebook_id == self.notebook_id)
        return {student: Entry(*rest) for student, *rest in self.db.execute(query)}

    def read_marks(self, students: Iterable[str]) -> None:
        by_id = {
            self.entries[s].notebook_id: self.entries[s] for s in students if s in self.entries
        }

        def rows(model: Any, cell: str | None, *columns: Any) -> Iterator[tuple[Entry, Any]]:
            query = select(model.notebook_id, *columns)
            if cell:
                query = query.where(model.cell_id == cell)
            if len(by_id) < FEW:
                query = query.where(model.notebook_id.in_(by_id))
            return ((by_id[own], rest) for own, *rest in self.db.execute(query) if own in by_id)

        scores = (Grade.auto_score, Grade.manual_score, Grade.extra_credit)
        for name, cell in self.graded.items():
            for entry, values in rows(Grade, cell, *scores, Grade.needs_manual_grade):
                entry.marks[name] = Mark(*values)
        for name, cell in self.commented.items():
            for entry, (comment,) in rows(Comment, cell, Comment.manual_comment):
                if comment:
                    entry.comments[name] = comment
        if sql.inspect(self.db.connection()).has_table(REVISIONS.name):
            for entry, (revision,) in rows(REVISIONS.c, None, REVISIONS.c.revision):
                entry.revision = revision

    def _insert(self, model: Any, **row: Any) -> str:
        self._inserts[model].append(row := {"id": api.new_uuid()} | row)
        return str(row["id"])

    def _update(self, model: Any, where: dict[str, Any], **values: Any) -> None:
        parameters = values | {f"where_{column}": value for column, value in where.items()}
        self._updates[model, tuple(where), tuple(values)].append(parameters)

    def add_student(self, student: str, name: str) -> None:
        known = self.names.get(student, "")
        first, last = name_columns(known or name) if known or name else ("", inert_name(student))
        if student not in self.names:
            self._insert(Student, id=student, first_name=first, last_name=last)
        elif student in self._lack_a_name:
            self._update(Student, {"id": student}, first_name=first, last_name=last)
        self.names[student] = self.names.get(student) or name

    def save(self, student: str, result: Result) -> None:
        """The automatic marks. What people decided, and what waits for them, is for `mirror`."""
        new = student not in self.entries
        if new:
            outer = self._insert(
                SubmittedAssignment, assignment_id=self.assignment_id, student_id=student
            )
            inner = self._insert(
                SubmittedNotebook, assignment_id=outer, notebook_id=self.notebook_id
            )
            self.entries[student] = Entry(outer, inner)
        entry = self.entries[student]

        def put(model: Any, cell: str, **values: Any) -> None:
            where = {"cell_id": cell, "notebook_id": entry.notebook_id}
            if new:
                self._insert(model, **where, **values)
            else:
                self._update(model, where, **values)

        for name, cell in self.graded.items():
            mark = entry.marks.setdefault(name, Mark(None))
            mark.auto = result.scores.get(name)
            if new:
                mark.waiting = name in result.holds or mark.auto is None
                put(Grade, cell, auto_score=mark.auto, needs_manual_grade=mark.waiting)
            else:
                put(Grade, cell, auto_score=mark.auto)
        for name, cell in self.commented.items():
            put(Comment, cell, auto_comment="No response." if name in result.blank else None)

    def mirror(self, wanted: Entry, present: Entry) -> None:
        """Write only over a mark that is still as it was read: a marker may be typing meanwhile."""
        for name, mark in wanted.marks.items():
            if mark != (old := present.marks[name]):
                where = {"cell_id": self.graded[name], "notebook_id": wanted.notebook_id}
                as_read = {"manual_score": old.manual, "extra_credit": old.extra}
                typed = {"manual_score": mark.manual, "extra_credit": mark.extra}
                self._update(Grade, where | as_read, **typed, needs_manual_grade=mark.waiting)
        for name, cell in self.commented.items():
            if (comment := wanted.comments.get(name)) != present.comments.get(name):
                where = {"cell_id": cell, "notebook_id": wanted.notebook_id}
                self._update(Comment, where, manual_comment=comment)
        if wanted.revision != present.revision:
            self._revisions.append({"notebook_id": wanted.notebook_id, "revision": wanted.revision})

    def flag(self, student: str, flagged: bool) -> None:
        self._update(SubmittedNotebook, {"id": self.entries[student].notebook_id}, flagged=flagged)

    def set_lateness(self, entry: Entry, timestamp: datetime | None, penalty: float | None) -> None:
        if (timestamp, penalty) != (entry.timestamp, entry.penalty):
            entry.timestamp, entry.penalty = timestamp, penalty
            self._update(SubmittedAssignment, {"id": entry.submission_id}, timestamp=timestamp)
            self._update(
                SubmittedNotebook, {"id": entry.notebook_id}, late_submission_penalty=penalty
            )

    def commit(self) -> None:
        for model in (Student, SubmittedAssignment, SubmittedNotebook, Grade, Comment):
            if rows := self._inserts.pop(model, None):
                self.db.execute(insert(model.__table__), rows)
        for (model, where, _), rows in self._updates.items():
            table = model.__table__
            conditions = [_matches(table.c[column]) for column in where]
            self.db.execute(update(table).where(*conditions), rows)
        self._updates.clear()
        if self._revisions:
            REVISIONS.create(self.db.connection(), checkfirst=True)
            earlier = REVISIONS.delete().where(REVISIONS.c.notebook_id == bindparam("notebook_id"))
            self.db.execute(earlier, self._revisions)
            self.db.execute(insert(REVISIONS), self._revisions)
            self._revisions.clear()
        self.db.commit()
