"""Values that right answers reach on their way to the result: a count, say, or each task's score.

A check tries each in place of a student's own, to find which of theirs is wrong. The key holds
only the values: no names, and nothing of how they are worked out.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nlpeval.checks.judging.calls import Arguments, Outcome, run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.values import is_number, leaves, written

MOST_MILESTONES = 16
MOST_LISTS = 6
LONGEST_SERIES = 4000  # characters
FEWEST_VALUES = 3


class _RecordValues(ast.NodeTransformer):
    def __init__(self) -> None:
        self.count = 0

    def _noted(self, node: Any) -> ast.AST:
        self.generic_visit(node)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            self.count += 1
            return ast.Call(ast.Name("_note_", ast.Load()), [ast.Constant(self.count), node], [])
        return node

    visit_Name = visit_BinOp = visit_Call = visit_ListComp = visit_SetComp = _noted


def _milestone(value: Any) -> Any:
    """A number, or a short list of numbers or words. A set is sorted, so that keys do not vary."""
    if type(value) in (list, set) and len(value) <= 30:
        items = [plain(each) for each in value]
        if all(type(each) is str for each in items) or all(map(is_number, items)):
            return sorted(items) if type(value) is set else items
    if hasattr(value, "__len__") or callable(value):
        return None
    return number if is_number(number := plain(value)) else None


def _series(
    source: str, name: str, namespace: dict[str, Any], cases: list[Arguments]
) -> Iterator[list[Any]]:
    """For each expression, its value in each case: None unless it has just one, a milestone."""
    noted: dict[int, list[list[Any]]] = defaultdict(lambda: [[] for _ in cases])
    place = 0

    def note(number: int, value: Any) -> Any:
        values = noted[number][place]  # a second value rules it out, so a third need not be kept
        if len(values) < 2:
            values.append(_milestone(value))
        return value

    names = namespace | {"_note_": note}
    with suppress(Exception):  # the code then has no milestones
        tree = ast.fix_missing_locations(_RecordValues().visit(ast.parse(source)))
        exec(compile(tree, "<answer>", "exec"), names)
        for place, case in enumerate(cases):  # noqa: B007
            run_cases(names[name], [case], [])
    for each in noted.values():
        if all(len(values) <= 1 for values in each):
            yield [values[0] if values else None for values in each]


def milestones(
    sources: list[str],
    name: str,
    namespace: dict[str, Any],
    cases: list[Arguments],
    main: list[Outcome],
) -> list[str]:
    """Each is a list with a value for each case. `main` has the results of the first cases."""

    def rounded_series(series: list[Any]) -> str:
        return written([float(v) if is_number(v) else v for v in series[: len(main)]], 8)

    results = [dict(leaves(outcome.value)) for outcome in main]
    seen = {
        rounded_series([each.get(path) for each in results])
        for first in results[:1]
        for path in first
    }
    arguments = (list(given) for given in zip(*cases, strict=False))
    seen |= {rounded_series(each) for each in arguments if list in map(type, each)}
    seen.add(rounded_series([outcome.value for outcome in main]))
    numbers: list[str] = []
    lists: list[str] = []
    for series in (each for source in sources for each in _series(source, name, namespace, cases)):
        varied = len(set(map(written, series[: len(main)])) - {"None"}) >= FEWEST_VALUES
        text = written(series, 10)
        if varied and rounded_series(series) not in seen and len(text) <= LONGEST_SERIES:
            seen.add(rounded_series(series))
            (lists if list in map(type, series) else numbers).append(text)
    return numbers[:MOST_MILESTONES] + lists[:MOST_LISTS]
