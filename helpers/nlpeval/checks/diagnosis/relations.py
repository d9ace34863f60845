"""How wrong numbers stand to the right ones, where that is the same in case after case."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.values import is_number, leaves, same, written

FEWEST_VALUES = 4  # different right values on which a relation must hold
PERCENT = "percent", "That is a percentage. Give the fraction itself, from 0 to 1."
AS_PERCENT = Finding(*PERCENT)
ROUNDED = Finding("rounded", "That is rounded. Return the exact value; round only to print.")
Relation = Callable[[float], float]


def _rounded(places: int, scale: int = 1) -> Relation:
    return lambda right: round(scale * right, places)


# A student's results may also be a known mistake's, passed through one of these.
DISGUISES: list[tuple[Relation, list[Finding]]] = [
    (lambda right: 100 * right, [AS_PERCENT]),
    *((_rounded(places), [ROUNDED]) for places in range(1, 7)),
    *((_rounded(places, 100), [AS_PERCENT, ROUNDED]) for places in range(4)),
]
_OTHERS: list[tuple[Relation, str]] = [
    (lambda right: 1 - right, "1 minus the right one"),
    (lambda right: -right, "the right one with the wrong sign"),
    (lambda right: 1 / right, "1 divided by the right one"),
    (lambda right: right / 2, "half of the right one"),
    (lambda right: right * 2, "twice the right one"),
    (lambda right: right + 1, "1 more than the right one"),
    (lambda right: right - 1, "1 less than the right one"),
    (lambda right: right * right, "the square of the right one"),
]


def _holds(relation: Relation, pairs: list[tuple[Any, Any]]) -> bool:
    changed = set()
    for got, want in pairs:
        try:
            image = relation(want) if is_number(want) else want
        except ArithmeticError:
            continue
        if not same(got, image):
            return False
        if not same(image, want):
            changed.add(want)
    return len(changed) >= FEWEST_VALUES


def _entries(mine: list[Outcome], theirs: list[Outcome]) -> dict[Any, list[tuple[Any, Any]]]:
    """(got, wanted) over the cases, for each entry. Nothing, if their shapes ever differ."""
    entries: dict[Any, list[tuple[Any, Any]]] = {}
    for got, want in zip(mine, theirs, strict=True):
        own, wanted = dict(leaves(got.value)), dict(leaves(want.value))
        if got.error != want.error or own.keys() != wanted.keys():
            return {}
        for path, leaf in wanted.items():
            entries.setdefault(path, []).append((own[path], leaf))
    return entries


def disguise(mine: list[Outcome], theirs: list[Outcome]) -> list[Finding]:
    """Whether the results are these others as percentages, rounded, or both."""
    pairs = [pair for each in _entries(mine, theirs).values() for pair in each]
    return next((found for relation, found in DISGUISES if _holds(relation, pairs)), [])


def _named(path: tuple[Any, ...]) -> str:
    steps = (f"item {step + 1}" if type(step) is int else written(step) for step in path[::-1])
    return " of ".join(steps) or "the result"


def relations(mine: list[Outcome], expected: list[Outcome]) -> Iterator[Finding]:
    entries = _entries(mine, expected)
    if any(len(pairs) != len(mine) for pairs in entries.values()):
        return
    wrong = {path: pairs for path, pairs in entries.items() if not all(same(*p) for p in pairs)}
    lead = f"In each of {len(mine)} cases,"
    for one, other in combinations(wrong, 2):
        crossed = zip(wrong[one], wrong[other], strict=True)
        if all(same(a, d) and same(c, b) for (a, b), (c, d) in crossed):
            yield Finding("swapped", f"{lead} {_named(one)} and {_named(other)} are swapped.")
    for path, pairs in wrong.items():
        for relation, words in _OTHERS:
            if _holds(relation, pairs):
                yield Finding("", f"{lead} {_named(path)} is {words}.")
        for relation, found in DISGUISES:
            if _holds(relation, pairs):
                yield from (Finding(f.name, f"See {_named(path)}. {f.advice}") for f in found)
                break


def wrong_and_right_keys(mine: list[Outcome], expected: list[Outcome]) -> list[list[str]]:
    """For results that are dicts with fixed keys: those that are ever wrong, and those never."""
    entries = _entries(mine, expected)
    fixed = (len(p) == 1 and type(p[0]) is str and len(v) == len(mine) for p, v in entries.items())
    if not all(fixed):
        return [[], []]
    right = [path[0] for path, pairs in entries.items() if all(same(*pair) for pair in pairs)]
    return [[path[0] for path in entries if path[0] not in right], right]
