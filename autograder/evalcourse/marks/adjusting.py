"""`evalcourse adjust`: change one student's mark, or credit everyone."""

import math
from dataclasses import replace
from difflib import get_close_matches

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.folder import Course
from evalcourse.display import figure
from evalcourse.errors import CourseError
from evalcourse.marks import history
from evalcourse.marks.history import (
    Commented,
    Credited,
    History,
    Marked,
    Source,
    in_force,
    user_name,
)
from evalcourse.marks.standing import Standing

FULL, AUTO = "full", "auto"
LONGEST_REASON = 2000


def cells_named(blueprint: Blueprint, name: str) -> list[Slot]:
    """A graded cell, or all those of an exercise."""
    cells = {slot.grade_id: [slot] for slot in blueprint.graded}
    known = blueprint.exercises | cells
    fitting = [each for each in known if each == name]
    fitting = fitting or [each for each in known if each.lower() == name.strip().lower()]
    if len(fitting) == 1:
        return known[fitting[0]]
    near = get_close_matches(name, known, 1)
    hint = f"Did you mean {near[0]}?" if near else f"It has {', '.join(blueprint.exercises)}."
    raise CourseError(f"{blueprint.unit} has no exercise or graded cell called {name!r}. {hint}")


def _amount(to: str, cells: list[Slot]) -> float:
    most = sum(slot.points or 0 for slot in cells)
    try:
        amount = most if to == FULL else float(to.replace(",", "."))
    except ValueError:
        amount = math.nan
    if not 0 <= amount <= most:
        raise CourseError(
            f"--to takes a mark from 0 to {figure(most)}, {FULL} or {AUTO}: not {to!r}."
        )
    return abs(amount)


def checked_reason(reason: str) -> str:
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise CourseError(
            f"--reason is for the student to read: 1 to {LONGEST_REASON:,} characters."
        )
    return reason.strip()


def give_mark(standing: Standing, decision: Marked) -> int:
    """Give a mark from a sheet or with `adjust`. Returns how many comments that withdraws.

    Unlike formgrader, neither shows the cell's comment, so one about earlier work must not return.
    """
    assert standing.ledger and standing.ruling
    standing.ledger.decide(decision)
    outdated = standing.ruling.outdated_comments
    withdrawn = [cell for cell, held in outdated.items() if held == decision.cell]
    for cell in withdrawn:
        standing.ledger.decide(
            Commented(cell=cell, source=decision.source, by=decision.by, text="")
        )
        del outdated[cell]
    return len(withdrawn)


def _spread_over_cells(amount: float, present: list[float], points: list[float]) -> list[float]:
    """Marks that add up to the amount. The first cells are raised first, the last lowered first."""
    marks = [min(mark, most) for mark, most in zip(present, points, strict=True)]
    places = range(len(marks))
    for place in places if amount > sum(marks) else reversed(places):
        marks[place] = round(min(points[place], max(0.0, marks[place] + amount - sum(marks))), 9)
    return marks


def _undo(standing: Standing, blank: Marked) -> None:
    """Extra credit stays. A written answer has no automatic mark, and gets its marker's back."""
    assert standing.ledger and standing.entry
    earlier = [
        each
        for each in standing.ledger.events
        if isinstance(each, Marked) and each.cell == blank.cell and each.source != Source.ADJUST
    ]
    standing.ledger.decide(replace(blank, extra=None))
    if not earlier:
        return
    kept = replace(earlier[-1], time=blank.time, overrules_credit=False, clears_hold=False)
    if standing.entry.marks[blank.cell].auto is not None:
        kept = replace(kept, mark=None, reason="", vanished=False)
    if kept.decides:
        standing.ledger.add(kept)


def adjust_student(standing: Standing, cells: list[Slot], to: str, reason: str) -> int:
    """Adds to the ledger, for the caller to save. Returns how many comments it withdrew."""
    if not (standing.entry and standing.ledger):
        raise CourseError(f"{standing.student} has no marks to adjust: {standing.problems[0]}.")
    marks = [standing.entry.marks[slot.grade_id] for slot in cells]
    blanks = [
        Marked(
            cell=slot.grade_id, source=Source.ADJUST, by=user_name(), reason=reason, extra=m.extra
        )
        for slot, m in zip(cells, marks, strict=True)
    ]
    if to == AUTO:
        decided = standing.ledger.marks
        if not (theirs := [b for b in blanks if b.cell in decided and decided[b.cell].decides]):
            raise CourseError(
                f"Nobody has changed that mark of {standing.student}'s, so there is nothing to "
                "undo. Credit for everyone is undone with --everyone."
            )
        for blank in theirs:
            _undo(standing, blank)
        return 0
    present, points = [mark.base or 0 for mark in marks], [slot.points or 0 for slot in cells]
    shares = _spread_over_cells(_amount(to, cells), present, points)
    return sum(
        give_mark(standing, replace(blank, mark=share, overrules_credit=True))
        for blank, share in zip(blanks, shares, strict=True)
    )


def credit_everyone(
    course: Course, blueprint: Blueprint, cells: list[Slot], to: str, reason: str
) -> None:
    files, names = History(course.history, blueprint.unit), [slot.grade_id for slot in cells]
    credits = files.credits()
    if to == AUTO:
        current = [each for each in in_force(credits) if not set(each.cells).isdisjoint(names)]
        if not current:
            raise CourseError(
                "There is no credit for everyone on that, so there is nothing to undo."
            )
        if wider := next((each for each in current if not set(each.cells) <= set(names)), None):
            exercise = blueprint.exercise_of(wider.cells[0])
            raise CourseError(f"That credit was given for all of {exercise}. Name that to undo it.")
    mark = None if to in (FULL, AUTO) else _amount(to, cells)
    number = max((each.number for each in credits), default=0) + 1
    credit = Credited(number=number, cells=names, mark=mark, reason=reason, by=user_name())
    history.append(files.everyones, [replace(credit, undoes=to == AUTO)])
