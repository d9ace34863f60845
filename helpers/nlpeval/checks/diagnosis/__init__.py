"""Say why an answer fails its check. Nothing here has any part in whether it passes."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from nlpeval.checks.diagnosis import crashes
from nlpeval.checks.diagnosis.by_hand import findings_by_hand
from nlpeval.checks.diagnosis.experiments import pointed_out, rehearsed
from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.diagnosis.inquiry import MAIN_FIRST, Inquiry
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.exercise_key import Key
from nlpeval.checks.judging.seals import entries_of, entries_off
from nlpeval.checks.judging.verdicts import State, Verdict
from nlpeval.checks.judging.wording import evidence, shown

MOST_CASES_SHOWN = 2
MOST_LINES_SHOWN = 6  # of what the answer printed, so that the advice stays in view
# A fault here, or a senseless reply from a student's process, must not cost the verdict.
# The tests empty this, so that they see such faults.
SURVIVED: tuple[type[Exception], ...] = (Exception,)


def _told(verdict: Verdict, got: Outcome, seen: str, findings: list[Finding]) -> Verdict:
    if printed := got.printed.strip().splitlines():
        if len(printed) > MOST_LINES_SHOWN:
            printed[MOST_LINES_SHOWN:] = ["..."]
        seen += "\nIt printed: " + "\n".join(printed)
    named = [each for each in findings if each.name]
    return replace(
        verdict,
        state=State.CRASHED if got.error else State.WRONG,
        evidence=seen,
        mistake=named[0].name if named else "",
        advice="\n".join(each.advice for each in findings if each.advice),
        section=next((each.section for each in findings if each.section), ""),
        certain=not named or named[0].certain,
        gist=next((each.advice for each in named if each.advice), ""),
        lines=tuple(dict.fromkeys(each.line for each in findings if each.line)),
    )


def _by_hand(verdict: Verdict, key: Key, function: Any) -> Verdict:
    """Says which entries are off without giving the answer away."""
    (got,) = verdict.outcomes.values()
    if got.error:
        where = [run.crash for run in rehearsed(function, [()])[1]]
        return _told(verdict, got, verdict.evidence, [*where, crashes.meaning(got)])
    seal, seen, mine = key.expected[0].value, verdict.evidence, dict(entries_of(got.value))
    off = entries_off(key.name, got.value, seal)
    if wrong := [entry for entry in off if entry and entry in mine and entry in seal]:
        seen += f" Look again at {', '.join(wrong)}."
    findings, unexplained = findings_by_hand(key, got)
    if isinstance(got.value, dict):
        keys = {next(entries_of({k: 0}))[0]: k for k in got.value if isinstance(k, str)}
        right = [keys[entry] for entry in keys if entry not in wrong]
        left = [keys[entry] for entry in unexplained if entry in keys]
        findings += pointed_out(function, "entry_lines", left, right)
    return _told(verdict, got, seen, findings)


def _in_code(verdict: Verdict, key: Key, function: Any, edge_cases: bool) -> Verdict:
    seen = {key.place_in_wide(place): got for place, got in verdict.outcomes.items()}
    inquiry = Inquiry(key, function, seen)
    wide = inquiry.key
    shown_cases: list[tuple[Outcome, str]] = []
    findings: list[Finding] = []
    for account in islice(inquiry.accounts(wide.part(edge_cases)), MOST_CASES_SHOWN):
        number = account.cases[0]
        got, want = inquiry.outcomes[number], wide.expected[number]
        said = evidence(key.name, key.parameters, wide.cases[number], got, want)
        told = {(each.name, each.line) for each in findings}
        news = [each for each in account.findings if (each.name, each.line) not in told]
        if shown_cases and (MAIN_FIRST in account.findings or not any(n.advice for n in news)):
            break
        findings += [Finding("", f"Another case: {said}")] if shown_cases else []
        findings += [f._replace(advice=f.advice.replace("{got}", shown(got.value))) for f in news]
        shown_cases.append((got, said))
    return _told(verdict, *shown_cases[0], findings)


def explained(verdict: Verdict, key: Key, function: Any, edge_cases: bool) -> Verdict:
    """The verdict of a failed case, with all that can be found out about it."""
    with suppress(*SURVIVED):
        if verdict.state is not State.NOT_ATTEMPTED:
            if key.by_hand:
                return _by_hand(verdict, key, function)
            return _in_code(verdict, key, function, edge_cases)
        if findings := pointed_out(function, "leftover_raise"):
            got = Outcome(error="NotImplementedError")
            return _told(verdict, got, "It raised NotImplementedError.", findings)
    return verdict
