"""No solution, hidden test, rubric or student's work goes to students, under any name."""

import base64
import gzip
import html
import io
import json
import lzma
import tarfile
import zipfile
from logging import Logger

import pytest
from matplotlib.figure import Figure
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from openpyxl import Workbook

from courses import OTHER_UNIT, ROOT, UNIT
from evalcourse.authoring import single
from evalcourse.course import unpacking
from evalcourse.course.folder import Course
from evalcourse.course.guard import refuse_secrets
from evalcourse.errors import CourseError
from evalcourse.files import contents, write_atomically
from evalcourse.simulation.damage import saved
from nlpeval.notebook.cells import grade_id, text_of

MASTER = (ROOT / "source" / UNIT / f"{UNIT}.ipynb").read_bytes()
CELLS = {grade_id(cell): text_of(cell) for cell in json.loads(MASTER)["cells"]}


def unmarked(text):
    return "\n".join(line for line in text.splitlines() if not line.strip().startswith("###"))


AS_SCRIPT = "\n".join(CELLS.values())
SOLUTION = unmarked(max((t for t in CELLS.values() if "### BEGIN SOLUTION" in t), key=len))
HIDDEN_TEST = unmarked(max((t for t in CELLS.values() if "HIDDEN TESTS" in t), key=len))
RUBRIC = CELLS["written"].partition("Rubric.")[2]


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.bin", content)
    return buffer.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        (entry := tarfile.TarInfo("data")).size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def in_a_workbook(content):
    (book := Workbook()).active.append([content.decode()])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def in_a_pdf(content):
    (figure := Figure(figsize=(30, 10))).text(0, 0, content.decode(), parse_math=False)
    figure.savefig(buffer := io.BytesIO(), format="pdf")
    return buffer.getvalue()


def on_a_page(content):
    return "".join(f"<b>{html.escape(word)}</b> " for word in content.decode().split()).encode()


