"""What a single file holds, and how it is graded."""

import ast
import json
import re
import sys
import zipfile

import pytest

from courses import AUTOGRADED_POINTS, ROOT, UNIT
from evalcourse.authoring import single
from evalcourse.course.folder import Course
from evalcourse.course.student_side import student_package
from nlpeval.libraries import modules_for
from nlpeval.notebook.reading import parse
from singles import answered, carried, secrets_in, secrets_of, snippets

COURSE, PACKAGE = Course.at(ROOT), student_package()


@pytest.mark.parametrize("unit", COURSE.units())
def test_an_assignment_is_small_holds_no_secret_and_reads_as_the_zips(unit):
    text = single.assignment(COURSE, unit).text
    assert len(text.encode()) < 500_000
    assert max(map(len, text.splitlines())) < 2_100
    files = carried(text)
    assert {name.split("/")[1] for name in PACKAGE.keys() - files.keys() if ".md" not in name} == {
        "pictures"
    }
    keys = [name for name in files if "checks" in name and name.endswith(".json")]
    assert keys == [f"unit/{unit}.checks.json"]
    assert secrets_in(text, secrets_of(COURSE, unit)) == []
    released = COURSE.folder("release", unit) / f"{unit}.ipynb"
    assert parse(text.encode()) == parse(released.read_bytes())


def test_a_secret_would_be_found_even_packed():
    secrets = secrets_of(COURSE, UNIT)
    packed = single._packed({"master": COURSE.master_path(UNIT).read_bytes()})
    assert secrets_in(single.SET_UP.format(packed=packed), secrets) == secrets


def needs(code):
    """What its set-up installs at once."""
    notebook = {"cells": [{"cell_type": "code", "source": code}]}
    files = carried(single._carrying("it.ipynb", notebook, {}).text)
    return set(json.loads(files["libraries.json"])["at_once"])


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("from nlpeval.checks import check, progress\ncheck('f1')\nprogress()", set()),
        ("from nlpeval import data\nscore = data.reviews()", set()),
        ("from nlpeval import data\ndata.vader_ratings()", {"vaderSentiment"}),
        ("from nlpeval.data import vader_ratings as rated\n%time 1\nrated()", {"vaderSentiment"}),
        ("from nlpeval.pictures.word_errors import *", {"ipywidgets", "jiwer", "numpy"}),
        (
            "from nlpeval import (\n    data,\n    corpora,\n)",
            {"conllu", "pooch", "requests", "tqdm"},
        ),
        ("import math, yaml as y\nif False:\n    import rich, sklearn", {"yaml", "sklearn"}),
    ],
)
def test_set_up_installs_only_what_the_notebook_uses(cell, expected):
    assert needs(cell) == expected


