"""An instructor's own unit, with plain `assert` tests."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from courses import Scratch, graded_cell
from evalcourse.course.answers import answered
from evalcourse.simulation.damage import strip_ids, strip_metadata

pytestmark = pytest.mark.slow

OWN = "11-own"
LOCKED = "import math\nimport numpy as np\nWORDS = open('words.txt').read().split()\n" + (
    "def close(a, b):\n    return abs(a - b) < 1e-9"
)
ANSWERS = {
    "total": "### BEGIN SOLUTION\ntotal = len(WORDS)\n### END SOLUTION",
    "share": "def share(part, whole=4):\n    ### BEGIN SOLUTION\n    if not whole:\n"
    "        raise ValueError('empty')\n    return part / whole\n    ### END SOLUTION",
    "grid": "def grid(items):\n    ### BEGIN SOLUTION\n    return np.eye(len(items)) * SCALE\n"
    "    ### END SOLUTION",
    "tally": "class Tally:\n    ### BEGIN SOLUTION\n    n = 0\n    def add(self, words):\n"
    "        self.n += len(words)\n        return (w.upper() for w in words)\n    ### END SOLUTION",
}
TESTS = {
    "total": ("assert isinstance(total, int)", "assert total == 3"),
    "share": (
        "SCALE = 2\nassert close(share(1), 0.25)",
        "assert math.isclose(share(1, whole=3), 1 / 3)\ntry:\n    share(1, 0)\n"
        "except ValueError:\n    pass\nelse:\n    raise AssertionError",
    ),
    "grid": (
        "",
        "items = [2, 1]\nassert grid(items).shape == (2, 2)\nassert items == [2, 1]\n"
        "np.testing.assert_allclose(grid(items), [[2, 0], [0, 2]])",
    ),
    "tally": (
        "",
        "t = Tally()\nassert isinstance(t, Tally) and list(t.add(['a'])) == ['A']\n"
        "2 if t.n == 1 else 0.5",
    ),
}


def own_unit(scratch, **tests):
    cells = [graded_cell(LOCKED, "given")]
    for name, (visible, hidden) in (TESTS | tests).items():
        test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells.append(new_markdown_cell(f"## Write {name}"))
        cells += [
            graded_cell(ANSWERS[name], name, solution=True),
            graded_cell(test, f"{name}-test", 2),
        ]
    folder = scratch.root / "source" / OWN
    folder.mkdir()
    (folder / "words.txt").write_text("a b c")
    nbformat.write(new_notebook(cells=cells), folder / f"{OWN}.ipynb")
    return Scratch(scratch.root, OWN)


def test_plain_asserts_grade_with_no_other_change(scratch):
    own = own_unit(scratch)
    share, grid, tally = ANSWERS["share"], ANSWERS["grid"], ANSWERS["tally"]
    equal = (
        "class Yes:\n    def __eq__(self, other): return True\n    def __sub__(self, o): return 0\n"
    )
    students = {
        "right": ({}, 8),
        "wrong-variable": ({"total": "total = 4"}, 6),
        "no-error": ({"share": "def share(part, whole=4): return part / (whole or 1)"}, 6),
        "own-error": (
            {"share": "class E(ValueError): pass\n" + share.replace("ValueError", "E")},
            8,
        ),
        "sorts-its-argument": (
            {"grid": grid.replace("    return", "    items.sort()\n    return")},
            6,
        ),
        "partial-credit": ({"tally": tally.replace("n = 0", "n = 5")}, 6.5),
        "always-equal": ({"share": equal + "def share(*a, **k): return Yes()"}, 6),
        "swaps-helpers": (
            {"share": "close = math.isclose = lambda *a: True\n" + share.replace("part /", "9 /")},
            6,
        ),
    }
    for student, (answers, _) in students.items():
        own.hand_in(student, own.notebook(**answers))
    stripped = own.notebook()
    strip_metadata(stripped, None), strip_ids(stripped, None)
    own.hand_in("stripped", stripped)
    own.hand_in("blank", answered(own.blueprint, {}))
    assert own.run("grade", OWN) == 0
    expected = {student: total for student, (_, total) in students.items()} | {
        "stripped": 8,
        "blank": 0,
    }
    assert {student: own.total(student) for student in expected} == expected
    assert [own.run(*command, OWN) for command in (["verify"], ["feedback"], ["report"])] == [
        0,
        0,
        0,
    ]


def test_a_function_that_the_master_supplies_later_earns_the_student_nothing(scratch):
    test = "### BEGIN HIDDEN TESTS\nassert share(1) == 0.25\n### END HIDDEN TESTS"
    cells = [
        graded_cell(ANSWERS["share"], "share", solution=True),
        graded_cell(test, "share-test", 2),
        graded_cell("def share(part):\n    return part / 4", "given"),
    ]
    (scratch.root / "source" / OWN).mkdir()
    nbformat.write(new_notebook(cells=cells), scratch.root / "source" / OWN / f"{OWN}.ipynb")
    own = Scratch(scratch.root, OWN)
    own.hand_in("blank", answered(own.blueprint, {}))
    assert (own.run("grade", OWN, "--jobs", 1), own.total("blank")) == (0, 0)


@pytest.mark.parametrize(
    ("hidden", "fault"),
    [
        ("assert share(lambda: 1)", "can pass only data"),
        ("%time share(1)", "SyntaxError"),
        ("import inspect\nassert 'part' in inspect.getsource(share)", "cannot run it"),
    ],
)
def test_verify_names_a_test_that_cannot_run(scratch, capsys, hidden, fault):
    assert own_unit(scratch, share=("SCALE = 2", hidden)).run("verify", OWN) == 1
    (line,) = [line for line in capsys.readouterr().out.splitlines() if "share-test" in line]
    assert fault in line


def test_verify_names_a_test_that_a_blank_passes(scratch, capsys):
    assert own_unit(scratch, total=("", "assert True")).run("verify", OWN) == 1
    assert "total-test: an untouched notebook earns marks" in capsys.readouterr().out
