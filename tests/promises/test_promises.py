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

from courses import OTHER_UNIT, ROOT, UNIT, Scratch
from evalcourse.catalogue import exercises
from evalcourse.grading.pool import Pool
from nlpeval import corpora
from nlpeval.notebook.reading import parse

FIRST, SECOND = RELEASES = [Path(__file__).with_name(name) for name in ("43c0a27", "91f8eac")]
MARKS = {
    release: json.loads(zipfile.Path(release / "assignments.zip", "marks.json").read_bytes())
    for release in RELEASES
}
# These change other_target's argument. Its docstring always asked for a new dict, untested then.
for name in ("mixed-1", "mixed-2"):
    MARKS[FIRST]["01-positives-negatives"][name]["other_target-main"] = 0.0
each_unit = pytest.mark.parametrize(
    "release, unit",
    [
        pytest.param(release, unit, id=f"{unit}-{release.name}")
        for release in RELEASES
        for unit in MARKS[release]
    ],
)
NAMES = [
    pytest.param(module, names, id=f"{release.name}-{module}")
    for release in RELEASES
    for module, *names in map(str.split, (release / "names.txt").read_text().splitlines())
]


def grades_in(path, columns=None):
    """The notes are for people, and may be reworded."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"note": bool(row["note"])} for row in csv.DictReader(file)]
    return [{column: row[column] for column in columns or row} for row in rows]


def stored_course(release, folder):
    with zipfile.ZipFile(release / "course.zip") as stored:
        stored.extractall(folder)
    return Scratch(folder, OTHER_UNIT)


def assert_exports_as_then(course, unit, stored):
    course.run("export", unit, "--out", "grades.csv")
    then = grades_in(stored)
    assert grades_in(course.root / "grades.csv", then[0]) == then


@pytest.mark.slow
@pytest.mark.parametrize("first", [[], ["grade", "3"], ["grade", "3", "--force"]])
def test_a_stored_course_exports_the_same_grades(tmp_path, first):
    course = stored_course(FIRST, tmp_path)
    if first:
        assert course.run(*first) == 1  # one file is cut short
    assert_exports_as_then(course, "3", FIRST / "grades.csv")
    course.run("feedback", "3")
    assert "Use the counts." in course.feedback("101")


@pytest.mark.slow
@pytest.mark.parametrize("regrade", [False, True])
def test_a_stored_term_keeps_its_groups_holds_and_sheets(tmp_path, capsys, regrade):
    """It has a class list, an edited catalogue, and markers' sheets that are still out."""
    course = stored_course(SECOND, tmp_path)
    for unit in "13" if regrade else "":
        course.run("grade", unit, "--force", "--jobs", 1)
    for when in ("", "-marked"):
        for unit, stored in [("1", "unit1"), ("3", "unit3"), ("all", "term")]:
            assert_exports_as_then(course, unit, SECOND / f"{stored}{when}.csv")
        for unit in [] if when else [UNIT, OTHER_UNIT]:
            assert course.run("marks", unit, f"sheets/{unit}") == 0
    capsys.readouterr()
    assert course.run("show", "3", "zoe") == 0
    assert "before this history): Well argued." in capsys.readouterr().out
    assert "Our own hint" in next(tmp_path.glob("source/03-f1/*.checks.json")).read_text("utf-8")


@pytest.fixture(scope="module")
def pool():
    with Pool([ROOT], jobs=1) as pool:
        yield pool


@pytest.mark.slow
@pytest.mark.xdist_group("promised-marks")
@each_unit
def test_its_assignments_earn_the_same_marks(pool, release, unit):
    folder, marks = zipfile.Path(release / "assignments.zip", f"{unit}/"), MARKS[release][unit]
    works = {name: parse((folder / f"{name}.ipynb").read_bytes()) for name in marks}
    results = dict(pool.grade_all(works, Scratch(ROOT, unit).blueprint))
    assert {name: result.scores for name, result in results.items()} == marks


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize("unit", MARKS[SECOND])
def test_its_keys_still_check_its_notebooks(unit, tmp_path):
    with zipfile.ZipFile(SECOND / "assignments.zip") as stored:
        stored.extractall(tmp_path, [f"{unit}/solved.ipynb", f"{unit}/{unit}.checks.json"])
    done = Scratch(ROOT).shell("nlpeval", "check", "solved.ipynb", cwd=tmp_path / unit, check=False)
    assert "18 of 18" in done.stdout, done.stdout + done.stderr


def test_its_catalogue_files_load(tmp_path):
    with zipfile.ZipFile(SECOND / "catalogue.zip") as stored:
        stored.extractall(tmp_path)
    for unit in MARKS[SECOND]:
        assert len(exercises(unit, tmp_path)) >= 5


@pytest.mark.slow
@each_unit
def test_its_lessons_code_runs(release, unit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads(zipfile.Path(release / "lessons.zip", f"{unit}.json").read_bytes())
    needs_corpora = any("needs-corpora" in cell["tags"] for cell in cells)
    if needs_corpora and not all(map(corpora.find, corpora.CORPORA)):
        pytest.skip("needs the public corpora: run `nlpeval download` for wnut17 and ud-ewt")
    namespace = {"display": print}
    for cell in cells:
        if "needs-evaluate" not in cell["tags"]:
            exec(cell["source"], namespace)
    assert len(namespace) > 5


@pytest.mark.parametrize("line", (SECOND / "commands.txt").read_text().splitlines())
def test_its_commands_take_the_same_flags(line, capsys):
    program, command, *flags = line.split()
    with pytest.raises(SystemExit) as stopped:
        import_module(f"{program}.cli").main([command, "--help"])
    assert stopped.value.code == 0 and set(flags) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("module, names", NAMES)
def test_its_public_names_import_and_take_the_same_arguments(module, names):
    imported = import_module(module)
    for entry in names:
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
