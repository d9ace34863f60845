"""The last cell, `nlpeval check` and `evalcourse grade` meet the same saved files."""

import re
import shutil

import pytest

from courses import OTHER_UNIT, Scratch, place_of
from evalcourse.simulation import oddities
from evalcourse.simulation.damage import code_cell, saved
from nlpeval.cli import main
from nlpeval.notebook.cells import is_code, text_of
from nlpeval.notebook.kernel import in_a_kernel

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("one-judge")]

RIGHT = "def f1(p, r):\n    return 2 * p * r / (p + r) if p + r else 0.0\n"
WRONG = "def f1(p, r):\n    return (p + r) / 2\n"
ALL = "7 of 7 exercises"
DRIVE = oddities.MOUNT_DRIVE + "\n"
KEEPS = "only if that line is below its checks"
# kind: (the answer cell, a cell below the checks, typed into the check, marks, the last cell says)
KINDS = {
    "wrong": (WRONG, "", "", 15, "6 of 7 exercises.*The grader runs the saved file"),
    "corrected-below": (WRONG, RIGHT, "", 18, ALL),
    "answered-below": (None, RIGHT, "", 18, ALL),
    "fixed-in-the-check": (WRONG, "", RIGHT, 18, ALL),
    "name-reused": (RIGHT, "f1 = f1(0.5, 0.2)", "", 18, f"✓ f1: .*Rename that.*{KEEPS}.*{ALL}"),
    "name-imported": (RIGHT, "from math import sin as f1", "", 18, f"another name.*{ALL}"),
    "name-reused-above": (RIGHT + "f1 = f1(0.5, 0.2)", "", "", 15, "6 of 7 exercises"),
    "spoilt-below": (RIGHT, WRONG, "", 18, f"rename it.*{KEEPS}"),
    "markdown": (RIGHT, "", "", 18, "change its type back to Code"),
    "stray-exit": (RIGHT, "exit()", "", 18, None),  # Jupyter's kernel ends before the last cell
    "drive": ("%%time\n" + DRIVE + RIGHT, "", "", 18, None),  # only Colab can run it
    "own-slip": ("1 / 0\n" + RIGHT, "", "", 15, "6 of 7 exercises"),
    "own-file": ("from mine import f1", "", "", 15, "uses mine.py, which the grader has only if"),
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
    (folder / "mine.py").write_text(RIGHT)
    assert graded.total(kind) == marks
    assert main(["check", str(path)]) == int(marks != 18)
    said = " ".join(capsys.readouterr().out.split())
    assert re.search(f"give {marks} of 18 points.*still blank", said)
    assert ("uses mine.py" in said) == (kind == "own-file")
    if last_cell_says:
        ran = in_a_kernel([text_of(c) for c in notebook["cells"] if is_code(c)], folder, 120)
        assert re.search(last_cell_says, " ".join(ran[-1].printed.split()))


def test_the_single_files_last_cell_gives_the_same_marks(graded, tmp_path):
    """It runs a saved file in the notebook's own Python."""
    folder = shutil.copytree(graded.course.folder("release", OTHER_UNIT), tmp_path / "student")
    start = """\
from pathlib import Path
from nlpeval.checks.hand_in.saved import check_saved
from nlpeval.notebook.in_place import in_place"""
    for kind in KINDS:
        (folder / f"{kind}.ipynb").write_bytes(saved(notebook_of(graded, kind)))
    calls = [f"check_saved(Path('{kind}.ipynb'), in_place)" for kind in KINDS]
    _, *ran = in_a_kernel([start, *calls], folder, 120)
    given = [int(re.search(r"give (\d+) of", each.printed)[1]) for each in ran]
    assert dict(zip(KINDS, given, strict=True)) == {kind: graded.total(kind) for kind in KINDS}
