"""The site with JupyterLite, served from a sub-folder on loopback, with a local Pyodide."""

import json
import os
import re
import shutil
import zipfile
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from courses import OTHER_UNIT, ROOT, UNIT, Scratch
from evalcourse.course.lessons import read_lesson
from jupyterlab import PATIENCE_MS, Lab, chromium
from singles import answered, secrets_in, secrets_of
from sites import TOOLS, served

pytestmark = [
    pytest.mark.browser,
    pytest.mark.xdist_group("jupyterlite"),
    pytest.mark.skipif(not (TOOLS / "pyodide").is_dir(), reason="run `make tools`"),
]

START_MS = 600_000  # Python is slow to start in a browser on a busy machine
WRONG = "def f1(precision, recall):\n    return (precision + recall) / 2"
RIGHT = "def f1(precision, recall):\n    return 2 * precision * recall / (precision + recall or 1)"
NAME = f"{OTHER_UNIT}.ipynb"
COPY = f"{OTHER_UNIT} (other version 1).ipynb"


@pytest.fixture(scope="module")
def course(pristine, tmp_path_factory):
    course = Scratch(pristine.copy(tmp_path_factory.mktemp("lite") / "course").root, OTHER_UNIT)
    # To be quick to build, a lesson ends at its first explorer and a library that it uses later.
    for unit in (UNIT, OTHER_UNIT):
        short = read_lesson(course.course.lesson_path(unit))
        end = next(n for n, cell in enumerate(short.cells) if "_explorer(" in cell.source)
        short.cells[end + 1 :] = [new_code_cell("def later():\n    import sklearn")]
        nbformat.write(short, course.course.lesson_path(unit))
    options = ["--lab", "--assignments", "3", "--pyodide", TOOLS / "pyodide"]
    assert course.run("lectures", "--out", "www/course", *options) == 0
    site, without = course.root / "www/course", shutil.ignore_patterns("pyodide")
    shutil.copytree(site, site.with_name("no-python"), ignore=without, copy_function=os.link)
    return course


@pytest.fixture(scope="module")
def host(course):
    with served(course.root / "www") as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


@pytest.fixture
def page(browser, host):
    """With empty storage. A request to another host is stopped, and fails the test."""
    context, strays = browser.new_context(viewport={"width": 1280, "height": 1400}), []
    context.set_default_timeout(PATIENCE_MS)
    elsewhere = re.compile(rf"^https?://(?!{re.escape(urlsplit(host).netloc)}/)")
    context.route(elsewhere, lambda route: (strays.append(route.request.url), route.abort()))
    yield context.new_page()
    context.close()
    assert strays == []


@pytest.fixture
def lab(page, host):
    return Lab(page, f"{host}/course", token="", root=None)


@pytest.fixture
def editor(page, host):
    """The assignment, on a site whose Python cannot be fetched. That is much quicker to open."""
    editor = Lab(page, f"{host}/no-python", token="", root=None)
    follow(editor, OTHER_UNIT, "Do the assignment")
    return editor


def follow(lab, unit, words):
    lab.page.goto(f"{lab.address}/{unit}.html")
    expect(lab.page.locator("article")).to_contain_text("kept in this browser only")
    lab.page.get_by_role("link", name=words).click()
    expect(lab.page.locator(".jp-Notebook")).to_contain_text("kept in this browser only")
    if not lab.address.endswith("no-python"):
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
    """As the note above that cell says, which must leave it folded."""
    lab.command("notebook:clear-all-cell-outputs")  # or an earlier sitting's "Ready" would do
    cell(lab, "nlpeval-reminder").locator("blockquote").click()
    for _ in range(2):
        lab.page.keyboard.press("Shift+Enter")
    folded = lab.page.locator(".jp-Cell", has=lab.page.locator(".jp-InputPlaceholder"))
    expect(folded).to_contain_text("Ready", timeout=START_MS)
    return folded


def stored(lab, name=NAME):
    read = """name => jupyterapp.serviceManager.contents.get(name, { content: true })
        .then(file => JSON.stringify(file.content), () => "")"""
    return lab.page.evaluate(read, name)


def wait_until_saved(lab, text, name=NAME):
    for _ in range(300):
        if text in stored(lab, name):
            return
        lab.page.wait_for_timeout(200)
    pytest.fail("the notebook was not saved by itself")


def download(lab):
    lab.page.get_by_role("menuitem", name="File", exact=True).click()
    with lab.page.expect_download() as arriving:
        lab.page.get_by_role("menuitem", name="Download").click()
    return arriving.value.path().read_bytes()


