"""A marked exam is like a unit, and its report is held against numpy and scipy."""

import csv
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

from courses import UNIT
from evalcourse.exams import analysis
from exam_courses import POINTS, kept, row_of, write_rows

HOSTILE = "<script>alert(1)</script> **good**"
# Student n has the first n - 1 answers wrong, as far as Q9.
WRONG = np.array([[question < n for question in range(9)] for n in range(11)])


def wrong_answer(question):
    if question.mistakes:
        return f"{question.mistakes[0].value:.2f}"
    return next((each.letter for each in question.choices if not each.right), "1")


@pytest.fixture(scope="module")
def marked(with_exam, tmp_path_factory):
    """Eleven sat it, and the last of them got all the homework's code right. 1012 was absent."""
    course = with_exam.copy(tmp_path_factory.mktemp("marked") / "course")
    (course.root / "course.toml").write_text('site = "https://example.org/nlp"\n')
    exam, rows = kept(course), []
    for n, wrong in enumerate(WRONG):
        questions = exam.versions[version := "AB"[n % 2]]
        typed = {f"Q{at + 1}": wrong_answer(questions[at]) for at in np.flatnonzero(wrong)}
        rows.append(row_of(exam, str(1001 + n), version, **typed) | {"Q10 comment": HOSTILE})
    assert course.run("marks", "midterm", write_rows(course.root / "typed.csv", rows)) == 0
    for student in ("1001", "1011"):
        course.hand_in(student, course.notebook())
    assert course.run("grade", UNIT, "--jobs", 1) == 0
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


