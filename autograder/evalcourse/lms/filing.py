"""Put one student's files in their folder. Nothing already there is ever deleted."""

import re
from pathlib import Path

from evalcourse.course.folder import Course
from evalcourse.files import files_in, write_atomically
from evalcourse.lms.collected import Collected
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, Parts
from evalcourse.lms.sorting import Fit, Notebook, OtherFile, Sorter, digest
from evalcourse.lms.systems import PLAIN, System
from evalcourse.marks.matching import account_of
from evalcourse.marks.records import ORIGIN, RECEIPTS, RECORD, TIMESTAMP, Origin
from evalcourse.marks.roster import PARTICIPANT, safe_name
from evalcourse.marks.timed_files import TimedFiles, digests_in

# The grader passes over hidden names.
EARLIER, SEEN = ".earlier", ".collected"
MOST_OTHER_FILES = 50


def _keep_a_copy(path: Path, folder: Path) -> None:
    content = path.read_bytes()
    write_atomically(folder / EARLIER / f"{digest(content)}-{path.name}", content)


def _newest(notebooks: list[Notebook]) -> Notebook:
    return max(notebooks, key=lambda each: (each.fit != Fit.OTHER, each.owner.version))


class Filer:
    def __init__(self, course: Course, unit: str, system: System) -> None:
        self.course, self.unit, self.system = course, unit, system
        self.stem, self.collected = course.master_path(unit).stem, Collected(system.name)
        self.sorter = Sorter(course, unit, system, self.collected)

    def take(self, student: str, uploads: list[tuple[Owner, Upload]]) -> None:
        folder = self.course.folder("submitted", self.unit, student)
        known, first_time = Origin.read(folder), not folder.exists()
        seen = set((folder / SEEN).read_text().split()) if (folder / SEEN).is_file() else set()
        before = digests_in(folder)
        notebooks, others = self.sorter.sort(uploads)
        current = self.sorter.current(notebooks)
        newest = _newest(current) if current else None
        in_place = bool(current) and self._place(folder, current, known.version, seen)
        self._keep_the_rest(folder, notebooks, current, in_place, seen)
        timestamp = None
        if self.system is PLAIN:  # as from nbgrader's exchange, whose receipts are not work
            beside = (*current[0].place, TIMESTAMP) if in_place else ()
            timestamp = next((each.content for each in others if each.name == beside), None)
            others = [each for each in others if each.name[-1] not in RECEIPTS]
        added = self._place_others(folder, others, current, in_place, known.version, seen)

        origin = known
        if first_time or (in_place and self.system is not PLAIN):
            origin = self._origin(newest.owner if newest else uploads[0][0], bool(newest))
            origin.write(folder)
        # Moodle's download is all that it holds now. Others' may be an older attempt.
        is_latest = in_place or first_time or (not current and self.system.id_kind == PARTICIPANT)
        self._keep_timed_files(student, before, is_latest, origin.version != known.version)
        if timestamp is not None:
            write_atomically(folder / TIMESTAMP, timestamp)
        write_atomically(
            folder / SEEN, "\n".join(sorted(seen | added | {n.tag for n in notebooks}))
        )
        fresh = bool(added) or (in_place and not seen >= {each.tag for each in current})
        changed = first_time or fresh or origin != known
        (self.collected.new if changed else self.collected.unchanged).append(student)
        if origin.late:
            self.collected.late.append(student)
        if in_place:
            self._warn(student, notebooks, current)
        elif added and not current and any(folder.glob("*.ipynb")) and self.system is not PLAIN:
            why = "its new files came with no notebook, so the earlier notebook will be graded"
            self.collected.warnings.append((student, why))

    def _keep_timed_files(
        self, student: str, before: dict[str, str], is_latest: bool, is_new_upload: bool
    ) -> None:
        """A time from an LMS or timestamp.txt applies to the files that it came with, only."""
        folder = self.course.folder("submitted", self.unit, student)
        after, timed = digests_in(folder), TimedFiles.read(folder)
        was_stamped = (folder / TIMESTAMP).is_file()
        if was_stamped and after != before:
            _keep_a_copy(folder / TIMESTAMP, folder)
            (folder / TIMESTAMP).unlink()
        has_account = bool(account_of(self.course, self.unit, student, Origin.read(folder)).kind)
        if not (timed or has_account or was_stamped):
            return
        timed = timed or TimedFiles(before)
        by_email = self.system is PLAIN and (has_account or not timed.participants)
        if is_latest and not by_email:
            waiting = timed.newer
            # The same download again says nothing of a file that was mended since, or emailed.
            timed.take_download(after if after != before or is_new_upload else timed.files)
            if waiting and len(timed.times) > 1:
                why = "the worksheet has a later time for the same files; is this download older?"
                self.collected.warnings.append((student, why))
        timed.write(folder)

    def _origin(self, owner: Owner, has_notebook: bool) -> Origin:
        version, time = owner.version if has_notebook else 0, owner.time
        kind, at = self.system.kind_of(owner), time.isoformat() if time else ""
        return Origin(owner.name, owner.late, version, kind, owner.student, at, owner.reply_to)

    def _warn(self, student: str, notebooks: list[Notebook], current: list[Notebook]) -> None:
        warnings = self.collected.warnings
        if current[0].fit == Fit.SLIGHT and any(each.fit == Fit.WORK for each in notebooks):
            warnings.append(
                (student, f"the last attempt looks blank; an earlier one is in {EARLIER}")
            )
        if self.system.names_hold_times and not current[0].owner.time:
            warnings.append((student, "its time cannot be read"))

    def _place(self, folder: Path, current: list[Notebook], known: int, seen: set[str]) -> bool:
        """Make these the submission, unless a newer one is there. Return whether they are it."""
        files = {
            path: path.read_bytes() for path in files_in(folder) if ".ipynb" in path.name.lower()
        }
        there = {
            path: content
            for path, content in files.items()
            if path.suffix.lower() == ".ipynb" or self.sorter.fit(content) in (Fit.SLIGHT, Fit.WORK)
        }
        version, tags = _newest(current).owner.version, {each.tag for each in current}
        is_older = current[0].fit == Fit.OTHER or 0 < version < known
        if is_older and any(self.sorter.fit(content) != Fit.OTHER for content in there.values()):
            return False
        tags_there = set(map(digest, there.values()))
        if tags == tags_there:
            return True
        set_aside = any((folder / EARLIER / f"{tag}.ipynb").exists() for tag in tags - tags_there)
        if there and tags <= seen and version <= known and not (set_aside and tags_there < tags):
            # Either a later download replaced them, or the instructor has mended the file by hand.
            return bool(version) or not set_aside
        for path, content in there.items():
            if digest(content) in tags:
                path.unlink()  # it is written again below, perhaps under another number
            else:
                (folder / EARLIER).mkdir(exist_ok=True)
                path.replace(folder / EARLIER / f"{digest(content)}.ipynb")
        for number, each in enumerate(current):
            name = f"{self.stem} ({number})" if number else self.stem
            write_atomically(folder / f"{name}.ipynb", each.content)
        return True

    def _keep_the_rest(
        self,
        folder: Path,
        notebooks: list[Notebook],
        current: list[Notebook],
        in_place: bool,
        seen: set[str],
    ) -> None:
        """Set the other notebooks aside. Report each, unless it is superseded or the lesson."""
        present = {digest(path.read_bytes()) for path in files_in(folder)}
        for each in [each for each in notebooks if each.tag not in present]:
            if each.tag not in seen:
                write_atomically(folder / EARLIER / f"{each.tag}.ipynb", each.content)
            why = ""
            if each.fit == Fit.OTHER:
                why = "" if each.is_the_lesson else "it is not this assignment"
            elif each in current:
                if not in_place and not each.owner.version:
                    why = "it was collected before, and since replaced; kept the later one"
            elif not any(self.system.supersedes(new.owner, each.owner) for new in current):
                why = "it is blank; kept the student's other notebook"
            if why:
                self.collected.unplaced.append((each.path, why))

    def _place_others(
        self,
        folder: Path,
        others: list[OtherFile],
        current: list[Notebook],
        in_place: bool,
        known: int,
        seen: set[str],
    ) -> set[str]:
        """A helper or an answer in another file goes beside the notebook. Returns what was new."""
        leave_out, paths = self.collected.leave_out, [each.path for each in others]
        if current and current[0].fit == Fit.OTHER and not in_place:
            leave_out(paths, "it came with another unit's notebook")
            return set()
        if not current and not any(folder.glob("*.ipynb")):
            leave_out(paths, "no notebook came with it; it is in the student's folder")
        others = sorted(others, key=lambda each: each.owner.version)
        too_many = [each.path for each in others[:-MOST_OTHER_FILES]]
        leave_out(too_many, f"only {MOST_OTHER_FILES} other files of a student are placed")
        added = set()
        for each in others[-MOST_OTHER_FILES:]:
            path = folder.joinpath(*_name_beside(each.name, current[0].place if current else ()))
            tag = digest(path.name.encode() + each.content)
            if tag in seen:
                continue
            try:
                if path.is_file() and 0 < each.owner.version < known and not in_place:
                    path = folder / EARLIER / f"{tag}-{path.name}"
                elif path.is_file():
                    _keep_a_copy(path, folder)
                write_atomically(path, each.content)
                added.add(tag)
            except OSError as error:
                self.collected.unplaced.append((each.path, error.strerror or str(error)))
        return added


def _name_beside(name: Parts, notebook_folder: Parts) -> list[str]:
    if name[: len(notebook_folder)] == notebook_folder and len(name) > len(notebook_folder):
        name = name[len(notebook_folder) :]
    *folders, file = [safe_name(part) or "_" for part in name]
    file = re.sub(r"-\d\d?(?=\.py$)", "", file)  # Canvas's number would break its import
    if file.lower() in (ORIGIN, RECORD, *RECEIPTS):  # these names carry our own records
        file = f"student-{file}"
    return [*folders, file]
