"""A student's figure reaches the marker and the student, and one of a hidden input never does."""

import json
from base64 import b64decode
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from courses import AUTOGRADED_POINTS, Scratch
from evalcourse.authoring.scaffold import init
from nlpeval.notebook.cells import grade_id

pytestmark = pytest.mark.slow
UNIT = "11-error-analysis"
# Right, in another style than the solution's, and it shows its figure in every way that there is.
SHOWY = """
def plot_systems(scores):
    import matplotlib.pyplot as plt
    from matplotlib.pyplot import show

    fig, ax = plt.subplots()
    errors = [scores.accuracy - scores.low, scores.high - scores.accuracy]
    ax.barh(scores.system, scores.accuracy, xerr=errors, color="#ff0000")
    ax.set(xlabel="Accuracy", xlim=(0, 1))
    display(fig), fig.show(), plt.show(), show()
    plt.figure().gca().plot([1, 2])
    return ax
"""


def figures_by_cell(course):
    path = course.folder("autograded", "ada") / f"{UNIT}.ipynb"
    return [
        grade_id(cell)
        for cell in json.loads(path.read_bytes())["cells"]
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]


@pytest.fixture
def course(tmp_path):
    course = Scratch(init(tmp_path / "course", [UNIT]).root, UNIT)
    course.hand_in("ada", course.notebook(plot_systems=SHOWY))
    return course


def test_the_courses_grader(course):
    assert course.run("grade", UNIT) == 0 and course.run("feedback", UNIT) == 0
    assert course.total("ada") == AUTOGRADED_POINTS
    assert figures_by_cell(course) == ["plot_pr_curve-preview", "plot_systems-preview"]
    page = BeautifulSoup(course.feedback("ada"), "html.parser")
    curve, bars = page.select("section[id^=task] img")
    assert "PR curve" in curve["alt"] and "misleading plot" in bars["alt"]
    picture = Image.open(BytesIO(b64decode(bars["src"].partition(",")[2]))).convert("RGB")
    assert (255, 0, 0) in [colour for _, colour in picture.getcolors(2**24)]


def test_plain_nbgrader(course):
    (course.root / "nbgrader_config.py").write_text("")
    course.shell("nbgrader", "autograde", UNIT)
    course.shell("nbgrader", "generate_feedback", UNIT)
    assert course.total("ada") == AUTOGRADED_POINTS
    assert figures_by_cell(course) == ["plot_pr_curve-preview", "plot_systems-preview"]
    page = BeautifulSoup(course.feedback("ada"), "html.parser")
    assert len(page.select("img[src^='data:image/png']")) == 2