def rows_of(course, *arguments):
    assert course.run("export", *arguments, "--out", "out.csv") in (0, 1)
    with (course.root / "out.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def words(part):
    return " ".join(part.get_text(" ").split())


def feedback(course, student, *options):
    assert course.run("feedback", "midterm", *options) in (0, 1)
    return page(course.root / f"feedback/{student}/midterm/midterm.html")


def report(course):
    assert course.run("report", "midterm") == 0
    return page(course.root / "reports/midterm.html")


def test_the_exam_is_in_the_terms_grades_and_an_absentee_has_no_zero(course):
    rows = rows_of(course, "all")
    assert [rows[each]["midterm"] for each in ("1001", "1002", "1012")] == ["16", "14", ""]
    assert rows["1001"]["max_total"] == str(20 + POINTS)
    assert "midterm: missing" in rows["1012"]["note"]


def test_an_lms_template_is_filled_in_as_for_a_unit(course):
    (course.root / "blackboard.csv").write_text(
        '"Last Name","First Name","Username","Student ID","Midterm [Total Pts: 32 Score] |71"\n'
        '"Number2","Ann","1002","",""\n"Number12","Ann","1012","",""\n'
    )
    template = ["--format", "blackboard", "--template", "blackboard.csv"]
    course.run("export", "midterm", *template, "--out", "upload.csv")
    with (course.root / "upload.csv").open(encoding="utf-8-sig") as file:
        assert [row[4] for row in csv.reader(file)][1:] == ["28", ""]


def test_show_gives_what_was_typed_and_the_key(course, capsys):
    question = kept(course).versions["B"][0]
    assert course.run("show", "midterm", "ann2@example.org") == 0
    said = capsys.readouterr().out
    assert "14 of 16" in said and "That is what it misses." in said
    assert f"{wrong_answer(question)} was written; key B has {question.key}." in said
    assert "The check said" not in said


def test_an_unfair_question_is_credited_and_the_report_still_shows_it_was_hard(course):
    reason = ["--reason", "It was ambiguous."]
    assert course.run("adjust", "midterm", "Q1", "--everyone", "--to", "full", *reason) == 0
    assert course.run("adjust", "midterm", "q10", "--student", "1001", "--to", 1, *reason) == 0
    rows = rows_of(course, "midterm")
    assert [rows[each]["score"] for each in ("1001", "1002", "1012")] == ["14", "16", ""]
    assert "Credited for everyone It was ambiguous." in words(feedback(course, "1002"))
    assert " 9% " in words(report(course).find(id="q1"))


def test_a_corrected_answer_holds_only_the_adjustment_that_was_about_it(course):
    for cell in ("q2", "q3"):
        course.run("adjust", "midterm", cell, "--student", "1001", "--to", 1, "--reason", "Why")
    for typed, score in [({"Q9": "1"}, "13"), ({"Q2": "7"}, "")]:
        sheet = write_rows(course.root / "typed.csv", [row_of(kept(course), "1001", **typed)])
        course.run("marks", "midterm", sheet)
        assert rows_of(course, "midterm")["1001"]["score"] == score


def test_feedback_has_the_students_own_version_and_names_the_mistake(course):
    question, shown = kept(course).versions["B"][0], feedback(course, "1002", "--zip", "all.zip")
    first = words(shown.find(id="q1"))
    assert question.text.partition(".")[0] in first and "Likely mistake: took the misses" in first
    assert shown.find("a", href=f"https://example.org/nlp/practice/{UNIT}.html")
    assert "<script>" in words(shown.find(id="q10")) and not shown.find("script")
    assert question.solution not in words(shown)
    assert question.solution in words(feedback(course, "1002", "--show-solutions"))
    assert len(zipfile.ZipFile(course.root / "all.zip").namelist()) == 11


def test_a_held_page_shows_no_total_and_no_question_of_a_doubtful_version(course):
    row = row_of(kept(course), "1012", "C") | {"version": "A"}
    course.run("marks", "midterm", write_rows(course.root / "late.csv", [row]))
    shown = words(feedback(course, "1012", "--show-solutions"))
    assert "Your total comes once" in shown and "A model finds" not in shown
    assert "far better" in words(report(course).find(id="unsettled"))


def test_the_reports_figures(course):
    shown, points = report(course), np.array([q.about.points for q in kept(course).questions])
    earned = np.column_stack([~WRONG, np.ones(11)]) * points
    for at in range(9):
        rest = earned.sum(axis=1) - earned[:, at]
        cells = [words(each) for each in shown.find(id=f"q{at + 1}").find_all("td")]
        assert cells[-2] == f"{earned[:, at].mean() / points[at]:.0%}"
        assert cells[-1] == f"{np.corrcoef(earned[:, at], rest)[0, 1]:.2f}"
    assert "10 × took the misses" in words(shown.find(id="q1"))
    assert words(shown.find(id="q10")).endswith("100% –")
    a, b = (earned.sum(axis=1)[start::2] / POINTS for start in (0, 1))
    low, high = stats.ttest_1samp(a, 0).confidence_interval()
    versions = words(shown.find(id="versions"))
    assert f"Students 6 5 Mean score {a.mean():.0%} {b.mean():.0%}" in versions
    assert f"{100 * low:.0f}–{high:.0%}" in versions and "no more than luck" in versions


def test_homework_far_above_the_exam_is_someone_to_talk_to(course):
    rows = report(course).find(id="talk").find_all("tr")[1:]
    assert [words(each) for each in rows] == ["Ann Number11 1011 90% 19%"]  # 18 of 20


def test_a_harder_version_is_reported(with_exam, tmp_path):
    course = with_exam.copy(tmp_path / "course")
    exam, blank = kept(course), dict.fromkeys(["Q1", "Q2", "Q3"], "-")
    rows = [row_of(exam, str(1001 + n), "AB"[n % 2], **(blank if n % 2 else {})) for n in range(12)]
    course.run("marks", "midterm", write_rows(course.root / "typed.csv", rows))
    shown = report(course)
    assert "differ by more than luck" in words(shown.find(id="versions"))
    assert "The versions differ." in words(shown.find(id="q1"))
    assert "differ" not in words(shown.find(id="q4"))
    assert analysis.chance_of_difference([[1] * 4, [0] * 40]) is None


def test_a_report_before_any_answers_says_so(with_exam, tmp_path, capsys):
    course = with_exam.copy(tmp_path / "course")
    assert "Scores" not in words(report(course))
    assert course.run("feedback", "midterm") == 2
    assert "evalcourse marks" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["handout", "gradescope", "marking"])
def test_a_command_for_units_refuses_an_exam(marked, capsys, command):
    assert marked.run(command, "midterm", "--out", "out.zip") == 2
    assert "is an exam" in capsys.readouterr().err
