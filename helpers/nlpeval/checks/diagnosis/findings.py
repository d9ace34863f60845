"""What the diagnosis and its experiments report. In the grader, these cross between processes."""

from collections.abc import Iterable
from typing import NamedTuple

from nlpeval.checks.judging.calls import Outcome


class Finding(NamedTuple):
    name: str = ""  # the kind of mistake, or empty for a mere pointer
    advice: str = ""
    line: int = 0
    section: str = ""
    certain: bool = True  # or else the result only equals the mistake's


class Run(NamedTuple):
    outcome: Outcome
    crash: Finding = Finding()  # where it stopped
    cause: Finding = Finding()  # what the call that raised shows, if anything


class Repair(NamedTuple):
    pointer: Finding  # empty, if edits in several places would do equally well
    mended: list[int]  # the cases that pass with it


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
