"""A question is a function from a random generator to a number, a choice or a written answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import isclose
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from evalcourse.questions.markup import tidy
from evalcourse.questions.variant import Choice, Criterion, Kind, Mistake, Picture, Skill, Variant

Draw = Callable[[Random], Variant]


class Redraw(Exception):
    """These numbers will not do, as the question itself says."""


@dataclass(frozen=True)
class Template:
    """A question as its file has it, before the bank gives it a unit and an id."""

    draw: Draw
    skill: Skill
    objective: int
    section: str
    points: int
    minutes: float

    def __post_init__(self) -> None:
        if not (isinstance(self.points, int) and self.points > 0 and self.minutes > 0):
            raise ValueError("points must be a whole number above 0, and minutes above 0")


class Option(NamedTuple):
    """`reason` is shown to whoever picks it, and `mistake` names that pick if it is wrong."""

    text: str
    right: bool
    mistake: str
    reason: str


class Change(NamedTuple):
    """A score before and after some event, and why it moves as it does."""

    name: str
    before: float
    after: float
    reason: str

    @property
    def direction(self) -> str:
        if isclose(self.before, self.after):
            return "is unchanged"
        return "rises" if self.after > self.before else "falls"


def what_happens(rng: Random, first: Change, second: Change) -> list[Option]:
    """Four options. Each score has its true direction and one other, so none stands out."""

    def directions(change: Change) -> list[str]:
        offered = ["rises", "is unchanged", "falls"]
        offered.remove(rng.choice([each for each in offered if each != change.direction]))
        return offered

    options = []
    for one, other in product(directions(first), directions(second)):
        wrong = [c for c, said in [(first, one), (second, other)] if said != c.direction]
        text = f"{first.name} {one}, and {second.name} {other}"
        mistake = "misjudged " + " and ".join(change.name for change in wrong)
        reason = " ".join(tidy(change.reason) for change in wrong or (first, second))
        options.append(Option(text[0].upper() + text[1:], not wrong, mistake, reason))
    return options


def arithmetic(
    *, objective: int, section: str, points: int, minutes: float
) -> Callable[[Draw], Template]:
    """Marks a question that asks for a definition to be applied."""
    return lambda draw: Template(draw, Skill.ARITHMETIC, objective, section, points, minutes)


def judgement(
    *, objective: int, section: str, points: int, minutes: float
) -> Callable[[Draw], Template]:
    """Marks a question that asks to choose a metric, find a flaw, read a plot or predict."""
    return lambda draw: Template(draw, Skill.JUDGEMENT, objective, section, points, minutes)


def require(condition: object) -> None:
    """Draw again unless this holds. `verify` reports a question that seldom gets past it."""
    if not condition:
        raise Redraw


def too_close(answer: float, mistakes: Iterable[Mistake], tolerance: float) -> list[str]:
    """The pairs of values that one typed number could match both of."""
    values = [("the answer", answer), *((f"'{m.name}'", m.value) for m in mistakes)]
    return [
        f"{second} is within the tolerance of {first}"
        for (first, one), (second, other) in combinations(values, 2)
        if abs(one - other) <= 2 * tolerance + 1e-6
    ]


def number(
    text: str,
    *,
    answer: float,
    solution: str,
    mistakes: Sequence[Mistake],
    places: int = 2,
    tolerance: float | None = None,
    picture: Picture | None = None,
    redraw_if_close: bool = False,
) -> Variant:
    """A count has `places=0` and must be exact. Otherwise the last place may be rounded either way.

    With `redraw_if_close`, numbers on which a mistake gives the answer, or two mistakes give the
    same, are drawn again. Without it, `verify` reports them.
    """
    if tolerance is None:
        tolerance = round(0.99 * 10**-places, places + 2) if places else 0
    require(not (redraw_if_close and too_close(answer, mistakes, tolerance)))
    return Variant(
        Kind.NUMBER,
        tidy(text),
        tidy(solution),
        picture,
        answer=round(float(answer), 10),
        places=places,
        tolerance=tolerance,
        mistakes=tuple(
            Mistake(each.name, round(float(each.value), 10), tidy(each.message))
            for each in mistakes
        ),
    )


def choice(
    text: str,
    *,
    options: Iterable[Option],
    solution: str,
    shuffle: Random | None = None,
    picture: Picture | None = None,
) -> Variant:
    """The options keep their order unless `shuffle` is the question's random generator."""
    listed = list(options)
    if shuffle:
        shuffle.shuffle(listed)
    choices = tuple(
        Choice(letter, tidy(words), bool(right), tidy(reason), "" if right else mistake)
        for letter, (words, right, mistake, reason) in zip(ascii_uppercase, listed, strict=False)
    )
    return Variant(Kind.CHOICE, tidy(text), tidy(solution), picture, choices=choices)


def written(
    text: str, *, solution: str, rubric: Sequence[Criterion], picture: Picture | None = None
) -> Variant:
    """A person marks it. The rubric's points add up to the question's."""
    criteria = tuple(Criterion(each.points, tidy(each.text)) for each in rubric)
    return Variant(Kind.WRITTEN, tidy(text), tidy(solution), picture, rubric=criteria)
