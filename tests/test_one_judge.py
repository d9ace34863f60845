"""The last cell, `nlpeval check` and `evalcourse grade` meet the same saved files."""

import re
import shutil

import pytest

from courses import OTHER_UNIT, Scratch, place_of
from evalcourse.simulation.damage import code_cell, saved
from nlpeval.cli import main
from nlpeval.notebook.cells import is_code, text_of
from nlpeval.notebook.kernel import in_a_kernel

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("one-judge")]

RIGHT = "def f1(p, r):\n    return 2 * p * r / (p + r) if p + r else 0.0\n"
WRONG = "def f1(p, r):\n    return (p + r) / 2\n"
ALL = "7 of 7 exercises"
# kind: (the answer cell, a cell below the checks, typed into the check, marks, the last cell says)
KINDS = {
    "wrong": (WRONG, "", "", 15, "6 of 7 exercises"),
    "corrected-below": (WRONG, RIGHT, "", 18, ALL),
    "answered-below": (None, RIGHT, "", 18, ALL),
    "fixed-in-the-check": (WRONG, "", RIGHT, 18, ALL),
    "name-reused": (RIGHT, "f1 = 2 / 3", "", 18, "Rename that variable"),
    "spoilt-below": (RIGHT, WRONG, "", 18, "rename it"),
    "markdown": (RIGHT, "", "", 18, "change its type back to Code"),
    "stray-exit": (RIGHT, "exit()", "", 18, None),  # Jupyter's kernel ends before the last cell
}


def notebook_of(course, kind):
    answer, below, in_check, *_ = KINDS[kind]
    notebook = course.notebook(f1=answer)
    cells, place = notebook["cells"], place_of(notebook, "f1")
    if answer is None:
        cells[place]["source"] = course.blueprint.slots[place].visible
    if kind == "markdown":
        cells[place]["cell_type"] = "markdown"
    cells[place + 1]["source"] = in_check + cells[place + 1]["source"]
    cells.insert(place + 3, code_cell(below))
    return notebook


@pytest.fixture(scope="module")
def graded(pristine, tmp_path_factory):
    course = Scratch(pristine.copy(tmp_path_factory.mktemp("judges") / "course").root, OTHER_UNIT)
    for kind in KINDS:
        course.hand_in(kind, notebook_of(course, kind))
    course.run("grade", "3", "--jobs", 1)
    return course


@pytest.mark.parametrize("kind", KINDS)
def test_they_agree_or_say_what_to_move(graded, kind, tmp_path, capsys):
    *_, marks, last_cell_says = KINDS[kind]
    folder = shutil.copytree(graded.course.folder("release", OTHER_UNIT), tmp_path / "student")
    notebook = notebook_of(graded, kind)
    (path := folder / f"{OTHER_UNIT}.ipynb").write_bytes(saved(notebook))
    assert graded.total(kind) == marks
    assert main(["check", str(path)]) == int(marks != 18)
    assert re.search(f"give {marks} of 18 points.*still blank", capsys.readouterr().out, re.DOTALL)
    if last_cell_says:
        ran = in_a_kernel([text_of(c) for c in notebook["cells"] if is_code(c)], folder, 120)
        assert last_cell_says in " ".join(ran[-1].printed.split())
