"""`evalcourse collect`: what lands in submitted/, what is listed, and what is refused."""

import io
import json
import stat
import zipfile
from hashlib import sha256

import pytest

from courses import OTHER_UNIT, ROOT, UNIT
from evalcourse.errors import CourseError
from evalcourse.files import files_in
from evalcourse.lms import download
from evalcourse.lms.collect import collect
from evalcourse.marks.records import Origin, submission_digest
from evalcourse.simulation.damage import code_cell, saved

NOTEBOOK = f"{UNIT}.ipynb"
BLANK = (ROOT / "release" / UNIT / NOTEBOOK).read_bytes()
LESSON = (ROOT / "notebooks" / NOTEBOOK).read_bytes()
OTHER = (ROOT / "release" / OTHER_UNIT / f"{OTHER_UNIT}.ipynb").read_bytes()
MOODLE = "Jo Doe_7_assignsubmission_file"


def work(mark):
    return BLANK.replace(b"raise NotImplementedError()", f"return {mark!r}".encode())


A, B, C = work("a"), work("b"), work("c")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Desk:
    def __init__(self, scratch):
        self.scratch, self.source = scratch, scratch.root / "download.zip"

    def collect(self, files):
        self.source.write_bytes(zipped(files))
        return collect(self.scratch.course, UNIT, self.source)

    def folder(self, student):
        return self.scratch.folder("submitted", student)

    def placed(self, student):
        return [path.read_bytes() for path in sorted(self.folder(student).glob("*.ipynb"))]

    def kept(self, student):
        return {path.read_bytes() for path in self.folder(student).rglob("*.ipynb")}

    def others(self, student):
        files = [p for p in files_in(self.folder(student)) if p.suffix != ".ipynb"]
        names = {p.relative_to(self.folder(student)).as_posix(): p.read_bytes() for p in files}
        return {name: content for name, content in names.items() if name != "lms.json"}

    def origin(self, student):
        return Origin.read(self.folder(student))


@pytest.fixture
def desk(scratch):
    return Desk(scratch)


def test_a_canvas_download_through_the_command(desk, capsys):
    files = {
        "王小明_LATE_1001_501_作业.ipynb": A,
        "doejo_1002_502_hw.ipynb": A,
        "doejo_1002_601_hw-1.ipynb": B,
        "doejo_1002_602_notes.pdf": b"%PDF",
        "doejo_1002_603_hw.ipynb.pdf": b"%PDF",
        "leeana_1003_503_essay.docx": b"PK",
        "stray.txt": b"",
        "__MACOSX/._doejo_1002_502_hw.ipynb": b"\0",
        ".DS_Store": b"",
        "Thumbs.db": b"",
    }
    desk.source.write_bytes(zipped(files))
    assert desk.scratch.run("collect", "1", desk.source) == 1
    printed = capsys.readouterr().out
    assert [name for name in files if name in printed] == list(files)[5:7]
    assert desk.others("1002") == {"notes.pdf": b"%PDF", "hw.ipynb.pdf": b"%PDF"}
    assert desk.others("1003") == {"essay.docx": b"PK"}
    assert desk.scratch.course.students(UNIT) == ["1001", "1002", "1003"]
    assert (desk.folder("1001") / NOTEBOOK).read_bytes() == A
    assert desk.origin("1001") == Origin("王小明", True, 501)
    assert (desk.placed("1002"), desk.kept("1002"), desk.placed("1003")) == ([B], {A, B}, [])


@pytest.mark.parametrize(
    ("second", "content", "winner", "listed"),
    [
        ("hw-1.ipynb", B, B, False),
        ("hw-1.ipynb", BLANK, BLANK, False),
        ("hw-1.ipynb", B[:500], B[:500], False),
        (NOTEBOOK, BLANK, A, True),
        ("hw-1.ipynb", OTHER, A, True),
        ("lesson.ipynb", LESSON, A, False),
    ],
    ids=range(6),
)
def test_a_resubmission_wins_but_an_attachment_without_work_does_not(
    desk, second, content, winner, listed
):
    found = desk.collect({f"jo_1001_502_{second}": content, "jo_1001_501_hw.ipynb": A})
    assert (desk.placed("1001"), desk.kept("1001")) == ([winner], {A, content})
    assert [file for file, _ in found.unplaced] == [f"jo_1001_502_{second}"] * listed


