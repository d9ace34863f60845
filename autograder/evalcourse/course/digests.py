"""Digests that tell whether some files, or a unit's master, have changed."""

import json
from hashlib import sha256
from pathlib import Path

from evalcourse.course.folder import Course
from evalcourse.course.master import other_files
from nlpeval.checks.keys.unit_files import SUFFIX, key_of_unit
from nlpeval.notebook.cells import Notebook, grading_data, points, text_of
from nlpeval.notebook.reading import LARGEST_FILE

BY_CONTENT = "content:"  # a master's digest without this is of its bytes, as 0.1 stored it


def digest_of(files: dict[str, Path]) -> str:
    digest = sha256()
    for name, path in files.items():
        try:
            content = path.read_bytes() if path.stat().st_size <= LARGEST_FILE else b"too large"
        except OSError:
            content = b"unreadable"
        digest.update(ascii(name).encode() + sha256(content).digest())
    return digest.hexdigest()


def as_authored(notebook: Notebook, settings: tuple[str, ...] = ()) -> list[list[object]]:
    """Each cell, less all that running or saving it changes. `settings` are metadata to keep."""
    roles = ("grade_id", "grade", "solution", "locked", "task")
    return [
        [cell["cell_type"], text_of(cell), cell.get("attachments") or None, points(cell)]
        + [grading_data(cell).get(role) or None for role in roles]
        + [cell["metadata"].get(setting) or None for setting in settings]
        for cell in notebook["cells"]
        if text_of(cell).strip() or grading_data(cell)
    ]


def master_digest(course: Course, unit: str) -> str:
    cells = as_authored(course.master(unit))
    others = other_files(course, unit).items()
    files = digest_of({name: Path(path) for name, path in others if not name.endswith(SUFFIX)})
    checks = key_of_unit(course.folder("source", unit), unit)
    content = json.dumps([cells, files, checks.exercises if checks else {}], sort_keys=True)
    return BY_CONTENT + sha256(content.encode()).hexdigest()
