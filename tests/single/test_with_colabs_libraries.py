"""Every single file, alone in an empty folder, on the library versions that Colab has.

This is not Colab: its Python, its page and its way of drawing widgets are untried.
"""

import json
import os
import re
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from courses import ROOT, Scratch
from evalcourse.authoring import single
from evalcourse.course.folder import Course
from evalcourse.lectures.lesson import is_explorer
from jupyterlab import chromium, jupyterlab, move_by_keyboard
from nlpeval import corpora
from singles import answered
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
    Path(paths["purelib"], "colab.pth").write_text(str(TOOLS / "colab"))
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


@pytest.mark.sampled
@pytest.mark.parametrize("unit", COURSE.units())
def test_an_assignment_passes_its_checks_and_its_check_before_handing_in(folder, unit):
    notebook = answered(single.assignment(COURSE, unit).notebook, Scratch(ROOT, unit).solutions)
    printed = run(notebook, folder)
    assert printed["nlpeval-set-up"] == f"{READY}\n"
    assert re.search(r"\b(\d+) of \1 exercises pass", printed["progress"])
    assert re.search(r"\b(\d+) of \1 points", printed["nlpeval-check"])
    assert [path.name for path in folder.iterdir()] == ["Copy of mine (2).ipynb"]


@pytest.mark.sampled
@pytest.mark.parametrize("unit", COURSE.units())
def test_a_lesson_prints_what_it_prints_here(folder, unit, monkeypatch):
    lesson = single.lesson(COURSE, unit)
    if lesson.notices and not all(map(corpora.find, corpora.CORPORA)):
        pytest.skip("needs the corpora")
    monkeypatch.setenv("NLPEVAL_DATA", str(folder / "none"))
    printed = run(lesson.notebook, folder)
    lacking = [
        line for name, line in lesson.libraries.items() if not (TOOLS / "colab" / name).exists()
    ]
    said = [f"Installing {line}, which this notebook needs." for line in lacking]
    assert printed.pop("nlpeval-set-up").splitlines() == [*said, READY]
    for cell in lesson.notebook["cells"]:
        here = "".join(output.get("text", "") for output in cell.get("outputs", []))
        assert numbers(printed.get(cell["id"], "")) == numbers(here), cell["source"]


def numbers(text):
    return [round(float(number), 9) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def test_a_library_that_cannot_be_installed_is_named(folder, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    notebook = single.lesson(COURSE, "06-choosing-metrics").notebook
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] == "nlpeval-set-up"]
    assert "not for cells that use vaderSentiment" in run(notebook, folder)["nlpeval-set-up"]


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
