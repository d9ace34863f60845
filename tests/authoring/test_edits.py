"""Each edit that an instructor makes, followed to the student's checks and to the grade."""

import json
import shutil
import zipfile

import pytest

from courses import AUTOGRADED_POINTS, OTHER_UNIT, UNIT, Scratch, graded_cell, place_of
from evalcourse.files import contents
from evalcourse.grading.pool import Pool
from evalcourse.grading.result import Result
from nlpeval.notebook.cells import grade_id

pytestmark = pytest.mark.slow

OLD_MEANS = 'def idiom_means():\n    return {"mean": 0.6, "f1": 8 / 15}'
MEAN = "def f1(precision, recall):\n    return (precision + recall) / 2"
DOUBLE = """

BASE = 2
double = Exercise("double", objective=1, section="", hints=["Twice."], cases=[(3,), (5,)])


@double.wrong("squared", "{got} is the square.")
def _(x):
    return x**BASE
"""


@pytest.fixture
def f1(scratch):
    return Scratch(scratch.root, OTHER_UNIT)


def graded(course, **notebooks):
    for student, notebook in notebooks.items():
        course.hand_in(student, notebook)
    course.run("grade", course.unit, "--jobs", "1")
    return {student: course.total(student) for student in notebooks}


def drop(name):
    def change(master):
        master["cells"] = [c for c in master["cells"] if grade_id(c).partition("-")[0] != name]

    return change


def test_points_wording_and_tests(f1, handout, capsys):
    def change(master):
        cells = master["cells"]
        cells[0]["source"] = "# Our own title"
        cells[place_of(master, "f1-main")]["metadata"]["nbgrader"]["points"] = 7
        cells[place_of(master, "f1-edge")]["source"] = "assert f1(0, 0) is not None"

    f1 = f1.edit_master(change)
    folder = handout(f1)
    assert "Our own title" in (folder / "03-f1.ipynb").read_text("utf-8")
    unsafe = f1.notebook(f1="def f1(p, r):\n    return 2 * p * r / (p + r) if p + r else None")
    (folder / "03-f1.ipynb").write_text(json.dumps(unsafe))
    said = f1.shell("python", "-m", "nlpeval", "check", "03-f1.ipynb", cwd=folder, check=False)
    assert "22 of 23 points" in said.stdout and "assert f1(0, 0) is not None" in said.stdout
    assert graded(f1, right=f1.notebook(), unsafe=unsafe) == {"right": 23, "unsafe": 22}
    f1.run("feedback", "3")
    assert "assert f1(0, 0) is not None" in f1.feedback("unsafe")
    assert "AssertionError" not in f1.feedback("unsafe")


def test_grading_says_when_the_solution_fails_its_own_test(f1, capsys):
    def change(master):
        master["cells"][place_of(master, "f1-edge")]["source"] = "assert f1(0, 0) == 1"

    f1 = f1.edit_master(change)
    f1.hand_in("right", f1.notebook())
    for _ in ("with work to grade", "with none left"):
        assert f1.run("grade", f1.unit, "--jobs", "1") == 1
        assert "The master's own solution fails f1-edge," in capsys.readouterr().out


def test_grading_says_when_the_solution_cannot_be_graded(f1, capsys, monkeypatch):
    f1.hand_in("right", f1.notebook())
    assert f1.run("grade", f1.unit, "--jobs", "1") == 0
    (f1.root / "autograded" / f".{f1.unit}.solution").unlink()
    monkeypatch.setattr(Pool, "_grade", lambda *_: Result(failure="the disk is full"))
    assert f1.run("grade", f1.unit, "--jobs", "1") == 1
    assert "own solution could not be graded (the disk is full)" in capsys.readouterr().out


def test_the_numbers_of_an_exercise_worked_by_hand(f1, handout, run_all, capsys):
    f1 = f1.renumber()
    folder, last_years = handout(f1), f1.notebook(idiom_means=OLD_MEANS)
    assert "right answers to idiom_means do not give the master's" in capsys.readouterr().err
    assert "7 of 7 exercises" in run_all(f1.notebook(), folder)
    assert "✗ idiom_means: not yet" in run_all(last_years, folder)
    assert graded(f1, right=f1.notebook(), old=last_years) == {"right": 18, "old": 16}


