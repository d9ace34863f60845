"""Judge one answer on its visible cases and say what went wrong."""

import textwrap
from dataclasses import dataclass
from typing import Any, Literal

from nlpeval.checks.calls import Arguments, Outcome, run_cases
from nlpeval.checks.key import Key, Mistake
from nlpeval.checks.laid_out import holds_compound, laid_out
from nlpeval.checks.seals import entries_off, is_close, sealed
from nlpeval.checks.values import Compound, Other, fails_alike, is_number, same, written

State = Literal["right", "not attempted", "crashed", "not yet"]
SIGNS = {"right": "✓", "not attempted": "○", "crashed": "!", "not yet": "✗"}
KINDS = {
    int: "a number",
    float: "a number",
    bool: "True or False",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    dict: "a dict",
    set: "a set",
}
CRASHES = {
    "ZeroDivisionError": (
        "zero-division",
        "A denominator is 0 here. See what the docstring asks for then.",
    ),
    "NameError": (
        "unknown-name",
        "Check that name's spelling, and that it is defined or imported.",
    ),
    "UnboundLocalError": (
        "no-starting-value",
        "Give that variable a value before the loop or `if`.",
    ),
}
PERCENT = "percent", "That is a percentage. Give the fraction itself, from 0 to 1."
LONGEST_VALUE = 300
MOST_DIFFERENCES = 4


@dataclass(frozen=True)
class Verdict:
    title: str
    state: State
    evidence: str = ""
    mistake: str = ""
    advice: str = ""
    section: str = ""

    def __str__(self) -> str:
        lines = [*self.evidence.splitlines(), *self.advice.splitlines()]
        if self.section:
            lines.append(f'In the lesson: "{self.section}".')
        return "\n".join([f"{SIGNS[self.state]} {self.title}: {self.state}", *map(wrapped, lines)])


def wrapped(line: str, indent: str = "  ") -> str:
    """JupyterLab would break a long line in the middle of a word."""
    return textwrap.fill(
        line, 90, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False
    )


def shown(value: Any, digits: int = 4) -> str:
    text = written(value, digits)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."


def evidence(name: str, parameters: list[str], case: Arguments, got: Outcome, want: Outcome) -> str:
    if holds_compound(case, want):
        return laid_out(name, parameters, case, got, want)
    names = [f"{parameter}=" for parameter in parameters] + [""] * len(case)
    call = f"{name}({', '.join(n + shown(value) for n, value in zip(names, case, strict=False))})"
    digits = 4 if shown(got.value) != shown(want.value) else 10
    did = (
        f"raised {got.error} ({got.detail})"
        if got.error
        else f"returned {shown(got.value, digits)}"
    )
    wanted = f"it to raise {want.error}" if want.error else shown(want.value, digits)
    return f"{call} {did}; expected {wanted}."


def _by_hand_evidence(key: Key, got: Outcome) -> str:
    """Says which entries are off without giving the answer away."""
    if got.error:
        return f"{key.name}() raised {got.error} ({got.detail})."
    seal = key.expected[0].value
    said = f"{key.name}() returned {shown(got.value)}."
    if "" in seal:
        return said
    if sealed(key.name, got.value).keys() != seal.keys():
        return f"{said} It does not have the entries that the docstring asks for."
    return f"{said} Look again at {', '.join(entries_off(key.name, got.value, seal))}."


