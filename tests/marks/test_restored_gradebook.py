"""gradebook.db is put back from a backup, while the history and the graded work stay."""

from contextlib import contextmanager

import pytest

from tiny import FAIR_EDGE, ROUNDS_DOWN

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]


@contextmanager
def lost_to_a_backup(course):
    """What happens inside is graded, and then the gradebook from before it is put back."""
    course.grade()
    backup = (course.root / "gradebook.db").read_bytes()
    yield
    course.grade()
    (course.root / "gradebook.db").write_bytes(backup)


@pytest.mark.parametrize("whom", ["bo", "everyone"])
def test_an_adjustment_is_held(course, whom):
    with lost_to_a_backup(course):
        course.adjust("half-edge", whom, "full")
    assert course.grade() == 1 and "from a backup" in course.outcome("bo")
    course.mark("bo", course.scores("bo")["half-edge"], cell="half-edge")  # Resolve
    assert course.outcome("bo") == 6


@pytest.mark.parametrize("export_first", [False, True])
def test_a_typed_mark_is_held_and_its_comment_kept(course, export_first):
    course.comment("bo", "written", "The first comment.")
    with lost_to_a_backup(course):
        course.mark("bo", 1, "The second comment.")
    if export_first:
        assert "from a backup" in course.outcome("bo")
    course.grade()
    assert "from a backup" in course.outcome("bo") and course.outcome("cy") == 5
    course.mark("bo", course.scores("bo")["written"])
    assert course.outcome("bo") == 4
    assert "The second comment." in course.exported()["bo"]["comments"]


def test_extra_credit_is_held(course):
    with lost_to_a_backup(course), course.course.gradebook() as book:
        book.find_grade("written", course.unit, course.unit, "bo").extra_credit = 1
        book.db.commit()
    assert "from a backup" in course.outcome("bo")


def test_automatic_marks_for_other_work_are_graded_again(course):
    with lost_to_a_backup(course):
        course.collect(ann=course.work(half=ROUNDS_DOWN), bo=course.work())
    rows = course.exported()
    assert [rows[each]["status"] for each in rows] == ["stale", "stale", "graded"]
    assert "backup" in rows["bo"]["note"]
    course.grade()
    assert [course.outcome(each) for each in rows] == [5, 6, 5]
    assert len([line for line in course.history("bo") if line["event"] == "graded"]) == 2


def test_automatic_marks_from_another_master_are_graded_again(course):
    with lost_to_a_backup(course):
        course.set_cell("half-edge", FAIR_EDGE)
    assert course.exported()["bo"]["status"] == "stale"
    course.grade()
    assert course.outcome("bo") == 6


def test_a_hold_is_not_cleared(course):
    with lost_to_a_backup(course):
        course.collect(bo=course.work(half=ROUNDS_DOWN, written="Another answer."))
    for _ in range(2):
        assert course.outcome("bo") == "held: the answer changed after it was marked by hand"
        course.grade()


def test_a_mark_typed_after_the_backup_is_put_back_counts(course):
    with lost_to_a_backup(course):
        course.mark("bo", 1)
    course.mark("bo", 0.5)
    assert course.outcome("bo") == 3.5


def test_a_marker_who_goes_back_to_an_earlier_mark_is_not_held(course):
    for mark in (2, 1, 2):
        course.mark("bo", mark)
        course.grade()
    assert course.outcome("bo") == 5
