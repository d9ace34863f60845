"""Ask for experiments on a function. A reply from a student's process is read, never trusted."""

from typing import Any

from nlpeval.checks.diagnosis.findings import Finding, Repair, Run
from nlpeval.checks.diagnosis.search import examine
from nlpeval.checks.judging.calls import MOST_PRINTED, Arguments, Outcome
from nlpeval.checks.judging.plain import plain

MOST = 3


def _finding(name: Any, advice: Any, line: Any, *_: Any) -> Finding:
    return Finding(str(name)[:40], str(advice)[:MOST_PRINTED], int(line))


def pointed_out(function: Any, task: str, *data: Any) -> list[Finding]:
    return [_finding(*each) for each in examine(function, task, *data)[:MOST]]


def rehearsed(function: Any, cases: list[Arguments]) -> tuple[list[str], list[Run]]:
    state, runs = examine(function, "rehearsal", cases) or ([], [])
    read = []
    for (value, *texts), crash, cause in runs:
        got = Outcome(plain(value), *(str(text)[:MOST_PRINTED] for text in texts))
        read.append(Run(got, _finding(*crash), _finding(*cause)))
    return [str(name)[:40] for name in state[:MOST]], read


def repaired(function: Any, needed: list[Any], spare: list[Any], thorough: bool) -> Repair | None:
    for pointer, mended in examine(function, "repair", needed, spare, thorough):
        return Repair(_finding(*pointer), list(map(int, mended)))
    return None
