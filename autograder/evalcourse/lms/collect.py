"""From an LMS download to submitted/STUDENT/UNIT/. Nothing already collected is ever deleted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path, PurePath

from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.grading.submission import Unreadable, files_in, parse, unit_of
from evalcourse.lms.download import BadArchive, Reader, Upload
from evalcourse.lms.names import Owner, copy_number, owners_of, safe_name
from evalcourse.records import TIMESTAMP, Origin

EARLIER = ".earlier"  # the grader passes over hidden folders


@dataclass
class Collected:
    kind: str
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # (file, why)


@dataclass
class Notebook:
    owner: Owner
    path: str
    content: bytes
    fitness: int  # 2 this unit's, 1 unreadable, 0 another notebook
    copy: int

    @property
    def rank(self) -> tuple[bool, int, int, int]:
        """A newer upload wins even if it is unreadable: someone should then look."""
        return self.fitness > 0, self.owner.version, self.fitness, self.copy


def _tag(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


class _Collector:
    def __init__(self, course: Course, unit: str, reader: Reader, kind: str) -> None:
        self.course, self.unit, self.reader = course, unit, reader
        self.signatures, self.file_name = course.signatures(), course.master_path(unit).name
        self.collected = Collected(kind)

    def fitness(self, content: bytes) -> int:
        try:
            return 2 * (unit_of(parse(content).cells, self.signatures, self.unit) == self.unit)
        except Unreadable:
            return 1

    def notebooks_in(self, owner: Owner, upload: Upload) -> Iterator[Notebook]:
        name = upload.parts[-1].lower()
        if name.endswith(".zip"):
            inside = [
                each
                for each in self.reader.zip(upload.read())
                if ".ipynb" in each.parts[-1].lower()
            ]
            if not inside:
                raise BadArchive("the zip holds no notebook")
            for each in inside:
                content = each.read()
                yield Notebook(
                    owner,
                    f"{upload.path}/{each.path}",
                    content,
                    self.fitness(content),
                    copy_number(name),
                )
            return
        might_be = ".ipynb" in name or PurePath(name).suffix in ("", ".json", ".txt")
        content = upload.read() if might_be else b""
        fitness = self.fitness(content)
        if ".ipynb" not in name and fitness < 2:
            raise BadArchive("it is not a notebook")
        yield Notebook(owner, upload.path, content, fitness, copy_number(name))

    def take(self, student: str, uploads: list[tuple[Owner, Upload]]) -> None:
        folder = self.course.folder("submitted", self.unit, student)
        notebooks: list[Notebook] = []
        for owner, upload in uploads:
            try:
                if upload.parts[-1] == TIMESTAMP and self.collected.kind == "plain":
                    _put(folder / TIMESTAMP, upload.read())
                else:
                    notebooks += self.notebooks_in(owner, upload)
            except BadArchive as why:
                self.collected.unplaced.append((upload.path, str(why)))
        notebooks.sort(key=lambda each: each.rank, reverse=True)
        owner = notebooks[0].owner if notebooks else uploads[0][0]
        newest = [each for each in notebooks if each.rank == notebooks[0].rank]
        first_time = not folder.exists()
        replaced = bool(newest) and self.replace(folder, newest)
        if replaced or first_time:
            Origin(owner.name, owner.late, owner.version if notebooks else 0).write(folder)
        present = {_tag(path.read_bytes()) for path in files_in(folder)}
        for each in notebooks:
            if _tag(each.content) not in present:
                _put(folder / EARLIER / f"{_tag(each.content)}.ipynb", each.content)
                if not each.fitness:
                    self.collected.unplaced.append((each.path, "it is not this assignment"))
        (self.collected.new if replaced or first_time else self.collected.unchanged).append(student)
        self.collected.late += [student] * Origin.read(folder).late

    def replace(self, folder: Path, newest: list[Notebook]) -> bool:
        """Make these the submission, unless the one in place is the same, newer or more fitting."""
        current = {
            path: path.read_bytes() for path in files_in(folder) if ".ipynb" in path.name.lower()
        }
        version, known = newest[0].owner.version, Origin.read(folder).version
        if current:
            seen = set(map(_tag, current.values())) | {p.stem for p in (folder / EARLIER).glob("*")}
            same = {each.content for each in newest} == set(current.values())
            old_news = version <= known and all(_tag(each.content) in seen for each in newest)
            mine = any(self.fitness(content) for content in current.values())
            stray = mine and not newest[0].fitness
            if same or old_news or stray or (0 < version < known and mine):
                return False
        for path, content in current.items():
            (folder / EARLIER).mkdir(exist_ok=True)
            path.replace(folder / EARLIER / f"{_tag(content)}.ipynb")
        # The master's name lets plain nbgrader read it. Of several, the grader picks by content.
        for number, content in enumerate(dict.fromkeys(each.content for each in newest)):
            name = (
                self.file_name.replace(".ipynb", f" ({number}).ipynb") if number else self.file_name
            )
            _put(folder / safe_name(name), content)
        return True


def collect(course: Course, unit: str, source: Path) -> Collected:
    if not source.exists():
        raise CourseError(f"There is no file or folder {source}.")
    reader = Reader()
    try:
        uploads = reader.folder(source) if source.is_dir() else reader.zip(source, "utf-8")
    except BadArchive as why:
        raise CourseError(f"Nothing was collected from {source.name}: {why}.") from None
    if not uploads:
        raise CourseError(f"{source.name} holds no files.")
    kind, owners = owners_of([upload.parts for upload in uploads], unit)
    collector = _Collector(course, unit, reader, kind)
    by_student: dict[str, list[tuple[Owner, Upload]]] = defaultdict(list)
    for owner, upload in zip(owners, uploads, strict=True):
        # Two plain names can differ only in a character that a folder name cannot hold.
        namesakes = by_student.get(owner.student, []) if owner and kind == "plain" else []
        if owner and not (namesakes and namesakes[0][0].name != owner.name):
            by_student[owner.student].append((owner, upload))
        else:
            collector.collected.unplaced.append((upload.path, "its name does not tell whose it is"))
    for student, theirs in sorted(by_student.items()):
        collector.take(student, theirs)
    return collector.collected
