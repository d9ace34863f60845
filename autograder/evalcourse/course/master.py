"""Turn a master into the grader's blueprint, through nbgrader's own preprocessors."""

import ast
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from jsonschema.validators import validator_for
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import find_all_files

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from nlpeval.notebook import cells
from nlpeval.notebook.pieces import Slot

SILENT = logging.Logger("evalcourse", logging.CRITICAL)
_HEADING = re.compile(r"(?mi)^#+ +(.+?)(?: \((\d+(?:\.\d+)?) points?\))? *$")
_SOLUTION_DELIMITER = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*$")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.AsyncFunctionDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


class _Validator(MetadataValidator):
    """Checks the schema itself once. nbgrader's validator does so for every cell, which is slow."""

    schema: dict[str, object]

    def __init__(self) -> None:
        super().__init__()
        self.checked_once, self.schema = validator_for(self.schema)(self.schema), {}

    def validate_cell(self, cell: nbformat.NotebookNode) -> None:
        if cells.grading_data(cell).get("schema_version") == self.schema_version:
            self.checked_once.validate(cell.metadata.nbgrader)
        super().validate_cell(cell)


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        try:
            return ast.parse(TransformerManager().transform_cell(source)).body
        except SyntaxError:
            return []  # `verify` reports the tests that then fail


def _names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _DEFINITIONS):
        return [statement.name]
    if isinstance(statement, _IMPORTS):
        return [(each.asname or each.name).partition(".")[0] for each in statement.names]
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]


def _trusted(slots: list[Slot], master: nbformat.NotebookNode) -> Iterator[tuple[str, str]]:
    """Imports and helpers that the master gives, as opposed to those that it asks for."""
    asked_for = {name for slot in slots if slot.is_answer for name in slot.names}
    for slot, cell in zip(slots, master.cells, strict=True):
        if slot.is_code and not slot.is_test:
            for statement in _statements(cell.source):
                given = not slot.is_answer and isinstance(statement, _DEFINITIONS + _IMPORTS)
                for name in _names(statement):
                    if isinstance(statement, ast.Import) or (given and name not in asked_for):
                        yield name, ast.unparse(statement)


def _slots(course: Course, master: nbformat.NotebookNode) -> list[Slot]:
    def passed_through(notebook: nbformat.NotebookNode, steps: str) -> nbformat.NotebookNode:
        notebook = nbformat.from_dict(notebook)
        for step in steps.split():
            getattr(preprocessors, step)(config=course.config, log=SILENT).preprocess(notebook, {})
        return notebook

    cleared = passed_through(master, "LockCells ClearSolutions ClearOutput")
    _Validator().validate_nb(cleared)
    blank = passed_through(cleared, "ComputeChecksums")
    released = passed_through(blank, "ClearHiddenTests ClearMarkScheme")
    slots, exercise, title = [], "", ""
    for original, cell, visible in zip(master.cells, blank.cells, released.cells, strict=True):
        slot = Slot(json.loads(json.dumps(cell)), visible.source)
        if slot.is_code:
            statements = _statements(original.source)
            # An answer's own imports are not what a test asks for.
            own = [s for s in statements if not (slot.is_answer and isinstance(s, _IMPORTS))]
            slot.names = sorted({name for each in own for name in _names(each)} - {"_"})
            slot.functions = [s.name for s in own if slot.is_answer and isinstance(s, _DEFINITIONS)]
        elif slot.is_answer:
            slot.model_answer = _SOLUTION_DELIMITER.sub("", original.source).strip()
        elif headings := _HEADING.findall(visible.source):
            title = headings[-1][0]
        if slot.is_test:
            shared = (*_DEFINITIONS, *_IMPORTS, ast.Assign)
            kept = [s for s in _statements(slot.visible) if isinstance(s, shared)]
            slot.shared = "\n".join(map(ast.unparse, kept))
        if slot.is_answer or cells.grading_data(cell).get("task"):
            exercise = slot.grade_id
        slot.exercise, slot.title = exercise, title
        slots.append(slot)
    return slots


def points_in_heading(blueprint: Blueprint) -> dict[str, float]:
    """By title, for each heading that ends as in "(3 points)"."""
    texts = (slot.visible for slot in blueprint.slots if not slot.is_code)
    return {title: float(n) for text in texts for title, n in _HEADING.findall(text) if n}


def other_files(course: Course, unit: str) -> dict[str, str]:
    """The files that nbgrader releases beside the notebook: name -> path."""
    folder = course.folder("source", unit)
    paths = sorted(find_all_files(str(folder), [*course.layout.ignore, "*.ipynb"]))
    return {Path(path).relative_to(folder).as_posix(): path for path in paths}


def blueprint_of(course: Course, unit: str) -> Blueprint:
    notebook = unit if course.is_exam(unit) else course.master_path(unit).stem
    try:
        master = nbformat.v4.to_notebook(course.master(unit))
        slots = _slots(course, master)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        cause = getattr(error, "message", error)
        raise CourseError(f"nbgrader cannot use the master of {unit}: {cause}") from None
    trusted: dict[str, str] = {}
    for name, source in _trusted(slots, master):
        trusted[name] = f"{trusted.get(name, '')}{source}\n"
    metadata = json.loads(json.dumps(master.metadata))
    files, signatures = other_files(course, unit), course.signatures()
    folder = str(course.folder("source", unit))
    return Blueprint(unit, notebook, metadata, slots, trusted, files, folder, signatures)
