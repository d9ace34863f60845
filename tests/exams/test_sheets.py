"""`evalcourse marks` for an exam: from a sheet to the gradebook."""

import csv
import shutil
from datetime import datetime

import pytest
from openpyxl import load_workbook

from evalcourse.course.master import blueprint_of
from evalcourse.exams.filled_sheet import read_sheets
from evalcourse.marks.scores import standings
from exam_courses import BANK_FILE, HEADER, POINTS, kept, row_of, write_rows

WAITS = "awaiting-manual-grading"


def marks(course, *rows, name="typed.csv", options=()):
    (course.root / name).parent.mkdir(exist_ok=True)
    return course.run("marks", "midterm", write_rows(course.root / name, rows), *options)


def outcomes(course):
    """Each score, or else the status. Absentees are left out."""
    everyone = standings(course.course, blueprint_of(course.course, "midterm"))
    return {e.student: e.status if e.score is None else e.score for e in everyone if e.handed_in}


def test_the_exams_own_sheet_is_marked_after_the_bank_has_gone(course, capsys):
    exam, path = kept(course), course.root / "midterm/answers.xlsx"
    (course.root / BANK_FILE).unlink()
    book = load_workbook(path)
    typed = {
        "1001": row_of(exam, "", "A"),
        "1002": row_of(exam, "", "B", Q1="—", Q9=0, Q10=1.5),
        "1003": row_of(exam, "", "C", Q2=datetime(2027, 11, 12), Q3=None),
    }
    for row in book["Answers"].iter_rows(min_row=2):
        for cell, value in zip(row[2:], [*typed.get(row[0].value, {}).values()][2:], strict=False):
            cell.value = value
    book.save(path)
    assert course.run("marks", "Midterm", "midterm") == 0
    assert outcomes(course) == {"1001": POINTS, "1002": POINTS - 4.5, "1003": POINTS - 4}
    said = capsys.readouterr().out
    assert "date was read as 11/12" in said and "left blank: 1003 (q3)." in said
    assert "absent, or not typed in 1004, 1005" in " ".join(said.split())
    with course.course.gradebook() as gradebook:
        assert gradebook.find_submission("midterm", "1002").score == POINTS - 4.5


def test_what_is_in_doubt_is_listed_or_held_and_never_a_zero(course, capsys):
    exam = kept(course)
    status = marks(
        course,
        row_of(exam, "ANN1@example.org"),
        row_of(exam, "", name="Number2, Ann"),
        row_of(exam, "1003", "B") | {"version": "A"},
        row_of(exam, "1004") | {"version": "Z"},
        row_of(exam, "１００５", Q1="0.6?"),
        row_of(exam, "1006", Q10=""),
        row_of(exam, "1007", **dict.fromkeys(HEADER[6:], "")),
        dict.fromkeys(HEADER, "") | {"student": "1008", "version": "Absent"},
        dict.fromkeys(HEADER, "") | {"student": "1009", "version": "A"},
        row_of(exam, "1010", name="Ann Number11"),
        row_of(exam, "1012"),
        row_of(exam, "1012", Q9="1"),
        row_of(exam, "9999"),
        row_of(exam, "1.2E+08"),
        row_of(exam, ""),
    )
    said = capsys.readouterr().out
    assert status == 1
    assert outcomes(course) == {
        "1001": POINTS,
        "1002": POINTS,
        "1004": "unreadable",
    } | dict.fromkeys(("1003", "1005", "1006", "1007"), WAITS)
    for cause in (
        "fit version B far better than A",
        "the version 'Z' is none of A-",
        "q1: '0.6?' cannot be read",
        "a written answer waits",
        "some answers are not typed in",
        "not of Ann Number11",
        "q9 is 1 here, but",
        "no such student is in the class list",
        "rounded the id",
        "it names no student",
    ):
        assert cause in said
    assert course.run("export", "midterm", "--out", "grades.csv") == 1
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: row["score"] for row in csv.DictReader(file)}
    assert len(scores) == 12 and sorted(scores.values()) == [""] * 10 + ["16"] * 2


