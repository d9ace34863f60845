"""What counts as the same answer, however it is written."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

TOLERANCE = 1e-6
SCALARS = frozenset({type(None), bool, int, float, str})


@dataclass(frozen=True)
class Other:
    """Stands for a value that is not data, so that its own `==` is never asked."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Difference(NamedTuple):
    name: str
    advice: str


class Compound:
    """A table or a plot: a dataclass of plain values, with its own idea of the same answer."""

    def differences(self, got: Any) -> Iterator[Difference]:
        """How an answer falls short of this one."""
        raise NotImplementedError

    def lines(self) -> list[str]:
        """Itself, for a student to read."""
        raise NotImplementedError

    def as_argument(self) -> Any:
        """What a student's function is handed in its place."""
        return self

    def as_list(self) -> Any:
        """What it stands for where a list of lists is asked for."""
        return self

    def __repr__(self) -> str:
        return written(self, 17)


@dataclass(frozen=True, repr=False)
class OneOf(Compound):
    """An expected result for which several are right: `OneOf([None, math.nan])`."""

    values: Sequence[Any]
    errors: Sequence[str] = ()  # the names of exceptions that it may raise instead
    within: float = 0  # how far off a number may be, if it is an estimate from seeded draws

    def differences(self, got: Any) -> Iterator[Difference]:
        if not any(same(got, v, self.within) or written(got) == written(v) for v in self.values):
            yield Difference("", "")


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each innermost part of a plain value, with the keys and positions that lead to it."""
    if isinstance(value, Compound):
        value = vars(value)
    if isinstance(value, dict | list | tuple) and value:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, step))
    else:
        yield path, value


def size_of(value: Any) -> int:
    """Roughly how much of a plain value there is to read."""
    if isinstance(value, Compound):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        return 1 + sum(map(size_of, value))
    return 1 + len(value) // 16 if isinstance(value, str) else 1


def same(got: Any, expected: Any, within: float = 0) -> bool:
    """Whether a plain value is the expected one. NaN is the same as nothing."""
    if isinstance(expected, Compound):
        return next(expected.differences(got), None) is None
    if isinstance(got, Compound):
        got = got.as_list()
    if is_number(expected):
        if not is_number(got) or (type(got) is int and got.bit_length() > 1000):
            return False
        return math.isclose(got, expected, rel_tol=TOLERANCE, abs_tol=within or 1e-9)
    if isinstance(expected, list | tuple):
        return (
            isinstance(got, list | tuple)
            and len(got) == len(expected)
            and all(map(same, got, expected))
        )
    if isinstance(expected, dict):
        if isinstance(got, Counter):  # it answers 0 for a key that it has not seen
            got = dict.fromkeys(expected, 0) | dict(got)
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], item) for key, item in expected.items())
        )
    if isinstance(expected, set | frozenset):
        return isinstance(got, set | frozenset) and got == expected
    return type(got) is type(expected) and got == expected


def fails_alike(got: Any, known: Any, expected: Any) -> bool:
    """A plot can hold all of a known wrong plot and yet be wrong in another way."""
    if not isinstance(expected, Compound) or isinstance(expected, OneOf):
        return True
    mine, theirs = ([each.name for each in expected.differences(v)] for v in (got, known))
    return mine == theirs


def written(value: Any, digits: int = 12) -> str:
    """A plain value as Python source, the same on every run."""
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if type(value) is int and value.bit_length() > 1000:
        return "<a huge number>"
    if isinstance(value, Compound):
        parts = (f"{name}={written(item, digits)}" for name, item in vars(value).items())
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, dict):
        pairs = (f"{written(key, digits)}: {written(item, digits)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if not isinstance(value, list | tuple | set | frozenset):
        return repr(value)
    items = [written(item, digits) for item in value]
    if isinstance(value, list):
        return f"[{', '.join(items)}]"
    if isinstance(value, tuple):
        return f"({', '.join(items)}{',' if len(items) == 1 else ''})"
    return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
