"""Compare a result with the expected one entry by entry, for what is wrong besides its numbers."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding, listed, sentence
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.plots import Plot
from nlpeval.checks.tables import Table
from nlpeval.checks.values import Compound, Other, is_number, leaves, same, written

KINDS = {
    int: "a number",
    float: "a number",
    bool: "True or False",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    dict: "a dict",
    Counter: "a dict",
    set: "a set",
    frozenset: "a set",
}
MOST_DIFFERENCES = 4
PERCENT = "percent", "That is a percentage. Give the fraction itself, from 0 to 1."
ROUNDED = "rounded", "That is rounded. Return the exact value; round only to print."
PRINTS = Finding("prints-instead", "It prints, but returns nothing. Use return for the answer.")
NO_RETURN = Finding("no-return", "It returned nothing. A function gives back only what it returns.")


def kind_of(value: Any) -> str:
    return f"a {value.kind}" if isinstance(value, Other) else KINDS.get(type(value), "None")


def keys_listed(keys: list[Any]) -> str:
    return listed(written(key)[:40] for key in keys[:6])


def _differences(got: Any, want: Any, where: str) -> Iterator[Finding]:
    if same(got, want) or want is None:
        return
    if isinstance(got, Compound):
        got = got.as_list()
    mine, wanted = kind_of(got), kind_of(want)
    inside = "" if where == "the answer" else f" of {where}"
    if mine != wanted and {mine, wanted} != {"a list", "a tuple"}:
        yield Finding("wrong-type", sentence(f"{where} should be {wanted}, not {mine}."))
    elif isinstance(want, dict):
        missing, extra = [k for k in want if k not in got], [k for k in got if k not in want]
        if missing and extra:
            advice = f"has {keys_listed(extra)} where it needs {keys_listed(missing)}"
            yield Finding("wrong-keys", sentence(f"{where} {advice}. Keys must match exactly."))
        elif extra:
            advice = f"{where} has a key that was not asked for: {keys_listed(extra)}."
            yield Finding("extra-key", sentence(advice))
        elif missing and not isinstance(got, Counter):
            yield Finding("missing-key", sentence(f"{where} has no {keys_listed(missing)}."))
        for key in (key for key in want if key in got):
            yield from _differences(got[key], want[key], f"the value for {written(key)}{inside}")
    elif isinstance(want, list | tuple):
        if len(got) == len(want) > 2 and sorted(map(written, got)) == sorted(map(written, want)):
            yield Finding("", sentence(f"{where} has the right items in another order."))
            return
        if isinstance(want, tuple) and len(got) != len(want):
            yield Finding("wrong-length", sentence(f"{where} should hold {len(want)} values."))
            return
        for place, pair in enumerate(zip(got, want, strict=False), 1):
            yield from _differences(*pair, f"item {place}{inside}")


def differences(got: Outcome, want: Outcome) -> list[Finding]:
    """Each is a plain fact about this one case. A kind of difference is told once."""
    if got.value is None and not isinstance(want.value, Plot):
        return [PRINTS if got.printed else NO_RETURN]
    if isinstance(want.value, Compound):
        found = islice(want.value.differences(got.value), MOST_DIFFERENCES)
        return [Finding(each.name, each.advice) for each in found if each.advice]
    first: dict[str, Finding] = {}
    for finding in _differences(got.value, want.value, "the answer"):
        first.setdefault(finding.name, finding)
    return list(first.values())[:MOST_DIFFERENCES]


def rescaled(mine: list[Any], right: list[Any]) -> list[Finding]:
    """Whether results are the right ones as percentages or rounded, case after case."""
    got, wanted = dict(leaves(mine)), dict(leaves(right))
    pairs = [(got.get(path), want) for path, want in wanted.items() if is_number(want)]
    for scale, places in product((1, 100), (12, *range(1, 7))):
        alike = all(same(number, round(scale * want, places)) for number, want in pairs)
        if alike and len({want for number, want in pairs if not same(number, want)}) > 3:
            return [Finding(*PERCENT if scale == 100 else ROUNDED)]
    return []


def entries(value: Any) -> dict[Any, Any]:
    """A dict's values by key, or a table's by column."""
    if isinstance(value, Table):
        return {name: [row[at] for row in value.rows] for at, name in enumerate(value.columns)}
    return value if isinstance(value, dict) else {}
