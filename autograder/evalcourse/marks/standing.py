"""One student's status and score in a unit."""

from dataclasses import dataclass, field

from evalcourse.marks.gradebook import Entry
from evalcourse.marks.records import Record

GRADED, AWAITING = "graded", "awaiting-manual-grading"
MISSING, UNGRADED, UNREADABLE, STALE = "missing", "not-graded", "unreadable", "stale"
HELD = "held: "


@dataclass
class Standing:
    student: str
    name: str
    status: str
    record: Record
    entry: Entry | None = None  # only while its marks are for the present submission and master
    late: bool = False
    problems: list[str] = field(default_factory=list)  # with a line for each reason to hold it
    holds: dict[str, str] = field(default_factory=dict)  # grade id -> why it waits for a person

    @property
    def so_far(self) -> float | None:
        return max(0.0, self.entry.total - (self.entry.penalty or 0)) if self.entry else None

    @property
    def score(self) -> float | None:
        """Only a final score is a score."""
        return self.so_far if self.status == GRADED else None
