"""Whose work is in each folder of submitted/? A doubt is reported, never guessed at."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from evalcourse.course.folder import Course
from evalcourse.marks.records import Origin
from evalcourse.marks.roster import (
    ANONYMOUS,
    BRIGHTSPACE,
    CANVAS,
    LOGIN,
    PARTICIPANT,
    Index,
    Line,
    Listing,
    Person,
    Roster,
    name_key,
    words_of,
)

# In submitted/STUDENT/: this id holds for one assignment, so it is not missing from the others.
ONE_UNIT_ID = ".one-unit-id"
MOST_NAMED = 5


@dataclass(frozen=True)
class Account:
    """Who handed it in, as the download has it. A plain folder's name has no kind."""

    id: str
    name: str = ""
    kind: str = ""

    @property
    def key(self) -> str:
        # Brightspace gives a group's folder the name of whichever member sent it.
        return f"{self.kind}:{self.id}:{'' if self.kind == BRIGHTSPACE else name_key(self.name)}"


@dataclass
class Match:
    people: list[Person] = field(default_factory=list)
    group: str = ""
    doubt: str = ""
    candidates: list[Person] = field(default_factory=list)  # whose it may be, or may also be
    settled: bool = False
    lines: list[Line] = field(default_factory=list)  # the people's, in the unit's listing
    anonymous: bool = False


def account_of(course: Course, unit: str, student: str, origin: Origin) -> Account:
    if origin.account:
        return Account(origin.account, origin.name, origin.kind)
    # Version 0.1 did not record the kind, so it is inferred.
    if (course.folder("submitted", unit, student).parent / ONE_UNIT_ID).exists() and origin.name:
        return Account(student, "" if origin.name == "Participant" else origin.name, PARTICIPANT)
    return Account(student, origin.name, CANVAS if origin.version and student.isdecimal() else "")


def accounts_in(course: Course, unit: str) -> dict[str, Account]:
    """By folder."""
    return {
        each: account_of(course, unit, each, Origin.read(course.folder("submitted", unit, each)))
        for each in course.students(unit)
    }


def described(people: list[Person]) -> str:
    names = [f"{each.name} ({each.id})" if each.name else each.id for each in people[:MOST_NAMED]]
    return ", ".join([*names, "and others"] if len(people) > MOST_NAMED else names)


def _group_key(name: str) -> str:
    """In a download, Moodle writes Q&A as Qamp;A."""
    return "".join(words_of(re.sub(r"&?(amp|lt|gt|quot|#0?39);", "", name)))


