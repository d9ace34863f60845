"""Read an answer as a person typed it, and judge it against a variant."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from evalcourse.questions.variant import Kind, Variant

LONGEST_ANSWER = 60
_DECIMAL = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)"
_NUMBER = re.compile(rf"([+-]?) ?({_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[,. ][0-9]{3})+")
_LETTER = re.compile(r"\(?([A-Z])[.)]?")
_SIGNS = str.maketrans("−–⁄÷·", "--//.")


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"  # for a person to look at, and never a 0


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    mistake: str = ""  # its name, if the answer is a known mistake
    message: str = ""  # one line of Markdown, which never repeats what was typed


def _is_near(value: float, target: float, variant: Variant) -> bool:
    return abs(value - target) <= variant.tolerance + 1e-9


def _judge_number(variant: Variant, answer: float, typed: str) -> Verdict:
    is_count = not variant.places
    if abs(answer) >= 1000 and _THOUSANDS.fullmatch(typed):
        typed = re.sub("[,. ]", "", typed)
    found = _NUMBER.fullmatch(typed)
    if not found or (is_count and found[4]):
        example = "a whole number, such as 12" if is_count else "one number, such as 0.25 or 1/4"
        return Verdict(Outcome.UNREADABLE, message=f"Type {example}.")
    sign, top, bottom, percent = (part.replace(",", ".") for part in found.groups(""))
    if bottom and not float(bottom):
        return Verdict(Outcome.UNREADABLE, message="A fraction cannot have 0 at the bottom.")
    value = float(sign + top) / float(bottom or 1) / (100 if percent else 1)
    if _is_near(value, answer, variant):
        return Verdict(Outcome.RIGHT)
    for mistake in variant.mistakes:
        if _is_near(value, mistake.value, variant):
            return Verdict(Outcome.WRONG, mistake.name, mistake.message)
    if percent and _is_near(value * 100, answer, variant):
        return Verdict(Outcome.UNREADABLE, message="With a % sign, that is 100 times smaller.")
    may_be_percent = not (is_count or percent) and abs(answer) <= 1 < abs(value)
    if may_be_percent and _is_near(value / 100, answer, variant):
        return Verdict(Outcome.UNREADABLE, message="If that is a percentage, add the % sign.")
    return Verdict(Outcome.WRONG)


def _judge_choice(variant: Variant, typed: str) -> Verdict:
    found = _LETTER.fullmatch(typed.upper())
    for choice in variant.choices:
        if found and found[1] == choice.letter:
            outcome = Outcome.RIGHT if choice.right else Outcome.WRONG
            return Verdict(outcome, choice.mistake, choice.reason)
    last = variant.choices[-1].letter
    return Verdict(Outcome.UNREADABLE, message=f"Type one letter from A to {last}.")


def judge(variant: Variant, typed: str) -> Verdict:
    """Takes `0.67`, `0,67`, `2/3`, `67%` and `b`. A written answer is left to a person."""
    typed = " ".join(typed.split())
    if not typed:
        return Verdict(Outcome.BLANK)
    if variant.kind is Kind.WRITTEN:
        return Verdict(Outcome.UNREADABLE, message="A person marks a written answer.")
    # Wide digits and ¾ become plain ones, but 1½ must not become 11/2, nor 2² become 22.
    if len(typed) == 1 or not any(unicodedata.category(each) == "No" for each in typed):
        typed = unicodedata.normalize("NFKC", typed)
    if len(typed) > LONGEST_ANSWER:
        return Verdict(Outcome.UNREADABLE, message="That is too long to be an answer.")
    if variant.answer is None:
        return _judge_choice(variant, typed)
    return _judge_number(variant, variant.answer, typed.translate(_SIGNS))
