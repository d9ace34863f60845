"""What a student wrote for each exercise, and the ids under which a marker sees it."""

import json
from dataclasses import dataclass
from hashlib import sha256

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.folder import Course
from evalcourse.grading.annotate import JOINER
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.history import UNKNOWN_GRADING, Graded
from evalcourse.marks.standing import Standing
from nlpeval.notebook.cells import grade_id, text_of
from nlpeval.notebook.pictures import INLINE
from nlpeval.notebook.reading import stored_cells

PICTURE = "[a picture]"


@dataclass
class Answer:
    text: str = ""
    nearby: str = ""  # the student's own cells, between the exercises before and after it


def answers_of(course: Course, blueprint: Blueprint, student: str) -> dict[str, Answer]:
    """By exercise, from the notebook as it was graded."""
    slots = {slot.grade_id: slot for slot in blueprint.slots if slot.is_answer}
    given = {text for slot in blueprint.slots for text in (slot.text, slot.visible)}
    answers: dict[str, Answer] = {}
    latest, own = Answer(), list[str]()
    for cell in stored_cells(course.notebook("autograded", blueprint, student)):
        text = INLINE.sub(PICTURE, text_of(cell)).replace(JOINER, "").strip()
        tags = cell.get("metadata", {}).get("tags", [])
        if slot := slots.get(grade_id(cell)):
            latest = answers[slot.exercise] = Answer(text, "".join(own))
            own = []
        elif text and not (grade_id(cell) or text_of(cell) in given or "grader-only" in tags):
            own.append(f"{text}\n\n")
            latest.nearby += own[-1]
    return answers


def question_of(blueprint: Blueprint, exercise: str) -> str:
    """The text above the answer, from its heading on."""
    parts: list[str] = []
    for slot in blueprint.slots:
        if slot.exercise == exercise:
            break
        if slot.is_answer or slot.is_test:
            parts = []
        elif not slot.is_code:
            parts = [slot.visible] if slot.visible.startswith("#") else [*parts, slot.visible]
    return "\n\n".join(parts)


def _digest(*parts: object, length: int) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:length]


def cell_key(entry: Entry, cell: str) -> str:
    """The gradebook's ids are random, so this tells nothing of the student.

    The letter keeps a spreadsheet from taking it for a number.
    """
    return "k" + _digest(entry.notebook_id, cell, length=10)


def version_of(grading: Graded) -> str:
    """The end of a row's id, which says what grading of the work the marker saw."""
    return _digest(grading.number, grading.submission, length=6)


def grading_seen(version: str, standing: Standing, slot: Slot, answer: Answer) -> int:
    """The number of the grading that a row's version stands for."""
    gradings = standing.ledger.gradings if standing.ledger else {}
    record = standing.record
    work = record.answers.get(slot.grade_id) or answer.text
    # Sheets from evalcourse 0.2 have a digest of the answer here, and of held work's files.
    known = {_digest(work, slot.points, files, length=6): 1 for files in ("", record.submission)}
    known |= {version_of(each): number for number, each in gradings.items()}
    return known.get(version, UNKNOWN_GRADING)
