"""`adjust`, `show`, `grade --dry-run`, and the history behind them."""

import re

import pytest

from evalcourse.marks.gradebook import UnitBook
from tiny import FAIR_EDGE, LACKS_A_MODULE, ROUNDS_DOWN, TINY

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]


def scores(course):
    return {student: row["score"] for student, row in course.exported().items()}


def said_by(command, capsys):
    capsys.readouterr()
    status = command()
    printed = capsys.readouterr()
    return status, re.sub(r"  +", " | ", printed.out + printed.err)


def test_an_adjustment_reaches_every_output_survives_a_regrade_and_is_undone(course):
    assert course.adjust("half-edge", "bo", "0,5", "Rounding <b>was</b> allowed.") == 0
    course.grade("--force")
    course.run("feedback", TINY)
    assert (course.outcome("bo"), course.total("bo"), course.outcome("cy")) == (5.5, 5.5, 5)
    assert "Rounding &lt;b&gt;was&lt;/b&gt; allowed." in course.feedback("bo")
    assert "**Adjusted:** Rounding" in course.in_formgrader("bo")
    course.adjust("half-edge", "bo", "auto")
    course.run("feedback", TINY)
    assert (course.outcome("bo"), course.total("bo")) == (5, 5)
    assert "Rounding" not in course.feedback("bo") + course.in_formgrader("bo")


def test_undoing_a_written_answers_adjustment_brings_back_its_markers_mark(course):
    course.adjust("written", "bo", 1)
    course.adjust("written", "bo", 0.5)
    assert course.outcome("bo") == 3.5
    course.adjust("written", "bo", "auto")
    assert course.outcome("bo") == 5


@pytest.mark.parametrize(
    "to, cells", [("2.5", [2, 0.5]), ("full", [2, 1]), ("1", [1, 0]), ("0", [0, 0])]
)
def test_an_exercises_name_stands_for_all_its_cells(course, to, cells):
    course.adjust("Half", "bo", to)
    assert [course.scores("bo")[cell] for cell in ("half-main", "half-edge")] == cells


def test_credit_for_everyone_lowers_nobody_and_covers_later_work(course, capsys):
    _, said = said_by(lambda: course.adjust("half", "everyone", 2.5, "It was unclear."), capsys)
    assert "2 rose, 0 fell" in said
    assert scores(course) == {"ann": "6", "bo": "5.5", "cy": "5.5"}
    course.collect(di=course.work(half=LACKS_A_MODULE), ed=course.work(half=ROUNDS_DOWN))
    course.grade()
    course.mark("di", 2), course.mark("ed", 2)
    assert (course.outcome("di").startswith("held"), course.outcome("ed")) == (True, 5.5)
    course.adjust("half", "everyone", "full", "It was unfair.")
    assert set(scores(course).values()) == {"6"}
    course.adjust("half", "everyone", 1)
    assert {course.total(student) for student in scores(course)} == {6}
    course.run("feedback", TINY)
    assert "It was unfair." in course.feedback("di") and "unfair" not in course.feedback("ann")
    course.adjust("half", "everyone", "auto")
    assert scores(course) == {"ann": "6", "bo": "5", "cy": "5", "di": "", "ed": "5"}


def test_a_mark_given_in_view_of_the_credit_overrules_it(course):
    course.mark("bo", 0.25, cell="half-edge")
    course.adjust("half-edge", "everyone", "full")
    assert course.outcome("bo") == 6
    course.adjust("half-edge", "ann", 0)
    course.mark("cy", 0.5, cell="half-edge")
    course.grade("--force")
    assert scores(course) == {"ann": "5", "bo": "6", "cy": "5.5"}
    course.adjust("half-edge", "everyone", "auto")
    assert scores(course) == {"ann": "5", "bo": "5.25", "cy": "5.5"}


