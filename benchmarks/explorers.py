"""Time each explorer's answer to a change against the same picture under `interact` and pyplot.

    python benchmarks/explorers.py [UNIT ...]

The lessons run in a real kernel, which also imports this file for the part that draws.
"""

import json
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from jupyter_client.manager import run_kernel

from evalcourse.course.lessons import lesson_paths, read_lesson
from nlpeval.canvas import PALETTE, Canvas

HERE = Path(__file__).resolve().parent
CHANGES = 5
TARGET = 3
DPI = 100
POINTS_PER_PIXEL = 72 / DPI


def replay(canvas: Canvas) -> None:
    """Draw a canvas's shapes as matplotlib artists, at the same size in pixels."""
    import matplotlib.pyplot as plt
    from matplotlib.patches import Circle, Polygon, Rectangle

    axes = plt.figure(figsize=(canvas.width / DPI, canvas.height / DPI), dpi=DPI).add_axes(
        (0, 0, 1, 1), xlim=(0, canvas.width), ylim=(canvas.height, 0)
    )
    axes.axis("off")
    for tag, shape, text in canvas.shapes:
        fill, stroke = (shape.get(part, "none") for part in ("fill", "stroke"))
        fill, stroke = (PALETTE[name][0] if name in PALETTE else name for name in (fill, stroke))
        style = {
            "facecolor": fill,
            "edgecolor": stroke,
            "linewidth": shape.get("stroke-width", 0) * POINTS_PER_PIXEL,
            "linestyle": "--" if "stroke-dasharray" in shape else "-",
            "alpha": shape.get("opacity"),
        }
        if tag == "text":
            axes.text(
                shape["x"],
                shape["y"],
                text,
                color=fill,
                size=shape["font-size"] * POINTS_PER_PIXEL,
                weight=shape.get("font-weight", "normal"),
                ha={"start": "left", "middle": "center", "end": "right"}[shape["text-anchor"]],
                va="center",
                rotation=90 if "transform" in shape else 0,
                parse_math=False,
            )
        elif tag == "rect":
            corner = shape["x"], shape["y"]
            axes.add_artist(Rectangle(corner, shape["width"], shape["height"], **style))
        elif tag == "circle":
            axes.add_artist(Circle((shape["cx"], shape["cy"]), shape["r"], **style))
        elif shape["points"]:
            axes.add_artist(Polygon(shape["points"], closed=tag == "polygon", **style))
    plt.show()


class Race:
    """In the kernel: an explorer and its pyplot twin, switching between the same two states."""

    def __init__(self, model_id: str) -> None:
        explorer = widgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
        self.control = explorer.children[0].children[0]
        self.positions = [self.control.value, self._other_position()]
        self.states: list[dict[str, Any]] = []
        for position in (1, 0):
            self.move_explorer(position)
            self.states.insert(0, explorer.values())
        self.twin = widgets.interactive(
            lambda position: replay(explorer.draw(**self.states[position])), position=(0, 1)
        )

    def _other_position(self) -> Any:
        control = self.control
        if hasattr(control, "options"):
            option = control.options[control.index - 1]
            return option[1] if isinstance(option, tuple) else option
        if hasattr(control, "max"):
            return control.max if control.value < control.max else control.min
        return not control.value if isinstance(control.value, bool) else control.value + 1

    def move_explorer(self, position: int) -> None:
        self.control.value = self.positions[position]

    def move_twin(self, position: int) -> None:
        self.twin.children[0].value = position


def execute(kernel: Any, code: str) -> tuple[float, str]:
    """Seconds from sending the code until the kernel is idle, and all that it sent back."""
    messages: list[dict] = []
    start = time.perf_counter()
    reply = kernel.execute_interactive(code, output_hook=messages.append, timeout=300)["content"]
    seconds = time.perf_counter() - start
    if reply["status"] != "ok":
        sys.exit(f"{code}\n{reply['ename']}: {reply['evalue']}")
    return seconds, json.dumps([message["content"] for message in messages], default=str)


def race(kernel: Any, model_id: str) -> tuple[float, float]:
    """Median seconds for the explorer, and for its twin. The two take turns."""
    execute(kernel, f"_race = _Race({model_id!r})")
    times: dict[str, list[float]] = {"explorer": [], "twin": []}
    for change in range(CHANGES + 1):
        for side, picture in [("explorer", "<svg"), ("twin", "image/png")]:
            seconds, sent = execute(kernel, f"_race.move_{side}({1 - change % 2})")
            if picture not in sent:
                sys.exit(f"The {side} sent no new picture.")
            times[side].append(seconds)
    # The first change warms up imports and font caches.
    return statistics.median(times["explorer"][1:]), statistics.median(times["twin"][1:])


def main(units: list[str]) -> int:
    ratios = []
    print(f"{'lesson':28}{'cell':>5}{'explorer ms':>13}{'pyplot ms':>11}{'ratio':>7}")
    for path in lesson_paths(HERE.parent / "notebooks"):
        if units and not path.stem.startswith(tuple(units)):
            continue
        with run_kernel(extra_arguments=["--IPKernelApp.log_level=ERROR"]) as kernel:
            execute(kernel, f"import runpy; _Race = runpy.run_path({__file__!r})['Race']")
            for number, cell in enumerate(read_lesson(path).cells, 1):
                sent = execute(kernel, cell.source)[1] if cell.cell_type == "code" else ""
                for model_id in re.findall(r'"model_id": "(\w+)"', sent):
                    ours, theirs = race(kernel, model_id)
                    ratios.append(theirs / ours)
                    print(
                        f"{path.stem:28}{number:5}{1000 * ours:13.1f}{1000 * theirs:11.1f}"
                        f"{ratios[-1]:7.1f}",
                        flush=True,
                    )
    if not ratios:
        sys.exit("No explorer was shown. Check the unit's number; unit 10 needs its corpora.")
    print(
        f"{len(ratios)} explorers: median {statistics.median(ratios):.1f} times faster, "
        f"least {min(ratios):.1f}, target {TARGET}"
    )
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
