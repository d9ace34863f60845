"""Every lesson as a student meets it: opened untrusted, run, and moved by keyboard alone."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evalcourse.course.lessons import lesson_paths, read_lesson
from evalcourse.lectures.lesson import is_explorer
from jupyterlab import chromium, jupyterlab
from nlpeval import corpora

pytestmark = pytest.mark.xdist_group("lessons-in-jupyterlab")

LESSONS = lesson_paths(Path(__file__).parents[2] / "notebooks")
CONTROLS = "input, select, [role=slider]"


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


def tab_from_its_cell_to(control):
    control.evaluate("control => control.closest('.jp-Cell').focus()")
    for _ in range(15):
        control.page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail("Tab does not reach the control")


def keys_that_move(control):
    # A list is opened first: while it is shut, JupyterLab takes the arrow keys to change cell.
    return control.evaluate(
        """control => {
            if (control.type === "checkbox") return ["Space"];
            if (control.type === "text") return ["1"];
            if (control.type === "number") return ["ArrowUp"];
            if (control.options)
                return ["Space", control.selectedIndex ? "ArrowUp" : "ArrowDown", "Enter"];
            // One step of a threshold may pass no item.
            const room = +control.ariaValueNow < +control.ariaValueMax;
            return Array(3).fill(room ? "ArrowRight" : "ArrowLeft");
        }"""
    )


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
        pytest.skip("needs the corpora; set NLPEVAL_DATA or run nlpeval download")
    lab.run_all()
    problems = notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    assert problems.all_inner_texts() == []
    explorers = notebook.locator(".nlpeval-explorer")
    expect(explorers.locator("svg.nlpeval")).to_have_count(sum(map(is_explorer, outputs)))

    for explorer in explorers.all():
        control = explorer.locator(CONTROLS).first
        before = explorer.locator("svg.nlpeval").inner_html()
        tab_from_its_cell_to(control)
        for key in keys_that_move(control):
            lab.page.keyboard.press(key, delay=50)
        lab.page.wait_for_function(
            "([explorer, before]) => explorer.querySelector('svg.nlpeval').innerHTML !== before",
            arg=[explorer.element_handle(), before],
            timeout=20_000,
        )

    assert notebook.locator(".jupyter-widgets-error-widget, mjx-merror").count() == 0
    assert console_errors == []
