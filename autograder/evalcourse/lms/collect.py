"""From an LMS download to submitted/STUDENT/UNIT/: whose is each file, and where to?"""

from collections import defaultdict
from pathlib import Path

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from evalcourse.lms.collected import Collected
from evalcourse.lms.download import BadArchive, Upload, uploads_in
from evalcourse.lms.filing import Filer
from evalcourse.lms.names import Owner
from evalcourse.lms.systems import PLAIN, System, recognise
from evalcourse.marks.matching import (
    ONE_UNIT_ID,
    Account,
    Match,
    Matcher,
    accounts_in,
    assign_listings,
)
from evalcourse.marks.roster import BRIGHTSPACE, CANVAS, PARTICIPANT, Roster, safe_name
from evalcourse.marks.timed_files import TimedFiles, keep_times

Files = list[tuple[Owner, Upload]]


def _read(course: Course, source: Path) -> list[Upload]:
    if not source.exists():
        raise CourseError(f"There is no file or folder {source}.")
    whole = source.resolve()
    if source.is_dir() and any(
        own.resolve().is_relative_to(whole) or whole.is_relative_to(own.resolve())
        for own in course.secrets()
        if own != course.root
    ):
        raise CourseError(f"{source} holds the course's own files. Put the download elsewhere.")
    try:
        uploads = uploads_in(source)
    except BadArchive as why:
        raise CourseError(f"Nothing was collected from {whole.name}: {why}.") from None
    if not uploads:
        raise CourseError(f"{whole.name} holds no files.")
    return uploads


def _by_sender(
    system: System, uploads: list[Upload], owners: list[Owner | None], collected: Collected
) -> dict[str, Files]:
    senders: dict[str, Files] = defaultdict(list)
    for owner, upload in zip(owners, uploads, strict=True):
        if not owner:
            collected.unplaced.append((upload.path, "its name does not tell whose it is"))
        elif owner.student:  # without one, it is the LMS's own list of the files
            # Two names can differ only in letter case, or in a character that no folder name holds.
            theirs = senders[safe_name(owner.student).casefold()]
            other = theirs[0][0] if theirs else owner
            if other.student != owner.student or (system is PLAIN and other.name != owner.name):
                why = f"its name is too like {other.name or other.student}"
                collected.unplaced.append((upload.path, why))
            else:
                theirs.append((owner, upload))
    return {theirs[0][0].student: theirs for _, theirs in sorted(senders.items())}


class _Folders:
    """Work stays in the folder where it began. New work goes to its owner's, if that is certain."""

    def __init__(self, matcher: Matcher, present: dict[str, Account]) -> None:
        self.present, self.people = dict(present), matcher.index.people
        self.of_account = {(each.kind, each.id): folder for folder, each in present.items()}
        self.of_people = {
            _ids_of(match): folder for folder, match in matcher.all(present).items() if match.people
        }

    def choose(self, account: Account, match: Match) -> str:
        if folder := self.of_account.get((account.kind, account.id)):
            return folder
        own = safe_name(account.id) or "_"
        if not account.kind and own in self.present:  # STUDENT.ipynb, which came by email
            return own
        folder = self.of_people.get(_ids_of(match), "")
        if folder and not (account.kind and self.present[folder].kind):
            return folder
        if folder and match.group and account.kind == self.present[folder].kind == CANVAS:
            return folder  # Canvas files a group's work under whichever member sent it last
        choices = [own, safe_name(f"{own}-{account.name}")]
        if account.kind in (PARTICIPANT, BRIGHTSPACE) and own in self.people:
            del choices[0]  # the same number, but of another kind
        if match.group:
            choices.insert(0, safe_name(f"group-{match.group}"))
        elif match.people:
            choices.insert(0, match.people[0].id)
        for folder in choices:
            if folder not in self.present or (folder == own and not self.present[folder].kind):
                break
        self.present[folder] = account
        return folder


def _ids_of(match: Match) -> frozenset[str]:
    return frozenset(person.id for person in match.people)


def _refuse_strangers(accounts: dict[str, Account], matches: dict[str, Match]) -> None:
    """With a class list, many unknown names in a plain folder are another system's download."""
    strangers = [each for each, m in matches.items() if m.doubt and not (m.people or m.candidates)]
    if len(strangers) > max(2, len(accounts) / 2):
        raise CourseError(
            f"Nothing was collected: {len(strangers)} of the {len(accounts)} names, such as "
            f"{strangers[0]!r}, are not in the class list, nor named as an LMS names a download."
        )


def collect(course: Course, unit: str, source: Path) -> Collected:
    uploads = _read(course, source)
    system, owners = recognise(uploads, unit)
    filer, roster = Filer(course, unit, system), Roster.read(course.root)
    collected, present = filer.collected, accounts_in(course, unit)
    senders = _by_sender(system, uploads, owners, collected)
    latest = {
        each: max(theirs, key=lambda file: file[0].version)[0] for each, theirs in senders.items()
    }
    accounts = {each: Account(each, o.name, system.kind_of(o)) for each, o in latest.items()}

    assigned = assign_listings(roster, {unit: [*accounts.values()]})
    matcher = Matcher(roster, unit)
    matches, folders = matcher.all(accounts), _Folders(matcher, present)
    if system is PLAIN:
        _refuse_strangers(accounts, matches)
    if assigned and matcher.listing:
        roster.write(course.root)
        collected.notices.append(f"Matched it with {matcher.listing.file}.")
    keep_times(course, roster, unit)
    for sender, theirs in senders.items():
        student = folders.choose(accounts[sender], matches[sender])
        filer.take(student, theirs)
        if shared := system.shared_by_strangers(accounts[sender]):
            collected.warnings.append((student, shared))
        if student not in folders.people and (matches[sender].group or not latest[sender].lasting):
            write_atomically(course.folder("submitted", unit, student).parent / ONE_UNIT_ID, "")

    keep_times(course, roster, unit)
    filed = {*collected.new, *collected.unchanged}
    for student, match in matcher.all(accounts_in(course, unit)).items():
        if match.doubt and student in filed:
            collected.doubts.append((student, match.doubt))
    timed = (TimedFiles.read(course.folder("submitted", unit, each)) for each in filed)
    if system.id_kind == PARTICIPANT and not all(each and each.times for each in timed):
        collected.notices.append(
            "A Moodle download has no times or groups. Download the grading worksheet now too, "
            f"and run `evalcourse roster WORKSHEET --unit {unit}`."
        )
    if filed:
        collected.notices.append(f"Next: `evalcourse grade {unit}`.")
    return collected
