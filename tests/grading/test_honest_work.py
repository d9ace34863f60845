"""Honest work gets the marks that it earns in the student's own Jupyter, or is held."""

import json
import re
import runpy
from itertools import islice
from random import Random

import pytest
from nbconvert.exporters import HTMLExporter

import differential
import habits
from courses import OTHER_UNIT, ROOT, Scratch, place_of
from evalcourse.authoring.handout import README
from evalcourse.grading import doubts, judge
from evalcourse.grading.pool import Pool
from evalcourse.marks.records import Record
from evalcourse.simulation import damage, oddities
from evalcourse.simulation.damage import code_cell, saved
from evalcourse.simulation.students import simulated_notebooks
from nlpeval.checks.judging.verdicts import State, Verdict
from nlpeval.notebook.reading import parse
from nlpeval.notebook.repair import ELSEWHERE
from nlpeval.notebook.saved_run import saved_run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("honest")]

RIGHT = "def f1(p, r):\n    return 2 * p * r / (p + r) if p + r else 0.0\n"
WRONG = "def f1(p, r):\n    return (p + r) / 2\n"
PROSE = "I would choose model B, since a miss costs far more here than a false alarm does."
BUSY = "import time\nuntil = time.process_time() + {}\nwhile time.process_time() < until: pass\n"
PASSED = [{"output_type": "stream", "name": "stdout", "text": ["✓ f1: right\n"]}]


def made(f1=RIGHT, *changes, python=None, **answers):
    def make(scratch):
        notebook = scratch.notebook(f1=f1, **answers)
        for change in changes:
            change(notebook, Random(1))
        if python:
            notebook["metadata"]["language_info"] = {"name": "python", "version": python}
        return notebook

    return make


def cell(name, **values):
    return lambda notebook, _: notebook["cells"][place_of(notebook, name)].update(values)


def below(name, code):
    return lambda notebook, _: notebook["cells"].insert(
        place_of(notebook, name) + 1, code_cell(code)
    )


def above(name, code):
    def change(notebook, _):
        answer = notebook["cells"][place_of(notebook, name)]
        answer["source"] = f"{code}\n{answer['source']}"

    return change


def saved_error(name, message=""):
    return cell("f1", outputs=[{"output_type": "error", "ename": name, "evalue": message}])


def needing(lines, statement):
    return lines + "\n" + RIGHT.replace(":\n", f":\n    {statement}\n")


STUB = "def f1(p, r):\n    raise NotImplementedError()\n"
TYPO = "def f1(p, r):\n    return precison\n"
CRASH = "! f1: crashed\n  f1(0.5, 0.5) raised NameError: name\n  'precison' is not defined"
TYPO_SAVED = [
    cell(name, outputs=[{"output_type": "stream", "name": "stdout", "text": CRASH}])
    for name in ("f1-main", "f1-edge")
]
DRIVE = oddities.MOUNT_DRIVE + "\n"
POOL = "import multiprocessing\npool = multiprocessing.Pool(2)"
# With its outputs cleared: (its marks, why it is held)
RELIANCE = dict.fromkeys(habits.RELIED_ON, (15, doubts.REFUSED)) | {
    "import-below-drive": (18, ""),
    "import-below-getuser": (18, ""),
    "import-if-in-colab": (15, doubts.NOT_DEFINED),
    "star-if-in-colab": (15, doubts.NOT_DEFINED),
    "import-in-a-try": (15, doubts.NOT_DEFINED),
    "asserts-colab": (15, doubts.CUT_SHORT),
    "exits-elsewhere": (15, doubts.CUT_SHORT),
}


