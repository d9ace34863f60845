"""A slip that no catalogue holds, typed into a handout in real JupyterLab."""

import zipfile

import pytest
from playwright.sync_api import expect

from courses import OTHER_UNIT, Scratch
from jupyterlab import chromium, jupyterlab

# The editor indents after a colon, and keeps the indentation on later lines.
SLIP = """def f1_from_counts(counts):
hits = 2 * counts["tp"]
mistakes = counts["fp"] - counts["fn"]
return hits / (hits + mistakes) if hits else 0.0"""


@pytest.mark.browser
def test_the_check_names_the_line(pristine, tmp_path):
    Scratch(pristine.root, OTHER_UNIT).run("handout", "3", "--out", tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as handout:
        handout.extractall(tmp_path)
    with chromium() as page, jupyterlab(page, tmp_path / OTHER_UNIT) as lab:
        lab.open(f"{OTHER_UNIT}.ipynb")
        cell = page.locator(".jp-CodeCell:visible", has_text="def f1_from_counts(").first
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(SLIP)
        lab.run_all()
        said = page.locator(".jp-OutputArea-output", has_text="✗ f1_from_counts: not yet").first
        expect(said).to_contain_text('Line 3, `mistakes = counts["fp"] - counts["fn"]`')
        expect(said).to_contain_text("look at the operator `-`")
        expect(said).not_to_contain_text("+")
        said.scroll_into_view_if_needed()
        page.screenshot(path=tmp_path / "slip.png")
