"""`evalcourse upgrade`, on a folder from the first release and on a new one."""

import json
import shutil

import pytest

from courses import ROOT, UNIT, Scratch
from evalcourse.authoring import shipped, upgrade
from evalcourse.authoring.scaffold import init
from evalcourse.authoring.upgrade import Fate
from evalcourse.cli import main
from evalcourse.course.settings import read_settings
from evalcourse.files import contents, write_atomically

MASTER, LESSON = f"source/{UNIT}/{UNIT}.ipynb", f"notebooks/{UNIT}.ipynb"
ENTRIES = "autograder/catalogue/unit01_positives_negatives.py"
NEW = "source/40-new/40-new.ipynb"


@pytest.fixture
def newer(monkeypatch):
    """A later version, with every notebook changed and a unit added. It ships units 01 and 03."""
    files = []
    for file in shipped.shipped_files():
        if file.name.endswith(".ipynb"):
            file = file._replace(content=file.content.replace(b'"# ', b'"# Newer ', 1))
        if file.unit in ("", UNIT, "03-f1"):
            files.append(file)
    files.append(
        shipped.File(
            NEW, b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}', "40-new"
        )
    )
    monkeypatch.setattr(upgrade, "shipped_files", lambda: files)
    return {file.name: file.content for file in files}


def exported(course):
    course.run("export", "3", "--out", course.root.parent / "grades.csv")
    return (course.root.parent / "grades.csv").read_text("utf-8-sig")


def retitle(notebook):
    notebook["cells"][0]["source"] = "# Mine"


@pytest.mark.slow
def test_a_first_release_folder_is_upgraded_and_loses_no_grade(old, newer, capsys):
    grades, before = exported(old), contents(old.root)
    assert old.run("upgrade") == 0
    said, after = capsys.readouterr().out, contents(old.root)
    for name in (MASTER, LESSON, ENTRIES, NEW, "notebooks/03-f1.ipynb", "nbgrader_config.py"):
        assert after[name] == newer[name] and name in said
    for name in ("course.toml", "source/03-f1/03-f1.ipynb"):
        assert after[name] == before[name] and name in said
    assert b"Newer" in after[f"release/{UNIT}/{UNIT}.ipynb"]
    assert exported(old) == grades and "19.5" in grades

    assert old.run("upgrade", "--include-graded") == 0
    assert b"Newer" in old.course.master_path("03-f1").read_bytes()
    old.run("grade", "3")
    assert old.total("101") == 19.5


def test_what_the_instructor_changed_removed_or_added_stays_so(scratch, newer):
    lesson = json.loads((scratch.root / LESSON).read_bytes())
    for cell in lesson["cells"]:
        cell["metadata"]["editable"] = True
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    (scratch.root / LESSON).write_text(json.dumps(lesson))
    scratch.edit_master(retitle)
    (scratch.root / "roster.json").write_text("{}")
    (scratch.root / "source/03-f1").rename(scratch.root / "source/40-mine")
    (scratch.course.catalogue / "unit03_f1.py").rename(scratch.course.catalogue / "40-mine.py")
    before = contents(scratch.root)
    for _ in range(2):
        fates = upgrade.upgrade(scratch.course)
        assert fates[Fate.EDITED] == [MASTER] and fates[Fate.TAKEN] == ["40-new"]
        assert fates[Fate.REMOVED] == ["03-f1"]
    after = contents(scratch.root)
    changed = {name for name in after | before if after.get(name) != before.get(name)}
    assert changed - {"gradebook.db"} == {LESSON, "notebooks/03-f1.ipynb"}


@pytest.mark.slow
def test_it_can_be_stopped_after_any_file(old, newer, tmp_path, monkeypatch):
    Scratch(old.root, UNIT).edit_master(retitle)
    whole = old.copy(tmp_path / "whole")
    fates = upgrade.upgrade(whole.course)
    for allowed in range(len(fates[Fate.ADDED] + fates[Fate.REPLACED])):
        stopped, written = old.copy(tmp_path / str(allowed)), []

        def write(path, content, allowed=allowed, written=written):
            if len(written) == allowed:
                raise KeyboardInterrupt
            written.append(write_atomically(path, content))

        with monkeypatch.context() as patch:
            patch.setattr(upgrade, "write_atomically", write)
            assert stopped.run("upgrade") == 130
        assert upgrade.upgrade(stopped.course)[Fate.EDITED] == fates[Fate.EDITED]
        assert contents(stopped.root) == contents(whole.root)
        assert shipped.read_record(stopped.root) == shipped.read_record(whole.root)


@pytest.mark.parametrize(
    ("record", "said"),
    [("{", "is damaged"), ('{"version": "99.0", "files": {}}', "Install the newer one")],
)
def test_a_record_that_cannot_be_trusted_changes_nothing(scratch, newer, capsys, record, said):
    (scratch.root / shipped.RECORD).write_text(record)
    before = contents(scratch.root)
    assert scratch.run("upgrade") == 2
    assert said in capsys.readouterr().err and contents(scratch.root) == before


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"evalcourse {shipped.VERSION}\n"


def test_a_new_folder_does_not_inherit_the_checkouts_dates(tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "source/03-f1", checkout / "source/03-f1")
    shutil.copy(ROOT / "nbgrader_config.py", checkout)
    (checkout / "course.toml").write_text(
        'timezone = "UTC"\n[due]\n01 = 2030-01-01\n[extensions.01]\n"7" = 2\n'
        "[late]\npercent_per_day = 5\n"
    )
    monkeypatch.setattr(shipped, "BUNDLED", checkout)
    monkeypatch.setattr("evalcourse.authoring.scaffold.release", lambda *_, **__: None)
    settings = read_settings(init(tmp_path / "new").root / "course.toml", ["03-f1"])
    assert (settings.due, settings.extensions, settings.late.percent_per_day) == ({}, {}, 5)
