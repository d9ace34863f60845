"""Bring a history up to date with the gradebook, which formgrader changes unannounced."""

from dataclasses import replace
from functools import cached_property

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.history import (
    UNKNOWN_GRADING,
    Commented,
    Credited,
    Graded,
    History,
    Marked,
    Seen,
    Source,
)
from evalcourse.marks.holds import Ruling, rule_on
from evalcourse.marks.ledger import Ledger, comment_digest, seen_in
from evalcourse.marks.own_work import describe_work
from evalcourse.marks.records import Record, submission_digest
from evalcourse.marks.soundness import Soundness, soundness

_ELSEWHERE = (Source.ADJUST, Source.SHEET)


def _start_history(ledger: Ledger, entry: Entry, record: Record | None) -> None:
    """Begin with the marks and comments already in the gradebook. An open hold stays open."""
    doubts = record.holds if record else {}
    for cell, mark in entry.marks.items():
        found = Marked(cell=cell, source=Source.EARLIER, mark=mark.manual, extra=mark.extra)
        if not mark.waiting:
            found = replace(found, clears_hold=cell in doubts, grading=ledger.grading.number)
        elif mark.score is not None and cell not in doubts:  # the reason is gone with its record
            found = replace(found, clears_hold=True, grading=UNKNOWN_GRADING)
        if found.decides:
            ledger.add(found)
    for cell, text in entry.comments.items():
        ledger.decide(Commented(cell=cell, source=Source.EARLIER, text=text))
    ledger.add(seen_in(entry))


def _take_in_formgrader(ledger: Ledger, entry: Entry, ruling: Ruling, by_our_grader: bool) -> None:
    """A value is a person's if it differs from both the last one seen and the history's own.

    Plain nbgrader clears every hold as it grades, and a backup lacks the later ones. So after
    either, only a changed mark is a decision.
    """
    seen, now = ledger.last(Seen), seen_in(entry)
    if not seen or seen.entry != entry.notebook_id:
        seen = Seen(entry=entry.notebook_id)
    wanted, restored = seen_in(ruling.entry), now.revision < seen.revision
    past = [each for each in ledger.events if isinstance(each, Seen)]
    for cell in seen.comments.keys() | now.comments.keys():
        text, known = entry.comments.get(cell, ""), [wanted, *(past if restored else [seen])]
        if all(comment_digest(text) != each.comments.get(cell, "") for each in known):
            ledger.decide(Commented(cell=cell, source=Source.FORMGRADER, text=text))
            ruling.outdated_comments.pop(cell, None)
    for cell, mark in entry.marks.items():
        typed = now.marks.get(cell) not in (seen.marks.get(cell), wanted.marks.get(cell))
        was_held = cell in seen.waiting and cell in wanted.waiting
        cleared = was_held and not (mark.waiting or restored)
        if not (typed or (cleared and by_our_grader)):
            continue
        decision = Marked(cell=cell, source=Source.FORMGRADER, mark=mark.manual, extra=mark.extra)
        decision.clears_hold = cleared and mark.manual is None
        ground, confirmed = ruling.grounds.get(cell), mark.manual == seen.marks.get(cell, [None])[0]
        credited = isinstance(ground, Credited)
        decision.overrules_credit = not confirmed if credited else cell in ledger.overruled
        given_elsewhere = isinstance(ground, Credited) or (ground and ground.source in _ELSEWHERE)
        went_back = any(each.marks.get(cell, [None])[0] == mark.manual for each in past)
        if went_back and (restored or (given_elsewhere and not confirmed)):
            # A backup, or a page that was left open. Only a person can say if it was meant.
            kept, decision.vanished = ruling.entry.marks[cell], True
            decision.mark, decision.extra = kept.manual, kept.extra
            decision.reason = ground.reason if ground else ""
        elif confirmed:  # the mark on the screen may be everyone's credit, and not their own
            earlier = ledger.marks.get(cell) or replace(decision, mark=None)
            decision.mark, decision.reason = earlier.mark, earlier.reason
        ledger.decide(decision)
        for commented, held in ruling.outdated_comments.items():
            if cleared and held == cell:  # the comment was on the screen, and was left there
                ledger.decide(replace(ledger.comments[commented], time=decision.time))
    ledger.add_if_new(now)


class Intake:
    def __init__(self, course: Course, blueprint: Blueprint, registered: dict[str, float]) -> None:
        """`registered` are the points in the gradebook, which a changed master may have left."""
        self.course, self.blueprint, self.registered = course, blueprint, registered
        self.history = History(course.history, blueprint.unit)
        self.credits = self.history.credits()

    @cached_property
    def solution(self) -> Soundness:
        return soundness(self.course, self.blueprint)

    def bring_up_to_date(
        self, student: str, entry: Entry, record: Record | None, current: bool
    ) -> tuple[Ledger, Ruling]:
        """The student's history, and the marks that count by it.

        `current` says that the entry's marks are for the present files and master.
        """
        ledger, doubts = Ledger(self.history.path(student)), self._doubts(entry, record, current)
        if not ledger.last(Seen):
            self._note_grading(ledger, student, entry, record, current)
            _start_history(ledger, entry, record)
        elif ledger.last(Seen) != seen_in(entry):
            # This comes first: the person may have typed before the work was graded again.
            ruling = rule_on(entry, ledger, doubts, self.blueprint)
            _take_in_formgrader(ledger, entry, ruling, by_our_grader=record is not None)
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
