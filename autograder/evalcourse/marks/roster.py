"""Who is who: the class list in roster.json, and what the LMS said of groups and times."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from evalcourse.errors import CourseError
from evalcourse.files import write_atomically

ROSTER = "roster.json"
# The kinds of id. Moodle numbers its participants afresh for each assignment.
CANVAS, LOGIN, NUMBER, EMAIL = "canvas", "login", "number", "email"
PARTICIPANT, BRIGHTSPACE, ANONYMOUS = "participant", "brightspace", "anonymous"
LASTING = (CANVAS, LOGIN, NUMBER, EMAIL)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\[\]\ud800-\udfff]')


def safe_name(text: str) -> str:
    """Any script is fine in a folder name; separators and nbgrader's wildcards are not."""
    composed = unicodedata.normalize("NFC", text)
    return _UNSAFE.sub("_", composed).encode()[:200].decode(errors="ignore").strip(" .")


def words_of(name: str) -> list[str]:
    """Without case, accents or punctuation, which differ from one download to another."""
    letters = unicodedata.normalize("NFKD", re.sub("['’`]", "", name).casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def name_key(name: str) -> str:
    """The same for "Doe, Jo" and "Jo Doe"."""
    return " ".join(sorted(words_of(name)))


def names_agree(given: str, listed: str) -> bool:
    """A middle name may be left out, and Canvas runs a name's words together."""
    fewer, more = sorted((set(words_of(given)), set(words_of(listed))), key=len)
    if not fewer or (len(fewer) > 1 and fewer <= more):
        return True
    in_ascii = listed.encode("ascii", "ignore").decode()  # as older Canvas wrote it
    letters = [sorted("".join(words_of(name))) for name in (given, listed, in_ascii)]
    return letters[0] in letters[1:]


def id_key(kind: str, value: str) -> str:
    """A spreadsheet drops the zeros in front of a number."""
    return f"{kind}:{value.lstrip('0') if value.isdecimal() else value.casefold()}"


class Attempt(StrEnum):
    """The state of a student's latest attempt, by a worksheet's status."""

    SUBMITTED = "submitted"
    DRAFT = "draft"
    REOPENED = "reopened"  # its time is that of the reopening, and of no file
    OTHER = "other"  # in another language, and unlike the class's: either of those two


@dataclass
class Timing:
    """What a worksheet says of one submission. Times are ISO, on the course's own clock."""

    time: str = ""
    due: str = ""  # this student's own due date, as it was written if that cannot be read
    seconds_late: float | None = 0  # as the LMS reckons it, unless that is in another language
    unreadable: str = ""  # a time that we could not read
    attempt: Attempt = Attempt.SUBMITTED

    def __post_init__(self) -> None:
        self.attempt = Attempt(self.attempt)

    @property
    def stamp(self) -> str:
        """It differs from one upload to the next, even where it cannot be read."""
        return self.time or self.unreadable

    @property
    def has_work(self) -> bool:
        return bool(self.stamp) and self.attempt == Attempt.SUBMITTED


@dataclass
class Member:
    """One row of an LMS's class list."""

    ids: dict[str, str]  # by kind, starting with the one that the LMS's import goes by
    name: str = ""
    group: str = ""
    timing: Timing = field(default_factory=Timing)

    @property
    def key(self) -> str:
        return next(iter(self.ids.values()))

    @property
    def is_anonymous(self) -> bool:
        return not self.name and self.ids.keys() == {PARTICIPANT}


@dataclass
class Person:
    id: str  # in the gradebook, and in submitted/
    name: str = ""
    ids: list[list[str]] = field(default_factory=list)  # [kind, id]
    other_names: list[str] = field(default_factory=list)

    def id_of(self, kind: str) -> str:
        return next((value for its, value in reversed(self.ids) if its == kind), "")

    def is_called(self, name: str) -> bool:
        return any(names_agree(name, each) for each in (self.name, *self.other_names))


@dataclass
class Line:
    person: str  # nobody, while marking is anonymous
    group: str = ""
    participant: str = ""
    timing: Timing = field(default_factory=Timing)


@dataclass
class Listing:
    """The part of a class list that holds for some units only: groups, participants and times."""

    file: str
    lines: list[Line]
    units: list[str] = field(default_factory=list)

    @property
    def is_worksheet(self) -> bool:
        """A Moodle worksheet is for one assignment; another list of groups may serve many."""
        return bool(self.lines[0].participant)

    def is_download_of(self, other: "Listing") -> bool:
        """Are the two the same worksheet, downloaded at different times?"""
        theirs = {line.participant: line.person for line in other.lines}
        same = sum(
            line.participant in theirs and len({line.person, theirs[line.participant]} - {""}) < 2
            for line in self.lines
        )
        return self.is_worksheet and same > min(len(self.lines), len(other.lines)) / 2

    def complete_from(self, earlier: "Listing") -> None:
        """A worksheet may be of one section only, anonymous, or older than the last one read."""
        theirs = {line.participant: line for line in earlier.lines}
        pairs = [(n, theirs.pop(n.participant)) for n in self.lines if n.participant in theirs]
        is_older = any("" < new.timing.time < old.timing.time for new, old in pairs)
        for new, old in pairs:
            new.person = new.person or old.person
            new.timing = old.timing if is_older else new.timing
        people = {line.person for line in self.lines} - {""}
        self.lines += [line for line in theirs.values() if line.person not in people]


class Index:
    """People by each of their ids and names."""

    def __init__(self, people: list[Person]) -> None:
        self.people = {person.id: person for person in people}
        self._by_id: dict[str, dict[str, Person]] = defaultdict(dict)
        self._by_name: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in people:
            for kind, value in [["own", person.id], *person.ids]:
                self._by_id[id_key(kind, value)][person.id] = person
            for name in filter(None, map(name_key, (person.name, *person.other_names))):
                self._by_name[name][person.id] = person

    def with_id(self, kind: str, value: str) -> list[Person]:
        return list(self._by_id.get(id_key(kind, value), {}).values())

    def named(self, name: str) -> list[Person]:
        return list(self._by_name.get(name_key(name), {}).values())

    def known_as(self, value: str) -> list[Person]:
        """Whom an id of no stated kind may mean, such as one that the instructor typed."""
        if value in self.people:
            return [self.people[value]]
        kinds = ("own", *LASTING, PARTICIPANT, BRIGHTSPACE)
        found = {each.id: each for kind in kinds for each in self.with_id(kind, value)}
        return list(found.values())


@dataclass
class Enrolled:
    people: list[Person] = field(default_factory=list)  # one for each row of the list
    new: list[Person] = field(default_factory=list)
    renamed: list[tuple[Person, str]] = field(default_factory=list)  # with the earlier name
    namesakes: list[tuple[Person, list[Person]]] = field(default_factory=list)


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    settled: dict[str, list[str]] = field(default_factory=dict)  # account: people
    saved: bool = False  # False for one that was made from a template, for a single export

    @classmethod
    def read(cls, root: Path) -> Self:
        if not (root / ROSTER).is_file():
            return cls()
        try:
            data = json.loads((root / ROSTER).read_bytes())
            listings = [Listing(**each) for each in data["listings"]]
            for listing, stored in zip(listings, data["listings"], strict=True):
                listing.lines = [
                    Line(**line | {"timing": Timing(**line["timing"])}) for line in stored["lines"]
                ]
            return cls([Person(**each) for each in data["people"]], listings, data["settled"], True)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise CourseError(
                f"{ROSTER} is damaged. Restore it, or delete it and run `evalcourse roster` again."
            ) from None

    def write(self, root: Path) -> None:
        data = {name: value for name, value in asdict(self).items() if name != "saved"}
        write_atomically(root / ROSTER, json.dumps(data, ensure_ascii=False))

    def listing(self, unit: str) -> Listing | None:
        return next((each for each in self.listings if unit in each.units), None)

    def enrol(self, members: list[Member]) -> Enrolled:
        """Add the rows of a class list. A row is someone known if an id or a sole name says so."""
        if all(member.is_anonymous for member in members):
            return Enrolled([Person("") for _ in members])
        index, enrolled, claimed = Index(self.people), Enrolled(), set[str]()
        taken = {person.id.casefold() for person in self.people}
        names = Counter(name_key(member.name) for member in members)
        uses = Counter(id_key(*pair) for member in members for pair in member.ids.items())
        for member in members:
            # An id that several rows share, such as "n/a", is nobody's.
            ids = {kind: each for kind, each in member.ids.items() if uses[id_key(kind, each)] == 1}
            ids = ids or member.ids
            found = _by_id(index, ids, member.name)
            namesakes = [] if found else _namesakes(index, ids, member.name)
            if len(namesakes) == 1 and names[name_key(member.name)] == 1:
                found = namesakes
            person = next((each for each in found if each.id not in claimed), None)
            if not person:
                person = Person(_unused_id(ids, taken), member.name)
                self.people.append(person)
                enrolled.new.append(person)
                if namesakes:
                    enrolled.namesakes.append((person, namesakes))
            elif not person.is_called(member.name):
                enrolled.renamed.append((person, person.name))
            if member.name and name_key(member.name) != name_key(person.name):
                person.other_names = sorted({*person.other_names, person.name} - {""})
                person.name = member.name
            person.ids += [[*pair] for pair in ids.items() if [*pair] not in person.ids]
            claimed.add(person.id)
            enrolled.people.append(person)
        return enrolled

    def add_listing(self, listing: Listing) -> None:
        """It takes the place of an earlier download of itself, and of its units' other lists."""
        for earlier in self.listings[:]:
            other_unit = listing.units and earlier.units and listing.units != earlier.units
            same = earlier.lines == listing.lines or listing.is_download_of(earlier)
            if same and not (other_unit and listing.is_worksheet):
                listing.units = sorted({*listing.units, *earlier.units})
                self.listings.remove(earlier)
                if listing.is_worksheet:
                    listing.complete_from(earlier)
        for earlier in self.listings[:]:
            kept = [unit for unit in earlier.units if unit not in listing.units]
            if kept != earlier.units and listing.is_worksheet and earlier.is_worksheet:
                listing.complete_from(earlier)
            if earlier.units and not kept:
                self.listings.remove(earlier)
            earlier.units = kept
        self.listings.append(listing)

    def merge(self, double: Person, person: Person) -> None:
        person.ids += double.ids
        self.people.remove(double)
        self.rename({double.id: person.id})

    def rename(self, new_ids: dict[str, str]) -> None:
        for person in self.people:
            person.id = new_ids.get(person.id, person.id)
        for listing in self.listings:
            for line in listing.lines:
                line.person = new_ids.get(line.person, line.person)
        for account, people in self.settled.items():
            self.settled[account] = [new_ids.get(each, each) for each in people]


def _by_id(index: Index, ids: dict[str, str], name: str) -> list[Person]:
    found = [each for kind in LASTING if kind in ids for each in index.with_id(kind, ids[kind])]
    if found or PARTICIPANT not in ids:
        return found
    numbered = index.with_id(PARTICIPANT, ids[PARTICIPANT])
    return [each for each in numbered if each.is_called(name) and not _has_another_id(each, ids)]


def _has_another_id(person: Person, ids: dict[str, str]) -> bool:
    """None of these ids matched, so a person who has one of the same kind is somebody else."""
    return any(kind in ids and person.id_of(kind) for kind in LASTING)


def _namesakes(index: Index, ids: dict[str, str], name: str) -> list[Person]:
    return [each for each in index.named(name) if not _has_another_id(each, ids)]


def _unused_id(ids: dict[str, str], taken: set[str]) -> str:
    choices = [safe_name(ids[kind]) for kind in (*LASTING, PARTICIPANT) if kind in ids]
    choice = next((each for each in choices if each and each.casefold() not in taken), "")
    while not choice or choice.casefold() in taken:
        choice = f"{choice or choices[0]}_"
    taken.add(choice.casefold())
    return choice


def listing_of(file: str, members: list[Member], people: list[Person]) -> Listing | None:
    """None if the class list says nothing of groups or of one assignment."""
    lines = [
        Line(person.id, member.group, member.ids.get(PARTICIPANT, ""), member.timing)
        for member, person in zip(members, people, strict=True)
    ]
    return Listing(file, lines) if any(each.group or each.participant for each in lines) else None
