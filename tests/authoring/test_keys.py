"""Which key a check uses, and when one is stale."""

import json
import shutil

import pytest

from courses import ENVIRONMENT, OTHER_UNIT, ROOT, UNIT, Scratch, place_of
from evalcourse.authoring.key_renewal import is_fresh, key_path, new_key
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.simulation.damage import code_cell
from nlpeval.checks.keys import unit_files
from nlpeval.checks.keys.unit_files import NoKey, find_key, keys_in
from nlpeval.notebook.cells import text_of

COURSE = Course.at(ROOT)
KEY = key_path(COURSE, OTHER_UNIT)
MEAN = "def f1(precision, recall):\n    return (precision + recall) / 2"


def texts(notebook):
    return [text_of(cell) for cell in notebook["cells"]]


@pytest.fixture
def f1(pristine):
    return Scratch(pristine.root, OTHER_UNIT)


@pytest.mark.slow
@pytest.mark.parametrize("unit", COURSE.units())
def test_the_committed_key_is_what_this_version_makes(unit):
    made = new_key(COURSE, blueprint_of(COURSE, unit))
    assert made == key_path(COURSE, unit).read_text("utf-8"), "run `evalcourse release`"


@pytest.mark.parametrize("unit", COURSE.units())
def test_a_key_holds_the_released_cells_and_nothing_hidden(unit):
    key = unit_files.read_key(key_path(COURSE, unit))
    released = json.loads((COURSE.folder("release", unit) / key.notebook).read_bytes())
    assert [slot["cell"]["source"] for slot in key.slots] == texts(released)
    for secret in ("BEGIN", "hidden_test", "hidden_answer", "Model answer", "Rubric"):
        assert secret not in json.dumps(key.slots)


def test_saving_or_running_a_master_leaves_its_key_fresh_and_an_edit_does_not(scratch):
    def fresh():
        return is_fresh(scratch.course, blueprint_of(scratch.course, UNIT))

    def save(master):
        master["metadata"]["language_info"] = {"name": "python", "version": "3.99"}
        for cell in master["cells"]:
            cell["source"] = text_of(cell)
            cell["metadata"] |= {"editable": True, "tags": []}
            if cell["cell_type"] == "code":
                cell["execution_count"] = 3
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ran"}]
        master["cells"][place_of(master, "accuracy-main")]["metadata"]["nbgrader"]["points"] *= 1.0

    scratch.edit_master(save)
    entries, key = (
        scratch.course.catalogue / "unit01_positives_negatives.py",
        key_path(scratch.course, UNIT),
    )
    for path in (entries, key):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (key.parent / ".DS_Store").write_text("")
    assert fresh()
    for path, before, after in [
        (entries, b"hints=[", b"hints=['More.', "),
        (key, b'"hints": [', b'"hints": ["More.", '),
        (key, b"}", b""),
        (scratch.course.master_path(UNIT), b"g == p", b"p == g"),
    ]:
        kept = path.read_bytes()
        path.write_bytes(kept.replace(before, after))
        assert not fresh(), path
        path.write_bytes(kept)


def test_several_units_in_one_folder(f1, run_all, tmp_path):
    for unit in COURSE.units():
        shutil.copy(key_path(COURSE, unit), tmp_path)
    (tmp_path / "notes.checks.json.txt").mkdir()
    assert "7 of 7 exercises" in run_all(f1.notebook(), tmp_path)
    key = find_key(tmp_path, texts(f1.notebook()), "renamed (1).ipynb")
    assert (key.unit, key.frozen) == (OTHER_UNIT, False)


@pytest.mark.slow
def test_copies_of_a_unit_in_one_folder(scratch, run_all, tmp_path, monkeypatch):
    shutil.copytree(scratch.root / "source/03-f1", scratch.root / "source/30-resit")
    shutil.copy(scratch.course.catalogue / "unit03_f1.py", scratch.course.catalogue / "30-resit.py")
    first, resit = Scratch(scratch.root, OTHER_UNIT), Scratch(scratch.root, "30-resit").renumber()
    assert scratch.run("handout", "30", "--out", "h.zip") == 0
    folder = tmp_path / "downloads"
    folder.mkdir()
    for course in (first, resit):
        shutil.copy(key_path(scratch.course, course.unit), folder)
    assert "Give each notebook and its key a folder" in run_all(resit.notebook(), folder)
    monkeypatch.setitem(ENVIRONMENT, "JPY_SESSION_NAME", "a/work.ipynb")
    for course in (first, resit):
        assert "7 of 7 exercises" in run_all(course.notebook(), folder)
        assert find_key(folder, texts(course.notebook())).unit == course.unit


