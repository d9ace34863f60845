"""Downloads and worksheets as the systems really write them: used or named, and never missing."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

from courses import ROOT, UNIT
from evalcourse.files import write_zip
from lms_models import CLASS, LATE, Attempt, Brightspace, Canvas, Moodle, entries, records

ANA, BO, ZOE, LI, ABSENT = CLASS
POLICY = 'timezone = "Europe/Berlin"\n[due]\n01 = {} 17:00:00\n[late]\npercent_per_day = 10\n'
REAL = Path(os.environ.get("NLPEVAL_DATA", "no data"), "moodle")


def collect(office, files):
    write_zip(office.root / "in.zip", dict(files))
    status = office.run("collect", UNIT, "in.zip")
    said = office.said
    office.grade()
    return status, said


def upload(office, lms):
    template = office.file("template.csv", lms.class_list(UNIT))
    office.rows(UNIT, "--format", type(lms).__name__, "--template", template)
    return lms.import_grades(UNIT, office.root / "out.csv")


def test_exporting_twice_changes_no_comment(office):
    lms = Moodle()
    lms.attempts[UNIT] = [Attempt(BO, office.work(10, "Mine."))]
    lms.gradebook[UNIT, "li"] = "5", "From Moodle: a &lt; b &amp; c &gt; d"
    collect(office, lms.files(UNIT))
    office.scratch.mark("12", 1, "P<R & R>0.5\nsee <b")
    first = upload(office, lms)
    assert first["bo"] == ("55", "P&lt;R &amp; R&gt;0.5<br>see &lt;b")
    assert first["li"] == ("5", "From Moodle: a &lt; b &amp; c &gt; d")
    assert upload(office, lms) == first
    office.scratch.mark("12", 2, "Right after all.")
    assert upload(office, lms)["bo"] == ("60", "Right after all.")
    lms.gradebook[UNIT, "bo"] = "60", "Right after all. See me."
    office.scratch.mark("12", 2, "Well put.")
    assert upload(office, lms)["bo"] == ("60", "Right after all. See me.<br>Well put.")


def test_each_command_names_the_next_step_and_moodles_order(office):
    lms = Moodle()
    lms.attempts[UNIT] = [Attempt(BO, office.work(10))]
    _, said = collect(office, lms.files(UNIT))
    assert "evalcourse roster" in said and f"evalcourse grade {UNIT}" in said
    upload(office, lms)
    assert "Upload grading worksheet, before you upload any feedback zip" in office.said
    assert "Allow updating records that have been modified more recently" in office.said
    office.run("feedback", UNIT, "--zip", "back.zip")
    assert office.said.index("worksheet") < office.said.index("Upload feedback files in a zip")


@pytest.mark.parametrize("zip_first", [False, True])
def test_moodles_checklist_gets_the_grades_in_only_in_its_own_order(office, zip_first):
    checklist = (ROOT / "docs/instructor/checklists.md").read_text("utf-8").split("\n## ")[1]
    lms = Moodle()
    lms.attempts[UNIT] = [Attempt(BO, office.work(10))]
    office.file("worksheet.csv", lms.class_list(UNIT))
    lms.write_download(UNIT, office.root / "submissions.zip")
    for command in re.findall(r"(?m)^ +evalcourse (.+)", checklist):
        if command.startswith("grade"):
            office.grade()
        else:
            assert office.run(*command.replace("03", "01").split()) == 0, office.said
    uploads = {
        "Upload grading worksheet": lambda: lms.import_grades(UNIT, office.root / "grades.csv"),
        "Upload feedback files in a zip": lambda: [
            *lms.upload_feedback(UNIT, office.root / "feedback.zip")
        ],
    }
    for action in sorted(uploads, key=checklist.index, reverse=zip_first):
        uploads[action]()
    assert lms.gradebook[UNIT, "bo"] == ("" if zip_first else "50", "")
    assert "Offline grading worksheet" in checklist


def test_canvas_costs_the_same_however_late_so_the_docs_advise_its_own_policy(office):
    office.file("course.toml", POLICY.format("2027-02-12"))
    lms, work = Canvas(), office.work(10)
    lms.attempts[UNIT] = [Attempt(ANA, work, LATE), Attempt(BO, work, LATE.replace(month=3))]
    collect(office, lms.files(UNIT))
    assert office.scores() == {"1001": "8", "1002": "8"}
    checklist = (ROOT / "docs/instructor/checklists.md").read_text("utf-8")
    assert "use Canvas's own late policy" in checklist


def test_a_group_with_an_ampersand_and_students_in_no_group(office):
    groups = ["Q&A", "Q&A", "", "", "Red"]
    students = [replace(each, group=group) for each, group in zip(CLASS, groups, strict=True)]
    lms = Moodle(students, UNIT)
    lms.attempts[UNIT] = [
        Attempt(students[0], office.work(4)),
        Attempt(students[2], office.work(6)),
    ]
    status, said = collect(office, lms.files(UNIT))
    assert (status, "in no group share" in said) == (1, True)
    assert [grade for grade, _ in upload(office, lms).values()] == ["20", "20", "30", "30", ""]
    assert office.run("feedback", UNIT, "--zip", "back.zip") == 1
    assert "attach it by hand" in office.said
    assert [each[0] for each in lms.upload_feedback(UNIT, office.root / "back.zip")] == [
        "ana_sim",
        "bo",
    ]


@pytest.mark.parametrize("group_unit", [None, UNIT])
@pytest.mark.parametrize("has_list", [False, True])
def test_anonymous_marking_in_moodle(office, has_list, group_unit):
    office.file("course.toml", POLICY.format("2027-02-12"))
    if has_list:
        office.run("roster", office.file("list.csv", Canvas().class_list(UNIT)))
    lms = Moodle(group_unit=group_unit)
    lms.anonymous = True
    lms.attempts[UNIT] = [Attempt(ANA, office.work(4)), Attempt(BO, office.work(10), LATE)]
    assert office.run("roster", office.file("blind.csv", lms.class_list(UNIT))) == 0
    assert collect(office, lms.files(UNIT))[0] == 0
    assert set(office.scores().values()) == {"4", "8"}
    others = ["20", "40", ""] if group_unit else ["", "", ""]
    assert [grade for grade, _ in upload(office, lms).values()] == ["20", "40", *others]
    office.run("feedback", UNIT, "--zip", "back.zip")
    assert len([*lms.upload_feedback(UNIT, office.root / "back.zip")]) == (4 if group_unit else 2)

    lms.anonymous = False
    assert office.run("roster", office.file("named.csv", lms.class_list(UNIT))) == 0
    collect(office, lms.files(UNIT))
    scores = sorted(row[UNIT] for row in office.rows("all"))
    assert scores == (["", "4", "4", "8", "8"] if group_unit else ["", "", "", "4", "8"])


def test_a_canvas_link_needs_attention_as_that_students(office):
    files = {"omodelbo_LATE_1002_link.html": b"<a href='https://colab.example'>mine</a>"}
    write_zip(office.root / "in.zip", files)
    assert office.run("collect", UNIT, "in.zip") == 1
    assert "no notebook came with it" in office.said
    assert office.scores() == {"1002": "not-graded"}
    collect(office, {"omodelbo_1002_501_hw.ipynb": office.work(3)})
    status, said = collect(office, {"omodelbo_1002_text.html": b"Use my other version."})
    assert (status, "the earlier notebook will be graded" in said) == (1, True)


def test_brightspace_names_joined_by_underscores(office):
    name = "10231-881 - 002_Bo_O'Model_Feb 12, 2027 430 PM"
    assert collect(office, {f"{name}_hw.ipynb": office.work(10)})[0] == 0
    assert upload(office, Brightspace())["bo"] == ("50", "")
    office.run("feedback", UNIT, "--zip", "back.zip")
    assert [*entries(office.root / "back.zip")] == [f"{name}/{UNIT}-feedback.html"]


def test_a_templates_rows_that_can_get_no_grade_are_named(office):
    lms = Moodle()
    lms.attempts[UNIT] = [Attempt(BO, office.work(10))]
    collect(office, lms.files(UNIT))
    edited = lms.class_list(UNIT).replace(b"Participant 15", b"").replace(b"Yes", b"No", 1)
    office.rows(UNIT, "--format", "moodle", "--template", office.file("edited.csv", edited))
    assert "no id, and so get no grade: 'Al Absent'" in office.said
    assert "locked grade of participant 11." in office.said


@pytest.mark.skipif(not REAL.is_dir(), reason="needs Moodle's own files in $NLPEVAL_DATA/moodle")
class TestOnMoodlesOwnFiles:
    """Each notebook is worth 10 of 20, and a day late costs 2."""

    @pytest.fixture
    def grades(self, office):
        def grades(name, due):
            office.file("course.toml", POLICY.format(due))
            paths = (REAL / f"{name}-download.txt").read_text("utf-8").splitlines()
            template = REAL / f"{name}-worksheet.csv"
            assert office.run("roster", template, "--unit", UNIT) == 0
            collect(office, {p: office.work(10) if p.endswith("nb") else b"Notes" for p in paths})
            office.rows(UNIT, "--format", "moodle", "--template", template)
            rows = records(office.root / "out.csv")
            return {int(row["Identifier"].split()[1]): row["Grade"] for row in rows}

        return grades

    def test_individual_work_and_then_a_reopened_attempt(self, office, grades):
        expected = dict.fromkeys(range(1, 15), "50") | {3: "30", 11: ""}
        assert grades("a-individual", "2026-12-18") == expected
        assert "draft" in office.said
        assert grades("a-individual-round2", "2026-12-18") == expected

    def test_groups(self, grades):
        assert grades("b-group-round3", "2026-12-30") == dict.fromkeys(range(15, 29), "10")

    def test_anonymous_work_and_then_its_names(self, office, grades):
        expected = dict.fromkeys(range(29, 43), "") | dict.fromkeys([29, 32, 38, 39, 40, 42], "50")
        assert grades("c-blind", "2026-12-30") == grades("c-revealed", "2026-12-30") == expected
        assert sorted(office.scores().values()) == ["10"] * 6 + ["missing"] * 8