PACKINGS = {
    "plain": bytes,
    "commented out": lambda content: content.replace(b"\n", b"\r\n# "),
    "UTF-16": lambda content: content.decode().encode("utf-16"),
    "JSON": lambda content: json.dumps(content.decode().splitlines(keepends=True)).encode(),
    "zip in zip": lambda content: zipped(zipped(content)),
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "tar": tarred,
    "base64": lambda content: b"x = '" + base64.b64encode(zipped(content)) + b"'",
    "workbook": in_a_workbook,
    "PDF": in_a_pdf,
    "page": on_a_page,
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_secret_is_found_without_its_markers_however_it_is_packed(pristine, packing):
    pack = PACKINGS[packing]
    for secret in (SOLUTION, HIDDEN_TEST, RUBRIC):
        with pytest.raises(CourseError, match=f"data.csv.* holds a .* from {UNIT}"):
            refuse_secrets(pristine.course, {"data.csv": pack(secret.encode())})
    refuse_secrets(pristine.course, {"data.csv": pack(b"text,label\nbegin solution end solution")})


def test_what_else_students_must_not_get(scratch):
    essay, key = b"My own words. " * 30, "Two of the three flagged are spam, so precision is 0.67."
    scratch.hand_in("ann", essay, "essay.txt")
    scratch.run("export", UNIT, "--out", "grades.csv")
    write_atomically(scratch.root / "exams/mid/exam.json", json.dumps({"A": [{"solution": key}]}))
    kept = [*scratch.root.glob("autograder/*/unit01*.py"), scratch.root / "gradebook.db"]
    assert len(kept) == 3
    for content in [
        *(path.read_bytes() + b"\n" for path in [*kept, scratch.root / "grades.csv"]),
        essay,
        f"Key A\n1. {key}".encode(),
        saved(scratch.notebook(**dict.fromkeys(scratch.solutions, "x = 1"))),
        b"### BEGIN HIDDEN TESTS\nassert an_old_draft\n### END HIDDEN TESTS",
    ]:
        with pytest.raises(CourseError, match="notes.txt holds"):
            refuse_secrets(scratch.course, {"notes.txt": content})


def test_all_that_the_course_itself_hands_out_passes():
    refuse_secrets(Course.at(ROOT), contents(ROOT / "notebooks") | contents(ROOT / "release"))


def test_what_cannot_be_looked_into_is_refused(pristine, monkeypatch):
    nested = b"data"
    for _ in range(unpacking.DEEPEST + 1):
        nested = gzip.compress(nested)
    monkeypatch.setattr(unpacking, "MOST_BYTES", 10_000)
    cut_short = (zipped(b"cut")[:40], gzip.compress(MASTER)[:200], b"%PDF-1.7")
    for content in (nested, zipped(bytes(20_000)), b"Rar!\x1a", *cut_short):
        with pytest.raises(CourseError, match="data cannot be checked"):
            refuse_secrets(pristine.course, {"data": content})


@pytest.mark.parametrize("name", [f"{UNIT}.py", f"{UNIT}.ipynb.bak"])
def test_a_stray_copy_stops_every_route(scratch, capsys, name):
    (scratch.folder("source", ".") / name).write_bytes(
        AS_SCRIPT.encode() if name.endswith(".py") else MASTER
    )
    released = contents(scratch.root / "release" / UNIT)
    for command, status in {"handout 1 --out h.zip": 2, "handout 1 --single --out h": 2}.items():
        assert scratch.run(*command.split()) == status
        assert f"source/{UNIT}/{name} holds" in capsys.readouterr().err
    with pytest.raises(CourseError, match="holds"):
        single.assignment(scratch.course, UNIT)  # as the site has it
    assert not [*scratch.root.glob("h*")]
    assert contents(scratch.root / "release" / UNIT) == released


@pytest.mark.slow
def test_release_and_formgraders_buttons(scratch, capsys):
    released = contents(scratch.root / "release" / UNIT)
    (scratch.folder("source", ".") / "old.txt").write_bytes(MASTER)
    (scratch.root / "source" / OTHER_UNIT / ".master.swp").write_bytes(MASTER)
    assert scratch.run("release") == 1
    assert f"{UNIT} was not released. source/{UNIT}/old.txt holds" in capsys.readouterr().out
    config = scratch.course.config
    formgrader = NbGraderAPI(CourseDirectory(config=config), config=config, log=Logger("own"))
    generated = formgrader.generate_assignment(OTHER_UNIT)
    assert (generated["success"], ".master.swp holds" in generated["log"]) == (False, True)
    assert contents(scratch.root / "release" / UNIT) == released

    (scratch.root / "exchange").mkdir(exist_ok=True)
    (stray := scratch.root / "release" / UNIT / "mine.ipynb").write_bytes(MASTER)
    assert "mine.ipynb holds" in formgrader.release_assignment(UNIT)["error"]
    assert contents(scratch.root / "exchange") == {}
    stray.unlink()
    assert formgrader.release_assignment(UNIT)["success"]


def test_a_master_among_the_lessons(scratch, capsys):
    (scratch.root / "notebooks" / f"{UNIT}.ipynb").write_bytes(MASTER)
    for command in ("lectures --out site", "handout 1 --out h.zip", "handout 1 --single --out h"):
        assert scratch.run(*command.split()) == 2
        assert f"notebooks/{UNIT}.ipynb holds" in capsys.readouterr().err


def test_handout_lists_the_other_files_that_it_carries(scratch, capsys):
    (scratch.folder("source", ".") / "reviews.csv").write_text("text,label\ngood,1\n")
    for options in (["--out", "h.zip"], ["--single", "--out", "h"]):
        assert scratch.run("handout", UNIT, *options) == 0
        assert (
            f"Students also get these from source/{UNIT}: reviews.csv." in capsys.readouterr().out
        )
