"""Marks given by hand, regrades, and nbgrader's settings."""

import json
import shutil
import sys

import pytest

from courses import UNIT, place_of
from evalcourse.batch import MARKS_PREDATE

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marking")]
HELD = ("awaiting-manual-grading", "")


@pytest.fixture(scope="module")
def marked(pristine, tmp_path_factory):
    course = pristine.copy(tmp_path_factory.mktemp("marked") / "course")
    course.hand_in("ann", course.notebook(written="Mine."))
    course.run("grade", "1", "--jobs", 1)
    course.mark("ann", 2)
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


def grade(course, *options):
    return course.run("grade", "1", "--jobs", 1, *options)


def outcome(course):
    row = course.exported()["ann"]
    return row["status"], row["score"]


def configure(course, line):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"\n{line}\n")


def test_old_marks_on_a_resubmission_are_held_until_it_is_marked_again(course, capsys):
    course.hand_in("ann", course.notebook(written="Rewritten."))
    for options in ([], [], ["--force"]):
        assert (grade(course, *options), outcome(course)) == (1, HELD)
    assert MARKS_PREDATE in capsys.readouterr().out
    assert MARKS_PREDATE in course.exported()["ann"]["note"]
    course.run("report", "1")
    assert MARKS_PREDATE in (course.root / f"reports/{UNIT}.html").read_text("utf-8")
    assert MARKS_PREDATE in (course.folder("autograded", "ann") / f"{UNIT}.ipynb").read_text()
    shutil.rmtree(course.root / "autograded")
    assert (grade(course), outcome(course)) == (1, HELD)
    course.mark("ann", 1)
    assert (outcome(course), course.exported()["ann"]["note"]) == (("graded", "19"), "")
    assert (grade(course, "--force"), outcome(course)) == (0, ("graded", "19"))


@pytest.mark.parametrize("points", [0.5, 4])
def test_marks_are_held_when_their_points_change(course, points):
    def change(master):
        master["cells"][place_of(master, "written")]["metadata"]["nbgrader"]["points"] = points

    course.edit_master(change)
    assert outcome(course) == ("stale", "")
    assert (grade(course), outcome(course)) == (1, HELD)
    assert (
        f"its points changed from 2 to {points} after it was marked"
        in course.exported()["ann"]["note"]
    )
    course.mark("ann", 0.5)
    assert outcome(course) == ("graded", "18.5")


def test_a_newer_file_is_stale_without_autograded(course):
    shutil.rmtree(course.root / "autograded")
    course.hand_in("ann", course.notebook())
    assert outcome(course) == ("stale", "")


def test_a_newer_file_is_stale_after_plain_nbgrader(course):
    shutil.rmtree(course.root / "autograded")
    (course.root / "nbgrader_config.py").write_text("")
    course.shell("nbgrader", "autograde", UNIT)
    course.mark("ann", 2)
    assert outcome(course) == ("graded", "20")
    course.hand_in("ann", course.notebook(written="Other words."))
    assert outcome(course) == ("stale", "")


def test_running_and_saving_the_master_changes_nothing(course):
    def autosave(master):
        master["metadata"]["language_info"] = {"name": "python", "version": "3.13.1"}
        for cell in master["cells"]:
            cell["source"] = "".join(cell["source"])
            cell["metadata"] |= {"editable": True, "tags": []}
            if cell["cell_type"] == "code":
                cell["execution_count"] = 1

    course.edit_master(autosave)
    assert outcome(course) == ("graded", "20")


def test_generate_feedback_keeps_the_pages_of_stale_work_and_says_so(course):
    course.run("feedback", "1")
    page = course.feedback("ann")
    course.hand_in("ann", course.notebook())
    done = course.shell("nbgrader", "generate_feedback", UNIT, check=False)
    assert (done.returncode, "Autograde these first" in done.stderr) == (1, True)
    assert course.feedback("ann") == page


def test_commands_that_report_leave_the_gradebook_alone(course):
    (course.folder("submitted", "ann") / "timestamp.txt").write_text("2027-01-02 00:00:00 UTC")
    (course.root / "course.toml").write_text(
        'timezone = "UTC"\n[due]\n01 = 2027-01-01\n[late]\npercent_per_day = 10'
    )
    before = (course.root / "gradebook.db").read_bytes()
    assert outcome(course) == ("graded", "18")
    course.edit_master(lambda master: master["cells"][1].update(source="import math"))
    for command in (["export", "--out", "x.csv"], ["feedback"], ["report"]):
        assert course.run(*command, "1") in (0, 1)
    assert (course.root / "gradebook.db").read_bytes() == before


def test_hooks_and_permissions_are_honoured(course):
    configure(
        course,
        "def note(assignment, student, notebooks):\n"
        "    with (course / 'log').open('a') as log: print(student, len(notebooks), file=log)\n"
        "c.Autograde.pre_convert_hook = c.BaseConverter.post_convert_hook = note\n"
        "c.GenerateFeedback.permissions = 640",
    )
    assert (grade(course, "--force"), course.run("feedback", "1")) == (0, 0)
    assert (course.root / "log").read_text() == "ann 1\n" * 3
    assert (course.folder("feedback", "ann") / f"{UNIT}.html").stat().st_mode & 0o777 == 0o640


def test_create_student_is_honoured_and_other_settings_are_refused_aloud(course, capsys):
    configure(course, "c.Autograde.create_student = False\nc.Execute.kernel_name = 'other'")
    course.hand_in("stranger", course.notebook())
    assert grade(course) == 1
    said = capsys.readouterr().out
    assert "create_student is off" in said and "c.Execute.kernel_name is not applied" in said
    with course.course.gradebook() as book:
        assert [student.id for student in book.students] == ["ann"]


@pytest.mark.parametrize("command", ["autograde", "generate_feedback"])
@pytest.mark.parametrize("keeps_the_old_name", [False, True])
def test_an_nbgrader_that_renames_its_loop_is_refused(course, command, keeps_the_old_name):
    notebook = course.notebook(accuracy=f"open({str(course.root / 'ran')!r}, 'w')")
    course.hand_in("ann", notebook)
    later_nbgrader = f"""
import inspect, textwrap
from nbgrader.apps.nbgraderapp import main
from nbgrader.converters import base
Converter = base.BaseConverter
Converter.run_all = Converter.convert_notebooks
if not {keeps_the_old_name}:
    del Converter.convert_notebooks
start = textwrap.dedent(inspect.getsource(Converter.start))
exec(start.replace("convert_notebooks", "run_all"), vars(base))
Converter.start = base.start
main()
"""
    done = course.shell(sys.executable, "-c", later_nbgrader, command, UNIT, "--force", check=False)
    assert done.returncode == 1 and "does not let the course take over" in done.stderr
    assert not (course.root / "ran").exists() and not list(course.root.glob("feedback/**/*.html"))


def test_the_record_holds_a_digest_of_each_answer(course):
    def answers():
        return json.loads((course.folder("autograded", "ann") / "grading.json").read_bytes())[
            "answers"
        ]

    before = answers()
    course.hand_in("ann", course.notebook(written="Rewritten."))
    grade(course)
    assert {name for name, digest in answers().items() if digest != before[name]} == {"written"}
