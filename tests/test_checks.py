"""What a student is told, for mistakes that any exercise can hold."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcourse.sandbox.wire import HEADER, decode, encode
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.seals import entries_off, sealed
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.values import same


def right(p, r):
    return 2 * p * r / (p + r) if p + r else 0.0


def blank(p, r):
    raise NotImplementedError


class Yes:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("function", "state", "words"),
    [
        (right, "right", "✓ f1"),
        (None, "not attempted", "Run the cell that defines f1"),
        (blank, "not attempted", "Replace"),
        (0.5, "crashed", "no longer a function"),
        (lambda p, r: p[0], "crashed", "f1(precision=0.9, recall=0.1) raised TypeError"),
        (lambda p, r: print(right(p, r)), "not yet", "Use return"),
        (lambda p, r: eval("precison"), "crashed", "spelling"),
        (lambda p, r: None, "not yet", "returned nothing"),
        (lambda p, r: str(right(p, r)), "not yet", "should be a number"),
        (lambda p, r: Yes(), "not yet", "returned <Yes>"),
        (lambda p, r: float("nan"), "not yet", "returned nan"),
        (lambda p, r: 100 * right(p, r), "not yet", "percentage"),
        (lambda p, r: round(right(p, r), 2), "not yet", "rounded"),
        (lambda p, r: 10**5000, "not yet", "huge number"),
        (lambda p, r: 0.123, "not yet", 'hint("f1")'),
    ],
)
def test_verdicts(function, state, words):
    verdict = judge(key_for("f1"), function)
    assert verdict.state == state and words in str(verdict)


def test_returning_an_error_is_told_from_raising_it():
    def accuracy(gold, predicted):
        return ValueError() if len(gold) != len(predicted) else 0.0

    assert judge(key_for("accuracy"), accuracy, edge_cases=True).mistake == "returns-the-error"


def test_hints_come_one_more_at_a_time(capsys):
    from nlpeval.checks import _hints_given, hint

    _hints_given.clear()
    counts = []
    for _ in range(5):
        hint("outcome")
        counts.append(capsys.readouterr().out.count("Hint "))
    assert counts[:2] == [1, 2] and counts[-1] == len(key_for("outcome").hints)


@pytest.mark.parametrize(
    ("got", "expected", "agree"),
    [
        (Fraction(1, 3), 1 / 3, True),
        (Decimal("0.5"), 0.5, True),
        (np.float32(1 / 3), 1 / 3, True),
        (np.array([[1, 2]]), [[1, 2]], True),
        (pd.DataFrame([[1, 2]], ["a"]), [[1, 2]], True),
        (pd.Series({"a": 0.5}), {"a": 0.5}, True),
        ((1, 2.0), [1, 2], True),
        (True, 1, False),
        ("1", 1, False),
        ([1], {1}, False),
        (0.3333, 1 / 3, False),
    ],
)
def test_what_counts_as_the_same(got, expected, agree):
    assert same(plain(got), expected) is agree


@pytest.mark.parametrize(
    ("answer", "off"),
    [
        ({"p": 2 / 3, "who": "B"}, []),
        ({"P": 0.67, "who": " b"}, []),
        ({"p": 0.667, "who": "B"}, []),
        ({"p": 0.66, "who": "B"}, ["'p'"]),
        ({"p": 0.668, "who": "A"}, ["'p'", "'who'"]),
        ({"p": 2 / 3}, ["'who'"]),
    ],
)
def test_by_hand_a_number_is_exact_or_rightly_rounded(answer, off):
    assert entries_off("x", answer, sealed("x", {"p": 2 / 3, "who": "B"})) == off


@pytest.mark.parametrize(
    ("accuracy", "mistake"), [(0.91, "nearly"), (0.922, "nearly"), (92, "percent"), (0.5, "")]
)
def test_by_hand_a_near_miss_is_called_one(accuracy, mistake):
    answer = {"accuracy": accuracy, "baseline": 0.96, "missed": 5}
    verdict = judge(key_for("judge_filter"), lambda: answer)
    assert (verdict.state, verdict.mistake) == ("not yet", mistake)
    assert "Look again at 'accuracy'" in verdict.evidence and "0.92," not in verdict.evidence


keys = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text()
    | st.floats(allow_nan=False)
    | st.binary(),
    lambda inner: st.lists(inner).map(tuple),
    max_leaves=5,
)
values = st.recursive(
    keys | st.fractions() | st.sets(keys),
    lambda inner: st.lists(inner) | st.dictionaries(keys, inner),
    max_leaves=10,
)


@given(values)
def test_data_crosses_between_processes_unchanged(value):
    back = decode(encode(value, id)[HEADER.size :], int)
    assert back == value and type(back) is type(value)
