"""The check before handing in, run in the notebook's own Python."""

import json

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from courses import OTHER_UNIT, UNIT
from evalcourse.authoring import single
from singles import answered

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("last-check")]

CHECK = single.LAST_CHECK
SAVE = "import os, time; os.utime({!r}, (time.time(), time.time()))"


@pytest.fixture(scope="module")
def blank(pristine):
    return single.assignment(pristine.course, UNIT).notebook


def session(blank, folder, *sources):
    """What each of these cells prints, in a kernel that has run the set-up."""
    (set_up,) = [cell["source"] for cell in blank["cells"] if cell["id"] == "nlpeval-set-up"]
    hurry = "import nlpeval.checks.hand_in.saved as saved; saved.CELL_SECONDS = 1"
    notebook = new_notebook(cells=list(map(new_code_cell, ["".join(set_up), hurry, *sources])))
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return ["".join(each.get("text", "") for each in cell.outputs) for cell in notebook.cells[2:]]


def save(path, notebook, *own_cells):
    cells = [*notebook["cells"], *map(new_code_cell, own_cells)]
    path.write_text(json.dumps(notebook | {"cells": cells}), encoding="utf-8")


def test_it_forgets_what_was_run_stops_loops_and_leaves_the_notebook_as_it_was(
    pristine, blank, tmp_path
):
    answers = {
        "accuracy": "def accuracy(gold, predicted):\n    return only_in_memory",
        "outcome": "%%time\nimport asyncio\nawait asyncio.sleep(1)\n"
        + pristine.solutions["outcome"],
    }
    endless = [
        "while True: print('x' * 999)",
        "import itertools\n[1 for _ in itertools.count() if 0]",
    ]
    save(
        tmp_path / "mine.ipynb",
        answered(blank, pristine.solutions | answers),
        *endless,
        "exit()",
        "input()",
    )
    *_, too_early, _, report, after = session(
        blank,
        tmp_path,
        "from nlpeval.checks import check\nonly_in_memory = 1",
        pristine.solutions["accuracy"],
        CHECK,
        SAVE.format("mine.ipynb"),
        CHECK,
        "from nlpeval.checks import check\ncheck('accuracy')\nprint(only_in_memory)\n!echo shell",
    )
    assert too_early.startswith(
        "Nothing was checked. The saved file differs from what you last ran"
    )
    assert report.startswith("Checking mine.ipynb as it was last saved.")
    assert "! accuracy: crashed" in report and "✓ outcome: right" in report
    assert report.count("ran for over 1 seconds") == 2 and "xxx" not in report
    assert "`exit()` raised SystemExit" in report and "`input()` raised EOFError" in report
    assert "differs from what you last ran for accuracy." in " ".join(report.split())
    assert after.split() == ["✓", "accuracy:", "right", "1", "shell"]


def test_among_several_notebooks_it_checks_the_open_one_or_says_which(pristine, blank, tmp_path):
    save(tmp_path / "open.ipynb", blank)
    save(tmp_path / "backup.ipynb", answered(blank, pristine.solutions))
    save(tmp_path / "another unit.ipynb", single.assignment(pristine.course, OTHER_UNIT).notebook)
    (tmp_path / "torn.ipynb").write_text("{")
    steps = [
        SAVE.format("open.ipynb"),
        SAVE.format("backup.ipynb"),
        "os.environ['JPY_SESSION_NAME'] = 'open.ipynb'",
        "os.remove('open.ipynb'); os.remove('backup.ipynb')",
        "%reset -f",
    ]
    said = session(blank, tmp_path, *(cell for step in steps for cell in (step, CHECK)))
    saved_last, guessed, told, lost, not_set_up = (" ".join(each.split()) for each in said[1::2])
    assert saved_last.startswith("Checking open.ipynb") and "0 of 18" in saved_last
    assert "2 copies of the assignment, and that was backup.ipynb" in guessed
    assert told.startswith("Checking open.ipynb") and "copies" not in told
    assert lost.startswith("No saved copy of this notebook was found.")
    assert not_set_up.startswith("Nothing was checked. Run the Set up cell")


def test_it_asks_a_stand_in_for_colab_and_says_what_to_do_if_that_fails(pristine, blank, tmp_path):
    save(tmp_path / "held.json", answered(blank, pristine.solutions))
    colab = """\
import json, sys, types
sys.modules["google.colab"] = types.ModuleType("colab")
sys.modules["google.colab._message"] = types.SimpleNamespace(
    blocking_request=lambda kind, **_: {"ipynb": json.load(open("held.json", "rb"))}
)"""
    _, found, _, lost = session(blank, tmp_path, colab, CHECK, "del json", CHECK)
    assert "18 of 18 points" in found
    assert "not VS Code" in " ".join(lost.split()) and "Save" not in lost
