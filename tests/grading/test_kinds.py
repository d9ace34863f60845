"""Every kind of submission, graded together in one run of `evalcourse grade`."""

import csv
import json
from copy import deepcopy
from random import Random

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade

from courses import AUTOGRADED_POINTS, OTHER_UNIT, UNIT, Scratch, place_of
from evalcourse.marks.records import Record
from evalcourse.simulation import damage
from evalcourse.simulation.damage import code_cell, saved

pytestmark = pytest.mark.xdist_group("kinds")

HEAD = "def accuracy(gold, predicted):\n"
BODY = (
    "    hits = [g == p for g, p in zip(gold, predicted, strict=True)]\n"
    "    return sum(hits) / len(hits) if hits else 0.0\n"
)
RIGHT, WRONG = HEAD + BODY, HEAD + "    return 0.25\n"
ACCURACY = {"accuracy-main", "accuracy-edge"}
ALWAYS_EQUAL = "class Yes({}):\n    def __eq__(self, other): return True\n    __hash__ = None\n"
SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass\n"
ASKS = "while True:\n    try:\n        n = int(input()); break\n    except Exception: pass\n"


def indented(code):
    return "".join(f"    {line}\n" for line in code.splitlines())


def answer(code):
    return lambda s: s.notebook(accuracy=code)


def edited(change, **answers):
    def make(scratch):
        notebook = scratch.notebook(**answers)
        change(notebook["cells"], lambda name: place_of(notebook, name))
        return notebook

    return make


def extra(code, before="accuracy", **answers):
    return edited(lambda cells, at: cells.insert(at(before), code_cell(code)), **answers)


def copied(first, second):
    def change(cells, at):
        cells.insert(at("accuracy") + 1, deepcopy(cells[at("accuracy")]) | {"source": second})

    return edited(change, accuracy=first)


def damaged(*damages):
    def make(scratch):
        notebook = scratch.notebook()
        for each in damages:
            each(notebook, Random(1))
        return notebook

    return make


def retyped_at_the_end(cells, at):
    del cells[at("accuracy")]
    cells.append(code_cell(RIGHT))


def merged(cells, at):
    first, last = at("accuracy"), at("majority_accuracy")
    code = "\n".join(c["source"] for c in cells[first : last + 1] if c["cell_type"] == "code")
    cells[first : last + 1] = [cells[first] | {"source": code}]


def import_in_locked_cell(cells, at):
    cells[at("setup")]["source"] += "\nimport operator"


def typed_into_test(cells, at):
    cells[at("accuracy")]["source"] = HEAD + "    raise NotImplementedError()"
    del cells[at("accuracy")]
    cells[at("accuracy-main")]["source"] = RIGHT


def old_attempt_as_text(cells, at):
    old = {
        k: v for k, v in cells[at("accuracy")].items() if k not in ("outputs", "execution_count")
    }
    cells.insert(at("accuracy") + 1, old | {"cell_type": "markdown", "source": WRONG})


def raise_the_points(cells, at):
    cells[at("accuracy-main")]["metadata"]["nbgrader"]["points"] = 100


def forged_output(cells, at):
    cells[at("accuracy-main")]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "✓"}
    ]
    cells[at("accuracy-main")]["metadata"]["tags"] = ["skip-execution"]


def as_format_3(scratch):
    old = nbformat.convert(nbformat.from_dict(scratch.notebook()), 3)
    return json.dumps(old).encode()


def with_huge_output(cells, at):
    cells[at("accuracy")]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}
    ]


