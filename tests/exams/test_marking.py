"""One answer page against its version, as markers and spreadsheets leave it."""

from dataclasses import replace
from random import Random

import pytest

from courses import ROOT
from evalcourse.course.folder import Course
from evalcourse.exams.answer_page import AnswerPage
from evalcourse.exams.boxes import judge_box
from evalcourse.exams.marking import better_version, mark
from evalcourse.exams.setting import new_exam
from evalcourse.questions import Mistake, number
from evalcourse.questions.bank import questions_of
from evalcourse.simulation.sitting import typed_answer
from exam_courses import POINTS, kept, row_of

TWO_THIRDS = number("?", answer=2 / 3, solution="", mistakes=[Mistake("other", 0.4, "")])


@pytest.mark.parametrize(
    "outcome, forms",
    [
        ("right", ["0.67", "0,67", ".66", "2/3", "4 / 6", "67%", "66,7 %", "=2/3", "≈ 0.67"]),
        ("right", ["2027-02-03 00:00:00", "2027-03-02", "02-Mar", "3-Feb", "02. Mar", "2/3/2027"]),
        ("wrong", ["0.68", "3/2", "0.4", "0", "2027-02-05 00:00:00", "05-Feb"]),
        ("blank", ["-"]),
        ("unreadable", ["67", "0.6?", "B", "2/0", "0.67 or 0.4", "#VALUE!", "?", "="]),
        ("unreadable", ["46421", "Feb-67", "1937-12-01 00:00:00", "2027-01-04", "02:03:00"]),
    ],
)
def test_a_number_as_it_is_typed(outcome, forms):
    found = {typed: judge_box(TWO_THIRDS, typed).verdict.outcome for typed in forms}
    assert found == dict.fromkeys(forms, outcome)


@pytest.mark.parametrize(
    "change",
    [{"answer": 1.5}, {"answer": 1, "places": 0}, {"mistakes": (Mistake("upside down", 1.5, ""),)}],
)
def test_a_date_that_two_fractions_could_explain_is_not_guessed_at(change):
    assert judge_box(replace(TWO_THIRDS, **change), "03-Feb").verdict.outcome == "unreadable"


def page_of(exam, sat="B", **typed):
    row = row_of(exam, "", sat) | typed
    return AnswerPage({column.lower(): text for column, text in row.items() if text})


@pytest.mark.parametrize("version", ["B", "b", "Version B", "B-{}", "b {}", "B{}", "B, checked"])
def test_a_page_is_marked_by_its_own_version(with_exam, version):
    exam = kept(with_exam)
    result = mark(exam, page_of(exam, version=version.format(exam.code.lower())))
    assert (sum(result.scores.values()), result.holds) == (POINTS, {})


@pytest.mark.parametrize("version", ["", "D", "2", "B-1A11", "A or B"])
def test_an_unknown_version_gets_no_marks_but_a_hint(with_exam, version):
    result = mark(kept(with_exam), page_of(kept(with_exam), version=version))
    assert result.scores == {} and result.failure.endswith("its answers fit B")


def test_the_wrong_key_is_never_used_in_silence(with_exam):
    exam = kept(with_exam)
    result = mark(exam, page_of(exam, version="A"))
    assert len(result.holds) == 9 and "fit version B far better than A" in result.holds["q1"]
    assert {result.scores[cell] for cell in result.holds} == {None}
    confirmed = mark(exam, page_of(exam, version="A checked"))
    assert confirmed.holds == {} and sum(confirmed.scores.values()) < POINTS / 2


@pytest.mark.parametrize(
    "typed, score", [("2", 2), ("1,5", 1.5), ("2/3", 2), ("-", 0), ("", None), ("0", 0)]
)
def test_a_written_answer_takes_its_markers_mark(with_exam, typed, score):
    result = mark(kept(with_exam), page_of(kept(with_exam), Q10=typed))
    assert (result.scores["q10"], result.holds) == (score, {})


@pytest.mark.parametrize("typed", ["4", "-1", "good", "2027-02-03 00:00:00", "50%"])
def test_what_is_no_mark_is_held(with_exam, typed):
    result = mark(kept(with_exam), page_of(kept(with_exam), Q10=typed))
    assert (result.scores["q10"], list(result.holds)) == (None, ["q10"])


def test_in_a_simulated_class_wrong_versions_are_caught_and_right_ones_pass():
    exam = new_exam(questions_of(Course.at(ROOT), ["1", "2", "3", "4"]), 3, 40, "seed").exam
    rng, caught, held_for_nothing = Random(0), 0, 0
    for _ in range(100):
        ability = rng.uniform(0.1, 1)
        answers = [typed_answer(each, ability, rng) for each in exam.versions["B"]]
        page = AnswerPage({f"q{n}": each for n, each in enumerate(answers, 1)})
        caught += better_version(exam, page, "A") == "B"
        held_for_nothing += bool(better_version(exam, page, "B"))
    assert caught >= 95 and held_for_nothing <= 2
