"""DataFrames and figures are judged on what they hold, in any style."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalcourse.sandbox.wire import HEADER, decode, encode
from nlpeval.checks.judging.calls import Outcome, run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.seals import entries_off, sealed
from nlpeval.checks.judging.wording import evidence
from nlpeval.checks.plots import Plot
from nlpeval.checks.tables import Table
from nlpeval.checks.values import fails_alike, same

plt.switch_backend("agg")

SLICES = Table(["topic", "items", "accuracy"], [["film", 3, 2 / 3], ["food", 2, 0.5]])
X, Y = [0.2, 0.5, 0.9], [1.0, 0.7, 0.4]
CURVE = Plot(
    "recall", "precision", (0, 1), (0, 1), [list(zip(X, Y, strict=True))], [[(0, 0.3), (1, 0.3)]]
)
NAMES, VALUES = ["long", "very_long", "short"], np.array([0.6, 0.5, 0.8])
LOW, HIGH = VALUES - 0.1, VALUES + 0.05
ERRORS = [VALUES - LOW, HIGH - VALUES]
INTERVALS = Plot(
    y_label="accuracy",
    y_limits=(0, 1),
    series=[list(zip(NAMES, VALUES.tolist(), strict=True))],
    straights=[[(n, float(a)), (n, float(b))] for n, a, b in zip(NAMES, LOW, HIGH, strict=True)],
)
GRID = np.array([[0.9, 0.1], [0.3, 0.7]])
HEAT = Plot(cells=[("ham", "ham", 0.9), ("ham", "spam", 0.1), ("spam", "ham", 0.3)])


def faults(got, expected):
    return [each.name for each in expected.differences(plain(got))]


def frame():
    return SLICES.as_argument()


@pytest.mark.parametrize(
    "restyle",
    [
        lambda t: t[["accuracy", "topic", "items"]],
        lambda t: t.set_index("topic"),
        lambda t: t.set_index("topic", drop=False),
        lambda t: t.set_index("topic").rename_axis(None),
        lambda t: t.set_index(["topic", "items"]),
        lambda t: t.set_axis([7, 3]),
        lambda t: t.astype({"items": float, "topic": "category"}),
        lambda t: t.astype(object),
        lambda t: t.convert_dtypes(),
    ],
)
def test_a_table_in_another_style_is_the_same(restyle):
    assert faults(restyle(frame()), SLICES) == []


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda t: t.to_dict("list"), ["wrong-type"]),
        (lambda t: t["accuracy"], ["wrong-type"]),
        (lambda t: t.rename(columns={"items": "n"}), ["missing-column", "extra-column"]),
        (lambda t: t.reset_index(), ["extra-column"]),
        (lambda t: pd.concat([t, t["items"]], axis=1), ["extra-column"]),
        (lambda t: t[::-1], ["row-order"]),
        (lambda t: t[:1], ["too-few-rows"]),
        (lambda t: t[:0], ["too-few-rows"]),
        (lambda t: pd.concat([t, t]), ["too-many-rows"]),
        (lambda t: t.round(2), ["rounded"]),
        (lambda t: t.assign(accuracy=t["accuracy"] * 100), ["percent"]),
        (lambda t: t.assign(accuracy=[np.nan, 0.5]), ["missing-value"]),
        (lambda t: t.assign(items=["3", "2"]), ["wrong-value"]),
    ],
)
def test_a_wrong_table_is_explained(spoil, named):
    assert faults(spoil(frame()), SLICES) == named


def test_a_missing_row_is_named():
    (difference,) = SLICES.differences(plain(frame()[:1]))
    assert difference.advice.endswith("is 1, not 2. The row (food, 2, 0.5) is missing.")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda t: t.groupby("topic"), "groupby only splits the rows"),
        (lambda t: t.groupby("topic")["items"], "groupby only splits the rows"),
        (lambda t: t.reset_index().groupby("topic"), "groupby only splits the rows"),
        (lambda t: t.rolling(2), "should be a DataFrame"),
        (lambda t: t.reset_index(), "not have the column 'index'. reset_index() keeps"),
    ],
)
def test_a_slip_with_pandas_is_named(spoil, words):
    (difference,) = SLICES.differences(plain(spoil(frame())))
    assert words in difference.advice


def test_every_kind_of_missing_value_is_one():
    gaps = pd.DataFrame({"a": [np.nan], "b": [None], "c": pd.array([pd.NA], "Int64")})
    assert plain(gaps) == Table(["a", "b", "c"], [[None, None, None]])


def test_a_dataframe_still_answers_for_a_list_of_lists():
    counts = plain(pd.crosstab(pd.Series(list("aab")), pd.Series(list("abb"))))
    assert same(counts, [[1, 1], [0, 1]]) and not same(counts, [[1, 0], [1, 1]])
    assert entries_off("by_hand", counts, sealed("by_hand", [[1, 1], [0, 1]])) == []


def test_each_call_gets_a_dataframe_of_its_own():
    def spoil(table):
        table["items"] += 1
        return int(table["items"].sum())

    assert [each.value for each in run_cases(spoil, [(SLICES,), (SLICES,)], [])] == [7, 7]


def test_evidence_lays_tables_out():
    got, want = Outcome(Table(["n"], [[None], [" a"]])), Outcome(Table(["n"], []))
    assert evidence("f", ["table", "by"], (SLICES, "topic"), got, want).splitlines() == [
        "The call was f(table, by='topic').",
        "table was",
        "    topic  items  accuracy",
        "    film   3      0.6667",
        "    food   2      0.5",
        "It returned",
        "    n",
        "    NaN",
        "    ' a'",
        "Expected",
        "    a table with no rows, and the columns 'n'",
    ]


def curve(data=lambda ax: ax.plot(X, Y), baseline=lambda ax: ax.axhline(0.3), **settings):
    ax = Figure().subplots()
    data(ax), baseline(ax)
    ax.set(**{"xlabel": "recall", "ylabel": "precision", "xlim": (0, 1), "ylim": (0, 1)} | settings)
    return ax


def decorated(ax):
    ax.plot(X, Y, "o--", color="red", label="mine")
    ax.fill_between(X, Y, alpha=0.2)
    ax.scatter([0.5], [0.7], s=200)
    ax.axvline(0.5), ax.axhspan(0, 0.3), ax.grid(), ax.legend()
    ax.annotate("best", (0.5, 0.7), (0.6, 0.9), arrowprops={})
    ax.yaxis.set_major_formatter(PercentFormatter(1))


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"data": decorated},
        {"data": lambda ax: ax.step(X[::-1], Y[::-1], where="post")},
        {"data": lambda ax: ax.scatter(X, Y)},
        {"data": lambda ax: ax.fill_between(X, Y)},
        {"data": lambda ax: ax.plot([0, *X, 1], [1, *Y, 0.3])},
        {"data": lambda ax: ax.stairs(Y, [0, *X])},
        {"data": lambda ax: ax.bar(X, Y, width=0.1)},
        {"data": lambda ax: [ax.plot(x, y, "o") for x, y in zip(X, Y, strict=True)]},
        {"data": lambda ax: pd.DataFrame({"r": X, "p": Y}).plot(x="r", y="p", ax=ax)},
        {"baseline": lambda ax: ax.plot([0, 1], [0.3, 0.3], ":")},
        {"baseline": lambda ax: ax.plot(X, [0.3] * 3)},
        {"baseline": lambda ax: ax.hlines(0.3, 0, 1)},
        {"baseline": lambda ax: ax.axline((0, 0.3), slope=0)},
        {"xlabel": "Recall (share found)", "ylabel": "PRECISION", "ylim": (-0.05, 1.1)},
    ],
)
def test_a_curve_in_another_style_is_the_same(style):
    ax = curve(**style)
    assert faults(ax, CURVE) == faults(ax.figure, CURVE) == faults((ax.figure, ax), CURVE) == []
    assert faults(ax, plain(curve())) == []


@pytest.mark.parametrize(
    ("style", "named"),
    [
        ({"data": lambda ax: ax.plot(Y, X)}, "axes-swapped"),
        ({"data": lambda ax: ax.plot(X[1:], Y[1:])}, "wrong-points"),
        ({"data": lambda ax: ax.plot(X, Y, visible=False)}, "wrong-points"),
        ({"data": lambda ax: ax.plot(X, Y, alpha=0)}, "wrong-points"),
        ({"data": lambda ax: ax.plot(np.array(X) * 100, np.array(Y) * 100)}, "percent"),
        ({"data": lambda ax: ax.plot(X, Y, X, [0.9, 0.5, 0.1])}, "extra-data"),
        ({"data": lambda ax: ax.plot([0.1, *X], [0.2, *Y])}, "extra-data"),
        ({"data": lambda ax: ax.fill_between(X, [0.9, 0.5, 0.1])}, "wrong-points"),
        ({"baseline": lambda ax: None}, "no-reference-line"),
        ({"baseline": lambda ax: ax.axvline(0.3)}, "no-reference-line"),
        ({"baseline": lambda ax: ax.axhline(0.5)}, "wrong-reference-line"),
        ({"data": lambda ax: None, "baseline": lambda ax: None}, "empty-plot"),
        ({"xlabel": ""}, "no-axis-label"),
        ({"ylabel": "recall"}, "wrong-axis-label"),
        ({"ylim": (0.25, 1)}, "axis-limits"),
        ({"ylim": (0, 100)}, "axis-limits"),
        ({"xlim": (1, 0)}, "axis-limits"),
        ({"yscale": "symlog"}, "axis-scale"),
    ],
)
def test_a_wrong_curve_is_explained(style, named):
    assert faults(curve(**style), CURVE) == [named]


def test_a_wrong_baseline_is_not_taken_for_a_missing_one():
    missing, wrong = (plain(curve(baseline=b)) for b in (lambda ax: 0, lambda ax: ax.axhline(0.5)))
    assert same(wrong, missing) and not fails_alike(wrong, missing, CURVE)


def test_automatic_limits_are_not_asked_for_but_the_data_must_be_in_view():
    ax = Figure().subplots()
    ax.plot(X, Y)
    assert faults(curve(xlim=(-5, 5)), plain(ax)) == []
    assert faults(curve(xlim=(0.3, 5)), plain(ax)) == ["out-of-view"]


def one_at_a_time(ax):
    for place, (value, low, high) in enumerate(zip(VALUES, LOW, HIGH, strict=True)):
        ax.plot([low, high], [place, place], "|-")
        ax.plot(value, place, "o")
    ax.set_yticks(range(3), ["Long (n=9)", "Very long (n=4)", "Short\n(n=7)"])
    ax.invert_yaxis()
    ax.axvline(0.5)


def in_bands(ax):
    ax.scatter(NAMES, VALUES)
    for place, (low, high) in enumerate(zip(LOW, HIGH, strict=True)):
        ax.fill_between([place - 0.2, place + 0.2], low, high)


@pytest.mark.parametrize(
    ("axis", "draw"),
    [
        ("y", lambda ax: ax.bar(NAMES, VALUES, yerr=ERRORS, capsize=4)),
        ("x", lambda ax: ax.barh(NAMES, VALUES, xerr=ERRORS)),
        ("y", lambda ax: ax.errorbar(NAMES, VALUES, ERRORS)),
        ("x", lambda ax: ax.errorbar(VALUES, NAMES, xerr=ERRORS, fmt="s", capsize=3)),
        ("x", lambda ax: (ax.hlines(NAMES, LOW, HIGH), ax.scatter(VALUES, NAMES))),
        ("y", lambda ax: (ax.bar(NAMES, HIGH - LOW, bottom=LOW), ax.plot(NAMES, VALUES, "o"))),
        ("y", lambda ax: pd.Series(VALUES, NAMES).plot.bar(yerr=ERRORS, ax=ax)),
        ("x", one_at_a_time),
        ("y", in_bands),
    ],
)
def test_intervals_in_another_style_or_on_their_side_are_the_same(axis, draw):
    ax = Figure().subplots()
    draw(ax)
    ax.set(**{f"{axis}label": "Accuracy", f"{axis}lim": (0, 1)})
    assert faults(ax, INTERVALS) == []


@pytest.mark.parametrize(
    ("draw", "named"),
    [
        (lambda ax: ax.bar(NAMES, VALUES), ["no-interval"]),
        (lambda ax: ax.bar(NAMES, VALUES, yerr=[LOW, HIGH]), ["wrong-interval"]),
        (lambda ax: ax.bar(range(3), VALUES, yerr=ERRORS), ["names-missing"]),
        (lambda ax: ax.vlines(NAMES, LOW, HIGH), ["wrong-points"]),
        (lambda ax: (ax.bar(NAMES, VALUES, yerr=ERRORS), ax.set_xlim(0, 1)), ["out-of-view"]),
        (lambda ax: ax.bar(NAMES[::-1], VALUES, yerr=ERRORS), ["wrong-points", "wrong-interval"]),
    ],
)
def test_wrong_intervals_are_explained(draw, named):
    ax = Figure().subplots()
    draw(ax)
    ax.set(ylabel="accuracy", ylim=(0, 1))
    assert faults(ax, INTERVALS) == named


def test_the_caps_of_an_interval_are_not_described_as_points():
    ax = Figure().subplots()
    ax.bar(NAMES, VALUES, yerr=ERRORS, capsize=4)
    assert plain(ax).lines() == INTERVALS.lines()


@pytest.mark.parametrize(
    ("draw", "shift", "named"),
    [
        (lambda ax: ax.figure.colorbar(ax.imshow(GRID)), 0, []),
        (lambda ax: ax.imshow(GRID, origin="lower"), 0, []),
        (lambda ax: ax.pcolormesh(GRID), 0.5, []),
        (lambda ax: ax.matshow(GRID.T), 0, ["transposed"]),
        (lambda ax: ax.imshow(GRID * 10), 0, ["wrong-value"]),
    ],
)
def test_heat_maps(draw, shift, named):
    ax = Figure().subplots()
    draw(ax)
    for set_ticks in (ax.set_xticks, ax.set_yticks):
        set_ticks([shift, 1 + shift], ["Ham", "Spam"])
    assert faults(ax.figure, HEAT) == named


def test_what_cannot_be_read_matches_nothing_not_even_itself():
    pie, pair, crowded = Figure().subplots(), Figure(), Figure().subplots()
    pie.pie([1, 2]), pair.subplots(2), crowded.plot(range(30_000))
    assert faults(pie, plain(pie)) == ["empty-plot"]
    assert repr(plain(pair)) == "<figure with 2 plots>"
    assert repr(plain(crowded)) == "<plot of more than 20,000 points>"


def test_a_check_leaves_the_students_figures_as_they_were():
    def draw(height):
        plt.plot([0, 1, 2], [0, height, 0])
        plt.show()
        return plt.gca()

    mine, show = plt.subplots()[1], plt.show
    outcomes = run_cases(draw, [(1,), (2,)], [])
    assert [each.value.series for each in outcomes] == [[[(0, 0), (1, h), (2, 0)]] for h in (1, 2)]
    assert plt.gca() is mine and not mine.lines and plt.show is show
    assert len(plt.get_fignums()) == 1
    plt.close("all")


def test_tables_and_plots_cross_the_wire():
    values = [SLICES, plain(curve())]
    assert decode(encode(values, id)[HEADER.size :], int) == values


def test_the_checks_load_neither_library():
    code = (
        "import sys; from nlpeval.checks import check; f1 = max; check('f1');"
        "sys.exit(bool({'pandas', 'matplotlib', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
