"""A person's decision counts while what it was about is unchanged, and is held otherwise."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from openpyxl import load_workbook

from courses import place_of
from tiny import FAIR_EDGE, LACKS_A_MODULE, ROUNDS_DOWN, TINY

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]
BY_HAND = "after it was marked by hand"


def put_file(course, student, name, content):
    (course.folder("submitted", student) / name).write_text(content)


def fill_in(folder, mark, comment=None):
    for path in folder.iterdir():
        book = load_workbook(path)
        for row in book["Marks"].iter_rows(min_row=2):
            row[3].value, row[5].value = mark, comment
        book.save(path)


def test_an_appeal_never_ends_below_the_mended_tests_mark(course):
    course.mark("bo", 0.5, cell="half-edge")
    course.adjust("half-edge", "cy", "full")
    assert course.outcome("bo") == 5.5
    course.set_cell("half-edge", FAIR_EDGE)
    assert course.grade() == 1
    assert course.outcome("bo") == f"held: its automatic mark moved from 0 to 1 {BY_HAND}"
    assert course.outcome("cy") == 6  # the person and the grader agree
    course.adjust("half-edge", "bo", "auto")
    assert course.outcome("bo") == 6


def test_a_changed_word_file_holds_the_written_mark_and_no_other(course):
    course.hand_in("di", course.notebook(half=ROUNDS_DOWN))
    put_file(course, "di", "answer.docx", "first thoughts")
    course.grade()
    course.mark("di", 2)
    course.mark("di", 0.5, cell="half-edge")
    course.hand_in("di", course.notebook(half=ROUNDS_DOWN, twice="def twice(n):\n    return n + n"))
    course.grade()
    assert course.outcome("di") == 5.5
    put_file(course, "di", "answer.docx", "second thoughts")
    course.grade()
    assert course.outcome("di") == f"held: answer.docx changed {BY_HAND}"
    assert "`written`" in course.in_formgrader("di") and "`half-edge`" not in course.in_formgrader(
        "di"
    )
    put_file(course, "di", "answer.docx", "first thoughts")
    course.grade()
    assert course.outcome("di") == 5.5


def test_only_the_cells_that_changed_are_held(course):
    course.mark("bo", 0.5, cell="half-edge")
    course.collect(bo=course.work(half=ROUNDS_DOWN + "  # rounded"), cy=course.work())
    put_file(course, "cy", "helpers.py", "x = 1")
    course.grade()
    assert course.outcome("cy") == 6
    notices = course.in_formgrader("bo")
    assert f"`half-edge`: the answer changed {BY_HAND}" in notices and "`written`" not in notices


@pytest.mark.parametrize(
    "cell, after, held",
    [
        (new_markdown_cell("And one more thing."), "written", "written"),
        (new_code_cell("print(half(9))"), "half-edge", "half-edge"),
        (new_code_cell("n = 3"), "twice-main", "half-edge"),  # a name that the answer mentions
        (new_code_cell("print(twice(9))"), "twice-main", None),
    ],
)
def test_a_students_own_cell_bears_on_the_answer_that_it_is_near_or_feeds(
    course, cell, after, held
):
    course.mark("bo", 0.5, cell="half-edge")
    work = course.work(half=ROUNDS_DOWN)
    work["cells"].insert(place_of(work, after) + 1, cell)
    course.collect(bo=work)
    course.grade()
    if held:
        assert f"`{held}`: the student's own cells changed" in course.in_formgrader("bo")
    assert (course.outcome("bo") == 5.5) == (held is None)


@pytest.fixture
def outdated(course):
    """Bo was told that half is wrong, and has mended it."""
    course.comment("bo", "half", "this is wrong")
    course.collect(bo=course.work())
    course.grade()
    return course


def test_a_comment_on_replaced_work_waits_for_a_person(outdated):
    assert outdated.outcome("bo") == "held: the answer changed after it was given a comment"
    outdated.run("feedback", TINY)
    assert "this is wrong" not in outdated.feedback("bo") + str(outdated.exported()["bo"])


@pytest.mark.parametrize(
    "how, left", [("edit", "Right now."), ("mark", "this is wrong"), ("adjust", "")]
)
def test_that_comment_is_kept_only_by_someone_who_can_see_it(outdated, how, left):
    if how == "edit":
        outdated.comment("bo", "half", "Right now.")
    elif how == "mark":
        outdated.mark("bo", 2, cell="half-main")
    else:
        outdated.adjust("half", "bo", "full")
    for _ in range(2):
        assert (outdated.outcome("bo"), outdated.exported()["bo"]["comments"]) == (6, left)
        outdated.grade("--force")


def test_a_cleared_hold_survives_regrading_of_that_work_only(course):
    course.collect(bo=course.work(half=LACKS_A_MODULE))
    course.grade()
    assert course.outcome("bo").startswith("held: ")
    for cell in ("half-main", "half-edge"):
        course.mark("bo", None, cell=cell)
    course.grade("--force")
    assert course.outcome("bo") == 3 and "Held" not in course.in_formgrader("bo")
    course.collect(bo=course.work(half=LACKS_A_MODULE + " + 0"))
    course.grade()
    assert course.outcome("bo") == f"held: the answer changed {BY_HAND}"


def test_a_sheet_is_about_the_work_and_marks_that_its_marker_saw(course, capsys):
    course.collect(di=course.work(), ed=course.work())
    put_file(course, "di", "answer.docx", "first thoughts")
    course.grade()
    course.run("marking", TINY, "--out", "sheets")
    fill_in(course.root / "sheets", 1, "Say more.")
    put_file(course, "di", "answer.docx", "second thoughts")
    course.collect(ed=course.work(half=ROUNDS_DOWN))
    course.grade()
    assert course.run("marks", TINY, "sheets") == 1
    assert "answer.docx changed since this sheet was made" in capsys.readouterr().out
    assert (course.outcome("di"), course.outcome("ed")) == ("awaiting-manual-grading", 4)
    (given,) = [each for each in course.history("ed") if each["event"] == "marked"]
    assert (given["source"], given["by"]) == ("sheet", f"{TINY}-marker-1.xlsx")


def test_marks_come_back_from_the_history_after_the_gradebook_is_lost(course):
    course.mark("bo", 1.5, "Nearly.")
    assert course.outcome("bo") == 4.5
    (course.root / "gradebook.db").unlink()
    shutil.rmtree(course.root / "autograded")
    course.grade()
    assert (course.outcome("bo"), course.total("bo")) == (4.5, 4.5)
    assert course.exported()["bo"]["comments"] == "Nearly."


def test_formgrader_says_that_stale_work_needs_grading_and_why(course):
    from nbgrader.apps.api import NbGraderAPI

    def graded():
        return NbGraderAPI(course.course.layout).get_autograded_students(TINY)

    course.collect(bo=course.work())
    assert graded() == {"ann", "cy"}
    assert "This needs grading again:** new or changed" in course.in_formgrader("bo")
    course.set_cell("half-edge", FAIR_EDGE)
    course.run("release")
    assert graded() == set() and "the master has changed" in course.in_formgrader("ann")
    course.grade()
    assert graded() == {"ann", "bo", "cy"} and "grading again" not in course.in_formgrader("bo")


def test_a_copy_of_the_master_is_listed_and_not_penalised(course):
    course.hand_in("di", course.course.master_path(TINY).read_bytes())
    assert course.grade() == 1
    course.mark("di", 2)
    row = course.exported()["di"]
    assert row["score"] == "6" and "the master's hidden tests and model answer" in row["note"]
    course.run("report", TINY)
    assert "the master&#39;s hidden tests" in (course.root / f"reports/{TINY}.html").read_text()


def test_a_sheet_of_the_same_name_from_another_round_is_no_correction(course, capsys):
    course.collect(di=course.work())
    course.grade()
    for folder, mark in [("first", 1), ("second", 2)]:
        course.run("marking", TINY, "--out", folder)
        fill_in(course.root / folder, mark)
    assert (course.run("marks", TINY, "second"), course.run("marks", TINY, "first")) == (0, 1)
    assert "conflict" in capsys.readouterr().out and course.outcome("di") == 6


def test_blank_lines_are_no_change(course):
    course.collect(bo=course.work(half=ROUNDS_DOWN, written="My own words. \n\n"))
    assert (course.grade(), course.outcome("bo")) == (0, 5)
