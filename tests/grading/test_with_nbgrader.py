"""nbgrader's own commands, with an empty configuration and with the course's."""

import csv
import json
import os
import zipfile
from itertools import islice
from random import Random

import pytest

from courses import AUTOGRADED_POINTS, ROOT, UNIT, Scratch
from evalcourse.authoring.scaffold import init
from evalcourse.course.folder import Course
from evalcourse.simulation import damage
from evalcourse.simulation.students import simulated_notebooks

pytestmark = pytest.mark.slow


@pytest.mark.sampled
@pytest.mark.parametrize("unit", Course.at(ROOT).units())
def test_plain_nbgrader_gives_a_master_the_same_scores_cell_by_cell(tmp_path, unit):
    theirs = Scratch(init(tmp_path / "stock", [unit]).root, unit)
    theirs.hand_in("solutions", theirs.notebook())
    theirs.hand_in("mixed", next(simulated_notebooks(theirs.blueprint, seed=1)))
    mine = theirs.copy(tmp_path / "ours")
    (theirs.root / "nbgrader_config.py").write_text("")
    theirs.shell("nbgrader", "autograde", unit)
    assert mine.run("grade", unit) == 0
    points = {slot.grade_id: slot.points for slot in mine.blueprint.slots if slot.is_test}
    assert theirs.scores("solutions") == mine.scores("solutions") == points | {"written": 0}
    assert theirs.scores("mixed") == mine.scores("mixed")
    assert mine.total("mixed") < mine.total("solutions")


def test_nbgrader_autograde_gets_the_repairs_and_the_confinement(scratch):
    untidy = scratch.notebook()
    damage.copy_answer(untidy, Random(1))
    damage.strip_metadata(untidy, Random(1))
    scratch.hand_in("untidy", damage.saved(untidy, "utf-8-sig"), "mine (1).ipynb")
    reads = scratch.reading(scratch.course.master_path(UNIT))
    scratch.hand_in("reader", scratch.notebook(accuracy=reads))
    scratch.hand_in("broken", b"{")
    done = scratch.shell("nbgrader", "autograde", UNIT, check=False)
    assert done.returncode == 1
    assert "Everyone was graded except broken" in done.stderr
    assert "Traceback" not in done.stderr
    assert scratch.total("untidy") == AUTOGRADED_POINTS
    if "Not enforced" not in done.stderr:
        assert scratch.total("reader") == AUTOGRADED_POINTS - 3


def test_exchange_round_trip_on_a_local_folder(scratch, tmp_path):
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        "c.CourseDirectory.course_id = 'nlp-evaluation'\n"
        f"c.Exchange.root = {str(scratch.root / 'exchange')!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    (scratch.root / "course.toml").write_text(
        'timezone = "UTC"\n[due]\n01 = 2020-01-01\n[late]\npercent_per_day = 1\nmost_percent = 25'
    )
    scratch.shell("nbgrader", "release_assignment", UNIT)
    scratch.shell("nbgrader", "fetch_assignment", UNIT, cwd=home)
    fetched = home / UNIT / f"{UNIT}.ipynb"
    assert "BEGIN" not in fetched.read_text("utf-8")
    fetched.write_bytes(damage.saved(scratch.notebook()))
    scratch.shell("nbgrader", "submit", UNIT, cwd=home)
    scratch.shell("nbgrader", "collect", UNIT)
    assert (scratch.run("grade", "1"), scratch.run("feedback", "1")) == (0, 0)
    scratch.shell("nbgrader", "release_feedback", UNIT)
    scratch.shell("nbgrader", "fetch_feedback", UNIT, cwd=home)
    (page,) = home.glob(f"{UNIT}/feedback/*/*.html")
    assert "<strong>13</strong> of 20" in page.read_text("utf-8")
    scratch.shell("nbgrader", "export")
    with (scratch.root / "grades.csv").open() as file:
        (row,) = [row for row in csv.DictReader(file) if row["assignment"] == UNIT]
    assert (row["raw_score"], row["late_submission_penalty"], row["score"]) == (
        "18.0",
        "5.0",
        "13.0",
    )


@pytest.mark.skipif(os.name != "posix", reason="run_autograder is a shell script")
def test_gradescope_autograder_gives_the_same_scores(scratch, tmp_path):
    root = tmp_path / "autograder"
    assert scratch.run("gradescope", "1", "--out", tmp_path / "autograder.zip") == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        assert all(
            archive.getinfo(n).external_attr >> 16 & 0o100 for n in ("setup.sh", "run_autograder")
        )
        assert not any("catalogue" in name for name in archive.namelist())
    (root / "run_autograder").write_bytes((root / "source/run_autograder").read_bytes())
    (root / "submission").mkdir()
    scratch.shell("bash", "-n", root / "source/setup.sh")

    def results(content):
        (root / "submission/mine.ipynb").write_bytes(content)
        scratch.shell("bash", root / "run_autograder", cwd=root)
        return json.loads((root / "results/results.json").read_bytes())

    notebooks = list(islice(simulated_notebooks(scratch.blueprint, seed=2), 2))
    damage.strip_metadata(notebooks[1], Random(1))
    for number, notebook in enumerate(notebooks):
        scratch.hand_in(str(number), notebook)
    scratch.run("grade", "1")
    for number, notebook in enumerate(notebooks):
        scores = {test["name"]: test["score"] for test in results(damage.saved(notebook))["tests"]}
        assert scores | {"written": 0} == scratch.scores(str(number))
    assert "cut short" in results(b"{")["output"]


def test_a_new_gradebook_has_the_schema_version_that_alembic_gives(scratch):
    before = (scratch.root / "gradebook.db").read_bytes()
    said = scratch.shell("nbgrader", "db", "upgrade").stderr
    assert "Running upgrade" not in said and (scratch.root / "gradebook.db").read_bytes() == before
