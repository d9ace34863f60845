"""`verify` reports the faults that are there, and no others."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_notebook

from courses import ROOT, Scratch, graded_cell

UNIT = "60-mean"
SOLUTION = """\
def mean(numbers):
    ### BEGIN SOLUTION
    return sum(numbers) / len(numbers) if numbers else None
    ### END SOLUTION"""
CATALOGUE = """\
from evalcourse.catalogue import Exercise

mean = Exercise("mean", 1, "", ["Divide."], cases=[([1, 2],), ([3, 3, 6],)], edge_cases=[([],)])

@mean.wrong("zero-for-nothing", "No numbers have no mean.")
def _(numbers):
    return sum(numbers) / max(1, len(numbers))

@mean.right
def _(numbers):
    return sum(numbers) / len(numbers) if numbers else float("nan")
"""
EITHER = "got = mean([])\nassert got is None or got != got"


def with_hidden(cases):
    generator = f"@hidden_test('mean', seed=1)\ndef _(rng):\n    yield {cases}"
    hidden = f"from nlpeval.checks import hidden_test\n{generator}"
    return f"check('mean')\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"


@pytest.fixture
def verify(tmp_path, capsys):
    def verify(main, edge, catalogue=CATALOGUE):
        cells = [
            graded_cell("from nlpeval.checks import check", "setup"),
            graded_cell(SOLUTION, "mean", solution=True),
            graded_cell(main, "mean-main", 2),
            graded_cell(edge, "mean-edge", 1),
        ]
        for folder in (f"source/{UNIT}", "autograder/catalogue"):
            (tmp_path / folder).mkdir(parents=True)
        nbformat.write(new_notebook(cells=cells), tmp_path / f"source/{UNIT}/{UNIT}.ipynb")
        (tmp_path / "autograder/catalogue/unit60_mean.py").write_text(catalogue)
        for name in ("nbgrader_config.py", "course.toml"):
            shutil.copy(ROOT / name, tmp_path)
        status = Scratch(tmp_path, UNIT).run("verify", UNIT)
        return status, " ".join("".join(capsys.readouterr()).split())

    return verify


@pytest.mark.parametrize("main", ["assert mean([1, 2]) == 1.5", "check('mean')"])
def test_plain_asserts_may_take_either_of_two_results(verify, main):
    status, said = verify(main, EITHER)
    assert (status, "warning" in said) == (0, False), said
    assert "plain asserts test mean" in said and "named where a check tests it" in said


def test_a_size_and_a_kind_that_only_a_hidden_test_has(verify):
    status, said = verify(with_hidden("([-2, 1, 3, 6],), 2"), EITHER)
    assert status == 1
    assert "numbers has a length of 4 or more, but in no case of its check" in said
    assert "numbers has a negative number" in said


def test_a_check_and_its_hidden_test_may_take_either_of_two_results(verify):
    edge = with_hidden("([],), OneOf([None, float('nan')])")
    edge = edge.replace("check('mean')", "check('mean', edge_cases=True)")
    edge = edge.replace("import hidden_test", "import OneOf, hidden_test")
    catalogue = CATALOGUE.replace("@mean.right", "@mean.also_right")
    status, said = verify(with_hidden("([2, 4],), 3"), edge, catalogue)
    assert (status, "warning" in said) == (0, False), said
    assert said.endswith("Each catalogued wrong answer is caught and named.")