@pytest.mark.parametrize("name", ["03-f1.checks (1).json", "03-f1.checks.json.txt"])
def test_a_key_as_a_browser_or_an_editor_saves_it(tmp_path, name):
    (tmp_path / name).write_text(KEY.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "._03-f1.checks.json").write_bytes(b"\0")
    assert [key.unit for key in keys_in(tmp_path)] == [OTHER_UNIT]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (KEY.read_bytes()[:999], "is damaged"),
        (b"[]", "is damaged"),
        (b"[" * 100_000, "is damaged"),
        (b'{"format": 2}', "needs a newer nlpeval"),
    ],
    ids=["cut", "list", "deep", "newer"],
)
def test_an_unusable_key_is_named_and_not_replaced_by_a_frozen_one(f1, tmp_path, content, said):
    (tmp_path / KEY.name).write_bytes(content)
    with pytest.raises(NoKey, match=f"03-f1.checks.json {said}"):
        find_key(tmp_path, texts(f1.notebook()))


def test_a_key_from_before_an_edit_is_not_used_in_silence(scratch, run_all, tmp_path):
    course, folder = Scratch(scratch.root, OTHER_UNIT), tmp_path / "student"
    folder.mkdir()
    shutil.copy(KEY, folder)
    annotated = course.notebook()
    annotated["cells"][place_of(annotated, "idiom_means") - 1]["source"] += "\n\nMy note."
    assert "Caution" not in run_all(annotated, folder)
    assert "get both files again" in run_all(course.renumber().notebook(), folder)


def test_a_notebook_of_the_first_release_checks_with_no_key_beside_it(old, run_all, tmp_path):
    said = run_all(old.notebook(f1=MEAN), tmp_path / "student")
    assert "is the arithmetic mean" in said and "6 of 7 exercises" in said
    assert "Caution" not in said
    assert "they may be wrong" in run_all(old.renumber().notebook(), tmp_path / "student")


@pytest.mark.slow
def test_an_old_folder_takes_edits_that_leave_its_checks_true(old, handout, run_all, capsys):
    def change(master):
        master["cells"][place_of(master, "f1-main")]["metadata"]["nbgrader"]["points"] = 7

    old = old.edit_master(change)
    assert "7 of 7 exercises" in run_all(old.notebook(), handout(old))
    old.hand_in("right", old.notebook())
    old.run("grade", "3")
    assert old.total("right") == 23
    old.renumber()
    assert (old.run("handout", "3", "--out", "h.zip"), old.run("grade", "3")) == (2, 2)
    assert capsys.readouterr().err.count("Run `evalcourse upgrade`") == 2
    assert old.total("right") == 23


@pytest.mark.slow
@pytest.mark.parametrize("config", ["ours", "none"])
def test_a_key_that_a_student_hands_in_counts_for_nothing(scratch, tmp_path, config):
    course = Scratch(scratch.root, OTHER_UNIT)
    key = json.loads(KEY.read_bytes())
    key["exercises"]["f1"] = key["exercises"]["f_beta"]
    folder = course.hand_in("a", course.notebook()).parent
    for name in (KEY.name, "03-f1.checks (1).json", "zz.checks.json"):
        (folder / name).write_text(json.dumps(key))
    if config == "none":
        (course.root / "nbgrader_config.py").write_text("")
    course.shell("nbgrader", "autograde", OTHER_UNIT)
    assert course.total("a") == 18


@pytest.mark.parametrize(
    ("later", "said"),
    [
        ("f1 = f1(1, 0.5)", ["no longer a function", "`f1 = f1(1, 0.5)`", "to f1_value"]),
        ("for f1 in [0.5]:\n    pass", ["no longer a function", "`for f1 in [0.5]:`"]),
        (MEAN, ["passed its check earlier", "`def f1(precision, recall):`", "rename it"]),
        ("from operator import add as f1", ["has been redefined", "under another name"]),
    ],
)
def test_the_last_cell_says_what_took_over_an_answers_name(f1, run_all, tmp_path, later, said):
    shutil.copy(KEY, tmp_path)
    notebook = f1.notebook()
    notebook["cells"][-1:-1] = [code_cell(later), code_cell("[f1 for f1 in 'ab']")]
    summary = run_all(notebook, tmp_path)
    # The grader counts an answer whose name is taken below its checks. A `def` may be an edit.
    assert f"{6 if later == MEAN else 7} of 7 exercises" in summary
    assert [words for words in said if words not in summary] == []
