"""Put one student's files in their folder. Nothing already there is ever deleted."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import sha256
from pathlib import Path

from evalcourse.authoring.answers import solutions_in
from evalcourse.course.folder import Course
from evalcourse.files import files_in, write_atomically
from evalcourse.grading.submission import HANDOUT_FOLDERS, is_handed_out, may_be_notebook, unit_of
from evalcourse.lms.download import BadArchive, Upload, in_zip
from evalcourse.lms.names import Owner, Parts, title_and_copy
from evalcourse.lms.systems import PLAIN, System
from evalcourse.marks.records import ORIGIN, RECEIPTS, RECORD, TIMESTAMP, Origin
from evalcourse.marks.roster import safe_name
from nlpeval.notebook.cells import is_code, signature, squeezed, text_of
from nlpeval.notebook.reading import LARGEST_FILE, Unreadable, parse

# The grader passes over hidden names.
EARLIER, SEEN = ".earlier", ".collected"
MOST_LISTED = 10  # files of one student that were not placed
MOST_OTHER_FILES = 50
_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*$")


@dataclass
class Collected:
    kind: str
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # (file, why)
    warnings: list[tuple[str, str]] = field(default_factory=list)  # (folder, what to look at)
    doubts: list[tuple[str, str]] = field(default_factory=list)  # (folder, why its owner is unsure)
    notices: list[str] = field(default_factory=list)


class Fit(IntEnum):
    """How much a notebook looks like work on this unit."""

    OTHER = 0
    SLIGHT = 1  # the blank assignment, or a notebook that shares little with it
    UNREADABLE = 2
    WORK = 3


@dataclass
class Notebook:
    owner: Owner
    upload: Upload
    path: str
    content: bytes
    fit: Fit
    place: Parts = ()  # its folder among the student's files

    def __post_init__(self) -> None:
        self.tag = _digest(self.content)
        self.title, self.copy = title_and_copy(self.upload.parts[-1], self.owner)

    @property
    def rank(self) -> tuple[int, int, int]:
        """The highest gets the master's name, which is all that plain nbgrader reads."""
        return self.fit, self.owner.version, -self.copy


@dataclass
class _OtherFile:
    owner: Owner
    path: str
    name: Parts
    content: bytes


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _newest(notebooks: list[Notebook]) -> Notebook:
    return max(notebooks, key=lambda each: (each.fit != Fit.OTHER, each.owner.version))


def _is_the_lesson(notebook: Notebook) -> bool:
    return bool(re.search(r"lesson[^a-z/]*(copy\d+)?\.ipynb$", notebook.path.lower()))


def _texts(content: bytes) -> set[str]:
    try:
        return {squeezed(text_of(cell)) for cell in parse(content).cells} - {""}
    except Unreadable:
        return set()


