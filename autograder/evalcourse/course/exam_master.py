"""An exam in the shape of a master, with a graded cell for each question.

That makes it an assignment like any other to the gradebook, the history and the exports.
"""

import json
from pathlib import Path

from evalcourse.errors import CourseError
from nlpeval.notebook.cells import Cell, Notebook


def cell_of(number: int) -> str:
    """The grade id of a question."""
    return f"q{number}"


def damaged(path: Path) -> CourseError:
    return CourseError(
        f"{path} is damaged. Put back a copy: there is one beside the papers, and one in the "
        "course's exams/."
    )


def _cell(name: str, text: str, points: float | None = None) -> Cell:
    roles = {"grade": True, "solution": True, "locked": False, "task": False, "schema_version": 3}
    metadata = {"nbgrader": roles | {"grade_id": name, "points": points}} if points else {}
    return {"cell_type": "markdown", "id": name, "metadata": metadata, "source": text}


def exam_master(path: Path) -> Notebook:
    """It holds only what the versions share, so a make-up version leaves it as it is."""
    try:
        exam = json.loads(path.read_bytes())
        cells = [_cell("title", f"# {exam['title']}")]
        for number, question in enumerate(exam["versions"]["A"], 1):
            about = question["about"]
            cells.append(_cell(f"heading-{number}", f"## Question {number}: {about['id']}"))
            cells.append(_cell(cell_of(number), "", float(about["points"])))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path) from None
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