@pytest.mark.parametrize(
    "draft", [f"{UNIT}-Copy1.ipynb", f"{UNIT} (1).ipynb", "draft.ipynb", f"{NOTEBOOK}.json"]
)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("jo_7_501_", "jo_7_502_"),
        (f"{MOODLE}/", f"{MOODLE}/"),
        ("HW_7_attempt_2027-02-12-16-30-10_",) * 2,
        ("7-30 - Jo Doe - Feb 12, 2027 430 PM/",) * 2,
        ("7/", "7/"),
    ],
)
def test_every_notebook_and_file_of_one_attempt_goes_to_the_grader(desk, first, second, draft):
    files = {first + NOTEBOOK: A, second + draft: B, f"{second}helper.py": b"x = 1"}
    found = desk.collect(files)
    assert (set(desk.placed("7")), desk.others("7")) == ({A, B}, {"helper.py": b"x = 1"})
    assert (found.unplaced, desk.collect(files).unchanged) == ([], ["7"])


def test_a_scrap_of_a_notebook_goes_to_the_grader_too(desk):
    scrap = saved({"cells": [code_cell("def accuracy(): ...")]})
    desk.collect({"jo_1001_501_hw.ipynb": A, "jo_1001_502_scratch.ipynb": scrap})
    assert desk.placed("1001") == [scrap, A]
    essay = saved({"cells": [{"cell_type": "markdown", "metadata": {}, "source": "My answer."}]})
    desk.collect({"bo_1002_503_hw.ipynb": A, "bo_1002_504_essay.ipynb": essay})
    assert desk.placed("1002") == [essay, A]


def test_a_notebook_that_an_earlier_version_set_aside_comes_back(desk):
    files = {"7/hw.ipynb": A, "7/hw (1).ipynb": B}
    desk.collect(files)
    (desk.folder("7") / ".earlier").mkdir()
    aside = desk.folder("7") / ".earlier" / f"{sha256(A).hexdigest()[:16]}.ipynb"
    (desk.folder("7") / NOTEBOOK).rename(aside)
    desk.collect(files)
    assert set(desk.placed("7")) == {A, B}


@pytest.mark.parametrize(
    "attempts",
    [
        ["Week_3_7_attempt_2027-02-12-09-30-00_", "Week_3_7_attempt_2027-02-12-16-30-00_"],
        ["7-30 - Jo - Feb 12, 2027 930 AM/", "7-30 - Jo - Feb 12, 2027 430 PM/"],
        ["7-30 - Jo - Feb 9, 2027 930 PM - ", "7-30 - Jo - Feb 12, 2027 430 PM - "],
    ],
)
def test_two_attempts_are_one_student_with_the_later_work_and_its_time(desk, attempts):
    early, late = ({f"{at}hw.ipynb": work(at), f"{at}a.py": at.encode()} for at in attempts)
    for files in (early, early | late, early):
        assert desk.collect(files).unplaced == []
    assert desk.scratch.course.students(UNIT) == ["7"]
    assert desk.placed("7") == [work(attempts[1])]
    assert desk.others("7") == {"a.py": attempts[1].encode()}
    assert desk.origin("7").time == "2027-02-12T16:30:00"


def test_a_students_file_cannot_pose_as_a_record(desk):
    desk.collect({f"{MOODLE}/hw.ipynb": A, f"{MOODLE}/timestamp.txt": b"2020-01-01"})
    assert desk.others("7") == {"student-timestamp.txt": b"2020-01-01"}


def test_a_plain_folder_with_a_browsers_extension_and_a_second_file(desk):
    found = desk.collect({"ann.ipynb.json": A, "ann.pdf": b"%PDF", "bo.ipynb.txt": B, "x.pdf": b""})
    assert (desk.placed("ann"), desk.others("ann")) == ([A], {"ann.pdf": b"%PDF"})
    assert (desk.placed("bo"), [file for file, _ in found.unplaced]) == ([B], ["x.pdf"])


@pytest.mark.parametrize(
    "layout",
    [
        "Week 1/Doe, {0}({0})/Submission attachment(s)/hw.ipynb",
        "submission_1234{1}/hw.ipynb",
        "Doe_{0}_{0}_471{1}/hw.ipynb",
        "{0} - 2027-02-12 16.30 - hw.ipynb",
        "{0}_attempt_{1}_hw.ipynb",
        "{0}_assignsubmission/hw.ipynb",
    ],
)
def test_an_unknown_layout_invents_no_students(desk, layout):
    with pytest.raises(CourseError, match="Nothing was collected"):
        desk.collect({layout.format("ann", 1): A, layout.format("bo", 2): B})
    assert not (desk.scratch.root / "submitted").exists()


def test_a_blank_second_download_does_not_displace_the_work(desk):
    desk.collect({f"{MOODLE}/hw.ipynb": A, f"{MOODLE}/hw (1).ipynb": BLANK})
    assert desk.placed("7") == [A]


