"""What grading one submission yields."""

from dataclasses import dataclass, field
from typing import Self

from nlpeval.checks.judging.verdicts import State, Verdict

HIDDEN_ONLY = "hidden only"  # the behaviour of an answer that passes its visible check


@dataclass
class Check:
    """Why a test lost marks, as grading.json stores it: a check's verdict, or any other error.

    All that the student's code says in it is from the visible run.
    """

    message: str
    mistake: str = ""
    advice: str = ""
    section: str = ""
    attempted: bool = True
    behaviour: str = ""  # a digest, which answers share if they give the same results
    error: str = ""  # these five are as in a Verdict, and an earlier release's record lacks them
    detail: str = ""
    certain: bool = True
    gist: str = ""
    lines: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, verdict: Verdict) -> Self:
        return cls(
            verdict.evidence,
            verdict.mistake,
            verdict.advice,
            verdict.section,
            verdict.state is not State.NOT_ATTEMPTED,
            verdict.behaviour,
            verdict.error,
            verdict.detail,
            verdict.certain,
            verdict.gist,
            list(verdict.lines),
        )


@dataclass
class Result:
    failure: str = ""  # why there is no score
    scores: dict[str, float | None] = field(default_factory=dict)  # None awaits a person
    blank: list[str] = field(default_factory=list)  # answers left as released
    checks: dict[str, Check] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # may show hidden inputs: not for students
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    timed_out: bool = False
    notebook: str = ""
    holds: dict[str, str] = field(default_factory=dict)  # grade id -> why a person should look
    answers: dict[str, str] = field(default_factory=dict)  # grade id -> a digest of its answer
