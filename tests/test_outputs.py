"""No output replaces what the course keeps, and none appears in part."""

import errno
from pathlib import Path

import pytest

from courses import UNIT
from evalcourse.course.protected import refuse_to_replace
from evalcourse.errors import CourseError
from evalcourse.files import contents, explained, together, write_atomically

FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "command",
    [
        "export all --out gradebook.db",
        "export 1 --out course.toml",
        "report 1 --out roster.json",
        f"handout 1 --out source/{UNIT}/{UNIT}.ipynb",
        "handout 1 --single --out notebooks",
        f"marking 1 --out source/{UNIT}",
        "feedback 1 --zip nbgrader_config.py",
        "gradescope 1 --out autograder/catalogue/autograder.zip",
        "lectures --out submitted/site",
    ],
)
def test_no_command_writes_over_the_course(scratch, capsys, command):
    scratch.hand_in("ann", scratch.notebook())
    before = contents(scratch.root)
    assert scratch.run(*command.split()) == 2
    assert "the course keeps" in capsys.readouterr().err
    assert contents(scratch.root) == before


def test_what_is_kept_under_another_name_or_in_another_course(scratch, pristine):
    (scratch.root / "link.csv").symlink_to("gradebook.db")
    (scratch.root / "twin.csv").hardlink_to(scratch.root / "gradebook.db")
    kept = ["link.csv", "twin.csv", "x/../gradebook.db", pristine.root / "gradebook.db"]
    kept += [f"release/{UNIT}/grades.csv", "release", "history/x.csv", "exams/a", "exchange/a.csv"]
    for name in kept:
        with pytest.raises(CourseError, match="the course keeps"):
            refuse_to_replace(scratch.course, scratch.root / name)
    for name in ["grades.csv", ".", "release/01.zip", "feedback/all.zip", "sources/x.csv"]:
        refuse_to_replace(scratch.course, scratch.root / name)


def write_two(folder, then=None):
    with together(folder) as scratch:
        (scratch / "a.txt").write_text("new")
        if then:
            raise then
        write_atomically(scratch / "b" / "b.txt", "new")


@pytest.mark.parametrize("failure", [FULL, KeyboardInterrupt()])
@pytest.mark.parametrize("earlier", [{}, {"a.txt": b"old", "mine.txt": b"mine"}])
def test_several_files_appear_whole_or_not_at_all(tmp_path, earlier, failure):
    out = tmp_path / "out"
    for name, content in earlier.items():
        write_atomically(out / name, content)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(type(failure)):
        write_two(out, type(failure)(*failure.args))
    assert (sorted(tmp_path.rglob("*")), contents(out)) == (before, earlier)
    write_two(out)
    assert contents(out) == earlier | {"a.txt": b"new", "b/b.txt": b"new"}
    assert list(tmp_path.rglob(".*")) == []


def test_a_file_that_cannot_be_put_in_place_undoes_the_others(tmp_path):
    write_atomically(tmp_path / "a.txt", "old")
    write_atomically(tmp_path / "b", "in the way")
    with pytest.raises(FileExistsError):
        write_two(tmp_path)
    assert contents(tmp_path) == {"a.txt": b"old", "b": b"in the way"}


def test_a_full_disk_is_reported_with_a_path(scratch, monkeypatch, capsys):
    def fail(*_):
        raise OSError(*FULL.args)

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert scratch.run("export", UNIT, "--out", "grades.csv") == 2
    assert capsys.readouterr().err.endswith("grades.csv: No space left on device\n")
    place, _, cause = explained(FULL).rpartition(": ")
    assert (Path(place).is_dir(), cause) == (True, "No space left on device")
