"""Changes to the input that must not change the result, such as the order of the items.

The key lists those under which the solution's results stay the same, so nobody declares them.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from nlpeval.checks.judging.calls import Arguments

Change = Callable[[Arguments], Arguments]


def _keys_reversed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _keys_reversed(item) for key, item in reversed(value.items())}
    return tuple(map(_keys_reversed, value)) if type(value) is tuple else value


def _items_reversed(case: Arguments) -> Arguments:
    return tuple(each[::-1] if type(each) is list else each for each in case)


def _exchanged(i: int, j: int, case: Arguments) -> Arguments:
    return tuple(case[{i: j, j: i}.get(place, place)] for place in range(len(case)))


def _raised(place: int, key: str, case: Arguments) -> Arguments:
    counts = case[place]
    if type(counts) is not dict or type(counts.get(key)) is not int:
        return case
    return *case[:place], counts | {key: counts[key] + 7}, *case[place + 1 :]


def changes(parameters: list[str], example: Arguments) -> Iterator[tuple[str, Change]]:
    """Each change that suits such arguments, under words that follow "when"."""
    yield "the keys of a dict are written in another order", _keys_reversed
    yield "the items come in reverse order", _items_reversed
    for i, j in combinations(range(min(len(parameters), len(example))), 2):
        if type(example[i]) is type(example[j]):
            yield f"{parameters[i]} and {parameters[j]} change places", partial(_exchanged, i, j)
    for place, argument in enumerate(example):
        for key in argument if type(argument) is dict else ():
            yield f"only {key!r} changes", partial(_raised, place, key)


def changed_cases(change: Change, cases: list[Arguments]) -> dict[int, Arguments]:
    """The cases that the change does alter, by their place."""
    pairs = enumerate(zip(cases, map(change, cases), strict=True))
    return {place: after for place, (before, after) in pairs if repr(before) != repr(after)}
