"""Make the students' versions with nbgrader, and keep the gradebook's copy of a master current."""

import logging
import shutil
import tempfile
from logging.handlers import BufferingHandler
from pathlib import Path

from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.files import files_in, write_atomically
from evalcourse.grading.blueprint import Blueprint
from nlpeval.checks.key import KEYS


def generate(course: Course, unit: str, register: bool) -> dict[str, bytes]:
    """The unit's files as students get them: name -> content."""
    log, errors = logging.Logger("release", logging.ERROR), BufferingHandler(100)
    log.addHandler(errors)
    if register:
        course.gradebook().close()
    with tempfile.TemporaryDirectory() as scratch:
        layout = CourseDirectory(config=course.config)
        layout.root, layout.db_url = str(course.root), course.layout.db_url
        layout.assignment_id, layout.student_id, layout.notebook_id = unit, ".", "*"
        layout.release_directory = scratch
        converter = GenerateAssignment(layout, config=course.config, log=log)
        converter.force, converter.no_database = True, not register
        if not register:
            steps = converter.preprocessors
            converter.preprocessors = [s for s in steps if getattr(s, "__name__", s) != "SaveCells"]
        try:
            converter.start()
        except NbGraderException as error:
            causes = [
                each.getMessage() for each in errors.buffer if "Traceback" in each.getMessage()
            ]
            cause = causes[-1].strip().splitlines()[-1].partition(": ")[2] if causes else error
            raise CourseError(f"nbgrader cannot release {unit}: {cause}") from None
        folder = Path(scratch, unit)
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_in(folder)}


def register_if_changed(course: Course, blueprint: Blueprint) -> None:
    with course.gradebook() as book:
        try:
            notebook = book.find_notebook(blueprint.notebook, blueprint.unit)
            known = {cell.name: cell.checksum for cell in notebook.source_cells}
        except MissingEntry:
            known = {}
    checksums = {
        slot.grade_id: slot.cell["metadata"]["nbgrader"].get("checksum")
        for slot in blueprint.slots
        if slot.grade_id
    }
    if known != checksums:
        generate(course, blueprint.unit, register=True)


def _stale_key(course: Course, unit: str) -> str:
    """The new text of the unit's key, if it needs one. Only a checkout holds its own nlpeval."""
    if KEYS.resolve() != course.root / "helpers/nlpeval/checks/keys":
        return ""
    from evalcourse.authoring.keys import key_text
    from evalcourse.catalogue import exercises

    path = KEYS / f"{unit}.json"
    text = key_text(unit, course.master(unit)) if exercises(unit) else ""
    return "" if path.is_file() and path.read_text("utf-8") == text else text


def release(course: Course, check: bool = False) -> list[str]:
    """Bring release/ up to date, or with `check` change nothing. Returns the stale units."""
    stale = []
    for unit in course.units():
        files, folder = generate(course, unit, register=not check), course.folder("release", unit)
        present = {p.relative_to(folder).as_posix(): p.read_bytes() for p in files_in(folder)}
        key = _stale_key(course, unit)
        if files == present and not key:
            continue
        stale.append(unit)
        if check:
            continue
        if key:
            write_atomically(KEYS / f"{unit}.json", key)
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    return stale
