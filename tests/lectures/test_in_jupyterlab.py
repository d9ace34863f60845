"""Every lesson as a student meets it: opened untrusted, run, and moved by keyboard alone."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from evalcourse.course.lessons import lesson_paths, read_lesson
from evalcourse.lectures.lesson import is_explorer
from jupyterlab import chromium, jupyterlab, move_by_keyboard
from nlpeval import corpora
from sites import brightness

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("lessons-in-jupyterlab")]

LESSONS = lesson_paths(Path(__file__).parents[2] / "notebooks")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    for path in LESSONS:
        shutil.copy(path, root)
    with chromium() as page, jupyterlab(page, root) as running:
        running.visit("lab")
        page.locator(".jp-Launcher").wait_for()
        yield running


@pytest.fixture
def console_errors(lab):
    errors = []

    def note(message):
        if message.type == "error":
            errors.append(f"{message.text} at {message.location['url']}")

    lab.page.on("console", note)
    yield errors
    lab.page.remove_listener("console", note)
    lab.close_notebook()


@pytest.mark.sampled
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_shows_stills_then_runs_and_answers_the_keyboard(lab, console_errors, path):
    cells = read_lesson(path).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    lab.open(path.name)
    notebook = lab.page.locator(".jp-NotebookPanel:visible")

    stills = notebook.locator(".jp-OutputArea img[src^='data:image/svg']")
    expect(stills).to_have_count(str(outputs).count("<img "), timeout=30_000)
    assert stills.evaluate_all("all => all.every(image => image.naturalWidth && image.alt)")
    assert not lab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(0).trusted")

    needs_corpora = any("needs-corpora" in cell.metadata.get("tags", []) for cell in cells)
    if needs_corpora and not all(map(corpora.find, corpora.CORPORA)):
        pytest.skip("needs the corpora; set NLPEVAL_DATA or run `nlpeval download`")
    lab.run_all()
    problems = notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    assert problems.all_inner_texts() == []
    explorers = notebook.locator(".nlpeval-explorer")
    expect(explorers.locator("svg.nlpeval")).to_have_count(sum(map(is_explorer, outputs)))

    move_by_keyboard(explorers)
    assert notebook.locator(".jupyter-widgets-error-widget, mjx-merror").count() == 0
    assert console_errors == []


def small_lesson(lab, name):
    """Two explorers of the course, with a quiz below them that Tab could stray to."""
    lesson = new_notebook(metadata=read_lesson(LESSONS[0]).metadata)
    lesson.cells = [
        new_code_cell("from nlpeval.pictures.records import *\nrecords_explorer()"),
        new_code_cell("from nlpeval.pictures.roles import *\nroles_explorer()"),
        new_markdown_cell("<details><summary>A</summary>No.</details>"),
    ]
    nbformat.write(lesson, lab.root / name)
    lab.open(name)
    return lab.page.locator(".jp-NotebookPanel:visible")


def test_the_keys_that_the_lessons_name_reach_a_control_and_show_its_picture(lab, console_errors):
    advice = [cell.source for path in LESSONS for cell in read_lesson(path).cells]
    assert all("Ctrl+Enter" in text for text in advice if re.search(r"\bTab\b", text))
    notebook = small_lesson(lab, "keys.ipynb")
    notebook.locator(".cm-content").first.click()
    lab.page.keyboard.press("Control+Enter")
    first = notebook.locator(".nlpeval-explorer input").first
    first.wait_for()
    # Leave only the controls above the window's edge.
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    first.evaluate(
        """control => {
            const cell = control.closest(".jp-Cell"), box = control.getBoundingClientRect();
            cell.style.marginTop = `${innerHeight - box.bottom - 60}px`;
        }"""
    )
    picture = notebook.locator("svg.nlpeval").first
    expect(picture).not_to_be_in_viewport(ratio=0.5)
    for _ in range(3):  # the cell's editor and its output come first
        if not first.evaluate("control => control === document.activeElement"):
            lab.page.keyboard.press("Tab")
    expect(first).to_be_focused()
    expect(picture).to_be_in_viewport(ratio=0.99)


def test_tick_boxes_stand_apart_and_pictures_outlive_the_kernel(lab, console_errors):
    notebook = small_lesson(lab, "reopened.ipynb")
    lab.run_all()
    expect(notebook.locator("svg.nlpeval")).to_have_count(2)
    expect(notebook.locator(".jp-OutputArea img:visible")).to_have_count(0)
    first, second = notebook.locator(".widget-checkbox label.widget-label-basic").all()[:2]
    before, after = first.bounding_box(), second.bounding_box()
    assert after["x"] - before["x"] - before["width"] >= 16

    lab.command("docmanager:save")
    lab.close_notebook()
    lab.open("reopened.ipynb")

    error = notebook.get_by_text("model not found").first
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    expect(notebook.locator(".jp-OutputArea img:visible")).to_have_count(2)


def test_a_still_picture_follows_the_theme(lab, console_errors):
    lab.open(LESSONS[0].name)
    still = lab.page.locator(".jp-NotebookPanel:visible .jp-OutputArea img").first
    for theme, is_dark in [("Dark", True), ("Light", False)]:
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        lab.page.locator(f"body[data-jp-theme-name$={theme}]").wait_for(state="attached")
        lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
        assert (brightness(still) < 100) == is_dark