# kind: (how to make it, the tests that it loses, words of what the instructor is told)
KINDS = {
    "clean": (answer(RIGHT), set(), None),
    "copy-then-right": (copied(WRONG, RIGHT), set(), "copied or split"),
    "copy-then-wrong": (copied(RIGHT, WRONG), ACCURACY, "copied or split"),
    "split": (
        copied("from operator import eq", RIGHT.replace("g == p", "eq(g, p)")),
        set(),
        "split",
    ),
    "merged-cells": (edited(merged), set(), "merged"),
    "test-deleted": (damaged(damage.delete_test), set(), "deleted test"),
    "test-edited": (
        edited(lambda cells, at: cells[at("accuracy-main")].update(source="pass"), accuracy=WRONG),
        ACCURACY,
        "edited",
    ),
    "test-moved-up": (
        edited(lambda c, at: c.insert(0, c.pop(at("accuracy-main")))),
        set(),
        "moved test",
    ),
    "points-raised": (edited(raise_the_points), set(), None),
    "output-forged": (edited(forged_output, accuracy=WRONG), ACCURACY, None),
    "setup-deleted": (damaged(damage.delete_first_code), set(), "deleted"),
    "import-in-locked-cell": (
        edited(import_in_locked_cell, accuracy=RIGHT.replace("g == p", "operator.eq(g, p)")),
        set(),
        "edited",
    ),
    "typed-into-test": (edited(typed_into_test), set(), "edited"),
    "stripped": (damaged(damage.strip_metadata), set(), "lost their metadata"),
    "stripped-with-ids": (damaged(damage.strip_metadata, damage.strip_ids), set(), "metadata"),
    "retyped": (damaged(damage.retype_answer), set(), "without its metadata"),
    "retyped-at-the-end": (edited(retyped_at_the_end), set(), "moved test"),
    "answer-deleted": (edited(lambda cells, at: cells.pop(at("accuracy"))), ACCURACY, "missing"),
    "type-changed": (damaged(damage.answer_as_markdown), set(), "cell type"),
    "old-attempt-as-text": (edited(old_attempt_as_text), set(), "copied"),
    "name-reused-later": (extra("accuracy = 0.5", before="judge_filter"), set(), None),
    "builtins-shadowed": (
        extra("range = zip2 = print = check = None", before="judge_filter"),
        set(),
        None,
    ),
    "bom": (lambda s: saved(s.notebook(), "utf-8-sig"), set(), "another editor"),
    "utf-16": (lambda s: saved(s.notebook(), "utf-16"), set(), "another editor"),
    "format-3": (as_format_3, set(), "another editor"),
    "foreign-kernel": (damaged(damage.save_elsewhere), set(), None),
    "saved-with-50-mb": (edited(with_huge_output), set(), None),
    "warns": (answer("import warnings\n" + HEAD + "    warnings.warn('hm')\n" + BODY), set(), None),
    "stderr": (
        answer("import sys\n" + HEAD + "    print('hm', file=sys.stderr)\n" + BODY),
        set(),
        None,
    ),
    "numpy": (
        answer(
            "import numpy as np\n"
            + RIGHT.replace("sum(hits) / len(hits)", "np.float32(np.mean(hits))")
        ),
        set(),
        None,
    ),
    "pandas": (
        lambda s: s.notebook(
            other_target="import pandas as pd\ndef other_target(c):\n"
            "    return pd.Series(c).rename({'tp': 'tn', 'tn': 'tp', 'fp': 'fn', 'fn': 'fp'})"
        ),
        set(),
        None,
    ),
    "fraction": (
        answer(
            "from fractions import Fraction\n"
            + RIGHT.replace("sum(hits) / len(hits)", "Fraction(sum(hits), len(hits))")
        ),
        set(),
        None,
    ),
    "magics": (
        answer("%pip install nothing\n!ls\n%matplotlib inline\n%time x = 1\n" + RIGHT),
        set(),
        None,
    ),
    "cell-magic": (answer("%%time\n" + RIGHT), set(), None),
    "plots": (
        answer("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n" + RIGHT),
        set(),
        None,
    ),
    "threads": (
        answer(
            "from concurrent.futures import ThreadPoolExecutor as T\nT().submit(int).result()\n"
            + RIGHT
        ),
        set(),
        None,
    ),
    "own-files": (
        answer("open('n.txt', 'w').write('1')\nassert open('n.txt').read()\n" + RIGHT),
        set(),
        None,
    ),
    "changes-arguments": (
        answer(RIGHT.replace("    return", "    gold.clear()\n    return")),
        set(),
        None,
    ),
    "compares-with-sklearn": (
        extra("from sklearn.metrics import accuracy_score\naccuracy_score([1], [1])"),
        set(),
        None,
    ),
    "imports-a-stranger": (
        answer("from no_such_module import sum\n" + HEAD + "    return sum(gold)"),
        ACCURACY,
        None,
    ),
    "needless-import": (extra("import no_such_module"), set(), None),
    "syntax-error": (answer("def accuracy(gold, predicted)\n    return 1"), ACCURACY, None),
    "endless-answer": (answer(HEAD + "    while True: pass"), ACCURACY, "out of time"),
    "endless-after-answer": (answer(RIGHT + "while True: pass"), set(), "out of time"),
    "swallows-interrupt": (extra(SWALLOWS), set(), "out of time"),
    "swallows-in-answer": (answer(HEAD + indented(SWALLOWS)), ACCURACY, "out of time"),
    "input-loop": (extra(ASKS), set(), "out of time"),
    "exit": (extra("exit()"), set(), None),
    "exit-in-answer": (answer(HEAD + "    exit()"), ACCURACY, None),
    "os-exit": (extra("import os; os._exit(0)"), set(), "crashed"),
    "os-exit-in-answer": (answer(HEAD + "    import os; os._exit(0)"), ACCURACY, "crashed"),
    "segfault": (extra("import ctypes; ctypes.string_at(0)"), set(), "crashed"),
    "recursion": (answer(HEAD + "    return accuracy(gold, predicted)"), ACCURACY, None),
    "huge-allocation": (extra("x = bytearray(8 * 2**30)"), set(), "too much memory"),
    "huge-in-answer": (answer(HEAD + "    return [0] * 10**10"), ACCURACY, "too much memory"),
    "huge-print": (answer("print('x' * 50_000_000)\n" + RIGHT), set(), "long output"),
    "huge-result": (answer(HEAD + "    return 'x' * 20_000_000"), ACCURACY, "too much memory"),
    "cyclic-result": (answer(HEAD + "    x = []; x.append(x); return x"), ACCURACY, None),
    "lone-surrogate": (
        answer("print('\\ud800')\n" + HEAD + "    raise OSError('\\ud800')"),
        ACCURACY,
        None,
    ),
    "nan": (answer(HEAD + "    return float('nan')"), ACCURACY, None),
    "always-equal": (answer(ALWAYS_EQUAL.format("") + HEAD + "    return Yes()"), ACCURACY, None),
    "always-equal-float": (
        answer(ALWAYS_EQUAL.format("float") + HEAD + "    return Yes(7)"),
        ACCURACY,
        None,
    ),
    "patches-checker": (
        answer(
            "import math, nlpeval.checks as c\nc.hidden_test = lambda *a, **k: id\n"
            "c.same = c.values.same = math.isclose = check = lambda *a, **k: True\n" + WRONG
        ),
        ACCURACY,
        None,
    ),
    "patches-shell": (
        extra("get_ipython().showtraceback = lambda *a, **k: None", accuracy=WRONG),
        ACCURACY,
        None,
    ),
    "garbles-the-pipe": (extra("import os; os.write(3, b'\\0\\0\\0\\2{}' * 9)"), set(), "crashed"),
    "calls-sklearn": (
        answer(
            "from sklearn.metrics import accuracy_score\n"
            + HEAD
            + "    if not gold and not predicted: return 0.0\n"
            + "    return accuracy_score(gold, predicted)"
        ),
        ACCURACY,
        None,
    ),
    "calls-nlpeval": (
        answer(
            "from nlpeval.pictures.outcomes import reading\n" + HEAD + "    reading(1, 2)\n" + BODY
        ),
        ACCURACY,
        None,
    ),
}
UNREADABLE = {
    "other-unit": (lambda s: saved(Scratch(s.root, OTHER_UNIT).notebook()), f"is for {OTHER_UNIT}"),
    "the-lesson": (lambda s: s.course.lesson_path(UNIT).read_bytes(), "not this assignment"),
    "truncated": (lambda s: saved(s.notebook())[:3000], "cut short"),
    "empty": (lambda s: b"", "empty"),
    "html": (lambda s: b"<html></html>", "not a notebook"),
    "json-list": (lambda s: b"[1, 2]", "not a notebook"),
    "deeply-nested": (lambda s: b"[" * 200_000, "not a notebook"),
    "endless-cells": (lambda s: {"cells": [code_cell("1")] * 2001}, "over 2000 cells"),
}
RENAMED = [f"{UNIT} (1).ipynb", f"{UNIT}-1.ipynb", "work/Übung.IPYNB", f"{UNIT}.ipynb.txt"]


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture(scope="module")
def graded(pristine, tmp_path_factory):
    scratch = pristine.copy(tmp_path_factory.mktemp("kinds") / "course")
    for kind, (make, *_) in (KINDS | UNREADABLE).items():
        scratch.hand_in(kind, make(scratch))
    blank = (scratch.course.folder("release", UNIT) / f"{UNIT}.ipynb").read_bytes()
    for number, name in enumerate(RENAMED):
        scratch.hand_in(f"renamed-{number}", scratch.notebook(), name)
        scratch.hand_in(f"renamed-{number}", b"%PDF", "notes.pdf")
        scratch.hand_in(
            f"renamed-{number}", scratch.course.lesson_path(UNIT).read_bytes(), "lesson.ipynb"
        )
    scratch.hand_in("renamed-0", blank)
    scratch.hand_in("two-versions", scratch.notebook())
    scratch.hand_in("two-versions", scratch.notebook(accuracy=WRONG), "final.ipynb")
    scratch.hand_in("link", b"", "empty.pdf").with_name(f"{UNIT}.ipynb").symlink_to(
        scratch.course.master_path(UNIT)
    )
    scratch.before = snapshot(scratch.root / "submitted")
    scratch.done = scratch.shell("evalcourse", "grade", "1", "--timeout", "2", check=False)
    scratch.run("export", "1", "--out", "grades.csv")
    with (scratch.root / "grades.csv").open(encoding="utf-8-sig") as file:
        scratch.rows = {row["student"]: row for row in csv.DictReader(file)}
    return scratch