class Matcher:
    """Matches one unit's accounts to the class list."""

    def __init__(self, roster: Roster, unit: str, listing: Listing | None = None) -> None:
        self.roster, self.unit, self.index = roster, unit, Index(roster.people)
        self.listing = listing or roster.listing(unit)
        every_line = self.listing.lines if self.listing else []
        self.nameless: dict[str, list[Line]] = defaultdict(list)  # by group, or else participant
        for line in every_line:
            if not line.person:
                self.nameless[_group_key(line.group) or f"#{line.participant}"].append(line)
        lines = [line for line in every_line if line.person]
        self.lines = {line.person: line for line in lines}
        self.participants = {line.participant: line.person for line in lines if line.participant}
        self.groups: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        for line in lines:
            if _group_key(line.group):
                members = self.groups[_group_key(line.group)][line.group]
                members.append(self.index.people[line.person])
        self.any_group = {_group_key(n.group) for each in roster.listings for n in each.lines}

    def all(self, accounts: dict[str, Account]) -> dict[str, Match]:
        """Nobody gets two submissions of one unit: the instructor says which is theirs."""
        matches = {folder: self.one(account) for folder, account in accounts.items()}
        folders_of: dict[str, list[str]] = defaultdict(list)
        for folder, match in matches.items():
            for person in match.people:
                folders_of[person.id].append(folder)
        for student, folders in folders_of.items():
            settled = [folder for folder in folders if matches[folder].settled]
            confirmed = settled if len(settled) == 1 else []
            for folder in [each for each in folders if len(folders) > 1 and each not in confirmed]:
                match, person = matches[folder], self.index.people[student]
                match.people.remove(person)
                if not (confirmed and match.people):
                    match.candidates.append(person)
                    match.doubt = f"{described([person])} has work in {' and '.join(folders)}"
        for folder, match in matches.items():
            match.lines = [self.lines[each.id] for each in match.people if each.id in self.lines]
            match.lines = match.lines or self.nameless_lines(accounts[folder])
        return matches

    def nameless_lines(self, account: Account) -> list[Line]:
        """The account's rows in an anonymous worksheet."""
        if account.kind != PARTICIPANT and (account.kind or self.roster.people):
            return []
        by_group = self.nameless.get(_group_key(account.name))
        return by_group or self.nameless.get(f"#{account.id}", [])

    def one(self, account: Account) -> Match:
        for key in (f"{self.unit}/{account.key}", account.key):
            if key in self.roster.settled:
                people = [self.index.people[each] for each in self.roster.settled[key]]
                return Match(people, account.name if len(people) > 1 else "", settled=True)
        if (lines := self.nameless_lines(account)) and lines[0].group:
            return Match(group=lines[0].group, anonymous=True)
        if account.kind == PARTICIPANT and not account.name and account.id not in self.participants:
            return Match(anonymous=True)
        if account.kind == ANONYMOUS:
            return Match(anonymous=True)
        if not self.roster.people:
            return Match()
        return self._as_group(account) or self._by_id(account) or self._by_name(account)

    def _as_group(self, account: Account) -> Match | None:
        if account.kind in (LOGIN, "") and self.index.known_as(account.id):
            return None  # a student whose login is also a group's name
        names = [account.name or account.id, account.id if account.kind == LOGIN else ""]
        if account.kind == BRIGHTSPACE:
            names.append(account.name.rpartition(" - ")[0])
        groups = next(filter(None, (self.groups.get(_group_key(name)) for name in names)), {})
        if account.kind == CANVAS:  # the id is one member's
            sender = self.index.with_id(CANVAS, account.id)
            groups = {name: each for name, each in groups.items() if any(p in each for p in sender)}
        if len(groups) > 1:
            members = [person for each in groups.values() for person in each]
            return Match(doubt=f"it fits the groups {' and '.join(groups)}", candidates=members)
        return next((Match([*members], name) for name, members in groups.items()), None)

    def _by_id(self, account: Account) -> Match | None:
        if account.kind == PARTICIPANT and self.participants:
            if account.id not in self.participants:
                return Match(doubt="it is not in the worksheet", candidates=self._named(account))
            found = [self.index.people[self.participants[account.id]]]
        elif account.kind:
            found = self.index.with_id(account.kind, account.id)
        else:
            found = self.index.known_as(account.id)
        if not found:
            return None
        agreeing = [each for each in found if not account.kind or each.is_called(account.name)]
        if len(agreeing) == 1:
            return Match(agreeing)
        if agreeing:
            return Match(doubt=f"the id fits {described(agreeing)}", candidates=agreeing)
        doubt = self._unknown_group(account) or (
            f"the download says {account.name}, but the id is that of {described(found)}"
        )
        if not self.roster.saved and account.kind in (CANVAS, LOGIN) and len(found) == 1:
            return Match(found, doubt=doubt)  # with no class list, the LMS's lasting id decides
        return Match(doubt=doubt, candidates=found + self._named(account))

    def _by_name(self, account: Account) -> Match:
        found = self._named(account)
        if account.kind == BRIGHTSPACE and " - " in account.name and not found:
            # Some sites put a student's number before the name, where a group's name also stands.
            before, _, name = account.name.rpartition(" - ")
            found = [each for each in self.index.known_as(before) if each.is_called(name)]
            if not found:
                doubt = f"{before} may be a group, whose members are not known"
                return Match(doubt=doubt, candidates=self.index.named(name))
        if not found:
            return Match(doubt=self._unknown_group(account) or "it is nobody's in the class list")
        if len(found) > 1:
            return Match(doubt=f"the name fits {described(found)}", candidates=found)
        if account.kind in (CANVAS, LOGIN) and found[0].id_of(account.kind):
            return Match(doubt=f"{described(found)} has another id", candidates=found)
        return Match(found)

    def _named(self, account: Account) -> list[Person]:
        return self.index.named(account.name or ("" if account.kind else account.id))

    def _unknown_group(self, account: Account) -> str:
        if _group_key(account.name) and _group_key(account.name) in self.any_group:
            return f"it is a group's; run `evalcourse roster FILE --unit {self.unit}`"
        return ""


def _listing_fits(roster: Roster, listing: Listing, unit: str, accounts: list[Account]) -> bool:
    matcher = Matcher(roster, unit, listing)
    if not listing.is_worksheet:
        return any(matcher.one(account).group for account in accounts)
    theirs = [account for account in accounts if account.kind == PARTICIPANT]
    fitting = [each for each in theirs if matcher.one(each).people or matcher.nameless_lines(each)]
    return len(fitting) > len(theirs) / 2


def assign_listings(roster: Roster, accounts: dict[str, list[Account]]) -> list[str]:
    """Give each collected unit the listing that fits it, for good. Returns those units.

    Later changes to the groups then leave the grades of earlier units alone.
    """
    fitting = {
        unit: [
            listing
            for listing in roster.listings
            if not (listing.is_worksheet and listing.units)
            and _listing_fits(roster, listing, unit, theirs)
        ]
        for unit, theirs in accounts.items()
        if theirs and not roster.listing(unit)
    }
    assigned = []
    for unit, listings in fitting.items():
        if not listings:
            continue
        latest = listings[-1]
        # Worksheets for group work have only the groups' names to tell their units apart.
        rivals = sum(any(each is latest for each in theirs) for theirs in fitting.values())
        if not latest.is_worksheet or len(listings) == rivals == 1:
            latest.units.append(unit)
            assigned.append(unit)
    return assigned
