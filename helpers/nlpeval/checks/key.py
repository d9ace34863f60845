"""What a visible check knows of an exercise: small cases, hints, and how known mistakes look.

It is one entry of its unit's key file, which key_files.py finds.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from nlpeval.checks.calls import Arguments, Outcome, agree
from nlpeval.checks.key_files import KEYS as KEYS
from nlpeval.checks.key_files import SUFFIX, NoKey, UnitKey, key_of_exercise, keys_at_hand
from nlpeval.checks.seals import entries_off
from nlpeval.checks.values import compounds, size_of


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
    properties: Sequence[str] = ()  # the changes in diagnosis/properties.py that must not matter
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


def _read(literal: str) -> Any:
    # Our own files; literal_eval would refuse nan and inf.
    names = {"__builtins__": {}, "set": set, "nan": float("nan"), "inf": float("inf")}
    return eval(literal, names | compounds())


def _outcome(text: str) -> Outcome:
    if text.startswith("raises "):
        return Outcome(error=text.removeprefix("raises "))
    return Outcome(_read(text))


def _mistake(entry: dict[str, Any], right: list[str], expected: list[Outcome]) -> Mistake:
    """An empty text stands for the right outcome."""
    wrong = {
        n: _outcome(text) for n, text in enumerate(entry["outcomes"]) if text not in ("", right[n])
    }
    outcomes = [wrong.get(place, outcome) for place, outcome in enumerate(expected)]
    return Mistake(entry["name"], entry["message"], entry["section"], outcomes, frozenset(wrong))


def _narrowed(wide: Key, checked: list[int]) -> Key:
    def chosen(items: list[Any]) -> list[Any]:
        return [items[place] for place in checked]

    def shows_on(mistake: Mistake) -> frozenset[int]:
        return frozenset(n for n, place in enumerate(checked) if place in mistake.shows_on)

    return replace(
        wide,
        cases=chosen(wide.cases),
        first_edge_case=sum(place < wide.first_edge_case for place in checked),
        expected=chosen(wide.expected),
        mistakes=[
            replace(each, outcomes=chosen(each.outcomes), shows_on=shows_on(each))
            for each in wide.mistakes
        ],
        wide=wide,
        checked=checked,
    )


def parse_key(name: str, entry: dict[str, Any]) -> Key:
    expected = [_outcome(text) for text in entry["expected"]]
    parsed: dict[str, Any] = {
        "cases": [_read(case) for case in entry["cases"]],
        "expected": expected,
        "milestones": [_read(series) for series in entry.get("milestones", ())],
        "mistakes": [_mistake(each, entry["expected"], expected) for each in entry["mistakes"]],
    }
    key = Key(name, **entry | parsed)
    return _narrowed(key, entry["checked"]) if "checked" in entry else key


def entries() -> dict[str, tuple[str, dict[str, Any]]]:
    """Every exercise that has a key at hand, in order: name -> (unit, its entry)."""
    found: dict[str, tuple[str, dict[str, Any]]] = {}
    for unit_key in keys_at_hand():
        for name, entry in unit_key.exercises.items():
            found.setdefault(name, (unit_key.unit, entry))
    return found


@lru_cache(maxsize=256)
def key_in(unit_key: UnitKey, name: str) -> Key:
    return parse_key(name, unit_key.exercises[name])


def key_for(name: str) -> Key:
    if not (unit_key := key_of_exercise(name)):
        raise NoKey(
            f"The course has no exercise called {name!r}, or its key is missing: keep the file "
            f"ending in {SUFFIX} in one folder with the notebook."
        )
    return key_in(unit_key, name)


def keys_of(unit: str) -> list[Key]:
    unit_keys = [each for each in keys_at_hand() if each.unit == unit]
    return [key_in(each, name) for each in unit_keys for name in each.exercises]
