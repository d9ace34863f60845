"""A new course folder, from the files that come with the package."""

from pathlib import Path

from sqlalchemy import make_url

from evalcourse.authoring.release import release
from evalcourse.authoring.shipped import fingerprint, shipped_files, write_record
from evalcourse.course.folder import CONFIG, Course
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE, QUESTIONS, write_atomically
from nlpeval.checks.keys.unit_files import SUFFIX


def init(folder: Path, units: list[str] | None = None) -> Course:
    """A ready course, with every unit or just those named."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Name a new folder.")
    for name in ("notebooks", "exchange", CATALOGUE, QUESTIONS):
        (folder / name).mkdir(parents=True)
    files = shipped_files()
    for file in files:
        if not (units and file.unit) or file.unit in units:
            write_atomically(folder / file.name, file.content)
    written = [file for file in files if not file.name.endswith(SUFFIX)]
    write_record(folder, {file.name: fingerprint(file.name, file.content) for file in written})
    course = Course.at(folder.resolve())
    gradebook = Path(make_url(course.layout.db_url).database or "")
    if course.root != folder.resolve() or not gradebook.is_relative_to(course.root):
        raise CourseError(
            f"{folder / CONFIG} is a copy of {BUNDLED / CONFIG}, which names another course's "
            f"folder or gradebook. Change that, then run `evalcourse release` in {folder}."
        )
    release(course, remake_keys=False)
    return course
