"""An author can accept several results, and rounding by hand never wipes a number out."""

import math

import pytest

from evalcourse.authoring.key_entry import entry_of, surprises_in
from evalcourse.authoring.key_process import solutions
from evalcourse.catalogue import Exercise
from nlpeval.checks import OneOf, hidden_answer, hidden_test
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.seals import entries_off, sealed
from nlpeval.checks.keys.exercises import parse_key

ANSWER = "def share(hits, total):\n    return hits / total if total else None"
TEST = """check("share")
import math
from nlpeval.checks import OneOf
@hidden_test("share", seed=1)
def _(rng):
    for total in rng.sample(range(1, 900), 5):
        yield (1, total), 1 / total
    yield (rng.randrange(900), 0), OneOf([None, math.nan])"""


def giving(undefined):
    return lambda hits, total: hits / total if total else undefined


def test_the_check_and_the_hidden_test_take_either_result():
    cells = zip([ANSWER, TEST], [{"solution": True}, {"grade": True, "points": 1}], strict=True)
    master = {
        "cells": [{"cell_type": "code", "source": s, "metadata": {"nbgrader": f}} for s, f in cells]
    }
    exercise, names = Exercise("share", 1, "", [], cases=[(1, 2), (0, 0)]), solutions(master)
    exercise.also_right(giving(math.nan))
    exercise.right_answers.clear()  # their source is for mutants, and a lambda has none
    key = parse_key("share", entry_of(exercise, master, names, [1]))
    assert list(surprises_in(exercise, key, master, names)) == []
    for undefined in (None, math.nan):
        assert judge(key, giving(undefined)).state == "right"
        exec(TEST.partition("\n")[2], {"share": giving(undefined), "hidden_test": hidden_test})
    assert "returned 0.0; expected None or nan." in judge(key, giving(0.0)).evidence
    with pytest.raises(AssertionError, match="expected None or nan"):
        exec(TEST.partition("\n")[2], {"share": giving(0.0), "hidden_test": hidden_test})


@pytest.mark.parametrize(
    ("answer", "right"), [("None", True), ("1 / 0", True), ("[][0]", False), ("0", False)]
)
def test_one_of_the_right_results_may_be_an_error(answer, right):
    test = "hidden_test('share', 1)(lambda rng: [((), OneOf([None], ['ZeroDivisionError']))])"
    names = {"hidden_test": hidden_test, "OneOf": OneOf}
    try:
        exec(f"def share():\n    return {answer}\n{test}", names)
    except AssertionError:
        assert not right
    else:
        assert right


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (0.0025, [0.0025, 1 / 400], [0, 0.0, 0.003, 0.002, 0.01]),
        (1 / 300, [1 / 300, 0.0033, 0.003333], [0, 0.003]),
        (-0.004, [-0.004], [0, 0.004]),
        (2.5e-8, [2.5e-8], [0, 3e-8]),
        (0.9975, [0.9975, 0.998], [1, 0.99]),
        (1 / 30, [1 / 30, 0.03, 0.033], [0, 0.04]),
        (0.1 + 0.2 - 0.3, [0], [0.001]),
        (2.0, [2, 2.0], [2.004]),
        (OneOf(["A", "B"]), ["a", "B"], ["C"]),
    ],
)
def test_by_hand(expected, right, wrong):
    seal = sealed("x", {"p": expected})
    assert [each for each in right + wrong if not entries_off("x", {"p": each}, seal)] == right


def test_the_hidden_test_by_hand_refuses_zero_too():
    names = {"hidden_answer": hidden_answer, "tiny": lambda: 0}
    with pytest.raises(AssertionError):
        exec("hidden_answer('tiny', 0.0025)", names)
