"""The short tables that commands end with."""

from collections import defaultdict
from collections.abc import Iterable

from evalcourse.display import print_table
from evalcourse.marks.standings import AWAITING, Standing

MOST_NAMED = 8


def by_note(notes: Iterable[tuple[str, list[str]]]) -> dict[str, list[str]]:
    """From (student, their notes) to each note's students."""
    students = defaultdict(list)
    for student, theirs in notes:
        for note in theirs:
            students[note].append(student)
    return dict(sorted(students.items()))


def print_grading_summary(everyone: list[Standing], regraded: list[str], gaps: list[str]) -> None:
    scored = [each for each in everyone if each.entry]
    unchanged = len({each.student for each in scored} - set(regraded))
    waiting = sum(each.status == AWAITING for each in scored)
    remarks = [f"{unchanged} unchanged since the last run"] * bool(unchanged)
    remarks += [f"{waiting} with a written answer to mark in formgrader"] * bool(waiting)
    rows: list[tuple[str, int, str, str]] = [("graded", len(scored), "; ".join(remarks), "")]
    for note, students in by_note((s.student, s.record.repairs) for s in scored).items():
        named = students[:MOST_NAMED] + ["..."] * (len(students) > MOST_NAMED)
        rows.append(("repaired", len(students), note, ", ".join(named)))
    for note, students in by_note((s.student, s.problems) for s in everyone).items():
        rows.append(("needs attention", len(students), note, ", ".join(students)))
    print_table(["", "n", "how or why", "who"], rows)
    for gap in gaps:
        print(f"Not enforced on this system: {gap}.")
