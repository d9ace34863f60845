"""An exam's files neither go to students nor give way to another command's output."""

import json

import pytest

from courses import ROOT, UNIT
from evalcourse import practice
from evalcourse.course.folder import Course
from evalcourse.course.guard import refuse_secrets
from evalcourse.course.protected import refuse_to_replace
from evalcourse.errors import CourseError
from evalcourse.files import contents, write_atomically
from evalcourse.questions.bank import questions_of
from evalcourse.questions.drawing import practice_variants
from exam_courses import kept, row_of, write_rows

PRINTED = ["paper-A.pdf", "paper-A.typ", "key-A.pdf", "key-A.typ", "answers.xlsx"]


def test_papers_sheets_and_reports_are_refused_even_in_another_course(course, pristine, capsys):
    write_rows(course.root / "typed.csv", [row_of(kept(course), "1001")])
    for name in ("midterm", UNIT):
        assert course.run("report", name, "--out", f"{name}.html") == 0
    for name in [*(f"midterm/{n}" for n in PRINTED), "typed.csv", "midterm.html", f"{UNIT}.html"]:
        with pytest.raises(CourseError, match="notes.* holds (an exam|a report)"):
            refuse_secrets(pristine.course, {"notes": (course.root / name).read_bytes()})
    (course.root / "midterm/paper-A.pdf").rename(course.folder("source", ".") / "notes.pdf")
    assert course.run("handout", UNIT, "--out", "h.zip") == 2
    assert "notes.pdf holds an exam's paper" in capsys.readouterr().err


def test_practice_passes_though_an_exam_has_one_of_its_solutions(scratch):
    question = questions_of(Course.at(ROOT), [UNIT])[0]
    solution = practice_variants(question)[0].solution
    write_atomically(scratch.root / "exams/mid/exam.json", json.dumps([{"solution": solution}]))
    script = practice.script(UNIT, "Practice", [], [question])
    refuse_secrets(scratch.course, {"practice.js": script.encode()})
    with pytest.raises(CourseError, match="holds a solution from exams/mid"):
        refuse_secrets(scratch.course, {"notes.txt": solution.encode()})


def test_no_output_replaces_an_exams_files_or_a_sheet(course):
    root = course.root
    write_rows(root / "typed.csv", [row_of(kept(course), "1001")])
    (root / "copy.xlsx").write_bytes((root / "midterm/answers.xlsx").read_bytes())
    (root / "marker.csv").write_text("id;exercise;answer;mark;out of;comment\n")
    (root / "link.csv").symlink_to("midterm/exam.json")
    own = [f"midterm/{name}" for name in (*PRINTED, "exam.json", "style.typ", "pictures/A-1.svg")]
    for name in [*own, "typed.csv", "copy.xlsx", "marker.csv", "link.csv"]:
        with pytest.raises(CourseError, match="the course keeps"):
            refuse_to_replace(course.course, root / name)
    before = contents(root / "midterm")
    assert course.run("export", "all", "--out", "midterm/answers.xlsx") == 2
    assert contents(root / "midterm") == before
    for _ in range(2):  # what a command makes, it may make again
        assert course.run("report", "midterm", "--out", "midterm/report.html") == 0
        assert course.run("export", "midterm", "--out", "midterm/grades.csv") != 2
