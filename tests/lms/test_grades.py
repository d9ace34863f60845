"""Statuses and late penalties of a graded class, as `evalcourse export` gives them."""

import csv
import sys
from datetime import datetime, timedelta

import pytest

from courses import OTHER_UNIT, UNIT
from evalcourse.marks.records import Origin
from evalcourse.simulation.damage import saved

# Berlin's clocks go forward in the night after this deadline, which is 16:00 UTC.
DUE = 'timezone = "Europe/Berlin"\n[due]\n01 = 2027-03-27 17:00:00\n'
TEN_A_DAY = DUE + "[late]\npercent_per_day = 10\n"


@pytest.fixture(scope="module")
def graded(pristine, tmp_path_factory):
    course = pristine.copy(tmp_path_factory.mktemp("graded") / "course")
    course.hand_in("ann", course.notebook(written="Mine."))
    course.hand_in("waiting", course.notebook(written="Mine too."))
    course.hand_in("blank", (course.folder("release", ".") / f"{UNIT}.ipynb").read_bytes())
    course.hand_in("broken", b'{"cells": [')
    with course.course.gradebook() as book:
        book.add_student("absent", first_name="Al", last_name="Roy")
    course.run("grade", UNIT, "--jobs", 1)
    course.mark("ann", 1.5, "=Good, but “why”?\nSay more.")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy(tmp_path / "course")


def rows_of(path, key):
    with path.open(encoding="utf-8", newline="") as file:
        return {
            row[key]: row for row in csv.DictReader(file) if row.get("assignment", UNIT) == UNIT
        }


def exported(course, settings=None, unit=UNIT):
    if settings is not None:
        (course.root / "course.toml").write_text(settings)
    assert course.run("export", unit, "--out", "out.csv") in (0, 1)
    return rows_of(course.root / "out.csv", "student")


def stamp(course, text):
    (course.folder("submitted", "ann") / "timestamp.txt").write_text(text)


def test_only_an_earned_zero_is_a_zero(course):
    course.hand_in("new", course.notebook())
    rows = exported(course)
    assert {student: (row["status"], row["score"]) for student, row in rows.items()} == {
        "ann": ("graded", "19.5"),
        "blank": ("graded", "0"),
        "waiting": ("awaiting-manual-grading", ""),
        "broken": ("unreadable", ""),
        "absent": ("missing", ""),
        "new": ("not-graded", ""),
    }
    assert (rows["waiting"]["marked_so_far"], rows["ann"]["max_score"]) == ("18", "20")
    assert rows["ann"]["comments"] == "'=Good, but “why”?\nSay more."
    assert (rows["absent"]["name"], "cut short" in rows["broken"]["note"]) == ("Al Roy", True)

    assert course.run("export", UNIT, "--format", "canvas", "--out", "canvas.csv") == 1
    scores = {s: row[UNIT] for s, row in rows_of(course.root / "canvas.csv", "ID").items()}
    assert scores == {"": "20", "ann": "19.5", "blank": "0"}  # a blank would clear a grade


def test_a_score_for_an_earlier_file_is_not_exported(course):
    course.hand_in("ann", course.notebook(written="Better."))
    assert [exported(course)["ann"][key] for key in ("status", "score")] == ["stale", ""]


@pytest.mark.parametrize(
    "options",
    ["--format moodle", "--template out.csv", "--format canvas --template out.csv"],
)
def test_a_wrong_call_overwrites_nothing(course, options):
    (course.root / "out.csv").write_text("mine")
    assert course.run("export", UNIT, "--out", "out.csv", *options.split()) == 2
    assert (course.root / "out.csv").read_text() == "mine"


def test_moodle_participants_are_not_missing_from_other_units(course):
    folder = course.root / "in" / "Jo Doe_7_assignsubmission_file"
    folder.mkdir(parents=True)
    (folder / "hw.ipynb").write_bytes(saved(course.notebook()))
    course.run("collect", UNIT, "in")
    with course.course.gradebook() as book:
        book.add_student("7")
    assert "7" in exported(course)
    assert set(exported(course, unit=OTHER_UNIT)) == {"ann", "waiting", "blank", "broken", "absent"}


