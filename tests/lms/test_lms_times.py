"""What an LMS said counts for the files that it was about, and every output has one score."""

import csv
import io
from datetime import timedelta

import pytest

from courses import OTHER_UNIT, UNIT
from evalcourse.marks import timed_files
from evalcourse.marks.scores import standings
from lms_models import (
    CLASS,
    DUE,
    LATE,
    ON_TIME,
    Attempt,
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
    Student,
    records,
    table,
)

ANA, BO, ZOE, LI, ABSENT = CLASS
POLICY = 'timezone = "Asia/Tokyo"\n[due]\n01 = 2027-02-12 17:00:00\n[late]\npercent_per_day = 10\n'
WAITS = "awaiting-manual-grading"


class Week:
    """Bo's work is worth 10 at first and 18 when it comes again; a day late costs 2."""

    def __init__(self, office, lms):
        self.office, self.lms = office, lms
        office.file("course.toml", POLICY)

    def submit(self, score, time=ON_TIME, who=BO, **options):
        self.lms.attempts[UNIT].append(Attempt(who, self.office.work(score), time, **options))

    def collect(self):
        download = self.lms.write_download(UNIT, self.office.root / "in.zip")
        self.office.run("collect", UNIT, download)
        self.office.grade()

    def worksheet(self, content=None):
        return self.office.file("list.csv", content or self.lms.class_list(UNIT))

    def roster(self, content=None):
        return self.office.run("roster", self.worksheet(content), "--unit", UNIT)

    def export(self, content=None):
        options = ["--format", type(self.lms).__name__, "--template", self.worksheet(content)]
        self.office.rows(UNIT, *options)
        return self.lms.import_grades(UNIT, self.office.root / "out.csv")

    def standing(self):
        everyone = standings(self.office.course, self.office.scratch.blueprint)
        return next(each for each in everyone if "model" in each.name.lower())

    def bo(self):
        """The score or else the status, and the note, once the term's export agrees."""
        standing = self.standing()
        (row,) = [each for each in self.office.rows("all") if "model" in each["name"].lower()]
        assert row[UNIT] == ("" if standing.score is None else f"{standing.score:g}")
        return row[UNIT] or standing.status, "; ".join(standing.problems)


@pytest.fixture
def week(office):
    return Week(office, Moodle())


def test_later_work_has_no_score_until_a_later_worksheet_which_every_output_follows(week):
    week.submit(10)
    week.roster(old := week.lms.class_list(UNIT))
    week.collect()
    assert week.bo() == ("10", "")
    week.submit(18, LATE)
    week.collect()
    assert week.export(old)["bo"] == ("", "")
    assert f"{UNIT}.ipynb changed after the worksheet's time" in week.office.said
    assert week.bo()[0] == WAITS
    assert (week.export()["bo"], week.bo()) == (("80", ""), ("16", ""))
    assert week.standing().lateness == (
        "7 hours 5 minutes late, by Moodle's worksheet: handed in 2027-02-13 00:05, "
        "due 2027-02-12 17:00 JST."
    )
    assert (week.export(old)["bo"], week.bo()) == (("80", ""), ("16", ""))


def test_a_worksheet_that_is_newer_than_the_download(week):
    week.submit(10)
    week.collect()
    assert "no worksheet has given its time" in week.bo()[1]
    week.roster()
    week.submit(18, LATE)
    week.submit(5, LATE, ZOE)
    assert not any(grade for grade, _ in week.export().values())
    assert f"1 {WAITS}, 3 missing, 1 not-collected" in week.office.said
    assert week.bo() == (WAITS, "Moodle has newer work, of 2027-02-13 00:05; collect it")
    assert week.office.scores()["zoe@example.edu"] == "not-collected"
    week.collect()
    assert (week.bo(), week.office.scores()["zoe@example.edu"]) == (("16", ""), "3")


