"""Judge one answer on its visible cases and say what went wrong."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal

from nlpeval.checks.calls import Outcome, changes_arguments, run_cases
from nlpeval.checks.diagnosis import diagnose, leftover_raise
from nlpeval.checks.key import Key
from nlpeval.checks.search.steps import stoppable
from nlpeval.checks.values import written
from nlpeval.checks.wording import evidence as evidence
from nlpeval.checks.wording import shown as shown
from nlpeval.checks.wording import wrapped as wrapped

State = Literal["right", "not attempted", "crashed", "not yet"]
SIGNS = {"right": "✓", "not attempted": "○", "crashed": "!", "not yet": "✗"}
MOST_LINES_SHOWN = 6  # of what the answer printed, so that the advice stays in view
CHANGES_ARGUMENT = (
    "The result is right, but it changes what it was given, which the caller still needs. "
    "Build a new value, and leave the argument as it was."
)


@dataclass(frozen=True)
class Verdict:
    title: str
    state: State
    evidence: str = ""
    mistake: str = ""
    advice: str = ""
    section: str = ""
    behaviour: str = ""  # a digest, which answers share if they give the same results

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


def _unfinished(title: str, function: Any, explain: bool) -> Verdict:
    if explain and (line := leftover_raise(function)):
        advice = f"It reaches {line}. Put a return in that line's place."
        return Verdict(title, "crashed", "It raised NotImplementedError.", "raise-left-in", advice)
    return Verdict(
        title, "not attempted", "Replace `raise NotImplementedError()` with your answer."
    )


def _explained(
    title: str, key: Key, function: Any, edge_cases: bool, outcomes: dict[int, Outcome]
) -> Verdict:
    got, seen, findings = diagnose(key, function, edge_cases, outcomes)
    if printed := got.printed.strip().splitlines():
        if len(printed) > MOST_LINES_SHOWN:
            printed[MOST_LINES_SHOWN:] = ["..."]
        seen += "\nIt printed: " + "\n".join(printed)
    advice = "\n".join(each.advice for each in findings)
    return Verdict(
        title,
        "crashed" if got.error else "not yet",
        seen,
        next((each.name for each in findings if each.name), ""),
        advice,
        next((each.section for each in findings if each.section), ""),
        _behaviour(outcomes),
    )


def judge(key: Key, function: Any, edge_cases: bool = False, explain: bool = True) -> Verdict:
    """Without `explain`, a wrong answer costs no more time than a right one."""
    title = f"{key.name} (edge cases)" if edge_cases else key.name
    if function is None:
        return Verdict(title, "not attempted", f"Run the cell that defines {key.name} first.")
    if not callable(function):
        advice = f"{key.name} is no longer a function. Did another cell use the name for a value?"
        return Verdict(title, "crashed", "", "name-reused", advice)
    part = key.part(edge_cases)
    cases = [key.cases[place] for place in part]
    outcomes = dict(zip(part, run_cases(stoppable(function), cases, key.barred), strict=True))
    if library := next((each.library for each in outcomes.values() if each.library), ""):
        advice = f"It calls {library}. This exercise gives marks only for code that you write."
        return Verdict(title, "not yet", "", "library-call", advice)
    failed = [got for place, got in outcomes.items() if not key.agrees(got, key.expected[place])]
    if not failed:
        if key.keeps_arguments and any(changes_arguments(function, case) for case in cases[:2]):
            return Verdict(title, "not yet", "", "argument-changed", CHANGES_ARGUMENT)
        return Verdict(title, "right")
    if failed[0].error == "NotImplementedError":
        return _unfinished(title, function, explain)
    if not explain:
        return Verdict(title, "crashed" if failed[0].error else "not yet")
    return _explained(title, key, function, edge_cases, outcomes)
