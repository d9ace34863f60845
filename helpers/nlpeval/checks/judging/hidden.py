"""Run a master's hidden test. If it fails, find an input that is safe to show the student."""

import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from nlpeval.checks.judging.calls import Arguments, Outcome, agree, changes_arguments, run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.wording import evidence, wanted_of
from nlpeval.checks.values import size_of, written

Cases = Callable[[random.Random], Iterable[tuple[Arguments, Any]]]
SPARE_SEEDS = range(7_000_001, 7_000_006)
MOST_SPARE_CASES = 60


class HiddenTestFailed(AssertionError):
    """The message may hold a hidden input. `example` never does, nor any text of the student's."""

    def __init__(self, message: str, example: str) -> None:
        super().__init__(message)
        self.example = example


def expected_outcome(expected: Any) -> Outcome:
    """A generator gives a value, or the class of the exception that must be raised."""
    is_error = isinstance(expected, type)
    return Outcome(error=expected.__name__) if is_error else Outcome(plain(expected))


def _example(name: str, function: Any, generate: Cases, seed: int) -> str:
    """The smallest failing case that other seeds give."""
    hidden = {written(plain(case)) for case, _ in generate(random.Random(seed))}
    spare = {}
    for other in SPARE_SEEDS:
        with suppress(Exception):  # a generator need only work with its own seed
            for case, expected in generate(random.Random(seed + other)):
                if (text := written(plain(case))) not in hidden:
                    spare[text] = case, expected_outcome(expected)
    pairs = sorted(spare.values(), key=lambda pair: size_of(plain(pair[0])))[:MOST_SPARE_CASES]
    outcomes = run_cases(function, [case for case, _ in pairs], [])
    for (case, want), got in zip(pairs, outcomes, strict=False):
        if not agree(got, want):
            return wanted_of(name, case, want)
    return ""


def run_hidden_test(
    name: str, function: Any, generate: Cases, seed: int, barred: Sequence[str], keeps: bool
) -> None:
    cases = list(generate(random.Random(seed)))
    if not cases:
        raise AssertionError(f"The hidden test of {name} has no cases.")
    outcomes = run_cases(function, [arguments for arguments, _ in cases], barred)
    for (arguments, expected), got in zip(cases, outcomes, strict=True):
        if got.library:
            library = got.library if got.library in barred else "a library"
            example = f"On some inputs it calls {library}. Marks are only for code that you write."
            raise HiddenTestFailed(f"{name} calls {got.library}.", example)
        if not agree(got, want := expected_outcome(expected)):
            message = evidence(name, [], arguments, got, want)
            raise HiddenTestFailed(message, _example(name, function, generate, seed))
    if keeps and changes_arguments(function, cases[0][0]):
        said = f"{name} changes what it was given."
        raise HiddenTestFailed(said, said)
