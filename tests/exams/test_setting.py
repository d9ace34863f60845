"""`evalcourse exam`, and what an instructor fears of a paper."""

import errno
import re
from collections import Counter

import pytest
from openpyxl import load_workbook

from courses import ROOT, UNIT
from evalcourse.course.folder import Course
from evalcourse.exams import setting
from evalcourse.exams.choosing import choose, minutes_of, objective_of, unit_of
from evalcourse.files import contents
from evalcourse.questions import bank
from evalcourse.questions.drawing import draw, practice_variants
from evalcourse.questions.variant import Kind, Skill
from exam_courses import BANK, BANK_FILE, SET, kept, pages_of, solved

SHIPPED = bank.load(ROOT, Course.at(ROOT).units())


def test_it_writes_papers_keys_their_source_a_sheet_and_the_frozen_exam(with_exam):
    printed = {f"{k}-{v}.{end}" for k in ("paper", "key") for v in "ABC" for end in ("pdf", "typ")}
    files = contents(with_exam.root / "midterm")
    assert files.keys() == printed | {"style.typ", "answers.xlsx", "exam.json"}
    assert files["exam.json"] == with_exam.course.exam_path("midterm").read_bytes()


def test_the_sheet_lists_the_class_and_keeps_a_fraction_from_becoming_a_date(with_exam):
    sheet = load_workbook(with_exam.root / "midterm/answers.xlsx")["Answers"]
    header = [cell.value for cell in sheet[1]]
    assert header[:4] == ["student", "name", f"version ({kept(with_exam).code})", "Q1"]
    assert header[-2:] == ["Q10 mark of 3", "Q10 comment"]
    assert (sheet.max_row, sheet["A2"].value, sheet["B2"].value) == (13, "1001", "Ann Number1")
    assert sheet.column_dimensions["D"].number_format == "@"


def test_the_repository_is_public_so_the_seed_is_random_and_private(course):
    questions = bank.load(course.root, [UNIT])
    one, other = (setting.new_exam(questions, 1, 30).exam for _ in range(2))
    assert len(one.seed) >= 32 and one.questions != other.questions
    assert setting.new_exam(questions, 1, 30, one.seed).exam == one
    for folder in ("midterm", "exams/midterm"):
        assert (course.root / folder / ".gitignore").read_text() == "*\n"
    assert kept(course).seed not in "".join(pages_of(course.root / "midterm/paper-A.pdf"))


def test_no_practice_variant_is_set_and_no_two_versions_share_one(course):
    (course.root / BANK_FILE).write_text(BANK.replace("randrange(100, 999)", "randrange(100, 140)"))
    questions = bank.load(course.root, [UNIT])
    exam = setting.new_exam(questions, 6, 30, "any").exam
    exam = setting.with_more_versions(course.course, exam, 2).exam
    texts = {version[-1].text for version in exam.versions.values()}
    assert len(texts) == 8
    assert texts.isdisjoint(each.text for each in practice_variants(questions[-1]))


def test_versions_have_the_same_questions_in_the_same_order(with_exam):
    first, *others = ([q.about for q in each] for each in kept(with_exam).versions.values())
    assert others == [first, first]


@pytest.mark.parametrize("name", ["paper-B", "key-B"])
def test_every_page_has_its_versions_code(with_exam, name):
    pages = pages_of(with_exam.root / f"midterm/{name}.pdf")
    assert len(pages) > 2
    assert all(f"Version B-{kept(with_exam).code}" in page for page in pages)
    assert {"KEY" in page for page in pages} == {name == "key-B"}


def test_every_box_is_on_one_page_whose_back_has_no_question(with_exam):
    front, back, *rest = pages_of(with_exam.root / "midterm/paper-A.pdf")
    assert {str(n) for n in range(1, 11)} <= set(front.split())
    assert "Question" not in front + back
    assert re.findall(r"Question (\d+)", "".join(rest)) == [str(n) for n in range(1, 11)]
    assert not re.search("Divide|Compare|baseline|recall-a", "".join(rest))


def test_each_key_works_out_its_own_version(with_exam):
    for version, questions in kept(with_exam).versions.items():
        key = "".join(pages_of(with_exam.root / f"midterm/key-{version}.pdf"))
        answers = re.findall(r"Answer: (\S+)", key)
        assert answers[4:] == [solved(each) for each in questions[4:9]]
        for answer, question in zip(answers[:4], questions, strict=False):
            top, bottom = map(int, solved(question).split("/"))
            assert float(answer) == pytest.approx(top / bottom, abs=0.0051)
            assert f"Divide {top} by {bottom}." in key
        assert "Names the baseline." in key and "That is what it misses." in key


def test_a_reprint_is_the_same_after_the_bank_has_gone(course):
    (course.root / BANK_FILE).unlink()
    assert course.run("exam", "--reprint", "midterm", "--out", "again") == 0
    first, again = (contents(course.root / each) for each in ("midterm", "again"))
    del first["answers.xlsx"], again["answers.xlsx"]  # a workbook holds the time
    assert first == again


def test_a_make_up_version_leaves_the_rest_and_any_edits_alone(course):
    (course.root / "midterm/answers.xlsx").write_text("typed in")
    (course.root / "midterm/paper-A.typ").write_text("edited")
    before, exam = contents(course.root / "midterm"), kept(course)
    assert course.run("exam", "--reprint", "midterm", "--add-versions", 1, "--out", "midterm") == 0
    after = contents(course.root / "midterm")
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"exam.json", "paper-D.pdf", "paper-D.typ", "key-D.pdf", "key-D.typ"}
    assert kept(course).includes(exam) and kept(course).code == exam.code


