"""A lesson or an assignment as one notebook that works alone, under any name, in any folder."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

from evalcourse.authoring.handout import carried_notice, corpus_files
from evalcourse.authoring.needs import files_needed, libraries_needed
from evalcourse.authoring.release import generate
from evalcourse.course.folder import Course
from evalcourse.course.guard import lessons_as_sent, refuse_secrets
from evalcourse.course.lessons import read_lesson
from evalcourse.course.protected import refuse_to_replace
from evalcourse.course.references import relinked, with_pictures
from evalcourse.course.student_side import student_package, student_requirements
from evalcourse.errors import CourseError
from evalcourse.files import together
from nlpeval.notebook.cells import Cell, Notebook, is_code, text_of
from nlpeval.notebook.reading import load

LARGEST_ASSIGNMENT = 300_000

# nlpeval.notebook.set_up knows these statements by their names, and drops them for grading.
SET_UP = """\
# @title Set up: run this cell first
# It unpacks nlpeval, the course's helpers, into a temporary folder. The grader uses its own copy.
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


await _nlpeval_set_up("{packed}")"""
LAST_CHECK = """\
# Before you hand in: save, then run this cell. It runs your notebook afresh, as the grader will.
if "_nlpeval_check" in globals():
    await _nlpeval_check()
else:
    print("Nothing was checked. Run the Set up cell, near the top, and then this one again.")"""
# A folded cell looks like a comment, and a saved "Ready" like a cell that has been run.
REMINDER = """\
<!-- _nlpeval_notice -->
> **Each time you open this notebook or restart it,** click the folded **Set up** cell below and \
press Shift+Enter. Then run the cell under it.
"""
# Folded in JupyterLab and VS Code, and in Colab.
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


class Single(NamedTuple):
    name: str
    notebook: Notebook
    libraries: dict[str, str]  # module -> requirement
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
    return b64encode(zlib.compress(content.getvalue(), 9)).decode()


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


def _code(notebook: Notebook) -> list[str]:
    return [text_of(cell) for cell in notebook["cells"] if is_code(cell)]


def _suggested(notebook: Notebook) -> list[str]:
    """The code in its prose, such as a loader that a question tells the student to call."""
    prose = (text_of(cell) for cell in notebook["cells"] if not is_code(cell))
    return [code for text in prose for code in re.findall(r"`([^`\n]+)`", text)]


def _carrying(name: str, notebook: Notebook, files: dict[str, bytes]) -> Single:
    """The notebook with a set-up cell above its first code."""
    libraries = libraries_needed(_code(notebook), files, student_requirements())
    files = files | {"libraries.json": json.dumps(libraries).encode()}
    cells = list(notebook["cells"])
    set_up = _code_cell("nlpeval-set-up", SET_UP.format(packed=_packed(files)), **FOLDED)
    first = next((n for n, cell in enumerate(cells) if is_code(cell)), len(cells))
    cells[first:first] = [notice_cell("nlpeval-reminder", REMINDER), set_up]
    return Single(name, {**notebook, "cells": cells, "nbformat_minor": 5}, libraries, [])


def assignment(course: Course, unit: str) -> Single:
    master = course.master_path(unit)
    released = generate(course, unit, register=False)
    notebook = load(released.pop(master.name))
    files = files_needed(_code(notebook) + _suggested(notebook), student_package())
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
