"""Who is who: class lists, groups, doubts and how they are settled."""

import csv
import io

import pytest
from openpyxl import Workbook

from courses import OTHER_UNIT, UNIT
from evalcourse.errors import CourseError
from evalcourse.lms.class_list import read_class_list
from evalcourse.marks.records import Origin
from evalcourse.marks.roster import names_agree
from lms_models import (
    CLASS,
    LATE,
    UNITS,
    Attempt,
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
    Student,
    table,
)

ANA, BO, ZOE, LI, ABSENT = CLASS
TWINS = [Student(1, "jo1", "Jo", "Doe", "Red"), Student(2, "jo2", "Jo", "Doe", "Blue"), ZOE]
TEN_A_DAY = "[late]\npercent_per_day = 10\n"
DUE = 'timezone = "Asia/Tokyo"\n[due]\n01 = 2027-02-12 17:00:00\n'


def hand_in(office, lms, unit, scores):
    lms.attempts[unit] += [Attempt(who, office.work(n, unit=unit)) for who, n in scores.items()]
    return collect(office, lms, unit)


def collect(office, lms, unit):
    status = office.run("collect", unit, lms.write_download(unit, office.root / "in.zip"))
    office.grade(unit)
    return status


def read_list(office, lms, unit=UNIT, *options):
    return office.run("roster", office.file("list.csv", lms.class_list(unit)), *options)


def imported(office, lms, unit=UNIT, template=None):
    template = office.file("template.csv", template or lms.class_list(unit))
    kind = type(lms).__name__
    office.rows(unit, "--format", kind, "--template", template)
    grades = lms.import_grades(unit, office.root / "out.csv")
    return {login: grade for login, (grade, _) in grades.items() if grade}


def term(office):
    return [[row["student"], *(row[unit] for unit in UNITS)] for row in office.rows("all")]


@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_the_simple_week_needs_no_class_list(office, system):
    assert hand_in(office, lms := system(), UNIT, {ANA: 10, BO: 0, LI: 18}) == 0
    assert imported(office, lms) == {"ana_sim": "50", "bo": "0", "li": "90"}
    assert office.run("feedback", UNIT, "--zip", "back.zip") == 0
    received = lms.upload_feedback(UNIT, office.root / "back.zip")
    assert sorted(login for login, *_ in received) == ["ana_sim", "bo", "li"]
    assert (office.root / "roster.json").exists() == (system is Moodle)  # for its times


def test_a_moodle_groups_score_reaches_its_members_from_the_template_alone(office):
    hand_in(office, lms := Moodle(group_unit=UNIT), UNIT, {BO: 10, ANA: 4})
    assert office.course.students(UNIT) == ["11", "12"]  # Red and Blue; 11 is also Ana, in Blue
    assert imported(office, lms) == {"ana_sim": "20", "bo": "50", "zoe": "20", "li": "50"}

    without_groups = [row[:4] + row[5:] for row in rows_in(lms.class_list(UNIT))]
    office.file("template.csv", table(without_groups))
    options = ["--format", "moodle", "--template", "template.csv", "--out", "x.csv"]
    assert office.run("export", UNIT, *options) == 2
    assert "the download says Red" in office.said


