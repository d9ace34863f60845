"""The site with JupyterLite, served from a sub-folder on loopback, with a local Pyodide."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distributions
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

from courses import OTHER_UNIT, ROOT, UNIT, Scratch
from evalcourse.authoring.single import lesson
from evalcourse.course.folder import Course
from evalcourse.course.lessons import read_lesson
from evalcourse.lectures import wheels
from jupyterlab import Lab, chromium
from singles import secrets_in, secrets_of
from sites import TOOLS

pytestmark = [
    pytest.mark.browser,
    pytest.mark.xdist_group("jupyterlite"),
    pytest.mark.skipif(not (TOOLS / "pyodide").is_dir(), reason="run `make tools`"),
]

START_MS = 600_000  # Python is slow to start in a browser on a busy machine
WRONG = "def f1(precision, recall):\n    return (precision + recall) / 2"
RIGHT = "def f1(precision, recall):\n    return 2 * precision * recall / (precision + recall or 1)"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def build(course):
    options = ["--lab", "--assignments", "3", "--pyodide", TOOLS / "pyodide"]
    assert course.run("lectures", "--out", "www/course", *options) == 0


@pytest.fixture(scope="module")
def course(pristine, tmp_path_factory):
    course = Scratch(pristine.copy(tmp_path_factory.mktemp("lite") / "course").root, OTHER_UNIT)
    # To be quick to build, a lesson ends at its first explorer and a library that it uses later.
    for unit in (UNIT, OTHER_UNIT):
        short = read_lesson(course.course.lesson_path(unit))
        end = next(n for n, cell in enumerate(short.cells) if "_explorer(" in cell.source)
        short.cells[end + 1 :] = [new_code_cell("def later():\n    import sklearn")]
        nbformat.write(short, course.course.lesson_path(unit))
    build(course)
    return course


@pytest.fixture(scope="module")
def address(course):
    handler = partial(Quiet, directory=course.root / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course"
        server.shutdown()


@pytest.fixture
def lab(address):
    """A new browser. A request to another host is stopped, and fails the test."""
    with chromium(height=1400) as page:
        strays = []

        def refuse(route):
            strays.append(route.request.url)
            route.abort()

        page.context.route(
            re.compile(rf"^https?://(?!{re.escape(urlsplit(address).netloc)}/)"), refuse
        )
        yield Lab(page, address, token="", root=None)
    assert strays == []


def follow(lab, unit, words):
    lab.page.goto(f"{lab.address}/{unit}.html")
    expect(lab.page.locator("article")).to_contain_text("kept in this browser only")
    lab.page.get_by_role("link", name=words).click()
    expect(lab.page.locator(".jp-Notebook")).to_contain_text("kept in this browser only")
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session?.kernel")


def cell(lab, name):
    """Scroll to the cell with this id, as a notebook draws only those in view."""
    lab.page.evaluate(
        """async name => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === name);
            await notebook.scrollToItem(notebook.activeCellIndex, "center");
        }""",
        name,
    )
    return lab.page.locator(".jp-NotebookPanel:visible .jp-Cell.jp-mod-active")


def type_in(lab, name, typed):
    cell(lab, name).locator(".cm-content").click()
    lab.page.keyboard.press("ControlOrMeta+a")
    lab.page.keyboard.insert_text(typed)


def run(lab, name, typed=None):
    target = cell(lab, name)
    if typed:
        type_in(lab, name, typed)
    else:
        target.focus()
    lab.page.keyboard.press("Control+Enter")
    return target


def set_up(lab):
    lab.command("notebook:clear-all-cell-outputs")  # or an earlier sitting's "Ready" would do
    expect(run(lab, "nlpeval-set-up")).to_contain_text("Ready.", timeout=START_MS)
    run(lab, "setup")


def wait_until_saved(lab, text):
    stored = """async name => JSON.stringify(
        await jupyterapp.serviceManager.contents.get(name, { content: true }))"""
    for _ in range(120):
        if text in lab.page.evaluate(stored, f"{OTHER_UNIT}.ipynb"):
            return
        lab.page.wait_for_timeout(500)
    pytest.fail("the notebook was not saved by itself")


def download(lab):
    lab.page.get_by_role("menuitem", name="File", exact=True).click()
    with lab.page.expect_download() as arriving:
        lab.page.get_by_role("menuitem", name="Download").click()
    return arriving.value.path().read_bytes()


def test_a_student_goes_from_the_site_to_a_mark_and_loses_nothing_on_the_way(lab, course, tmp_path):
    follow(lab, OTHER_UNIT, "Do the assignment")
    set_up(lab)
    run(lab, "f1", WRONG)
    expect(run(lab, "f1-main")).to_contain_text("arithmetic mean")
    run(lab, "f1", RIGHT)
    expect(run(lab, "f1-main")).to_contain_text("✓ f1")

    # An endless loop, then no saving: the student leaves, and the site is rebuilt meanwhile.
    endless = run(lab, "idiom_means", "while True: print(1)")
    expect(endless).to_contain_text("The rest of this cell's output is not shown")
    wait_until_saved(lab, "while True: print(1)")
    lab.page.on("dialog", lambda dialog: dialog.accept())
    lab.page.goto("about:blank")
    course.edit_master(lambda master: master["cells"][0]["source"].append("\nRevised."))
    build(course)
    follow(lab, OTHER_UNIT, "Do the assignment")
    expect(cell(lab, "f1")).to_contain_text("or 1)")

    # The check before handing in stops the loop, with no second process to run it in.
    set_up(lab)
    report = run(lab, "nlpeval-check")
    expect(report).to_contain_text("✓ f1")
    expect(report).to_contain_text("10 seconds")

    # The way out of a loop that the notebook names.
    run(lab, "idiom_means")
    lab.page.get_by_role("menuitem", name="Kernel", exact=True).click()
    lab.page.get_by_role("menuitem", name="Restart Kernel…").click()
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    lab.page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel.status !== 'busy'"
    )
    set_up(lab)
    run(lab, "idiom_means", 'def idiom_means():\n    return {"mean": 0.6, "f1": 0.53}')
    expect(run(lab, "idiom_means-main")).to_contain_text("✓ idiom_means")

    course.hand_in("ada", download(lab))
    assert course.run("grade", "3") == 0  # so nothing is held: the notice is not taken for prose
    earned = {name: score for name, score in course.scores("ada").items() if score}
    assert earned == {"idiom_means-main": 2, "f1-main": 2, "f1-edge": 1}


def slow_down_storage(lab):
    """Each write now ends after the next autosave is due."""
    lab.page.evaluate(
        """() => {
            const contents = jupyterapp.serviceManager.contents;
            const save = contents.save.bind(contents);
            contents.save = async (...given) => {
                const saved = await save(...given);
                await new Promise(resolve => setTimeout(resolve, 3000));
                return saved;
            };
        }"""
    )


def test_a_slow_save_is_not_taken_for_a_change_by_someone_else(lab):
    follow(lab, OTHER_UNIT, "Do the assignment")
    slow_down_storage(lab)
    lab.page.wait_for_timeout(1000)  # JupyterLab overlooks writes that are half a second apart
    type_in(lab, "f1", WRONG)
    lab.page.keyboard.press("ControlOrMeta+s")
    wait_until_saved(lab, "recall) / 2")
    lab.page.keyboard.press("ControlOrMeta+s")
    lab.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    assert lab.page.locator(".jp-Dialog").count() == 0

    # A download that waits for its turn has what was typed during the save before it.
    type_in(lab, "f1", RIGHT)
    assert b"recall or 1" in download(lab)


def test_work_saved_in_another_tab_is_not_overwritten_unasked(lab):
    follow(lab, OTHER_UNIT, "Do the assignment")
    type_in(lab, "f1", WRONG)
    wait_until_saved(lab, "recall) / 2")
    other = Lab(lab.page.context.new_page(), lab.address, token="", root=None)
    follow(other, OTHER_UNIT, "Do the assignment")
    type_in(other, "f1", RIGHT)
    wait_until_saved(other, "recall or 1")
    other.page.close()
    lab.page.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = true")
    expect(lab.page.locator(".jp-Dialog")).to_contain_text("File Changed")
    wait_until_saved(lab, "recall or 1")


def test_a_lesson_runs_and_says_which_library_it_could_not_get(lab):
    follow(lab, UNIT, "Run this lesson")
    # The tests' Pyodide has no compiled library.
    said = run(lab, "nlpeval-set-up")
    expect(said).to_contain_text("Ready, but not for cells that use scikit-learn", timeout=START_MS)
    lab.run_all()
    tick = lab.page.get_by_role("checkbox", name="cat 7").first
    lab.page.evaluate(
        """() => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const draws = cell => cell.model.sharedModel.source.startsWith("cats_explorer");
            return notebook.scrollToItem(notebook.widgets.findIndex(draws), "center");
        }"""
    )
    picture = lab.page.locator(".nlpeval-explorer svg").first
    expect(picture).to_have_attribute("aria-label", re.compile("TP 3, FP 1"))
    tick.click()
    expect(picture).to_have_attribute("aria-label", re.compile("TP 4, FP 1"))


def test_only_the_chosen_assignment_is_published_and_nothing_secret(course):
    site = course.root / "www/course"
    assert {path.name for path in site.rglob("*.ipynb") if "files" in path.parts} == {
        f"{UNIT}-lesson.ipynb",
        f"{OTHER_UNIT}-lesson.ipynb",
        f"{OTHER_UNIT}.ipynb",
    }
    assert "Do the assignment" not in (site / f"{UNIT}.html").read_text(encoding="utf-8")
    secrets = secrets_of(course.course, OTHER_UNIT)
    for path in [*site.glob("*.*"), *site.glob("slides/*"), *site.glob("lab/files/*")]:
        assert secrets_in(path.read_text(encoding="utf-8", errors="replace"), secrets) == []


def test_each_library_is_in_the_site_or_listed_in_pyodides_own_distribution(tmp_path):
    lock = json.loads((TOOLS / "pyodide/whole-lock.json").read_bytes())["packages"]
    whole = Course.at(ROOT)
    needed = {line for unit in whole.units() for line in lesson(whole, unit).libraries.values()}
    wheels.write(needed, tmp_path)
    ours = list(distributions(path=[str(wheel) for wheel in tmp_path.iterdir()]))
    versions = {canonicalize_name(each.name): {each.version} for each in ours}
    for name, entry in lock.items():
        versions.setdefault(canonicalize_name(name), set()).add(entry["version"])
    versions["widgetsnbextension"] = {"4.0.999"}  # the kernel has a stand-in
    for line in [*needed, *(line for each in ours for line in each.requires or [])]:
        wanted = Requirement(line)
        if not wanted.marker or wanted.marker.evaluate({"sys_platform": "emscripten", "extra": ""}):
            assert any(wanted.specifier.filter(versions[canonicalize_name(wanted.name)])), line


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--assignments", "3"], "need --lab"),
        (["--lab", "--assignments", "77"], "There is no unit '77'"),
        (["--lab", "--pyodide", "source"], "not Pyodide's full distribution"),
        (["--lab", "--pyodide", "course.toml"], "neither a folder nor a tar archive"),
        (["--lab", "--pyodide", "absent"], "absent: No such file"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_built(course, capsys, options, cause):
    assert course.run("lectures", "--out", "refused", *options) == 2
    assert cause in capsys.readouterr().err
    assert not (course.root / "refused").exists()
