"""Which of a student's cells and files belong to which exercise."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.digests import digest_of
from evalcourse.files import files_in
from evalcourse.grading.annotate import JOINER
from evalcourse.grading.submission import is_theirs
from nlpeval.notebook.cells import Cell, grade_id, is_answer, is_code, squeezed, text_of
from nlpeval.notebook.pictures import attached, put_in
from nlpeval.notebook.pieces import Piece, names_behind
from nlpeval.notebook.reading import stored_cells

_DOCUMENTS = (".doc", ".docx", ".jpeg", ".jpg", ".md", ".odt", ".pages", ".pdf", ".png", ".rtf")


def _exercise_of_each_slot(blueprint: Blueprint) -> list[str]:
    """Code stays with the exercise above it, and text starts the question of the one below."""
    slots = blueprint.slots
    graded = [slot.is_answer or slot.points is not None for slot in slots]
    owners: list[str] = []
    for place, slot in enumerate(slots):
        below = (each.exercise for n, each in enumerate(slots) if n >= place and graded[n])
        continues_the_last = owners and slot.is_code and not graded[place]
        owners.append(owners[-1] if continues_the_last else next(below, slot.exercise))
    return owners


def _pictures_only(cell: Cell) -> Cell | None:
    drawn = [each for each in cell.get("outputs", []) if "image/png" in each.get("data", {})]
    return {"cell_type": "code", "source": "", "outputs": drawn} if drawn else None


def cells_by_exercise(cells: list[Cell], blueprint: Blueprint) -> dict[str, list[Cell]]:
    """From an autograded notebook: each answer, and the cells that the student put around it.

    Where a cell of the master's shows their figure, a cell with no text stands for it.
    """
    slots, owners = blueprint.slots, _exercise_of_each_slot(blueprint)
    by_id = {slot.grade_id: place for place, slot in enumerate(slots) if slot.grade_id}
    by_text: dict[str, list[int]] = {}
    for place, slot in enumerate(slots):
        illustrated = put_in(slot.text, attached(slot.cell))
        for text in {slot.text, slot.visible, illustrated} if not slot.is_answer else ():
            by_text.setdefault(text, []).append(place)
    found: dict[str, list[Cell]] = {}
    here = 0
    for cell in cells:
        theirs: Cell | None = cell
        if grade_id(cell) in by_id:
            here = by_id[grade_id(cell)]
            if not slots[here].is_answer:
                theirs = None if slots[here].is_test else _pictures_only(cell)
        elif places := by_text.get(text_of(cell)):
            here = next((place for place in places if place >= here), here)
            theirs = _pictures_only(cell)
        elif "grader-only" in cell.get("metadata", {}).get("tags", []) or not text_of(cell).strip():
            theirs = None
        if theirs:
            found.setdefault(owners[here], []).append(theirs)
    return found


def _digest(cells: list[Cell]) -> str:
    """Blank lines and spaces at the end of a line are no change."""
    lines = [line.rstrip() for cell in cells for line in text_of(cell).splitlines() if line.strip()]
    return sha256(ascii(lines).encode()).hexdigest()[:12]


def _helpers_of(cells: list[Cell], own: list[Cell]) -> list[Cell]:
    """Those of the student's own cells, wherever they are, that this code may use."""
    pieces = [Piece("code", text_of(cell)) for cell in own if is_code(cell)]
    words = {word for cell in cells if is_code(cell) for word in Piece("code", text_of(cell)).words}
    used = names_behind(words, pieces) if pieces else set()
    return [{"source": piece.text} for piece in pieces if piece.binds & used]


def describe_work(
    notebook: bytes, folder: Path, blueprint: Blueprint, in_doubt: set[str]
) -> dict[str, Any]:
    """The digests of a `Graded` event, from the autograded notebook and the submitted folder."""
    found = cells_by_exercise(stored_cells(notebook), blueprint)
    by_exercise = {name: [cell for cell in found[name] if text_of(cell)] for name in found}
    all_own = [cell for cells in by_exercise.values() for cell in cells if not is_answer(cell)]
    stubs = {"", *(squeezed(slot.visible) for slot in blueprint.slots if slot.is_answer)}
    answers, around, anywhere = {}, {}, []
    for exercise, graded in blueprint.exercises.items():
        cells = by_exercise.get(exercise, [])
        answer = [cell for cell in cells if is_answer(cell)]
        blank = all(squeezed(text_of(cell).replace(JOINER, "")) in stubs for cell in answer)
        own = [cell for cell in cells if not is_answer(cell)] + _helpers_of(cells, all_own)
        answers[exercise] = _digest(answer)
        if own := all_own if blank else own:
            around[exercise] = _digest(own)
        if blank or not in_doubt.isdisjoint(slot.grade_id for slot in graded):
            anywhere.append(exercise)
    paths = [path for path in files_in(folder) if is_theirs(path, folder, blueprint)]
    notebooks = [path for path in paths if _is_notebook(path.name)]
    # One notebook is the one that was graded. Of several, any may hold an answer.
    files = {
        path.relative_to(folder).as_posix(): digest_of({"": path})[:12]
        for path in paths
        if [path] != notebooks
    }
    return {"answers": answers, "around": around, "files": files, "anywhere": anywhere}


def _is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def may_hold_part_of(name: str, tested: bool) -> bool:
    """Could a file of this name bear on an answer that is in the notebook?

    Code cannot use a document, and prose is not continued in a Python file.
    """
    return not (_is_notebook(name) or name.lower().endswith(_DOCUMENTS if tested else ".py"))
