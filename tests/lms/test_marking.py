"""Markers' spreadsheets, out and back."""

import errno
import re
import zipfile
from datetime import datetime
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook

from courses import OTHER_UNIT, ROOT, UNIT
from evalcourse.marks.records import Origin
from evalcourse.written_answers.similar import alike
from evalcourse.written_answers.typed_marks import NotAMark, mark_in
from lms_models import table

SHEET = f"out/{UNIT}-marker-1.xlsx"
ID, ANSWER, MARK, COMMENT = 0, 2, 3, 5


def hand_in(office, **answers):
    for student, text in answers.items():
        office.scratch.hand_in(student, office.work(10, text))
    office.grade()


def rows_of(office, name=SHEET):
    return [[*row] for row in load_workbook(office.root / name)["Marks"].values]


def fill(office, name=SHEET, **marks):
    """By the answer's text: a mark, or a mark and a comment."""
    book = load_workbook(office.root / SHEET)
    for row in book["Marks"].iter_rows(min_row=2):
        given = marks.get(row[ANSWER].value)
        row[MARK].value, row[COMMENT].value = given if type(given) is tuple else (given, None)
    book.save(office.root / name)
    return name


@pytest.fixture
def marking(office):
    hand_in(office, ann="one", bo="two", cy="three")
    assert office.run("marking", UNIT, "--out", "out") == 0
    return office


def test_sheets_have_the_rubric_and_no_names_and_keep_text_as_text(office):
    texts = ['=HYPERLINK("x")', "-1+1 \0 \x1b", "1/2", "By Doe, Jo (jo.doe7)", "x" * 40_000]
    hand_in(office, **dict(zip(["s1", "s2", "s3", "jo.doe7", "s5"], texts, strict=True)), blank="")
    Origin("Jo Doe").write(office.scratch.folder("submitted", "jo.doe7"))
    before = (office.root / "gradebook.db").read_bytes()
    assert office.run("marking", UNIT, "--out", "out", "--markers", 2) == 0
    assert (office.root / "gradebook.db").read_bytes() == before
    books = [load_workbook(path) for path in sorted(office.root.glob("out/*"))]
    cells = [row[ANSWER] for book in books for row in book["Marks"].iter_rows(min_row=2)]
    assert [book["Marks"].max_row - 1 for book in books] == [3, 2]
    assert {cell.data_type for cell in cells} == {"s"}
    shown = {cell.value[:18] for cell in cells}
    assert shown == {texts[0], "-1+1 � �", "1/2", "By [name] ([name])", "[Too long to show "}
    assert "1 point" in books[0]["Marks"]["G2"].value
    assert "Model answer" in books[0]["Rubric"]["C2"].value
    assert "In your own words" in books[0]["Rubric"]["B2"].value
    for path in office.root.glob("out/*"):
        with zipfile.ZipFile(path) as archive:
            assert not any(b"Doe" in archive.read(name) for name in archive.namelist())


def test_a_picture_is_left_to_formgrader(office):
    hand_in(office, ann="See ![A pasted picture](data:image/png;base64,AAAA)")
    office.run("marking", UNIT, "--out", "out")
    _, row = rows_of(office)
    assert (row[ANSWER], "/formgrader/submissions/" in row[-1]) == ("See [a picture]", True)


def test_sheets_that_may_hold_marks_are_not_overwritten(marking):
    before = (marking.root / fill(marking, one=2)).read_bytes()
    assert marking.run("marking", UNIT, "--out", "out") == 2
    assert (marking.root / SHEET).read_bytes() == before


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_sheets_appear_whole_or_not_at_all(office, monkeypatch, fault):
    def fail_at_the_second(path, content):
        if "marker-2" in path.name:
            raise fault
        write_bytes(path, content)

    hand_in(office, ann="one", bo="two")
    call, write_bytes = ("marking", UNIT, "--out", "out", "--markers", 2), Path.write_bytes
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail_at_the_second)
        assert office.run(*call) == (2 if isinstance(fault, OSError) else 130)
    assert [*office.root.glob("*out*")] == []
    assert (office.run(*call), len([*office.root.glob("out/*")])) == (0, 2)


