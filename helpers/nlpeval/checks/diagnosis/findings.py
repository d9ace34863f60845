"""One thing that a check has found out about a wrong answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

POSSIBLY = "This may be the cause: "


@dataclass(frozen=True)
class Finding:
    name: str  # the kind of mistake, or empty for a mere pointer
    advice: str
    cases: frozenset[int] = frozenset()  # the failing cases that it accounts for
    section: str = ""

    def about(self, cases: Iterable[int]) -> "Finding":
        return replace(self, cases=frozenset(cases))

    def as_a_possibility(self) -> "Finding":
        return replace(self, advice=POSSIBLY + self.advice)


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
