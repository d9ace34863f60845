"""Whose file is it?"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses import UNIT
from evalcourse.lms.names import owners_of

NOTEBOOK = f"{UNIT}.ipynb"
CLASSMATES = ["kimbo_1002_50002_a.ipynb", "leeana_1003_50003_a.ipynb"]


def read(*paths):
    return owners_of([tuple(path.split("/")) for path in paths], UNIT)


def students(*paths):
    kind, owners = read(*paths)
    return kind, [owner and owner.student for owner in owners]


@pytest.mark.parametrize("others", [[], CLASSMATES], ids=["alone", "in a class"])
@pytest.mark.parametrize(
    ("file", "name", "student", "late"),
    [
        (f"doejo_1001_50001_{NOTEBOOK}", "doejo", "1001", False),
        (f"doejo_LATE_1001_50001_{NOTEBOOK}", "doejo", "1001", True),
        ("doejo_late_1001_50001_a.ipynb", "doejo", "1001", True),
        ("late_1001_50001_a.ipynb", "late", "1001", False),
        ("doejo_1001_50001_LATE_copy.ipynb", "doejo", "1001", False),
        ("doejo_1001_50001_x_LATE_1002_99999_y.ipynb", "doejo", "1001", False),
        ("doejo_1001_50001_hw_3_2_final.ipynb", "doejo", "1001", False),
        ("doejo_1001_50001_hw_20270212_170000_v.ipynb", "doejo", "1001", False),
        ("doejo_1001_50001_2027_02_12.ipynb", "doejo", "1001", False),
        ("van_der_berg2_1001_50001_a.ipynb", "van_der_berg2", "1001", False),
        ("user_7_1001_50001_a_1_b.ipynb", "user_7", "1001", False),
        ("user_7_12_LATE_1001_50001_a.ipynb", "user_7_12", "1001", True),
        ("王小明_1001_50001_作业.ipynb", "王小明", "1001", False),
        ("محمدعلي_LATE_1001_50001_a.ipynb", "محمدعلي", "1001", True),
        ("jose\u0301_1001_50001_a.ipynb", "jos\xe9", "1001", False),
        ("anon_Xy3k9_50001_a.ipynb", "", "Xy3k9", False),
        ("LATE_anon_Xy3k9_50001_a.ipynb", "", "Xy3k9", True),
    ],
)
def test_canvas_names(others, file, name, student, late):
    kind, (owner, *_) = read(file, *others)
    assert (kind, owner.name, owner.student, owner.late) == ("Canvas", name, student, late)
    assert owner.version == 50001


@given(
    st.from_regex(r"[a-zé李]{1,5}(_?[a-z0-9]{1,2}){0,3}", fullmatch=True),
    st.booleans(),
    st.from_regex(r"([a-zA-Z]{1,3}|[0-9]{1,6}|LATE|[_ .-]){1,8}", fullmatch=True),
)
def test_no_name_or_file_name_changes_the_owner(name, late, file):
    _, (owner, *_) = read(f"{name}{'_LATE' * late}_1001_50001_{file}.ipynb", *CLASSMATES)
    assert (owner.name, owner.student, owner.late) == (name, "1001", late)


@pytest.mark.parametrize("others", [[], CLASSMATES], ids=["alone", "in a class"])
@pytest.mark.parametrize("file", ["link.html", "text.html"])
@pytest.mark.parametrize("name", ["doejo", "doejo_LATE", "van_der_berg2"])
def test_a_canvas_link_or_typed_text_is_that_students(others, name, file):
    kind, (owner, *_) = read(f"{name}_1001_{file}", *others)
    assert (kind, owner.student, owner.late, owner.file) == (
        "Canvas",
        "1001",
        "LATE" in name,
        (file,),
    )
    assert read(f"{name}_1001_50001_{file}", *others)[1][0].version == 50001


@pytest.mark.parametrize(
    ("rest", "name", "file"),
    [
        ("A00111111_Ada_Ost_Feb 12, 2027 430 PM_hw.ipynb", "A00111111 - Ada Ost", "hw.ipynb"),
        ("Ada_Ost_Feb 12, 2027 430 PM_a_2027 - 12.ipynb", "Ada Ost", "a_2027 - 12.ipynb"),
        ("Ada_Ost_Feb 12, 2027 430 PM/hw.ipynb", "Ada Ost", "hw.ipynb"),
        ("Ada_Ost - Feb 12, 2027 430 PM - hw_2027_12.ipynb", "Ada_Ost", "hw_2027_12.ipynb"),
    ],
)
def test_brightspace_names(rest, name, file):
    kind, (owner,) = read(f"10231-881 - {rest}")
    assert (kind, owner.student, owner.name, owner.file) == ("Brightspace", "10231", name, (file,))
    assert f"{owner.time}" == "2027-02-12 16:30:00"


def test_a_canvas_name_that_reads_two_ways_is_not_guessed():
    assert students("user_12_34_56_a.ipynb", "kim_78_90_a.ipynb") == ("Canvas", [None, "78"])


def test_one_file_named_like_moodle_does_not_change_the_kind():
    odd = "doejo_1001_50001_Jo_7_assignsubmission_file_a.ipynb"
    assert students(odd, *CLASSMATES) == ("Canvas", ["1001", "1002", "1003"])


@pytest.mark.parametrize("wrapper", ["", "NLP-Assignment 1-77/"])
@pytest.mark.parametrize("layout", ["_file/", "_file_/", "_file_"])
@pytest.mark.parametrize("name", ["Jo Doe", "Зоя Иванова", "R2_D2 O'Neil_3", "Team 4-Jo Doe"])
def test_moodle_layouts(wrapper, layout, name):
    file = "Bo_999_assignsubmission_file_hw_1_2_x.ipynb"
    kind, (owner,) = read(f"{wrapper}{name}_4711_assignsubmission{layout}{file}")
    assert (kind, owner.student, owner.name, owner.late) == ("Moodle", "4711", name, False)


@pytest.mark.parametrize("wrapper", ["", "submissions/", "tuesday/group a/", f"{UNIT}/"])
@pytest.mark.parametrize(
    "layout",
    [
        "{}.ipynb",
        "{} (1).ipynb",
        "{}-Copy1.ipynb",
        "{}.zip",
        "{}/homework.ipynb",
        "{}_" + NOTEBOOK,
        UNIT + "-{}.ipynb",
        "{}/" + f"{UNIT}/{NOTEBOOK}",
    ],
)
def test_plain_layouts(wrapper, layout):
    paths = [wrapper + layout.format(name) for name in ("ann", "李雷")]
    assert students(*paths) == ("plain", ["ann", "李雷"])


@pytest.mark.parametrize(
    "paths",
    [
        ["ann.ipynb"],
        ["submissions/ann.ipynb"],
        ["week 3/ann.ipynb"],
        ["ann/homework.ipynb"],
        [f"ann/{NOTEBOOK}", "ann/lesson.ipynb"],
        ["tuesday/ann/homework.ipynb"],
        [f"submitted/ann/{UNIT}/{NOTEBOOK}", "submitted/ann/03-f1/03-f1.ipynb"],
    ],
)
def test_one_student_only(paths):
    assert students(*paths) == ("plain", ["ann"] * len(paths))


def test_a_file_beside_the_wrapper_does_not_make_the_class_one_student():
    assert students("all/ann.ipynb", "all/bo.ipynb", "notes.txt") == ("plain", ["ann", "bo", None])


def test_dates_in_plain_names_are_not_canvas_ids():
    kind, found = students("ann_2027_12_hw.ipynb", "bo_2027_12_hw.ipynb")
    assert (kind, found) == ("plain", ["ann_2027_12_hw", "bo_2027_12_hw"])
