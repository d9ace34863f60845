"""Entries that would turn the solution's own crash, or nothing at all, into the right answer."""

import pytest

from courses import graded_cell
from evalcourse.authoring.key_process import entries_of
from evalcourse.errors import CourseError


def entries(folder, arguments, docstring="Return 1 / x."):
    (folder / "own.py").write_text(
        f"from evalcourse.catalogue import Exercise\nflip = Exercise('flip', 1, '', {arguments})"
    )
    cells = [
        graded_cell("from nlpeval.checks import check", "setup"),
        graded_cell(f"def flip(x):\n    {docstring!r}\n    return 1 / x", "flip", solution=True),
        graded_cell("check('flip')", "flip-main", 1),
    ]
    return entries_of("own", {"cells": cells}, folder)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("[], cases=[(2), (4)]", "needs a comma"),
        ("[], cases=['a']", "not a tuple of arguments"),
        ("[], cases=[(1, 2)]", r"arguments for flip\(x\)"),
        ("[]", "not a tuple of arguments"),
        ("[], cases=[]", "has no cases"),
        ("'Divide.', cases=[(2,)]", "as a list"),
        ("[], cases=[(2,)], edge_cases=[(0,)]", "the solution raises ZeroDivisionError"),
    ],
)
def test_a_slip_is_refused_with_its_cause(tmp_path, arguments, said):
    with pytest.raises(CourseError, match=said):
        entries(tmp_path, arguments)


def test_an_error_that_the_docstring_promises_is_a_right_result(tmp_path):
    made = entries(tmp_path, "[], cases=[(2,), (0,)]", "0 raises ZeroDivisionError.")
    assert made["flip"]["expected"] == ["0.5", "raises ZeroDivisionError"]
