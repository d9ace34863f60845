"""Pick the questions that fit the minutes and cover the most objectives."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import get_close_matches
from random import Random

from evalcourse.errors import CourseError
from evalcourse.questions.bank import Question
from evalcourse.questions.drawing import draw
from evalcourse.questions.variant import Kind, Skill

MOST_QUESTIONS = 60  # so many boxes fit on the answer page
MINUTES_FOR_EACH_WRITTEN, MOST_WRITTEN = 30, 2


def unit_of(question: Question) -> str:
    return question.about.unit


def objective_of(question: Question) -> tuple[str, int]:
    return question.about.unit, question.about.objective


def minutes_of(questions: Sequence[Question]) -> float:
    return sum(each.about.minutes for each in questions)


def named(questions: list[Question], names: Sequence[str]) -> list[Question]:
    """By id, or by the function's name in its file."""
    by_id = {each.about.id: each for each in questions}
    found = []
    for typed in names:
        name = typed.strip(" ,").lower().replace("_", "-")
        meant = [each for each in by_id if name in (each, each.partition("-")[2])]
        if len(meant) != 1:
            near = meant or get_close_matches(name, by_id, 2)
            hint = f"Did you mean {' or '.join(near)}?" if near else "`--list` shows them."
            raise CourseError(f"{typed!r} names no one question of these units. {hint}")
        found.append(by_id[meant[0]])
    return list(dict.fromkeys(found))


def _minutes_to_cover(
    group_of: Callable[[Question], Hashable], chosen: list[Question], others: list[Question]
) -> float:
    """The length of the shortest paper that has the chosen, and a question from every group."""
    longest_first = sorted(others, key=lambda each: -each.about.minutes)
    shortest = {group_of(each): each for each in longest_first}
    covered = set(map(group_of, chosen))
    return minutes_of(chosen + [each for group, each in shortest.items() if group not in covered])


def choose(
    questions: list[Question], minutes: int, seed: str, wanted: list[Question]
) -> list[Question]:
    """In the bank's order, but with written answers last, as their boxes are."""
    if minutes_of(wanted) > minutes:
        raise CourseError(
            f"The questions that you named take {minutes_of(wanted):g} minutes, not {minutes}."
        )
    if len(wanted) > MOST_QUESTIONS:
        raise CourseError(f"An exam has at most {MOST_QUESTIONS} questions.")
    written = {each for each in questions if draw(each, 0).kind is Kind.WRITTEN}
    most_written = min(MOST_WRITTEN, minutes // MINUTES_FOR_EACH_WRITTEN)
    chosen, others = [*wanted], [each for each in questions if each not in wanted]
    Random(f"choosing:{seed}").shuffle(others)

    def penalties(question: Question) -> tuple[float, ...]:
        """The most important first. Among equals, the shuffle decides."""
        paper = [*chosen, question]
        points = Counter[Skill]()
        for each in paper:
            points[each.about.skill] += each.about.points
        return (
            _minutes_to_cover(unit_of, paper, others) > minutes,
            _minutes_to_cover(objective_of, paper, others) > minutes,
            sum(objective_of(each) == objective_of(question) for each in chosen),
            sum(unit_of(each) == unit_of(question) for each in chosen),
            max(0, points[Skill.ARITHMETIC] - points[Skill.JUDGEMENT]),
            points[question.about.skill] > 2 * points.total() / 3,
        )

    while len(chosen) < MOST_QUESTIONS:
        left = minutes - minutes_of(chosen)
        enough_written = len(written.intersection(chosen)) >= most_written
        others = [
            each
            for each in others
            if each not in chosen
            and each.about.minutes <= left
            and not (enough_written and each in written)
        ]
        if not others:
            break
        chosen.append(min(others, key=penalties))
    if not chosen:
        shortest = min(each.about.minutes for each in questions)
        raise CourseError(f"No question fits. Allow {math.ceil(shortest)} minutes or more.")
    return sorted(chosen, key=lambda each: (each in written, questions.index(each)))
