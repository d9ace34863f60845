"""A course with a small bank of its own, whose answers the tests can work out from the paper."""

import csv
import re
import shutil
import subprocess

import pytest

from evalcourse.exams.exam import Exam

BANK = """
from evalcourse.questions import *


def share(rng):
    found, missed = rng.sample(range(11, 90), 2)
    return number(
        f"A model finds {found} and misses {missed}. What is its **recall**?",
        answer=found / (found + missed),
        mistakes=[Mistake("took the misses", missed / (found + missed), "That is what it misses.")],
        solution=f"Divide {found} by {found + missed}.",
        redraw_if_close=True,
    )


def largest(rng):
    scores = rng.sample(range(10, 99), 4)
    options = [Option(f"{n} hits", n == max(scores), "took a smaller", "Too few.") for n in scores]
    return choice("Which is the most?", options=options, solution="Compare them.")


def essay(rng):
    rubric = [Criterion(1, "Names the baseline."), Criterion(2, "Says why.")]
    text = f"Is an accuracy of 0.{rng.randrange(100, 999)} good?"
    return written(text, solution="It depends on the baseline.", rubric=rubric)


def total(rng):
    a, b = rng.sample(range(100, 999), 2)
    return number(f"Add {a} and {b}.", answer=a + b, places=0, mistakes=[], solution="Add them.")


about = {"section": "The contingency table", "minutes": 2}
for n in "abcd":
    globals()[f"recall_{n}"] = arithmetic(objective=1, points=2, **about)(share)
for n in "abcd":
    globals()[f"most_{n}"] = judgement(objective=2, points=1, **about)(largest)
add_up = arithmetic(objective=3, points=1, **about)(total)
explain = judgement(objective=3, points=3, **about)(essay)
"""
BANK_FILE = "autograder/questions/unit01_positives_negatives.py"
# So Q1 to Q4 are shares, Q5 to Q8 choices, Q9 a count and Q10 a written answer.
POINTS = 16
SET = ["exam", "01", "--versions", 3, "--minutes", 30]
HEADER = ["student", "name", "version", *(f"Q{n}" for n in range(1, 11))]


def kept(scratch, name="midterm"):
    return Exam.read(scratch.course.exam_path(name))


def solved(question):
    """From the question's own words, with no sight of its key."""
    numbers = [int(n) for n in re.findall(r"\d+", question.text)]
    if question.choices:
        return max(question.choices, key=lambda choice: choice.text).letter
    if question.rubric:
        return "3"
    return str(sum(numbers)) if "Add" in question.text else f"{numbers[0]}/{sum(numbers)}"


def row_of(exam, student, version="A", **typed):
    """Right answers, but for those given."""
    right = map(solved, exam.versions[version])
    return dict(zip(HEADER, [student, "", version, *right], strict=True)) | typed


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def pages_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from poppler-utils")
    done = subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, check=True)
    return done.stdout.decode().split("\f")[:-1]
