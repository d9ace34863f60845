"""Answers whose results invite a wrong explanation, and beginners' slips with the libraries."""

import json
from pathlib import Path
from unittest.mock import Mock

import pytest

from nlpeval.checks import preview
from nlpeval.checks.explained import judge
from nlpeval.checks.keys.exercises import key_for

SLIPS = list(
    map(json.loads, Path(__file__).with_name("slips.jsonl").read_text("utf-8").splitlines())
)
MAIN_FIRST = "The main case fails too"


def slip(cause):
    return [each for each in SLIPS if each["cause"].startswith(cause)][-1]


@pytest.mark.parametrize(
    ("cause", "true", "false"),
    [
        ("Returns the None of inplace", "with inplace=True, sort_values gives back None", "path"),
        ("Returns sort's None", "sort does its work and then gives back None", "path"),
        ("vlines without x", "does not give vlines the arguments", "`def` line"),
        ("size is not called", "`size` is named but not called", "`def` line"),
        ("No set: labels repeat", "Your results equal micro F1's", "pool"),
        ("Chained indexing.", "writes to a copy", "The confidence equals"),
        ("Writes to a row of iterrows", "a row from iterrows is a copy", "The confidence equals"),
        ("Tick labels without ticks", "Place the ticks before you name them", "limits"),
        (
            "A difference of sizes",
            "`fp` gets a wrong value. It is worked out on lines 3 to 5",
            "ine 6",
        ),
        ("Counters set outside the class loop", "Line 4,", "Or else"),
        ("All the bins are one list", "line 2, `groups = [[]] * bins`, the `*` repeats", "Line"),
        ("The guard tests a whole column", ".any()", "belongs there"),
        ("Label on the wrong axis", "has no label", MAIN_FIRST),
        ("Limits on the wrong axis", "It should run from 0 to 1", MAIN_FIRST),
        ("No .str.", "behind .str, as in .str.lower", "Line"),
        ("subplots returns a pair", "`ax` is given the figure and the Axes", "stopped at"),
        ("ax.xlabel", "is called set_xlabel", "Line"),
        ("Assigns to set_xlabel", "only overwrites `set_xlabel`", "Line"),
        ("Several columns in single brackets", "put them in a list", "spel"),
        ("apply without axis=1", "unless you say axis=1", "spel"),
        ("A new Series is aligned", "lines the values up by their row labels", "Line"),
        ("Appends to the list that", "changes `labels` while the loop runs over it", "Line"),
    ],
    ids=lambda text: text[:20],
)
def test_the_true_cause_is_told_and_no_other(told, monkeypatch, cause, true, false):
    if cause.startswith("Appends"):
        monkeypatch.setattr("nlpeval.checks.judging.verdicts.PATIENCE", 0.05)
    said = told(slip(cause)["exercise"], slip(cause)["source"])
    assert true in said and false not in said and "A loop never ends" not in said


def test_a_plot_with_the_right_data_is_not_shown_twice(told):
    source = """import matplotlib.pyplot as plt
def plot_systems(scores):
    ax = plt.subplots()[1]
    ax.scatter(scores["system"], scores["accuracy"])
    ax.vlines(scores["system"], scores["low"], scores["high"])
    return ax"""
    edge = told("plot_systems", source).partition("(edge cases)")[2]
    assert "Expected" not in edge and "has no label" in edge and "from 0 to 1" in edge


def test_a_cause_carries_over_to_an_edge_case_but_the_main_cases_facts_do_not(told):
    source = """def most_frequent_tags(training):
    seen, best = {}, {}
    for word, tag in training:
        seen.setdefault(word, []).append(tag)
    for w in seen:
        best[word] = max(sorted(seen[w]), key=seen[w].count)
    return best"""
    edge = told("most_frequent_tags", source).partition("(edge cases)")[2]
    assert "The answer has no 'May'." in edge and "whether `word` is the variable" in edge


def test_a_fault_in_the_main_case_hides_none_in_the_edge_cases(told):
    source = "def accuracy(gold, predicted):\n    return len(set(gold)) / (len(gold) + 0.3) + 2"
    edge = told("accuracy", source).partition("(edge cases)")[2]
    assert "asks for a ValueError" in edge


@pytest.mark.parametrize("ending", ["ALT\n    return ax", "return ALT"])
def test_a_right_plot_may_have_alt_text(benchmark, ending):
    source = next(a for a in SLIPS if a["exercise"] == "plot_systems" and a["right"])["source"]
    source = source.replace("return ax", ending.replace("ALT", 'with_alt_text(fig, "Scores")'))
    source = f"from nlpeval.plots import with_alt_text\n{source}"
    names = benchmark["notebook_with"]({"exercise": "plot_systems", "source": source})
    assert judge(key_for("plot_systems"), names["plot_systems"], True).state == "right"


def test_a_changed_def_line_is_still_told(told):
    assert "Keep the `def` line" in told("f1", "def f1(scores):\n    return 0.5")


def test_where_two_lines_would_do_neither_is_singled_out(told):
    source = """def f1(precision, recall):
    a = precision
    b = precision
    return 2 * a * b / (a + b or 1)"""
    assert (said := told("f1", source)).count(
        "The fault is in lines 2 to 3."
    ) and "Line" not in said


def test_a_preview_shows_a_figure_that_was_drawn_but_not_returned(monkeypatch, capsys):
    shown, shell = [], Mock()
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    source = "import matplotlib.pyplot as plt\ndef draw():\n    plt.plot([1, 2])\n    plt.show()"
    exec(f"{source}\npreview('draw')", {"preview": preview})
    assert "image/png" in shown[0] and "returned nothing" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "true", "false"),
    [
        ("return 1 / len(gold[9:])", "`len(gold[9:])` is 0 and `gold[9:]` is empty", "main cases"),
        ("n = 9\n    return gold[n] * 0.5", "and `n` is 9", "Line"),
        ("return {'a': 1}[gold[0]] + 7", "`{'a': 1}` is the dict {'a': 1} (length 1)", "Line"),
        ("return gold.lower()", "There, `gold` is the list", "Line"),
        ("return gold.pop() / 2", "It stopped at line 2", "There,"),
        ("sum = sum([1])\n    return sum", "`sum` hides the function", "has given"),
        ("sum = 0\n    return sum([1])", "`sum` hides the function", "Round brackets"),
        ("sum += 1\n    return sum", "No line has given that variable a value", "hides"),
        ("return np.mean([1])", "Put `import numpy as np` above", "spelling"),
        ("return sqrt(2)", "Put `from math import sqrt` above", "spelling"),
        ("return len(predictd)", "The nearest spelling is `predicted`", "import"),
        ("for g in gold:\n        break\n    return 0.3", "the loop runs only once", "Line"),
        ("return len(gold) ^ 2", "^ is not a power", "Stuck"),
    ],
)
def test_a_failure_is_told_from_what_the_code_met(told, body, true, false):
    said = told("accuracy", f"def accuracy(gold, predicted):\n    {body}").partition("(edge")[0]
    assert true in said and false not in said and "A loop never ends" not in said