def test_rivals_that_no_name_separates_all_go_to_the_grader(desk):
    desk.collect({f"{MOODLE}/one.ipynb": A, f"{MOODLE}/two.ipynb": B, f"{MOODLE}/same.ipynb": B})
    assert set(desk.placed("7")) == {A, B}


def test_a_moodle_user_with_one_name_is_not_litter(desk):
    desk.collect({". Sari_8_assignsubmission_file/hw.ipynb": A})
    assert (desk.placed("8"), desk.origin("8").name) == ([A], ". Sari")


def test_a_whole_handout_zipped_or_not(desk):
    desk.scratch.run("handout", UNIT, "--out", "handout.zip")
    with zipfile.ZipFile(desk.scratch.root / "handout.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= {f"{UNIT}/{NOTEBOOK}": A, f"{UNIT}/.ipynb_checkpoints/x-checkpoint.ipynb": B}
    own = zipped(files | {link(".venv/bin/python"): b"python3", "mine.py": b""})
    found = desk.collect({"ann.zip": own} | {f"bo/{name}": each for name, each in files.items()})
    assert desk.placed("ann") == desk.placed("bo") == [A]
    assert (found.unplaced, desk.others("ann"), desk.others("bo")) == ([], {"mine.py": b""}, {})


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"not a zip", "not a zip"),
        (zipped({"a.pdf": b""}), "no notebook"),
        (zipped({"inner.zip": zipped({"a.ipynb": A})}), "no notebook"),
        (zipped({"../a.ipynb": A}), "climbs out"),
        (zipped({link("a.ipynb"): b"../../source"}), "is a link"),
    ],
    ids=range(5),
)
def test_a_bad_zip_of_a_student_is_listed_and_stops_nobody_else(desk, content, why):
    found = desk.collect({"jo_1001_501_hw.zip": content, "bo_1002_502_hw.ipynb": B})
    ((file, reason),) = found.unplaced
    assert (file.split("/")[0], why in reason) == ("jo_1001_501_hw.zip", True)
    assert (desk.placed("1001"), desk.placed("1002")) == ([], [B])


def test_a_folder_inside_the_course_and_a_single_notebook(desk):
    inbox = desk.scratch.root / "inbox"
    inbox.mkdir()
    (inbox / "Zoë.ipynb").write_bytes(A)
    before = everything(inbox)
    assert desk.scratch.run("collect", UNIT, "inbox") == 0
    assert (desk.placed("Zoë"), everything(inbox)) == ([A], before)
    (inbox / "Zoë.ipynb").write_bytes(B)
    assert desk.scratch.run("collect", UNIT, "inbox/Zoë.ipynb") == 0
    assert (desk.placed("Zoë"), desk.kept("Zoë")) == ([B], {A, B})


@pytest.mark.parametrize("source", [".", "..", "submitted", "submitted/ann", "source"])
def test_the_course_itself_is_not_collected(desk, source, capsys):
    desk.collect({"ann.ipynb": A})
    before = everything(desk.scratch.root / "submitted")
    assert desk.scratch.run("collect", UNIT, source) == 2
    assert "the course's own files" in capsys.readouterr().err
    assert everything(desk.scratch.root / "submitted") == before


def test_names_that_would_share_a_folder_are_not_merged(desk):
    found = desk.collect({"a?b.ipynb": A, "a*b.ipynb": B, "Jo.ipynb": A, "jo.ipynb": B})
    assert [file for file, _ in found.unplaced] == ["a*b.ipynb", "jo.ipynb"]
    assert desk.placed("a_b") == desk.placed("Jo") == [A]


def test_the_timestamp_is_the_one_beside_the_notebook(desk):
    old = {f"ann/{UNIT}/{NOTEBOOK}": A, f"ann/{UNIT}/timestamp.txt": b"2027-01-01 10:00"}
    desk.collect(old | {"ann/03-f1/03-f1.ipynb": OTHER, "ann/03-f1/timestamp.txt": b"2027-03-03"})
    assert (desk.folder("ann") / "timestamp.txt").read_text() == "2027-01-01 10:00"
    desk.collect({f"ann/{UNIT}/{NOTEBOOK}": B, f"ann/{UNIT}/timestamp.txt": b"2027-01-02 10:00"})
    desk.collect(old)
    assert (desk.folder("ann") / "timestamp.txt").read_text() == "2027-01-02 10:00"