def rows_in(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_an_older_moodle_gets_a_groups_page_under_each_members_id(office):
    lms = Moodle(group_unit=UNIT)
    lms.knows_groups = False
    lms.attempts[UNIT] = [Attempt(s, office.work(9, f"By {s.group}")) for s in (ANA, BO)]
    collect(office, lms, UNIT)
    assert office.run("feedback", UNIT, "--zip", "back.zip", "--by-member") == 2
    read_list(office, lms)
    office.run("feedback", UNIT, "--zip", "back.zip", "--by-member")
    assert "preview" in office.said
    pages = {login: page for login, _, page in lms.upload_feedback(UNIT, office.root / "back.zip")}
    assert {login: "By Red" in page for login, page in pages.items()} == {
        each.login: each.group == "Red" for each in CLASS[:4]
    }


def test_a_class_list_joins_moodle_students_who_were_collected_before_it(office):
    lms = Moodle()
    hand_in(office, lms, UNIT, {ANA: 1, BO: 2})
    hand_in(office, lms, OTHER_UNIT, {ANA: 3, BO: 4, ZOE: 5})
    assert (len(term(office)), "evalcourse roster" in office.said) == (5, True)
    assert read_list(office, lms) == 0
    joined = [["11", "1", "3"], ["12", "2", "4"], ["23", "", "5"]]
    assert term(office) == [*joined, ["absent@example.edu", "", ""], ["li@example.edu", "", ""]]
    assert hand_in(office, lms, OTHER_UNIT, {ANA: 6}) == 0
    assert office.course.students(OTHER_UNIT) == ["21", "22", "23"]
    assert term(office)[0] == ["11", "1", "6"]


def test_the_total_counts_neither_held_nor_missing_work(office):
    read_list(office, lms := Canvas())
    hand_in(office, lms, UNIT, {ANA: 0, BO: 2, ZOE: 3})
    held = office.work(9, unit=OTHER_UNIT, holds={"written": "a doubt"})
    lms.attempts[OTHER_UNIT] = [Attempt(BO, held)]
    hand_in(office, lms, OTHER_UNIT, {ANA: 0})
    columns = ("total", "max_total", "earned_so_far", "out_of", "note")
    assert [[row[each] for each in columns] for row in office.rows("all")][:4] == [
        ["0", "40", "0", "40", ""],
        ["", "40", "2", "20", f"{OTHER_UNIT}: awaiting-manual-grading"],
        ["", "40", "3", "20", f"{OTHER_UNIT}: missing"],
        ["", "40", "", "0", f"{UNIT}: missing; {OTHER_UNIT}: missing"],
    ]
    office.run("report", UNIT)
    assert "Absent, Al" in (office.root / "reports" / f"{UNIT}.html").read_text("utf-8")


def test_namesakes_are_listed_and_settled_once(office):
    read_list(office, lms := Brightspace(TWINS))
    assert hand_in(office, lms, UNIT, {TWINS[1]: 10, ZOE: 4}) == 1
    assert "Doe, Jo (jo1), Doe, Jo (jo2)" in office.said
    assert imported(office, lms) == {"zoe": "20"}
    assert office.scores() == dict.fromkeys(["88002", "jo1", "jo2"], "unmatched") | {"zoe": "4"}
    assert office.run("roster", "--match", "88002=Jo Doe") == 2
    assert office.run("roster", "--match", "88002=jo2") == 0
    assert hand_in(office, lms, OTHER_UNIT, {TWINS[1]: 12}) == 0
    assert imported(office, lms) == {"jo2": "50", "zoe": "20"}
    assert term(office) == [["jo1", "", ""], ["jo2", "10", "12"], ["zoe", "4", ""]]


def test_two_accounts_with_one_students_name_get_no_score(office):
    read_list(office, Brightspace(TWINS[:1]))
    assert hand_in(office, Brightspace(TWINS), UNIT, {TWINS[0]: 1, TWINS[1]: 2}) == 1
    assert set(office.scores().values()) == {"unmatched"}
    assert office.run("roster", "--match", "88001=jo1", "--match", "88002=") == 0
    assert office.scores()["jo1"] == "1"


def test_moodle_namesakes_without_addresses(office):
    lms = Moodle(TWINS)
    for unit, scores in zip(UNITS, [(1, 2), (3, 4)], strict=True):
        rows = [row[:2] + row[3:] for row in rows_in(lms.class_list(unit))]
        status = office.run("roster", office.file("list.csv", table(rows)))
        hand_in(office, lms, unit, dict(zip(TWINS, scores, strict=False)))
    assert status == 1
    assert office.run("roster", "--match", "21=11", "--match", "22=12") == 0
    assert term(office) == [["11", "1", "3"], ["12", "2", "4"], ["13", "", ""]]


def test_an_id_under_another_name_waits_for_the_instructor(office):
    read_list(office, lms := Canvas())
    assert hand_in(office, Canvas(group_unit=UNIT), UNIT, {BO: 10, ANA: 4}) == 1
    assert "the download says red" in office.said
    assert office.run("roster", "--match", "1002=bo,li") == 1  # Blue is still open
    assert imported(office, lms) == {"bo": "50", "li": "50"}


def test_groups_that_change_leave_earlier_units_alone(office):
    lms = Canvas(group_unit=UNIT)
    office.run("roster", office.file("groups.csv", lms.group_list()))
    hand_in(office, lms, UNIT, {BO: 1, ANA: 2})
    moved = Canvas([ANA, BO, ZOE, Student(4, "li", "雷", "李", "Blue")], OTHER_UNIT)
    office.run("roster", office.file("groups.csv", moved.group_list()))
    hand_in(office, moved, OTHER_UNIT, {BO: 3, ANA: 4})
    assert term(office)[1:4] == [["1002", "1", "3"], ["1003", "2", "4"], ["1004", "1", "4"]]
    office.run("roster", "groups.csv", "--unit", UNIT)
    assert term(office)[3] == ["1004", "2", "4"]


def test_a_login_that_is_also_a_groups_name(office):
    lms = Blackboard([Student(1, "red", "Red", "Simulated", "Blue"), BO])
    office.run("roster", office.file("groups.csv", lms.group_list()))
    hand_in(office, lms, UNIT, {lms.students[0]: 3})
    assert office.scores() == {"bo": "missing", "red": "3"}


def test_one_worksheet_for_groups_is_not_taken_for_the_next_units(office):
    read_list(office, lms := Moodle(group_unit=UNIT))
    assert hand_in(office, lms, UNIT, {BO: 1}) == 0
    assert hand_in(office, later := Moodle(group_unit=OTHER_UNIT), OTHER_UNIT, {BO: 2}) == 1
    assert f"--unit {OTHER_UNIT}" in office.said
    assert read_list(office, later, OTHER_UNIT) == 0
    assert ["li@example.edu", "1", "2"] in term(office)


def test_an_emailed_notebook_and_an_extension_go_by_any_id(office):
    read_list(office, lms := Canvas())
    lms.attempts[UNIT] = [Attempt(BO, office.work(5), LATE), Attempt(ZOE, office.work(5), LATE)]
    collect(office, lms, UNIT)
    office.file("mail/bo.ipynb", office.work(9))
    office.file("mail/Al Absent.ipynb", office.work(7))
    assert office.run("collect", UNIT, "mail") == 0
    office.grade()
    office.file("course.toml", DUE + TEN_A_DAY + "[extensions.01]\nBO = 1")
    office.file("submitted/1002/01-positives-negatives/timestamp.txt", "2027-02-13 00:05+09:00")
    assert [*office.scores().values()] == ["missing", "9", "3", "missing", "7"]
    assert office.run("feedback", UNIT, "--zip", "back.zip") == 1
    assert "did not come from Canvas" in office.said


@pytest.mark.parametrize(
    ("settings", "old", "new", "grade"),
    [
        (DUE, "", "", "40"),
        ("", "", "", "40"),  # by the status alone
        ("", "7 hours 5 mins", "2 days 1 hour", "20"),
        (DUE.replace("12 17", "13 17"), "", "", "50"),
        (
            DUE,
            "7 hours 5 mins late",
            "Extension granted until: Monday, 15 February 2027, 5:00 PM",
            "50",
        ),
        (DUE, "Saturday, 13 February 2027, 12:05 AM", "13/02/2027 00:05", "40"),
    ],
)
def test_lateness_from_moodles_worksheet(office, settings, old, new, grade):
    lms = Moodle()
    lms.attempts[UNIT] = [Attempt(BO, office.work(10), LATE)]
    collect(office, lms, UNIT)
    office.file("course.toml", settings + TEN_A_DAY)
    worksheet = table([[c.replace(old, new) for c in row] for row in rows_in(lms.class_list(UNIT))])
    assert imported(office, lms, UNIT, worksheet) == {"bo": grade}
    assert ("`evalcourse feedback" in office.said) == (grade != "50")
    assert float(office.scores()["12"]) * 5 == float(grade)


def test_a_german_worksheet_with_groups(office):
    lms = Moodle(group_unit=UNIT)
    lms.attempts[UNIT] = [Attempt(BO, office.work(10), LATE)]
    collect(office, lms, UNIT)
    _, *rows = rows_in(lms.class_list(UNIT))
    header = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Geändert,Kommentar"
    for row in rows:
        row[0] = row[0].replace("Participant ", "Teilnehmer/in")
        row[3], row[6] = "Zur Bewertung abgegeben", "100,00"
        row[8] = "-" if row[8] == "-" else "Samstag, 13. Februar 2027, 00:05"
    office.file("course.toml", DUE + TEN_A_DAY)
    assert office.run("roster", office.file("de.csv", table([header.split(","), *rows]))) == 0
    assert office.scores()["li@example.edu"] == office.scores()["bo@example.edu"] == "8"


@pytest.mark.parametrize("with_list", [False, True])
def test_formgrader_has_their_names(office, with_list):
    hand_in(office, lms := Canvas(), UNIT, {BO: 1})
    if with_list:
        read_list(office, lms)
    with office.course.gradebook() as book:
        student = book.find_student("1002")
        names = student.first_name, student.last_name
    assert names == (("Bo", "O’Model") if with_list else ("", "omodelbo"))


@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_a_class_list_that_was_saved_as_a_workbook(tmp_path, system):
    content = system().class_list(UNIT)
    (tmp_path / "list.csv").write_bytes(content)
    separator, encoding = ("\t", "utf-16") if system is Blackboard else (",", "utf-8-sig")
    book = Workbook()
    book.active.append(["Our class"])
    for row in csv.reader(io.StringIO(content.decode(encoding)), delimiter=separator):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    found = read_class_list(tmp_path / "list.xlsx")
    assert (found.system.name, len(found.members)) == (system.__name__, len(CLASS))
    assert found.members == read_class_list(tmp_path / "list.csv").members
    assert not found.incomplete


def test_a_class_list_with_semicolons_and_commas_in_its_names(tmp_path):
    (tmp_path / "list.csv").write_bytes(table(rows_in(Canvas().class_list(UNIT)), ";"))
    assert [each.key for each in read_class_list(tmp_path / "list.csv").members][-2:] == [
        "1004",
        "1005",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a class list"),
        (b"PK\3\4 cut short", "cannot be read"),
        (b"word,count\nthe,12\n", "not a class list"),
        (b"id,name\n", "lists no students"),
        (b"id,name\njo,Jo\njo,Joe\n", "two rows"),
        (b"Student,ID\nJo,1.2E+11\n", "rounded"),
    ],
)
def test_an_unusable_class_list(tmp_path, content, message):
    (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        read_class_list(tmp_path / "list.csv")


@pytest.mark.parametrize(
    ("given", "listed", "agree"),
    [
        ("Jo Doe", "Doe, Jo Anne", True),
        ("zoe ONeil", "O’Neil, Zoë", True),
        ("mllerzo", "Müller, Zoë", True),
        ("李雷", "李, 雷", True),
        ("Lee", "Ana Lee", False),
        ("Student 11", "Student 12", False),
    ],
)
def test_names_that_agree(given, listed, agree):
    assert names_agree(given, listed) == agree


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nid,name\nann,Ann Lee\nbo,\n```\n",
        "| id | name |\n|---|:--|\n| ann | Ann Lee |\n| bo | |\n",
        "id,name\nann,Ann Lee\nbo,\n-----,-----\nTotal:,2\n",
        "id,name\nann,Ann Lee\nbo,\n\nExported on 12 February 2027\n",
    ],
)
def test_a_fence_a_rule_or_a_footer_is_not_a_student(office, text):
    members = read_class_list(office.root / office.file("list.csv", text)).members
    assert [(each.key, each.name) for each in members] == [("ann", "Ann Lee"), ("bo", "")]


@pytest.mark.parametrize("title", ["03-f1 (7)", "Week 3: F1 (7)", "F1 (7)"])
def test_an_old_templates_only_column_is_not_filled_with_another_units_scores(office, title):
    office.scratch.hand_in("1001", office.work(10))
    office.grade()
    template = office.file("old.csv", f"Student,ID,Section,{title}\nAnn Lee,1001,A,17.00\n")
    options = ("--format", "canvas", "--template", template)
    assert office.run("export", UNIT, "--out", "out.csv", *options) == 2
    assert f"looks like {OTHER_UNIT}'s" in office.said
    assert office.rows(UNIT, *options, "--column", title)[0][title] == "10"
    assert "changes 1 grade that the template already had" in office.said


def test_the_terms_total_names_a_unit_that_was_renamed_after_grading(office):
    for unit in (UNIT, OTHER_UNIT):
        office.unit(unit).hand_in("ann", office.work(10, unit=unit))
        office.grade(unit)
    assert office.rows("all")[0]["total"] == "20"
    (office.root / "source" / OTHER_UNIT).rename(office.root / "source" / "03-resit")
    assert office.run("export", "all", "--out", "out.csv") == 1
    assert f"{OTHER_UNIT} has work but is no longer in source/" in office.said


def test_another_member_hands_in_again_for_a_canvas_group(office):
    groups = "name,canvas_user_id,group_name\nAnn Lee,1001,Red\nBo Chen,1002,Red\n"
    assert office.run("roster", office.file("groups.csv", groups)) == 0
    downloads = {"red_1001_5001_hw.ipynb": 10, "red_1002_5002_hw-1.ipynb": 14}
    for name in [*downloads, "red_1001_5001_hw.ipynb"]:  # and then the old download again
        assert office.run("collect", UNIT, office.file(name, office.work(downloads[name]))) == 0
    office.grade()
    assert office.scores() == {"1001": "14", "1002": "14"}
    assert Origin.read(office.scratch.folder("submitted", "group-Red")).account == "1002"
    assert office.run("report", UNIT, "--out", "report.html") == 0
    assert "a group counts as one student" in (office.root / "report.html").read_text("utf-8")
