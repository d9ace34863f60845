"""Group a class's lost marks by lesson section, and within it by how the answers behave."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from evalcourse.grading.result import HIDDEN_ONLY, Check
from evalcourse.marks.standing import Standing
from evalcourse.pages.reasons import OTHER_INPUTS, why_undefined
from evalcourse.pages.render import Task
from evalcourse.pages.work import Work, is_blank

Group = tuple[str, str]  # the exercise's title, and what its answers have in common
WorkOf = Callable[[Standing], tuple[dict[str, list[Work]], dict[str, Check] | None]]
BLANK = Check("", advice="Left blank.", behaviour="blank")
NO_RECORD = Check("", advice="It lost marks, and no check says why.", behaviour="unknown")


@dataclass
class Topic:
    """A lesson section, and the groups of answers that it would mend."""

    section: str
    students: set[str] = field(default_factory=set)
    mistakes: Counter[Group] = field(default_factory=Counter)
    advice: dict[Group, str] = field(default_factory=dict)
    examples: dict[Group, tuple[str, list[Work]]] = field(default_factory=dict)  # evidence, code


def _faults(
    task: Task, standing: Standing, work: list[Work], checks: dict[str, Check] | None
) -> list[Check]:
    """One for each different way in which the answer lost marks."""
    assert standing.entry
    marks = [(slot, standing.entry.marks[slot.grade_id].score) for slot in task.graded]
    lost = [slot for slot, score in marks if score is not None and score < (slot.points or 0)]
    if lost and is_blank(work):
        return [BLANK]
    found = [(checks or {}).get(slot.grade_id, NO_RECORD) for slot in lost if slot.is_test]
    if found and not found[0].attempted:
        return [Check("", advice=why_undefined(task.name, work), behaviour="undefined")]
    # A later part adds a group only if it has a mistake of its own, not the first part's fallout.
    return found[:1] + [c for c in found[1:] if c.mistake not in ("", found[0].mistake)]


def _from_the_record(standing: Standing) -> tuple[dict[str, list[Work]], dict[str, Check]]:
    return {}, standing.record.checks


def topics(
    tasks: list[Task], graded: list[Standing], work_of: WorkOf = _from_the_record
) -> list[Topic]:
    """Commonest first. A student counts once in a group, however many checks they fail."""
    found: dict[str, Topic] = {}
    for standing in (each for each in graded if each.entry):
        work, checks = work_of(standing)
        for task in tasks:
            if any(slot.grade_id in standing.holds for slot in task.graded):
                continue
            own = work.get(task.name, [])
            for check in _faults(task, standing, own, checks):
                section = check.section or task.section
                topic = found.setdefault(section, Topic(section))
                alike = check.mistake if check.section else check.behaviour
                group = task.title, alike or check.mistake or check.message
                topic.students.add(standing.student)
                topic.mistakes[group] += 1
                hidden_only = check.behaviour == HIDDEN_ONLY
                topic.advice.setdefault(group, OTHER_INPUTS if hidden_only else check.advice)
                code = [cell for cell in own if cell.is_code and cell.text]
                topic.examples.setdefault(group, (check.message, code))
    return sorted(found.values(), key=lambda each: -len(each.students))