@pytest.mark.parametrize("edit", [("add_up =", "gone ="), ("points=2", "points=1")])
def test_a_make_up_that_would_not_match_is_refused(course, capsys, edit):
    (course.root / BANK_FILE).write_text(BANK.replace(*edit))
    assert course.run("exam", "--reprint", "midterm", "--add-versions", 1, "--out", "late") == 2
    assert "would not match the others" in capsys.readouterr().err
    assert len(kept(course).versions) == 3


def test_a_make_up_names_a_question_that_was_edited(course):
    (course.root / BANK_FILE).write_text(BANK.replace("Add {a}", "Sum {a}"))
    [notice] = setting.with_more_versions(course.course, kept(course), 1).notices
    assert notice.endswith(": 01-add-up.")


def test_a_second_exam_of_one_name_gets_another(course, capsys):
    first = kept(course)
    assert course.run(*SET, "--versions", 1, "--out", "other/Midterm") == 0
    assert "named Midterm-2." in capsys.readouterr().out
    assert kept(course) == first != kept(course, "Midterm-2")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("01 --versions 2 --minutes 30 --out midterm", "never overwritten"),
        ("01 --versions 2 --minutes 30 --out new --name midterm", "is taken"),
        ("01 --versions 2 --minutes 30 --out new --name 3", "is taken"),
        ("01 --versions 2 --minutes 30 --out new --name ../up", "letters, digits and hyphens"),
        ("01 --versions 2 --minutes 30 --out exams/new", "which the course keeps"),
        ("01 --versions 1 --minutes 2 --out .", "a folder of their own"),
        ("01 --versions 1 --minutes 2 --out class.csv", "a file, not a folder"),
        ("01 --versions 1 --minutes 2 --out used", "is there already"),
        ("01 --versions 25 --minutes 30 --out new", "at most 24 versions"),
        ("01 --versions 2 --minutes 1 --out new", "Allow 2 minutes"),
        ("01 --versions 2 --minutes 3 --out new --include most_a most-b", "take 4 minutes"),
        ("01 --versions 2 --minutes 9 --out new --include 01-explian", "mean 01-explain"),
        ("01 --versions 2 --minutes 9 --out new --include explain --exclude explain", "both"),
        (f"01 --versions 2 --minutes 9 --out new --title {'x' * 121}", "at most 120"),
        ("77 --versions 2 --minutes 30 --out new", "no unit '77'"),
        ("01 --minutes 30 --out new", "needs --versions and --minutes"),
        ("01 --versions 2 --minutes 30", "--out"),
        ("--versions 2 --minutes 30 --out new", "Name the exam's units"),
        ("01 --add-versions 1 --out new", "needs --reprint"),
        ("--reprint final --out new", "The exams are: midterm"),
        ("--reprint midterm --minutes 5 --out new", "the rest is frozen"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(course, capsys, arguments, message):
    (course.root / "used").mkdir()
    (course.root / "used/paper-A.pdf").write_text("last year's")
    before = contents(course.root)
    assert course.run("exam", *arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert contents(course.root) == before


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1, "versions": {}}', '{"format": 1}'])
def test_a_damaged_exam_is_named(course, capsys, text):
    course.course.exam_path("midterm").write_text(text)
    assert course.run("exam", "--reprint", "midterm", "--out", "again") == 2
    assert "exam.json is damaged" in capsys.readouterr().err


def test_a_full_disk_leaves_no_half_exam(course, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(setting, "write_sheet", fail)
    assert course.run(*SET, "--versions", 1, "--out", "final") == 2
    assert not (course.root / "final").exists() and course.course.exams() == ["midterm"]


def test_questions_can_be_listed_named_and_left_out(course, capsys):
    assert course.run("exam", "1", "--list") == 0
    assert "01-add-up" in capsys.readouterr().out
    questions = bank.load(course.root, [UNIT])
    drawn = setting.new_exam(questions, 1, 8, include=["most_c"], exclude=["add-up", "explain"])
    ids = [each.about.id for each in drawn.exam.questions]
    assert len(ids) == 4 and "01-most-c" in ids and "01-add-up" not in ids
    assert drawn.notices == ["Objectives with no question on this paper: 01.3."]


@pytest.mark.parametrize("minutes", [10, 30, 60, 120])
def test_the_choice_fits_the_minutes_and_covers_what_it_can(minutes):
    for seed in "ab":
        chosen = choose(SHIPPED, minutes, seed, [])
        assert min(minutes, minutes_of(SHIPPED)) - 6 <= minutes_of(chosen) <= minutes
        for group_of in (unit_of, objective_of):
            groups = set(map(group_of, SHIPPED))
            shortest = [min(q.about.minutes for q in SHIPPED if group_of(q) == g) for g in groups]
            assert set(map(group_of, chosen)) == groups or sum(shortest) > minutes
        assert sum(draw(each, 0).kind is Kind.WRITTEN for each in chosen) <= min(2, minutes // 30)
        points = Counter()
        for each in chosen:
            points[each.about.skill] += each.about.points
        assert points[Skill.JUDGEMENT] >= 0.4 * points.total()
