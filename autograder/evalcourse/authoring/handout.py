"""One zip with all that a student needs for a unit."""

import json
from collections.abc import Iterable
from pathlib import Path

from evalcourse.authoring.release import generate
from evalcourse.course.folder import Course
from evalcourse.course.guard import lessons_as_sent, refuse_secrets
from evalcourse.course.lessons import read_lesson
from evalcourse.course.references import with_pictures
from evalcourse.course.student_side import student_package, student_requirements
from evalcourse.files import BUNDLED, write_zip
from nlpeval import corpora
from nlpeval.checks.keys.unit_files import SUFFIX

README = """\
# {unit}

1. In a terminal in this folder, install what you need. Use Python 3.11 or newer:

       python3 -m venv ../nlpeval-env
       source ../nlpeval-env/bin/activate
       python -m pip install -r requirements.txt

   On Windows, begin with `py -m venv ../nlpeval-env` and `..\\nlpeval-env\\Scripts\\activate`.
   With conda, run `conda env create -f environment.yml` and `conda activate nlpeval` instead.
   In each new terminal, run the `activate` line again.
2. Start `jupyter lab`. Work through `lesson.ipynb`, then `{notebook}`.
   Keep them in this folder: they use the `nlpeval` folder and `{unit}.checks.json` beside them.
3. Save, then see what your saved file does when it is run from the top:

       python -m nlpeval check {notebook}

4. Hand in `{notebook}`.

To use `nlpeval` in your own projects, run `python -m pip install .` here.
"""


def corpus_files(lesson: bytes) -> tuple[dict[str, bytes], list[str]]:
    """The corpora that a lesson needs, with their credits, and a notice for each that is absent."""
    files: dict[str, bytes] = {}
    notices = []
    for name, corpus in corpora.CORPORA.items() if b'"needs-corpora"' in lesson else []:
        if folder := corpora.find(name):
            files |= {f"corpora/{name}/{f}": (folder / f).read_bytes() for f in corpus.files}
            files[f"corpora/{name}/CREDIT.txt"] = f"{corpus.credit}\n{corpus.licence}\n".encode()
        else:
            notices.append(
                f"{name} is not included. To add it, run `nlpeval download {name}` first."
            )
    return files, notices


def carried_notice(course: Course, unit: str, released: Iterable[str]) -> list[str]:
    """Names the instructor's own files, since no guard can know every secret."""
    own = sorted(set(released) - {course.master_path(unit).name, unit + SUFFIX})
    return [f"Students also get these from source/{unit}: {', '.join(own)}."] if own else []


def write_handout(course: Course, unit: str, out: Path) -> list[str]:
    """Returns anything that the instructor should know."""
    requirements = ["jupyterlab>=4.2", *student_requirements()]
    conda = "".join(f"  - {name.lower()}\n" for name in ["python>=3.11", *requirements])
    texts = {
        "README.md": README.format(unit=unit, notebook=course.master_path(unit).name),
        "requirements.txt": "\n".join(requirements) + "\n",
        "environment.yml": f"name: nlpeval\nchannels:\n  - conda-forge\ndependencies:\n{conda}",
    }
    files = {name: text.encode() for name, text in texts.items()} | student_package()
    files["pyproject.toml"] = (BUNDLED / "helpers/pyproject.toml").read_bytes()
    lost: list[str] = []
    if (path := course.lesson_path(unit)).is_file():
        refuse_secrets(course, lessons_as_sent([path]))
        lesson = read_lesson(path)
        cells, lost = with_pictures(lesson["cells"], path)
        text = json.dumps({**lesson, "cells": cells}, indent=1, ensure_ascii=False)
        files["lesson.ipynb"] = text.encode()
    corpus, notices = corpus_files(files.get("lesson.ipynb", b""))
    files |= corpus
    released = generate(course, unit, register=False)
    files |= released
    write_zip(out, {f"{unit}/{name}": content for name, content in files.items()})
    return notices + lost + carried_notice(course, unit, released)