def test_a_student_goes_from_the_site_to_a_mark_and_loses_nothing_on_the_way(lab, course):
    follow(lab, OTHER_UNIT, "Do the assignment")
    set_up(lab)
    run(lab, "setup")
    run(lab, "f1", WRONG)
    expect(run(lab, "f1-main")).to_contain_text("arithmetic mean")
    run(lab, "f1", RIGHT)
    expect(run(lab, "f1-main")).to_contain_text("✓ f1")

    # Stop cannot end a loop, says so, and offers what can.
    endless = run(lab, "idiom_means", "while True: print(1)")
    expect(endless).to_contain_text("The rest of this cell's output is not shown")
    wait_until_saved(lab, "while True: print(1)")
    lab.page.locator("[data-command='notebook:interrupt-kernel']:visible").click()
    lab.page.get_by_role("alert").get_by_role("button", name="Restart Python").click()
    expect(lab.page.locator(".course-notices p")).to_have_count(0)
    lab.page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'",
        timeout=START_MS,
    )

    # The last cell stops that loop with no second process, and passes over a newer backup.
    set_up(lab)
    run(lab, "setup")
    lab.command("docmanager:save")
    backup = answered(json.loads(stored(lab)), course.solutions)
    upload(lab, "backup.ipynb", backup)
    report = run(lab, "nlpeval-check")
    expect(report).to_contain_text("give 3 of 18 points")
    expect(report).to_contain_text(f"Checking {NAME} as")
    expect(report).to_contain_text("10 seconds")
    run(lab, "idiom_means", 'def idiom_means():\n    return {"mean": 0.6, "f1": 0.53}')
    expect(run(lab, "idiom_means-main")).to_contain_text("✓ idiom_means")

    lab.page.context.set_offline(True)
    course.hand_in("ada", download(lab))
    assert course.run("grade", "3") == 0  # so nothing is held: the notice is not taken for prose
    earned = {name: score for name, score in course.scores("ada").items() if score}
    assert earned == {"idiom_means-main": 2, "f1-main": 2, "f1-edge": 1}


def upload(lab, name, notebook):
    save = "([name, file]) => jupyterapp.serviceManager.contents.save(name, file)"
    lab.page.evaluate(save, [name, {"format": "json", "content": notebook}])


def test_typing_in_two_tabs_loses_nothing(editor):
    first, second = editor, Lab(editor.page.context.new_page(), editor.address, "", None)
    follow(second, OTHER_UNIT, "Do the assignment")

    # An answer reaches the other tab, where the student goes on with the cursor where it was.
    type_in(first, "idiom_means", "# in the")
    type_in(second, "f1", RIGHT)
    wait_until_saved(second, "recall or 1")
    first.page.keyboard.type(" first tab ", delay=30)
    wait_until_saved(first, "# in the first tab ")
    assert "recall or 1" in stored(first) and not stored(first, COPY)
    expect(cell(first, "f1")).to_contain_text("recall or 1")
    expect(cell(second, "idiom_means")).to_contain_text("# in the first tab")

    # So do a pasted picture and a new cell.
    second.page.evaluate(
        """() => {
            const { cells } = jupyterapp.shell.currentWidget.model;
            const written = [...cells].find(cell => cell.id === "written");
            written.attachments.set("sketch.png", { "image/png": "c2tldGNo" });
            written.sharedModel.setSource("![sketch](attachment:sketch.png)");
        }"""
    )
    first.page.wait_for_function(
        "jupyterapp.shell.currentWidget.model.toString().includes('c2tldGNo')"
    )
    second.command("notebook:insert-cell-below")
    second.page.keyboard.press("Enter")
    second.page.keyboard.insert_text("# a cell of my own")
    expect(cell(first, "idiom_means").locator("..")).to_contain_text("# a cell of my own")

    # Both change one cell before either can save.
    hold = "new Promise(held => navigator.locks.request('course files', () => (held(), go)))"
    first.page.evaluate(f"go = new Promise(resolve => window.release = resolve); {hold}")
    type_in(first, "f1", "# one way")
    type_in(second, "f1", "# another way")
    first.page.evaluate("release()")
    for tab in (first, second):
        expect(tab.page.locator(".course-notices")).to_contain_text(COPY)
        assert tab.page.locator(".jp-Dialog").count() == 0
    for tab in (first, second):
        tab.command("docmanager:save")
    kept = [stored(first), stored(first, COPY)]
    assert {"# one way" in each for each in kept} == {True, False}
    assert all(("# one way" in each) != ("# another way" in each) for each in kept)
    assert all("# in the first tab" in each and "# a cell of my own" in each for each in kept)
    first.page.get_by_role("button", name="Open it").click()
    first.page.wait_for_function(
        "n => jupyterapp.shell.currentWidget.context?.path === n", arg=COPY
    )


