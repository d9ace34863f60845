"""The masters, what students are handed, and the commands that make and prove them."""

import ast
import json
import re
import shutil
import sys
import tomllib
import zipfile
from contextlib import chdir

import pytest

from courses import ROOT, UNIT, Scratch, place_of
from evalcourse.authoring.release import release
from evalcourse.catalogue import exercises
from evalcourse.cli import main
from evalcourse.course.answers import solutions_in
from evalcourse.course.folder import Course
from nlpeval import corpora
from nlpeval.notebook.cells import is_code, squeezed, text_of

COURSE = Course.at(ROOT)
UNITS = COURSE.units()


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def test_release_and_keys_are_fresh():
    assert release(COURSE, check=True) == [], "run `evalcourse release`"


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize("unit", UNITS)
def test_verify_proves_the_unit(unit, capsys):
    with chdir(ROOT):
        assert main(["verify", unit]) == 0, capsys.readouterr().out


def test_the_catalogue_covers_every_exercise():
    everything = [exercise for unit in UNITS for exercise in exercises(unit)]
    assert len({exercise.name for exercise in everything}) == len(everything) >= 60
    assert sum(len(exercise.wrong_answers) for exercise in everything) >= 100
    for exercise in everything:
        assert len({answer.source for answer in exercise.right_answers}) >= 2, exercise.name
        messages = [answer.message for answer in exercise.wrong_answers]
        assert len(set(messages)) == len(messages) >= 2 and len(exercise.hints) >= 2, exercise.name


@pytest.mark.parametrize("unit", UNITS)
def test_exercises_point_at_the_lessons_sections_and_objectives(unit):
    prose = [text_of(cell) for cell in cells_of(COURSE.lesson_path(unit)) if not is_code(cell)]
    headings = set(re.findall(r"(?m)^#+ (.+)", "\n".join(prose)))
    catalogue = exercises(unit)
    assert [each.name for each in catalogue] == list(solutions_in(COURSE.master(unit)))
    assert {x.section for each in catalogue for x in [each, *each.wrong_answers]} <= headings
    objectives = {int(number) for number in re.findall(r"(?m)^(\d)\. ", prose[0])}
    assert {each.objective for each in catalogue} == objectives


@pytest.mark.parametrize("unit", UNITS)
def test_students_get_no_solution_hidden_test_or_model_answer(unit):
    notebooks = [COURSE.folder("release", unit) / f"{unit}.ipynb", COURSE.lesson_path(unit)]
    released = "\n".join(map(text_of, cells_of(notebooks[0])))
    assert not re.search(r"BEGIN|hidden_test|hidden_answer|Model answer|Rubric", released)
    handed = [released, *map(text_of, cells_of(notebooks[1]))]
    handed += [path.read_text("utf-8") for path in (ROOT / "helpers/nlpeval").rglob("*.py")]
    everything = squeezed("\n".join(handed))
    for name, source in solutions_in(COURSE.master(unit)).items():
        (body,) = re.findall(r"(?s)BEGIN SOLUTION(.*)### END", source)
        assert squeezed(body) not in everything, name


@pytest.mark.parametrize("unit", UNITS)
def test_run_all_on_an_untouched_assignment_reaches_the_summary(unit, capsys):
    namespace = {}
    for cell in filter(is_code, cells_of(COURSE.folder("release", unit) / f"{unit}.ipynb")):
        exec(text_of(cell), namespace)
    said = capsys.readouterr().out
    assert f"0 of {len(exercises(unit))} exercises" in said
    assert all(
        line.endswith("not attempted") for line in said.splitlines() if line[:1] in "✓✗!○" and line
    )


def test_nlpeval_never_imports_evalcourse():
    for path in (ROOT / "helpers/nlpeval").rglob("*.py"):
        imports = [
            n
            for n in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(n, ast.Import | ast.ImportFrom)
        ]
        assert "evalcourse" not in "".join(map(ast.unparse, imports)), path