@pytest.mark.parametrize(
    "cell, whom, to, reason, cause",
    [
        ("half-egde", "bo", "1", "x", "Did you mean half-edge?"),
        ("half", "boo", "1", "x", "Did you mean bo"),
        ("half", "bo", "3.5", "x", "from 0 to 3"),
        ("half", "everyone", "nan", "x", "from 0 to 3"),
        ("half", "bo", "1", " ", "--reason"),
        ("half", "bo", "auto", "x", "nothing to undo"),
        ("half", "everyone", "auto", "x", "nothing to undo"),
    ],
)
def test_a_wrong_call_changes_nothing(course, capsys, cell, whom, to, reason, cause):
    status, said = said_by(lambda: course.adjust(cell, whom, to, reason), capsys)
    assert (status, cause in said) == (2, True), said
    assert scores(course) == {"ann": "6", "bo": "5", "cy": "5"}


def test_stale_work_cannot_be_adjusted(course, capsys):
    course.collect(bo=course.work())
    status, said = said_by(lambda: course.adjust("half", "bo", 1), capsys)
    assert status == 2 and "since the last `evalcourse grade`" in said


def test_show_says_who_gave_each_mark_and_what_lateness_cost(course, capsys):
    (course.root / "course.toml").write_text(
        'timezone = "UTC"\n[due]\n50 = 2027-01-01\n[late]\npercent_per_day = 10'
    )
    (course.folder("submitted", "bo") / "timestamp.txt").write_text("2027-01-02 00:30:00 UTC")
    course.mark("bo", 1.5, "Say why.")
    course.adjust("half-edge", "bo", 0.5, "Upheld in part.\x1b[2J")
    status, said = said_by(lambda: course.run("show", "50", "bo"), capsys)
    assert status == 0 and said.startswith("bo, 50-tiny: 4.4 of 6") and "\x1b" not in said
    assert re.search(r"half-main \| 2 of 2 \| the grader \| 20\d\d-", said)
    assert re.search(
        r"half-edge \| 0.5 of 1 \| .*with adjust .*Upheld in part.*The grader gave 0", said
    )
    assert "written | 1.5 of 2 | formgrader" in said and "(formgrader): Say why." in said
    assert "Late, which costs 0.6." in said and len(said.splitlines()) < 24


