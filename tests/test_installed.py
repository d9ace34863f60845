"""The wheel, away from the checkout."""

import csv
import json
import subprocess
import zipfile

import pytest

from courses import ENVIRONMENT, ROOT
from evalcourse.grading.pool import Pool

pytestmark = pytest.mark.xdist_group("installed")


@pytest.fixture
def python(wheel_python):
    return wheel_python


def run(python, folder, *arguments, status=0):
    done = subprocess.run(
        [python, *arguments], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def test_demo_goes_from_a_canvas_zip_to_an_import(python, tmp_path):
    assert str(ROOT) not in run(python, tmp_path, "-c", "import evalcourse; print(evalcourse)")
    said = run(python, tmp_path, "-m", "evalcourse", "demo", "--out", "demo")
    assert "repaired" in said and "needs attention" in said
    with (tmp_path / "demo/grades.csv").open(encoding="utf-8-sig") as file:
        grades = [row[-1] for row in list(csv.reader(file))[2:]]
    assert len(grades) == 32 and grades.count("") == 6 and len(set(grades)) > 6
    assert (
        grades[24:] == ["95", "95", "95", "95", "95", "", "", "95"] and said.count("\nheld ") == 1
    )
    assert len(list(tmp_path.glob("demo/feedback/*/03-f1/03-f1.html"))) == 31
    assert "2 the same" in (tmp_path / "demo/reports/03-f1.html").read_text("utf-8")
    with zipfile.ZipFile(tmp_path / "demo/feedback.zip") as returned:
        assert len(returned.namelist()) == 31 and said.rstrip().endswith("feedback.zip")
    with (tmp_path / "demo/term.csv").open(encoding="utf-8-sig") as file:
        exam = {row["student"]: row["midterm"] for row in csv.DictReader(file)}
    assert len(exam) == 32 and len(set(exam.values())) > 5
    assert exam["1005"] == exam["1009"] == exam["1024"] == "" and "far better" in said
    assert (tmp_path / "demo/midterm/paper-C.pdf").read_bytes().startswith(b"%PDF")


def test_student_code_cannot_read_the_masters_in_the_package(python, scratch):
    with Pool([], jobs=1) as pool:
        if pool.gaps():
            pytest.skip("this system cannot confine")
    (entries,) = python.parents[1].glob("**/bundled/autograder/catalogue/unit01*.py")
    scratch.hand_in("other", scratch.notebook(accuracy=scratch.reading(entries)))
    (master,) = python.parents[1].glob(f"**/bundled/source/{scratch.unit}/*.ipynb")
    scratch.hand_in("reader", scratch.notebook(accuracy=scratch.reading(master)))
    said = run(python, scratch.root, "-m", "evalcourse", "grade", "1", status=1)
    (held,) = [line for line in said.splitlines() if "the grader does not give" in line]
    assert "reader" in held and "other" in held
    assert scratch.total("reader") == scratch.total("other") == 15


def test_the_wheel_turns_on_the_formgrader_extension(python):
    (path,) = python.parents[1].glob("**/*.data/data/etc/jupyter/jupyter_server_config.d/*")
    extensions = json.loads(path.read_bytes())["ServerApp"]["jpserver_extensions"]
    assert extensions == {"evalcourse.formgrader": True}
