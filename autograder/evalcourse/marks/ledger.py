"""One submission's history, folded into the decisions that people have made about it."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from evalcourse.marks import history
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.history import Commented, Credited, Event, Exported, Graded, Marked, Seen


def comment_digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12] if text else ""


def seen_in(entry: Entry) -> Seen:
    typed = {cell: [mark.manual, mark.extra] for cell, mark in entry.marks.items()}
    return Seen(
        entry=entry.notebook_id,
        marks={cell: values for cell, values in typed.items() if values != [None, None]},
        waiting=sorted(cell for cell, mark in entry.marks.items() if mark.waiting),
        comments={cell: comment_digest(text) for cell, text in entry.comments.items()},
        revision=entry.revision,
    )


class Ledger:
    """Events that are added stay in memory until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: list[Event] = []
        self.gradings: dict[int, Graded] = {}
        self.marks: dict[str, Marked] = {}
        self.comments: dict[str, Commented] = {}
        self.credits: list[Credited] = []
        self.overruled: dict[str, int] = {}  # cell -> the last credit that a decision on it beats
        for event in history.read(path):
            self.add(event)
        self.saved = len(self.events)

    def add(self, event: Event) -> None:
        self.events.append(event)
        match event:
            case Graded():
                self.gradings[event.number] = event
            case Marked():
                self.marks[event.cell] = event
                self.overruled.pop(event.cell, None)
                if event.overrules_credit and self.credits:
                    self.overruled[event.cell] = self.credits[-1].number
            case Commented():
                self.comments[event.cell] = event
            case Credited():
                self.credits = history.in_force([*self.credits, event])

    def last(self, kind: type[history.AnEvent]) -> history.AnEvent | None:
        return next((each for each in reversed(self.events) if isinstance(each, kind)), None)

    def add_if_new(self, event: Event) -> None:
        if event != self.last(type(event)):
            self.add(event)

    @property
    def grading(self) -> Graded:
        """The one that the gradebook's automatic marks are from."""
        return self.gradings[max(self.gradings)]

    @property
    def revision(self) -> int:
        return sum(not isinstance(each, Seen | Exported) for each in self.events)

    def decide(self, decision: history.Decision) -> None:
        """Add a decision about the work as it was last graded."""
        self.add(replace(decision, grading=self.grading.number))

    def take_credits(self, credits: list[Credited]) -> None:
        """A copy in each history shows whether the student's own mark came before or after."""
        latest = self.last(Credited)
        for credit in credits:
            if not latest or credit.number > latest.number:
                self.add(credit)

    def save(self) -> None:
        history.append(self.path, self.events[self.saved :])
        self.saved = len(self.events)
