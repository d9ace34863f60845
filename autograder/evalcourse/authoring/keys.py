"""Make the keys that nlpeval's visible checks read, from a master and the catalogue."""

import inspect
import json
from typing import Any

from evalcourse.catalogue import SCORERS, Exercise, Function, exercises
from evalcourse.cells import Notebook, grade_id, is_code, is_test, points, text_of
from evalcourse.errors import CourseError
from nlpeval.checks.calls import run_cases
from nlpeval.checks.key import parse_key
from nlpeval.checks.seals import sealed
from nlpeval.checks.values import plain, written


def solutions(master: Notebook) -> dict[str, Any]:
    """The master's own functions, by name."""
    namespace: dict[str, Any] = {"__name__": "master"}
    for cell in master["cells"]:
        if is_code(cell) and not is_test(cell) and "progress(" not in text_of(cell):
            exec(text_of(cell), namespace)
    return namespace


def _entry(exercise: Exercise, solution: Function, worth: list[float | None]) -> dict[str, Any]:
    cases = [*exercise.cases, *exercise.edge_cases]
    parameters = list(inspect.signature(solution).parameters)

    def results(function: Function) -> list[str]:
        return [
            f"raises {outcome.error}"
            if outcome.error
            else written(outcome.value if parameters else sealed(exercise.name, outcome.value))
            for outcome in run_cases(function, cases, [])
        ]

    expected = results(solution)
    mistakes = [(wrong, results(wrong.function)) for wrong in exercise.wrong_answers]
    seen = {str(expected): "the solution"}
    for wrong, outcomes in mistakes:
        twin = seen.setdefault(str(outcomes), wrong.mistake)
        if twin != wrong.mistake:
            raise CourseError(
                f"{exercise.name}: no visible case tells {wrong.mistake} from {twin}. Add one."
            )
    return {
        "section": exercise.section,
        "parameters": parameters,
        "points": worth,
        "hints": exercise.hints,
        "barred": [library for library in SCORERS if library not in exercise.allow],
        "cases": [written(plain(case), digits=17) for case in cases],
        "first_edge_case": len(exercise.cases),
        "expected": expected,
        "mistakes": [
            {
                "name": wrong.mistake,
                "message": wrong.message,
                "section": wrong.section,
                "outcomes": outcomes,
            }
            for wrong, outcomes in mistakes
        ],
    }


def key_text(unit: str, master: Notebook) -> str:
    functions = solutions(master)
    tests = [cell for cell in master["cells"] if is_test(cell)]
    key = {}
    for each in exercises(unit):
        if each.name not in functions:
            raise CourseError(f"The catalogue has {each.name}, but the master of {unit} does not.")
        worth = [points(cell) for cell in tests if grade_id(cell).rpartition("-")[0] == each.name]
        key[each.name] = _entry(each, functions[each.name], worth)
        try:
            parse_key(each.name, key[each.name])
        except SyntaxError:
            raise CourseError(
                f"{each.name}: a case or an answer's result is not plain data."
            ) from None
    return json.dumps(key, indent=1, ensure_ascii=False) + "\n"
