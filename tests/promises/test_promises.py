"""What a release stored, handed out or exposed works in every later one.

Each folder here is named for a released commit, was written by that commit and never changes.
Its students are simulated.
"""

import csv
import inspect
import json
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

from courses import OTHER_UNIT, ROOT, Scratch
from evalcourse.grading.pool import Pool
from nlpeval import corpora
from nlpeval.notebook.reading import parse

RELEASE = Path(__file__).with_name("43c0a27")
ASSIGNMENTS = zipfile.Path(RELEASE / "assignments.zip")
LESSONS = zipfile.Path(RELEASE / "lessons.zip")
MARKS = json.loads((ASSIGNMENTS / "marks.json").read_bytes())
# These change other_target's argument. Its docstring always asked for a new dict, untested then.
for name in ("mixed-1", "mixed-2"):
    MARKS["01-positives-negatives"][name]["other_target-main"] = 0.0
NAMES = {
    module: names
    for module, *names in map(str.split, (RELEASE / "names.txt").read_text().splitlines())
}


def grades_in(path):
    """The notes are for people, and may be reworded."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row | {"note": bool(row["note"])} for row in csv.DictReader(file)]


@pytest.mark.slow
@pytest.mark.parametrize("first", [[], ["grade", "3"], ["grade", "3", "--force"]])
def test_a_stored_course_exports_the_same_grades(tmp_path, first):
    with zipfile.ZipFile(RELEASE / "course.zip") as stored:
        stored.extractall(tmp_path)
    course = Scratch(tmp_path, OTHER_UNIT)
    if first:
        assert course.run(*first) == 1  # one file is cut short
    course.run("export", "3", "--out", "grades.csv")
    then, now = grades_in(RELEASE / "grades.csv"), grades_in(tmp_path / "grades.csv")
    assert [{column: row[column] for column in then[0]} for row in now] == then
    course.run("feedback", "3")
    assert "Use the counts." in course.feedback("101")


@pytest.fixture(scope="module")
def pool():
    with Pool([ROOT], jobs=1) as pool:
        yield pool


@pytest.mark.slow
@pytest.mark.xdist_group("promised-marks")
@pytest.mark.parametrize("unit", MARKS)
def test_its_assignments_earn_the_same_marks(pool, unit):
    works = {
        name: parse((ASSIGNMENTS / unit / f"{name}.ipynb").read_bytes()) for name in MARKS[unit]
    }
    results = dict(pool.grade_all(works, Scratch(ROOT, unit).blueprint))
    assert {name: result.scores for name, result in results.items()} == MARKS[unit]


@pytest.mark.slow
@pytest.mark.parametrize("unit", MARKS)
def test_its_lessons_code_runs(unit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((LESSONS / f"{unit}.json").read_bytes())
    needs_corpora = any("needs-corpora" in cell["tags"] for cell in cells)
    if needs_corpora and not all(map(corpora.find, corpora.CORPORA)):
        pytest.skip("needs the public corpora")
    namespace = {"display": print}
    for cell in cells:
        if "needs-evaluate" not in cell["tags"]:
            exec(cell["source"], namespace)
    assert len(namespace) > 5


@pytest.mark.parametrize("module", NAMES)
def test_its_public_names_import_and_take_the_same_arguments(module):
    imported = import_module(module)
    for entry in NAMES[module]:
        name, _, listed = entry.rstrip(")").partition("(")
        value = getattr(imported, name)
        if listed:
            then = listed.split(",")
            now = inspect.signature(value).parameters.values()
            named = [
                each for each in now if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            ]
            assert [each.name for each in named[: len(then)]] == then, name
            assert all(each.default is not each.empty for each in named[len(then) :]), name
