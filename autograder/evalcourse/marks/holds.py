"""The one rule: a person's decision counts while what it was about is unchanged.

Otherwise the cell is held, and the reason names what changed.
"""

from dataclasses import dataclass, field, replace

from evalcourse.course.blueprint import Blueprint
from evalcourse.display import figure
from evalcourse.marks.gradebook import Entry, Mark
from evalcourse.marks.history import Credited, Decision, Graded, Marked
from evalcourse.marks.ledger import Ledger
from evalcourse.marks.own_work import may_hold_part_of

MARKED, COMMENTED = "after it was marked by hand", "after it was given a comment"
VANISHED = "the gradebook went back to an earlier mark, in formgrader or from a backup"
MOST_NAMED = 3


@dataclass
class Ruling:
    """A submission's marks, once people's decisions are applied."""

    entry: Entry  # as the gradebook should have it
    holds: dict[str, str] = field(default_factory=dict)  # grade id -> why it waits for a person
    # By grade id: what gave the mark, where that is not the grader.
    grounds: dict[str, Marked | Credited] = field(default_factory=dict)
    outdated_comments: dict[str, str] = field(default_factory=dict)  # its cell -> the held cell

    def to_show(self) -> Entry:
        """Students see no comment that was about other work."""
        comments = self.entry.comments.items()
        current = {cell: text for cell, text in comments if cell not in self.outdated_comments}
        return replace(self.entry, comments=current)


def _changed_work(then: Graded, now: Graded, exercise: str, tested: bool) -> list[str]:
    if then.submission and then.submission == now.submission:
        return []
    if then.answers is None or now.answers is None:
        return ["the work may have"]
    changed = []
    if then.answers.get(exercise) != now.answers.get(exercise):
        changed.append("the answer")
    elif then.around.get(exercise) != now.around.get(exercise):
        changed.append("the student's own cells")
    same = set(then.files.values()) & set(now.files.values())  # under whatever name
    files = {name for each in (then, now) for name in each.files if each.files[name] not in same}
    anywhere = exercise in then.anywhere + now.anywhere
    changed += sorted(name for name in files if anywhere or may_hold_part_of(name, tested))
    return [*changed[:MOST_NAMED], "more"] if len(changed) > MOST_NAMED else changed


def what_changed(ledger: Ledger, decision: Decision, cells: list[str], blueprint: Blueprint) -> str:
    """What has changed in these cells of one exercise since the decision. Empty if nothing."""
    then, now = ledger.gradings.get(decision.grading), ledger.grading
    if then is None:
        return "the work may have changed"
    if then is now:
        return ""
    exercise = blueprint.exercise_of(cells[0])
    tested = any(slot.is_test for slot in blueprint.exercises.get(exercise, []))
    if work := _changed_work(then, now, exercise, tested):
        return f"{' and '.join(work)} changed"
    for cell in cells:
        before, after = then.points.get(cell), now.points.get(cell)
        if before != after:
            return f"its points changed from {figure(before)} to {figure(after)}"
        before, after = then.marks.get(cell), now.marks.get(cell)
        # Where the grader has come to give the person's own mark, there is nothing to decide.
        agreed = isinstance(decision, Marked) and after is not None and decision.mark == after
        if before != after and not agreed:
            moved = f"from {figure(before) or 'none'} to {figure(after) or 'none'}"
            return f"its automatic mark moved {moved}"
    return ""


def _apply_mark(
    ruling: Ruling, cell: str, doubt: str, ledger: Ledger, blueprint: Blueprint
) -> None:
    mark, decision = ruling.entry.marks[cell], ledger.marks.get(cell)
    if decision and decision.decides:
        mark.manual, mark.extra = decision.mark, decision.extra
        if decision.vanished:
            doubt = VANISHED
        elif changed := what_changed(ledger, decision, [cell], blueprint):
            known = decision.grading in ledger.gradings
            doubt = f"{changed} {MARKED}" if known or not doubt else doubt
        elif (mark.manual or 0) > ledger.grading.points.get(cell, 0):
            doubt = f"its points changed {MARKED}"
        else:
            doubt, ruling.grounds[cell] = "", decision
    if doubt:
        ruling.holds[cell] = doubt


def _apply_credit(ruling: Ruling, credit: Credited, ledger: Ledger) -> None:
    """Raise the cells, first to last, to the credit. Only full credit settles a hold."""
    points = {cell: ledger.grading.points.get(cell) for cell in credit.cells}
    if None in points.values():
        return
    marks, most = [ruling.entry.marks[cell] for cell in points], sum(filter(None, points.values()))
    full = credit.mark is None or credit.mark >= most
    unsettled = any(mark.base is None for mark in marks) or ruling.holds.keys() & points.keys()
    if unsettled and not full:
        return
    lacking = (credit.mark or 0) - sum(mark.base or 0 for mark in marks)
    for (cell, worth), mark in zip(points.items(), marks, strict=True):
        base = mark.base or 0
        raised = worth or 0 if full else round(min(worth or 0, base + max(lacking, 0)), 9)
        lacking -= raised - base
        if ledger.overruled.get(cell, 0) >= credit.number:
            continue
        if raised != mark.base or (full and cell in ruling.holds):
            mark.manual, ruling.grounds[cell] = raised, credit
            ruling.holds.pop(cell, None)


def rule_on(entry: Entry, ledger: Ledger, doubts: dict[str, str], blueprint: Blueprint) -> Ruling:
    """`doubts` are the grader's own reasons to hold a cell, which a person's decision settles."""
    ruling = Ruling(replace(entry, marks={cell: Mark(m.auto) for cell, m in entry.marks.items()}))
    for cell in entry.marks:
        _apply_mark(ruling, cell, doubts.get(cell, ""), ledger, blueprint)
    for credit in ledger.credits:
        _apply_credit(ruling, credit, ledger)
    ruling.entry.comments = {cell: each.text for cell, each in ledger.comments.items() if each.text}
    for cell in ruling.entry.comments:
        slots = blueprint.exercises.get(blueprint.exercise_of(cell), [])
        graded = [slot.grade_id for slot in slots]
        if graded and (changed := what_changed(ledger, ledger.comments[cell], graded, blueprint)):
            held = next((each for each in graded if each in ruling.holds), graded[0])
            ruling.outdated_comments[cell] = held
            ruling.holds.setdefault(held, f"{changed} {COMMENTED}")
    for cell, mark in ruling.entry.marks.items():
        mark.waiting = cell in ruling.holds or mark.score is None
    return ruling
