"""A verdict with its explanation. The diagnosis is loaded only once an answer has failed."""

from typing import Any

from nlpeval.checks.judging.exercise_key import Key
from nlpeval.checks.judging.verdicts import Verdict, bare_verdict


def judge(key: Key, function: Any, edge_cases: bool = False, explain: bool = True) -> Verdict:
    """Without `explain`, a wrong answer costs no more time than a right one."""
    verdict = bare_verdict(key, function, edge_cases)
    if not (explain and verdict.outcomes):
        return verdict
    from nlpeval.checks.diagnosis import explained

    return explained(verdict, key, function, edge_cases)