@pytest.mark.parametrize("name", ["jo_LATE_7_501_hw.ipynb", f"{MOODLE}/hw.ipynb", "7.ipynb"])
def test_the_same_download_again_changes_nothing(desk, name):
    desk.collect({name: A})
    before = everything(desk.folder("7"))
    found = desk.collect({name: A})
    assert (found.new, found.unchanged, found.unplaced) == ([], ["7"], [])
    assert everything(desk.folder("7")) == before
    (desk.folder("7") / NOTEBOOK).write_bytes(B)  # mended by hand
    assert desk.collect({name: A}).unplaced == []
    assert desk.placed("7") == [B]


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_canvas_downloads_in_any_order(desk, order):
    downloads = [
        {"jo_1001_501_hw.ipynb": A, "bo_1002_502_hw.ipynb": C},
        {"jo_LATE_1001_601_hw-1.ipynb": B},
    ]
    for number in order:
        assert desk.collect(downloads[number]).unplaced == []
    assert (desk.placed("1001"), desk.kept("1001"), desk.placed("1002")) == ([B], {A, B}, [C])
    assert desk.origin("1001") == Origin("jo", True, 601)


def test_an_older_moodle_download_is_listed_and_changes_nothing(desk):
    for content in (A, B, A):
        found = desk.collect({f"{MOODLE}/hw.ipynb": content})
    assert (desk.placed("7"), desk.kept("7")) == ([B], {A, B})
    assert "collected before" in found.unplaced[0][1]


@pytest.mark.parametrize("version", [501, 601])
def test_the_late_flag_follows_canvas_though_the_file_is_the_same(desk, version):
    desk.collect({"jo_1001_501_hw.ipynb": A})
    digest = submission_digest(desk.folder("1001"))
    assert desk.collect({f"jo_LATE_1001_{version}_hw.ipynb": A}).late == ["1001"]
    assert desk.collect({f"jo_1001_{version}_hw.ipynb": A}).late == []
    assert submission_digest(desk.folder("1001")) == digest


def test_a_file_sent_by_email_outlives_the_next_canvas_collect(desk):
    canvas = {"jo_LATE_1001_501_hw.ipynb": A[:500]}
    for files in (canvas, {"1001.ipynb": B}, canvas):
        desk.collect(files)
    assert (desk.placed("1001"), desk.origin("1001")) == ([B], Origin("jo", True, 501))


def test_another_unit_collected_by_mistake_replaces_nothing(desk):
    desk.collect({"jo_1001_501_hw.ipynb": A})
    found = desk.collect({"jo_LATE_1001_901_hw.ipynb": OTHER})
    assert found.unplaced == [("jo_LATE_1001_901_hw.ipynb", "it is not this assignment")]
    assert (desk.placed("1001"), desk.origin("1001").late) == ([A], False)


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ("../evil.ipynb", "climbs out"),
        ("a/../../evil.ipynb", "climbs out"),
        ("..\\evil.ipynb", "climbs out"),
        ("/evil.ipynb", "climbs out"),
        ("C:\\evil.ipynb", "climbs out"),
        (link("bo.ipynb"), "is a link"),
    ],
)
def test_an_unsafe_zip_is_refused_whole(desk, entry, why):
    with pytest.raises(CourseError, match=why):
        desk.collect({"ann.ipynb": A, entry: B})
    assert not (desk.scratch.root / "submitted").exists()


def test_a_link_in_a_folder_is_refused(desk, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ann.ipynb").symlink_to(desk.scratch.course.master_path(UNIT))
    assert desk.scratch.run("collect", UNIT, tmp_path / "in") == 2
    assert not (desk.scratch.root / "submitted").exists()


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", len(A)), ("MOST_ENTRIES", 1)])
def test_past_the_limits_nothing_is_unpacked(desk, monkeypatch, limit, value):
    monkeypatch.setattr(download, limit, value)
    monkeypatch.setattr(download.Upload, "read", None)
    with pytest.raises(CourseError, match="unpacks to over"):
        desk.collect({"ann.ipynb": A, "bo.ipynb": B})
    assert not (desk.scratch.root / "submitted").exists()


@pytest.mark.parametrize(
    "content", [None, b"", zipped({}), zipped({"ann.ipynb": A})[:200]], ids=range(4)
)
def test_no_usable_download(desk, content, capsys):
    if content is not None:
        desk.source.write_bytes(content)
    assert desk.scratch.run("collect", UNIT, desk.source) == 2
    assert "download.zip" in capsys.readouterr().err
    assert not (desk.scratch.root / "submitted").exists()


def test_an_answer_typed_above_every_raise_is_still_work(desk):
    typed = json.loads(BLANK.replace(b"# YOUR CODE HERE", b"return 1"))
    desk.collect({"jo_1001_501_a.ipynb": A, "jo_1001_502_b.ipynb": saved(typed)})
    assert desk.placed("1001") == [A, saved(typed)]
