"""The calls that assignments make: `check`, `hint` and `progress`, and `hidden_test` in masters."""

import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from nlpeval.checks import key_files, summary
from nlpeval.checks.calls import Arguments, Outcome, run_cases
from nlpeval.checks.key import entries, key_for
from nlpeval.checks.previews import preview as preview
from nlpeval.checks.seals import entries_off, sealed
from nlpeval.checks.values import plain, same
from nlpeval.checks.verdicts import Verdict, evidence, judge, shown, wrapped

Cases = Callable[[random.Random], Iterable[tuple[Arguments, Any]]]
_hints_given: Counter[str] = Counter()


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


def check(name: str, edge_cases: bool = False) -> None:
    """Try your function on a few small cases and say how it did."""
    verdict = judge(key_for(name), _notebook_value(name), edge_cases)
    # Only a grader needs the failure raised; a student's Run All should reach the end.
    if verdict.state != "right" and _grading():
        raise CheckFailed(verdict)
    print(verdict)
    if verdict.state == "right":
        summary.passed[name] = _notebook_value(name)
    unit_key = key_files.key_of_exercise(name)
    if unit_key and unit_key.frozen and (caution := key_files.caution(unit_key)):
        print(wrapped(caution))


def hint(name: str) -> None:
    """Show one more hint each time you run it."""
    hints = key_for(name).hints
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        print(wrapped(f"Hint {number} of {len(hints)}: {text}", indent=""))


def progress(unit: str = "") -> None:
    """Check every exercise of the unit again, one line each."""
    if not _grading():
        summary.summarise(unit, sys._getframe(1).f_globals)


def hidden_test(name: str, seed: int) -> Callable[[Cases], None]:
    """Run the decorated generator's cases: (arguments, expected value or exception class)."""
    function = _notebook_value(name)
    barred = key_for(name).barred if name in entries() else []

    def run(generate: Cases) -> None:
        cases = list(generate(random.Random(seed)))
        if not cases:
            raise AssertionError(f"The hidden test of {name} has no cases.")
        outcomes = run_cases(function, [arguments for arguments, _ in cases], barred)
        for (arguments, expected), got in zip(cases, outcomes, strict=True):
            if got.library:
                raise AssertionError(f"{name} calls {got.library}.")
            raises = isinstance(expected, type)
            want = Outcome(error=expected.__name__) if raises else Outcome(plain(expected))
            if got.error != want.error or not same(got.value, want.value):
                raise AssertionError(evidence(name, [], arguments, got, want))

    return run


def hidden_answer(name: str, expected: Any) -> None:
    """The hidden test of an exercise worked by hand."""
    (got,) = run_cases(_notebook_value(name), [()], [])
    if got.error or entries_off(name, got.value, sealed(name, plain(expected))):
        raise AssertionError(f"{name}() gave {got.error or shown(got.value)}, not {expected}.")
