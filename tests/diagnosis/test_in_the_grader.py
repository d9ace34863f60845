"""The same diagnoses from the confined process, and the pages that are made of them."""

import pytest
from bs4 import BeautifulSoup

from courses import OTHER_UNIT, Scratch
from evalcourse.authoring.draws import draws_of
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.values import written

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("diagnosis")]
SLIP = """def f1(precision, recall):
    total = precision + recall
    if total == 0:
        return 0.0
    return 2 * precision * precision / total"""
ALIKE = "def f1(p, r):\n    return 2 * p**2 / (p + r) if p + r else 0.0"
MISNAMED = "def fbeta(precision, recall, beta):\n    return 0.5"


def memorised(name):
    key = key_for(name)
    table = {repr(case): each.value for case, each in zip(key.cases, key.expected, strict=True)}
    return f"def {name}(*case):\n    return {table}.get(repr(case), 'LEAK' + repr(case))"


@pytest.fixture(scope="module")
def course(pristine, tmp_path_factory):
    course = Scratch(pristine.copy(tmp_path_factory.mktemp("diagnosis") / "c").root, OTHER_UNIT)
    course.hand_in("slip", course.notebook(f1=SLIP, f_beta=MISNAMED))
    course.hand_in("alike", course.notebook(f1=ALIKE))
    course.hand_in("parrot", course.notebook(f1=memorised("f1")))
    course.hand_in("blank", (course.folder("release", ".") / f"{OTHER_UNIT}.ipynb").read_bytes())
    for command in ("grade", "feedback", "report"):
        course.run(command, OTHER_UNIT)
    return course


def text(element):
    return " ".join(element.get_text().split())


def page(course, student):
    return BeautifulSoup(course.feedback(student), "html.parser")


def test_the_feedback_names_the_line(course):
    soup = page(course, "slip")
    assert "Line 5, return 2 * precision * precision / total: look at" in text(soup)
    assert "See line 5." in text(soup.table)


def test_a_misspelt_name_is_the_reason_given(course):
    said = text(page(course, "slip").select_one("#task-4"))
    assert "You defined fbeta, but the name must be f_beta" in said and "failed to run" not in said


def test_memorising_earns_nothing_and_the_input_shown_is_not_a_hidden_one(course):
    assert (course.scores("parrot")["f1-main"], course.scores("parrot")["f1-edge"]) == (0, 0)
    notes = [text(note) for note in page(course, "parrot").select("#task-2 .note.wrong")]
    assert len(notes) == 2 and all(" should return " in note for note in notes)
    master = course.course.master(OTHER_UNIT)
    hidden = [each.case for part in draws_of("f1", master, {}) for each in part.hidden]
    secrets = ["LEAK", *(f"f1{written(case, 6)}" for case in hidden)]
    assert not [secret for secret in secrets for note in notes if secret in note]


def test_the_report_groups_like_answers_and_counts_blanks(course):
    soup = BeautifulSoup((course.root / f"reports/{OTHER_UNIT}.html").read_bytes(), "html.parser")
    rows = [row for row in soup.select(".mistakes tr") if row.strong and "2." in text(row.strong)]
    assert [text(row.td) for row in rows] == ["2 ×", "1 ×", "1 ×"]
    assert text(rows[0].pre).startswith("def f1(")
    rest = " ".join(map(text, rows[1:]))
    assert "Left blank." in rest and "not the hidden test" in rest
