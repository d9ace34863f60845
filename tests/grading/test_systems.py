"""Systems unlike this one, simulated in a copy of the packages."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

import evalcourse
from courses import AUTOGRADED_POINTS
from evalcourse.grading import launch
from evalcourse.grading.pool import Pool
from evalcourse.sandbox import limits
from evalcourse.simulation.damage import code_cell, saved
from nlpeval.notebook.reading import parse

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

NO_SIGNAL_SCOPE = """
_real = FileRules._new_ruleset
FileRules._new_ruleset = lambda self, tcp, scopes: -1 if scopes & 2 else _real(self, tcp, scopes)
"""
NO_LANDLOCK = "\nversion = lambda: 0\n"


def append(path, code):
    path.write_text(path.read_text() + code)


def grade_with(scratch, tmp_path, module, code):
    copy = shutil.copytree(evalcourse.__path__[0], tmp_path / "packages/evalcourse")
    append(copy / module, code)
    start = f"import sys; sys.path.insert(0, {str(copy.parent)!r}); import evalcourse.__main__"
    return scratch.shell(sys.executable, "-c", start, "grade", "1", "--jobs", 1, check=False)


@pytest.mark.parametrize(
    ("module", "code"),
    [("sandbox/__init__.py", "import os\ndel os.O_PATH"), ("sandbox/landlock.py", NO_SIGNAL_SCOPE)],
)
def test_it_grades_confined(scratch, tmp_path, module, code):
    scratch.hand_in("ann", scratch.notebook(accuracy=scratch.reading(scratch.root / "course.toml")))
    scratch.hand_in("bo", scratch.notebook(accuracy=scratch.reading(shutil.__file__)))
    done = grade_with(scratch, tmp_path, module, code)
    if "Not enforced" in done.stdout:
        pytest.skip("this system cannot confine")
    assert "the grader does not give" in done.stdout
    assert (scratch.total("ann"), scratch.total("bo")) == (AUTOGRADED_POINTS - 3, AUTOGRADED_POINTS)


def test_a_grader_that_cannot_start_says_why(scratch, tmp_path):
    scratch.hand_in("ann", scratch.notebook())
    done = grade_with(scratch, tmp_path, "sandbox/confine.py", "\nlimit_memory = lambda n: 1 / 0")
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "cannot start" in done.stderr and "division by zero" in done.stderr


def test_a_full_disk_gives_no_score(scratch, tmp_path):
    scratch.hand_in("ann", scratch.notebook())
    full = "\ndef _full(*_):\n    raise OSError(28, 'No space left')\nshutil.copyfile = _full\n"
    assert grade_with(scratch, tmp_path, "grading/launch.py", full).returncode == 1
    row = scratch.exported()["ann"]
    assert row["score"] == "" and "no fault of the notebook: No space left" in row["note"]


def test_the_units_own_files_do_not_count_against_a_student_but_deleted_ones_do(scratch):
    with (scratch.root / "large.bin").open("wb") as large:
        large.truncate(limits.FOLDER_SIZE + 2**20)
    scratch.blueprint.files["large.bin"] = large.name
    hoard = "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(9)]\n"
    hoard += "for file in kept: file.truncate(10 * 2**20)\n"
    works = {}
    for name, code in {"waits": "", "hoards": hoard}.items():
        notebook = scratch.notebook()
        notebook["cells"].insert(
            0, code_cell(f"{code}import time; time.sleep({3 if code else 0.5})")
        )
        works[name] = parse(saved(notebook))
    with Pool([], jobs=1) as pool:
        results = dict(pool.grade_all(works, scratch.blueprint))
    assert (results["waits"].repairs, sum(results["waits"].scores.values())) == ([], 18)
    assert "too much to disk" in " ".join(results["hoards"].repairs)


@pytest.mark.parametrize("name", ["what? now", "my%20course"])
def test_a_course_path_that_looks_like_an_address(pristine, tmp_path, name):
    course = pristine.copy(tmp_path / name)
    course.hand_in("ann", course.notebook())
    assert course.run("grade", "1", "--jobs", 1) == 0
    assert "ann" in course.shell("nbgrader", "db", "student", "list").stdout
    assert course.exported()["ann"]["score"] == "18"
    assert list(tmp_path.iterdir()) == [course.root]


def test_every_library_on_an_import_line_is_loaded_beforehand():
    found = launch.libraries_in("import numpy as np, pandas as pd, sklearn.metrics  \n# nltk")
    assert [name.partition(".")[0] for name in found] == ["numpy", "pandas", "sklearn"]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="Gradescope runs as root")
def test_on_gradescope_without_landlock_student_code_cannot_read_the_tests(scratch, tmp_path):
    scratch.run("gradescope", "1", "--out", tmp_path / "autograder.zip")
    with tempfile.TemporaryDirectory() as place:
        root = Path(place)
        root.chmod(0o755)
        with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
            archive.extractall(root / "source")
        append(root / "source/evalcourse/sandbox/landlock.py", NO_LANDLOCK)
        (root / "submission").mkdir()
        spy = (
            "import os\ndef outcome(*_):\n    raise ValueError(os.getuid(), "
            f"os.access({str(root / 'source/unit.json')!r}, os.R_OK), "
            f"os.access({str(root / 'results')!r}, os.W_OK))"
        )
        (root / "submission/mine.ipynb").write_bytes(saved(scratch.notebook(outcome=spy)))
        scratch.shell("bash", root / "source/run_autograder", cwd=root)
        results = json.loads((root / "results/results.json").read_bytes())
    assert "(65534, False, False)" in " ".join(results["output"].split())
    assert sum(test["score"] for test in results["tests"]) == AUTOGRADED_POINTS - 3
