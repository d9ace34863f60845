"""What a feedback page shows, and what it never does."""

import json
import re
import sys

import pytest
from bs4 import BeautifulSoup

from courses import ROOT, UNIT
from evalcourse.authoring.draws import draws_of
from evalcourse.catalogue import exercises
from evalcourse.course.folder import Course
from evalcourse.course.lessons import anchor
from evalcourse.pages.feedback import Work
from evalcourse.pages.render import Lesson
from nlpeval.checks.keys.exercises import key_for

MASTER = Course.at(ROOT).master(UNIT)
# As the spy writes them down. The visible checks use the same labels, in other combinations.
SPIED = ["/".join(each.case) for part in draws_of("outcome", MASTER, {}) for each in part.hidden]
HIDDEN_INPUTS = re.compile("|".join(SPIED))
HIDDEN = ["hidden_test", "hidden_answer", "HIDDEN TESTS", "rng.sample", "Model answer", "Rubric"]
SOLUTION = "max(gold.count(label) for label in set(gold))"
NBGRADER = (sys.executable, "-m", "nbgrader")


def page(course, student):
    return BeautifulSoup(course.feedback(student), "html.parser")


def text(element):
    return " ".join(element.get_text().split())


def marks(soup):
    return [text(row.select("td")[-1]) for row in soup.table.select("tr")[1:]]


def assert_safe(course, student):
    files = [path.read_text("utf-8") for path in course.folder("feedback", student).iterdir()]
    whole = " ".join([*files, text(page(course, student))])
    assert not HIDDEN_INPUTS.search(whole)
    assert not [secret for secret in HIDDEN if secret in whole]
    assert SOLUTION not in whole


def test_marks_own_work_and_the_graders_comment(graded):
    soup = page(graded, "ann")
    assert text(soup.select_one(".figures")) == "19.5 of 20 points"
    assert marks(soup) == [f"{n} of {n}" for n in (2, 3, 3, 2, 3, 3, 2)] + ["1.5 of 2"]
    assert SOLUTION in text(soup.select_one("#task-6"))
    assert "Mine. From your graderGood. Say why too." in text(soup.select_one("#task-8"))
    assert "From the lesson" not in text(soup)


def test_a_page_links_to_its_units_practice(graded):
    link = page(graded, "wrong").find("a", string="Practise this unit")
    assert link["href"] == f"https://example.edu/nlp/practice/{UNIT}.html"


def test_each_mistake_is_named_and_linked_to_its_section(graded):
    soup = page(graded, "wrong")
    for number, answer in enumerate(graded.wrong.values(), 1):
        card = soup.select_one(f"#task-{number}")
        assert answer.message.split("{got}")[-1][:30] in " ".join(card.get_text().split())
        assert answer.mistake not in text(card)
        assert answer.source in card.pre.get_text()
        section = soup.select_one(card.a["href"])
        assert text(section.h2) == answer.section
        address = f"https://example.edu/nlp/{UNIT}.html#{anchor(answer.section)}"
        assert section.select("a")[-1]["href"] == address


@pytest.mark.parametrize("unit", Course.at(ROOT).units())
def test_every_section_that_feedback_can_name_is_in_the_lesson(unit):
    lesson = Lesson(Course.at(ROOT), unit)
    keys = [key_for(exercise.name) for exercise in exercises(unit)]
    named = {each.section for key in keys for each in (key, *key.mistakes)}
    assert named <= lesson.sections.keys()
    for section in named:
        soup = BeautifulSoup(lesson.html(section), "html.parser")
        assert len(text(soup)) > 100
        assert not soup.select("script, img:not([src^='data:'])")


def test_unmarked_blank_late_and_unreadable_are_told_apart(graded):
    assert marks(page(graded, "once"))[-1] == "not marked yet"
    assert text(page(graded, "once").select_one(".figures")).endswith("points so far")
    blank = text(page(graded, "blank"))
    assert (blank.count("Left blank."), "0 of 20 points" in blank) == (2 * 8, True)
    assert marks(page(graded, "rude"))[-1] == "−2"
    broken = text(page(graded, "broken"))
    assert ("not a zero" in broken, "cut short" in broken, "of 20" in broken) == (True, True, False)
    assert not graded.folder("feedback", "absent").exists()


