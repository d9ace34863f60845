"""What a Canvas student opens, given that it arrives under the name of their own upload."""

import io
import json
import zipfile

from courses import UNIT
from evalcourse.files import write_zip
from evalcourse.lms.page_as_notebook import as_notebook
from evalcourse.pages.markup import to_html


def test_a_formula_and_a_picture_survive_jupyters_sanitiser():
    formula = to_html(r"$F_1 = \frac{2PR}{P + R} \le \sqrt{x^2}$")
    page = f'<main>{formula}<svg viewBox="0 0 9 9" aria-label="A dot"></svg>&lt;b&gt;</main>'
    (cell,) = json.loads(as_notebook(page.encode()))["cells"]
    shown = cell["outputs"][0]["data"]["text/html"]
    assert "F_1 = (2PR / (P + R)) ≤ √(x^2)" in shown
    assert '<img alt="A dot" src="data:image/svg+xml;base64,' in shown
    assert "&lt;b&gt;" in shown


def test_a_zip_is_answered_with_a_zip_and_anonymous_work_is_returned(office):
    write_zip(office.root / "own.zip", {"hw.ipynb": office.work(5, "Mine.")})
    files = {
        "user_7_1001_50001_hw.zip": (office.root / "own.zip").read_bytes(),
        "anon_Xy3k9_50002_hw.ipynb": office.work(6),
    }
    write_zip(office.root / "in.zip", files)
    office.run("collect", UNIT, "in.zip")
    office.grade()
    assert office.run("feedback", UNIT, "--zip", "back.zip") == 0
    with zipfile.ZipFile(office.root / "back.zip") as returned:
        names = ["anon_Xy3k9_50002_feedback.ipynb", "feedback_1001_50001_feedback.zip"]
        assert returned.namelist() == names
        inner = zipfile.ZipFile(io.BytesIO(returned.read(names[1])))
    assert b"Mine." in inner.read(f"{UNIT}-feedback.html")


def test_a_markers_sheet_that_was_moved_beside_the_master_is_not_handed_out(office):
    office.scratch.hand_in("ann", office.work(5, "Mine."))
    office.grade()
    assert office.run("marking", UNIT, "--out", "sheets") == 0
    (sheet,) = office.root.glob("sheets/*.xlsx")
    sheet.rename(office.root / "source" / UNIT / "data.xlsx")
    assert office.run("handout", UNIT, "--out", "handout.zip") == 2
    assert f"source/{UNIT}/data.xlsx/" in office.said
