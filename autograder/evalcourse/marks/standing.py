"""One student's status and score in a unit."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from evalcourse.marks.gradebook import Entry
from evalcourse.marks.holds import Ruling
from evalcourse.marks.ledger import Ledger
from evalcourse.marks.matching import Account, Match
from evalcourse.marks.records import Record
from evalcourse.marks.roster import Person

HELD = "held: "


class Status(StrEnum):
    """As the plain export writes it. Only `graded` has a score, so a 0 is always an earned one."""

    GRADED = "graded"
    AWAITING = "awaiting-manual-grading"
    MISSING = "missing"
    UNCOLLECTED = "not-collected"  # the LMS has their work, and we do not
    UNGRADED = "not-graded"
    UNREADABLE = "unreadable"
    STALE = "stale"
    UNMATCHED = "unmatched"  # it is not settled whose work this is


@dataclass
class Standing:
    student: str
    name: str
    status: Status
    record: Record
    entry: Entry | None = None  # only while its marks are for the present submission and master
    late: bool = False
    problems: list[str] = field(default_factory=list)  # with a line for each reason to hold it
    holds: dict[str, str] = field(default_factory=dict)  # grade id -> why it waits for a person
    match: Match = field(default_factory=Match)  # whose it is, by the class list
    sender: Account | None = None
    lateness: str = ""  # a sentence: how late it is, and by whose word
    remarks: list[str] = field(default_factory=list)  # the problems that an export must also tell
    needs_grading: bool = False  # its files or the master have changed since the last run
    # Of any submission that the gradebook has, even if its marks are out of date:
    ledger: Ledger | None = None
    ruling: Ruling | None = None
    stored: Entry | None = None  # as the gradebook has it

    def remark(self, text: str) -> None:
        self.problems.append(text)
        self.remarks.append(text)

    @classmethod
    def without_work(cls, person: Person, status: Status = Status.MISSING) -> "Standing":
        return cls(person.id, person.name, status, Record(), match=Match([person]))

    @property
    def account(self) -> Account:
        return self.sender or Account(self.student)

    @property
    def handed_in(self) -> bool:
        without_files = (Status.MISSING, Status.UNCOLLECTED, Status.UNMATCHED)
        return self.status not in without_files or self.sender is not None

    @property
    def comments(self) -> list[str]:
        return [*self.entry.comments.values()] if self.entry else []

    @property
    def so_far(self) -> float | None:
        return self.entry.after_penalty if self.entry else None

    @property
    def score(self) -> float | None:
        """Only a final score is a score."""
        return self.so_far if self.status == Status.GRADED else None


def by_person(everyone: list[Standing]) -> list[Standing]:
    """From one for each submission to one for each person: a group's goes to all its members."""
    people = []
    for each in everyone:
        match = each.match
        for person in match.people:
            own = replace(match, people=[person])
            people.append(
                replace(each, student=person.id, name=person.name or each.name, match=own)
            )
        if not match.people:
            people.append(replace(each, status=Status.UNMATCHED) if match.candidates else each)
    present = {each.student for each in people}
    for each in everyone:
        for person in each.match.candidates:
            if person.id not in present:
                present.add(person.id)
                people.append(Standing.without_work(person, Status.UNMATCHED))
                people[-1].problems = [f"the work in {each.student} may be theirs"]
    return sorted(people, key=lambda each: each.student)