def test_a_dropped_exercise(f1, handout, run_all, capsys):
    f1 = f1.edit_master(drop("idiom_means"))
    assert "6 of 6 exercises" in run_all(f1.notebook(), handout(f1))
    assert graded(f1, right=f1.notebook()) == {"right": 16}
    assert f1.run("release") == 0
    assert "idiom_means" not in (f1.root / "docs/objectives.md").read_text("utf-8")


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_renamed_or_copied_unit(f1, handout, run_all, move, capsys):
    new = "30-means"
    move(f1.root / "source" / OTHER_UNIT, f1.root / "source" / new)
    (f1.root / f"source/{new}/{OTHER_UNIT}.ipynb").rename(f1.root / f"source/{new}/{new}.ipynb")
    copy = Scratch(f1.root, new).renumber()
    assert copy.run("handout", new, "--out", "h.zip") == 2
    assert "unit03_f1.py has one: copy or rename that file" in capsys.readouterr().err
    shutil.copy(f1.course.catalogue / "unit03_f1.py", f1.course.catalogue / "30-Means.py")
    folder, mean = handout(copy), copy.notebook(f1=MEAN)
    assert [path.name for path in folder.glob("*.json")] == [f"{new}.checks.json"]
    said = run_all(mean, folder)
    assert "is the arithmetic mean" in said and "6 of 7 exercises" in said
    assert graded(copy, right=copy.notebook(), mean=mean) == {"right": 18, "mean": 15}


def test_an_added_exercise_with_a_hint_and_a_named_mistake(f1, handout, run_all, capsys):
    answer = (
        "def double(x):\n    ### BEGIN SOLUTION\n    return x * int(open('two.txt').read())\n"
        "    ### END SOLUTION"
    )
    # The ids are such as the Create Assignment panel makes up.
    cells = [
        graded_cell("%matplotlib inline", "cell-0a"),
        graded_cell(answer, "cell-1b", solution=True),
        graded_cell("check('double')", "cell-2c", 4),
    ]

    def change(master):
        master["cells"] = [master["cells"][1], *cells, master["cells"][-1]]

    (f1.course.folder("source", OTHER_UNIT) / "two.txt").write_text("2")
    with (f1.course.catalogue / "unit03_f1.py").open("a", encoding="utf-8") as entries:
        entries.write(DOUBLE)
    f1 = f1.edit_master(change)
    squared = f1.notebook(**{"cell-1b": "def double(x):\n    return x * x\nhint('double')"})
    said = run_all(squared, handout(f1))
    assert "9 is the square." in said and "Twice." in said and "✗ double: not yet" in said
    assert graded(f1, right=f1.notebook(), squared=squared) == {"right": 4, "squared": 0}
    f1.run("feedback", "3")
    assert "9 is the square." in f1.feedback("squared")
    assert f1.run("verify", "3") == 0
    said = capsys.readouterr().out
    assert "wrong answer is caught and named" in said and "right answer scores" not in said
    assert "does not ask for the catalogue's idiom_means" in said


def test_an_edit_to_the_catalogue_reaches_every_route(f1, tmp_path):
    entries, key = f1.course.catalogue / "unit03_f1.py", f"{OTHER_UNIT}.checks.json"

    def reword(route):
        with entries.open("a", encoding="utf-8") as file:
            file.write(f"\nf1.hints = [{route!r}]\n")

    def hint_in(files, name):
        assert not [n for n, text in files.items() if b"@f1.wrong(" in text or "unit03" in n]
        return json.loads(files[name])["exercises"]["f1"]["hints"][0]

    for command, place in [("handout", OTHER_UNIT), ("gradescope", "files")]:
        reword(command)
        assert f1.run(command, "3", "--out", tmp_path / "out.zip") == 0
        with zipfile.ZipFile(tmp_path / "out.zip") as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        assert hint_in(files, f"{place}/{key}") == command
        assert [
            name
            for name in files
            if b'"first_edge_case":' in files[name] and name.endswith(".json")
        ] == [f"{place}/{key}"]
    reword("generate")
    f1.shell("nbgrader", "generate_assignment", OTHER_UNIT, "--force")
    f1.shell("nbgrader", "release_assignment", OTHER_UNIT)
    fetched = contents(f1.root / "exchange/nlp-evaluation/outbound" / OTHER_UNIT)
    assert hint_in(fetched, key) == "generate" and len(fetched) == 2

    entries.write_text("f1 = (")
    done = f1.shell("nbgrader", "generate_assignment", OTHER_UNIT, "--force", check=False)
    assert done.returncode and "unit03_f1.py, line 1: SyntaxError" in done.stderr
    f1.hand_in("a", f1.notebook())
    assert [f1.run(c, "3", "--out", "x.zip") for c in ("handout", "gradescope")] == [2, 2]
    assert f1.run("grade", "3") == 2