def test_a_sheet_corrects_itself_but_another_needs_overwrite(course, capsys):
    exam = kept(course)
    marks(course, row_of(exam, "1001", Q9="1"), row_of(exam, "1002", "B") | {"version": "C"})
    assert marks(course, row_of(exam, "1001"), row_of(exam, "1002", "B"), name="other.csv") == 1
    assert "typed.csv gave 1, which stays" in capsys.readouterr().out
    assert outcomes(course) == {"1001": POINTS - 1, "1002": POINTS}
    assert marks(course, row_of(exam, "1001"), row_of(exam, "1002", "B")) == 0
    assert "corrected" in capsys.readouterr().out and outcomes(course)["1001"] == POINTS
    marks(course, row_of(exam, "1001", Q10="0"), name="other.csv", options=["--overwrite"])
    assert outcomes(course)["1001"] == POINTS - 3


def test_a_copy_of_the_same_name_in_another_folder_is_another_sheet(course, capsys):
    exam = kept(course)
    marks(course, row_of(exam, "1001"), name="first/typed.csv")
    assert marks(course, row_of(exam, "1002", "B"), name="second/typed.csv") == 0
    assert marks(course, row_of(exam, "1001", Q10="0"), name="third/typed.csv") == 1
    assert "first/typed.csv gave 3, which stays" in capsys.readouterr().out
    assert outcomes(course) == {"1001": POINTS, "1002": POINTS}


@pytest.mark.parametrize("name", ["typed.csv", "later/typed.csv", "typed (1).csv"])
def test_what_a_sheet_no_longer_gives_is_named_and_held(course, capsys, name):
    ann, bo = row_of(kept(course), "1001"), row_of(kept(course), "1002", "B")
    marks(course, ann, bo)
    ed = ann | {"student": "1005"}
    for _ in range(2):
        assert marks(course, ed, bo | {"Q10": ""}, name=name) == 1
        said = " ".join(capsys.readouterr().out.split())
        assert "1001 all course/typed.csv 1002 q10 course/typed.csv" in said
        assert outcomes(course) == {"1001": WAITS, "1002": WAITS, "1005": POINTS}
    absent = dict.fromkeys(HEADER, "") | {"student": "1001", "version": "absent"}
    assert marks(course, ed, bo, absent, name=name, options=["--overwrite"]) == 0
    assert outcomes(course) == {"1002": POINTS, "1005": POINTS}


def test_a_cleared_version_is_held_and_a_cleared_comment_goes(course, capsys):
    ann, bo = (row_of(kept(course), each) | {"Q10 comment": "Vague."} for each in ("1001", "1002"))
    marks(course, ann, bo)
    assert marks(course, ann | {"version": ""}, bo | {"Q10 comment": ""}) == 1
    assert "1002 q10 comment Vague." in " ".join(capsys.readouterr().out.split())
    assert outcomes(course) == {"1001": WAITS, "1002": POINTS}


def test_markers_may_share_out_the_columns(course):
    rows = [row_of(kept(course), student) for student in ("1001", "1002")]
    marks(course, *(row | dict.fromkeys(HEADER[7:], "") for row in rows))
    assert set(outcomes(course).values()) == {WAITS}
    others = (row | dict.fromkeys(HEADER[2:7], "") for row in rows)
    assert marks(course, *others, name="second/typed.csv") == 0
    assert set(outcomes(course).values()) == {POINTS}


def test_a_sheet_of_a_few_corrections_blanks_nothing(course):
    exam, empty = kept(course), dict.fromkeys(HEADER, "")
    marks(course, row_of(exam, "1001"), row_of(exam, "1002"))
    corrections = [{"student": "1001", "Q1": "7", "Q2": "7"}, {"student": "1002", "Q1": "7"}]
    marks(course, *(empty | each for each in corrections), name="few.csv", options=["--overwrite"])
    assert outcomes(course) == {"1001": POINTS - 4, "1002": POINTS - 2}


