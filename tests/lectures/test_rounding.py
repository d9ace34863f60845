"""Every picture rounds by one rule."""

import re
from pathlib import Path

import pytest

import nlpeval.pictures
from nlpeval.canvas import rounded
from nlpeval.pictures.agreement import two_raters_explorer
from nlpeval.pictures.f_scores import surface_explorer


@pytest.mark.parametrize(
    "value, places, written",
    [
        (10 / 16, 2, "0.63"),
        (0.905, 2, "0.91"),
        (0.6249, 2, "0.62"),
        (-0.125, 2, "-0.13"),
        (-0.001, 2, "0.00"),
        (1234.5, 0, "1,235"),
        (1, 3, "1.000"),
        (float("nan"), 2, "nan"),
    ],
)
def test_halves_go_up(value, places, written):
    assert rounded(value, places) == written


def test_scores_that_are_no_ratio_of_counts_round_the_same_way():
    assert "F1 0.63" in surface_explorer().draw(hits=5, false_alarms=1).alt
    assert ">0.91<" in two_raters_explorer().draw(both=0).svg()


def test_no_picture_leaves_rounding_to_a_format():
    sources = Path(nlpeval.pictures.__file__).parent.glob("*.py")
    rounds = re.compile(r":[+,]*\.\d[f%]\}")
    assert [path.name for path in sources if rounds.search(path.read_text("utf-8"))] == []
