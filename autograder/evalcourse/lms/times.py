"""Times as an LMS writes them for people: "Friday, 12 February 2027, 4:30 PM"."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk hu ro el tr ru uk ca eu id he ar"
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?)[:._h]?(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"\s*(?:(?P<half>[ap])\.? ?m\b\.?|uhr|h)?\s*$"
)
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,3}(\d\d?)\D{1,3}(\d\d?)(?!\d)")
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")  # unlike 1/2/2027, always day first


@cache
def _months(languages: str) -> dict[str, set[int]]:
    months = defaultdict(set)
    for language in languages.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[name.casefold().rstrip(".").split()[-1]].add(number)
    return dict(months)


def _day_in(text: str) -> tuple[int, int, int] | None:
    if found := _YEAR_FIRST.search(text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := _DOTTED.search(text):
        return int(found[3]), int(found[2]), int(found[1])
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    words = re.findall(r"[^\W\d]{3,}", text)
    for languages in ("en", LANGUAGES):
        named = [_months(languages)[word] for word in words if word in _months(languages)]
        # A weekday may look like a month, as Spanish "mar." does, but it comes first.
        if len(numbers) == 2 and numbers[1] > 1900 and named and len(named[-1]) == 1:
            weekday_only = languages == "en" and words[-1] not in _months("en")
            if not weekday_only:
                return numbers[1], min(named[-1]), numbers[0]
    return None


def time_in(text: str) -> datetime | None:
    """None unless there is exactly one way to read it."""
    text = " ".join(text[:200].casefold().split())
    clock = _CLOCK.search(text)
    day = _day_in(text[: clock.start()]) if clock else None
    if not clock or not day or re.search("[午오]", text):  # morning or afternoon, before the hour
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    try:
        return datetime(*day, hour, int(clock["minute"]), int(clock["second"] or 0))
    except ValueError:
        return None
