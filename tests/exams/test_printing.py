"""What is written in a question is what the paper shows."""

import re
import string
from dataclasses import replace

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from courses import ROOT
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.exams.choosing import MOST_QUESTIONS
from evalcourse.exams.exam import Exam
from evalcourse.exams.printing import print_exam
from evalcourse.exams.typst_markup import blocks, escaped, inline
from evalcourse.questions import bank
from evalcourse.questions.drawing import draw
from exam_courses import kept, pages_of

COMPILER = typst.Compiler(ignore_system_fonts=True)
SIGNS = string.punctuation.replace('"', "").replace("'", "")  # quotation marks get curls


def shown(markup):
    page = COMPILER.compile(markup.encode(), format="html").decode()
    body = re.sub("<[^>]*>", "", page.partition("<body>")[2])
    for entity, sign in {"lt": "<", "gt": ">", "quot": '"', "amp": "&"}.items():
        body = body.replace(f"&{entity};", sign)
    return "".join(body.replace("−", "-").replace("…", "...").split())


@settings(max_examples=150)
@given(st.text(SIGNS + "1u ", max_size=8))
def test_text_stays_text(text):
    markup = f"{escaped(text)}\n\n#strong[a]{escaped(text)}"
    assert shown(markup) == "".join(f"{text}a{text}".split())


@pytest.mark.parametrize(
    "line", ["- 3", "+ 3", "1. first", "= 0.5", "# hash", "$5 and $6", "#read(x)", "a // b", "0.5"]
)
def test_a_choice_is_one_line_of_text(line):
    assert shown(inline(line)) == line.replace(" ", "")


def test_emphasis_and_code_keep_what_follows_them():
    markdown = '**F1**(x), *a*.b and `x["\\n"]`;\n\n```\nif a:\n    #b\n```\n\n- one\n- two'
    assert shown(blocks(markdown)) == 'F1(x),a.bandx["\\n"];ifa:#bonetwo'


def test_markdown_that_paper_cannot_show_is_refused_by_name():
    with pytest.raises(CourseError, match="image"):
        blocks("![a cat](cat.png)")


@pytest.mark.parametrize("paper, size", [("a4", "595.2"), ("letter", "612")])
def test_a_long_exam_still_has_one_answer_page(with_exam, tmp_path, paper, size):
    *boxed, written = kept(with_exam).questions
    questions = [*(boxed * 7)[:44], written, written]
    title = 'Exam #1: $5 *or* "more" <b> \\ für Köln'
    print_exam(Exam(title, 120, paper, "", {"A": questions}), tmp_path)
    front, back, *_ = pages_of(tmp_path / "paper-A.pdf")
    assert title in front and front.count("Marker") == 2 and "rough work" in back
    assert re.search(rf"MediaBox ?\[0 0 {size}".encode(), (tmp_path / "paper-A.pdf").read_bytes())


def test_on_the_longest_a_written_answer_runs_on_to_the_answer_pages_back(with_exam, tmp_path):
    *boxed, written = kept(with_exam).questions
    questions = [*(boxed * 7)[: MOST_QUESTIONS - 2], written, written]
    print_exam(Exam("Long", 120, "letter", "", {"A": questions}), tmp_path)
    front, back, *rest = pages_of(tmp_path / "paper-A.pdf")
    assert (front.count("Marker"), back.count("Marker")) == (1, 1) and "Question" not in back
    assert "Answer in box 60 on page 2" in "".join(rest)


def test_a_question_taller_than_a_page_runs_on(with_exam, tmp_path):
    tall = replace(kept(with_exam).questions[0], text="\n\n".join(f"line{n}" for n in range(60)))
    print_exam(Exam("Tall", 5, "a4", "", {"A": [tall]}), tmp_path)
    pages = pages_of(tmp_path / "paper-A.pdf")
    assert "line0" in pages[2] and "line59" in pages[3]


@pytest.mark.slow
def test_every_shipped_question_prints_whole(tmp_path):
    questions = [draw(each, 1) for each in bank.load(ROOT, Course.at(ROOT).units())]
    print_exam(Exam("All", 5, "letter", "", {"A": questions}), tmp_path)
    printed = set(re.findall(r"\d+", "".join(pages_of(tmp_path / "paper-A.pdf"))))
    for each in questions:
        asked = " ".join([each.text, *(choice.text for choice in each.choices)])
        assert set(re.findall(r"\d+", asked)) <= printed, each.about.id
