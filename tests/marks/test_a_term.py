"""One unit's life after its first grade, through the commands and real formgrader's buttons."""

import os
import re
import shutil
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from jupyterlab import PATIENCE_MS, chromium, jupyterlab
from tiny import FAIR_EDGE, ROUNDS_DOWN, TINY, Tiny, make_tiny

pytestmark = pytest.mark.browser


class Formgrader:
    def __init__(self, lab, course):
        self.lab, self.page, self.course = lab, lab.page, course
        # Its own template asks a public host for MathJax.
        self.page.route(lambda url: not url.startswith(lab.address), lambda route: route.abort())

    def open(self, student):
        self.student = student
        with self.course.course.gradebook() as book:
            submission = book.find_submission_notebook(TINY, TINY, student).id
        self.lab.visit(f"formgrader/submissions/{submission}/")
        expect(self.page.locator("#half-main")).to_have_attribute("placeholder", "2")
        self.page.wait_for_load_state("networkidle")

    @contextmanager
    def saving(self):
        """Waits for the reply, and then for the history, to which only the server is adding."""
        history = self.course.root / "history" / TINY / f"{self.student}.jsonl"
        size, deadline = history.stat().st_size, time.monotonic() + PATIENCE_MS / 1000
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            yield
        while history.stat().st_size == size:
            assert time.monotonic() < deadline, "the save did not reach the history"
            self.page.wait_for_timeout(100)
        with self.course.course.locked():
            pass

    def type(self, field, text):
        with self.saving():
            self.page.locator(f"#{field}").fill(text)
            self.page.locator(f"#{field}").blur()

    def click(self, cell, button):
        # The page scrolls to the field that had the focus, and a click on the way would miss.
        self.page.wait_for_function("!$(':animated').length")
        with self.saving():
            box = self.page.locator(".nbgrader_cell", has=self.page.locator(f"#{cell}"))
            box.get_by_role("button", name=button).click()

    def press(self, page, row, button):
        self.lab.visit(f"formgrader/{page}")
        self.page.locator("tr", has_text=row).locator(f"td.{button} a").click()
        expect(self.page.locator(".modal:visible")).to_contain_text("Successfully")

    def picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{name}.png", full_page=True)


@pytest.fixture
def course(tmp_path):
    """Its server collects no garbage, which would hide a kept copy of a mark most of the time."""
    course = make_tiny(tmp_path / "course")
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write('\nimport gc, sys\nif "jupyterlab" in sys.orig_argv:\n    gc.disable()\n')
    return course


def test_formgrader_keeps_in_step_with_commands_and_backups(course):
    course.collect(ann=course.work())
    course.grade()
    course.mark("ann", 2)
    with chromium() as page, jupyterlab(page, course.root) as lab:
        lab.visit("lab")
        formgrader = Formgrader(lab, course)
        formgrader.open("ann")
        course.adjust("half-main", "ann", 0.5)
        formgrader.open("ann")
        assert page.locator("#half-main").input_value() == "0.5"

        course.adjust("written", "ann", 1)
        formgrader.click("written", "Full credit")  # the mark that formgrader last read
        assert course.outcome("ann").startswith("held: the gradebook went back to an earlier mark")
        course.grade()
        formgrader.open("ann")
        formgrader.click("written", "Full credit")
        assert course.outcome("ann") == 4.5

        course.grade()
        gradebook = course.root / "gradebook.db"
        backup = shutil.copy(gradebook, course.root / "backup.db")
        formgrader.type("written", "1.5")
        os.replace(backup, gradebook)  # no command has run since that mark was typed
        assert "from a backup" in course.outcome("ann")
        course.grade()
        formgrader.open("ann")
        formgrader.click("written", "Resolve")
        assert course.outcome("ann") == 4

        formgrader.type("written", "0.5")
        gradebook.unlink()
        course.grade()
        formgrader.open("ann")
        assert page.locator("#written").input_value() == "0.5"