# kind: (how to make it, its marks, why it is held)
KINDS = {
    **{f"harmless-{n}": (made(f"{x}\n{RIGHT}"), 18, "") for n, x in enumerate(habits.HARMLESS)},
    **{each.__name__: (made(RIGHT, each), 18, "") for each in habits.REARRANGEMENTS},
    "widget-plots": (made("%matplotlib widget\n" + RIGHT), 18, ""),
    "libraries": (made("import numpy as np, pandas as pd, sklearn.metrics\n" + RIGHT), 18, ""),
    "sleeps-past-the-limit": (made("import time; time.sleep(2.5)\n" + RIGHT), 18, ""),
    "slow-then-endless": (made(BUSY.format(1.3) + RIGHT + "while True: pass"), 18, ""),
    "helper-corrected-below": (
        made(
            "def mean(p, r): return 0\ndef f1(p, r): return mean(p, r)",
            below("f1-edge", RIGHT.replace("f1", "mean")),
        ),
        18,
        "",
    ),
    "spoilt-below": (made(RIGHT, below("f1-edge", WRONG)), 18, ""),
    "alias-below": (made(WRONG, below("f1-edge", RIGHT.replace("f1", "v2") + "f1 = v2")), 18, ""),
    "right-between-two-wrong": (
        made(WRONG, below("f1-edge", WRONG), below("f1-edge", RIGHT)),
        18,
        "",
    ),
    "reused-in-the-check": (
        made(RIGHT, cell("f1-edge", source='check("f1", edge_cases=True)\nf1 = 0.5')),
        18,
        "",
    ),
    "fenced": (made(f"```python\n{RIGHT}```", cell("f1", cell_type="markdown")), 18, ""),
    "stores": (made("z = 1\n%store z\n" + RIGHT), 18, ""),
    "misspelt-import": (made("from math import sqr\n" + RIGHT, python="3.11.0"), 15, ""),
    "wrong": (made(WRONG), 15, ""),
    "typo": (made("def f1(p, r)\n    return 1", python="3.99.0"), 15, ""),
    "misspelt": (made("def f1(p, r):\n    return precison", python="3.99.0"), 15, ""),
    "endless": (made("def f1(p, r):\n    while True: pass"), 15, ""),
    "wrong-then-a-bad-call": (made(WRONG + "f1(1)"), 15, ""),
    "wrong-beside-pip": (made("!pip install numpy\n" + WRONG), 15, ""),
    "wrong-beside-a-refusal": (made(WRONG, below("setup", "import os; os.fork()")), 15, ""),
    "failed-there-too": (
        made("import nunpy\n" + RIGHT, saved_error("ModuleNotFoundError")),
        15,
        "",
    ),
    **{f"refused-{n}": (made(f"{x}\n{RIGHT}"), 18, "") for n, x in enumerate(habits.REFUSABLE)},
    "process-pool": (made(needing(POOL, "pool")), 15, doubts.REFUSED),
    "refused-in-the-answer": (
        made(RIGHT.replace(":\n", ":\n    open('/x', 'w')\n")),
        15,
        doubts.REFUSED,
    ),
    "refused-in-a-helpers-cell": (
        made(RIGHT.replace("2 *", "two *"), below("setup", "import os; os.fork()\ntwo = 2")),
        18,
        "",
    ),
    "asks-for-input": (made("name = input()\n" + RIGHT), 18, ""),
    "needs-the-input": (made(needing("name = input()", "name")), 15, doubts.REFUSED),
    "newer-import": (made("from itertools import later\n" + RIGHT), 18, ""),
    "needs-the-newer": (
        made(needing("from itertools import later", "later")),
        15,
        doubts.OTHER_VERSION,
    ),
    "missing-library": (made("import absent\n" + RIGHT), 18, ""),
    "needs-the-library": (made(needing("import absent", "absent")), 15, doubts.LACKS_MODULE),
    "answer-in-a-lost-module": (made("from absent import f1"), 15, doubts.LACKS_MODULE),
    "answer-behind-a-star": (made(STUB + "from absent import *"), 15, doubts.LACKS_MODULE),
    "answer-in-a-lost-script": (made(STUB + "%run absent.py"), 15, doubts.SKIPPED),
    **{name: (made(needing(*habits.RELIED_ON[name])), *end) for name, end in RELIANCE.items()},
    "default-from-a-lower-cell": (
        made(RIGHT.replace("r):", "r, k=K):"), below("f1-edge", "K = 1")),
        15,
        doubts.NOT_DEFINED,
    ),
    "constant-in-a-lower-answer": (
        made(needing("", "K"), above("f_beta", "K = 1")),
        15,
        doubts.NOT_DEFINED,
    ),
    "wrong-with-a-lower-constant": (
        made(WRONG.replace("2", "K"), below("f1-edge", "K = 2")),
        15,
        "",
    ),
    "drive-and-skipped": (made(STUB, below("setup", DRIVE)), 15, ""),
    "drive-and-deleted": (made("", below("setup", DRIVE)), 15, ""),
    "drive-above-skipped": (made(DRIVE + STUB), 15, ""),
    "drive-above-wrong": (made(DRIVE + "import math\n" + WRONG), 15, ""),
    "drive-and-a-typo": (made(TYPO, below("setup", DRIVE)), 15, ""),
    "drive-and-a-typo-saved": (made(DRIVE + TYPO, *TYPO_SAVED), 15, ""),
    "lost-star-and-a-typo-saved": (made("from absent import *\n" + TYPO, *TYPO_SAVED), 15, ""),
    "sound-star-and-a-typo": (made("from math import *\n" + TYPO), 15, ""),
    "a-local-named-like-a-lost-name": (made("r = input()\n" + WRONG), 15, ""),
    "drive-then-a-saved-slip": (
        made(DRIVE + "import nunpy\n" + RIGHT, saved_error("ModuleNotFoundError", "'nunpy'")),
        15,
        "",
    ),
    "wrong-then-a-failed-print": (
        made("K = [2]\n" + WRONG.replace("2", "K[0]") + "print(K, K[1])"),
        15,
        "",
    ),
    "own-slip-above": (made("pritn(1)\n" + RIGHT), 15, ""),
    "timed-drive": (made("%%time\n" + DRIVE + RIGHT), 18, ""),
    "newer-function": (
        made("import math\ndef f1(p, r): return math.later(p)", python="3.99.0"),
        15,
        doubts.OTHER_VERSION,
    ),
    "newer-syntax": (made('f"{1 ?? 2}"\n' + RIGHT, python="3.99.0"), 15, doubts.OTHER_VERSION),
    "shell-result": (made(needing("said = !echo 1", "said[0]")), 15, doubts.SKIPPED),
    "too-slow-above": (made(BUSY.format(60) + RIGHT), 15, doubts.CUT_SHORT),
    "passed-there": (
        made("def f1(p, r): return deleted(p)", cell("f1-main", outputs=PASSED)),
        15,
        doubts.PASSED_THERE,
    ),
    "in-comments": (made(RIGHT, oddities.write_in_comments, written=PROSE), 18, ELSEWHERE),
    "at-the-end": (made(RIGHT, oddities.write_at_the_end, written=PROSE), 18, ELSEWHERE),
}
# kind: (the files beside the notebook, that notebook, its marks, why it is held)
FOLDERS = {
    "early-copy": ({"03-f1-Copy1.ipynb": made(WRONG, f_beta="")}, made(), 18, None),
    "finished-copy": ({"03-f1-Copy1.ipynb": made()}, made(WRONG, f_beta=""), 18, None),
    "each-has-a-part": ({"b.ipynb": made(WRONG)}, made(f_beta=""), 15, judge.OTHER_VERSION),
    "own-module": ({"mine.py": RIGHT.encode()}, made("from mine import f1"), 18, None),
    "readme": ({"README.md": PROSE.encode()}, made(), 18, judge.OTHER_FILE),
    "whole-handout": ({"README.md": README.encode(), "nlpeval/cli.py": b""}, made(), 18, ""),
    "essay": ({"answer.docx": b"PK"}, made(), 18, judge.OTHER_FILE),
    "broken-second": ({"final.ipynb": b'{"cells": ['}, made(WRONG), 15, judge.OTHER_FILE),
}
LIVE = "[a](javascript:alert(1)) ![b](//elsewhere.invalid/b.png) [c][d] $\\href{x}{y}$\n\n[d]: //x"


