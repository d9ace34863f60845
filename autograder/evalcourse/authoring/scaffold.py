"""A new course folder, from the files that come with the package."""

from pathlib import Path

from sqlalchemy import make_url

from evalcourse.authoring.next_year import files_to_carry
from evalcourse.authoring.release import release
from evalcourse.authoring.shipped import RECORD, record_of, shipped_files
from evalcourse.course.folder import CONFIG, STEPS, Course
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE, QUESTIONS, write_atomically
from nlpeval.checks.keys.unit_files import SUFFIX


def _new_course(folder: Path, files: dict[str, bytes], origin: Path) -> Course:
    """`origin` is the course that the files come from."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Name a new folder.")
    for name in ("notebooks", "exchange", CATALOGUE, QUESTIONS):
        (folder / name).mkdir(parents=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    course = Course.at(folder.resolve())
    places = [course.folder(step, ".").resolve() for step in STEPS]
    places.append(Path(make_url(course.layout.db_url).database or ""))
    if course.root != folder.resolve() or not all(p.is_relative_to(course.root) for p in places):
        raise CourseError(
            f"{folder / CONFIG} is a copy of {origin / CONFIG}, which names another course's "
            f"folder or gradebook. Change that, then run `evalcourse release` in {folder}."
        )
    return course


def init(folder: Path, units: list[str] | None = None) -> Course:
    """A ready course, with every unit or just those named."""
    files = shipped_files()
    chosen = {f.name: f.content for f in files if not (units and f.unit) or f.unit in units}
    written = [file for file in files if not file.name.endswith(SUFFIX)]
    record = record_of({file.name: file.fingerprint for file in written})
    course = _new_course(folder, chosen | {RECORD: record}, BUNDLED)
    release(course, remake_keys=False)
    return course


def init_from(folder: Path, old: Course) -> Course:
    """Next year's folder, which the caller releases."""
    if folder.resolve().is_relative_to(old.root):
        raise CourseError(f"{folder} lies inside the old course. Name a folder beside it.")
    return _new_course(folder, files_to_carry(old), old.root)