def test_the_guide_asks_only_for_marks_that_the_sheet_accepts(marking):
    [rule] = load_workbook(marking.root / SHEET)["Marks"].data_validations.dataValidation
    assert (rule.type, rule.formula1, rule.formula2) == ("decimal", "0", "E2")
    page = (ROOT / "docs/reference/grading.md").read_text("utf-8")
    guide = page[page.index("## Markers' sheets") : page.index("### Reading them back")]
    examples = re.findall(r"`(\d[^`]*)`", guide)
    assert examples and all(re.fullmatch(r"\d+([.,]\d+)?", each) for each in examples)


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: table(rows),
        lambda rows: table(
            [[str(c or "").replace("1.5", "1,5") for c in r] for r in rows], ";", "cp1252"
        ),
        lambda rows: table([["Marked on Friday"], [], *rows], "\t", "utf-16"),
        lambda rows: table(
            [[each.upper() for each in rows[0]][::-1], *(r[::-1] for r in rows[:0:-1])]
        ),
    ],
)
def test_a_sheet_as_markers_save_it(marking, save):
    rows = rows_of(marking, fill(marking, one=(1.5, "- Très bien.\nSay why."), two="0"))
    assert marking.run("marks", UNIT, marking.file("mine.csv", save(rows))) == 0
    assert marking.scores() == {"ann": "11.5", "bo": "10", "cy": "awaiting-manual-grading"}
    assert marking.rows()[0]["comments"] == "'- Très bien.\nSay why."


@pytest.mark.parametrize("typed", ["1.5", "1,5", "1.50 ", "1.5/2", "1.5 of 2", "1,5 pts", "'1.5"])
def test_ways_to_write_a_mark(typed):
    assert mark_in(typed.strip(), 2) == 1.5


@pytest.mark.parametrize(
    "typed", ["3", "-1", "1/2", "1.5/10", "50%", "nan", "inf", "good", "1.000"]
)
def test_what_is_not_a_mark(typed):
    with pytest.raises(NotAMark):
        mark_in(typed, 2)


def test_a_bad_row_is_listed_and_the_rest_are_saved(marking):
    assert (
        marking.run("marks", UNIT, fill(marking, one=2.5, two=datetime(2027, 5, 1), three=1)) == 1
    )
    assert "not between 0 and 2" in marking.said
    assert "for a date" in marking.said
    assert [each for each, score in marking.scores().items() if score == "11"] == ["cy"]


def test_a_mark_for_an_answer_that_has_changed(marking):
    fill(marking, one=2, two=2)
    marking.scratch.hand_in("ann", marking.work(10, "one, rewritten"))
    marking.scratch.hand_in("bo", marking.work(12, "two"))  # only the code has changed
    assert marking.run("marks", UNIT, SHEET) == 1
    assert marking.said.count("run `evalcourse grade`") == 2
    marking.grade()
    assert marking.run("marks", UNIT, SHEET) == 1
    assert [*marking.scores().values()][:2] == ["awaiting-manual-grading", "14"]


def test_conflicts_are_reported_and_a_marker_can_correct_their_own(marking):
    marking.scratch.mark("ann", 1, "From formgrader.")
    assert marking.run("marks", UNIT, fill(marking, one=(2, "Mine."), two=(1, "Frist."))) == 1
    assert "formgrader gave 1" in marking.said
    assert marking.run("marks", UNIT, fill(marking, two=(2, "First."))) == 0
    assert marking.run("marks", UNIT, "out") == 0
    assert marking.run("marks", UNIT, fill(marking, "other.xlsx", two=0)) == 1
    assert "marker-1.xlsx gave 2" in marking.said
    assert [(r["score"], r["comments"]) for r in marking.rows()][:2] == [
        ("11", "From formgrader."),
        ("12", "First."),
    ]
    assert marking.run("marks", UNIT, fill(marking, one=(2, "Mine.")), "--overwrite") == 0
    ann = marking.rows()[0]
    assert (ann["score"], ann["comments"]) == ("12", "From formgrader.\n\nMine.")


def test_two_sheets_that_disagree_save_neither_mark(marking):
    sheets = [fill(marking, "a.xlsx", one=1, two=2), fill(marking, "b.xlsx", one=2, two=2)]
    assert marking.run("marks", UNIT, *sheets) == 1
    assert [*marking.scores().values()][:2] == ["awaiting-manual-grading", "12"]


def change(office, edit):
    book = load_workbook(office.root / SHEET)
    edit(book)
    book.save(office.root / SHEET)


def test_marks_in_a_copy_of_the_tab(marking):
    def in_a_copy(book):
        for row in book.copy_worksheet(book["Marks"]).iter_rows(min_row=2):
            row[MARK].value = 2

    fill(marking, one=1, two=2)
    change(marking, in_a_copy)
    assert marking.run("marks", UNIT, SHEET) == 1
    assert "tab 'Marks Copy'" in marking.said
    assert marking.scores() == {"ann": "awaiting-manual-grading", "bo": "12", "cy": "12"}


@pytest.mark.parametrize(("title", "status"), [("Mark", 0), ("", 1), ("second opinion", 0)])
def test_marks_in_another_column_are_saved_or_named(marking, title, status):
    def add_column(book):
        for row, value in enumerate([title, 1, 1, 1], 1):
            book["Marks"].cell(row, 8, value)

    change(marking, add_column)
    assert marking.run("marks", UNIT, SHEET) == status
    assert {"Mark": "Saved 3 marks", "": "row 4 ('1')"}.get(title, title) in marking.said


