"""Explorers that move without a kernel: every position of the controls is drawn beforehand.

This module is an IPython extension. In a lesson's kernel it adds those frames to each explorer's
output, and static/explorers.js plays them on the site and in the slides.
"""

import itertools
import json
import math
import re
from typing import Any

FRAMES = "text/x-explorer-frames"
MOST_FRAMES = 2500  # beyond this an explorer stays a still picture


def load_ipython_extension(shell: Any) -> None:
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type_by_name("nlpeval.explorer", "Explorer", _display_with_frames)


def _display_with_frames(explorer: Any) -> None:
    from IPython.display import display

    bundle = explorer._repr_mimebundle_()
    if recording := record(explorer):
        bundle[FRAMES] = recording
    display(bundle, raw=True)


def record(explorer: Any) -> str | None:
    """The controls and frames as JSON, or None if the positions are too many to draw."""
    groups = {
        name: group if isinstance(group, list) else [group]
        for name, group in explorer.controls.items()
    }
    widgets = [widget for group in groups.values() for widget in group]
    positions = [_positions(widget) for widget in widgets]
    moves: dict[int, list] = {}
    for place, widget in enumerate(widgets):
        if type(widget).__name__ == "Dropdown":
            moves[place] = _try_options(widget, widgets, positions)
    if not 0 < math.prod(map(len, positions)) <= MOST_FRAMES:
        return None

    pieces: dict[str, int] = {}  # frames share most of their shapes, so each is stored once
    frames = []
    for state in itertools.product(*positions):
        values = (value for _, value in state)
        arguments = {
            name: [next(values) for _ in group] if isinstance(group, list) else next(values)
            for name, group in explorer.controls.items()
        }
        picture = explorer.draw(**arguments)
        parts = [picture.alt, *re.split(r"(?=<\w)", picture.still_svg())]
        frames.append([pieces.setdefault(part, len(pieces)) for part in parts])
    controls = list(map(_control, widgets, positions))
    for place, by_option in moves.items():
        if by_option:
            controls[place]["moves"] = by_option
    recording = {"controls": controls, "pieces": list(pieces), "frames": frames}
    return json.dumps(recording, separators=(",", ":"))


def _try_options(menu: Any, widgets: list[Any], positions: list[list]) -> list[list[list[int]]]:
    """For a list that changes where sliders end: [slider, last position, position] by option.

    Each slider's entry in `positions` grows to the longest that it gets.
    """
    sliders = {place: each for place, each in enumerate(widgets) if hasattr(each, "readout_format")}
    if not sliders:
        return []
    start, values = menu.index, [slider.value for slider in sliders.values()]
    moves: dict[int, list[list[int]]] = {}
    # The starting option comes last, so that choosing it is a change too.
    for option in sorted(range(len(menu.options)), key=lambda option: option == start):
        menu.index, moves[option] = option, []
        for place, slider in sliders.items():
            now = _positions(slider)
            positions[place] = max(positions[place], now, key=len)
            moves[option].append([place, len(now) - 1, _nearest(now, slider.value)])
    for slider, value in zip(sliders.values(), values, strict=True):
        slider.value = value
    ends = {tuple(last for _, last, _ in each) for each in moves.values()}
    return [moves[option] for option in sorted(moves)] if len(ends) > 1 else []


def _nearest(positions: list[tuple[str, Any]], value: float) -> int:
    return min(range(len(positions)), key=lambda place: abs(positions[place][1] - value))


def _positions(widget: Any) -> list[tuple[str, Any]]:
    """Each position's label and value; none for a box that takes any text or number."""
    kind = type(widget).__name__
    if kind == "Checkbox":
        return [("", False), ("", True)]
    if kind == "Dropdown":
        pairs = (each if isinstance(each, tuple) else (each, each) for each in widget.options)
        return [(str(label), value) for label, value in pairs]
    if kind in ("IntSlider", "FloatSlider"):
        steps = min(round((widget.max - widget.min) / widget.step), MOST_FRAMES)
        values = (round(widget.min + step * widget.step, 10) for step in range(steps + 1))
        return [(format(value, widget.readout_format), value) for value in values]
    return []


def _control(widget: Any, positions: list[tuple[str, Any]]) -> dict[str, Any]:
    kind = type(widget).__name__
    start = widget.index if kind == "Dropdown" else _nearest(positions, widget.value)
    labels = [label for label, _ in positions]
    return {"kind": kind, "name": widget.description, "labels": labels, "start": start}