def test_a_first_worksheet_cannot_date_files_later_than_they_were_collected(week, monkeypatch):
    now = DUE - timedelta(hours=8)  # in UTC: an hour after the deadline
    monkeypatch.setattr(timed_files, "_now", lambda: now)
    week.submit(10)
    week.collect()
    week.submit(18, LATE)
    now += timedelta(days=2)
    assert (week.export()["bo"], week.bo()[0]) == (("", ""), WAITS)


@pytest.mark.parametrize(("again", "score"), [(DUE, "10"), (LATE, WAITS)])
def test_two_times_for_the_same_files_matter_only_if_their_penalties_differ(week, again, score):
    for time in (ON_TIME, again):
        week.submit(10, time)
        week.roster()
        week.collect()
    assert week.bo()[0] == score
    (week.office.scratch.folder("submitted", "bo@example.edu") / "timestamp.txt").write_text(
        "2027-02-12 16:30+09:00"
    )
    assert week.bo() == ("10", "")


@pytest.mark.parametrize("has_due_date", [True, False])
def test_a_reopened_attempt_leaves_the_time_of_the_file(week, has_due_date):
    week.office.file("course.toml", POLICY if has_due_date else POLICY.replace("01 =", "# "))
    week.submit(10)
    week.submit(5, who=ANA)
    week.collect()
    week.export()
    week.lms.reopen(UNIT, BO, DUE + timedelta(days=10))
    week.collect()
    assert (week.export()["bo"], week.bo()) == (("50", ""), ("10", ""))
    week.submit(18, DUE + timedelta(days=11))
    week.collect()
    assert week.bo()[0] == WAITS


@pytest.mark.parametrize("stored_without_status", [False, True])
def test_a_reopened_attempt_in_the_only_worksheet(week, stored_without_status):
    week.submit(10)
    week.collect()
    week.lms.reopen(UNIT, BO, LATE)
    if stored_without_status:
        week.roster(week.lms.class_list(UNIT).replace(b"Reopened", b""))
    assert (week.export()["bo"], "it was reopened" in week.office.said) == (("", ""), True)
    week.office.file("course.toml", "")  # with no penalty, the time does not matter
    assert week.bo() == ("10", "")


def test_a_time_that_a_spreadsheet_rewrote_is_no_new_time(week):
    week.submit(10, LATE)
    week.collect()
    fresh = week.lms.class_list(UNIT)
    resaved = fresh.replace(b"Saturday, 13 February 2027, 12:05 AM", b"2/13/27 0:05")
    for worksheet in (resaved, fresh, resaved):
        assert (week.export(worksheet)["bo"], week.bo()) == (("40", ""), ("8", ""))
    assert "'2/13/27 0:05' cannot be read" in (week.export(resaved) and week.office.said)


def test_a_draft_is_graded_and_said_to_be_one(week):
    week.submit(10, status="Draft (not submitted)")
    week.collect()
    assert week.export()["bo"] == ("50", "")
    assert "12: Moodle has it as a draft" in week.office.said


def in_german(worksheet, due="", anonymous=False):
    _, *rows = csv.reader(io.StringIO(worksheet.decode("utf-8-sig")))
    header = "ID,Name,E-Mail,Status,Beginn,Fällig,Schluss,Bewertung,Bestwertung,Änderbar,Abgabe"
    for row in rows:
        row[0] = row[0].replace("Participant ", "Teilnehmer/in")
        row[3] = "Erneut geöffnet -  - " if "Reopened" in row[3] else "Abgegeben -  - "
        row[4:4] = ["", due if "Bo" in row[1] else "", ""]
    rows = [[*header.split(","), "Geändert", "Kommentar"], *rows]
    return table([row[:1] + row[3:] for row in rows] if anonymous else rows)


@pytest.mark.parametrize(
    ("due", "score"),
    [("Montag, 15. Februar 2027, 17:00", "10"), ("", "8"), ("15 Lùnastal 2027, 17:00", WAITS)],
)
def test_a_students_own_due_date_in_another_language(week, due, score):
    week.submit(10, LATE)
    week.collect()
    for anonymous in (True, False):
        week.roster(in_german(week.lms.class_list(UNIT), due, anonymous))
        assert week.bo()[0] == score


