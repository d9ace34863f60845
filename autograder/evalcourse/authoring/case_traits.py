"""The sizes and kinds of value in a test's cases, which its visible check must have too.

Mutants stand in only for slips in the solution's own code. An answer of another design, with three
colours for its bars or a rounded baseline, is caught only by cases that are like the hidden ones.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from evalcourse.authoring.draws import Draw, Draws
from nlpeval.checks.plots import Plot
from nlpeval.checks.tables import Table
from nlpeval.checks.values import is_number, leaves, size_of, written

NUMBERS: dict[str, Callable[[float], bool]] = {
    "a negative number": lambda number: number < 0,
    "a zero": lambda number: number == 0,
    "a number with 2 decimal places or more": lambda number: abs(round(number, 1) - number) > 1e-6,
    "a number with 4 decimal places or more": lambda number: abs(round(number, 3) - number) > 1e-6,
}
TEXTS = {
    "an empty text": r"\A\Z",
    "a capital letter": r"[A-Z]",
    "a space inside a text": r"\S\s+\S",
    "a space at the end of a text": r"\A\s|\s\Z",
    "a punctuation mark": r"[^\w\s]",
    "a character beyond ASCII": r"[^\x00-\x7f]",
}


class Trait(NamedTuple):
    """Something that one case has, such as a zero in `scores`."""

    place: str
    kind: str


def _kinds(value: Any) -> Iterator[str]:
    """Of its data: a table's headings and a plot's labels do not count."""
    data = value.rows if isinstance(value, Table) else value
    for _, leaf in leaves(value.strokes if isinstance(value, Plot) else data):
        if leaf is None or leaf != leaf:
            yield "a missing value"
        elif is_number(leaf):
            yield from (kind for kind, test in NUMBERS.items() if test(leaf))
        elif isinstance(leaf, str):
            yield from (kind for kind, pattern in TEXTS.items() if re.search(pattern, leaf))


def _collections(place: str, value: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each list, set, dict's values or table's column in the value."""
    if isinstance(value, Table):
        yield from ((place, [row[n] for row in value.rows]) for n in range(len(value.columns)))
    elif isinstance(value, list | tuple | set | frozenset | dict):
        items = list(value.values() if isinstance(value, dict) else value)
        yield place, items
        for item in items:
            yield from _collections(f"an item of {place}", item)


def _repeats(items: list[Any]) -> Iterator[str]:
    for kind, some in [
        ("a number twice", [item for item in items if is_number(item)]),
        ("an item twice", [item for item in items if not is_number(item)]),
    ]:
        if len(set(map(written, some))) < len(some):
            yield kind


class Span:
    """What these cases have between them."""

    def __init__(self, draws: Iterable[Draw], parameters: Sequence[str]) -> None:
        self.traits: set[Trait] = set()
        self.sizes: dict[str, set[int]] = defaultdict(set)
        for draw in draws:
            if draw.want.error:
                self.traits.add(Trait("the result", f"a {draw.want.error}"))
            else:
                result = draw.want.value
                self.traits |= {Trait("the result", kind) for kind in _kinds(result)}
            for place, value in zip(parameters, draw.case, strict=False):
                self.traits |= {Trait(place, kind) for kind in _kinds(value)}
                for inner, items in _collections(place, value):
                    self.sizes[inner].add(len(items))
                    self.traits |= {Trait(inner, kind) for kind in _repeats(items)}

    def beyond(self, other: "Span") -> set[Trait]:
        """What these cases have and the others lack."""
        lacking = self.traits - other.traits
        for place, sizes in self.sizes.items():
            theirs, least, most = other.sizes.get(place, ()), min(sizes), max(sizes)
            if not any(size >= most for size in theirs):
                lacking.add(Trait(place, f"a length of {most} or more"))
            if not any(size <= least for size in theirs):
                lacking.add(Trait(place, f"a length of {least} or less"))
        return lacking


def spanning(
    draws: Draws, checked: list[Draw], parameters: Sequence[str], usable: Callable[[Draw], bool]
) -> list[Draw]:
    """A few small draws that give the checked cases what only the hidden ones have."""
    hidden = Span(draws.hidden, parameters)
    lacking, chosen = hidden.beyond(Span(checked, parameters)), []
    for source in (draws.spare, draws.reserve):
        offers, offered = [], set()
        for draw in source if lacking else ():
            if (gives := lacking - hidden.beyond(Span([draw], parameters))) and usable(draw):
                offers.append((gives, draw))
                offered |= gives
            if source is draws.reserve and offered == lacking:
                break
        while lacking & offered:
            gives, draw = max(offers, key=lambda o: (len(o[0] & lacking), -size_of(o[1].case)))
            chosen.append(draw)
            lacking -= gives
    return chosen
