"""Formgrader's Generate button, and then the student's last cell, in real JupyterLab."""

import shutil

import pytest
from playwright.sync_api import expect

from courses import OTHER_UNIT, Scratch
from evalcourse.simulation.damage import code_cell, saved
from jupyterlab import chromium, jupyterlab

pytestmark = pytest.mark.browser


def test_generate_releases_a_new_key_and_a_notebook_finds_its_own(scratch, tmp_path):
    course, key = Scratch(scratch.root, OTHER_UNIT), f"{OTHER_UNIT}.checks.json"
    released, student = course.course.folder("release", OTHER_UNIT), course.root / "student"
    student.mkdir()
    last_years = (released / key).read_text("utf-8").replace('"03-f1"', '"last-year"', 1)
    (student / "last-year.checks.json").write_text(last_years, encoding="utf-8")
    notebook = course.renumber().notebook()
    notebook["cells"].insert(-1, code_cell("%time pass\nf1 = f1(0.5, 0.25)"))
    (student / "mine.ipynb").write_bytes(saved(notebook))
    with chromium() as page, jupyterlab(page, course.root) as lab:
        # Formgrader's own template asks a public host for MathJax.
        page.route(lambda url: not url.startswith(lab.address), lambda route: route.abort())
        lab.visit("lab")
        lab.visit("formgrader/manage_assignments")
        page.locator("tr", has_text=OTHER_UNIT).locator("td.assign a").click()
        expect(page.locator(".modal:visible")).to_contain_text("Successfully created")
        shutil.copy(released / key, student)

        lab.open("student/mine.ipynb")
        lab.run_all()
        last = page.locator(".jp-OutputArea-output:visible").last
        expect(last).to_contain_text("7 of 7 exercises")
        expect(last).to_contain_text("✓ idiom_means: right")
        expect(last).to_contain_text("f1 is no longer a function. The line `f1 = f1(0.5, 0.25)`")
