"""Answers worked by hand, kept as digests: a key can check them without giving them away.

Letter case does not matter, and a number may be exact or rounded to two or more decimal places.
Rounding may not wipe the number out: 0 does not pass for 0.0025, nor 1 for 0.998.
"""

import math
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from nlpeval.checks.values import Compound, OneOf, is_number, written

Seal = dict[str, str]  # each entry of the answer -> the digests of its right forms
PLACES = range(2, 7)
NOISE = 1e-12


def _as_typed(value: Any, places: int) -> Any:
    if isinstance(value, str):
        return value.strip().casefold()
    if is_number(value) and abs(value) < 1e9:
        return math.floor(value * 10**places + 0.5 + 1e-7) / 10**places  # halves go up
    if isinstance(value, tuple | set | frozenset):
        return (tuple if isinstance(value, tuple) else set)(_as_typed(v, places) for v in value)
    return value


def entries_of(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, Compound):
        value = value.as_list()
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from entries_of(item, f"{path} {written(_as_typed(key, 0)).removesuffix('.0')}")
    elif isinstance(value, list | tuple) and value:
        for place, item in enumerate(value, 1):
            yield from entries_of(item, f"{path} item {place}")
    else:
        yield path.strip(), value


def _digest(name: str, entry: str, value: Any, places: int) -> str:
    text = f"{name} {entry} {written(_as_typed(value, places))}"
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def _leading_zeros(item: Any) -> int:
    """Below 0.01, two places hold no digit of a number, so they count from its first digit."""
    small = is_number(item) and NOISE < abs(item) < 0.01
    return -math.floor(math.log10(abs(item))) - 1 if small else 0


def _right_forms(name: str, entry: str, item: Any) -> set[str]:
    if isinstance(item, OneOf):
        return {form for each in item.values for form in _right_forms(name, entry, each)}
    places = [each + _leading_zeros(item) for each in PLACES]
    if type(item) is float and abs(item) < 1e9:
        places[:-1] = [each for each in places[:-1] if _as_typed(item, each) % 1]
    return {_digest(name, entry, item, each) for each in places}


def sealed(name: str, value: Any) -> Seal:
    """Of several right answers, each entry may be as in any one."""
    forms: dict[str, set[str]] = {}
    for answer in value.values if isinstance(value, OneOf) else [value]:
        for entry, item in entries_of(answer):
            forms.setdefault(entry, set()).update(_right_forms(name, entry, item))
    return {entry: " ".join(sorted(digests)) for entry, digests in forms.items()}


def fits(name: str, entry: str, item: Any, seal: Seal) -> bool:
    """An earlier release sealed even a small number to six places."""
    places = PLACES[-1], PLACES[-1] + _leading_zeros(item)
    return any(_digest(name, entry, item, each) in seal.get(entry, "").split() for each in places)


def is_near(name: str, entry: str, item: Any, seal: Seal) -> bool:
    """Whether the item is a number within about 0.01, such as 0.66 for 2/3."""
    return isinstance(item, float) and any(
        _digest(name, entry, item + nudge, 2) in seal.get(entry, "").split()
        for nudge in (-0.01, 0, 0.01)
    )


def entries_off(name: str, value: Any, seal: Seal) -> list[str]:
    """The entries that are wrong, missing or extra."""
    mine = dict(entries_of(value))
    return [e for e in seal | mine if e not in mine or not fits(name, e, mine[e], seal)]


def is_close(name: str, value: Any, seal: Seal) -> bool:
    """Whether all that is wrong is a number that is near."""
    mine = dict(entries_of(value))
    return all(is_near(name, e, mine.get(e), seal) for e in entries_off(name, value, seal))
