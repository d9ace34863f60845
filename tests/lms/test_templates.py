"""Filling in Canvas's and Moodle's own files, as downloaded and after a spreadsheet."""

import csv
import io
import re

import pytest
from openpyxl import Workbook

from courses import UNIT
from evalcourse.errors import CourseError
from evalcourse.lms.export import export
from evalcourse.marks.gradebook import Entry, Mark
from evalcourse.marks.records import Record
from evalcourse.marks.standing import Standing, Status


def standing(student, status, points=None, name=""):
    entry = None if points is None else Entry("", "", marks={"all": Mark(points)})
    return Standing(student, name, status, Record(), entry)


CLASS = [
    standing("1000", Status.GRADED, 12.5),
    standing("1002", Status.GRADED, 0),
    standing("1003", Status.AWAITING, 18),
    standing("1004", Status.UNREADABLE),
    standing("1005", Status.MISSING),
]
NAMES = ["Müller, Zoë", "Doe, Jo", "O’Neil, Al", "Kim, Bo", "Lee, Ana"]
CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1 (70)"]
    + ["Positives and negatives (71)", "Assignments Current Score", "Final Grade"],
    ["", "", "", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "", "10.00", "50.00", "(read only)", "(read only)"],
    *(
        [name, each.student, f"00{n}", f"login{n}", "NLP", "7.50", "", "75.00", "B"]
        for n, (name, each) in enumerate(zip(NAMES, CLASS, strict=True))
    ),
]
MOODLE = [
    ["Identifier", "Full name", "ID number", "Status", "Grade", "Maximum Grade"]
    + ["Grade can be changed", "Last modified (grade)", "Feedback comments"],
    *(
        [f"Participant {each.student}", name, f"00{n}", "Submitted", "", "50.00", "Yes", "-", ""]
        for n, (name, each) in enumerate(zip(NAMES, CLASS, strict=True))
    ),
]
TEMPLATES = {"canvas": (CANVAS, 6), "moodle": (MOODLE, 4)}
GRADES = ["31.25", "0", "", "", ""]


def as_csv(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def filled(kind):
    rows, column = TEMPLATES[kind]
    rows = each_cell(rows, str)
    for row, grade in zip(rows[-5:], GRADES, strict=True):
        row[column] = grade
    return rows


@pytest.fixture
def fill(pristine, tmp_path):
    def fill(kind, template, column=None, everyone=CLASS, separator=","):
        if isinstance(template, list):
            template = as_csv(template)
        path, out = tmp_path / "template.csv", tmp_path / "out.csv"
        path.write_bytes(template if isinstance(template, bytes) else template.encode())
        try:
            fill.result = export(everyone, pristine.blueprint, out, kind, path, column)
        except CourseError:
            assert not out.exists()
            raise
        with out.open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, delimiter=separator))

    return fill


SAVED_AS = {
    "downloaded": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "old Mac": lambda rows: as_csv(rows, lineterminator="\r"),
    "BOM": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "Windows-1252": lambda rows: as_csv(rows, ";").encode("cp1252"),
    "UTF-16": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "sep line": lambda rows: "sep=;\r\n" + as_csv(rows, ";"),
    "title": lambda rows: as_csv([["Grades, week 1", "", "", ""], [], *rows]),
    "empty rows": lambda rows: as_csv([rows[0], [""] * 9, *rows[1:], [], [""] * 9]),
    "empty columns": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
}


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize("save", SAVED_AS)
def test_only_final_scores_are_filled_in_scaled_and_nothing_else_changes(fill, kind, save):
    assert fill(kind, SAVED_AS[save](TEMPLATES[kind][0])) == filled(kind)
    assert fill.result.written == 2
    assert fill.result.left_blank == {Status.AWAITING: 1, Status.UNREADABLE: 1, Status.MISSING: 1}


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize(("saved", "written"), [(";", ";"), ("\t", ";"), (",", ",")])
def test_decimal_commas_are_kept(fill, kind, saved, written):
    def commas(rows):
        return each_cell(rows, lambda cell: re.sub(r"(\d)\.(\d)", r"\1,\2", cell))

    template = as_csv(commas(TEMPLATES[kind][0]), saved)
    assert fill(kind, template, separator=written) == commas(filled(kind))


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_headers_that_the_importer_needs_get_their_spelling_back(fill, kind, case):
    header, *rows = TEMPLATES[kind][0]
    result = fill(kind, [[f" {case(cell)}" for cell in header], *rows])
    assert result[1:] == filled(kind)[1:]
    assert [result[0][n] for n in (0, 4)] == [header[0], header[4]]


@pytest.mark.parametrize("written", ["1000.0", "1,000", "1.000", "1 000", "1,000.00", "'1000"])
def test_an_id_that_became_a_number(fill, written):
    rows = each_cell(CANVAS, lambda cell: written if cell == "1000" else cell)
    assert fill("canvas", rows)[3][6] == "31.25"


@pytest.mark.parametrize(("written", "grade"), [("1,000.00", "625"), ("7", "4.38")])
def test_other_maxima(fill, written, grade):
    assert fill("canvas", as_csv(CANVAS).replace("50.00", f'"{written}"'))[3][6] == grade


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("ID,Name,ID-Nummer,Status,Bewertung,Bestwertung,Änderbar,Geändert,Text", "Teilnehmer/in"),
        ("识别码,全名,学号,状态,成绩,最高分,可更改,最后修改,评语", "参与者"),
    ],
)
def test_a_localised_worksheet(fill, header, participant):
    rows = each_cell(MOODLE[1:], lambda cell: cell.replace("Participant ", participant))
    assert [row[4] for row in fill("moodle", [header.split(","), *rows])[1:]] == GRADES


