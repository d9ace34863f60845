"""What a plot shows, whatever its style, and how one plot differs from another.

Bars, dots, steps and lines are all points. Titles, legends, notes, extra reference lines, one or
two lone points and a curve's run to the edge are decoration. A further series of data is not.
A filled area may show what is asked for, and is otherwise decoration too.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from nlpeval.checks.values import Compound, Difference, is_number, written

MARGIN = 0.25  # of the range asked for, at each end: room for a legend or for values over bars
FEWEST_IN_A_SERIES = 3
MOST_SHOWN = 6
Point = Sequence[Any]  # (x, y); x is a name where an axis has names instead of numbers


@dataclass(frozen=True, repr=False)
class Plot(Compound):
    """Names always count as x, so a plot that lies on its side is the same plot.

    As the expected plot, a label gives words that the student's must hold, and `straights` are
    intervals (both ends at one x) or reference lines (of any length, through both points).
    """

    x_label: str = ""
    y_label: str = ""
    x_limits: Sequence[float] = ()
    y_limits: Sequence[float] = ()
    series: Sequence[Sequence[Point]] = field(default_factory=list)
    straights: Sequence[Sequence[Point]] = field(default_factory=list)
    cells: Sequence[Sequence[Any]] = field(default_factory=list)  # heat map: (row, column, value)
    names: Sequence[str] = field(default_factory=list)
    automatic: str = ""  # the axes whose limits matplotlib chose; no such limits are asked for
    not_linear: str = ""
    areas: Sequence[Sequence[Point]] = field(default_factory=list)  # their outlines
    cut_off: Sequence[str] = field(default_factory=list)  # the names that lie beyond the limits

    @property
    def strokes(self) -> list[Sequence[Point]]:
        return [*self.series, *self.straights]

    def lines(self) -> list[str]:
        lines = [f"the points {_points(series)}" for series in self.series[:MOST_SHOWN]]
        lines += [_straight(*ends) for ends in self.straights[:MOST_SHOWN]]
        lines += [f"an area with the corners {_points(area)}" for area in self.areas[:MOST_SHOWN]]
        if self.cells:
            lines.append(f"the cells {_points(self.cells)}")
        return list(dict.fromkeys(lines)) or ["no points, lines, bars or cells"]

    def differences(self, got: Any) -> Iterator[Difference]:
        if not isinstance(got, Plot):
            yield Difference("wrong-type", "Return the Axes that you drew on: end with return ax.")
        elif not (got.strokes or got.cells or (got.areas and self.strokes)):
            yield Difference("empty-plot", "Nothing is drawn on the Axes that it returned.")
        else:
            yield from self._data_differences(got)
            yield from self._cell_differences(got)
            yield from self._axis_differences(got, "x")
            yield from self._axis_differences(got, "y")

    def _data_differences(self, got: "Plot") -> Iterator[Difference]:
        ours = [point for stroke in self.strokes for point in stroke]
        names = list(dict.fromkeys(x for x, _ in ours if isinstance(x, str)))
        if unnamed := [name for name in names if not any(_says(n, name) for n in got.names)]:
            yield Difference("names-missing", f"No tick on either axis says {unnamed[0]!r}.")
            return
        renamed = {label: _meant(label, names) for label in got.names}
        lost = [name for name in got.cut_off if renamed.get(name) in names]
        if lost and "x" in got.automatic:
            said = f"The name {lost[0]!r} is on a tick beside the data."
            yield Difference("names-misplaced", f"{said} Place the ticks before you name them.")
            return
        strokes, areas = (
            [[(renamed.get(x, x), y) for x, y in stroke] for stroke in kind]
            for kind in (got.strokes, got.areas)
        )
        marks = strokes + areas
        drawn = [point for stroke in marks for point in stroke]
        wanted = [point for series in self.series for point in series]
        if absent := [point for point in wanted if not _among(point, drawn)]:
            yield _why_absent(absent[0], wanted, drawn)
        lacking = [ends for ends in self.straights if not any(_traces(s, *ends) for s in marks)]
        if lacking:
            yield _why_lacking(lacking[0], marks)
        if not absent and not lacking:
            for stroke in filter(self._is_data, strokes):
                if extra := [point for point in self._inner(stroke) if not _among(point, ours)]:
                    said = f"It also shows data that was not asked for: {_points(extra)}."
                    yield Difference("extra-data", said)
                    break
        intervals = [point for a, b in self.straights if _near(a[0], b[0]) for point in (a, b)]
        shown = [point for point in wanted + intervals if self._in_view(point)]
        if cut := [point for point in shown if _among(point, drawn) and not got._in_view(point)]:
            yield Difference("out-of-view", f"The limits cut off the point {_points(cut[:1])}.")
        elif lost:
            said = f"The limits of the axis with the names cut off {lost[0]!r}."
            yield Difference("out-of-view", said)

    def _inner(self, stroke: Sequence[Point]) -> Sequence[Point]:
        """Less an end at the edge of the plot: scikit-learn starts a PR curve at (0, 1)."""
        first, last = (any(_near(stroke[n][0], x) for x in self.x_limits) for n in (0, -1))
        return stroke[first : len(stroke) - last]

    def _in_view(self, point: Point) -> bool:
        return all(
            min(limits) - 1e-6 <= value <= max(limits) + 1e-6
            for value, limits in zip(point, (self.x_limits, self.y_limits), strict=True)
            if limits and is_number(value)
        )

    def _is_data(self, stroke: Sequence[Point]) -> bool:
        level = all(_near(y, stroke[0][1]) for _, y in stroke)
        upright = all(_near(x, stroke[0][0]) for x, _ in stroke)
        asked_for = any(_traces(stroke, *ends) for ends in self.straights)
        return len(stroke) >= FEWEST_IN_A_SERIES and not (level or upright or asked_for)

    def _cell_differences(self, got: "Plot") -> Iterator[Difference]:
        rows, columns = ([cell[side] for cell in self.cells] for side in (0, 1))
        theirs = {(_meant(r, rows), _meant(c, columns)): value for r, c, value in got.cells}
        for row, column, value in self.cells:
            where = f"the cell in row {row!r} and column {column!r}"
            if (row, column) not in theirs:
                yield Difference("names-missing", f"The ticks do not name {where}.")
            elif _near(theirs[row, column], value):
                continue
            elif all(_near(theirs.get((c, r)), v) for r, c, v in self.cells):
                yield Difference("transposed", "Its rows and columns are swapped.")
            else:
                values = f"{written(theirs[row, column], 4)}, not {written(value, 4)}"
                yield Difference("wrong-value", f"The value of {where} is {values}.")
            return

    def _axis_differences(self, got: "Plot", axis: str) -> Iterator[Difference]:
        called = f"The {axis} axis"
        if got.names:
            called = "The axis with the names" if axis == "x" else "The axis with the numbers"
        label, words = (getattr(plot, f"{axis}_label") for plot in (got, self))
        if not _says(label, words):
            has = f"is labelled {label[:60]!r}" if label else "has no label"
            name = "wrong-axis-label" if label else "no-axis-label"
            if _says(got.y_label if axis == "x" else got.x_label, words):
                has += ": you have put its label on the other axis"
            yield Difference(name, f"{called} {has}. Its label should say {words!r}.")
        if axis in got.not_linear and axis not in self.not_linear:
            yield Difference("axis-scale", f"{called} should have an ordinary, linear scale.")
        limits, asked = (getattr(plot, f"{axis}_limits") for plot in (got, self))
        if asked and axis not in self.automatic and not (limits and _fits(limits, *asked)):
            runs = "runs from {:.3g} to {:.3g}".format(*limits) if limits else "has no numbers"
            should = "It should run from {:g} to {:g}.".format(*asked)
            yield Difference("axis-limits", f"{called} {runs}. {should}")


def _why_absent(first: Point, wanted: list[Point], drawn: list[tuple[Any, Any]]) -> Difference:
    said = f"It does not show the point {written(tuple(first), 4)}."
    if all(_among((y, x), drawn) for x, y in wanted):
        return Difference("axes-swapped", f"{said} Its x and y are swapped.")
    percentages = [(100 * x if is_number(x) else x, 100 * y) for x, y in wanted]
    if all(_among(point, drawn) for point in percentages):
        return Difference("percent", f"{said} Plot the fractions themselves, from 0 to 1.")
    return Difference("wrong-points", said)


def _why_lacking(straight: Sequence[Point], strokes: Sequence[Sequence[Point]]) -> Difference:
    start, end = straight
    interval, asked = _near(start[0], end[0]), _straight(start, end)
    kind = "interval" if interval else "reference-line"
    for stroke in strokes:
        ends = min(stroke, key=lambda point: point[1]), max(stroke, key=lambda point: point[1])
        level = _near(ends[0][1], ends[1][1])
        if interval and not level and all(_near(x, start[0]) for x, _ in stroke):
            return Difference(f"wrong-{kind}", f"It shows {_straight(*ends)}, not {asked}.")
        if not interval and level and len({x for x, _ in stroke}) > 1:
            said = f"It shows a level line at {ends[0][1]:.4g}, not {asked}."
            return Difference(f"wrong-{kind}", said)
    return Difference(f"no-{kind}", f"It does not show {asked}.")


def _words(text: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(text).casefold()))


def _says(label: Any, words: Any) -> bool:
    return not words or f" {_words(words)} " in f" {_words(label)} "


def _meant(label: Any, names: list[Any]) -> Any:
    """The name that a tick stands for: "Very long (n=12)" is "very long", and not "long"."""
    if label in names:
        return label
    said = [name for name in names if _says(label, name)]
    return max(said, key=lambda name: len(str(name)), default=label)


def _near(one: Any, other: Any) -> bool:
    if is_number(one) and is_number(other):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-6)
    return bool(one == other)


def _among(point: Point, points: Sequence[Point]) -> bool:
    return any(_near(point[0], x) and _near(point[1], y) for x, y in points)


def _traces(stroke: Sequence[Point], start: Point, end: Point) -> bool:
    """Whether the stroke is this interval, or lies along this reference line."""
    (x0, y0), (x1, y1) = start, end
    heights = [y for _, y in stroke]
    if _near(x0, x1):
        ends = (min(heights), max(heights))
        return all(_near(x, x0) for x, _ in stroke) and all(map(_near, ends, sorted([y0, y1])))
    if len({x for x, _ in stroke}) < 2:
        return False
    if _near(y0, y1):
        return all(_near(y, y0) for y in heights)
    return all(is_number(x) and _near(y, y0 + (y1 - y0) * (x - x0) / (x1 - x0)) for x, y in stroke)


def _fits(limits: Sequence[float], start: float, end: float) -> bool:
    before, after = (start - limits[0]) / (end - start), (limits[1] - end) / (end - start)
    return all(-1e-6 <= room <= MARGIN + 1e-6 for room in (before, after))


def _points(points: Sequence[Point]) -> str:
    texts = [written(tuple(point), 4) for point in points[:MOST_SHOWN]]
    return ", ".join([*texts, "..."] if len(points) > MOST_SHOWN else texts)


def _straight(start: Point, end: Point) -> str:
    if _near(start[0], end[0]):
        return f"an interval from {start[1]:.4g} to {end[1]:.4g} at {written(start[0], 4)}"
    if _near(start[1], end[1]):
        return f"a level line at {start[1]:.4g}"
    return f"a straight line through {_points([start, end])}"
