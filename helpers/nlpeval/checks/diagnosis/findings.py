"""What the diagnosis and its experiments report. In the grader, these cross between processes."""

from collections.abc import Iterable
from enum import StrEnum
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


class Change(StrEnum):
    """The kinds of edit, from the one that tells most about a fault's place."""

    SLIP = "slip"  # in the code's structure: an indentation, a missing `set`
    CHOICE = "choice"  # of an operator, a variable or a constant
    LOOSE = "loose"  # a swap, or a term added or dropped: often another line would do as well
    VALUE = "value"  # a right number is put in


class Repair(NamedTuple):
    pointer: Finding  # empty, if edits in several places would do equally well
    change: Change
    mended: list[int]  # the cases that pass with it


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