def test_a_reopened_attempt_in_another_language(week):
    for who in (BO, ANA, ZOE):
        week.submit(10, who=who)
    week.collect()
    week.roster(in_german(week.lms.class_list(UNIT)))
    week.lms.reopen(UNIT, BO, LATE)
    week.roster(in_german(week.lms.class_list(UNIT)))
    assert week.bo() == ("10", "")


def test_a_worksheet_of_one_section_or_of_another_assignment(week):
    for who in (BO, ANA):
        week.submit(10, LATE, who)
    week.collect()
    header, ana, bo, *_ = week.lms.class_list(UNIT).splitlines(keepends=True)
    for section in (header + bo, header + ana):
        week.office.rows(UNIT, "--format", "moodle", "--template", week.worksheet(section))
    assert week.office.scores() == {"11": "8", "12": "8"}
    stored = (week.office.root / "roster.json").read_bytes()
    options = ["--format", "moodle", "--template", week.worksheet(week.lms.class_list(OTHER_UNIT))]
    assert week.office.run("export", UNIT, "--out", "x.csv", *options) == 2
    assert (week.office.root / "roster.json").read_bytes() == stored


@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_an_emailed_file_does_not_take_over_the_time_or_flag(office, system):
    week = Week(office, system())
    week.submit(10)
    week.roster()
    week.collect()
    (student,) = office.course.students(UNIT)
    assert office.run("collect", UNIT, office.file(f"{student}.ipynb", office.work(18))) == 0
    week.collect()  # the LMS still has the first file
    status, why = week.bo()
    assert (status, f"{UNIT}.ipynb changed" in why, "timestamp.txt" in why) == (WAITS, True, True)
    office.file(f"submitted/{student}/{UNIT}/timestamp.txt", "2027-02-13 09:00+09:00")
    assert week.bo() == ("16", "")

    week.submit(12, LATE + timedelta(days=1), file="hw-1.ipynb")
    week.roster()
    week.collect()
    assert week.bo() == ("10" if system is Canvas else "8", "")  # not by the time that was typed


def test_a_file_from_the_exchange_that_is_replaced_by_email(office):
    office.file("course.toml", POLICY)
    office.file("in/bo/hw.ipynb", office.work(10))
    office.file("in/bo/timestamp.txt", "2027-02-12 00:00:00 UTC")
    office.run("collect", UNIT, "in")
    office.run("collect", UNIT, office.file("bo.ipynb", office.work(18)))
    office.grade()
    assert office.scores() == {"bo": WAITS}


@pytest.mark.parametrize("unit", [UNIT, "all"])
def test_an_extension_for_a_mistyped_id(office, unit):
    week = Week(office, Canvas())
    week.submit(10, LATE)
    week.collect()
    office.file("course.toml", POLICY + "[extensions.01]\n10002 = 1")
    assert office.run("export", unit, "--out", "out.csv") == 1
    assert "1002: it is late, and course.toml has an extension for the unknown id" in office.said
    assert [row["student"] for row in records(office.root / "out.csv")] == ["1002"]
    week.roster()
    assert office.run("export", unit, "--out", "out.csv") == 2
    assert "no such id. The nearest is O'Model, Bo (1002)" in office.said


def test_a_list_of_another_class_is_noticed_and_the_term_has_only_units_with_work(office):
    week = Week(office, Canvas())
    for who in CLASS:
        week.submit(13, who=who)
    week.collect()
    assert week.roster() == 0
    newcomers = [Student(n, f"new{n}", "New", f"Comer{n}", "") for n in range(11, 17)]
    assert week.roster(Canvas([BO, *newcomers]).class_list(UNIT)) == 1
    assert "from 5 students, and the list has 1 of them" in office.said
    assert [*office.rows("all")[0]][:4] == ["student", "name", UNIT, "total"]
