"""From a gradebook's entry and its history to the marks that count."""

from functools import cached_property

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.history import Graded, History, Seen
from evalcourse.marks.holds import Ruling, rule_on
from evalcourse.marks.intake import start_history, take_in_formgrader
from evalcourse.marks.ledger import Ledger, seen_in
from evalcourse.marks.own_work import describe_work
from evalcourse.marks.records import Record, submission_digest
from evalcourse.marks.soundness import Soundness, soundness


class Rulings:
    def __init__(self, course: Course, blueprint: Blueprint, registered: dict[str, float]) -> None:
        """`registered` are the points in the gradebook, which a changed master may have left."""
        self.course, self.blueprint, self.registered = course, blueprint, registered
        self.history = History(course.history, blueprint.unit)
        self.credits = self.history.credits()

    @cached_property
    def solution(self) -> Soundness:
        return soundness(self.course, self.blueprint)

    def of(
        self, student: str, entry: Entry, record: Record | None, current: bool
    ) -> tuple[Ledger, Ruling]:
        """`current` says that the entry's marks are for the present files and master."""
        ledger, doubts = Ledger(self.history.path(student)), self._doubts(entry, record, current)
        if not ledger.last(Seen):
            self._note_grading(ledger, student, entry, record, current)
            start_history(ledger, entry, record)
        elif ledger.last(Seen) != seen_in(entry):
            # This comes first: the person may have typed before the work was graded again.
            ruling = rule_on(entry, ledger, doubts, self.blueprint)
            take_in_formgrader(ledger, entry, ruling, by_our_grader=record is not None)
        if current:
            self._note_grading(ledger, student, entry, record, current)
        ledger.take_credits(self.credits)
        return ledger, rule_on(entry, ledger, doubts, self.blueprint)

    def _doubts(self, entry: Entry, record: Record | None, current: bool) -> dict[str, str]:
        doubts = dict(record.holds) if record else {}
        for test in self.blueprint.tests if current else ():
            lost = (entry.marks[test.grade_id].auto or 0) < (test.points or 0)
            if lost and test.grade_id in self.solution.failed:
                doubts[test.grade_id] = self.solution.doubt
        return doubts

    def _note_grading(
        self, ledger: Ledger, student: str, entry: Entry, record: Record | None, current: bool
    ) -> None:
        unit, last = self.blueprint.unit, ledger.last(Graded)
        folder = self.course.folder("submitted", unit, student)
        if record:
            submission = "" if record.failure else record.submission
        else:
            submission = submission_digest(folder) if current else ""
        marks = {cell: mark.auto for cell, mark in entry.marks.items()}
        points = self.blueprint.points if current else (record and record.points) or self.registered
        if last and (last.submission, last.marks, last.points) == (submission, marks, points):
            return
        work = {}
        path = self.course.notebook("autograded", self.blueprint, student)
        if path.is_file() and (current or submission == submission_digest(folder)):
            in_doubt = set(record.holds if record else ())
            work = describe_work(path.read_bytes(), folder, self.blueprint, in_doubt)
        number = last.number + 1 if last else 1
        ledger.add(Graded(number=number, marks=marks, points=points, submission=submission, **work))
