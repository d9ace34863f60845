"""`nlpeval check NOTEBOOK`: the saved file, run from the top."""

import shutil

import pytest

from courses import ROOT, UNIT, place_of
from evalcourse.grading.pool import DEFAULT_TIMEOUT
from evalcourse.simulation.damage import code_cell, saved
from nlpeval.checks.hand_in import saved as checker
from nlpeval.cli import main


@pytest.fixture
def check(tmp_path, capsys):
    shutil.copy(ROOT / "release" / UNIT / f"{UNIT}.checks.json", tmp_path)

    def check(content):
        path = tmp_path / "my work.ipynb"
        path.write_bytes(content)
        status = main(["check", str(path)])
        assert path.read_bytes() == content
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return check


def test_a_cell_has_as_long_as_in_grading():
    assert checker.CELL_SECONDS == DEFAULT_TIMEOUT


def test_an_untouched_notebook(check):
    status, said = check((ROOT / "release" / UNIT / f"{UNIT}.ipynb").read_bytes())
    assert (status, said.count(": not attempted")) == (1, 11)
    assert "give 0 of 18 points" in said
    assert "written answer is still blank" in said


@pytest.mark.slow
def test_right_answers_pass_though_the_notebook_is_untidy(check, pristine):
    notebook = pristine.notebook(written="Mine.")
    cells = notebook["cells"]
    for name in ("setup", "outcome-main", "outcome-edge"):
        del cells[place_of(notebook, name)]
    cells.insert(0, cells.pop(place_of(notebook, "other_target-main")))
    first_try = code_cell('def accuracy(gold, predicted): return 2\ncheck("accuracy")')
    cells.insert(place_of(notebook, "accuracy"), first_try)
    cells += [code_cell("accuracy = 0.9"), code_cell("!echo hello\ncheck = True")]
    status, said = check(saved(notebook, "utf-8-sig"))
    assert (status, said.count("✓"), "!" in said, "blank" in said) == (0, 11, False, False)
    assert "give 18 of 18 points" in said


@pytest.mark.slow
def test_it_foretells_the_grade_of_work_that_only_ran_in_the_students_session(
    check, scratch, tmp_path, monkeypatch
):
    monkeypatch.setattr(checker, "CELL_SECONDS", 3)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(scratch.solutions["other_target"])
    notebook = scratch.notebook(
        other_target="from mine import other_target",
        accuracy="def accuracy(gold, predicted):\n    return helper_in_a_deleted_cell(gold)",
        outcome="def outcome(gold, predicted, target)\n    return 'TP'",
        question_counts='def question_counts():\n    return {"tp": 2, "fp": 1, "fn": 3, "tn": 4}',
    )
    notebook["cells"].insert(2, code_cell("import time\ntime.sleep(60)"))
    status, said = check(saved(notebook))
    assert status == 1
    for expected in [
        "`from mine import other_target` raised ModuleNotFoundError",
        "`def outcome(gold, predicted, target)` raised SyntaxError",
        "`import time` ran for over 3 seconds",
        "! accuracy: crashed",
        "✗ question_counts: not yet",
        "give 8 of 18 points",
    ]:
        assert expected in said
    scratch.hand_in("ann", notebook)
    scratch.run("grade", UNIT, "--timeout", 1)
    assert scratch.total("ann") == 8


def test_a_cell_that_ends_python(check, pristine):
    status, said = check(saved(pristine.notebook(outcome="import os\nos._exit(0)")))
    assert (status, "stopped Python" in said, "give 15 of 18" in said) == (1, True, True)


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b'{"cells": [1]}', b"%PDF\xff"])
def test_a_file_that_is_no_notebook(check, content):
    status, said = check(content)
    assert (status, ("not a notebook" if content else "empty") in said) == (2, True)


def test_another_notebook_and_no_file(check, tmp_path):
    status, said = check(saved({"cells": [code_cell("print(1)")]}))
    assert (status, "not one of the course's" in said) == (2, True)
    assert main(["check", str(tmp_path / "absent.ipynb")]) == 2
