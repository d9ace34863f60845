"""A test that the master's own solution fails gives nobody a final 0."""

import shutil

import pytest

from courses import graded_cell
from evalcourse.files import contents
from evalcourse.marks import soundness
from tiny import TINY

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]
HELD = "held: the master's own solution fails this test"


@pytest.fixture
def unsound(course):
    course.set_cell("twice-main", "twice(4) == 9")
    return course


def press(course, button):
    """As formgrader's handler does."""
    from nbgrader.apps.api import NbGraderAPI

    api = NbGraderAPI(course.course.layout, config=course.course.config)
    return api.autograde(TINY, "ann") if button == "Autograde" else api.generate_assignment(TINY)


def test_the_command_holds_the_lost_marks_until_the_test_is_mended(unsound):
    assert (unsound.grade(), unsound.outcome("ann")) == (1, HELD)
    unsound.set_cell("twice-main", "twice(4) == 8")
    assert (unsound.grade(), unsound.outcome("ann")) == (0, 6)


def test_formgraders_buttons_give_the_warning_and_no_success(unsound):
    for button in ("Generate", "Autograde"):
        reply = press(unsound, button)
        assert not reply["success"] and "own solution fails twice-main" in reply["log"], reply
    assert unsound.outcome("ann") == HELD


def test_marks_that_were_stored_without_a_trial_of_the_solution_are_held_too(unsound):
    unsound.grade()
    shutil.rmtree(unsound.root / "history")
    (unsound.root / "autograded" / f".{TINY}.solution").unlink()
    with unsound.course.gradebook() as book:
        book.find_grade("twice-main", TINY, TINY, "ann").needs_manual_grade = False
        book.db.commit()
    assert unsound.outcome("ann") == HELD


def test_gradescope_gets_no_such_test(unsound, capsys):
    assert unsound.run("gradescope", TINY, "--out", "g.zip") == 2
    assert "fails twice-main" in capsys.readouterr().err and not (unsound.root / "g.zip").exists()


def test_a_sound_solution_is_graded_once_for_each_master(course, monkeypatch):
    tried, real = [], soundness.submission_of
    monkeypatch.setattr(soundness, "submission_of", lambda *given: tried.append(1) or real(*given))
    course.grade(), course.exported()
    assert tried == []
    course.set_cell("twice-main", "twice(5) == 10")
    course.grade(), course.grade(), course.exported()
    assert tried == [1]


def test_generate_says_why_a_graded_unit_takes_no_new_exercise_and_loses_nothing(course):
    released = contents(course.folder("release", "."))
    course.edit_master(lambda master: master["cells"].append(graded_cell("assert 1", "new", 1)))
    reply = press(course, "Generate")
    assert not reply["success"] and "Take out new." in reply["log"]
    assert "Traceback" not in reply["log"]
    assert contents(course.folder("release", ".")) == released != {}
