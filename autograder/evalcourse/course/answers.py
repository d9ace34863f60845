"""Make a submission from a blueprint and some answers, as a student's editor would."""

from copy import deepcopy

from evalcourse.course.blueprint import Blueprint
from nlpeval.notebook.cells import (
    Cell,
    Notebook,
    checksum,
    grade_id,
    grading_data,
    is_answer,
    is_code,
    text_of,
)
from nlpeval.notebook.reading import Submission


def solutions_in(master: Notebook) -> dict[str, str]:
    """The master's code answers, by grade id."""
    return {grade_id(c): text_of(c) for c in master["cells"] if is_answer(c) and is_code(c)}


def answered(blueprint: Blueprint, answers: dict[str, str]) -> Notebook:
    """The released notebook with these cells' text replaced, by grade id."""
    cells: list[Cell] = [
        deepcopy(slot.cell) | {"source": answers.get(slot.grade_id, slot.visible)}
        for slot in blueprint.slots
    ]
    for cell, slot in zip(cells, blueprint.slots, strict=True):
        if slot.is_fixed:
            grading_data(cell)["checksum"] = checksum(cell | {"source": slot.visible})
    metadata = deepcopy(blueprint.metadata)
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def submission_of(blueprint: Blueprint, answers: dict[str, str]) -> Submission:
    return Submission([{"id": ""} | cell for cell in answered(blueprint, answers)["cells"]])
