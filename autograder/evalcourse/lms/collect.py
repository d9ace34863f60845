"""From an LMS download to submitted/STUDENT/UNIT/. Nothing already collected is ever deleted."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import sha256
from pathlib import Path

from evalcourse.authoring.answers import solutions_in
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.files import files_in, write_atomically
from evalcourse.grading.submission import may_be_notebook, unit_of
from evalcourse.lms.download import BadArchive, Upload, in_zip, uploads_in
from evalcourse.lms.names import Owner, owners_of, title_and_copy
from evalcourse.marks.records import ORIGIN, TIMESTAMP, Origin
from evalcourse.marks.standings import ONE_UNIT_ID
from nlpeval.notebook.cells import is_code, signature, text_of
from nlpeval.notebook.reading import LARGEST_FILE, Unreadable, parse

# The grader passes over hidden names.
EARLIER, SEEN = ".earlier", ".collected"
MOST_LISTED = 10  # files of one student's zip
_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*$")
_HANDOUT_FOLDERS = {"nlpeval", "corpora"}
_HANDOUT_FILES = {"README.md", "requirements.txt", "environment.yml", "pyproject.toml"}


@dataclass
class Collected:
    kind: str
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # (file, why)


class Fit(IntEnum):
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

    def __post_init__(self) -> None:
        self.tag = _tag(self.content)
        self.title, self.copy = title_and_copy(self.upload.parts[-1], self.owner)

    @property
    def rank(self) -> tuple[int, int, int, int]:
        """A newer upload wins even if it is unreadable: someone should then look."""
        return min(self.fit, Fit.UNREADABLE), self.owner.version, self.fit, self.copy


def _tag(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _is_ours(upload: Upload) -> bool:
    """Part of the handout or of a course folder, and so not worth a mention."""
    ours = upload.parts[-1] in {*_HANDOUT_FILES, ORIGIN}
    return ours or not _HANDOUT_FOLDERS.isdisjoint(upload.parts[:-1])


def _best(notebooks: list[Notebook]) -> list[Notebook]:
    """The submission. Where names and ids cannot tell, several: the grader picks by content."""
    # A resubmission supersedes its namesake; another attachment has to be real work to win.
    latest: dict[str, int] = defaultdict(int)
    for each in notebooks:
        latest[each.title] = max(latest[each.title], each.owner.version * bool(each.fit))
    standing = [each for each in notebooks if each.owner.version >= latest[each.title]]
    top = max((each.rank for each in standing), default=None)
    return list({each.tag: each for each in standing if each.rank == top}.values())


class _Collector:
    def __init__(self, course: Course, unit: str, kind: str) -> None:
        self.course, self.unit, self.signatures = course, unit, course.signatures()
        self.stem = course.master_path(unit).stem
        self.answers = len(solutions_in(course.master(unit)))
        self.collected = Collected(kind)

    def fit(self, content: bytes) -> Fit:
        try:
            cells = parse(content).cells
        except Unreadable:
            return Fit.UNREADABLE
        if unit_of(cells, self.signatures, self.unit) != self.unit:
            return Fit.OTHER
        marks = self.signatures[self.unit]
        blanks = sum(bool(_STUB.search(text_of(cell))) for cell in cells if is_code(cell))
        faint = len(signature(cells).intersection(marks)) < len(marks) / 5
        return Fit.SLIGHT if blanks >= self.answers or faint else Fit.WORK

    def notebooks_in(self, owner: Owner, upload: Upload) -> list[Notebook]:
        name = upload.parts[-1].lower()
        if name.endswith(".zip"):
            return self.notebooks_in_zip(owner, upload)
        content = upload.read() if may_be_notebook(name) else b""
        fit = self.fit(content)
        if not name.endswith(".ipynb") and fit in (Fit.OTHER, Fit.UNREADABLE):
            raise BadArchive("it is not a notebook")
        return [Notebook(owner, upload, upload.path, content, fit)]

    def notebooks_in_zip(self, owner: Owner, upload: Upload) -> list[Notebook]:
        files = [each for each in in_zip(upload.read()) if not _is_ours(each)]
        inside = [each for each in files if each.path.lower().endswith(".ipynb")]
        if not inside:
            raise BadArchive("the zip holds no notebook")
        if sum(each.size for each in inside) > LARGEST_FILE:
            raise BadArchive("the notebooks in the zip come to over 100 MB")
        others = [each.path for each in files if not each.path.lower().endswith(".ipynb")]
        if len(others) > MOST_LISTED:
            others[MOST_LISTED:] = [f"... and {len(others) - MOST_LISTED} more"]
        self.collected.unplaced += [(f"{upload.path}/{p}", "it is not a notebook") for p in others]
        contents = {f"{upload.path}/{each.path}": each.read() for each in inside}
        return [Notebook(owner, upload, p, c, self.fit(c)) for p, c in contents.items()]

    def take(self, student: str, uploads: list[tuple[Owner, Upload]]) -> None:
        folder = self.course.folder("submitted", self.unit, student)
        notebooks: list[Notebook] = []
        timestamps: dict[tuple[str, ...], bytes] = {}
        for owner, upload in uploads:
            try:
                if upload.parts[-1] == TIMESTAMP and self.collected.kind == "plain":
                    timestamps[upload.parts[:-1]] = upload.read()
                elif not _is_ours(upload):
                    notebooks += self.notebooks_in(owner, upload)
            except BadArchive as error:
                self.collected.unplaced.append((upload.path, str(error)))
        best, known, first_time = _best(notebooks), Origin.read(folder), not folder.exists()
        owner = best[0].owner if best else uploads[0][0]
        seen = set((folder / SEEN).read_text().split()) if (folder / SEEN).is_file() else set()
        in_place = bool(best) and self.place(folder, best, known.version, seen)
        present = {_tag(path.read_bytes()) for path in files_in(folder)}
        for each in notebooks:
            if each.tag not in present | seen:
                _put(folder / EARLIER / f"{each.tag}.ipynb", each.content)
            if each.tag not in present and (why := self.why_not(each, best, in_place)):
                self.collected.unplaced.append((each.path, why))
        if in_place and (timestamp := timestamps.get(best[0].upload.parts[:-1])):
            _put(folder / TIMESTAMP, timestamp)
        origin = known
        if first_time or (in_place and self.collected.kind != "plain"):
            origin = Origin(owner.name, owner.late, owner.version if best else 0)
            origin.write(folder)
        if not owner.lasting:
            _put(folder.parent / ONE_UNIT_ID, b"")
        write_atomically(folder / SEEN, "\n".join(sorted(seen | {n.tag for n in notebooks})))
        fresh = in_place and not seen >= {each.tag for each in best}
        changed = first_time or fresh or origin != known
        (self.collected.new if changed else self.collected.unchanged).append(student)
        self.collected.late += [student] * origin.late

    @staticmethod
    def why_not(notebook: Notebook, best: list[Notebook], in_place: bool) -> str:
        """Nothing is said of a notebook that a newer one has replaced, or of the lesson."""
        if notebook.fit == Fit.OTHER:
            return "" if notebook.path.endswith("lesson.ipynb") else "it is not this assignment"
        if notebook in best:
            unsure = not in_place and not notebook.owner.version
            return "it was collected before, and since replaced; kept the later one" * unsure
        if notebook.fit != Fit.WORK and notebook.owner.version >= best[0].owner.version:
            return "it is blank or unreadable; kept the student's other notebook"
        return ""

    def place(self, folder: Path, best: list[Notebook], known: int, seen: set[str]) -> bool:
        """Make these the submission, unless a newer one is there. Return whether they are it."""
        current = {p: p.read_bytes() for p in files_in(folder) if ".ipynb" in p.name.lower()}
        version, tags = best[0].owner.version, {each.tag for each in best}
        if any(map(self.fit, current.values())) and (
            best[0].fit == Fit.OTHER or 0 < version < known
        ):
            return False
        if tags == set(map(_tag, current.values())):
            return True
        if current and tags <= seen and version <= known:
            # Either a later download replaced them, or the instructor has mended the file by hand.
            replaced = any((folder / EARLIER / f"{tag}.ipynb").exists() for tag in tags)
            return bool(version) or not replaced
        for path, content in current.items():
            (folder / EARLIER).mkdir(exist_ok=True)
            path.replace(folder / EARLIER / f"{_tag(content)}.ipynb")
        for number, each in enumerate(best):  # the master's name lets plain nbgrader read it
            _put(folder / f"{self.stem}{f' ({number})' * bool(number)}.ipynb", each.content)
        return True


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


def collect(course: Course, unit: str, source: Path) -> Collected:
    uploads = _read(course, source)
    kind, owners = owners_of([upload.parts for upload in uploads], unit)
    collector = _Collector(course, unit, kind)
    unplaced = collector.collected.unplaced
    by_student: dict[str, list[tuple[Owner, Upload]]] = defaultdict(list)
    for owner, upload in zip(owners, uploads, strict=True):
        if not owner:
            unplaced.append((upload.path, "its name does not tell whose it is"))
            continue
        # Two names can differ only in letter case, or in a character that no folder name holds.
        theirs = by_student[owner.student.casefold()]
        other = theirs[0][0] if theirs else owner
        if other.student != owner.student or (kind == "plain" and other.name != owner.name):
            unplaced.append((upload.path, f"its name is too like {other.name or other.student}"))
        else:
            theirs.append((owner, upload))
    for _, theirs in sorted(by_student.items()):
        collector.take(theirs[0][0].student, theirs)
    return collector.collected
