"""Second runs, killed runs and simultaneous runs."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import islice

import pytest

from courses import AUTOGRADED_POINTS, ENVIRONMENT, UNIT, place_of
from evalcourse import batch
from evalcourse.marks.gradebook import UnitBook
from evalcourse.marks.records import Record, timestamp_in
from evalcourse.marks.scores import standings
from evalcourse.simulation.students import simulated_notebooks

pytestmark = pytest.mark.slow

WRONG = "def accuracy(gold, predicted):\n    return 0.25"


def regraded(scratch, *options):
    """Run `grade`, and return whose autograded notebook it wrote."""

    def stamps():
        paths = (scratch.root / "autograded").glob("*/*/*.ipynb")
        return {(path.parts[-3], path.stat().st_mtime_ns) for path in paths}

    before = stamps()
    scratch.run("grade", "1", *options)
    return {student for student, _ in stamps() - before}


def standing(scratch, student):
    return next(s for s in standings(scratch.course, scratch.blueprint) if s.student == student)


def test_only_what_changed_is_graded_again(scratch):
    for student in "ab":
        scratch.hand_in(student, scratch.notebook())
    assert regraded(scratch) == {"a", "b"}
    assert regraded(scratch) == set()
    scratch.hand_in("b", scratch.notebook(accuracy=WRONG))
    scratch.hand_in("c", scratch.notebook())
    assert standing(scratch, "b").status == "stale"
    assert regraded(scratch) == {"b", "c"}
    assert scratch.total("b") == AUTOGRADED_POINTS - 3

    def raise_the_points(master):
        master["cells"][place_of(master, "accuracy-main")]["metadata"]["nbgrader"]["points"] = 5

    scratch.edit_master(raise_the_points)
    assert regraded(scratch) == {"a", "b", "c"}
    assert scratch.total("a") == AUTOGRADED_POINTS + 3
    assert regraded(scratch, "--force") == {"a", "b", "c"}
    (scratch.root / "gradebook.db").unlink()
    assert regraded(scratch) == {"a", "b", "c"}


def test_a_longer_timeout_regrades_only_those_that_ran_out(scratch):
    scratch.hand_in("quick", scratch.notebook())
    slow = "import time\nwhile time.process_time() < 3: pass\n" + scratch.solutions["accuracy"]
    scratch.hand_in("slow", scratch.notebook(accuracy=slow))
    regraded(scratch, "--timeout", "2")
    assert scratch.total("slow") == AUTOGRADED_POINTS - 3
    assert regraded(scratch) == {"slow"}
    assert scratch.total("slow") == AUTOGRADED_POINTS


def test_manual_marks_survive_and_a_failed_regrade_is_stale(scratch):
    scratch.hand_in("a", scratch.notebook(written="Mine."))
    regraded(scratch)
    assert standing(scratch, "a").status == "awaiting-manual-grading"
    scratch.mark("a", 1.5, "Good.")
    regraded(scratch, "--force")
    kept = standing(scratch, "a")
    assert (kept.score, kept.entry.comments, kept.problems) == (19.5, {"written": "Good."}, [])

    def flags():
        with scratch.course.gradebook() as book:
            notebook = book.find_submission_notebook(UNIT, UNIT, "a")
            return notebook.flagged, notebook.needs_manual_grade

    assert flags() == (False, False)
    scratch.hand_in("a", b"{")
    assert scratch.run("grade", "1") == 1
    assert (standing(scratch, "a").status, standing(scratch, "a").score) == ("stale", None)
    assert flags() == (True, False)
    scratch.hand_in("a", scratch.notebook(written="Rewritten."))
    assert scratch.run("grade", "1") == 1
    assert (standing(scratch, "a").score, standing(scratch, "a").so_far) == (None, 19.5)
    assert standing(scratch, "a").holds == {"written": f"the answer {batch.MARKS_PREDATE}"}
    assert flags() == (False, True)


def test_a_cell_added_after_grading_is_refused_plainly(scratch, capsys):
    scratch.hand_in("a", scratch.notebook())
    scratch.run("grade", "1")

    def rename(master):
        master["cells"][place_of(master, "accuracy-edge")]["metadata"]["nbgrader"]["grade_id"] = (
            "new"
        )

    scratch.edit_master(rename)
    assert scratch.run("grade", "1") == 2
    assert "Put back accuracy-edge." in capsys.readouterr().err
    assert scratch.total("a") == AUTOGRADED_POINTS


@pytest.mark.parametrize(
    ("owner", "step"), [(batch, "write_atomically"), (UnitBook, "commit"), (Record, "write")]
)
def test_stopping_at_each_write_never_leaves_a_wrong_score_looking_final(scratch, owner, step):
    scratch.hand_in("a", scratch.notebook())
    scratch.run("grade", "1")
    scratch.hand_in("a", scratch.notebook(accuracy=WRONG))
    real = getattr(owner, step)

    def then_stop(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, step, then_stop)
        assert scratch.run("grade", "1") == 130
    scratch.hand_in("a", scratch.notebook())
    assert standing(scratch, "a").status == "stale"
    assert scratch.run("grade", "1") == 0
    assert standing(scratch, "a").score == AUTOGRADED_POINTS


def all_grades(scratch):
    query = """select student_id, base_cell.name, auto_score from grade
        join base_cell on base_cell.id = cell_id
        join submitted_notebook on submitted_notebook.id = grade.notebook_id
        join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id"""
    with closing(sqlite3.connect(scratch.root / "gradebook.db")) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        return sorted(database.execute(query), key=str)


def test_killed_and_simultaneous_runs_end_as_one_clean_run(scratch, tmp_path):
    for number, notebook in enumerate(islice(simulated_notebooks(scratch.blueprint, 3), 120)):
        scratch.hand_in(f"s{number}", notebook)
    clean = scratch.copy(tmp_path / "clean")
    clean.run("grade", "1")
    expected = all_grades(clean)
    cells = len(expected) // 120

    def start():
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(
            ["evalcourse", "grade", "1"], cwd=scratch.root, env=ENVIRONMENT, **quiet
        )

    for pattern, wanted in [("*.ipynb", 3), ("*.ipynb", 25), ("grading.json", 1)]:
        run = start()
        while (
            run.poll() is None
            and len(list(scratch.root.glob(f"autograded/*/*/{pattern}"))) < wanted
        ):
            time.sleep(0.05)
        run.kill()
        run.wait()
        so_far = all_grades(scratch)
        assert set(so_far) <= set(expected)
        assert len(so_far) == cells * len({student for student, _, _ in so_far})
    assert [run.wait() for run in [start(), start()]] == [0, 0]
    assert all_grades(scratch) == expected
    assert all(json.loads(path.read_bytes()) for path in scratch.root.glob("autograded/*/*/[!.]*"))


@pytest.mark.parametrize(
    "text",
    [
        "08:30:00.000000 UTC",
        "09:30:00 +0100",
        "09:30:00 +01:00",
        "03:30:00-05:00",
        "09:30 Europe/Berlin",
    ],
)
def test_a_timestamp_in_any_zone_is_read_as_utc(tmp_path, text):
    (tmp_path / "timestamp.txt").write_text(f"2027-02-13 {text}\r\n")
    assert str(timestamp_in(tmp_path)) == "2027-02-13 08:30:00"
