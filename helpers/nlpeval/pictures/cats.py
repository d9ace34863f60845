"""Ten cats, and a model that puts a ring round those it takes for black."""

from collections import Counter
from collections.abc import Collection, Sequence

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, tick
from nlpeval.pictures.outcomes import OUTCOME, WIDTH, draw_badge, draw_scoreboard

CATS = ["black", "red", "black", "black", "red", "red", "black", "red", "black", "red"]
COLUMN = WIDTH // len(CATS)
FUR = {"black": "#22252a", "red": "#e07b39"}
HEAD = [
    (-19, -2),
    (-19, -23),
    (-7, -14),
    (7, -14),
    (19, -23),
    (19, -2),
    (20, 6),
    (16, 14),
    (8, 19),
    (-8, 19),
    (-16, 14),
    (-20, 6),
]


def draw_cat(canvas: Canvas, x: float, y: float, colour: str) -> None:
    canvas.polygon([(x + dx, y + dy) for dx, dy in HEAD], FUR[colour], stroke="muted", weight=1)
    features = "#fafafa" if colour == "black" else "#22252a"
    canvas.polygon([(x - 3, y + 6), (x + 3, y + 6), (x, y + 10)], features)
    for side in (-1, 1):
        canvas.circle(x + 8 * side, y - 1, 4, "#ffe27a")
        canvas.rect(x + 8 * side - 1, y - 4, 2, 6, "#22252a", radius=1)
        for lift in (6, 12):
            canvas.line([(x + 7 * side, y + 9), (x + 18 * side, y + lift)], features, weight=0.8)


def cats_picture(ringed: Collection[int], metrics: Sequence[str] | None = None) -> Canvas:
    """The cats, numbered from 1. With `metrics`, even none, their outcomes and table as well."""
    listed = ", ".join(f"{number} ({CATS[number - 1]})" for number in sorted(ringed)) or "none"
    alt = f"Five black cats and five red. Ringed as black by the model: {listed}."
    canvas = Canvas(WIDTH, 112 if metrics is None else 316, alt)
    counts: Counter[str] = Counter()
    for number, colour in enumerate(CATS, 1):
        x = COLUMN * (number - 0.5)
        if number in ringed:
            canvas.circle(x, 44, 33, stroke="ink", weight=3)
        draw_cat(canvas, x, 46, colour)
        canvas.text(x, 93, f"{number} {colour}", "muted", size=13, anchor="middle")
        outcome = OUTCOME[colour == "black", number in ringed]
        counts[outcome] += 1
        if metrics is not None:
            draw_badge(canvas, x, 118, outcome)
    if metrics is not None:
        draw_scoreboard(canvas, 144, counts, ["black", "red"], metrics)
    return canvas


def cats_explorer(ringed: Collection[int], metrics: Sequence[str] = ()) -> Explorer:
    """Tick a cat to ring it."""

    def draw(rings: list[bool]) -> Canvas:
        return cats_picture([number for number, ring in enumerate(rings, 1) if ring], metrics)

    numbers = range(1, len(CATS) + 1)
    return Explorer(draw, rings=[tick(f"cat {n}", n in ringed, COLUMN) for n in numbers])
