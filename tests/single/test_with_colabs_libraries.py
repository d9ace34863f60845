"""Every single file and zip, with its snippets, on the library versions that Colab has.

This is not Colab: its Python, its page and its way of drawing widgets are untried.
"""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from courses import OTHER_UNIT, ROOT, Scratch
from evalcourse.authoring import single
from evalcourse.authoring.handout import write_handout
from evalcourse.course.folder import Course
from evalcourse.lectures.lesson import is_explorer
from jupyterlab import chromium, jupyterlab, move_by_keyboard
from nlpeval import corpora
from singles import GUIDE, OWN_FILES, assert_all_is_right, carried, numbers, with_snippets, worked
from sites import TOOLS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (TOOLS / "colab").is_dir(), reason="run `make tools`"),
]
COURSE = Course.at(ROOT)
READY = "Ready. Now run the next cell."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder. Jupyter's kernel is a new Python with no nlpeval, and pip has no index."""
    home = tmp_path / "python"
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home})
    Path(paths["purelib"], "pip").symlink_to(Path(sysconfig.get_path("purelib"), "pip"))
    # Under Colab's name for that folder, by which the checks tell a library from a student's code.
    (home / "dist-packages").symlink_to(TOOLS / "colab")
    Path(paths["purelib"], "colab.pth").write_text(str(home / "dist-packages"))
    start = [f"{paths['scripts']}/python", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = tmp_path / "jupyter/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": start, "display_name": "Python", "language": "python"}))
    searched = [tmp_path / "jupyter", TOOLS / "colab/share/jupyter"]
    monkeypatch.setenv("JUPYTER_PATH", os.pathsep.join(map(str, searched)))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(TOOLS / "wheels"))
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip reads this one the other way round
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


def run(notebook, folder):
    """Save and run it, and return what each cell printed, by id. Any error fails the test."""
    (folder / "Copy of mine (2).ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    outputs = {cell.id: cell.get("outputs", []) for cell in notebook.cells}
    assert [o for each in outputs.values() for o in each if o.output_type == "error"] == []
    return {name: "".join(o.get("text", "") for o in each) for name, each in outputs.items()}


# The student guide's snippets run in its unit, so `make test` has that one too.
EACH_ASSIGNMENT = pytest.mark.parametrize(
    "unit", [pytest.param(u, id="guide" if u == OTHER_UNIT else u) for u in COURSE.units()]
)


def install_what_colab_lacks(folder):
    """In place of the zip's `pip install -r requirements.txt`. They come from this Python."""
    (libraries,) = folder.parent.glob("python/**/colab.pth")
    lacking = libraries.with_name("lacking")
    lacking.mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search(r"nlpeval|evalcourse|\.pth$", path.name):
            (lacking / path.name).symlink_to(path)
    libraries.write_text(f"{libraries.read_text()}\n{lacking}")


def write_own_files(folder):
    for name, text in OWN_FILES.items():
        (folder / name).write_text(text)


@pytest.mark.sampled
@EACH_ASSIGNMENT
def test_an_assignment_passes_its_checks_and_its_check_before_handing_in(folder, unit):
    printed = run(worked(Scratch(ROOT, unit), single.assignment(COURSE, unit).notebook), folder)
    assert printed["nlpeval-set-up"] == f"{READY}\n"
    assert_all_is_right(unit, printed)
    assert [path.name for path in folder.iterdir()] == ["Copy of mine (2).ipynb"]


@pytest.mark.sampled
@EACH_ASSIGNMENT
def test_a_zips_notebooks_run_their_snippets(folder, unit):
    write_handout(COURSE, unit, folder / "handout.zip")
    with zipfile.ZipFile(folder / "handout.zip") as handout:
        handout.extractall(folder)
    install_what_colab_lacks(folder)
    lesson, assignment = (
        json.loads((folder / unit / f"{name}.ipynb").read_bytes()) for name in ("lesson", unit)
    )
    printed = run(worked(Scratch(ROOT, unit), assignment), folder / unit)
    assert_all_is_right(unit, printed)
    if unit == OTHER_UNIT:
        (command,) = re.findall(r"(?m)^ *python (-m nlpeval .*)", GUIDE)
        shutil.copy(folder / unit / "Copy of mine (2).ipynb", folder / unit / f"{unit}.ipynb")
        python = folder.parent / "python/bin/python"
        subprocess.run([python, *command.split()], cwd=folder / unit, check=True)
    if (longer := with_snippets(lesson)) != lesson:
        needs_corpora(single.lesson(COURSE, unit))
        write_own_files(folder / unit)
        run(longer, folder / unit)


def needs_corpora(lesson):
    if lesson.notices and not all(map(corpora.find, corpora.CORPORA)):
        pytest.skip("needs the corpora; set NLPEVAL_DATA or run `nlpeval download`")


@pytest.mark.sampled
@pytest.mark.parametrize("unit", COURSE.units())
def test_a_lesson_prints_what_it_prints_here(folder, unit, monkeypatch):
    needs_corpora(lesson := single.lesson(COURSE, unit))
    monkeypatch.setenv("NLPEVAL_DATA", str(folder / "none"))
    write_own_files(folder)
    printed = run(with_snippets(lesson.notebook), folder)
    at_once = json.loads(carried(lesson.text)["libraries.json"])["at_once"]
    lacking = [lesson.libraries[each] for each in at_once if not (TOOLS / "colab" / each).exists()]
    said = [f"Installing {line}, which this notebook needs." for line in lacking]
    assert printed.pop("nlpeval-set-up").splitlines() == [*said, READY]
    for cell in lesson.notebook["cells"]:
        here = "".join(output.get("text", "") for output in cell.get("outputs", []))
        assert numbers(printed.get(cell["id"], "")) == numbers(here), cell["source"]


def test_set_up_names_what_it_lacks_and_an_own_cell_gets_what_it_needs(folder, monkeypatch):
    wheels = folder.with_name("wheels")
    wheels.mkdir()
    shutil.copy(next(TOOLS.glob("wheels/conllu-*")), wheels)
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheels))
    notebook = single.lesson(COURSE, "06-choosing-metrics").notebook
    (set_up,) = [cell for cell in notebook["cells"] if cell["id"] == "nlpeval-set-up"]
    printed = run(notebook | {"cells": [set_up, new_code_cell("import conllu", id="own")]}, folder)
    assert "not for cells that use vaderSentiment" in printed["nlpeval-set-up"]
    assert "They will fail, as will cells that build on them" in printed["nlpeval-set-up"]
    assert printed["own"].startswith("Installing conllu")


@pytest.mark.browser
def test_explorers_answer_the_keyboard_under_ipywidgets_7(folder):
    lesson = single.lesson(COURSE, COURSE.units()[0])  # it has every kind of control
    (folder / "lesson.ipynb").write_text(lesson.text, encoding="utf-8")
    outputs = [output for cell in lesson.notebook["cells"] for output in cell.get("outputs", [])]
    with chromium() as page, jupyterlab(page, folder) as lab:
        lab.open("lesson.ipynb")
        expect(page.locator(".jp-InputPlaceholder")).to_contain_text("Set up")
        lab.run_all()
        explorers = page.locator(".nlpeval-explorer")
        expect(explorers.locator("svg.nlpeval")).to_have_count(sum(map(is_explorer, outputs)))
        assert page.locator(".ui-slider-handle").count() > 0  # only version 7 draws these
        move_by_keyboard(explorers)