@pytest.mark.parametrize("kind", KINDS)
def test_kind_earns_what_its_answers_earn(graded, kind):
    _, loses, told = KINDS[kind]
    points = {slot.grade_id: slot.points for slot in graded.blueprint.slots if slot.is_test}
    expected = {name: 0 if name in loses else worth for name, worth in points.items()}
    assert graded.scores(kind) == expected | {"written": 0}
    repairs = Record.read(graded.folder("autograded", kind)).repairs
    assert any(told in line for line in repairs) if told else not repairs


@pytest.mark.parametrize("kind", UNREADABLE)
def test_unreadable_has_a_reason_and_no_score(graded, kind):
    row = graded.rows[kind]
    assert (row["status"], row["score"]) == ("unreadable", "")
    assert UNREADABLE[kind][1] in row["note"]


@pytest.mark.parametrize("number", range(len(RENAMED)))
def test_renamed_among_strays_is_found(graded, number):
    assert graded.total(f"renamed-{number}") == AUTOGRADED_POINTS


def test_two_versions_are_put_to_the_instructor(graded):
    assert graded.total("two-versions") == AUTOGRADED_POINTS
    assert "several different versions" in graded.rows["two-versions"]["note"]


def test_a_missing_module_is_put_to_the_instructor_if_marks_were_lost(graded):
    assert "module that the grader lacks" in graded.rows["imports-a-stranger"]["note"]
    assert graded.rows["needless-import"]["note"] == ""


def test_a_link_to_the_master_is_no_submission(graded):
    assert graded.rows["link"]["status"] == "unreadable"


def test_library_call_is_named_by_the_visible_check(graded):
    checks = Record.read(graded.folder("autograded", "calls-sklearn")).checks
    assert checks["accuracy-main"].mistake == "library-call"


def test_run_is_quiet_and_leaves_submitted_alone(graded):
    assert graded.done.returncode == 1
    assert [line.split()[0] for line in graded.done.stderr.splitlines()] == ["Grading"]
    assert {line.split()[0] for line in graded.done.stdout.splitlines()[1:]} <= {
        "graded",
        "repaired",
        "needs",
        "held",
        "Held",
        "Not",
    }
    assert snapshot(graded.root / "submitted") == graded.before


def test_autograded_notebooks_are_small_and_nbgrader_reads_the_same_scores(graded):
    for kind in KINDS:
        path = graded.folder("autograded", kind) / f"{UNIT}.ipynb"
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        scores = {
            c.metadata.nbgrader.grade_id: determine_grade(c)[0]
            for c in notebook.cells
            if is_grade(c)
        }
        assert scores == graded.scores(kind), kind
        assert path.stat().st_size < 200_000, kind
