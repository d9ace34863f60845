"""Prove a master with the real grader: solutions, blanks, and every catalogued answer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from evalcourse.authoring.key_renewal import renew_key, surprises
from evalcourse.catalogue import Answer, Exercise, exercises, files_of_no_unit
from evalcourse.course.answers import solutions_in, submission_of
from evalcourse.course.folder import Course
from evalcourse.course.lessons import headings_of
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.files import CATALOGUE
from evalcourse.grading.pool import Pool
from evalcourse.grading.result import Result
from nlpeval.notebook.pieces import Slot

Judge = Callable[[Result, list[Slot]], Iterator[str]]


@dataclass
class Proof:
    exercises: int
    wrong_answers: int
    right_answers: int
    faults: list[str]
    notes: list[str] = field(default_factory=list)  # what was not checked, and why
    unnamed: list[str] = field(default_factory=list)  # catalogued, but tested by plain asserts


def lost(result: Result, tests: list[Slot]) -> list[Slot]:
    """A test of 0 points loses nothing, but it can fail."""
    return [
        test
        for test in tests
        if result.scores[test.grade_id] != test.points
        or (not test.points and test.grade_id in result.errors)
    ]


def _cause(result: Result, test: Slot) -> str:
    return result.errors.get(test.grade_id, "partial credit")


def _solutions_score_full(result: Result, tests: list[Slot]) -> Iterator[str]:
    for test in lost(result, tests):
        yield (
            f"{test.grade_id}: the solution fails this test, or the grader cannot run it "
            f"({_cause(result, test)})"
        )


def _blanks_score_nothing(result: Result, _tests: list[Slot]) -> Iterator[str]:
    for name, score in result.scores.items():
        if score:
            yield f"{name}: an untouched notebook earns marks, so the test does not test the answer"


def _location(answer: Answer) -> str:
    code = answer.function.__code__
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}"


def _right_passes(answer: Answer, result: Result, tests: list[Slot]) -> Iterator[str]:
    for test in lost(result, tests):
        yield (
            f"{test.grade_id}: a right answer to {answer.exercise} ({_location(answer)}) loses "
            f"marks ({_cause(result, test)})"
        )


def _calls_check(test: Slot) -> bool:
    """Plain asserts can catch a wrong answer, but cannot name it."""
    return bool(re.search(r"(?m)^[^#\n]*\bcheck\(", test.visible))


def _wrong_is_named(answer: Answer, cell: Slot, result: Result, tests: list[Slot]) -> Iterator[str]:
    what = f"{answer.exercise}: {answer.mistake} ({_location(answer)})"
    failed = lost(result, tests)
    checked = list(filter(_calls_check, failed))
    named = {check.mistake for test in checked if (check := result.checks.get(test.grade_id))}
    if not failed:
        yield f"{what} loses no marks: no test has a case on which it is wrong"
    elif checked and not any(named):
        yield f"{what} is not named by any check ({_cause(result, checked[0])})"
    elif checked and named != {answer.mistake}:
        others = sorted(name or "no known mistake" for name in named - {answer.mistake})
        yield f"{what} is reported as {' and '.join(others)} ({_cause(result, checked[0])})"
    for test in failed:
        if test.exercise != cell.exercise:
            yield f"{what} also costs {test.grade_id}, whose answer or test relies on it"


def _solutions_with(answer: Answer, cell: Slot, solutions: dict[str, str]) -> dict[str, str]:
    """The solutions, but for this answer. Whatever else its cell defines is kept."""
    rest = "" if cell.names == [answer.exercise] else f"{solutions[cell.grade_id]}\n\n"
    return solutions | {cell.grade_id: rest + answer.source}


def _unknown_sections(course: Course, unit: str, catalogued: list[Exercise]) -> Iterator[str]:
    lesson = course.lesson_path(unit)
    headings = {"", *headings_of(lesson)}
    for exercise in catalogued:
        sections = {exercise.section, *(answer.section for answer in exercise.wrong_answers)}
        for section in sorted(sections - headings):
            yield f'{exercise.name}: notebooks/{lesson.name} has no heading "{section}"'


def _prove(course: Course, unit: str, pool: Pool) -> Proof:
    blueprint, solutions = blueprint_of(course, unit), solutions_in(course.master(unit))
    renew_key(course, blueprint)
    if not (tests := blueprint.tests):
        return Proof(0, 0, 0, [], ["it has no tests, so nothing was checked"])
    cells = {name: slot for slot in blueprint.slots for name in slot.functions}
    entries = exercises(unit, course.catalogue)
    catalogued = [each for each in entries if each.name in cells]
    trials: list[tuple[dict[str, str], Judge]] = [({}, _blanks_score_nothing)]
    proof = Proof(len({test.exercise for test in tests}), 0, 0, [])
    ((_, solved),) = pool.grade_all({0: submission_of(blueprint, solutions)}, blueprint)
    if solved.failure:
        return Proof(0, 0, 0, [solved.failure])
    # A test that the solution fails is reported once, not again for every other answer.
    broken = lost(solved, tests)
    sound = [test for test in tests if test not in broken]
    for exercise in catalogued:
        cell = cells[exercise.name]
        if any(test.exercise == cell.exercise for test in broken):
            continue
        proof.wrong_answers += len(exercise.wrong_answers)
        proof.right_answers += len(exercise.right_answers)
        for wrong in exercise.wrong_answers:
            trials.append(
                (_solutions_with(wrong, cell, solutions), partial(_wrong_is_named, wrong, cell))
            )
        for right in exercise.right_answers:
            trials.append((_solutions_with(right, cell, solutions), partial(_right_passes, right)))
    works = {n: submission_of(blueprint, answers) for n, (answers, _) in enumerate(trials)}
    results = dict(pool.grade_all(works, blueprint))
    proof.faults += _solutions_score_full(solved, tests)
    for number, (_, judge) in enumerate(trials):
        result = results[number]
        proof.faults += [result.failure] if result.failure else judge(result, sound)
    if catalogued and not broken:
        proof.faults += surprises(course, blueprint)
    if course.lesson_path(unit).is_file():
        proof.faults += _unknown_sections(course, unit, catalogued)
    if unused := [each.name for each in entries if each.name not in cells]:
        proof.notes.append(f"the master does not ask for the catalogue's {', '.join(unused)}")
    by_asserts = {test.exercise for test in tests if not _calls_check(test)}
    proof.unnamed = [each.name for each in catalogued if cells[each.name].exercise in by_asserts]
    if proof.unnamed:
        proof.notes.append(f"plain asserts test {', '.join(proof.unnamed)}, and name no mistake")
    if not entries:
        proof.notes.append("it has no catalogue entries, so no wrong answer was tried")
    return proof


def verify(course: Course, unit: str, pool: Pool) -> Proof:
    try:
        return _prove(course, unit, pool)
    except CourseError as error:
        return Proof(0, 0, 0, [str(error)])


def stray_files(course: Course) -> list[str]:
    """A fault for each catalogue file that no unit uses."""
    return [
        f"{CATALOGUE}/{path.name} matches no unit in source/. Name it after its unit, as "
        "unit03_f1.py is named after 03-f1, or delete it."
        for path in files_of_no_unit(course.catalogue, course.units())
    ]


def claim(proofs: list[Proof]) -> str:
    """What a run with no faults has shown."""
    if not any(proof.exercises for proof in proofs):
        return "Nothing was checked."
    said = ["Solutions score full, and blanks zero."]
    if any(proof.right_answers for proof in proofs):
        said.append("Each catalogued right answer scores full.")
    if any(proof.wrong_answers for proof in proofs):
        said.append("Each check spans its hidden test's sizes and kinds of value.")
        said.append("No mutant passes a check and then loses its marks.")
        where = " where a check tests it" if any(proof.unnamed for proof in proofs) else ""
        said.append(f"Each catalogued wrong answer is caught and named{where}.")
    return " ".join(said)
