"""One draw of a question, as plain data. Papers, pages and quizzes are made from this alone."""

from base64 import b64encode
from dataclasses import asdict, dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from hashlib import sha256
from typing import Any

from nlpeval.text import counted


class Kind(StrEnum):
    NUMBER = "number"
    CHOICE = "choice"
    WRITTEN = "written"


class Skill(StrEnum):
    ARITHMETIC = "arithmetic"
    JUDGEMENT = "judgement"


@dataclass(frozen=True)
class About:
    """What every draw of a question shares."""

    id: str  # 01-name-the-outcome: the unit's number and the function's name
    unit: str
    objective: int  # as the lesson numbers them
    section: str  # the lesson heading that teaches it
    points: int
    minutes: float
    skill: Skill


@dataclass(frozen=True)
class Picture:
    svg: str
    alt: str  # holds all that is needed to answer without seeing it

    @property
    def address(self) -> str:
        """For an <img> that needs no file."""
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"


@dataclass(frozen=True)
class Mistake:
    """A wrong number that a student would reach. The name is the same in every draw."""

    name: str
    value: float
    message: str


@dataclass(frozen=True)
class Choice:
    letter: str
    text: str
    right: bool
    reason: str
    mistake: str  # empty for the right choice


@dataclass(frozen=True)
class Criterion:
    points: int
    text: str


def rounded(value: float, places: int) -> str:
    """As people round: 0.625 gives 0.63, where Python's own formats give 0.62."""
    exact = Decimal(f"{value:.10f}")
    return f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0:f}"


_UNPLACED = About("", "", 0, "", 0, 0, Skill.ARITHMETIC)


@dataclass(frozen=True)
class Variant:
    """Shown in this order: the text, the picture, the choices, how to answer."""

    kind: Kind
    text: str
    solution: str  # for a written answer, the model answer
    picture: Picture | None = None
    answer: float | None = None  # a number's, unrounded
    places: int = 0
    tolerance: float = 0
    mistakes: tuple[Mistake, ...] = ()
    choices: tuple[Choice, ...] = ()
    rubric: tuple[Criterion, ...] = ()
    about: About = _UNPLACED  # drawing fills it in

    @property
    def key(self) -> str:
        """The answer as a key prints it: `0.67`, `12` or `B`. A written answer has none."""
        if self.answer is not None:
            return rounded(self.answer, self.places)
        return "".join(choice.letter for choice in self.choices if choice.right)

    @property
    def how_to_answer(self) -> str:
        if self.kind is Kind.CHOICE:
            return "Choose one."
        if self.kind is Kind.WRITTEN:
            return "Answer in two or three sentences."
        if not self.places:
            return "Give a whole number."
        return f"Round to {counted(self.places, 'decimal place')}."

    @property
    def fingerprint(self) -> str:
        """The same for two draws that ask the same, in whatever order their choices stand."""
        parts = [self.text, self.picture.alt if self.picture else ""]
        parts += sorted(choice.text for choice in self.choices)
        return sha256("\0".join(parts).encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Variant":
        """Damaged data raises KeyError, TypeError or ValueError."""
        about, picture = stored["about"], stored["picture"]
        parts: dict[str, Any] = {
            "kind": Kind(stored["kind"]),
            "about": About(**about | {"skill": Skill(about["skill"])}),
            "picture": Picture(**picture) if picture else None,
            "mistakes": tuple(Mistake(**each) for each in stored["mistakes"]),
            "choices": tuple(Choice(**each) for each in stored["choices"]),
            "rubric": tuple(Criterion(**each) for each in stored["rubric"]),
        }
        return cls(**stored | parts)
