"""A new course folder, from the files that come with the package."""

import shutil
from pathlib import Path

from evalcourse.authoring.release import release
from evalcourse.catalogue import file_of
from evalcourse.course.folder import CONFIG, Course
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE


def init(folder: Path, units: list[str] | None = None) -> Course:
    """A ready course, with every unit or just those named."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Name a new folder.")
    for name in ("notebooks", "exchange", CATALOGUE):
        (folder / name).mkdir(parents=True)
    for name in (CONFIG, "course.toml"):
        shutil.copyfile(BUNDLED / name, folder / name)
    for unit in units or [path.stem for path in (BUNDLED / "notebooks").glob("*.ipynb")]:
        shutil.copyfile(BUNDLED / f"notebooks/{unit}.ipynb", folder / f"notebooks/{unit}.ipynb")
        litter = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(BUNDLED / "source" / unit, folder / "source" / unit, ignore=litter)
        if entries := file_of(unit, BUNDLED / CATALOGUE):
            shutil.copyfile(entries, folder / CATALOGUE / entries.name)
    course = Course.at(folder.resolve())
    release(course, remake_keys=False)
    return course
