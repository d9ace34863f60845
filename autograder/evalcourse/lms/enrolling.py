"""`evalcourse roster`: enrol a class list's students, and settle whose work is whose."""

from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Student

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.lms.class_list import read_class_list
from evalcourse.lms.templates import mentions
from evalcourse.marks.gradebook import inert_name, name_columns
from evalcourse.marks.matching import Account, Matcher, accounts_in, assign_listings, described
from evalcourse.marks.roster import (
    EMAIL,
    LASTING,
    Enrolled,
    Index,
    Person,
    Roster,
    listing_of,
)
from evalcourse.marks.timed_files import keep_times

Accounts = dict[str, dict[str, Account]]  # by unit and folder
SMALLEST_CLASS = 4


@dataclass
class Outcome:
    notices: list[str] = field(default_factory=list)
    doubts: list[tuple[str, str, str, str]] = field(default_factory=list)  # unit, id, name, why
    row_doubts: list[tuple[str, str, str, str]] = field(default_factory=list)  # those of the list
    incomplete: bool = False  # a student may have been set aside, or it is another class


def _keep_existing_ids(
    roster: Roster, new: list[Person], accounts: Accounts, known: set[str]
) -> None:
    """Someone who is already in the gradebook, or has handed in, keeps the id that they have."""
    index = Index(roster.people)
    earlier: dict[str, list[str]] = {person.id: [] for person in new}
    for unit, theirs in accounts.items():
        for folder, match in Matcher(roster, unit).all(theirs).items():
            if len(match.people) == 1 and not match.group:
                earlier.get(match.people[0].id, []).append(folder)
    for student in sorted(known.difference(*accounts.values())):
        if len(found := index.known_as(student)) == 1:
            earlier.get(found[0].id, []).append(student)
    taken, new_ids = set(index.people), {}
    for person, ids in earlier.items():
        if person not in ids and (free := [each for each in ids if each not in taken]):
            new_ids[person] = free[0]
            taken.add(free[0])
    roster.rename(new_ids)


def _warning_of_another_class(roster: Roster, listed: list[Person], accounts: Accounts) -> str:
    """A warning, if a list has almost none of those whose work the course holds."""
    ids, is_theirs = {person.id for person in listed} - {""}, dict[str, bool]()
    for unit, theirs in accounts.items():
        for folder, match in Matcher(roster, unit).all(theirs).items():
            if not match.anonymous:
                fits = any(person.id in ids for person in match.people + match.candidates)
                is_theirs[folder] = fits or is_theirs.get(folder, False)
    fewer, shared = min(len(ids), len(is_theirs)), sum(is_theirs.values())
    if fewer < SMALLEST_CLASS or shared > fewer / 4:
        return ""
    return (
        f"This course has work from {len(is_theirs)} students, and the list has {shared} of them. "
        "If it is a new year's class, a repeating student would get last year's scores here: "
        "start a new folder with `evalcourse init DIR --from THIS_FOLDER`."
    )


def _enrol(course: Course, roster: Roster, path: Path, unit: str | None, out: Outcome) -> Enrolled:
    found = read_class_list(path)
    system, members, out.incomplete = found.system, found.members, found.incomplete
    enrolled = roster.enrol(members)
    read = f"Read {len(members)} students from a {system.name} list"
    if all(member.is_anonymous for member in members):
        out.notices.append(f"{read}. It is anonymous, so they are not added to the class.")
    else:
        out.notices.append(f"{read}: {len(enrolled.new)} new. The class has {len(roster.people)}.")
    out.notices += found.notes
    out.notices += [f"{old} is now called {described([each])}." for each, old in enrolled.renamed]
    if listing := listing_of(path.name, members, enrolled.people):
        named = [each for each in course.units() if mentions(path.stem, each)]
        listing.units = [unit] if unit else named if len(named) == 1 else []
        roster.add_listing(listing)
    for member, person in zip(members, enrolled.people, strict=True):
        if time := member.timing.unreadable:
            why = f"the time {time!r} cannot be read; use the file as downloaded"
            out.doubts.append((unit or "", person.id, person.name, why))
    for person, namesakes in enrolled.namesakes:
        why = f"added as a new student, but may be {described(namesakes)}"
        out.doubts.append(("", person.id, person.name, why))
    return enrolled


