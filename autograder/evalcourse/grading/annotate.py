"""Write the autograded notebook, as formgrader shows it to whoever marks the written answers."""

import json
import re
from typing import Any

from evalcourse.course.blueprint import Blueprint
from evalcourse.grading.execute import Execution
from nlpeval.notebook.cells import Cell
from nlpeval.notebook.pictures import INLINE, attached, put_in
from nlpeval.notebook.pieces import Piece, Slot

# Formgrader renders Markdown's HTML, links and pictures as they stand. An invisible joiner at the
# right place makes each of them text.
JOINER = "\u2060"
_MATHJAX = "href|require|style|class|cssId|unicode|bbox|mmlToken|def|let|newcommand"
_LIVE = re.compile(rf"{INLINE.pattern}|(?P<start><(?=[A-Za-z/!?])|\](?=[(:])|\\(?={_MATHJAX}))")
# In formgrader, a wide table or picture would spill out of its cell.
_FITTED = (
    "<style>.rendered_html, .output_subarea { overflow-x: auto } "
    ".rendered_html img, .output_subarea img { max-width: 100%; height: auto }</style>"
)
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def inert(text: str) -> str:
    """Nothing in it is live but the pictures that it holds itself."""
    return _LIVE.sub(lambda found: found[0] + JOINER if found["start"] else found[0], text)


def _for_the_grader(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {"tags": ["grader-only"]}, "source": f"> {text}"}


def _numbered(cells: list[Cell]) -> list[Cell]:
    return [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]


def _output(kind: str, text: str) -> dict[str, Any]:
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": text}
    if kind == "error":
        return {"output_type": "error", "ename": "Error", "evalue": "", "traceback": [text]}
    if kind == "png" and _BASE64.fullmatch(text):
        described = {"alt": "A figure that the student's code drew."}
        return {"output_type": "display_data", "metadata": described, "data": {"image/png": text}}
    return {"output_type": "display_data", "metadata": {}, "data": {"text/plain": text}}


def _test_outputs(piece: Piece, slot: Slot, execution: Execution) -> list[dict[str, Any]]:
    """Outputs from which nbgrader's own rule reads the same score."""
    trial = execution.hidden.get(piece) or execution.visible.get(piece)
    score = execution.hidden[piece].score if piece in execution.hidden else 0
    outputs = [_output("stdout", trial.printed)] if trial and trial.printed else []
    if score == 0:
        outputs.append(_output("error", (trial and trial.error) or "This test gave no marks."))
    elif score != slot.points:
        result = {"output_type": "execute_result", "execution_count": None}
        outputs.append(_output("text", repr(score)) | result)
    return outputs


def _cells(piece: Piece, slot: Slot | None, execution: Execution) -> list[Cell]:
    ours = slot is not None and not slot.is_answer and piece.text == slot.text
    # Raw cells, too, reach the page unescaped.
    kind = "code" if piece.kind == "code" else "markdown"
    text = piece.illustrated if ours or kind == "code" else inert(piece.illustrated)
    cell: Cell = {"cell_type": kind, "metadata": {}, "source": text}
    if slot and piece.bears_id:
        cell["metadata"] = slot.cell["metadata"]
    if kind == "code":
        shown = [_output(*each) for each in execution.outputs.get(piece, [])]
        cell["outputs"] = _test_outputs(piece, slot, execution) if slot and slot.is_test else shown
        cell["execution_count"] = None
    if not (slot and piece.bears_id and slot.model_answer):
        return [cell]
    guide = put_in(slot.model_answer, attached(slot.cell)).replace("\n", "\n> ")
    return [cell, _for_the_grader(f"**For the grader only**\n>\n> {guide}")]


def autograded_notebook(pieces: list[Piece], blueprint: Blueprint, execution: Execution) -> str:
    cells = [
        cell
        for piece in pieces
        for cell in _cells(
            piece, None if piece.slot is None else blueprint.slots[piece.slot], execution
        )
    ]
    if execution.own_files:
        names = inert(", ".join(sorted(execution.own_files))[:500]).replace("\n", " ")
        cells.insert(0, _for_the_grader(f"**Also handed in:** {names}"))
    cells.append(_for_the_grader("") | {"source": _FITTED})
    notebook = {
        "cells": _numbered(cells),
        "metadata": blueprint.metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook)