@pytest.fixture(scope="module")
def graded(pristine, tmp_path_factory):
    course = Scratch(pristine.copy(tmp_path_factory.mktemp("honest") / "course").root, OTHER_UNIT)

    def illustrate(master):
        master["cells"][0]["source"] = "# F1\n![](attachment:a%20b.png)"
        master["cells"][0]["attachments"] = {"a b.png": {"image/png": oddities.PICTURE}}

    course.edit_master(illustrate)
    course = Scratch(course.root, OTHER_UNIT)
    for kind, (make, *_) in KINDS.items():
        course.hand_in(kind, make(course))
    for kind, (others, make, *_) in FOLDERS.items():
        course.hand_in(kind, make(course))
        for name, other in others.items():
            course.hand_in(kind, other if isinstance(other, bytes) else other(course), name)
    lost = " ![](attachment:lost.png)"
    course.hand_in("picture", made(RIGHT, oddities.paste_a_picture, written=LIVE + lost)(course))
    # More jobs than cores: the marks must not depend on the load.
    course.run("grade", "3", "--timeout", 2, "--jobs", 4)
    course.run("feedback", "3")
    course.rows = course.exported()
    return course


@pytest.mark.parametrize("kind", KINDS | FOLDERS)
def test_it_gets_its_marks_or_is_held_with_the_reason(graded, kind):
    *_, marks, why = (KINDS | FOLDERS)[kind]
    row = graded.rows[kind]
    assert row["marked_so_far"] == str(marks)
    if why:
        assert (row["status"], row["score"]) == ("awaiting-manual-grading", "")
        assert why in row["note"]
    elif why is not None:
        assert (row["status"], row["score"], row["note"]) == ("graded", str(marks), "")


