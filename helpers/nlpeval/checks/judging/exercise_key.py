"""What a visible check knows of an exercise: small cases, hints, and how known mistakes look."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nlpeval.checks.judging.calls import Arguments, Outcome, agree
from nlpeval.checks.judging.seals import entries_off
from nlpeval.checks.values import size_of


@dataclass(frozen=True)
class Mistake:
    name: str
    message: str
    section: str
    outcomes: list[Outcome]
    shows_on: frozenset[int] = frozenset()  # the cases on which it is wrong


@dataclass(frozen=True)
class Key:
    name: str
    section: str
    parameters: list[str]
    hints: list[str]
    barred: list[str]
    cases: list[Arguments]
    first_edge_case: int
    expected: list[Outcome]
    mistakes: list[Mistake]
    points: list[float]  # for the main case, then for the edge cases
    keeps_arguments: bool = False
    milestones: Sequence[list[Any]] = ()  # numbers on the way to the result, for each wide case
    # The same key with further cases, which only explain a failure, and where ours are in it.
    wide: "Key | None" = field(default=None, repr=False)
    checked: Sequence[int] = ()

    @property
    def by_hand(self) -> bool:
        return not self.parameters

    def part(self, edge_cases: bool) -> range:
        split = self.first_edge_case
        return range(split, len(self.cases)) if edge_cases else range(split)

    def place_in_wide(self, place: int) -> int:
        return self.checked[place] if self.wide else place

    @cached_property
    def _sizes(self) -> list[int]:
        return [size_of(case) for case in self.cases]

    def smallest_first(self, places: Iterable[int]) -> list[int]:
        return sorted(places, key=lambda place: (self._sizes[place], place))

    def agrees(self, got: Outcome, known: Outcome) -> bool:
        if self.by_hand and not (got.error or known.error):
            return not entries_off(self.name, got.value, known.value)
        return agree(got, known)