def everything_in(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_dry_run_writes_nothing_and_foretells_the_regrade(course, capsys):
    course.set_cell("half-edge", FAIR_EDGE)
    course.collect(ann=course.work(twice="def twice(n):\n    return n"), di=course.work())
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("\nc.Autograde.post_convert_hook = lambda **_: (course / 'hook').touch()\n")
    before = everything_in(course.root)
    _, said = said_by(lambda: course.grade("--dry-run"), capsys)
    assert everything_in(course.root) == before
    for row in ("ann | 6 of 6 | 5 of 6", "bo | 5 of 6 | 6 of 6", "di | no score | 4 of 6 so far"):
        assert row in said
    _, said = said_by(course.grade, capsys)
    assert "2 rose, 1 fell" in said and "ann | 6 of 6 | 5 of 6" in said and "bo |" not in said


def test_dropping_points_says_whose_share_fell_at_grading_and_at_export(course, capsys):
    course.exported()
    course.set_cell("twice-main", points=0)
    for command in (course.grade, course.exported):
        _, said = said_by(command, capsys)
        assert "0 rose, 2 fell" in said and "cy | 5 of 6 | 4 of 5" in said
    assert "fell" not in said_by(course.exported, capsys)[1]


def test_the_history_is_only_added_to_and_outlives_a_torn_line(course):
    path = course.root / "history" / TINY / "bo.jsonl"
    course.exported()
    path.write_bytes(torn := path.read_bytes() + b'{"event": "marked", "ce')
    course.adjust("half-edge", "bo", 0.5)
    assert path.read_bytes().startswith(torn) and course.outcome("bo") == 5.5
    settled = path.read_bytes()
    course.grade("--force"), course.exported(), course.run("show", TINY, "bo")
    assert path.read_bytes() == settled


def test_a_mistyped_line_of_the_history_is_refused_and_not_skipped(course, capsys):
    path = course.root / "history" / TINY / "bo.jsonl"
    course.adjust("half-edge", "bo", 0.5)
    path.write_bytes(path.read_bytes().replace(b'"mark": 0.5', b'"mark": 0,75'))
    assert course.run("show", TINY, "bo") == 2
    assert "put it back as it was" in capsys.readouterr().err


@pytest.mark.parametrize("committed", [False, True])
def test_an_adjustment_that_is_killed_is_finished_and_not_blamed_on_formgrader(course, committed):
    real = UnitBook.commit

    def killed(book):
        if committed:
            real(book)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(UnitBook, "commit", killed)
        assert course.adjust("half-edge", "bo", 0.5) == 130
    assert course.outcome("bo") == 5.5
    course.grade()
    sources = [each["source"] for each in course.history("bo") if each.get("cell") == "half-edge"]
    assert (course.total("bo"), sources) == (5.5, ["adjust"])


def test_an_exception_is_for_its_own_cell_and_for_the_credit_that_was_in_view(course):
    course.collect(bo=course.work(half="def half(n):\n    return n"))
    course.grade()
    course.adjust("half", "everyone", "full")
    course.adjust("half-edge", "bo", 0.5)
    assert course.outcome("bo") == 5.5
    for mark in (0.5, 0.25):
        course.mark("bo", mark, cell="half-main")
        assert course.outcome("bo") == 3.5 + mark
    course.adjust("half", "everyone", 1)
    assert course.outcome("bo") == 4


def test_an_old_page_that_saves_extra_credit_does_not_undo_an_adjustment(course):
    course.adjust("written", "bo", 0)
    with course.course.gradebook() as book:
        grade = book.find_grade("written", TINY, TINY, "bo")
        grade.manual_score, grade.extra_credit = 2, 0.5
        book.db.commit()
    assert "went back to an earlier mark" in course.outcome("bo")


def test_an_old_page_does_not_undo_credit_for_everyone(course):
    course.adjust("half-edge", "everyone", "full")
    course.mark("bo", None, cell="half-edge")
    assert "went back to an earlier mark" in course.outcome("bo")


def test_a_mark_that_is_typed_while_a_hold_is_being_lifted_stays(course, monkeypatch):
    course.comment("bo", "half", "About the first answer.")
    course.grade()
    course.collect(bo=course.work(half=f"{ROUNDS_DOWN} + 0"))
    course.grade()
    course.comment("bo", "half", "About the second.")
    commit = UnitBook.commit

    def typed_first(book):
        course.mark("bo", 1, cell="half-main")
        commit(book)

    with monkeypatch.context() as patch:
        patch.setattr(UnitBook, "commit", typed_first)
        course.grade()
    assert course.outcome("bo") == 4


def test_extra_credit_outlasts_an_adjustment_and_keeps_its_giver(course, capsys):
    with course.course.gradebook() as book:
        book.find_grade("half-main", TINY, TINY, "bo").extra_credit = 1
        book.db.commit()
    course.adjust("half-main", "bo", 1), course.adjust("half-main", "bo", "auto")
    assert (
        "half-main | 3 of 2 | formgrader"
        in said_by(lambda: course.run("show", 50, "bo"), capsys)[1]
    )


def test_work_that_stays_held_is_no_change(course, capsys):
    course.collect(bo=course.work(half=ROUNDS_DOWN, written="Other words."))
    course.grade()
    course.set_cell("twice-main", "twice(5) == 10")
    assert "would change 0 scores" in said_by(lambda: course.grade("--dry-run"), capsys)[1]


def test_export_names_a_student_who_fell_by_changing_groups(course, capsys):
    (course.root / "class.csv").write_text("id,name\nann,Ann A\nbo,Bo B\ncy,Cy C\ndi,Di D\n")
    course.run("roster", "class.csv")
    course.run("roster", "--match", "ann=ann,di")
    assert scores(course)["di"] == "6"
    course.run("roster", "--match", "ann=ann", "--match", "bo=bo,di")
    _, said = said_by(course.exported, capsys)
    assert "0 rose, 1 fell" in said and "Di D | 6 of 6 | 5 of 6" in said
