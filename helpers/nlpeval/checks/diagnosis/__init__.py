"""Say why an answer fails its check. Nothing here has any part in whether it passes."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis import crashes, shapes
from nlpeval.checks.diagnosis.by_hand import findings_by_hand
from nlpeval.checks.diagnosis.findings import POSSIBLY, Finding
from nlpeval.checks.diagnosis.inquiry import MAIN_FIRST, Inquiry, texts, worked_out
from nlpeval.checks.diagnosis.search import examine
from nlpeval.checks.judging.calls import Outcome, agree
from nlpeval.checks.judging.exercise_key import Key
from nlpeval.checks.judging.seals import entries_of, entries_off
from nlpeval.checks.judging.verdicts import State, Verdict
from nlpeval.checks.judging.wording import evidence, shown

MOST_CASES_SHOWN = 2
MOST_LINES_SHOWN = 6  # of what the answer printed, so that the advice stays in view


class Diagnosis(NamedTuple):
    got: Outcome  # on the case that the evidence shows
    evidence: str
    findings: list[Finding]


def leftover_raise(function: Any) -> str:
    with suppress(Exception):
        return "".join(texts([examine(function, "leftover_raise")]))
    return ""


def _by_hand(key: Key, function: Any, got: Outcome) -> Diagnosis:
    """Says which entries are off without giving the answer away."""
    if got.error:
        line = ""
        with suppress(Exception):
            line = texts(examine(function, "rehearsal", [()])[1])[0]
        finding = crashes.explained(got, key.expected[0], line if line.startswith("line") else "")
        return Diagnosis(got, f"{key.name}() raised {got.error} ({got.detail}).", [finding])
    seal, said = key.expected[0].value, f"{key.name}() returned {shown(got.value)}."
    mine = dict(entries_of(got.value))
    if wrong := [
        e for e in entries_off(key.name, got.value, seal) if e and e in mine and e in seal
    ]:
        said += f" Look again at {', '.join(wrong)}."
    findings, unexplained = findings_by_hand(key, got)
    if isinstance(got.value, dict) and unexplained:
        keys = {next(entries_of({k: 0}))[0]: k for k in got.value if isinstance(k, str)}
        right = [keys[entry] for entry in keys if entry not in wrong]
        if where := worked_out(function, [keys[e] for e in unexplained if e in keys], right):
            findings.append(Finding("", where))
    return Diagnosis(got, said, findings)


def diagnose(key: Key, function: Any, edge_cases: bool, seen: dict[int, Outcome]) -> Diagnosis:
    """`seen` has the outcomes of the part's cases, of which at least one is wrong."""
    if key.by_hand:
        return _by_hand(key, function, seen[min(seen)])
    wide, outcomes = key.wide or key, {key.place_in_wide(n): got for n, got in seen.items()}
    part, findings = wide.part(edge_cases), []
    # The reply of a student's process can be anything, and must not cost the plain evidence.
    with suppress(Exception):
        inquiry = Inquiry(wide, function, outcomes)
        outcomes, findings = inquiry.outcomes, inquiry.findings
        inquiry.run(part)
    wrong = (n for n in part if n in outcomes and not agree(outcomes[n], wide.expected[n]))
    failing = wide.smallest_first(wrong)
    findings = [each for each in findings if each.advice and each.cases.intersection(failing)]
    findings = [each for each in findings if each.advice != MAIN_FIRST.advice] or findings[:1]
    if not findings:
        got, want = outcomes[failing[0]], wide.expected[failing[0]]
        errs = got.error or want.error
        found = [crashes.explained(got, want, "")] if errs else shapes.differences(got, want)
        findings = [each.about(failing) for each in found if each.advice]

    def about(number: int) -> str:
        case, want = wide.cases[number], wide.expected[number]
        return evidence(key.name, key.parameters, case, outcomes[number], want)

    cases = [next(n for n in failing if not findings or n in findings[0].cases)]
    told = []
    for finding in findings:
        lead = ""
        if cases[-1] not in finding.cases:
            if len(cases) == MOST_CASES_SHOWN:
                break
            cases.append(next(number for number in failing if number in finding.cases))
            lead = f"Another case: {about(cases[-1])}\n"
        advice = lead + finding.advice.replace("{got}", shown(outcomes[cases[-1]].value))
        told.append(Finding(finding.name, advice, finding.cases, finding.section))
    return Diagnosis(outcomes[cases[0]], about(cases[0]), told)


def explained(verdict: Verdict, key: Key, function: Any, edge_cases: bool) -> Verdict:
    if verdict.state is State.NOT_ATTEMPTED:
        if not (line := leftover_raise(function)):
            return verdict
        advice = f"It reaches {line}. Put a return in that line's place."
        seen = "It raised NotImplementedError."
        return Verdict(verdict.title, State.CRASHED, seen, "raise-left-in", advice)
    got, seen, findings = diagnose(key, function, edge_cases, verdict.outcomes)
    if printed := got.printed.strip().splitlines():
        if len(printed) > MOST_LINES_SHOWN:
            printed[MOST_LINES_SHOWN:] = ["..."]
        seen += "\nIt printed: " + "\n".join(printed)
    named = next((each for each in findings if each.name), Finding("", ""))
    advice = "\n".join(each.advice for each in findings)
    return replace(
        verdict,
        state=State.CRASHED if got.error else State.WRONG,
        evidence=seen,
        mistake=named.name,
        advice=advice,
        section=next((each.section for each in findings if each.section), ""),
        certain=not named.advice.startswith(POSSIBLY),
        gist=re.sub(r"^It stopped at line .*?`\. ", "", named.advice.removeprefix(POSSIBLY)),
        lines=tuple(map(int, re.findall(r"\b[Ll]ines? (\d+)", advice))),
    )
