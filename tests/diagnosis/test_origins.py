"""Where no edit mends an answer, the lines that are named hold the fault, and are few."""

import pytest

SCORES = """def prompt_spread(gold, runs):
    scores = []
    for run in runs.values():
        scores.append(SCORE)
    return {"mean": sum(scores) / len(scores), "lowest": min(scores), "highest": max(scores)}"""
BINS = """def calibration_error(correct, confidences, bins):
    gaps = [0] * bins
    if not correct:
        return 0.0
    answers = zip(correct, confidences)
    total = len(correct)
    for right, confidence in answers:
        place = int(confidence * bins)
        gaps[place] += confidence - right
    return sum(map(abs, gaps)) / total"""
FIRST_WORD = """def extract_label(reply, labels):
    words = reply.lower().split() or [""]
    words = words[:1]
    if words[0].strip("*.,") in labels:
        return words[0].strip("*.,")
    return "unparseable"
"""
CELLS = """def one_vs_rest(matrix, place):
    tp = matrix[place][place]
    fn = sum(matrix[place]) - tp
    fp = sum(row[place] for row in matrix) - tp
    total = sum(map(sum, matrix))
    tn = total - fp - fn
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}"""
BY_HAND = """def folder_errors():
    s, d, i = 1, 1, 1
    return {"s": s, "d": d, "i": i, "wer": (s + d + i) / 10}"""
UNKEPT = """import re
def extract_label(reply, labels):
    reply.lower()
    found = set(re.findall("[a-z]+", reply)) & set(labels)
    return found.pop() if len(found) == 1 else "unparseable"
"""
ROUNDED = """def precision(counts):
    return round(counts["tp"] / (counts["tp"] + counts["fp"]), 2)"""


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (SCORES.replace("SCORE", "float(run == gold)"), "`scores` gets a wrong value", "line 5"),
        (BINS, "Look for the fault on lines 5 to 9.", "lines 2"),
        (FIRST_WORD, "Stuck?", "line 6"),
        (CELLS, "'tn' comes from lines 5 to 6.", "`total` gets"),
        (BY_HAND, "The value for 'd' comes from line 2,", "line 3"),
        (UNKEPT, "On line 3, `reply.lower()`, lower gives a new value", "Line 4"),
        (ROUNDED, "It divides by 0", "expected 0.0. That is rounded"),
        ("def f1(p, r):\n    return (p * r) ** 0.4", "is worked out on line 2,", "Stuck"),
        ("def f1(p, r):\n    both = p * r\n    return both**0.4", "Stuck?", "lines 2"),
        (
            "def f1(p, r):\n    if p:\n        return 2 / (1 / p + 1 / r) if r else 0",
            "no `ret",
            "Li",
        ),
    ],
    ids=[
        "a wrong list",
        "a crash's values",
        "a constant that earlier tests chose",
        "a right variable",
        "a line that sets several",
        "a lost result",
        "a crash beside rounding",
        "one statement",
        "the whole function",
        "no return",
    ],
)
def test_the_fault_is_in_what_is_named(told, source, true, false):
    said = told(source.partition("def ")[2].partition("(")[0], source)
    assert true in said and false not in said
