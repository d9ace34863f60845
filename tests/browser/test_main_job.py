"""A student's and a grader's work, in real JupyterLab."""

import csv
import zipfile

import pytest
from playwright.sync_api import expect

from courses import OTHER_UNIT, Scratch, place_of
from evalcourse.grading.doubts import REFUSED
from evalcourse.simulation import oddities
from jupyterlab import chromium, jupyterlab

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("main-job")]

MEAN = "def f1(precision, recall):\nreturn (precision + recall) / 2"
# A slip that no catalogue holds.
SLIP = """def f1_from_counts(counts):
hits = 2 * counts["tp"]
mistakes = counts["fp"] - counts["fn"]
return hits / (hits + mistakes) if hits else 0.0"""
FROM_COUNTS = """def f1_from_counts(counts):
hits = 2 * counts["tp"]
return hits / (hits + counts["fp"] + counts["fn"]) if hits else 0.0"""


def type_answer(page, name, code):
    """The editor indents after the colon, as it does for a student."""
    cell = page.locator(".jp-CodeCell:visible", has_text=f"def {name}(").first
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(code)


def test_from_handout_to_grade_and_feedback(scratch, tmp_path):
    course = Scratch(scratch.root, OTHER_UNIT)
    course.run("handout", "3", "--out", tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as handout:
        handout.extractall(tmp_path)
    folder, name = tmp_path / OTHER_UNIT, f"{OTHER_UNIT}.ipynb"
    with chromium() as page, jupyterlab(page, folder) as lab:
        lab.open("lesson.ipynb")
        lab.run_all()
        explorer = page.locator(".nlpeval-explorer", has=page.get_by_role("slider")).first
        numbers = explorer.locator("svg.nlpeval").text_content()
        explorer.get_by_role("slider").first.press("ArrowRight")
        expect(explorer.locator("svg.nlpeval")).not_to_have_text(numbers)

        lab.open(name)
        lab.run_all()
        outputs = page.locator(".jp-OutputArea-output:visible")
        expect(outputs.last).to_contain_text("0 of 7 exercises")
        type_answer(page, "f1_from_counts", SLIP)
        lab.run_all()
        said = outputs.filter(has_text="✗ f1_from_counts: not yet").first
        expect(said).to_contain_text('Line 3, `mistakes = counts["fp"] - counts["fn"]`')
        expect(said).to_contain_text("look at the operator `-`")
        expect(said).not_to_contain_text("+")
        type_answer(page, "f1", MEAN)
        type_answer(page, "f1_from_counts", FROM_COUNTS)
        lab.run_all()
        expect(outputs.last).to_contain_text("1 of 7 exercises")
        expect(outputs.filter(has_text="✗ f1: not yet").first).to_contain_text(
            "0.5 is the arithmetic mean"
        )
        lab.command("docmanager:save")

    course.hand_in("student", (folder / name).read_bytes())
    plain = course.copy(tmp_path / "plain")
    (plain.root / "nbgrader_config.py").write_text("")
    for each in (course, plain):
        each.shell("nbgrader", "autograde", OTHER_UNIT)
        earned = {test: score for test, score in each.scores("student").items() if score}
        assert earned == {"f1_from_counts-main": 2, "f1_from_counts-edge": 1}
    course.shell("nbgrader", "generate_feedback", OTHER_UNIT)
    assert "0.5 is the arithmetic mean" in course.feedback("student")


def test_a_held_submission_with_a_picture_is_cleared_in_formgrader(scratch):
    notebook = scratch.notebook(written="See my sketch.")
    oddities.paste_a_picture(notebook, None)
    notebook["cells"][place_of(notebook, "accuracy")]["source"] = (
        "def accuracy(gold, predicted):\n    return float(open('on my laptop.txt').read())"
    )
    scratch.hand_in("ada", notebook)
    assert scratch.run("grade", "1", "--jobs", 1) == 1
    scratch.mark("ada", 2)
    assert scratch.exported()["ada"]["status"] == "awaiting-manual-grading"
    with scratch.course.gradebook() as book:
        submission = book.find_submission_notebook(scratch.unit, scratch.unit, "ada").id
    with chromium() as page, jupyterlab(page, scratch.root) as lab:
        page.route(lambda url: not url.startswith(lab.address), lambda route: route.abort())
        lab.visit("lab")
        lab.visit(f"formgrader/submissions/{submission}/")
        expect(page.locator("blockquote", has_text="Held for you")).to_contain_text(REFUSED)
        expect(page.get_by_alt_text("A pasted picture")).to_have_js_property("naturalWidth", 2)
        expect(page.locator("input.needs_manual_grade")).to_have_count(2)
        for name in ("accuracy-main", "accuracy-edge"):
            cell = page.locator(".nbgrader_cell", has=page.locator(f"#{name}"))
            with page.expect_response(lambda response: response.request.method == "PUT"):
                cell.get_by_role("button", name="Full credit").click()
    row = scratch.exported()["ada"]
    assert (row["status"], row["score"], row["note"]) == ("graded", "20", "")


def test_formgrader_grades_and_takes_a_mark_and_a_comment(scratch):
    hostile = "My answer. <script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
    shows = "from IPython.display import HTML, display\n" + f"display(HTML({hostile!r}))\n"
    notebook = scratch.notebook(written=hostile, accuracy=shows + scratch.solutions["accuracy"])
    scratch.hand_in("ada", notebook, "renamed (1).ipynb")
    with chromium() as page, jupyterlab(page, scratch.root) as lab:
        # Formgrader's own template asks a public host for MathJax.
        page.route(lambda url: not url.startswith(lab.address), lambda route: route.abort())
        lab.visit("lab")
        lab.visit(f"formgrader/manage_submissions/{scratch.unit}")
        page.locator("td.autograde a").click()
        expect(page.locator(".modal:visible")).to_contain_text("Successfully autograded")
        with scratch.course.gradebook() as book:
            submission = book.find_submission_notebook(scratch.unit, scratch.unit, "ada").id
        lab.visit(f"formgrader/submissions/{submission}/")
        expect(page.locator("blockquote", has_text="For the grader only")).to_contain_text("Rubric")
        expect(page.locator("#accuracy-main")).to_have_attribute("placeholder", "2")
        page.wait_for_load_state("networkidle")
        for field, text in [("#written", "1.5"), ("#written-comment", "Use the counts.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

    assert scratch.run("feedback", "1") == scratch.run("export", "1", "--out", "grades.csv") == 0
    feedback = scratch.feedback("ada")
    assert "Use the counts." in feedback and "1.5 of 2" in feedback and "Rubric" not in feedback
    with (scratch.root / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["status"], row["score"]) == ("graded", "19.5")
    assert "Use the counts." in row["comments"]
