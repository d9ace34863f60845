"""Draw cases from a master's hidden tests: with their own seeds, and with others."""

import ast
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from unittest.mock import patch

from nlpeval.checks.judging.calls import Arguments, Outcome
from nlpeval.checks.judging.hidden import Cases, expected_outcome
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.values import written
from nlpeval.notebook.cells import Notebook, is_test, text_of

OTHER_SEEDS = 10
RESERVE_SEEDS = 200
_SETTING_UP = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Assign)


class Draw(NamedTuple):
    case: Arguments
    want: Outcome
    kind: tuple[int, int]  # which test, and which of its `yield`s

    @property
    def text(self) -> str:
        return written(self.case, digits=17)


@dataclass
class Draws:
    """For one part of an exercise. No spare case is a hidden one."""

    hidden: list[Draw] = field(default_factory=list)
    spare: list[Draw] = field(default_factory=list)
    reserve: Iterator[Draw] = field(default_factory=lambda: iter(()))  # drawn only if it is read


def _drawn(generate: Cases, seed: int, test: int) -> Iterator[Draw]:
    cases = generate(random.Random(seed))
    for case, expected in cases:
        line = getattr(getattr(cases, "gi_frame", None), "f_lineno", 0)
        yield Draw(plain(tuple(case)), expected_outcome(expected), (test, line))


def _hidden_tests(
    name: str, master: Notebook, namespace: dict[str, Any]
) -> list[tuple[bool, int, Cases]]:
    """Whether each is of the edge cases, its seed and its generator."""
    found: list[tuple[bool, int, Cases]] = []
    for source in (text_of(cell) for cell in master["cells"] if is_test(cell)):
        if not re.search(rf"""hidden_test\(\s*["']{name}["']""", source):
            continue
        edge = bool(re.search(rf"""\bcheck\(\s*["']{name}["'][^)]*True""", source))

        def collect(its_name: str, seed: int, edge: bool = edge) -> Any:
            tests = found if its_name == name else []
            return lambda generate: tests.append((edge, seed, generate))

        names = dict(namespace) | {"hidden_test": collect}
        # A test that cannot be set up gives no cases here, and `verify` reports it.
        with patch("nlpeval.checks.hidden_test", collect), suppress(Exception):
            steps: list[ast.stmt] = [
                each for each in ast.parse(source).body if isinstance(each, _SETTING_UP)
            ]
            exec(compile(ast.Module(steps, []), "<test>", "exec"), names)
    return found


def draws_of(name: str, master: Notebook, namespace: dict[str, Any]) -> list[Draws]:
    """For the main case, then for the edge cases."""
    parts, tests = [Draws(), Draws()], _hidden_tests(name, master, namespace)
    for number, (edge, seed, generate) in enumerate(tests):
        with suppress(Exception):
            parts[edge].hidden += _drawn(generate, seed, number)
    seen = {draw.text for part in parts for draw in part.hidden}

    def unseen(part: int, others: range) -> Iterator[Draw]:
        for number, (edge, seed, generate) in enumerate(tests):
            for other in others if edge == part else ():
                drawn: list[Draw] = []
                with suppress(Exception):  # a generator need only work with its own seed
                    drawn += _drawn(generate, seed + 100_003 * other, number)
                for draw in drawn:
                    if draw.text not in seen:
                        seen.add(draw.text)
                        yield draw

    for place, part in enumerate(parts):
        part.spare += unseen(place, range(1, OTHER_SEEDS + 1))
        part.reserve = unseen(place, range(OTHER_SEEDS + 1, RESERVE_SEEDS))
    return parts
