"""Bring a course folder up to the installed version, keeping what its instructor has changed.

Each file is replaced in one step, and one that is already the new version counts as untouched. So
a run that is stopped anywhere is finished by the next.
"""

from collections import defaultdict
from enum import Enum
from pathlib import Path

from nbgrader.api import MissingEntry

from evalcourse.authoring.shipped import File, fingerprint, read_record, shipped_files, write_record
from evalcourse.catalogue import file_of
from evalcourse.course.folder import Course, number_of
from evalcourse.files import CATALOGUE, QUESTIONS, write_atomically
from nlpeval.checks.keys.unit_files import SUFFIX


class Fate(Enum):
    CURRENT = "Up to date"
    ADDED = "Added"
    REPLACED = "Replaced"
    EDITED = "Kept, since you changed them"
    REMOVED = "Not put back, since you removed or renamed them"
    IN_USE = "Not upgraded, since work has been handed in (see --include-graded)"
    TAKEN = "Not added, since a unit of yours has the same number"


def _path_in(course: Course, file: File) -> Path:
    if file.name.startswith("source/"):
        return course.folder("source", file.unit) / file.name.split("/", 2)[2]
    if file.name.startswith((CATALOGUE, QUESTIONS)) and file.unit:
        return file_of(file.unit, (course.root / file.name).parent) or course.root / file.name
    return course.root / file.name


def _is_master(file: File) -> bool:
    return file.name.startswith("source/") and file.name.endswith(".ipynb")


def _fingerprint_on_disk(path: Path, file: File) -> str:
    return fingerprint(file.name, path.read_bytes()) if path.is_file() else ""


def _in_use(course: Course, unit: str) -> bool:
    with course.gradebook() as book:
        try:
            return bool(course.students(unit) or book.assignment_submissions(unit))
        except MissingEntry:
            return False


def _barred_units(
    course: Course, files: list[File], given: dict[str, str], include_graded: bool
) -> dict[str, Fate]:
    """The shipped units that must not simply be brought up to date, and why."""
    present, barred = course.units(), {}
    for master in filter(_is_master, files):
        unit = master.unit
        if master.name not in given:
            rivals = [each for each in present if number_of(each) == number_of(unit)]
            ours = _fingerprint_on_disk(_path_in(course, master), master) == master.fingerprint
            if rivals and not ours:
                barred[unit] = Fate.TAKEN
        elif unit not in present:
            barred[unit] = Fate.REMOVED
        elif not include_graded and _in_use(course, unit):
            barred[unit] = Fate.IN_USE
    return barred


def _fate(path: Path, file: File, given: dict[str, str], barred: Fate | None) -> Fate:
    on_disk, bears_on_marks = (
        _fingerprint_on_disk(path, file),
        not file.name.startswith(("notebooks/", QUESTIONS)),
    )
    if on_disk == file.fingerprint:
        return Fate.CURRENT
    if barred is Fate.TAKEN:
        return barred
    if not on_disk and (file.name in given or barred is Fate.REMOVED):
        return Fate.REMOVED
    if path.is_symlink() or (on_disk and on_disk != given.get(file.name)):
        return Fate.EDITED
    if barred is Fate.IN_USE and bears_on_marks:
        return barred
    return Fate.REPLACED if on_disk else Fate.ADDED


def _write(course: Course, path: Path, file: File) -> None:
    """nbgrader would release a half-written master that a killed run left in the unit's folder."""
    if not file.name.startswith("source/"):
        write_atomically(path, file.content)
        return
    staged = course.folder("source", ".upgrading")
    write_atomically(staged, file.content)
    path.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(path)


def upgrade(course: Course, include_graded: bool = False) -> dict[Fate, list[str]]:
    """What became of each shipped file or unit. The caller holds the lock, then releases."""
    given = read_record(course.root)
    files = [file for file in shipped_files() if not file.name.endswith(SUFFIX)]
    barred = _barred_units(course, files, given, include_graded)
    fates: dict[Fate, list[str]] = defaultdict(list)
    for file in files:
        path = _path_in(course, file)
        fate = _fate(path, file, given, barred.get(file.unit))
        # A lesson's saved pictures can be new while its cells are not.
        new_pictures = fate is Fate.CURRENT and file.name.startswith("notebooks/")
        if new_pictures and not path.is_symlink() and path.read_bytes() != file.content:
            fate = Fate.REPLACED
        if fate in (Fate.ADDED, Fate.REPLACED):
            _write(course, path, file)
        if fate in (Fate.ADDED, Fate.REPLACED, Fate.CURRENT):
            given[file.name] = file.fingerprint
        whole_unit = fate in (Fate.REMOVED, Fate.TAKEN) and barred.get(file.unit) is fate
        if (name := file.unit if whole_unit else file.name) not in fates[fate]:
            fates[fate].append(name)
    write_record(course.root, given)
    return {fate: fates[fate] for fate in Fate if fates[fate]}
