"""What happened to each mark: files of JSON lines that are only ever added to.

history/UNIT/STUDENT.jsonl is one submission's, and history/UNIT.jsonl has the credit for everyone.
"""

import getpass
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from evalcourse.errors import CourseError

UNKNOWN_GRADING = 0


class Source(StrEnum):
    """Where a person made a decision."""

    FORMGRADER = "formgrader"
    SHEET = "sheet"
    ADJUST = "adjust"
    EARLIER = "earlier"  # the gradebook held it before this history began


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container with no entry for its user
        return ""


@dataclass(kw_only=True)
class Event:
    time: str = field(default_factory=_now, compare=False)


@dataclass(kw_only=True)
class Graded(Event):
    """The automatic marks, with digests of the work that earned them."""

    number: int  # from 1; a decision names the grading that it was about
    marks: dict[str, float | None]
    points: dict[str, float]
    submission: str = ""
    answers: dict[str, str] | None = None  # by exercise; None if the work was already replaced
    around: dict[str, str] = field(default_factory=dict)  # the student's own cells that bear on it
    files: dict[str, str] = field(default_factory=dict)  # those beside the notebook, by name
    anywhere: list[str] = field(default_factory=list)  # exercises whose answer may be in any file


@dataclass(kw_only=True)
class Decision(Event):
    cell: str
    source: Source
    by: str = ""  # a sheet's name, or a user's
    grading: int = UNKNOWN_GRADING


@dataclass(kw_only=True)
class Marked(Decision):
    mark: float | None = None  # None leaves it to the automatic mark
    extra: float | None = None
    reason: str = ""
    clears_hold: bool = False
    overrules_credit: bool = False  # it was given with the credit for everyone in view
    vanished: bool = False  # the gradebook went back to before it, so a person must confirm it

    @property
    def decides(self) -> bool:
        """As opposed to taking an earlier decision back."""
        return self.mark is not None or bool(self.extra) or self.clears_hold


@dataclass(kw_only=True)
class Commented(Decision):
    text: str


@dataclass(kw_only=True)
class Credited(Event):
    """Everyone gets at least this much for these cells together."""

    number: int
    cells: list[str]
    mark: float | None = None  # None is full marks, whatever the cells are worth by then
    undoes: bool = False  # it ends the earlier credit on these cells
    reason: str = ""
    by: str = ""


@dataclass(kw_only=True)
class Scored(Event):
    status: str
    score: float  # so far, unless the status is `graded`
    out_of: float
    penalty: float | None = None
    held: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return round(self.score / self.out_of, 9) if self.out_of else 0.0


@dataclass(kw_only=True)
class Exported(Event):
    score: float
    out_of: float
    people: list[str] = field(default_factory=list)  # who got it; groups may change later
    file: str = field(default="", compare=False)


@dataclass(kw_only=True)
class Seen(Event):
    """What the gradebook held. Whatever differs from this later was typed in formgrader."""

    entry: str  # the gradebook's id for the submission, which a rebuilt gradebook changes
    marks: dict[str, list[float | None]] = field(default_factory=dict)  # mark and extra credit
    waiting: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)  # digests
    revision: int = 0  # a gradebook that later has a lower one came from a backup


AnEvent = TypeVar("AnEvent", bound=Event)
_KINDS = {
    kind.__name__.lower(): kind
    for kind in (Graded, Marked, Commented, Credited, Scored, Exported, Seen)
}


class History:
    """One unit's files."""

    def __init__(self, folder: Path, unit: str) -> None:
        self.folder, self.everyones = folder / unit, folder / f"{unit}.jsonl"

    def path(self, student: str) -> Path:
        return self.folder / f"{student}.jsonl"

    def credits(self) -> list[Credited]:
        return [event for event in read(self.everyones) if isinstance(event, Credited)]


def in_force(credits: Iterable[Credited]) -> list[Credited]:
    kept: list[Credited] = []
    for credit in credits:
        untouched = [each for each in kept if set(each.cells).isdisjoint(credit.cells)]
        kept = untouched if credit.undoes else [*kept, credit]
    return kept


def _is_torn(line: bytes) -> bool:
    """A killed command may leave the start of a line. A whole one may hold somebody's decision."""
    return line.count(b"{") > line.count(b"}") or not line.rstrip().endswith(b"}")


def read(path: Path) -> list[Event]:
    try:
        lines = path.read_bytes().splitlines()
    except FileNotFoundError:
        return []
    events: list[Event] = []
    for number, line in enumerate(lines, 1):
        try:
            data = json.loads(line)
            events.append(_KINDS[data.pop("event")](**data))
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
            if _is_torn(line):
                continue
            raise CourseError(
                f"Line {number} of {path} is not one that this version writes. "
                "If it was edited, put it back as it was."
            ) from None
    return events


def append(path: Path, events: Iterable[Event]) -> None:
    lines = (
        json.dumps({"event": type(each).__name__.lower()} | vars(each), ensure_ascii=False) + "\n"
        for each in events
    )
    if not (text := "".join(lines).encode(errors="backslashreplace")):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        if file.tell():
            file.seek(-1, 2)
            text = text if file.read(1) == b"\n" else b"\n" + text
        file.write(text)