@pytest.mark.parametrize("kind", ["in-comments", "at-the-end"])
def test_prose_found_elsewhere_is_shown(graded, kind):
    assert PROSE in graded.feedback(kind)


def test_pictures_show_and_links_are_text_in_formgraders_renderer_and_the_feedback(graded):
    path = graded.folder("autograded", "picture") / f"{OTHER_UNIT}.ipynb"
    page, _ = HTMLExporter(template_name="basic").from_filename(str(path))
    inline = f"data:image/png;base64,{oddities.PICTURE}"
    assert re.findall(r'<img[^>]* src="([^"]*)"', page) == [inline, inline]
    assert not re.search(r'href="(?!#)|\\href', page)
    assert graded.feedback("picture").count(inline) == 1


def test_a_hold_survives_a_regrade_until_a_person_marks_the_cells(graded, tmp_path):
    course = Scratch(graded.root, OTHER_UNIT).copy(tmp_path / "course")
    regrade = ("nbgrader", "autograde", OTHER_UNIT, "--student", "process-pool", "--force")
    assert doubts.REFUSED in course.shell(*regrade).stderr
    assert course.exported()["process-pool"]["score"] == ""
    course.mark("process-pool", 2, cell="f1-main")
    course.mark("process-pool", 1, cell="f1-edge")
    assert course.exported()["process-pool"]["score"] == "18"
    course.shell(*regrade)
    assert course.exported()["process-pool"]["score"] == "18"


def test_nobody_is_said_to_have_edited_a_test_that_the_instructor_edited(scratch):
    released = json.loads(
        (scratch.course.folder("release", scratch.unit) / f"{scratch.unit}.ipynb").read_bytes()
    )
    scratch.hand_in("ann", released)

    def edit(master):
        for name in ("accuracy-main", "setup"):
            test = master["cells"][place_of(master, name)]
            test["source"] = "# Run me.\n" + "".join(test["source"])

    scratch.edit_master(edit)
    assert scratch.run("grade", "1", "--jobs", 1) == 0
    assert Record.read(scratch.folder("autograded", "ann")).repairs == []


def test_an_ordinary_class_is_not_held(graded):
    rng, works = Random(5), {}
    for number, notebook in enumerate(islice(simulated_notebooks(graded.blueprint, 5), 100)):
        if number % 3 == 0:
            rng.choice(damage.DAMAGES)(notebook, rng)
        if number % 5 == 0:
            answer = rng.choice([c for c in notebook["cells"] if "def " in "".join(c["source"])])
            typo = rng.choice([("):", ")"), ("return", "retrun"), ("    ", "   "), ("(", "((")])
            answer["source"] = "".join(answer["source"]).replace(*typo, 1)
        notebook["metadata"]["language_info"] = {"version": "3.99.0"}
        works[number] = parse(saved(notebook))
    with Pool([]) as pool:
        results = dict(pool.grade_all(works, graded.blueprint))
    assert len({number: each.holds for number, each in results.items() if each.holds}) < 2


def test_a_class_that_mounts_drive_and_skips_exercises_is_not_held(graded):
    held = runpy.run_path(str(ROOT / "benchmarks" / "holds.py"))["held"]
    with Pool([], jobs=1) as pool:
        assert held(graded.blueprint, 30, pool) == 0


def test_generated_notebooks_get_jupyters_marks_or_are_held():
    assert {outcome for *_, outcome in differential.compare(range(8))} == {"same", "held"}


def test_feedback_on_held_work_blames_no_line(graded):
    checks = Record.read(graded.folder("autograded", "users-name")).checks
    assert [(each.mistake, each.advice) for each in checks.values()] == [("", "")] * 2


@pytest.mark.parametrize("state", State)
def test_a_checks_first_line_is_read_back_from_a_saved_notebook(state):
    saved = saved_run({"outputs": [{"text": str(Verdict("f1", state))}]})
    assert (saved.passed, saved.failed) == (
        ({"f1"}, set()) if state is State.RIGHT else (set(), {"f1"})
    )