def test_every_list_of_dependencies_agrees():
    def names(lines):
        return {
            re.match(r"[\w.-]+", line.strip(" -"))[0].lower()
            for line in lines
            if line.strip(" -")[:1].isalpha()
        }

    ours, students = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "helpers")
    )
    assert set(students["dependencies"]) <= set(ours["dependencies"])
    wanted = names(ours["dependencies"])
    assert wanted <= names((ROOT / "requirements.txt").read_text().splitlines())
    assert "://" not in (ROOT / "requirements.txt").read_text()


@pytest.mark.slow
def test_release_check_reports_and_changes_nothing(scratch, capsys):
    released = scratch.course.folder("release", UNIT) / f"{UNIT}.ipynb"
    before = released.read_bytes()
    scratch.edit_master(lambda master: master["cells"][0].update(source="# New"))
    assert scratch.run("release", "--check") == 1
    assert UNIT in capsys.readouterr().out and released.read_bytes() == before
    assert (scratch.run("release"), scratch.run("release", "--check")) == (0, 0)


@pytest.mark.slow
def test_verify_catches_a_wrong_solution(scratch, capsys):
    def spoil(master):
        cell = master["cells"][place_of(master, "accuracy")]
        cell["source"] = text_of(cell).replace("g == p", "g >= p")

    scratch.edit_master(spoil)
    assert scratch.run("verify", "1") == 1
    assert "accuracy-main: the solution fails" in capsys.readouterr().out


def test_handout_stands_alone(scratch, tmp_path):
    assert scratch.run("handout", "01", "--out", tmp_path / "h.zip") == 0
    with zipfile.ZipFile(tmp_path / "h.zip") as handout:
        handout.extractall(tmp_path)
    folder = tmp_path / UNIT
    key = f"{UNIT}.checks.json"
    keys = [path.name for path in folder.rglob("*.json") if b'"hints"' in path.read_bytes()]
    assert keys == [key]
    expected = "README.md environment.yml requirements.txt pyproject.toml nlpeval lesson.ipynb"
    assert {path.name for path in folder.iterdir()} == {*expected.split(), f"{UNIT}.ipynb", key}
    # -S leaves out site-packages: the checks need nothing but the folder beside the notebook.
    said = scratch.shell(
        sys.executable,
        "-S",
        "-c",
        "from nlpeval.checks import check; check('accuracy')",
        cwd=folder,
    )
    assert said.stdout.startswith("○ accuracy: not attempted")


def test_unit_10s_handout_has_the_corpora_only_if_the_instructor_does(
    tmp_path, monkeypatch, capsys
):
    for name in ("source", "notebooks", "autograder/catalogue"):
        shutil.copytree(ROOT / name, tmp_path / name)
    course = Scratch(tmp_path, COURSE.unit("10"))

    def corpus_files():
        assert course.run("handout", "10", "--out", "h.zip") == 0
        with zipfile.ZipFile(tmp_path / "h.zip") as handout:
            return [name for name in handout.namelist() if "/corpora/" in name]

    monkeypatch.setenv("NLPEVAL_DATA", str(tmp_path / "data"))
    assert corpus_files() == [] and "nlpeval download wnut17" in capsys.readouterr().out
    for name in corpora.CORPORA["ud-ewt"].files:
        (tmp_path / "data/ud-ewt").mkdir(parents=True, exist_ok=True)
        (tmp_path / "data/ud-ewt" / name).write_text("made up")
    assert len(corpus_files()) == len(corpora.CORPORA["ud-ewt"].files) + 1


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("grade 77", "There is no unit '77'"),
        ("grade 1", "Nothing has been handed in"),
        ("init .", "not empty"),
        ("handout 1 --out source", "source"),
    ],
)
def test_wrong_calls_get_a_plain_message(scratch, capsys, command, said):
    assert scratch.run(*command.split()) == 2
    assert said in capsys.readouterr().err


def test_outside_a_course_and_with_a_broken_gradebook(scratch, tmp_path, capsys):
    with chdir(tmp_path):
        assert main(["grade", "1"]) == 2
    scratch.hand_in("a", scratch.notebook())
    (scratch.root / "gradebook.db").write_text("not a database, but long enough to be read as one")
    assert scratch.run("grade", "1") == 2
    said = capsys.readouterr().err
    assert "not a course folder" in said and "gradebook could not be used" in said