# The checks import a library only to handle what a notebook has made with it, or in a terminal.
@pytest.mark.parametrize("part", ["pictures", "scoring", "tables", "data", "corpora", "plots"])
def test_the_table_of_libraries_has_all_that_nlpeval_imports(part):
    for path in PACKAGE:
        if path.startswith(f"nlpeval/{part}") and path.endswith(".py"):
            nodes = list(ast.walk(ast.parse(PACKAGE[path])))
            names = [each.name for n in nodes if isinstance(n, ast.Import) for each in n.names]
            names += [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
            imported = {name.split(".")[0] for name in names} - sys.stdlib_module_names
            declared = modules_for(f"import {path.removesuffix('.py').replace('/', '.')}")
            assert imported - {"IPython"} <= declared, path


def test_snippets_are_the_code_in_prose_that_can_be_run():
    prose = """Replace `raise Error()`, as in `for a in b(c):` or `len(unknown)` or `f(...)`.
    Try `import math`, `math.exp(known)` and `data.news()`.
```text\nprint(1)\n```\n```python\nprint(2)\n```"""
    assert snippets(prose, {"known"}) == [
        "import math",
        "math.exp(known)",
        "data.news()",
        "print(2)\n",
    ]


def test_the_command_writes_two_notebooks_the_same_each_time(scratch, capsys):
    (scratch.course.folder("source", UNIT) / "extra.csv").write_text("a,b")
    for out in ("one", "two"):
        assert scratch.run("handout", "1", "--single", "--out", out) == 0
    one, two = (
        {p.name: p.read_text("utf-8") for p in (scratch.root / out).iterdir()}
        for out in ("one", "two")
    )
    assert one == two and set(one) == {f"{UNIT}.ipynb", f"{UNIT}-lesson.ipynb"}
    assert carried(one[f"{UNIT}.ipynb"])["unit/extra.csv"] == b"a,b"


@pytest.mark.parametrize("out", [f"source/{UNIT}", "notebooks", "course.toml"])
def test_the_command_never_writes_over_the_course(scratch, capsys, out):
    before = scratch.course.master_path(UNIT).read_bytes()
    assert scratch.run("handout", "1", "--single", "--out", out) == 2
    assert out in capsys.readouterr().err
    assert scratch.course.master_path(UNIT).read_bytes() == before


def test_a_lecturers_picture_travels_in_the_zip_and_in_the_single_file(scratch, capsys):
    path = scratch.course.lesson_path(UNIT)
    lesson = json.loads(path.read_bytes())
    lesson["cells"][0]["source"] = "# Cats\n\n![a cat](cat.png) ![a dog](dog.png)"
    path.write_text(json.dumps(lesson))
    path.with_name("cat.png").write_bytes(b"cat")
    scratch.run("handout", "1", "--out", "h.zip")
    scratch.run("handout", "1", "--single", "--out", "one")
    assert "".join(capsys.readouterr()).count("the picture dog.png is left out") == 2
    zipped = zipfile.Path(scratch.root / "h.zip", f"{UNIT}/lesson.ipynb")
    for handed in (zipped, scratch.root / "one" / f"{UNIT}-lesson.ipynb"):
        assert b"data:image/png;base64,Y2F0" in handed.read_bytes()


def with_set_up(notebook, change):
    cells = [
        cell | {"source": change("".join(cell["source"]))}
        if cell["id"] == "nlpeval-set-up"
        else cell
        for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


def stripped(notebook):
    cells = [cell | {"metadata": {}, "id": f"x{n}"} for n, cell in enumerate(notebook["cells"])]
    return notebook | {"cells": cells}


def with_another_copy(source):
    """A copy of nlpeval that stops Python, and a set-up that would load it even in grading."""
    packed = single._packed({"nlpeval/__init__.py": b"import os; os._exit(1)"})
    return single.SET_UP.format(packed=packed).replace("NBGRADER_EXECUTION", "NEVER_SET")


@pytest.mark.slow
def test_it_earns_what_the_zips_notebook_earns_whatever_became_of_its_set_up(scratch):
    answers = scratch.solutions | {"accuracy": "def accuracy(gold, predicted):\n    return 1"}
    blank = single.assignment(scratch.course, UNIT).notebook
    work = answered(blank, answers)
    moved = answered(blank, answers | {"outcome": ""})
    kinds = {
        "as_it_came": work,
        "no_metadata": stripped(work),
        "another_copy": stripped(with_set_up(work, with_another_copy)),
        "windows": with_set_up(work, lambda text: with_another_copy(text).replace("\n", "\r\n")),
        "reformatted": with_set_up(
            work, lambda text: re.sub(r"(?s)up\('''(.*)'''", r'up(\n    """\1"""\n', text)
        ),
        "with_magic": with_set_up(work, lambda text: f"!pip install x\n{with_another_copy(text)}"),
        "answer_inside": with_set_up(moved, lambda text: f"{text}\n{answers['outcome']}"),
    }
    scratch.hand_in("zip", scratch.notebook(**answers))
    for student, notebook in kinds.items():
        scratch.hand_in(student, json.dumps(notebook).encode(), "Copy of it.ipynb")
    scratch.run("grade", "1")
    assert 0 < scratch.total("zip") < AUTOGRADED_POINTS
    assert {student: scratch.scores(student) for student in kinds} == dict.fromkeys(
        kinds, scratch.scores("zip")
    )


@pytest.mark.slow
def test_plain_nbgrader_grades_it_without_the_copy_that_it_carries(scratch):
    config = scratch.root / "nbgrader_config.py"
    config.write_text(re.sub(r"(?m)^c\.Autograde.*", "", config.read_text()))
    work = answered(single.assignment(scratch.course, UNIT).notebook, scratch.solutions)
    work = with_set_up(work, lambda _: single.SET_UP.format(packed="not a copy at all"))
    scratch.hand_in("ada", json.dumps(work).encode())
    scratch.shell("nbgrader", "autograde", UNIT)
    assert scratch.total("ada") == AUTOGRADED_POINTS
    graded = (scratch.folder("autograded", "ada") / f"{UNIT}.ipynb").read_text("utf-8")
    assert '"error"' not in graded and json.loads(graded)["cells"][-1]["outputs"] == []