def test_marks_that_were_sorted_above_the_header(marking):
    header, first, *rest = rows_of(marking, fill(marking, one=1, two=1, three=1))
    assert marking.run("marks", UNIT, marking.file("mine.csv", table([first, header, *rest]))) == 1
    assert ("Saved 2 marks" in marking.said, "line 1" in marking.said) == (True, True)


def test_a_file_in_the_folder_that_is_not_read_is_named(marking):
    fill(marking, one=2)
    assert (marking.run("marks", UNIT, "out"), "set aside" in marking.said) == (0, False)
    with zipfile.ZipFile(marking.root / "out" / "mine.ods", "w") as archive:
        archive.writestr("content.xml", "<marks/>")
    assert marking.run("marks", UNIT, "out") == 1
    assert "mine.ods" in marking.said


def test_excels_carriage_return_does_not_reach_the_student(marking):
    assert marking.run("marks", UNIT, fill(marking, one=(2, "Good._x000D_\nSay why."))) == 0
    assert marking.rows()[0]["comments"] == "Good.\nSay why."


def test_a_sheet_whose_ids_were_sorted_alone(marking):
    rows = rows_of(marking, fill(marking, one=0, two=1, three=2))
    rows[1][ID], rows[2][ID] = rows[2][ID], rows[1][ID]
    assert marking.run("marks", UNIT, marking.file("mine.csv", table(rows))) == 1
    assert marking.said.count("another student's answer") == 2


def test_a_partly_sorted_sheet_of_answers_in_another_script(office):
    hand_in(office, ann="F1 太低", bo="F1 太高")
    assert office.run("marking", UNIT, "--out", "out") == 0
    rows = rows_of(office, fill(office, **{"F1 太低": 0, "F1 太高": 2}))
    rows[1][ID], rows[2][ID] = rows[2][ID], rows[1][ID]
    assert office.run("marks", UNIT, office.file("mine.csv", table(rows))) == 1
    assert set(office.scores().values()) == {"awaiting-manual-grading"}


def test_the_wrong_unit_or_an_unreadable_file_saves_nothing(marking):
    assert marking.run("marks", OTHER_UNIT, fill(marking, one=2)) == 1
    assert marking.run("marks", UNIT, SHEET, marking.file("notes.csv", "a,b\n")) == 2
    assert set(marking.scores().values()) == {"awaiting-manual-grading"}


def test_a_mark_clears_a_hold(office):
    office.scratch.hand_in("jo", office.work(0, holds={"accuracy-main": "see jo_doe.docx"}))
    Origin("Jo Doe").write(office.scratch.folder("submitted", "jo"))
    office.grade()
    (row,) = office.rows(UNIT, "--by-exercise")
    assert (row["outcome"], row["accuracy"]) == ("0", "")
    office.run("marking", UNIT, "--out", "out")
    _, row = rows_of(office)
    assert "def accuracy" in row[ANSWER]
    assert row[-1].startswith("HELD: see [name].docx. It has 0 so far.")
    office.file("mine.csv", table([["id", "mark", "comment"], [row[ID], 2, "Found it."]]))
    for _ in range(2):
        assert office.run("marks", UNIT, "mine.csv") == 0
    (row,) = office.rows(UNIT, "--by-exercise")
    assert (row["score"], row["accuracy"], row["comments"]) == ("2", "2", "Found it.")


def prose(seed, length=60):
    return [f"word{each}" for each in Random(seed).choices(range(300), k=length)]


def test_like_answers_are_found_among_many_unlike_ones():
    answers = {f"s{n}": " ".join(prose(n)) for n in range(300)}
    for n in range(40):
        words = prose(n)
        for place in Random(n).sample(range(60), 4):
            words[place] = "changed"
        answers[f"copy{n}"] = " ".join(words)
    question = " ".join(prose("question", 100))
    answers |= {"short1": "Use recall.", "short2": "Use recall."}
    answers |= {f"quoting{n}": f"{question} {' '.join(prose(-n - 999, 20))}" for n in (1, 2)}
    found = alike(answers, question)
    assert sorted(each.students for each in found) == sorted(
        [f"s{n}", f"copy{n}"] for n in range(40)
    )
    assert not any(each.identical for each in found)


def test_the_report_lists_like_answers_and_changes_no_mark(office):
    text = "<script>" + " ".join(prose(1))
    hand_in(office, ann=text, bo=text.upper(), cy=" ".join(prose(2)))
    before = office.rows()
    office.run("report", UNIT)
    page = (office.root / "reports" / f"{UNIT}.html").read_text("utf-8")
    section = page.partition('id="alike"')[2].partition("</section>")[0]
    assert [each for each in ("ann", "bo", "cy") if f">{each}<" in section] == ["ann", "bo"]
    assert ("2 the same" in section, "<script" in section, office.rows()) == (True, False, before)
