"""Digests that tell whether some files, or a unit's master, have changed."""

import json
from hashlib import sha256
from pathlib import Path

from evalcourse.course.folder import Course
from evalcourse.course.master import other_files
from nlpeval.checks.keys.unit_files import SUFFIX, key_of_unit
from nlpeval.notebook.cells import grading_data, points, text_of
from nlpeval.notebook.reading import LARGEST_FILE

BY_CONTENT = "content:"  # a master's digest without this is of its bytes, as in format 1


def digest_of(files: dict[str, Path]) -> str:
    digest = sha256()
    for name, path in files.items():
        try:
            content = path.read_bytes() if path.stat().st_size <= LARGEST_FILE else b"too large"
        except OSError:
            content = b"unreadable"
        digest.update(ascii(name).encode() + sha256(content).digest())
    return digest.hexdigest()


def master_digest(course: Course, unit: str) -> str:
    """Saving the master again, or running it, does not change this."""
    roles = ("grade_id", "grade", "solution", "locked", "task")
    cells = [
        [cell["cell_type"], text_of(cell), cell.get("attachments") or None, points(cell)]
        + [grading_data(cell).get(role) or None for role in roles]
        for cell in course.master(unit)["cells"]
        if text_of(cell).strip() or grading_data(cell)
    ]
    others = other_files(course, unit).items()
    files = digest_of({name: Path(path) for name, path in others if not name.endswith(SUFFIX)})
    checks = key_of_unit(course.folder("source", unit), unit)
    content = json.dumps([cells, files, checks.exercises if checks else {}], sort_keys=True)
    return BY_CONTENT + sha256(content.encode()).hexdigest()
