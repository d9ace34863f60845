"""Prove a master with the real grader: solutions, blanks, and every catalogued answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from evalcourse.authoring.answers import answered, solutions_in
from evalcourse.authoring.master import blueprint_of
from evalcourse.catalogue import Answer, exercises
from evalcourse.course.folder import Course
from evalcourse.grading.blueprint import Blueprint, Slot
from evalcourse.grading.pool import Pool
from evalcourse.grading.result import Result
from evalcourse.grading.submission import Submission

Judge = Callable[[Result, list[Slot]], Iterator[str]]


@dataclass
class Proof:
    exercises: int
    wrong_answers: int
    right_answers: int
    faults: list[str]


def submission_of(blueprint: Blueprint, answers: dict[str, str]) -> Submission:
    return Submission([{"id": ""} | cell for cell in answered(blueprint, answers)["cells"]])


def lost(result: Result, tests: list[Slot]) -> list[Slot]:
    return [test for test in tests if result.scores[test.grade_id] != test.points]


def _solutions_score_full(result: Result, tests: list[Slot]) -> Iterator[str]:
    for test in lost(result, tests):
        yield (
            f"{test.grade_id}: the solution fails this test, or the grader cannot run it "
            f"({result.errors.get(test.grade_id, 'partial credit')})"
        )


def _blanks_score_nothing(result: Result, _tests: list[Slot]) -> Iterator[str]:
    for name, score in result.scores.items():
        if score:
            yield f"{name}: an untouched notebook earns marks"


def _right_passes(answer: Answer, result: Result, tests: list[Slot]) -> Iterator[str]:
    for test in lost(result, tests):
        yield f"{test.grade_id}: a right answer to {answer.exercise} loses marks:\n{answer.source}"


def _wrong_is_named(answer: Answer, result: Result, tests: list[Slot]) -> Iterator[str]:
    failed = lost(result, tests)
    named = {check.mistake for check in result.checks.values()}
    if not failed:
        yield f"{answer.exercise}: {answer.mistake} loses no marks"
    elif named != {answer.mistake}:
        yield f"{answer.exercise}: {answer.mistake} is reported as {sorted(named)}"
    for test in failed:
        if test.exercise != answer.exercise:
            yield f"{answer.exercise}: {answer.mistake} also costs {test.grade_id}"


def verify(course: Course, unit: str, pool: Pool) -> Proof:
    blueprint, solutions = blueprint_of(course, unit), solutions_in(course.master(unit))
    tests = [slot for slot in blueprint.slots if slot.is_test]
    catalogued = [each for each in exercises(unit) if each.name in solutions]
    wrong = [answer for each in catalogued for answer in each.wrong_answers]
    right = [answer for each in catalogued for answer in each.right_answers]
    trials: list[tuple[dict[str, str], Judge]] = [
        (solutions, _solutions_score_full),
        ({}, _blanks_score_nothing),
        *((solutions | {a.exercise: a.source}, partial(_wrong_is_named, a)) for a in wrong),
        *((solutions | {a.exercise: a.source}, partial(_right_passes, a)) for a in right),
    ]
    works = {n: submission_of(blueprint, answers) for n, (answers, _) in enumerate(trials)}
    results = dict(pool.grade_all(works, blueprint))
    if results[0].failure:
        return Proof(0, 0, 0, [results[0].failure])
    # A test that the solution fails is reported once, not again for every other answer.
    broken = lost(results[0], tests)
    sound = [test for test in tests if test not in broken]
    faults: list[str] = []
    for number, (_, judge) in enumerate(trials):
        result = results[number]
        if number:
            checks = {
                t.grade_id: result.checks[t.grade_id] for t in sound if t.grade_id in result.checks
            }
            result = replace(result, checks=checks)
        faults += [result.failure] if result.failure else judge(result, sound if number else tests)
    return Proof(len({test.exercise for test in tests}), len(wrong), len(right), faults)
