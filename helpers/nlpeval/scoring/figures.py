"""The matplotlib figures of a report and of a comparison. None needs colour to be read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LONGEST_LABEL = 24
BLUE = "#0b66b0"


def confusion_figure(labels: Sequence[str], matrix: Sequence[Sequence[int]]) -> Figure:
    """Counts with the gold in rows, each shaded by its share of the row."""
    digits = len(f"{max(map(max, matrix), default=0):,}")
    cell = max(0.42, 0.09 * digits + 0.1)
    figure, axes = _blank(cell * len(labels), cell * len(labels))
    shares = [[count / (sum(row) or 1) for count in row] for row in matrix]
    edges = [place - 0.5 for place in range(len(labels) + 1)]
    axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1.8, edgecolors="white")
    for row, counts in enumerate(matrix):
        for column, count in enumerate(counts):
            weight, ink = "bold" if row == column else "normal", "black" if count else "dimgrey"
            axes.text(column, row, f"{count:,}", ha="center", va="center", weight=weight, color=ink)
    _name_rows(axes, labels)
    axes.set_xticks(range(len(labels)), map(_short, labels), parse_math=False)
    if max(map(len, labels)) * 0.09 > cell:
        for tick in axes.get_xticklabels():
            tick.set(rotation=45, ha="right", rotation_mode="anchor")
    axes.set(xlabel="predicted", ylabel="gold")
    return _finished(figure, axes)


def precision_recall_figure(scores: Mapping[str, tuple[float, float]]) -> Figure:
    figure, axes = _blank(3.5, 0.3 * len(scores) + 0.3)
    rows = range(len(scores))
    precisions, recalls = ([pair[side] for pair in scores.values()] for side in (0, 1))
    axes.plot(precisions, rows, "o", color=BLUE, fillstyle="none", ms=9, label="precision")
    axes.plot(recalls, rows, "x", color="black", label="recall")
    _name_rows(axes, list(scores))
    axes.set(xlabel="score", ylabel="label", xlim=(-0.04, 1.04))
    axes.grid(color="gainsboro")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return _finished(figure, axes)


def leads_figure(leads: Mapping[str, tuple[float, float, float]], what: str) -> Figure:
    """A line from the low to the high end of each (lead, low, high)."""
    figure, axes = _blank(4.5, 0.3 * len(leads) + 0.3)
    for row, (lead, low, high) in enumerate(leads.values()):
        axes.plot([low, high], [row, row], "|-", color=BLUE, ms=8)
        axes.plot(lead, row, "o", color=BLUE)
    axes.axvline(0, color="black", linestyle="--", linewidth=1)
    _name_rows(axes, list(leads))
    axes.set_xlabel(what, parse_math=False)
    axes.set_ylabel("rival")
    return _finished(figure, axes)


def _blank(width: float, height: float) -> tuple[Figure, Axes]:
    """Axes of this size in inches."""
    import matplotlib.pyplot as plt

    # Through pyplot, or a notebook would not draw it; closed, or it would draw it twice.
    figure = plt.figure(figsize=(width, height))
    plt.close(figure)
    return figure, figure.add_axes((0, 0, 1, 1))


def _finished(figure: Figure, axes: Axes) -> Figure:
    """Grow the figure round its axes until the labels fit, so that a plain savefig keeps them."""
    import warnings

    width, height = figure.get_size_inches()
    with warnings.catch_warnings(action="ignore"):  # saving will warn of any missing glyph
        extent = figure.get_tightbbox().padded(0.1)
    figure.set_size_inches(extent.width, extent.height)
    left, bottom = -extent.x0 / extent.width, -extent.y0 / extent.height
    axes.set_position((left, bottom, width / extent.width, height / extent.height))
    return figure


def _name_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), map(_short, labels), parse_math=False)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)


def _short(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