@pytest.mark.parametrize("label", ["", "Mögliche Punkte"])
def test_points_possible_without_its_label(fill, label):
    assert fill("canvas", as_csv(CANVAS).replace("Points Possible", label))[3][6] == "31.25"


def test_a_template_without_a_maximum_gets_the_units_points(fill):
    assert fill("canvas", f"Student,ID,Section,{UNIT}\nJo,1000,A,\n")[1][3] == "12.5"
    assert fill("moodle", "Identifier,Grade,Last modified (grade)\nParticipant 1000,,-\n")[1] == [
        "Participant 1000",
        "12.5",
        "-",
    ]
    assert "out of 20" in fill.result.notice
    assert fill.result.not_in_template == ["1002", "1003", "1004"]


def test_canvas_with_split_names_and_students_known_by_login(fill):
    rows = [["LastName", "FirstName", *CANVAS[0][1:]], *([r[0], "", *r[1:]] for r in CANVAS[1:])]
    assert fill("canvas", rows, everyone=[standing("login1", Status.GRADED, 10)])[4][7] == "25"


def test_a_grade_already_in_the_template_stays_where_we_have_none(fill):
    rows = each_cell(CANVAS, str)
    rows[3][6], rows[-1][6] = "1.00", "EX"
    assert [row[6] for row in fill("canvas", rows)[3:]] == [*GRADES[:4], "EX"]


def test_an_excused_student_stays_excused_and_other_cells_stay_as_they_were(fill):
    rows = each_cell(CANVAS, lambda cell: "- extra time" if cell == "NLP" else cell)
    rows[3][6] = "EX"
    result = fill("canvas", rows)
    assert (result[3], result[4][6]) == (rows[3], "0")
    assert "Kept as excused: 1000." in fill.result.notice


def test_comments_reach_the_comment_column_as_text_after_what_is_there(fill):
    everyone = [standing("1000", Status.GRADED, 1), standing("1002", Status.GRADED, 2)]
    for each in everyone:
        each.entry.comments["written"] = "- <b>P</b>\nSay why."
    rows, ours = each_cell(MOODLE, str), "&#45; &lt;b&gt;P&lt;/b&gt;<br>Say why."
    rows[2][-1] = "See me."
    once = fill("moodle", rows, everyone=everyone)
    assert [row[-1] for row in once[1:3]] == [ours, f"See me.<br>-{ours[5:]}"]
    assert fill("moodle", once, everyone=everyone) == once


def test_an_export_that_fails_half_way_leaves_the_earlier_file(pristine, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text(content[:10].decode())
        raise OSError("No space left on device")

    (tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
    with pytest.raises(OSError):
        export(CLASS, pristine.blueprint, tmp_path / "out.csv")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"earlier"}


def test_blackboard_refuses_a_column_of_percentages(fill):
    with pytest.raises(CourseError, match="primary display"):
        fill("blackboard", "Username,HW [Total Pts: 50 Percentage] |1\n1000,\n")


def test_extra_credit_is_capped_only_for_moodle(fill):
    star = [standing("1000", Status.GRADED, 22)]
    assert fill("moodle", MOODLE, everyone=star)[1][4] == "50"
    assert fill("canvas", CANVAS, everyone=star)[3][6] == "55"


@pytest.mark.parametrize("column", ["quiz 1", "Quiz 1 (70)"])
def test_column_names_the_assignment(fill, column):
    assert fill("canvas", CANVAS, column)[3][5:7] == ["6.25", ""]
    assert "'Quiz 1 (70)', out of 10" in fill.result.notice


@pytest.mark.parametrize(
    ("kind", "old", "new", "message"),
    [
        ("canvas", "Positives and negatives", "Homework", "--column.*Quiz 1.*Homework"),
        ("canvas", "50.00", "0.00", "Points Possible"),
        ("canvas", "50.00", "1.000", "plain number"),
        ("canvas", "1002", "1.00E+03", "rounded"),
        ("canvas", "1002", "1000", "two rows"),
        ("canvas", ",100", ",900", "No student"),
        ("canvas", ",ID,", ",Number,", "no Student and ID"),
        ("moodle", "Maximum Grade", "Scale", "not a scale"),
        ("moodle", "Participant 100", "Participant 900", "for this assignment"),
    ],
)
def test_a_doubtful_template_is_refused_with_its_cause(fill, kind, old, new, message):
    with pytest.raises(CourseError, match=message):
        fill(kind, as_csv(TEMPLATES[kind][0]).replace(old, new))


def test_the_wrong_kind_of_file(fill):
    Workbook().save(workbook := io.BytesIO())
    for kind, template, column, message in [
        ("canvas", workbook.getvalue(), None, "CSV UTF-8"),
        ("canvas", b"", None, "not a Canvas"),
        ("canvas", MOODLE, None, "not a Canvas"),
        ("moodle", CANVAS, None, "not a Moodle"),
        ("canvas", CANVAS, "Final Grade", "--column"),
    ]:
        with pytest.raises(CourseError, match=message):
            fill(kind, template, column)


@pytest.mark.parametrize("name", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1"])
def test_a_name_like_a_formula_stays_text(fill, pristine, tmp_path, name):
    rows = each_cell(CANVAS, lambda cell: name if cell == "Doe, Jo" else cell)
    assert fill("canvas", rows)[4][0] == f"'{name}"
    for kind in ("csv", "canvas"):
        export(
            [standing("1", Status.GRADED, 1, name)], pristine.blueprint, tmp_path / "new.csv", kind
        )
        assert f"'{name}," in (tmp_path / "new.csv").read_text()
