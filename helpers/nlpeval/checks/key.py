"""What a visible check knows of an exercise: small cases, hints, and how known mistakes look.

It is one entry of its unit's key file, which key_files.py finds.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from nlpeval.checks.calls import Arguments, Outcome
from nlpeval.checks.key_files import KEYS as KEYS
from nlpeval.checks.key_files import SUFFIX, NoKey, UnitKey, key_of_exercise, keys_at_hand
from nlpeval.checks.seals import entries_off
from nlpeval.checks.values import compounds, same, written


@dataclass(frozen=True)
class Mistake:
    name: str
    message: str
    section: str
    outcomes: list[Outcome]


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

    @property
    def by_hand(self) -> bool:
        return not self.parameters

    def part(self, edge_cases: bool) -> range:
        split = self.first_edge_case
        return range(split, len(self.cases)) if edge_cases else range(split)

    def agrees(self, got: Outcome, known: Outcome) -> bool:
        if got.error or known.error:
            return got.error == known.error
        if self.by_hand:
            return not entries_off(self.name, got.value, known.value)
        return same(got.value, known.value) or written(got.value) == written(known.value)


def _read(literal: str) -> Any:
    # Our own files; literal_eval would refuse nan and inf.
    names = {"__builtins__": {}, "set": set, "nan": float("nan"), "inf": float("inf")}
    return eval(literal, names | compounds())


def _outcomes(entries: list[str]) -> list[Outcome]:
    return [
        Outcome(error=entry.removeprefix("raises "))
        if entry.startswith("raises ")
        else Outcome(_read(entry))
        for entry in entries
    ]


def parse_key(name: str, entry: dict[str, Any]) -> Key:
    parsed: dict[str, Any] = {
        "cases": [_read(case) for case in entry["cases"]],
        "expected": _outcomes(entry["expected"]),
        "mistakes": [
            Mistake(**each | {"outcomes": _outcomes(each["outcomes"])})
            for each in entry["mistakes"]
        ],
    }
    return Key(name, **entry | parsed)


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
