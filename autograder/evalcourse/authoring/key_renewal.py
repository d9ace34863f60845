"""Keep the key beside each master true to that master and its catalogue file."""

import json
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

from evalcourse.catalogue import file_of
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of, other_files
from evalcourse.errors import CourseError
from evalcourse.files import is_litter, write_atomically
from evalcourse.grading.launch import ONE_THREAD, python_command
from nlpeval.checks.keys.unit_files import FORMAT, SUFFIX
from nlpeval.notebook.cells import Notebook, grading_data, text_of
from nlpeval.notebook.pieces import Slot

LONGEST_RUN = 300  # seconds for a master's solutions and its catalogue
_FLAGS = ("grade", "locked", "solution", "task")


def key_path(course: Course, unit: str) -> Path:
    return course.folder("source", unit) / f"{unit}{SUFFIX}"


def _released(slot: Slot) -> dict[str, Any]:
    """What a student may know of a cell, in a form that no editor's save changes."""
    metadata = {}
    if slot.grade_id:
        data = {flag: bool(grading_data(slot.cell).get(flag)) for flag in _FLAGS}
        points = {} if slot.points is None else {"points": slot.points}
        metadata["nbgrader"] = {"grade_id": slot.grade_id, **data, **points}
    return {
        "cell": {
            "id": slot.cell.get("id", ""),
            "cell_type": slot.cell["cell_type"],
            "metadata": metadata,
            "source": slot.visible,
        },
        "names": [name for name in slot.names if slot.is_answer or name in slot.visible],
        "functions": slot.functions,
        "exercise": slot.exercise,
        "shared": slot.shared,
        "title": slot.title,
    }


def _digest(*parts: Any) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def _file_digest(path: Path) -> str:
    """The same on a system that rewrites line endings."""
    return sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _data_files(course: Course, unit: str) -> dict[str, Path]:
    return {
        name: Path(path)
        for name, path in other_files(course, unit).items()
        if not name.endswith(SUFFIX) and not any(map(is_litter, name.split("/")))
    }


def _inputs(course: Course, blueprint: Blueprint) -> str:
    """A digest of what the instructor wrote, and of nothing that Python or a library computes."""
    catalogue = file_of(blueprint.unit, course.catalogue)
    files = {name: _file_digest(path) for name, path in _data_files(course, blueprint.unit).items()}
    return _digest(
        [FORMAT, blueprint.unit, blueprint.notebook],
        [text_of(cell) for cell in course.master(blueprint.unit)["cells"]],
        [_released(slot)["cell"] | {"id": ""} for slot in blueprint.slots],
        catalogue and _file_digest(catalogue),
        files,
    )


def _keys_of_old_names(course: Course, unit: str) -> list[Path]:
    """The keys that a unit had under other names, before it was renamed or copied."""
    own = key_path(course, unit)
    return [path for path in own.parent.glob(f"*{SUFFIX}") if path != own]


def is_fresh(course: Course, blueprint: Blueprint) -> bool:
    try:
        key = json.loads(key_path(course, blueprint.unit).read_bytes())
        made_from = key.pop("made_from")
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return False
    unchanged = made_from == _digest(_inputs(course, blueprint), key)
    return unchanged and not _keys_of_old_names(course, blueprint.unit)


def _runnable(master: Notebook, blueprint: Blueprint) -> Notebook:
    """The master, with the definitions that each test leaves to later cells in a cell after it."""
    cells = []
    for cell, slot in zip(master["cells"], blueprint.slots, strict=True):
        cells.append(cell | {"outputs": []})
        if slot.shared:
            cells.append({"cell_type": "code", "source": slot.shared})
    return {"cells": cells}


def _run_key_process(course: Course, blueprint: Blueprint, stored: Any = None) -> dict[str, Any]:
    """A process of its own runs the instructor's code, in the unit's folder, with a fixed seed.

    It makes the key's entries, or else it tries the `stored` ones.
    """
    unit, master = blueprint.unit, _runnable(course.master(blueprint.unit), blueprint)
    try:
        done = subprocess.run(
            python_command("evalcourse.authoring.key_process"),
            input=json.dumps([unit, master, str(course.catalogue), stored]).encode(),
            capture_output=True,
            cwd=blueprint.folder,
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg"},
            timeout=LONGEST_RUN,
        )
    except subprocess.TimeoutExpired:
        raise CourseError(
            f"The solutions or the catalogue of {unit} ran for over {LONGEST_RUN} seconds. "
            "Look for an endless loop."
        ) from None
    if done.returncode or not done.stdout:
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CourseError(f"Running the solutions or the catalogue of {unit} stopped: {last}")
    reply = json.loads(done.stdout)
    if "error" in reply:
        raise CourseError(f"The key of {unit} cannot be made. {reply['error']}")
    return dict(reply)


def _entries(course: Course, blueprint: Blueprint) -> dict[str, Any]:
    reply = _run_key_process(course, blueprint)
    for warning in reply["warnings"]:
        print(f"warning: {blueprint.unit}: {warning}", file=sys.stderr)
    return dict(reply["entries"])


def surprises(course: Course, blueprint: Blueprint) -> list[str]:
    """Each mutant or catalogued answer that passes a visible check and fails its hidden test."""
    stored = json.loads(key_path(course, blueprint.unit).read_bytes())["exercises"]
    return list(_run_key_process(course, blueprint, stored)["surprises"])


def new_key(course: Course, blueprint: Blueprint) -> str:
    inputs = _inputs(course, blueprint)  # first, so that an edit made meanwhile leaves it stale
    key: dict[str, Any] = {
        "format": FORMAT,
        "unit": blueprint.unit,
        "notebook": f"{blueprint.notebook}.ipynb",
        "exercises": _entries(course, blueprint),
        "slots": [_released(slot) for slot in blueprint.slots],
    }
    if files := list(_data_files(course, blueprint.unit)):
        key["files"] = files
    key["made_from"] = _digest(inputs, key)
    return json.dumps(key, indent=1, ensure_ascii=False) + "\n"


def renew_key(course: Course, blueprint: Blueprint, always: bool = False) -> None:
    """Remake the unit's key if it is stale, and list it among the blueprint's files.

    Everything that hands a unit out or grades it calls this first.
    """
    if always or not is_fresh(course, blueprint):
        text, path = new_key(course, blueprint), key_path(course, blueprint.unit)
        if not path.is_file() or path.read_bytes() != text.encode(errors="replace"):
            write_atomically(path, text)
        for old in _keys_of_old_names(course, blueprint.unit):
            old.unlink()
    blueprint.files = other_files(course, blueprint.unit)


def needs_key(course: Course, unit: str) -> bool:
    """nbgrader can also release a unit of several notebooks, so long as none uses the checks."""
    notebooks = list(course.folder("source", unit).glob("*.ipynb"))
    return len(notebooks) == 1 or any(b"nlpeval.checks" in each.read_bytes() for each in notebooks)


def renew_key_of(course: Course, unit: str, always: bool = False) -> None:
    if needs_key(course, unit):
        renew_key(course, blueprint_of(course, unit), always)
