"""One student's answer page, as markers typed it in.

It is kept in submitted/ as a notebook with a cell for each question. So formgrader can show it,
and a corrected answer puts in doubt only the decisions about that question.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from evalcourse.grading.annotate import inert

VERSION, BLANK = "version", "-"


def comment_on(cell: str) -> str:
    return f"{cell} comment"


def path_in(folder: Path, blueprint: Blueprint) -> Path:
    return folder / f"{blueprint.notebook}.ipynb"


@dataclass
class AnswerPage:
    # Both are by column: the version, a question's grade id, or the comment on one.
    typed: dict[str, str] = field(default_factory=dict)
    sheets: dict[str, str] = field(default_factory=dict)  # the file that gave it, as folder/name
    dropped: list[str] = field(default_factory=list)  # columns that their sheet no longer gives

    @classmethod
    def read(cls, folder: Path, blueprint: Blueprint) -> Self:
        path = path_in(folder, blueprint)
        try:
            return cls(**json.loads(path.read_bytes())["metadata"]["answer_page"])
        except FileNotFoundError:
            return cls()
        except (ValueError, KeyError, TypeError, RecursionError):
            raise CourseError(f"{path} is damaged. Delete it, and read its sheet again.") from None

    def notebook(self, blueprint: Blueprint) -> str:
        version = self.typed.get(VERSION, "?")[:1].upper()
        cells = [
            slot.cell | {"source": inert(f"{self.typed.get(slot.grade_id, '')} (on {version})")}
            if slot.is_answer
            else slot.cell
            for slot in blueprint.slots
        ]
        page = {"answer_page": asdict(self)}
        return json.dumps({"cells": cells, "metadata": page, "nbformat": 4, "nbformat_minor": 5})

    def write(self, folder: Path, blueprint: Blueprint) -> None:
        write_atomically(path_in(folder, blueprint), self.notebook(blueprint))
