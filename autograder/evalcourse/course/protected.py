"""What a course folder keeps, and so what no --out or --zip may replace or write into."""

import re
from contextlib import suppress
from pathlib import Path

from sqlalchemy import make_url

from evalcourse.course.folder import CONFIG, EXAM, STEPS, Course
from evalcourse.course.staff_files import StaffFile, letters, searchable_text, staff_file_in
from evalcourse.course.unpacking import CannotLookInside, unpacked
from evalcourse.errors import CourseError

FILES = ("gradebook.db", "roster.json", "course.toml", CONFIG, ".evalcourse-files.json")
FOLDERS = ("notebooks", "autograder", "helpers", "history", "exams", "exchange", ".git")
# The commands remake the folders in these, and pass over a loose file such as release/03.zip.
REMADE_STEPS = ("release", "feedback")
# What `exam` writes beside exam.json, and what holds people's work wherever it lies.
EXAM_FILES = re.compile(
    r"(?i)exam\.json|answers\.xlsx|style\.typ|(paper|key)-.\.(pdf|typ)|pictures"
)
IRREPLACEABLE = (StaffFile.MARKERS_SHEET, StaffFile.ANSWER_SHEET, StaffFile.EXAM)
LARGEST_SHEET = 50 * 2**20  # bytes


def _same_file(path: Path, kept: Path) -> bool:
    """Also through a link, or in another letter case on a disk that ignores it."""
    return path == kept.resolve() or (path.exists() and kept.exists() and path.samefile(kept))


def _irreplaceable_content(path: Path) -> str:
    """What the file holds that people have typed, or that belongs to an exam."""
    for each in (path, path.parent):
        if EXAM_FILES.fullmatch(each.name) and (each.parent / EXAM).is_file():
            return "part of an exam"
    if path.is_file() and path.stat().st_size <= LARGEST_SHEET:
        with suppress(CannotLookInside):
            for _, content in unpacked(path.name, path.read_bytes()):
                if (what := staff_file_in(letters(searchable_text(content)))) in IRREPLACEABLE:
                    return str(what)
    return ""


def refuse_to_replace(course: Course, out: Path) -> None:
    path = out.resolve()
    files = [course.root / name for name in (*FILES, ".evalcourse.lock")]
    files.append(course.root / (make_url(course.layout.db_url).database or FILES[0]))
    in_another_course = path.name.casefold() in FILES and (path.parent / CONFIG).is_file()
    if in_another_course or any(_same_file(path, each) for each in files):
        raise CourseError(f"{out} is a file that the course keeps. Write to another one.")
    if what := _irreplaceable_content(path):
        raise CourseError(f"{out} is {what}, which the course keeps. Write to another file.")

    folders = [*(course.root / name for name in FOLDERS), *map(course.directory, STEPS)]
    if isinstance(exchange := course.config.Exchange.get("root"), str):
        folders.append(course.root / exchange)
    is_loose_file = path.suffix and not path.is_dir()
    if is_loose_file and any(
        _same_file(path.parent, course.directory(step)) for step in REMADE_STEPS
    ):
        return
    for folder in folders:
        if any(_same_file(each, folder) for each in (path, *path.parents)):
            raise CourseError(
                f"{out} is in {folder.name}/, which the course keeps. Write to another folder."
            )
