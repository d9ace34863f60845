import json
import sys
import zipfile

import pytest

from courses import ROOT, Scratch
from evalcourse.simulation.damage import saved
from nlpeval.notebook.cells import is_code, text_of

# As a kernel does, it keeps each cell's text and goes on after an error.
RUN_ALL = """
import json, sys
names = {"__name__": "__main__", "_ih": []}
for source in json.loads(sys.argv[1]):
    names["_ih"].append(source)
    try:
        exec(source, names)
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
"""


@pytest.fixture
def run_all(pristine):
    """What a notebook prints when a student runs it in a folder."""

    def run_all(notebook, folder, name="work.ipynb"):
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(saved(notebook))
        sources = json.dumps([text_of(cell) for cell in notebook["cells"] if is_code(cell)])
        command = (sys.executable, "-X", "utf8", "-c", RUN_ALL, sources)
        return " ".join(pristine.shell(*command, cwd=folder).stdout.split())

    return run_all


@pytest.fixture
def handout(tmp_path):
    """The folder that a student gets by unpacking a new handout."""

    def handout(course):
        assert course.run("handout", course.unit, "--out", tmp_path / "handout.zip") == 0
        with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
            archive.extractall(tmp_path / "student")
        return tmp_path / "student" / course.unit

    return handout


@pytest.fixture
def old(tmp_path):
    """A folder that the first release made, with unit 01 unused and unit 03 graded."""
    with zipfile.ZipFile(ROOT / "tests/promises/43c0a27/course.zip") as stored:
        stored.extractall(tmp_path / "old")
    return Scratch(tmp_path / "old", "03-f1")