def test_a_unit_that_cannot_be_released_blocks_no_other(scratch, f1, capsys):
    graded(scratch, a=scratch.notebook())
    master = scratch.course.master_path(UNIT).read_bytes()
    scratch.edit_master(drop("accuracy"))
    f1.edit_master(lambda master: master["cells"][0].update(source="# New"))
    (scratch.root / "source/02-cut").mkdir()
    (scratch.root / "source/02-cut/02-cut.ipynb").write_text("{")
    assert scratch.run("release") == 1
    said = capsys.readouterr().out
    assert "Released: 03-f1" in said and "02-cut.ipynb is not a readable notebook" in said
    assert "Put back accuracy, accuracy-edge, accuracy-main" in said and "--everyone" in said

    def no_points(master):
        for name in ("accuracy-main", "accuracy-edge"):
            master["cells"][place_of(master, name)]["metadata"]["nbgrader"]["points"] = 0

    shutil.rmtree(scratch.root / "source/02-cut")
    scratch.course.master_path(UNIT).write_bytes(master)
    scratch.edit_master(no_points)
    assert (scratch.run("release"), scratch.run("grade", "1")) == (0, 0)
    assert scratch.total("a") == AUTOGRADED_POINTS - 3


def test_verify_names_the_cause_of_each_fault(f1, capsys):
    def change(master):
        master["cells"] = [c for c in master["cells"] if grade_id(c) in ("setup", "f1", "f1-main")]

    f1.edit_master(change)
    (f1.course.catalogue / "unit03_f1.py").write_text(
        "from evalcourse.catalogue import Exercise\n"
        "f1 = Exercise('f1', 1, 'No such heading', [], [(0.9, 0.1)], [(0, 0)])\n"
        "@f1.wrong('crashes-on-0', '')\ndef _(p, r):\n    return 2 * p * r / (p + r)\n"
        "@f1.right\ndef _(p, r):\n    return p\n"
    )
    (f1.course.catalogue / "unit01_positives_negatives.py").write_text("\n\nimport nothing_here")
    (f1.course.catalogue / "unit33_typo.py").write_text("")
    assert f1.run("verify") == 1
    said = capsys.readouterr().out
    for cause in (
        "unit01_positives_negatives.py, line 3: ModuleNotFoundError",
        "crashes-on-0 (unit03_f1.py, line 3) loses no marks",
        "a right answer to f1 (unit03_f1.py, line 6) loses marks",
        'has no heading "No such heading"',
        "unit33_typo.py matches no unit",
    ):
        assert cause in said
    assert "caught and named" not in said


def test_a_handout_holds_every_file_of_a_large_unit(f1, handout):
    texts = f1.course.folder("source", OTHER_UNIT) / "texts"
    for number in range(2600):
        (texts / str(number % 26)).mkdir(parents=True, exist_ok=True)
        (texts / str(number % 26) / f"{number}.txt").write_text("a")
    assert len(list(handout(f1).glob("texts/*/*.txt"))) == 2600


def test_a_number_that_two_units_share_is_not_guessed(scratch, capsys):
    shutil.copytree(scratch.root / "source/03-f1", scratch.root / "source/03-resit")
    assert scratch.run("handout", "3", "--out", "h.zip") == 2
    (scratch.root / "course.toml").write_text('timezone = "UTC"\n[due]\n03 = 2030-01-01')
    scratch.hand_in("a", scratch.notebook())
    assert scratch.run("grade", "1") == 2
    assert capsys.readouterr().err.count("could be 03-f1 or 03-resit") == 2
