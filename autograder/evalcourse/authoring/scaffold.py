"""A new course folder, from the files that come with the package."""

import shutil
from pathlib import Path

from evalcourse.authoring.release import release
from evalcourse.course.folder import CONFIG, Course
from evalcourse.errors import CourseError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; a checkout has it two folders up.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def init(folder: Path, units: list[str] | None = None) -> Course:
    """A ready course, with every unit or just those named."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Name a new folder.")
    for name in ("notebooks", "exchange"):
        (folder / name).mkdir(parents=True)
    for name in (CONFIG, "course.toml"):
        shutil.copyfile(BUNDLED / name, folder / name)
    for unit in units or [path.stem for path in (BUNDLED / "notebooks").glob("*.ipynb")]:
        shutil.copyfile(BUNDLED / f"notebooks/{unit}.ipynb", folder / f"notebooks/{unit}.ipynb")
        litter = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(BUNDLED / "source" / unit, folder / "source" / unit, ignore=litter)
    course = Course.at(folder.resolve())
    release(course)
    return course
