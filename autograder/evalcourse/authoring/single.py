"""A lesson or an assignment as one notebook that works alone, under any name, in any folder."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64encode
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from evalcourse.authoring.handout import carried_notice, corpus_files
from evalcourse.authoring.release import generate
from evalcourse.course.folder import Course
from evalcourse.course.guard import lessons_as_sent, refuse_secrets
from evalcourse.course.lessons import read_lesson
from evalcourse.course.protected import refuse_to_replace
from evalcourse.course.references import relinked, with_pictures
from evalcourse.course.student_side import student_package, student_requirements
from evalcourse.errors import CourseError
from evalcourse.files import together
from nlpeval.libraries import USED_INDIRECTLY, imported_by, modules_for
from nlpeval.notebook.cells import Cell, Notebook, is_code, text_of
from nlpeval.notebook.reading import load

LARGEST_ASSIGNMENT = 500_000
# An editor that does not fold the set-up cell stalls on one long line, and shows every short one.
PACKED_LINE = 2_000
ONLY_IN_LESSONS = ("nlpeval/pictures/", "nlpeval/data/README.md")

# nlpeval.notebook.set_up knows these statements by their names, and drops them for grading.
SET_UP = """\
# @title Set up: run this cell first
# It unpacks nlpeval, the course's helpers, into a temporary folder. The grader uses its own copy.
# The long lines are those helpers, packed. To fold them away, click the bar at the cell's left.
async def _nlpeval_set_up(packed):
    import asyncio, base64, importlib, io, os, sys, tempfile, zipfile, zlib

    if "NBGRADER_EXECUTION" in os.environ:
        globals()["_nlpeval_check"] = lambda: asyncio.sleep(0)
    else:
        folder = tempfile.mkdtemp(prefix="nlpeval-")
        zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(packed)))).extractall(folder)
        for name in [name for name in sys.modules if name.split(".")[0] == "nlpeval"]:
            del sys.modules[name]
        sys.path.insert(0, folder)
        await importlib.import_module("nlpeval.carried").start(globals())


await _nlpeval_set_up('''
{packed}
''')"""
LAST_CHECK = """\
# Before you hand in: save, then run this cell. It runs your notebook afresh, as the grader will.
if "_nlpeval_check" in globals():
    await _nlpeval_check()
else:
    print("Nothing was checked. Run the Set up cell, near the top, and then this one again.")"""
# A folded cell looks like a comment, and a saved "Ready" like a cell that has been run.
REMINDER = """\
<!-- _nlpeval_notice -->
> **Each time you open this notebook or restart it,** click this note and press Shift+Enter twice, \
which runs the **Set up** cell below. Then run the cell under it.
"""
# Folded in JupyterLab and VS Code, and in Colab.
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


class Single(NamedTuple):
    name: str
    notebook: Notebook
    libraries: dict[str, str]  # module -> requirement, for all that its set-up may install
    notices: list[str]

    @property
    def text(self) -> str:
        return json.dumps(self.notebook, indent=1, ensure_ascii=False) + "\n"


def lesson_name(unit: str) -> str:
    return f"{unit}-lesson.ipynb"


def _packed(files: dict[str, bytes]) -> str:
    """Compressed as a whole, which takes a fifth less room than file by file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    text = b64encode(zlib.compress(content.getvalue(), 9)).decode()
    return "\n".join(text[at : at + PACKED_LINE] for at in range(0, len(text), PACKED_LINE))


def _code_cell(name: str, source: str, **metadata: object) -> Cell:
    return {
        "cell_type": "code",
        "id": name,
        "metadata": {"deletable": False, "editable": False, **metadata},
        "execution_count": None,
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }


def notice_cell(name: str, source: str) -> Cell:
    return {"cell_type": "markdown", "id": name, "metadata": {"editable": False}, "source": source}


_distributions = cache(packages_distributions)


def _requirements(code: str) -> dict[str, str]:
    """For nlpeval's libraries, and any other that the code imports outside an `if` or a `try`."""
    insisted = imported_by("\n".join(re.findall(r"(?m)^(?:from|import) .*", code)))
    modules = {*" ".join(USED_INDIRECTLY.values()).split(), *insisted} - {"nlpeval", "IPython"}
    names = {each: _distributions()[each][0] for each in sorted(modules & _distributions().keys())}
    lines = {canonicalize_name(Requirement(line).name): line for line in student_requirements()}
    return {module: lines.get(canonicalize_name(name), name) for module, name in names.items()}


def _carrying(name: str, notebook: Notebook, files: dict[str, bytes]) -> Single:
    """The notebook with a set-up cell above its first code."""
    code = "\n".join(text_of(cell) for cell in notebook["cells"] if is_code(cell))
    libraries = _requirements(code)
    needs = {"requirements": libraries, "at_once": sorted(modules_for(code) & libraries.keys())}
    files = files | {"libraries.json": json.dumps(needs).encode()}
    cells = list(notebook["cells"])
    set_up = _code_cell("nlpeval-set-up", SET_UP.format(packed=_packed(files)), **FOLDED)
    first = next((n for n, cell in enumerate(cells) if is_code(cell)), len(cells))
    cells[first:first] = [notice_cell("nlpeval-reminder", REMINDER), set_up]
    return Single(name, {**notebook, "cells": cells, "nbformat_minor": 5}, libraries, [])


def assignment(course: Course, unit: str) -> Single:
    master = course.master_path(unit)
    released = generate(course, unit, register=False)
    notebook = load(released.pop(master.name))
    package = student_package()
    files = {name: package[name] for name in package if not name.startswith(ONLY_IN_LESSONS)}
    files |= {f"unit/{name}": content for name, content in released.items()}
    single = _carrying(master.name, notebook, files)
    single.notebook["cells"].append(_code_cell("nlpeval-check", LAST_CHECK))
    single.notices.extend(carried_notice(course, unit, released))
    if (size := len(single.text.encode())) >= LARGEST_ASSIGNMENT:
        single.notices.append(
            f"{master.name} is {size // 1000} kB, and every submission will be as large. "
            f"It carries each file in source/{unit}."
        )
    return single


def lesson(course: Course, unit: str) -> Single:
    path = course.lesson_path(unit)
    refuse_secrets(course, lessons_as_sent([path]))
    notebook = read_lesson(path)
    for cell in notebook["cells"]:
        if not is_code(cell):
            cell["source"] = relinked(text_of(cell), _other_lesson)
    corpora, absent = corpus_files(path.read_bytes())
    cells, lost = with_pictures(notebook["cells"], path)
    single = _carrying(lesson_name(unit), {**notebook, "cells": cells}, student_package() | corpora)
    single.notices.extend(absent + lost)
    return single


def _other_lesson(unit: str, heading: str) -> str:
    return f"{lesson_name(unit)}#{heading}".removesuffix("#")


def write_singles(course: Course, unit: str, out: Path) -> list[Single]:
    refuse_to_replace(course, out)
    if out.is_file():
        raise CourseError(f"{out} is a file. With --single, --out names a folder.")
    singles = [assignment(course, unit)]
    if course.lesson_path(unit).is_file():
        singles.append(lesson(course, unit))
    with together(out) as scratch:
        for single in singles:
            (scratch / single.name).write_bytes(single.text.encode(errors="replace"))
    return singles