def test_a_slow_save_neither_asks_nor_puts_off_the_next(editor):
    editor.page.evaluate(
        """() => {
            const contents = jupyterapp.serviceManager.contents, save = contents.save;
            contents.save = async (...given) => {
                contents.save = save;
                const saved = await save(...given);
                await new Promise(resolve => (window.finish = resolve));
                return saved;
            };
        }"""
    )
    type_in(editor, "f1", WRONG)
    editor.page.wait_for_function("Boolean(window.finish)")
    type_in(editor, "f1", RIGHT)
    # JupyterLab would wait ten times as long as that save seems to take.
    editor.page.evaluate("now = Date.now() + 600_000; Date.prototype.getTime = () => now; 0")
    editor.page.evaluate("finish()")
    wait_until_saved(editor, "recall or 1")
    assert editor.page.locator(".jp-Dialog, .course-notices :text('Two versions')").count() == 0

    type_in(editor, "f1", "# typed just before a download")
    assert b"just before a download" in download(editor)


def test_a_file_that_takes_anothers_name_does_not_replace_it(editor):
    blank = json.loads(stored(editor))
    type_in(editor, "f1", RIGHT)
    wait_until_saved(editor, "recall or 1")
    upload(editor, "older.ipynb", answered(blank, {"f1": WRONG}))
    rename = "name => jupyterapp.serviceManager.contents.rename('older.ipynb', name)"
    editor.page.evaluate(rename, NAME)
    expect(cell(editor, "f1")).to_contain_text("recall) / 2")
    upload(editor, NAME, blank)
    assert "recall or 1" in stored(editor, COPY)
    assert "recall) / 2" in stored(editor, COPY.replace("1)", "2)"))


def test_work_that_an_earlier_release_stored_opens_in_place_of_the_sites_version(page, host):
    with zipfile.ZipFile(ROOT / "tests/promises/91f8eac/assignments.zip") as release:
        notebook = json.loads(release.read(f"{UNIT}/single.ipynb"))
    notebook["cells"][0]["source"] = "Your work is kept in this browser only. Begun last term."
    page.goto(f"{host}/no-python/index.html")
    page.evaluate(
        """([name, content]) => new Promise(done => {
            const opening = indexedDB.open("JupyterLite Storage - /no-python/lab/");
            opening.onupgradeneeded = () => opening.result.createObjectStore("files").put({
                name, path: name, content, type: "notebook", format: "json", writable: true,
                mimetype: "application/json", created: "2020-01-01T00:00:00.000Z",
                last_modified: "2020-01-01T00:00:00.000Z",
            }, name);
            opening.onsuccess = () => done(opening.result.close());
        })""",
        [NAME, notebook],
    )
    editor = Lab(page, f"{host}/no-python", token="", root=None)
    follow(editor, OTHER_UNIT, "Do the assignment")
    expect(page.locator(".jp-Notebook")).to_contain_text("Begun last term.")
    type_in(editor, "accuracy", "# this term")
    wait_until_saved(editor, "# this term")
    assert "Begun last term." in stored(editor) and not stored(editor, COPY)


def test_a_student_finds_the_way_on_a_tablet_and_is_told_that_python_is_missing(page, host):
    page.set_viewport_size({"width": 820, "height": 1100})
    hurried = "(act, ms, ...rest) => wait(act, ms === 30000 ? 1 : ms, ...rest)"
    page.add_init_script(f"const wait = setTimeout; setTimeout = {hurried}")
    editor = Lab(page, f"{host}/no-python", token="", root=None)
    follow(editor, OTHER_UNIT, "Do the assignment")
    expect(page.locator("#filebrowser")).to_be_hidden()
    expect(page.locator(".course-notices")).to_contain_text("Python has not started")

    cell(editor, "written").dblclick()
    page.keyboard.press("Enter")
    page.keyboard.type("a bad idea")
    wait_until_saved(editor, "a bad idea")
    editor.command("docmanager:save")
    page.go_back()
    page.wait_for_url(f"**/{OTHER_UNIT}.html")

    follow(editor, UNIT, "Run this lesson")
    page.reload()
    expect(page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=".ipynb")).to_have_text(
        [f"{UNIT}-lesson.ipynb"]
    )
    expect(page.locator("#filebrowser")).to_be_hidden()
    editor.command("filebrowser:toggle-main")
    name = page.locator(".jp-DirListing-itemText", has_text=UNIT)
    expect(name).to_be_visible()
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Course site").click()
    page.wait_for_url("**/no-python/index.html")


def test_a_lesson_runs_and_says_which_library_it_could_not_get(lab):
    follow(lab, UNIT, "Run this lesson")
    # The tests' Pyodide has no compiled library.
    expect(set_up(lab)).to_contain_text("Ready, but not for cells that use numpy or scikit-learn")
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