def _holds_percentages(key: Key, value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    shares = {k: v / 100 if is_number(v) and 1 < v <= 100 else v for k, v in value.items()}
    off = (set(entries_off(key.name, each, key.expected[0].value)) for each in (value, shares))
    return not set.intersection(*off)


def _slip(key: Key, got: Outcome, want: Outcome) -> tuple[str, str]:
    """Mistakes that any exercise can hold, as (name, advice)."""
    value = got.value
    if got.error in CRASHES:
        return CRASHES[got.error]
    if isinstance(value, Other) and value.kind == want.error:
        return "returns-the-error", f"Write `raise {want.error}(...)`, not `return`."
    if got.error or want.error:
        return "", ""
    if value is None and got.printed:
        return "prints-instead", "It prints the answer. Use return, so that the caller gets it."
    if value is None:
        return "no-return", "It returned nothing. Does every path end in a return?"
    if isinstance(want.value, Compound):
        differences = list(want.value.differences(value))[:MOST_DIFFERENCES]
        return differences[0].name, "\n".join(each.advice for each in differences)
    if isinstance(value, Compound):
        value = value.as_list()
    if key.by_hand:
        if _holds_percentages(key, value):
            return PERCENT
        advice = "That is close. Check your counts, and round only at the end: 2/3 is 0.67."
        return ("nearly", advice) if is_close(key.name, value, want.value) else ("", "")
    kind = KINDS.get(type(want.value))
    got_kind = "a dict" if isinstance(value, dict) else KINDS.get(type(value))
    if kind and got_kind != kind and {kind, got_kind} != {"a list", "a tuple"}:
        return "wrong-type", f"The answer should be {kind}."
    if is_number(value) and is_number(want.value):
        if value != value:
            return "nan", "nan comes from 0/0 in NumPy. See what the docstring asks for then."
        if same(value, want.value * 100):
            return PERCENT
        if value and any(value == round(want.value, places) for places in range(2, 7)):
            return "rounded", "That is rounded. Return the exact value; round only to print."
    return "", ""


def _known_mistake(key: Key, part: range, outcomes: dict[int, Outcome]) -> Mistake | None:
    """The mistake that explains every case, or else the only one that explains this part's."""

    def explains(mistake: Mistake, places: Any) -> bool:
        triples = [(outcomes[p], mistake.outcomes[p], key.expected[p]) for p in places]
        return all(
            key.agrees(got, known) and fails_alike(got.value, known.value, want.value)
            for got, known, want in triples
        )

    suspects = [mistake for mistake in key.mistakes if explains(mistake, part)]
    certain = [mistake for mistake in suspects if explains(mistake, outcomes)]
    return next(iter(certain or (suspects if len(suspects) == 1 else [])), None)


def judge(key: Key, function: Any, edge_cases: bool = False) -> Verdict:
    title = f"{key.name} (edge cases)" if edge_cases else key.name
    if function is None:
        return Verdict(title, "not attempted", f"Run the cell that defines {key.name} first.")
    if not callable(function):
        advice = f"{key.name} is no longer a function. Did another cell use the name for a value?"
        return Verdict(title, "crashed", "", "name-reused", advice)

    def run(places: range) -> dict[int, Outcome]:
        cases = [key.cases[place] for place in places]
        return dict(zip(places, run_cases(function, cases, key.barred), strict=True))

    part = key.part(edge_cases)
    outcomes = run(part)
    if library := next((each.library for each in outcomes.values() if each.library), ""):
        advice = f"It calls {library}. This exercise gives marks only for code that you write."
        return Verdict(title, "not yet", "", "library-call", advice)
    failed = [place for place in part if not key.agrees(outcomes[place], key.expected[place])]
    if not failed:
        return Verdict(title, "right")
    got, want = outcomes[failed[0]], key.expected[failed[0]]
    if got.error == "NotImplementedError":
        return Verdict(
            title, "not attempted", "Replace `raise NotImplementedError()` with your answer."
        )
    if key.by_hand:
        seen = _by_hand_evidence(key, got)
    else:
        seen = evidence(key.name, key.parameters, key.cases[failed[0]], got, want)
    if got.printed.strip():
        seen += f"\nIt printed: {got.printed.strip()}"
    state: State = "crashed" if got.error else "not yet"
    if known := _known_mistake(key, part, outcomes | run(key.part(not edge_cases))):
        advice = known.message.replace("{got}", shown(got.value))
        return Verdict(title, state, seen, known.name, advice, known.section)
    slip, advice = _slip(key, got, want)
    return Verdict(
        title, state, seen, slip, advice or f'Stuck? Run hint("{key.name}") in a new cell.'
    )
