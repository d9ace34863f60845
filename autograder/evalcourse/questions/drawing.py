"""Draw variants: the fixed ones for practice, and unseen ones for exams and quizzes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import isfinite
from random import Random

from evalcourse.authors_code import located
from evalcourse.errors import CourseError
from evalcourse.files import QUESTIONS
from evalcourse.questions.bank import Question
from evalcourse.questions.variant import Kind, Variant
from evalcourse.questions.writing import Redraw, too_close

PRACTICE_VARIANTS = 30
MOST_REDRAWS = 500
MOST_REPEATS = 300
SAFE_SEED = 12  # characters; a shorter seed could be guessed


def flaws(variant: Variant) -> list[str]:
    """Why this draw could not be marked fairly."""
    found = []
    if variant.answer is not None:
        if not all(map(isfinite, [variant.answer, *(each.value for each in variant.mistakes)])):
            return ["the answer or a mistake is not a finite number"]
        found += too_close(variant.answer, variant.mistakes, variant.tolerance)
        if abs(float(variant.key) - variant.answer) > variant.tolerance + 1e-9:
            found.append("the answer, rounded as the question asks, is outside the tolerance")
    elif variant.kind is Kind.CHOICE:
        if len(variant.key) != 1:
            found.append("choices tie for the right one" if variant.key else "no choice is right")
        if max(Counter(each.text for each in variant.choices).values(), default=0) > 1:
            found.append("two choices print alike")
    elif sum(each.points for each in variant.rubric) != variant.about.points:
        found.append("the rubric's points do not add up to the question's")
    return found


def unchecked_draw(question: Question, rng: Random) -> Variant:
    """The first numbers that the question accepts. Raises whatever the question raises."""
    for _ in range(MOST_REDRAWS):
        with suppress(Redraw):
            variant = question.function(rng)
            if not isinstance(variant, Variant):
                raise TypeError("a question returns number(...), choice(...) or written(...)")
            return replace(variant, about=question.about)
    raise ValueError(f"the question turned down {MOST_REDRAWS} draws in a row")


def draw(question: Question, seed: int | str) -> Variant:
    """The same seed gives the same variant, which is never a flawed one."""
    name = question.about.id
    rng = Random(f"{name}:{seed}")
    for _ in range(MOST_REDRAWS):
        try:
            variant = unchecked_draw(question, rng)
        except Exception as error:  # it is the instructor's Python
            cause = located(error, question.path, QUESTIONS)
            raise CourseError(f"{name} cannot be drawn. {cause}") from None
        if not (found := flaws(variant)):
            return variant
    raise CourseError(f"{name} cannot be drawn: {found[0]}.")


def _different(question: Question, seed: str, taken: Iterable[Variant]) -> Iterator[Variant]:
    seen = {variant.fingerprint for variant in taken}
    attempt = repeats = 0
    while repeats < MOST_REPEATS:
        variant = draw(question, f"{seed}:{attempt}")
        attempt, repeats = attempt + 1, repeats + 1
        if variant.fingerprint not in seen:
            seen.add(variant.fingerprint)
            repeats = 0
            yield variant
    raise CourseError(
        f"{question.about.id} has only {len(seen)} different draws, and practice takes "
        f"{PRACTICE_VARIANTS}. Widen its ranges in {question.path.name}, or ask for fewer."
    )


@cache
def practice_variants(question: Question) -> tuple[Variant, ...]:
    """They are public, all different, and the same on every machine."""
    variants = _different(question, "practice", ())
    return tuple(next(variants) for _ in range(PRACTICE_VARIANTS))


def unseen_variants(
    question: Question, seed: int | str, count: int, avoid: Iterable[Variant] = ()
) -> list[Variant]:
    """All different, and none is a practice variant or in `avoid`. A larger count adds to them."""
    variants = _different(question, f"unseen:{seed}", [*practice_variants(question), *avoid])
    return [next(variants) for _ in range(count)]
