"""`init --from`."""

import re

import pytest

from courses import UNIT, Scratch, place_of
from evalcourse.authoring import shipped
from evalcourse.authoring.shipped import without_dates
from evalcourse.errors import CourseError
from evalcourse.files import contents
from tiny import TINY, Tiny

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]
SETTINGS = """\
timezone = "Europe/Berlin"
[due]
50 = 2027-02-12 17:00:00
[extensions.50]
# Bo was ill.
bo = 2
[late]
percent_per_day = 5
"""


def test_next_year_has_the_edits_and_the_policy_but_no_people_work_or_dates(course, capsys):
    (course.root / "course.toml").write_text(SETTINGS)
    (course.root / "notes on Bo.txt").write_text("Private.")
    course.adjust("half-edge", "everyone", "full", "It was unfair.")
    course.set_cell("twice-main", points=0)
    new = course.root.with_name("next")
    assert course.run("init", new, "--from", course.root) == 0
    said = capsys.readouterr().out
    assert "twice is worth 0 points" in said and "worth 0, but its heading says 1" in said
    assert "credited for half-edge" in said and "notes on Bo.txt" in said and "half is" not in said
    assert not re.search(rb"\b(bo|Bo|ann|2027)\b", b" ".join(contents(new).values()))
    next_year = Tiny(new, TINY)
    assert next_year.blueprint.max_score == 5
    assert next_year.course.settings.late.percent_per_day == 5
    next_year.collect(ann=next_year.work(written=""))
    next_year.grade()
    assert list(next_year.exported()) == ["ann"]


def test_upgrade_still_tells_edits_from_what_was_given(scratch, tmp_path, monkeypatch, capsys):
    def change(master):
        master["cells"][place_of(master, "written")]["metadata"]["nbgrader"]["points"] = 3

    scratch.edit_master(change)
    assert scratch.run("init", tmp_path / "next", "--from", ".") == 0
    assert f"from {scratch.root.resolve()}." in capsys.readouterr().out
    new = Scratch(tmp_path / "next")
    later = [
        file._replace(content=file.content + b"\n# later\n") if file.name.endswith(".py") else file
        for file in shipped.shipped_files()
        if file.unit in ("", UNIT)
    ]
    monkeypatch.setattr("evalcourse.authoring.upgrade.shipped_files", lambda: later)
    assert new.run("upgrade") == 0
    assert Scratch(new.root).blueprint.max_score == 21
    assert next(new.root.glob("autograder/catalogue/unit01*")).read_text().endswith("# later\n")


@pytest.mark.parametrize(
    "line",
    [
        "c.CourseDirectory.root = {root!r}",
        "c.CourseDirectory.db_url = 'sqlite:///' + {root!r} + '/gradebook.db'",
    ],
)
def test_a_configuration_that_names_last_years_folder_is_refused(course, capsys, line):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("\n" + line.format(root=str(course.root)))
    before = contents(course.root)
    assert course.run("init", course.root.with_name("next"), "--from", course.root) == 2
    assert "names another course's" in capsys.readouterr().err
    assert contents(course.root) == before


@pytest.mark.parametrize(
    "dated",
    [
        'due = { "01" = 2027-01-01 }',
        "due.01 = 2027-01-01",
        '[ "Due" ]\n01 = 2027-01-01',
        "extensions.01.bo = 2",
    ],
)
def test_dates_go_however_they_were_written(dated):
    assert without_dates(f'timezone = "UTC"\n{dated}\n').split() in (
        ["timezone", "=", '"UTC"'],
        ["timezone", "=", '"UTC"', "[due]"],
    )


def test_dates_that_cannot_be_taken_out_are_refused():
    with pytest.raises(CourseError, match="by hand"):
        without_dates('due.01 = """\n2027-01-01"""\n')