def _people_named(index: Index, names: str) -> list[Person]:
    people = []
    for name in filter(None, map(str.strip, names.split(","))):
        found = index.known_as(name) or index.named(name)
        if len(found) != 1:
            fits = f"fits {described(found)}" if found else "is not in the class list"
            raise CourseError(f"{name!r} {fits}. Give the student's id, login or email address.")
        people += [each for each in found if each not in people]
    return people


def _settle(roster: Roster, pair: str, accounts: Accounts, unit: str | None) -> str:
    """`pair` is WORK=STUDENT[,STUDENT...], where WORK is a folder in submitted/."""
    work, equals, names = (part.strip() for part in pair.partition("="))
    if not equals or not work:
        raise CourseError(f"Write --match as WORK=STUDENT, not {pair!r}.")
    index = Index(roster.people)
    people, duplicate = _people_named(index, names), index.people.get(work)
    # A student whom only a worksheet's number tells from a namesake.
    if duplicate and len(people) == 1 and not any(map(duplicate.id_of, LASTING)):
        namesakes = [each for each in index.named(duplicate.name) if each is not duplicate]
        if not unit and people[0] in namesakes:
            roster.merge(duplicate, people[0])
            return f"{work} is {described(people)}."
    units = [each for each in ([unit] if unit else accounts) if work in accounts.get(each, {})]
    if not units:
        raise CourseError(f"No work is filed under {work!r}. Use an id that `roster` lists.")
    in_doubt = [each for each in units if Matcher(roster, each).all(accounts[each])[work].doubt]
    for each in in_doubt or units:
        key = accounts[each][work].key
        roster.settled[f"{each}/{key}" if unit else key] = [person.id for person in people]
    return f"{work} is the work of {described(people) or 'nobody in the class'}."


def update_roster(course: Course, path: Path | None, unit: str | None, pairs: list[str]) -> Outcome:
    roster, out = Roster.read(course.root), Outcome()
    begun = filter(course.students, course.assignments())
    accounts = {each: accounts_in(course, each) for each in begun}
    before = roster.listings[:]
    for each in accounts:
        keep_times(course, roster, each)
    enrolled = _enrol(course, roster, path, unit, out) if path else Enrolled()
    out.row_doubts = out.doubts[:]
    if not roster.people and not roster.listings:
        raise CourseError("There is no class list yet. Run `evalcourse roster FILE`.")
    roster.saved = True
    assign_listings(roster, {each: [*theirs.values()] for each, theirs in accounts.items()})
    for latest in [each for each in roster.listings if not any(each is old for old in before)]:
        used = ", ".join(latest.units) or "the next download that it fits"
        said = ["times"] if latest.is_worksheet else []
        if any(line.group for line in latest.lines):
            said.append("groups")
        out.notices.append(f"Its {' and '.join(said)} apply to {used}.")
    with course.gradebook() as book:
        students = {student.id: student for student in book.db.query(Student)}
        _keep_existing_ids(roster, enrolled.new, accounts, set(students))
        if warning := _warning_of_another_class(roster, enrolled.people, accounts):
            out.notices.append(warning)
            out.incomplete = True
        out.notices += [_settle(roster, pair, accounts, unit) for pair in pairs]
        roster.write(course.root)
        for person in roster.people:
            if not (student := students.get(person.id)):
                book.db.add(student := Student(id=person.id))
            if person.name or not student.last_name:
                student.first_name, student.last_name = name_columns(person.name or person.id)
            student.email = student.email or inert_name(person.id_of(EMAIL)) or None
        book.db.commit()
    for each, theirs in accounts.items():
        keep_times(course, roster, each)
        for folder, match in Matcher(roster, each).all(theirs).items():
            if match.doubt:
                out.doubts.append((each, folder, theirs[folder].name, match.doubt))
    if not path and not pairs:
        out.notices.append(f"The class has {len(roster.people)} students.")
    return out