def test_answers_in_the_wrong_students_row_can_be_withdrawn(course, capsys):
    marks(course, row_of(kept(course), "1001"))
    empty, moved = dict.fromkeys(HEADER, "") | {"student": "1001"}, row_of(kept(course), "1002")
    assert marks(course, empty, moved) == 1
    assert "type absent" in capsys.readouterr().out
    assert marks(course, empty | {"version": "absent"}, moved) == 1
    assert "1001" in outcomes(course)
    assert marks(course, empty | {"version": "absent"}, moved, options=["--overwrite"]) == 0
    assert outcomes(course) == {"1002": POINTS}


def test_a_make_up_leaves_the_first_sitting_as_it_was(course):
    marks(course, row_of(kept(course), "1001"))
    course.run("exam", "--reprint", "midterm", "--add-versions", 1, "--out", "midterm")
    assert outcomes(course) == {"1001": POINTS}
    assert marks(course, row_of(kept(course), "1002", "D"), name="late.csv") == 0
    assert outcomes(course) == {"1001": POINTS, "1002": POINTS}


def test_without_a_class_list_ids_are_taken_and_matched_later(course, capsys):
    for name in ("roster.json", "gradebook.db"):
        (course.root / name).unlink()
    assert marks(course, row_of(kept(course), "ann1@example.org")) == 0
    assert "No id could be checked" in capsys.readouterr().out
    assert course.run("roster", "class.csv") == 0
    assert marks(course, row_of(kept(course), "1001", Q10="1")) == 0
    assert list(outcomes(course).values()) == [POINTS - 2]


def test_lost_marks_come_back_from_the_answer_pages(course):
    marks(course, row_of(kept(course), "1001", Q10="2"))
    shutil.rmtree(course.root / "autograded")
    (course.root / "gradebook.db").unlink()
    assert course.run("grade", "midterm") == 0
    assert outcomes(course) == {"1001": POINTS - 1}


@pytest.mark.parametrize(
    "text",
    [
        "student,version,Q1,Q2\n1001,A,2/3,b\n",
        "\ufeffMidterm, room 4\n\nStudent ID;Version;q1;Q 2;Seat\r\n1001;A; 2/3 ;b;17\r\n;;;;\r\n",
        "Question 2\tQuestion 1\tVERSION\tid\nb\t'2/3\tA\t1001\n",
        "student number,version,1,2\n1001,A,2/3,b\n",
    ],
)
def test_a_sheet_as_it_is_saved(with_exam, tmp_path, text):
    (tmp_path / "sheet.csv").write_text(text, "utf-8")
    sheets = read_sheets([tmp_path / "sheet.csv"], kept(with_exam))
    assert [(row.student, row.typed) for row in sheets.rows] == [
        ("1001", {"version": "A", "q1": "2/3", "q2": "b"})
    ]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "is not an exam's sheet"),
        ("student,Q1\n1001,0.5\n", "is not an exam's sheet"),
        ("student,version (1A11),Q1\n1001,A,0.5\n", "the exam with the code 1A11"),
        ("student,version,Q1,q1\n1001,A,0.5,0.6\n", "two columns for q1"),
        ("student,version,Q11\n1001,A,0.5\n", "has 10 questions"),
    ],
)
def test_a_file_that_is_not_this_exams_sheet_saves_nothing(course, capsys, text, message):
    good = write_rows(course.root / "good.csv", [row_of(kept(course), "1001")])
    (course.root / "bad.csv").write_text(text)
    assert course.run("marks", "midterm", good, "bad.csv") == 2
    assert message in capsys.readouterr().err
    assert course.course.students("midterm") == []


def test_a_folders_spreadsheet_that_cannot_be_read_is_named(with_exam, tmp_path):
    exam = kept(with_exam)
    write_rows(tmp_path / "first.csv", [row_of(exam, "1001")])
    for name in ("second.ods", "paper-A.pdf", "~$first.xlsx"):
        (tmp_path / name).write_bytes(b"PK")
    sheets = read_sheets([tmp_path], exam)
    assert [row.student for row in sheets.rows] == ["1001"] and sheets.doubtful
    assert [note.split()[0] for note in sheets.notes] == ["second.ods"]