def test_lost_marks_without_a_known_mistake_are_explained_too(graded):
    typo = page(graded, "once").select_one("#task-4")
    assert "SyntaxError" in text(typo)
    assert "Its cell failed to run" in text(typo)
    assert text(typo.a) == key_for("other_target").section
    memorised = text(page(graded, "rude").select_one("#task-6"))
    assert "passes the visible check, but not the hidden test" in memorised


@pytest.mark.parametrize("student", ["wrong", "blank", "broken", "spy"])
def test_nothing_hidden_is_shown(graded, student):
    assert_safe(graded, student)


def test_the_spy_did_meet_the_hidden_inputs_and_does_see_its_visible_output(graded):
    assert graded.scores("spy")["outcome-main"] == 2
    assert len(SPIED) > 20
    printed = " ".join(map(text, page(graded, "spy").select(".printed")))
    assert f"SPIED {key_for('outcome').cases[0][0]}" in printed


def test_solutions_only_on_request_and_gone_again_after(graded, tmp_path):
    course = graded.copy(tmp_path / "course")
    course.run("feedback", UNIT, "--show-solutions")
    shown = text(page(course, "blank"))
    assert all(secret in shown for secret in [*HIDDEN, SOLUTION])
    course.run("feedback", UNIT)
    assert course.feedback("blank") == graded.feedback("blank")


def test_nbgrader_writes_the_same_page_after_a_regrade(graded, tmp_path):
    course = graded.copy(tmp_path / "course")
    (course.folder("autograded", "spy") / "grading.json").unlink()
    course.run("grade", UNIT, "--jobs", 1)
    for path in course.root.glob("feedback/*/*/*.html"):
        path.unlink()
    course.shell(*NBGRADER, "generate_feedback", UNIT)
    for student in ("ann", "wrong", "broken", "spy"):
        assert course.feedback(student) == graded.feedback(student)


def test_feedback_is_safe_after_plain_nbgrader_autograde(graded, scratch):
    for student in ("spy", "wrong"):
        scratch.hand_in(
            student, (graded.folder("submitted", student) / f"{UNIT}.ipynb").read_bytes()
        )
    config = scratch.root / "nbgrader_config.py"
    ours = config.read_text()
    config.write_text('get_config().CourseDirectory.course_id = "nlp-evaluation"')
    scratch.shell(*NBGRADER, "autograde", UNIT)
    config.write_text(ours)
    folder = scratch.folder("autograded", "spy")
    for name in (f"{UNIT}.ipynb", "grading.json", "submission_secret.txt"):
        assert HIDDEN_INPUTS.search((folder / name).read_text())

    scratch.shell(*NBGRADER, "generate_feedback", UNIT)
    assert_safe(scratch, "spy")
    assert_safe(scratch, "wrong")
    assert marks(page(scratch, "wrong")) == marks(page(graded, "wrong"))
    (folder / "grading.json").unlink()
    scratch.run("feedback", UNIT)
    assert_safe(scratch, "spy")
    assert "SPIED" in text(page(scratch, "spy"))  # its code, without the output


def test_a_damaged_autograded_file_costs_only_the_code_listing(graded, tmp_path):
    course = graded.copy(tmp_path / "course")
    (course.folder("autograded", "ann") / f"{UNIT}.ipynb").write_text("{")
    course.run("feedback", UNIT)
    assert marks(page(course, "ann")) == marks(page(graded, "ann"))


@pytest.mark.parametrize(
    "typed",
    [json.loads(r'"$\ud800$"'), "$" + "{" * 5000 + "$", "> " * 5000, "<b>" * 50_000],
    ids=["half a character", "deep maths", "deep quotes", "very long"],
)
@pytest.mark.parametrize("is_code", [False, True])
def test_odd_text_is_rendered_as_text(typed, is_code):
    html = Work(typed, is_code).html()
    assert html.encode()
    assert "<b>" not in html
