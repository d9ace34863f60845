"""Read an exercise's entry in a key file, and look exercises up by name."""

from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.exercise_key import Key, Mistake
from nlpeval.checks.judging.plain import compounds
from nlpeval.checks.keys.unit_files import SUFFIX, NoKey, UnitKey, key_of_exercise, keys_at_hand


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
    known = {field.name for field in fields(Key)}  # an earlier release wrote more
    key = Key(name, **{field: entry[field] for field in known & entry.keys()} | parsed)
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
