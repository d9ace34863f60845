"""Every tab, row and column of a class list gives a student, or is named."""

import pytest
from openpyxl import Workbook

from evalcourse.errors import CourseError
from evalcourse.lms.class_list import read_class_list

HEADER = ["id", "name", "group"]


@pytest.fixture
def read(tmp_path):
    def read(content=None, merged=(), **tabs):
        if content:
            (tmp_path / "list").write_bytes(content)
        else:
            book = Workbook()
            for title, rows in tabs.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
                for cells in merged:
                    sheet.merge_cells(cells)
            book.save(tmp_path / "list")
        found = read_class_list(tmp_path / "list")
        read.said, read.incomplete = " ".join(found.notes), found.incomplete
        return [(each.key, each.name, each.group) for each in found.members]

    return read


def test_a_tab_for_each_section(read):
    members = read(A=[HEADER, ["ann", "Ann", "Red"]], B=[["Section B"], ["name", "id"], ["Bo", 7]])
    assert (members, read.incomplete) == ([("ann", "Ann", "Red"), ("7", "Bo", "")], False)
    assert "tab 'B', row 1 ('Section B')" in read.said


def test_a_student_on_two_tabs_is_one_unless_they_disagree(read):
    names = [["id", "name"], ["ann", "Ann"]]
    assert read(A=names, B=[["id", "group"], ["ann", "Red"]]) == [("ann", "Ann", "Red")]
    with pytest.raises(CourseError, match="tab 'A', row 2 and tab 'B', row 2"):
        read(A=names, B=[["id", "name"], ["ann", "Anna"]])


def test_a_tab_without_the_headings_is_named(read):
    assert len(read(A=[HEADER, ["ann", "Ann"]], B=[["bo", "Bo"]])) == 1
    assert ("tab 'B' ('bo, Bo')" in read.said, read.incomplete) == (True, True)


def test_a_merged_group_cell_is_in_each_of_its_rows(read):
    rows = [HEADER, ["ann", "Ann", "Red"], ["bo", "Bo"], ["cy", "Cy"]]
    assert [group for *_, group in read(A=rows, merged=["C2:C3"])] == ["Red", "Red", ""]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("id,name\nann,Ann\n,Bo Chen\n", "no id: line 3 ('Bo Chen')"),
        ("id,name\nann,Lee, Ann\n", "line 2 ('Ann')"),
        ("bo,Bo\nid,name\nann,Ann\n", "line 1 ('bo, Bo')"),
        ('id,name\nann,"Ann\nbo,Bo"\n', "lines 2 to 3"),
        ("id,name,,id,name\n1,Ann,,3,Cy\n2,Bo,,4,Di\n", "beside the first: column 'id' ('3, 4')"),
    ],
)
def test_what_may_be_a_student_needs_the_user(office, text, named):
    assert office.run("roster", office.file("list.csv", text)) == 1
    assert named in office.said


@pytest.mark.parametrize(
    "text",
    [b'id,name\n="007","Ng, Ann"\n', b"No.,Student Number,Surname,Given name\n1,007,Ng,Ann\n"],
)
def test_ids_as_an_office_writes_them(read, text):
    assert (read(text), read.incomplete) == ([("007", "Ng, Ann", "")], False)


def test_a_column_that_gives_nothing_is_named(read):
    read(b"id,name,Team name,name\n1001.0,Ann,Red,Annie\n")
    assert read.said == "list: not used: column 'Team name', column 'name'."


@pytest.mark.parametrize(("name", "encoding"), [("李雷", "gbk"), ("Иван", "cp1251")])
def test_an_encoding_that_was_guessed_is_shown_with_a_name(read, name, encoding):
    text = f"id,name\nann,Ann\nli,{name}\n"
    _, (_, garbled, _) = read(text.encode(encoding))
    assert f"read as windows-1252, which gives {garbled!r}" in read.said
    assert (read(text.encode("utf-16"))[1][1], read.said) == (name, "")
