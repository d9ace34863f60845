"""Answers worked by hand, kept as digests: a key can check them without giving them away.

Letter case does not matter, and a number may be exact or rounded to two or more decimal places.
"""

import math
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from nlpeval.checks.values import Compound, is_number, written

Seal = dict[str, str]  # each entry of the answer -> the digests of its right forms
PLACES = range(2, 7)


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


def sealed(name: str, value: Any) -> Seal:
    return {
        entry: " ".join(sorted({_digest(name, entry, item, places) for places in PLACES}))
        for entry, item in entries_of(value)
    }


def fits(name: str, entry: str, item: Any, seal: Seal) -> bool:
    return _digest(name, entry, item, PLACES[-1]) in seal.get(entry, "").split()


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
