"""The visible checks have the hidden tests' kinds of input, and none of their inputs."""

import gzip
import json
from dataclasses import replace

import pytest

from courses import ROOT
from evalcourse.authoring.draws import draws_of
from evalcourse.authoring.key_entry import entry_of, surprises_in
from evalcourse.authoring.key_process import solutions
from evalcourse.catalogue import Exercise, exercises
from evalcourse.course.folder import Course
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.calls import agree, changes_arguments, run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.keys.exercises import key_for, parse_key
from nlpeval.checks.values import written

COURSE = Course.at(ROOT)
ANSWER = """def clamp(x):
    ### BEGIN SOLUTION
    return 50 if x > 50 else x
    ### END SOLUTION"""
TEST = """check("clamp")
### BEGIN HIDDEN TESTS
@hidden_test("clamp", seed=1)
def _(rng):
    for x in {}:
        yield (x,), min(x, 50)
### END HIDDEN TESTS"""


def own_exercise(inputs):
    flags = [{"solution": True}, {"grade": True, "points": 1}]
    cells = zip([ANSWER, TEST.format(inputs)], flags, strict=True)
    master = {
        "cells": [{"cell_type": "code", "source": s, "metadata": {"nbgrader": f}} for s, f in cells]
    }
    exercise, names = Exercise("clamp", 1, "", [], cases=[(3,)]), solutions(master)
    key = parse_key("clamp", entry_of(exercise, master, names, [1]))
    return key, list(surprises_in(exercise, key, master, names))


def test_an_instructors_exercise_gains_the_cases_that_its_mutants_need():
    key, surprises = own_exercise("rng.sample(range(50), 8) + [rng.randint(60, 999)]")
    assert surprises == [] and judge(key, lambda x: x).state == "not yet"
    assert judge(key, lambda x: min(x, 50)).state == "right"


def test_a_kind_that_only_the_hidden_test_has_is_reported():
    _, surprises = own_exercise("[1, 2, 70]")
    assert any("line 3: 50 -> 51 passes the check of the main case" in each for each in surprises)


@pytest.mark.slow
@pytest.mark.parametrize("unit", COURSE.units())
def test_no_drawn_case_is_a_hidden_one_and_right_answers_pass_them_all(unit):
    master = COURSE.master(unit)
    names = solutions(master)
    for exercise in exercises(unit):
        if not (key := key_for(exercise.name).wide).by_hand:
            hidden = {d.text for part in draws_of(key.name, master, names) for d in part.hidden}
            given = {written(plain(c), 17) for c in (*exercise.cases, *exercise.edge_cases)}
            drawn = {written(case, 17) for case in key.cases} - given
            assert hidden and drawn and not drawn & hidden, key.name
            for answer in exercise.right_answers:
                assert all(map(agree, run_cases(answer.function, key.cases, []), key.expected))


@pytest.mark.slow
@pytest.mark.parametrize("unit", COURSE.units())
def test_the_tests_demand_what_the_docstring_says_of_arguments_and_keys(unit):
    """Arguments may be changed unless it says otherwise, and a key too many always fails."""
    names = solutions(COURSE.master(unit))
    for exercise in exercises(unit):
        key, solution = key_for(exercise.name), names[exercise.name]
        promise = any(words in solution.__doc__ for words in ("a new ", "not change"))
        assert key.keeps_arguments == promise, key.name
        assert not any(changes_arguments(solution, case) for case in key.cases[:2]), key.name

        def destructive(*case, solution=solution):
            result = plain(solution(*case))
            for each in case:
                if isinstance(each, list | dict | set):
                    each.clear()
            return result

        lenient = replace(key, keeps_arguments=False)
        assert judge(lenient, destructive, explain=False).state == "right", key.name
        if isinstance(key.expected[0].value, dict):
            more = judge(key, lambda *case, f=solution: {**f(*case), "more": 1}, explain=False)
            assert more.state == "not yet", key.name


@pytest.mark.parametrize("unit", COURSE.units())
def test_a_key_is_small_and_holds_no_code(unit):
    content = (ROOT / "source" / unit / f"{unit}.checks.json").read_bytes()
    assert len(gzip.compress(content)) < 50_000
    entries = json.dumps(json.loads(content)["exercises"])
    assert "def " not in entries and "lambda " not in entries.replace("lambda row", "")
