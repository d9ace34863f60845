"""Which cells of a submission wait for a person, and why.

The state is nbgrader's own `needs_manual_grade`, so giving the cell a mark in formgrader clears it.
The reasons are in the submission's record.
"""

from evalcourse.marks.gradebook import Entry, Mark
from evalcourse.marks.records import Record

MARKS_PREDATE = "changed after it was marked by hand; check those marks"
MAY_PREDATE = "it may have changed after it was marked by hand; check those marks"
POINTS_CHANGED = "its points changed after it was marked by hand"


def _outdated(name: str, mark: Mark, record: Record, old: Record | None) -> str:
    """Why a person's mark may no longer fit."""
    if not old:
        return MAY_PREDATE
    if old.submission != record.submission and old.answers != record.answers:
        return MARKS_PREDATE
    points = record.points[name]
    if old.points.get(name, points) != points or (mark.manual or 0) > points:
        return POINTS_CHANGED
    return ""


def holds_after(
    scores: dict[str, float | None], record: Record, old: Record | None, entry: Entry | None
) -> dict[str, str]:
    """The doubts of this run, less those that a person has settled, plus those still open."""
    holds = dict(record.holds)
    same_work = old is not None and old.submission == record.submission
    for name, mark in entry.marks.items() if entry else []:
        if name not in record.points:
            continue
        earlier = old.holds.get(name) if old else None
        if mark.manual is not None or mark.extra:
            still_open = (earlier or MAY_PREDATE) if mark.waiting else ""
            holds[name] = _outdated(name, mark, record, old) or still_open
        elif earlier and same_work and mark.waiting and scores[name] != record.points[name]:
            holds.setdefault(name, earlier)
    return {name: why for name, why in holds.items() if why}


def open_holds(entry: Entry, record: Record, points: dict[str, float]) -> dict[str, str]:
    """The cells that are held now. A written answer that only awaits its mark is not one."""
    holds = {}
    for name, mark in entry.marks.items():
        if mark.waiting and (name in record.holds or mark.score is not None):
            holds[name] = record.holds.get(name, MAY_PREDATE)
        elif (mark.manual or 0) > points[name]:
            holds[name] = POINTS_CHANGED
    return holds
