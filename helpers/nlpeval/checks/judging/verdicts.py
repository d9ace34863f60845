"""Judge one answer on its visible cases. Why it fails is for diagnosis/ to say."""

from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from typing import Any

from nlpeval.checks.judging.calls import Outcome, changes_arguments, is_here, run_cases
from nlpeval.checks.judging.exercise_key import Key
from nlpeval.checks.judging.steps import ENDLESS, stoppable
from nlpeval.checks.judging.wording import crash_of, evidence, shown, wrapped
from nlpeval.checks.values import written


class State(StrEnum):
    RIGHT = "right"
    NOT_ATTEMPTED = "not attempted"
    CRASHED = "crashed"
    WRONG = "not yet"


SIGNS = {State.RIGHT: "✓", State.NOT_ATTEMPTED: "○", State.CRASHED: "!", State.WRONG: "✗"}
PATIENCE = 5  # seconds, for one call on one small case
CHANGES_ARGUMENT = (
    "The result is right, but it changes what it was given, which the caller still needs. "
    "Build a new value, and leave the argument as it was."
)
VARIES = "The same call gave two different results. Make every random draw depend on the seed."


@dataclass(frozen=True)
class Verdict:
    """`evidence`, `advice` and `gist` are for people. Code reads the other fields."""

    title: str
    state: State
    evidence: str = ""
    mistake: str = ""  # the name of the kind of mistake, if one is known
    advice: str = ""
    section: str = ""
    behaviour: str = ""  # a digest, which answers share if they give the same results
    error: str = ""  # the built-in class of the first exception that a failing case raised
    detail: str = ""  # that exception's message
    certain: bool = True  # or else the results only resemble the mistake's
    gist: str = ""  # the advice about the mistake, without any lines
    lines: tuple[int, ...] = ()  # those that the advice names
    outcomes: dict[int, Outcome] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        lines = [*self.evidence.splitlines(), *self.advice.splitlines()]
        if self.behaviour and not self.advice:
            lines.append(f'Stuck? Run hint("{self.title.split()[0]}") in a new cell.')
        if self.section:
            lines.append(f'In the lesson: "{self.section}".')
        return "\n".join([f"{SIGNS[self.state]} {self.title}: {self.state}", *map(wrapped, lines)])


def _behaviour(outcomes: dict[int, Outcome]) -> str:
    results = [each.error or written(each.value, 6) for each in outcomes.values()]
    return sha256(ascii(results).encode()).hexdigest()[:12]


def _evidence(key: Key, place: int, got: Outcome) -> str:
    if key.by_hand:  # the expected value is the answer itself
        return f"{key.name}() {crash_of(got) if got.error else f'returned {shown(got.value)}'}."
    return evidence(key.name, key.parameters, key.cases[place], got, key.expected[place])


def bare_verdict(key: Key, function: Any, edge_cases: bool = False) -> Verdict:
    """If a case fails, the verdict keeps the outcome of each, by its place in the key."""
    title = f"{key.name} (edge cases)" if edge_cases else key.name
    if function is None:
        return Verdict(title, State.NOT_ATTEMPTED, f"Run the cell that defines {key.name} first.")
    if not callable(function):
        advice = f"{key.name} is no longer a function. Did another cell use the name for a value?"
        return Verdict(title, State.CRASHED, "", "name-reused", advice)
    part = key.part(edge_cases)
    cases = [key.cases[place] for place in part]
    guarded = stoppable(function, PATIENCE) if is_here(function) else function
    outcomes = {}
    for place, got in zip(part, run_cases(guarded, cases, key.barred), strict=True):
        outcomes[place] = got
        if got.error == ENDLESS != key.expected[place].error:  # the later cases were not tried
            break
    if library := next((each.library for each in outcomes.values() if each.library), ""):
        advice = f"It calls {library}. This exercise gives marks only for code that you write."
        return Verdict(title, State.WRONG, "", "library-call", advice)
    wrong = [place for place, got in outcomes.items() if not key.agrees(got, key.expected[place])]
    failed = [outcomes[place] for place in wrong]
    if not failed:
        if key.keeps_arguments and any(changes_arguments(function, case) for case in cases[:2]):
            return Verdict(title, State.WRONG, "", "argument-changed", CHANGES_ARGUMENT)
        estimates = [place for place in part if getattr(key.expected[place].value, "within", 0)]
        again = (run_cases(guarded, [key.cases[place]], [])[0] for place in estimates)
        if not all(map(key.agrees, again, (outcomes[place] for place in estimates))):
            return Verdict(title, State.WRONG, "", "seed-ignored", VARIES)
        return Verdict(title, State.RIGHT)
    if failed[0].error == "NotImplementedError":
        said = "Replace `raise NotImplementedError()` with your answer."
        return Verdict(title, State.NOT_ATTEMPTED, said, outcomes=outcomes)
    crash = next((got for got in failed if got.error), Outcome())
    return Verdict(
        title,
        State.CRASHED if failed[0].error else State.WRONG,
        _evidence(key, wrong[0], failed[0]),
        behaviour=_behaviour(outcomes),
        error=crash.error,
        detail=crash.detail,
        outcomes=outcomes,
    )
