"""Judge one box of an answer page, allowing for what a spreadsheet does to what is typed."""

import re
from calendar import month_abbr
from dataclasses import dataclass

from evalcourse.exams.answer_page import BLANK
from evalcourse.questions.judging import Outcome, Verdict, judge
from evalcourse.questions.variant import Kind, Variant

_MONTHS = {name.lower(): number for number, name in enumerate(month_abbr) if name}
_DATES = [
    re.compile(r"\d{4}-(\d\d)-(\d\d)(?:[ t]00:00(?::00)?)?"),
    re.compile(r"(\d\d?)[/.](\d\d?)[/.](?:20)?\d\d"),
    re.compile(rf"(\d\d?)[-. ]+({'|'.join(_MONTHS)})(?:[- ](?:20)?\d\d)?"),
]
_DAY_NUMBERS = range(40_000, 60_000)  # a date from 2009 to 2064, once its format is lost
_TOOK_FOR_A_DATE = "The spreadsheet took it for a date. Make the cell text, and type it again."


@dataclass(frozen=True)
class Box:
    text: str  # what the student wrote
    verdict: Verdict
    was_a_date: bool = False


def _day_and_month(typed: str) -> list[int]:
    """The smaller first, as which is which depends on the marker's country."""
    found = next(filter(None, (date.fullmatch(typed.lower()) for date in _DATES)), None)
    return sorted(_MONTHS.get(part) or int(part) for part in found.groups()) if found else []


def _from_a_date(question: Variant, typed: str, top: int, bottom: int) -> Box:
    """Excel makes 3 February or 2 March of 2/3. It is read back only where nothing else fits.

    A share is at most 1, so the smaller number is on top, unless a known mistake inverts it.
    Excel also makes the first of a month of 3/26, so a 1 is in doubt.
    """
    is_share = question.places and question.answer is not None and 0 <= question.answer <= 1
    if not is_share or top <= 1 or judge(question, f"{bottom}/{top}").mistake:
        return Box(typed, Verdict(Outcome.UNREADABLE, message=_TOOK_FOR_A_DATE))
    return Box(f"{top}/{bottom}", judge(question, f"{top}/{bottom}"), was_a_date=True)


def judge_box(question: Variant, typed: str) -> Box:
    if typed == BLANK:
        return Box("", Verdict(Outcome.BLANK))
    if question.kind is Kind.NUMBER and (parts := _day_and_month(typed)):
        return _from_a_date(question, typed, *parts)
    verdict = judge(question, re.sub(r"^[=≈~]\s*(?=\S)", "", typed))
    is_day_number = typed.isdecimal() and int(typed) in _DAY_NUMBERS
    if is_day_number and question.places and verdict == Verdict(Outcome.WRONG):
        verdict = Verdict(Outcome.UNREADABLE, message=_TOOK_FOR_A_DATE)
    return Box(typed, verdict)
