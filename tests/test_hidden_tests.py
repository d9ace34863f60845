"""The hidden regions alone, with no help from the visible checks, are strong and fair."""

import os
import random
import re
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest

from evalcourse.catalogue import exercises
from nlpeval.checks.judging.calls import run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.keys.exercises import entries, key_for
from nlpeval.checks.values import written

pytestmark = pytest.mark.slow

BENCHMARK = Path(__file__).parents[1] / "benchmarks" / "mutants.py"
MUTANTS = runpy.run_path(str(BENCHMARK))
TASKS = list(MUTANTS["tasks"]())
IN_CODE = [task for task in TASKS if not task.by_hand]
# Survivors per unit. Each gives the solution's results on every valid input.
# Read a new survivor before you raise a number.
HARMLESS = {"01": 4, "02": 2, "03": 3, "04": 7, "05": 10}
HARMLESS |= {"06": 10, "07": 14, "08": 3, "09": 8, "10": 3, "11": 3, "12": 7, "13": 37}


def each(tasks):
    return pytest.mark.parametrize("task", tasks, ids=lambda task: task.name)


def earned(task, function):
    """The grade ids of the hidden tests that this answer passes."""
    passes = task.passes({task.name: function})
    return [test for test, passed in zip(task.hidden, passes, strict=True) if passed]


def solution_of(task):
    return task.namespace(task.solution)[task.name]


def catalogued(task):
    return next(exercise for exercise in exercises(task.unit) if exercise.name == task.name)


def hidden_cases(task):
    cases = []

    def collect(_name, seed):
        return lambda generate: cases.extend(generate(random.Random(seed)))

    with patch("nlpeval.checks.hidden_test", collect):
        earned(task, None)
    return cases


def with_leaves(value, change):
    """The same shape, with each number, string and None changed."""
    if isinstance(value, dict):
        return {key: with_leaves(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(with_leaves(item, change) for item in value)
    return change(value)


def always_equal(base):
    methods = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    return type("AlwaysEqual", (base,), methods)()


def test_every_exercise_has_hidden_tests():
    assert [task.name for task in TASKS if task.hidden] == list(entries())


@pytest.fixture(scope="module")
def benchmark_run():
    return subprocess.run([sys.executable, BENCHMARK], capture_output=True, text=True)


def test_95_in_100_mutants_lose_marks(benchmark_run):
    assert benchmark_run.returncode == 0


def test_no_more_mutants_survive_than_are_known_to_be_right(benchmark_run):
    killed, total = map(int, benchmark_run.stdout.split()[-2].split("/"))
    survivors = Counter(re.findall(r"(?m)^survived: (\d+)", benchmark_run.stdout))
    assert survivors.total() == total - killed and total > 10 * len(TASKS)
    assert survivors <= Counter(HARMLESS), benchmark_run.stdout


def test_an_endless_loop_loses_marks(monkeypatch):
    survives = MUTANTS["survives"]
    monkeypatch.setitem(survives.__globals__, "CPU_SECONDS", 0.05)
    assert not survives(TASKS[0], f"def {TASKS[0].name}(*_):\n    while True: pass")


def test_only_the_solution_and_its_parameters_are_mutated():
    solution = '''def gap(a, b):
    """Return a - b."""
    given = 7
    ### BEGIN SOLUTION
    if not a:
        raise ValueError("no a")
    return a - b
    ### END SOLUTION
'''
    found = MUTANTS["mutants"](MUTANTS["Task"]("00", "gap", solution, {}))
    assert sorted(found.values()) == [
        "line 1: a, b -> b, a",
        "line 5: not a -> a",
        "line 7: a - b -> a + b",
        "line 7: a - b -> a ^ b",
        "line 7: a - b -> b - a",
    ]


@each(IN_CODE)
def test_memorising_the_visible_cases_earns_nothing(task):
    solution, key = solution_of(task), key_for(task.name)
    fallbacks = {repr(want): case for case, want in zip(key.cases, key.expected, strict=True)}
    for fallback in fallbacks.values():

        def memorised(*arguments, fallback=fallback):
            if plain(arguments) in key.cases:
                return solution(*arguments)
            return run_cases(solution, [fallback], [])[0].value

        assert earned(task, memorised) == [], fallback


@each(TASKS)
def test_values_that_are_no_answer_earn_nothing(task):
    cheats = [always_equal(base) for base in (object, float, dict, list, str)]
    for junk in [float("nan"), None, *cheats]:
        assert earned(task, lambda *_, junk=junk: junk) == [], type(junk).__mro__


@each(TASKS)
def test_the_right_value_in_a_wrong_type_earns_nothing(task):
    solution = solution_of(task)
    assert earned(task, lambda *arguments: repr(solution(*arguments))) == []
    assert earned(task, lambda *arguments: [solution(*arguments)]) == []


@each(TASKS)
def test_the_right_shape_filled_with_junk_earns_nothing(task):
    solution = solution_of(task)
    for junk in [float("nan"), always_equal(object)]:

        def filled(*arguments, junk=junk):
            return with_leaves(solution(*arguments), lambda _: junk)

        assert earned(task, filled) == []


@each(TASKS)
def test_catalogued_wrong_answers_lose_marks_and_right_ones_do_not(task):
    for wrong in catalogued(task).wrong_answers:
        assert earned(task, wrong.function) != list(task.hidden), wrong.mistake
    for right in catalogued(task).right_answers:
        assert earned(task, right.function) == list(task.hidden), right.source


def restyled(value):
    """Lists for tuples, ints for floats, the other way round, and another last digit."""
    if isinstance(value, dict):
        return {key: restyled(item) for key, item in reversed(value.items())}
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, list) else list)(map(restyled, value))
    if isinstance(value, float):
        return int(value) if value.is_integer() else value * (1 + 1e-12)
    return float(value) if type(value) is int else value


@each(TASKS)
def test_a_right_answer_in_another_style_earns_everything(task):
    solution = solution_of(task)
    assert earned(task, lambda *arguments: restyled(solution(*arguments))) == list(task.hidden)


def mutable_parts(value):
    if isinstance(value, list | set | dict):
        yield id(value)
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from mutable_parts(item)


@each(IN_CODE)
def test_an_answer_that_changes_one_argument_changes_no_other(task):
    for arguments, _ in hidden_cases(task):
        parts = list(mutable_parts(arguments))
        assert len(parts) == len(set(parts)), arguments


def test_hidden_cases_do_not_depend_on_the_hash_seed():
    def printed(seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        command = [sys.executable, __file__]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    cases = printed("1")
    assert len(cases) > 10 * len(IN_CODE)
    assert cases == printed("2")


if __name__ == "__main__":
    for task in IN_CODE:
        for case in hidden_cases(task):
            print(task.name, written(case, digits=17))
