"""A mark as a marker types it: 2, 1,5, 2/3 or "2 of 3 points"."""

import re

from evalcourse.lms.sheets import number_in


class NotAMark(Exception):
    """The message says why."""


def mark_in(typed: str, points: float) -> float:
    text = re.sub(r"(?i)\s*(points?|pts?)$", "", typed.removeprefix("'"))
    mark, _, most = (each.strip() for each in re.sub(r" (out )?of ", "/", text).partition("/"))
    score = number_in(re.sub(r"^(?=[.,]\d)", "0", mark))
    if text.replace(" ", "") == "1/2":
        raise NotAMark("the mark 1/2 could be a half or 1 of 2; write 0.5 or 1")
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*", text):
        raise NotAMark("the spreadsheet took the mark for a date; type it again")
    if score is None or (most and number_in(most) != points):
        raise NotAMark(f"the mark {typed[:40]!r} is not a number of points")
    if not 0 <= score <= points:
        raise NotAMark(f"the mark {score:g} is not between 0 and {points:g}")
    return abs(score)  # not -0