def test_show_explains_every_step(course, tmp_path, capsys):
    def said(*command):
        capsys.readouterr()
        course.run(*command)
        return re.sub(r"  +", " | ", capsys.readouterr().out)

    def scores():
        return [course.outcome(student) for student in ("ann", "bo", "cy")]

    wrong = course.work(half=ROUNDS_DOWN)
    course.collect(ann=course.work(twice="def twice(n):\n    return n"), bo=wrong, cy=wrong)
    course.grade()
    with chromium() as page, jupyterlab(page, course.root) as lab:
        lab.visit("lab")
        formgrader = Formgrader(lab, course)
        course.mark("ann", 2), course.mark("cy", 2)
        formgrader.open("bo")
        formgrader.type("written", "1.5")
        formgrader.type("written-comment", "Say why.")
        assert course.run("feedback", TINY, "--zip", "pages.zip") == 0
        assert scores() == [5, 4.5, 5]

        course.adjust("half-edge", "bo", 0.5, "The question allows rounding.")
        formgrader.open("bo")
        expect(page.locator("#half-edge")).to_have_value("0.5")
        expect(page.get_by_text("The question allows rounding.")).to_be_visible()

        course.set_cell("half-edge", FAIR_EDGE)
        formgrader.press("manage_assignments", TINY, "assign")
        foretold = said("grade", TINY, "--dry-run")
        assert "bo | 5 of 6 | 5 of 6, held" in foretold and "cy | 5 of 6 | 6 of 6" in foretold
        lab.visit(f"formgrader/manage_submissions/{TINY}")
        expect(page.get_by_text("needs autograding")).to_have_count(3)
        formgrader.press(f"manage_submissions/{TINY}", "cy", "autograde")
        expect(page.locator(".modal:visible")).to_contain_text("from 5 of 6 to 6 of 6")
        course.grade()
        formgrader.open("bo")
        held = page.locator("blockquote", has_text="Held for you")
        expect(held).to_contain_text("its automatic mark moved from 0 to 1")
        expect(held).to_be_visible()
        formgrader.picture("held")
        formgrader.click("half-edge", "Full credit")
        expect(held).to_be_hidden()
        assert scores() == [5, 5.5, 6]

        course.adjust("twice", "everyone", "full", "Doubling was not taught.")
        assert scores() == [6, 5.5, 6]

        course.collect(bo=course.work(half=ROUNDS_DOWN, written="Because it halves."))
        formgrader.open("bo")
        expect(page.get_by_text("This needs grading again")).to_be_visible()
        formgrader.press(f"manage_submissions/{TINY}", "bo", "autograde")
        assert course.outcome("bo") == "held: the answer changed after it was marked by hand"
        formgrader.open("bo")
        formgrader.type("written-comment", "Much clearer.")
        formgrader.click("written", "Resolve")
        assert scores() == [6, 5.5, 6]

    history = said("show", TINY, "bo").partition("history")[2]
    steps = [
        r"the grader \| graded the work \| 3 of 6 so far",
        r"formgrader \| written set to 1.5 \| 4.5 of 6",
        r"formgrader \| written comment: Say why.",
        r"export \| 4.5 of 6 to exported.csv",
        r"with adjust \| half-edge set to 0.5: The question allows rounding. \| 5 of 6",
        r"the work, master or gradebook changed \| 5 of 6, out of date",
        r"the grader \| graded the same work again: half-edge 0 -> 1 \| 5 of 6, held",
        r"formgrader \| half-edge set to 1 \| 5.5 of 6",
        r"for everyone \| twice-main full marks: Doubling was not taught.",
        r"the work, master or gradebook changed \| 5.5 of 6, out of date",
        r"the grader \| graded a new submission: the same automatic marks \| 5.5 of 6, held",
        r"formgrader \| written comment: Much clearer.",
        r"formgrader \| written set to 1.5 \| 5.5 of 6",
    ]
    assert re.search(".*".join(steps), history, re.DOTALL), history

    assert "credited for twice-main" in said("init", tmp_path / "next", "--from", course.root)
    next_year = Tiny(tmp_path / "next", TINY)
    next_year.collect(cy=next_year.work(half=ROUNDS_DOWN, written=""))
    next_year.grade()
    assert (next_year.outcome("cy"), list(next_year.exported())) == (4, ["cy"])
