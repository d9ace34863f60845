"""The short tables that commands end with."""

from collections import defaultdict
from collections.abc import Iterable

from evalcourse.display import print_table
from evalcourse.marks.standing import HELD, Standing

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
    waiting = sum(any(m.score is None for m in s.entry.marks.values()) for s in scored if s.entry)
    remarks = []
    if unchanged:
        remarks.append(f"{unchanged} unchanged since the last run")
    if waiting:
        remarks.append(f"{waiting} with a written answer to mark")
    rows: list[tuple[str, int, str, str]] = [("graded", len(scored), "; ".join(remarks), "")]
    for note, students in by_note((s.student, s.record.repairs) for s in scored).items():
        named = [*students[:MOST_NAMED], "..."] if len(students) > MOST_NAMED else students
        rows.append(("repaired", len(students), note, ", ".join(named)))
    for note, students in by_note((s.student, s.problems) for s in everyone).items():
        kind = "held" if note.startswith(HELD) else "needs attention"
        rows.append((kind, len(students), note.removeprefix(HELD), ", ".join(students)))
    print_table(["", "n", "how or why", "who"], rows)
    if any(each.holds for each in everyone):
        print("Held work has no score until its held cells get a mark, in formgrader or a sheet.")
    for gap in gaps:
        print(f"Not enforced on this system: {gap}.")