@pytest.mark.parametrize(
    ("timestamp", "more", "score"),
    [
        ("2027-03-27 16:00:00 UTC", "", "19.5"),
        ("2027-03-27 16:00:01 UTC", "", "17.5"),
        ("2027-03-27 16:00:01", "", "17.5"),
        ("2027-03-27T12:00:00-04:00", "", "19.5"),
        ("2027-03-28T18:00:00+02:00", "", "17.5"),  # 24 hours on, though the clock says 25
        ("2027-03-28T18:00:01+02:00", "", "15.5"),
        ("2027-03-27 16:15:00 UTC", "grace_minutes = 15", "19.5"),
        ("2027-03-27 16:15:01 UTC", "grace_minutes = 15", "17.5"),
        ("2027-05-01 00:00:00 UTC", "most_percent = 50", "9.5"),
        ("2027-05-01 00:00:00 UTC", "", "0"),
        ("2027-03-29 16:00:00 UTC", "[extensions.01]\nann = 2", "19.5"),
        ("2027-03-29 16:00:01 UTC", "[extensions.01]\nann = 2", "17.5"),
        ("2027-03-29 16:00:00 UTC", "[extensions.03]\nann = 2", "15.5"),
    ],
)
def test_late_penalties(course, timestamp, more, score):
    stamp(course, timestamp)
    row = exported(course, TEN_A_DAY + more)["ann"]
    assert (row["score"], row["late"]) == (score, "yes" * (score != "19.5"))


def test_the_canvas_flag(course):
    Origin("Ann", late=True).write(course.folder("submitted", "ann"))
    assert [exported(course)["ann"][key] for key in ("late", "score")] == ["yes", "19.5"]
    policy = "[late]\npercent_per_day = 10\n"
    assert exported(course, policy)["ann"]["score"] == "17.5"
    assert exported(course, policy + "flagged_days = 3")["ann"]["score"] == "13.5"
    assert exported(course, policy + "[extensions.1]\nann = 1")["ann"]["score"] == "19.5"


def test_an_extension_in_the_gradebook_and_one_for_a_mistyped_id(course):
    stamp(course, "2027-03-29 16:00:00 UTC")
    with course.course.gradebook() as book:
        book.find_submission(UNIT, "ann").extension = timedelta(days=1)
        book.db.commit()
    rows = exported(course, TEN_A_DAY + "[extensions.01]\nanne = 2")
    assert (rows["ann"]["score"], "'anne'" in rows["ann"]["note"]) == ("17.5", True)
    assert "anne" not in rows


def test_a_deleted_due_date_is_gone_but_formgraders_own_counts(course):
    stamp(course, "2027-03-27 20:00:00 UTC")
    assert exported(course, TEN_A_DAY)["ann"]["score"] == "17.5"
    course.run("grade", UNIT)
    assert exported(course, "[late]\npercent_per_day = 10")["ann"]["score"] == "19.5"
    with course.course.gradebook() as book:
        book.update_or_create_assignment(UNIT, duedate=datetime(2027, 3, 26))
    assert exported(course)["ann"]["score"] == "15.5"


def test_a_timestamp_that_is_no_time_costs_nothing_and_is_noted(course):
    stamp(course, "whenever")
    row = exported(course, TEN_A_DAY)["ann"]
    assert (row["score"], "timestamp.txt" in row["note"]) == ("19.5", True)


def test_nbgraders_own_policy_applies_after_the_grace(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    stamp(course, "2027-03-27 16:10:00 UTC")
    assert exported(course, DUE)["ann"]["score"] == "0"
    assert exported(course, DUE + "[late]\ngrace_minutes = 5")["ann"]["score"] == "0"
    assert exported(course, DUE + "[late]\ngrace_minutes = 15")["ann"]["score"] == "19.5"


def test_nbgrader_export_agrees(course):
    stamp(course, "2027-03-28 20:00:00 UTC")
    ours = exported(course, TEN_A_DAY)
    course.run("grade", UNIT)
    course.shell(sys.executable, "-m", "nbgrader", "export", "--to", "theirs.csv")
    theirs = rows_of(course.root / "theirs.csv", "student_id")
    for student, score in {"ann": 15.5, "blank": 0, "waiting": 18}.items():
        assert float(theirs[student]["score"]) == float(ours[student]["marked_so_far"]) == score
    assert theirs["ann"]["duedate"] == "2027-03-27 16:00:00"
