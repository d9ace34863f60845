"""The calls that assignments make: `check`, `hint` and `progress`, and `hidden_test` in masters."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from types import FunctionType
from typing import Any

from nlpeval.checks import names
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.calls import run_cases
from nlpeval.checks.judging.hidden import Cases, run_hidden_test
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.seals import entries_off, sealed
from nlpeval.checks.judging.verdicts import State, Verdict
from nlpeval.checks.judging.wording import shown, wrapped
from nlpeval.checks.keys import unit_files
from nlpeval.checks.keys.exercises import entries, key_for
from nlpeval.checks.previews import preview as preview
from nlpeval.checks.values import OneOf as OneOf

_hints_given: Counter[str] = Counter()
_passed: dict[str, Any] = {}  # what each name meant when it last passed a check


class CheckFailed(AssertionError):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(str(verdict))
        self.verdict = verdict


def _grading() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def _notebook_value(name: str) -> Any:
    """What the name means in the cell that called our caller."""
    try:
        return sys._getframe(2).f_globals[name]
    except KeyError:
        return None


def _exercise_meant(given: Any, call: str) -> str:
    """Empty, after saying so, if the call is mistyped. A missing key is left to `key_for`."""
    if isinstance(given, str) and (_grading() or unit_files.key_of_exercise(given)):
        return given
    known = entries()
    if (name := names.meant(given, known)) in known:
        return name
    if other := names.nearest(name, known):
        print(f'There is no exercise called {name}. Did you mean {call}("{other}")?')
    elif call == "check" and isinstance(given, str):
        return given
    else:
        print(f'Give the name that follows `def` in the exercise, in quotes: {call}("name").')
    return ""


def check(name: str, edge_cases: bool = False) -> None:
    """Try your function on some small cases and say how it did."""
    if not (name := _exercise_meant(name, "check")):
        return
    verdict = judge(key_for(name), _notebook_value(name), edge_cases)
    if verdict.state is State.NOT_ATTEMPTED and not _grading():
        own = {n for n, value in sys._getframe(1).f_globals.items() if type(value) is FunctionType}
        if advice := names.misnamed(name, own - entries().keys()):
            verdict = Verdict(verdict.title, State.NOT_ATTEMPTED, advice)
    # Only a grader needs the failure raised; a student's Run All should reach the end.
    if verdict.state is not State.RIGHT and _grading():
        raise CheckFailed(verdict)
    print(verdict)
    if verdict.state is State.RIGHT:
        _passed[name] = _notebook_value(name)
    unit_key = unit_files.key_of_exercise(name)
    if unit_key and unit_key.frozen and (caution := unit_files.caution(unit_key)):
        print(wrapped(caution))


def hint(name: str) -> None:
    """Show one more hint each time you run it."""
    if not (name := _exercise_meant(name, "hint")):
        return
    hints = key_for(name).hints
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        print(wrapped(f"Hint {number} of {len(hints)}: {text}", indent=""))


def progress(unit: str = "") -> None:
    """Check every exercise of the unit again, one line each."""
    if not _grading():
        from nlpeval.checks.hand_in.summary import summarise

        summarise(unit, sys._getframe(1).f_globals, _passed)


def hidden_test(name: str, seed: int) -> Callable[[Cases], None]:
    """Run the decorated generator's cases: (arguments, expected value or exception class)."""
    function = _notebook_value(name)
    key = key_for(name) if name in entries() else None
    barred, keeps = (key.barred, key.keeps_arguments) if key else ([], False)
    return lambda generate: run_hidden_test(name, function, generate, seed, barred, keeps)


def hidden_answer(name: str, expected: Any) -> None:
    """The hidden test of an exercise worked by hand."""
    (got,) = run_cases(_notebook_value(name), [()], [])
    if got.error or entries_off(name, got.value, sealed(name, plain(expected))):
        raise AssertionError(f"{name}() gave {got.error or shown(got.value)}, not {expected}.")
