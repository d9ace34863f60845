"""A simulated class sits an exam, and simulated markers type its answer pages in."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from random import Random

from openpyxl import load_workbook

from evalcourse.exams.exam import Exam
from evalcourse.questions.variant import Kind, Variant, rounded

COMMENT = "A simulated comment: a fair start. Now use the numbers."


class Mishap(Enum):
    WRONG_VERSION = auto()
    SMUDGE = auto()


def _wrong_value(question: Variant, rng: Random) -> float:
    """The first named mistake is the commonest. A slip in the sums lands somewhere nearby."""
    if question.mistakes and rng.random() < 0.7:
        weights = [0.5**rank for rank in range(len(question.mistakes))]
        return rng.choices(question.mistakes, weights)[0].value
    return (question.answer or 0) + rng.choice([-1, 1]) * rng.randint(2, 20) / 10**question.places


def typed_answer(question: Variant, ability: float, rng: Random) -> str:
    """`ability` is about the share that the student knows."""
    hardness = Random(question.about.id).uniform(-0.2, 0.2)
    knows = rng.random() < 1 / (1 + math.exp(5 * (hardness + 0.5 - ability)))
    if not knows and rng.random() < 0.1:
        return "-"
    if question.kind is Kind.WRITTEN:
        return str(question.about.points if knows else rng.randrange(question.about.points))
    if question.kind is Kind.CHOICE:
        letter = question.key if knows else rng.choice(question.choices).letter
        return rng.choice([letter, letter.lower()])
    number = question.key if knows else rounded(_wrong_value(question, rng), question.places)
    forms = [number, number, number.replace(".", ",")]
    if question.places == 2 and 0 < float(number) < 1:
        forms.append(f"{float(number):.0%}")
    return rng.choice(forms)


def typed_row(questions: list[Variant], ability: float, rng: Random) -> Iterator[str]:
    """In the order of the sheet's columns."""
    for question in questions:
        yield (typed := typed_answer(question, ability, rng))
        if question.kind is Kind.WRITTEN:
            yield "" if typed in ("-", str(question.about.points)) else COMMENT


def fill_in(
    sheet: Path, exam: Exam, abilities: dict[str, float], mishaps: dict[str, Mishap]
) -> None:
    """Those with no ability are absent."""
    book, rng, letters = load_workbook(sheet), Random(0), list(exam.versions)
    for seat, row in enumerate(book["Answers"].iter_rows(min_row=2)):
        if (student := row[0].value) not in abilities:
            continue
        version, mishap = letters[seat % len(letters)], mishaps.get(student)
        typed = [version, *typed_row(exam.versions[version], abilities[student], rng)]
        if mishap is Mishap.WRONG_VERSION:
            typed[0] = letters[seat % len(letters) - 1]
        elif mishap is Mishap.SMUDGE:
            typed[1] = "0.6?"
        for cell, text in zip(row[2:], typed, strict=True):
            cell.value = text
    book.save(sheet)
