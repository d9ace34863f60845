"""Feedback shows all that a student wrote, where they wrote it, and blames no held work."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from courses import graded_cell, place_of
from jupyterlab import chromium
from tiny import LACKS_A_MODULE, TINY, make_tiny

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("what-was-written")]
CHART = "import matplotlib.pyplot as plt\nplt.figure(figsize=(30, 2)).gca().plot([1, 2]);"
WIDE_TABLE = "|" + " a_long_heading |" * 12 + "\n|" + "---|" * 12 + "\n|" + " 1 |" * 12
LONG_ID = "a-long-id-with-hyphens-0001"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Its unit has one heading, and a task between its first two exercises."""

    def change(master):
        task = new_markdown_cell("Draw a half.")
        task.metadata = graded_cell("", "sketch", 1).metadata
        task.metadata.nbgrader.update(grade=False, task=True)
        master["cells"].insert(place_of(master, "half-edge") + 1, task)
        for cell in master["cells"]:
            if "".join(cell["source"]).startswith("## "):
                cell["source"] = "".join(cell["source"]).removeprefix("## ")

    tiny = make_tiny(tmp_path_factory.mktemp("written") / "course")
    tiny.edit_master(change)
    course = type(tiny)(tiny.root, TINY)
    work = course.work()
    work["cells"].insert(place_of(work, "sketch") + 1, new_markdown_cell("Under the task."))
    more = [new_markdown_cell(f"A second cell.\n\n{WIDE_TABLE}"), new_code_cell(CHART)]
    work["cells"][place_of(work, "written") + 1 : place_of(work, "written") + 1] = more
    course.collect(**{"ann": work, LONG_ID: course.work(half=LACKS_A_MODULE)})
    course.grade(), course.run("feedback", TINY), course.run("report", TINY)
    return course


def sections(course, student):
    page = BeautifulSoup(course.feedback(student), "html.parser")
    return {each.h2.contents[0].strip(): each for each in page.select("section[id^=task]")}


def test_each_exercise_has_its_own_name_and_all_of_its_work(course):
    shown = sections(course, "ann")
    assert list(shown) == ["half", "sketch", "twice", "written"]
    assert "Under the task." in shown["sketch"].text and "Under" not in shown["twice"].text
    assert "A second cell." in shown["written"].text and len(shown["written"].select("img")) == 1


def test_held_work_gets_no_mark_and_no_blame(course):
    half = sections(course, LONG_ID)["half"].text
    assert "A person will look" in half
    assert not any(sign in half for sign in ("0 of", "✗", "Reread"))
    report = (course.root / f"reports/{TINY}.html").read_text("utf-8")
    assert "Nobody lost marks" in report and "earned 1 of" not in report


@pytest.mark.browser
def test_nothing_spills_or_breaks_on_a_phone(course):
    fits = "document.documentElement.scrollWidth <= innerWidth"
    with chromium(390, 800) as page:
        page.goto((course.folder("feedback", "ann") / f"{TINY}.html").as_uri())
        assert page.evaluate(fits)
        page.goto((course.root / f"reports/{TINY}.html").as_uri())
        lines = page.locator("bdi.id", has_text=LONG_ID).evaluate("e => e.getClientRects().length")
        assert lines == 1 and page.evaluate(fits)