class Filer:
    def __init__(self, course: Course, unit: str, system: System) -> None:
        self.course, self.unit, self.system = course, unit, system
        self.signatures, self.stem = course.signatures(), course.master_path(unit).stem
        self.answers = len(solutions_in(course.master(unit)))
        released = {
            path.name: path.read_bytes() for path in files_in(course.folder("release", unit))
        }
        self.released = set(map(_digest, released.values()))
        self.blank = _texts(released.get(f"{self.stem}.ipynb", b""))
        self.not_theirs = HANDOUT_FOLDERS | set(self.signatures) - {unit}
        self.collected = Collected(system.name)

    def fit(self, content: bytes) -> Fit:
        try:
            cells = parse(content).cells
        except Unreadable:
            return Fit.UNREADABLE
        if unit_of(cells, self.signatures, self.unit) != self.unit:
            return Fit.OTHER
        expected = self.signatures[self.unit]
        blanks = sum(bool(_STUB.search(text_of(cell))) for cell in cells if is_code(cell))
        shares_little = len(signature(cells).intersection(expected)) < len(expected) / 5
        return Fit.SLIGHT if blanks >= self.answers or shares_little else Fit.WORK

    def _unpacked(self, owner: Owner, upload: Upload) -> list[tuple[str, Parts, Upload]]:
        """(Path, the student's own name for it, file), with a student's own zip opened."""
        files = [(upload.path, owner.file, upload)]
        if upload.parts[-1].lower().endswith(".zip"):
            files = [(f"{upload.path}/{f.path}", f.parts, f) for f in in_zip(upload.read())]
        files = [
            (path, name, file)
            for path, name, file in files
            if (name[-1].lower().endswith(".ipynb") or self.not_theirs.isdisjoint(name[:-1]))
            and not (name[-1] == ORIGIN or is_handed_out(name[-1], file.read))
        ]
        if len(files) > 1 and sum(file.size for *_, file in files) > LARGEST_FILE:
            large = [each for each in files if not each[0].lower().endswith(".ipynb")]
            files = [each for each in files if each[0].lower().endswith(".ipynb")]
            if sum(file.size for *_, file in files) > LARGEST_FILE:
                raise BadArchive("the notebooks in the zip come to over 100 MB")
            self._list([path for path, *_ in large], "the zip unpacks to over 100 MB")
        return files

    def _sort(self, uploads: list[tuple[Owner, Upload]]) -> tuple[list[Notebook], list[_OtherFile]]:
        notebooks, others = list[Notebook](), list[_OtherFile]()
        for owner, upload in uploads:
            try:
                for path, name, file in self._unpacked(owner, upload) if owner.file else []:
                    content = file.read()
                    fit = self.fit(content) if may_be_notebook(name[-1]) else Fit.OTHER
                    if name[-1].lower().endswith(".ipynb") or fit in (Fit.SLIGHT, Fit.WORK):
                        notebooks.append(Notebook(owner, upload, path, content, fit, name[:-1]))
                    elif _digest(content) not in self.released:
                        others.append(_OtherFile(owner, path, name, content))
            except BadArchive as error:
                self.collected.unplaced.append((upload.path, str(error)))
        return notebooks, others

    def _current(self, notebooks: list[Notebook]) -> list[Notebook]:
        """Every differing notebook of the present attempt, the likeliest first.

        No name or date tells a draft from finished work, so that is left to the grader.
        """
        ranked = sorted(notebooks, key=lambda each: each.rank, reverse=True)
        ours = [each for each in ranked if each.fit != Fit.OTHER]
        owners = {each.owner for each in ours}
        replaced = {
            old for old in owners if any(self.system.supersedes(new, old) for new in owners)
        }
        current = [each for each in ours if each.owner not in replaced]
        touched = [
            each
            for each in current
            if each.fit != Fit.SLIGHT or not _texts(each.content) <= self.blank
        ]
        own = [each for each in ranked if self._is_their_own(each)] if ours else ranked[:1]
        distinct: dict[str, Notebook] = {}
        for each in (touched or current) + own:
            distinct.setdefault(each.tag, each)
        return list(distinct.values())

    def _is_their_own(self, notebook: Notebook) -> bool:
        """It is no unit's assignment and not the lesson, so it may hold an answer."""
        if notebook.fit != Fit.OTHER or _is_the_lesson(notebook):
            return False
        return not unit_of(parse(notebook.content).cells, self.signatures, self.unit)

    def take(self, student: str, uploads: list[tuple[Owner, Upload]]) -> None:
        folder = self.course.folder("submitted", self.unit, student)
        known, first_time = Origin.read(folder), not folder.exists()
        seen = set((folder / SEEN).read_text().split()) if (folder / SEEN).is_file() else set()
        notebooks, others = self._sort(uploads)
        current = self._current(notebooks)
        newest = _newest(current) if current else None
        in_place = bool(current) and self._place(folder, current, known.version, seen)
        self._keep_the_rest(folder, notebooks, current, in_place, seen)
        if self.system is PLAIN:  # as from nbgrader's exchange, whose receipts are not work
            receipts = [each for each in others if each.name[-1] in RECEIPTS]
            others = [each for each in others if each.name[-1] not in RECEIPTS]
            for each in receipts:
                if in_place and each.name == (*current[0].place, TIMESTAMP):
                    _put(folder / TIMESTAMP, each.content)
        added = self._place_others(folder, others, current, in_place, known.version, seen)

        origin = known
        if first_time or (in_place and self.system is not PLAIN):
            origin = self._origin(newest.owner if newest else uploads[0][0], bool(newest))
            origin.write(folder)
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
            warnings.append((student, "its time cannot be read, so it is not counted as late"))

    def _place(self, folder: Path, current: list[Notebook], known: int, seen: set[str]) -> bool:
        """Make these the submission, unless a newer one is there. Return whether they are it."""
        files = {
            path: path.read_bytes() for path in files_in(folder) if ".ipynb" in path.name.lower()
        }
        there = {
            path: content
            for path, content in files.items()
            if path.suffix.lower() == ".ipynb" or self.fit(content) in (Fit.SLIGHT, Fit.WORK)
        }
        version, tags = _newest(current).owner.version, {each.tag for each in current}
        is_older = current[0].fit == Fit.OTHER or 0 < version < known
        if is_older and any(self.fit(content) != Fit.OTHER for content in there.values()):
            return False
        tags_there = set(map(_digest, there.values()))
        if tags == tags_there:
            return True
        set_aside = any((folder / EARLIER / f"{tag}.ipynb").exists() for tag in tags - tags_there)
        if there and tags <= seen and version <= known and not (set_aside and tags_there < tags):
            # Either a later download replaced them, or the instructor has mended the file by hand.
            return bool(version) or not set_aside
        for path, content in there.items():
            if _digest(content) in tags:
                path.unlink()  # it is written again below, perhaps under another number
            else:
                (folder / EARLIER).mkdir(exist_ok=True)
                path.replace(folder / EARLIER / f"{_digest(content)}.ipynb")
        for number, each in enumerate(current):
            name = f"{self.stem} ({number})" if number else self.stem
            _put(folder / f"{name}.ipynb", each.content)
        return True

    def _keep_the_rest(
        self,
        folder: Path,
        notebooks: list[Notebook],
        current: list[Notebook],
        in_place: bool,
        seen: set[str],
    ) -> None:
        """Nothing is said of a notebook that a newer one has replaced, or of the lesson."""
        present = {_digest(path.read_bytes()) for path in files_in(folder)}
        for each in [each for each in notebooks if each.tag not in present]:
            if each.tag not in seen:
                _put(folder / EARLIER / f"{each.tag}.ipynb", each.content)
            why = ""
            if each.fit == Fit.OTHER:
                why = "" if _is_the_lesson(each) else "it is not this assignment"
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
        others: list[_OtherFile],
        current: list[Notebook],
        in_place: bool,
        known: int,
        seen: set[str],
    ) -> set[str]:
        """A helper or an answer in another file goes beside the notebook. Returns what was new."""
        if current and current[0].fit == Fit.OTHER and not in_place:
            self._list([each.path for each in others], "it came with another unit's notebook")
            return set()
        if not current and not any(folder.glob("*.ipynb")):
            paths = [each.path for each in others]
            self._list(paths, "no notebook came with it; it is in the student's folder")
        others = sorted(others, key=lambda each: each.owner.version)
        too_many = [each.path for each in others[:-MOST_OTHER_FILES]]
        self._list(too_many, f"only {MOST_OTHER_FILES} other files of a student are placed")
        added = set()
        for each in others[-MOST_OTHER_FILES:]:
            path = folder.joinpath(*_name_beside(each.name, current[0].place if current else ()))
            tag = _digest(path.name.encode() + each.content)
            if tag in seen:
                continue
            try:
                if path.is_file() and 0 < each.owner.version < known and not in_place:
                    path = folder / EARLIER / f"{tag}-{path.name}"
                elif path.is_file():
                    _put(
                        folder / EARLIER / f"{_digest(path.read_bytes())}-{path.name}",
                        path.read_bytes(),
                    )
                _put(path, each.content)
                added.add(tag)
            except OSError as error:
                self.collected.unplaced.append((each.path, error.strerror or str(error)))
        return added

    def _list(self, paths: list[str], why: str) -> None:
        if len(paths) > MOST_LISTED:
            paths = [*paths[:MOST_LISTED], f"... and {len(paths) - MOST_LISTED} more"]
        self.collected.unplaced += [(path, why) for path in paths]


def _name_beside(name: Parts, notebook_folder: Parts) -> list[str]:
    if name[: len(notebook_folder)] == notebook_folder and len(name) > len(notebook_folder):
        name = name[len(notebook_folder) :]
    *folders, file = [safe_name(part) or "_" for part in name]
    file = re.sub(r"-\d\d?(?=\.py$)", "", file)  # Canvas's number would break its import
    if file.lower() in (ORIGIN, RECORD, *RECEIPTS):  # these names carry our own records
        file = f"student-{file}"
    return [*folders, file]
