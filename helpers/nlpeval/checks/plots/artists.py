"""Read a Plot from matplotlib's artists. Nothing is rendered, and no pixel is looked at."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.figure import FigureBase
from matplotlib.patches import StepPatch

from nlpeval.checks.plots import Plot
from nlpeval.checks.values import Other

MOST_MARKS = 20_000
DIGITS = 9  # transforms leave noise in the last places, which differs by machine
NUMBER = re.compile(r"[-−+]?[\d.,]+(e[-−+]?\d+)? ?%?|\$.*\$")
NOTHING = ("None", "none", "", " ")
Ticks = dict[float, str]


def plot_of(drawing: Any) -> Plot | Other:
    """`drawing` is an Axes, or a figure with one plot in it."""
    if isinstance(drawing, FigureBase):
        figure: Any = drawing
        plots = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
        if len(plots) != 1:
            return Other(f"figure with {len(plots)} plots")
        return plot_of(plots[0])
    if not isinstance(drawing, Axes):
        return Other(type(drawing).__name__)
    ax = drawing
    limits = {"x": _rounded(ax.get_xlim()), "y": _rounded(ax.get_ylim())}
    labels = {
        "x": ax.get_xlabel() or ax.figure.get_supxlabel(),
        "y": ax.get_ylabel() or ax.figure.get_supylabel(),
    }
    ticks = {"x": _ticks(ax.xaxis), "y": _ticks(ax.yaxis)}
    grids, strokes = list(_grids(ax)), list(_strokes(ax))
    if sum(grid[0].size for grid in grids) + sum(len(s) for _, s in strokes) > MOST_MARKS:
        return Other(f"plot of more than {MOST_MARKS:,} points")
    if grids:
        cells = [
            (_nearest(ticks["y"], y), _nearest(ticks["x"], x), _rounded([values[row, column]])[0])
            for values, xs, ys in grids
            for row, y in enumerate(ys)
            for column, x in enumerate(xs)
        ]
        return Plot(labels["x"], labels["y"], cells=cells)
    on_its_side = _are_names(ticks["y"]) and not _are_names(ticks["x"])
    x, y = "yx" if on_its_side else "xy"
    names = ticks[x] if _are_names(ticks[x]) else {}
    series, straights, areas = _sorted_out(strokes, names, on_its_side)
    low, high = sorted(limits[x])
    sides = {"x": getattr(ax, f"{x}axis"), "y": getattr(ax, f"{y}axis")}
    automatic = {"x": ax.get_autoscalex_on(), "y": ax.get_autoscaley_on()}
    return Plot(
        x_label=labels[x],
        y_label=labels[y],
        x_limits=() if names else limits[x],
        y_limits=limits[y],
        series=series,
        straights=straights,
        names=list(names.values()),
        automatic="".join(ours for ours, theirs in (("x", x), ("y", y)) if automatic[theirs]),
        not_linear="".join(name for name, axis in sides.items() if axis.get_scale() != "linear"),
        areas=areas,
        cut_off=[name for place, name in names.items() if not low <= round(place, DIGITS) <= high],
    )


def _sorted_out(
    strokes: list[tuple[str, Any]], names: Ticks, on_its_side: bool
) -> tuple[list[Any], list[Any], list[Any]]:
    """The series, the straights and the areas, with each x given its name."""
    series: list[Any] = []
    straights: list[Any] = []
    areas: list[Any] = []
    for kind, vertices in strokes:
        pairs = [_rounded(pair[::-1] if on_its_side else pair) for pair in vertices]
        pairs = [pair for pair in pairs if all(map(math.isfinite, pair))]
        points = [(_nearest(names, x) if names else x, y) for x, y in pairs]
        if not points:
            continue
        level, upright = (len({point[side] for point in points}) == 1 for side in (1, 0))
        if kind == "area":
            areas.append(points)
        elif kind == "reference" and level:
            straights.append([(0.0, pairs[0][1]), (1.0, pairs[0][1])])
        elif kind == "reference":
            if not names and not upright:
                straights.append(points)
        elif kind == "line" and len(points) == 2 and (upright or level or not names):
            straights.append(points)
        else:
            series.append(points)
    return series, straights, areas


def _strokes(ax: Any) -> Iterator[tuple[str, Any]]:
    """Each visible run of vertices, as marks, a bare line, an area or a reference line."""
    caps = {cap for each in ax.containers if isinstance(each, ErrorbarContainer) for cap in each[1]}
    for line in (line for line in ax.lines if _seen(line) and line not in caps):
        vertices, marked = line.get_xydata(), str(line.get_marker()) not in NOTHING
        if line.get_transform() is not ax.transData:
            yield "reference", (line.get_transform() - ax.transData).transform(vertices)
        elif marked or line.get_linestyle() not in NOTHING:
            yield "marks" if marked else "line", vertices
    for collection in filter(_seen, ax.collections):
        if isinstance(collection, PathCollection):
            yield "marks", np.ma.filled(collection.get_offsets(), np.nan)
        elif isinstance(collection, LineCollection):
            yield from (("line", segment) for segment in collection.get_segments())
        elif isinstance(collection, PolyCollection) and collection.get_transform() == ax.transData:
            yield from (("area", path.vertices) for path in collection.get_paths())
    for patch in filter(_seen, ax.patches):
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield "marks", list(zip(edges[1:], heights, strict=True))
    for bars in ax.containers:
        if isinstance(bars, BarContainer):
            ends = [_ends(bar, bars.orientation) for bar in filter(_seen, bars)]
            yield "marks", [top for _, top in ends]
            side = 0 if bars.orientation == "horizontal" else 1
            yield from (("line", [foot, top]) for foot, top in ends if foot[side] != 0)


def _ends(bar: Any, orientation: str | None) -> tuple[Any, Any]:
    (left, bottom), (x, y) = bar.get_xy(), bar.get_center()
    if orientation == "horizontal":
        return (left, y), (left + bar.get_width(), y)
    return (x, bottom), (x, bottom + bar.get_height())


def _grids(ax: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each heat map's values, with the centres of its columns and of its rows."""
    for image in filter(_seen, ax.images):
        values = np.ma.filled(image.get_array().astype(float), np.nan)
        if values.ndim == 2:
            left, right, bottom, top = image.get_extent()
            first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
            rows, columns = values.shape
            xs, ys = np.linspace(left, right, columns + 1), np.linspace(first, last, rows + 1)
            yield values, (xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2
    for mesh in filter(_seen, ax.collections):
        if isinstance(mesh, QuadMesh):
            corners = np.asarray(mesh.get_coordinates())
            xs, ys = corners[0, :, 0], corners[:, 0, 1]
            values = np.ma.filled(np.ma.asarray(mesh.get_array(), dtype=float), np.nan)
            grid = values.reshape(len(ys) - 1, len(xs) - 1)
            yield grid, (xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2


def _seen(artist: Any) -> bool:
    return bool(artist.get_visible() and np.any(artist.get_alpha() != 0))


def _ticks(axis: Any) -> Ticks:
    places = list(axis.get_majorticklocs())
    texts = axis.get_major_formatter().format_ticks(places)
    return {
        float(place): str(text) for place, text in zip(places, texts, strict=True) if text != ""
    }


def _are_names(ticks: Ticks) -> bool:
    return bool(ticks) and not any(NUMBER.fullmatch(text) for text in ticks.values())


def _nearest(ticks: Ticks, place: float) -> str:
    return ticks[min(ticks, key=lambda tick: abs(tick - place))] if ticks else ""


def _rounded(numbers: Any) -> tuple[float, ...]:
    return tuple(round(float(number), DIGITS) + 0.0 for number in numbers)
