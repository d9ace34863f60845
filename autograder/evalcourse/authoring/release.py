"""Make the students' versions with nbgrader, and keep the gradebook's copy of a master current."""

import logging
import shutil
import tempfile
from logging.handlers import BufferingHandler
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from evalcourse.authoring.key_renewal import is_fresh, needs_key, renew_key, renew_key_of
from evalcourse.authoring.objectives import PAGE, renew_page
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import CONFIG, Course
from evalcourse.course.guard import beside_master, refuse_secrets
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.files import contents, write_atomically
from evalcourse.marks.saving import refresh
from nlpeval.notebook.cells import grade_id

SETTING = 'c.GenerateAssignment.exporter_class = "evalcourse.authoring.generate_button.WithKey"'


class PartlyReleased(CourseError):
    """Some units could not be released. The others were."""

    def __init__(self, stale: list[str], faults: list[str]) -> None:
        super().__init__("\n".join(faults))
        self.stale = stale


def _how_to_restore_cells(course: Course, unit: str) -> str:
    """nbgrader fixes a unit's cells and its notebook's name once somebody has been graded."""
    with course.gradebook() as book:
        notebooks = book.find_assignment(unit).notebooks
        names = [notebook.name for notebook in notebooks]
        known = {cell.name for notebook in notebooks for cell in notebook.source_cells}
    if course.master_path(unit).stem not in names:
        return f"Give its notebook its old name back, {' or '.join(names)}.ipynb."
    present = {grade_id(cell) for cell in course.master(unit)["cells"]} - {""}
    advice = []
    if gone := sorted(known - present):
        advice.append(
            f"Put back {', '.join(gone)}. To drop an exercise that has grades, keep its cells "
            "and use `evalcourse adjust --everyone`."
        )
    if new := sorted(present - known):
        advice.append(f"Take out {', '.join(new)}. A new exercise can go in a new unit.")
    return " ".join(advice) or "Give each of its cells the type that it had before."


def generate(course: Course, unit: str, register: bool) -> dict[str, bytes]:
    """The unit's files as students get them, with a fresh key: name -> content."""
    refuse_secrets(course, beside_master(course, unit))
    renew_key_of(course, unit)
    return _converted(course, unit, register)


def _converted(course: Course, unit: str, register: bool) -> dict[str, bytes]:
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
        if getattr(converter.exporter_class, "takes_the_lock", False):
            converter.exporter_class = NotebookExporter  # it would wait for the lock that we hold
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
            if "there are submissions associated" in str(cause):
                raise CourseError(
                    f"{unit} already has grades, so its graded and locked cells are fixed. "
                    + _how_to_restore_cells(course, unit)
                ) from None
            raise CourseError(f"nbgrader cannot release {unit}: {cause}") from None
        return contents(Path(scratch, unit))


def register_if_changed(course: Course, blueprint: Blueprint) -> None:
    """Bring the key and the gradebook's copy of the master up to date, ready for grading."""
    renew_key(course, blueprint)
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
        _converted(course, blueprint.unit, register=True)


def _is_stale(course: Course, unit: str) -> bool:
    if needs_key(course, unit) and not is_fresh(course, blueprint_of(course, unit)):
        return True
    return _converted(course, unit, register=False) != contents(course.folder("release", unit))


def _release(course: Course, unit: str, remake_key: bool) -> bool:
    """Returns whether anything changed."""
    renew_key_of(course, unit, always=remake_key)
    refresh(course, unit)
    files, folder = _converted(course, unit, register=True), course.folder("release", unit)
    if files == contents(folder):
        return False
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return True


def release(course: Course, check: bool = False, remake_keys: bool = True) -> list[str]:
    """Bring release/ up to date, or with `check` change nothing. Returns the stale units.

    Even a fresh key is made again, since a new nlpeval or library may give other results.
    """
    stale, faults = [], []
    for unit in course.units():
        try:
            refuse_secrets(course, beside_master(course, unit))
            if _is_stale(course, unit) if check else _release(course, unit, remake_keys):
                stale.append(unit)
        except CourseError as error:
            faults.append(f"{unit} was not released. {error}")
    if renew_page(course, check):
        stale.append(PAGE)
    if faults:
        raise PartlyReleased(stale, faults)
    return stale


def notices(course: Course) -> list[str]:
    """What a release cannot mend by itself."""
    said, units = [], course.units()
    if not course.config.GenerateAssignment.get("exporter_class"):
        said.append(
            "Formgrader's Generate button does not renew keys here, so run `evalcourse release` "
            f"after each edit, or add this line to {CONFIG}:\n  {SETTING}"
        )
    for folder in sorted(course.folder("release", ".").glob("[!.]*/")):
        if folder.is_dir() and folder.name not in units:
            advice = f"Delete {folder.parent.name}/{folder.name} if you no longer need it."
            if course.students(folder.name):
                advice = "Its work and grades are kept under that name: give it back to use them."
            said.append(f"{folder.name} was released, but is no longer a unit. {advice}")
    return said
