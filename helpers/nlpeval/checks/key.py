"""What a visible check knows of an exercise: small cases, hints, and how known mistakes look.

`evalcourse release` writes keys/ from the masters and the catalogue. A key holds no code.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nlpeval.checks.calls import Arguments, Outcome
from nlpeval.checks.seals import entries_off
from nlpeval.checks.values import compounds, same, written

KEYS = Path(__file__).with_name("keys")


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


@cache
def entries() -> dict[str, tuple[str, dict[str, Any]]]:
    """Every exercise of the course, in order: name -> (unit, its entry)."""
    return {
        name: (path.stem, entry)
        for path in sorted(KEYS.glob("*.json"))
        for name, entry in json.loads(path.read_bytes()).items()
    }


@cache
def key_for(name: str) -> Key:
    if name not in entries():
        raise ValueError(f"The course has no exercise called {name!r}.")
    return parse_key(name, entries()[name][1])


def keys_of(unit: str) -> list[Key]:
    return [key_for(name) for name, (its_unit, _) in entries().items() if its_unit == unit]
