"""A typed answer is right, wrong, blank or unreadable, and a doubt is never called wrong."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcourse.questions import Criterion, Mistake, Option, choice, number, shown, written
from evalcourse.questions.judging import Outcome, Verdict, judge


def asking(answer, places=2):
    slip = Mistake("halved it", answer / 2, "That is half.")
    return number("?", answer=answer, places=places, solution="!", mistakes=[slip])


SHARE, COUNT, LARGE, NEGATIVE = asking(2 / 3), asking(12, 0), asking(24000, 0), asking(-0.9, 1)
CHOICE = choice(
    "?",
    options=[Option(word, word == "b", f"took {word}", word * 2) for word in "abc"],
    solution="",
)
TYPED = [
    (
        SHARE,
        Outcome.RIGHT,
        "0.67|0.66|.667|0,67|0,667|2/3|4 / 6|67%|66,7 %| +0.67\n|⅔|０.６７|0·67",
    ),
    (SHARE, Outcome.WRONG, "0.7|0.65|0.68|-0.67|3/2|12|0|70%"),
    (SHARE, Outcome.BLANK, "| |\t\xa0"),
    (SHARE, Outcome.UNREADABLE, "67|66.7|0.67%|0.6 or 0.7|2-Mar|2026-02-03|2/3/2026|B|2/0|nan|inf"),
    (SHARE, Outcome.UNREADABLE, f"-|?|0.6.7|0 67|1e0|1½|2²|=2/3|{'6' * 5000}"),
    (asking(0.75), Outcome.WRONG, "0.74|0.76"),
    (asking(0.625), Outcome.RIGHT, "0.62|0.63"),
    (COUNT, Outcome.RIGHT, "12|12.|12.0|12,00|12.000|012|24/2"),
    (COUNT, Outcome.WRONG, "11|12.4|1200|-12"),
    (COUNT, Outcome.UNREADABLE, "12%|twelve|1 2|12 items"),
    (LARGE, Outcome.RIGHT, "24000|24,000|24.000|24 000|24\u202f000|24000.0"),
    (NEGATIVE, Outcome.RIGHT, "-0.9|−0,9|– 0.9|-.9"),
    (NEGATIVE, Outcome.WRONG, "0.9"),
    (NEGATIVE, Outcome.UNREADABLE, "-0.9%"),
    (CHOICE, Outcome.RIGHT, "B|b| (b) |B.|b)|Ｂ"),
    (CHOICE, Outcome.WRONG, "a|C"),
    (CHOICE, Outcome.UNREADABLE, "D|2|A or B|AB|B?"),
    (written("?", solution="!", rubric=[Criterion(1, "Says so.")]), Outcome.UNREADABLE, "Because."),
]


@pytest.mark.parametrize(("variant", "outcome", "answers"), TYPED, ids=range(len(TYPED)))
def test_answers_as_people_type_them(variant, outcome, answers):
    verdicts = {typed: judge(variant, typed) for typed in answers.split("|")}
    assert [typed for typed, verdict in verdicts.items() if verdict.outcome is not outcome] == []
    assert outcome is not Outcome.UNREADABLE or all(each.message for each in verdicts.values())


def test_a_mistake_is_named_in_any_form_and_no_other_wrong_answer_is():
    for typed in ("0.33", "1/3", "33%", "0,34"):
        assert judge(SHARE, typed) == Verdict(Outcome.WRONG, "halved it", "That is half.")
    assert judge(SHARE, "0.35") == Verdict(Outcome.WRONG)
    assert judge(CHOICE, "c") == Verdict(Outcome.WRONG, "took c", "cc")


@given(st.text("0123456789.,/%- ()Bx½", max_size=12) | st.text(max_size=8))
def test_any_text_gets_a_verdict(typed):
    for variant in (SHARE, COUNT, LARGE, CHOICE):
        assert (judge(variant, typed).outcome is Outcome.BLANK) == (not typed.strip())


def test_numbers_are_printed_as_people_round():
    assert [shown(0.625), shown(0.285), shown(-0.001), shown(-2, 0)] == [
        "0.63",
        "0.29",
        "0.00",
        "−2",
    ]
