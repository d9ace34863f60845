"""Which of one student's files are notebooks, and which of those are the present attempt?"""

import re
from dataclasses import dataclass
from enum import IntEnum
from hashlib import sha256

from evalcourse.course.answers import solutions_in
from evalcourse.course.folder import Course
from evalcourse.files import files_in
from evalcourse.grading.submission import HANDOUT_FOLDERS, is_handed_out, may_be_notebook, unit_of
from evalcourse.lms.collected import Collected
from evalcourse.lms.download import BadArchive, Upload, in_zip
from evalcourse.lms.names import Owner, Parts, title_and_copy
from evalcourse.lms.systems import System
from evalcourse.marks.records import ORIGIN
from nlpeval.notebook.cells import is_code, signature, squeezed, text_of
from nlpeval.notebook.reading import LARGEST_FILE, Unreadable, parse

_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*$")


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
        self.tag = digest(self.content)
        self.title, self.copy = title_and_copy(self.upload.parts[-1], self.owner)

    @property
    def rank(self) -> tuple[int, int, int]:
        """The highest gets the master's name, which is all that plain nbgrader reads."""
        return self.fit, self.owner.version, -self.copy

    @property
    def is_the_lesson(self) -> bool:
        return bool(re.search(r"lesson[^a-z/]*(copy\d+)?\.ipynb$", self.path.lower()))


@dataclass
class OtherFile:
    owner: Owner
    path: str
    name: Parts
    content: bytes


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _texts(content: bytes) -> set[str]:
    try:
        return {squeezed(text_of(cell)) for cell in parse(content).cells} - {""}
    except Unreadable:
        return set()


class Sorter:
    def __init__(self, course: Course, unit: str, system: System, collected: Collected) -> None:
        self.unit, self.system, self.collected = unit, system, collected
        self.signatures, stem = course.signatures(), course.master_path(unit).stem
        self.answers = len(solutions_in(course.master(unit)))
        released = {
            path.name: path.read_bytes() for path in files_in(course.folder("release", unit))
        }
        self.released = set(map(digest, released.values()))
        self.blank = _texts(released.get(f"{stem}.ipynb", b""))
        self.not_theirs = HANDOUT_FOLDERS | set(self.signatures) - {unit}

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
            self.collected.leave_out([path for path, *_ in large], "the zip unpacks to over 100 MB")
        return files

    def sort(self, uploads: list[tuple[Owner, Upload]]) -> tuple[list[Notebook], list[OtherFile]]:
        notebooks, others = list[Notebook](), list[OtherFile]()
        for owner, upload in uploads:
            try:
                for path, name, file in self._unpacked(owner, upload) if owner.file else []:
                    content = file.read()
                    fit = self.fit(content) if may_be_notebook(name[-1]) else Fit.OTHER
                    if name[-1].lower().endswith(".ipynb") or fit in (Fit.SLIGHT, Fit.WORK):
                        notebooks.append(Notebook(owner, upload, path, content, fit, name[:-1]))
                    elif digest(content) not in self.released:
                        others.append(OtherFile(owner, path, name, content))
            except BadArchive as error:
                self.collected.unplaced.append((upload.path, str(error)))
        return notebooks, others

    def current(self, notebooks: list[Notebook]) -> list[Notebook]:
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
        if notebook.fit != Fit.OTHER or notebook.is_the_lesson:
            return False
        return not unit_of(parse(notebook.content).cells, self.signatures, self.unit)
