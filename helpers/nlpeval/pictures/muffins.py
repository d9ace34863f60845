"""Dog or blueberry muffin? Three dark spots on a golden lump could be either."""

import math
from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, tick
from nlpeval.pictures.outcomes import OUTCOME, WIDTH, draw_badge, draw_scoreboard

GOLD = "BBDDB"
MODEL = "BDDBB"
COLUMN = WIDTH // len(GOLD)
GOLDEN, CRUST, SPOT = "#e3b778", "#a9763a", "#2b2340"


def _draw_photo(canvas: Canvas, x: float, y: float, label: str) -> None:
    if label == "D":
        for side in (-1, 1):
            ear = [(x + 8 * side, y - 22), (x + 40 * side, y - 38), (x + 26 * side, y)]
            canvas.polygon(ear, CRUST)
        canvas.circle(x, y, 29, GOLDEN, stroke=CRUST)
        canvas.circle(x, y + 22, 5, "#d9667a")
        canvas.line([(x - 10, y + 17), (x, y + 18), (x + 10, y + 17)], SPOT)
    else:
        case = [(x - 29, y + 10), (x + 29, y + 10), (x + 21, y + 34), (x - 21, y + 34)]
        canvas.polygon(case, CRUST)
        for pleat in range(-18, 19, 9):
            canvas.line([(x + 1.2 * pleat, y + 12), (x + 0.9 * pleat, y + 34)], GOLDEN, weight=1)
        angles = [math.pi * step / 12 for step in range(13)]
        dome = [(x + 35 * math.cos(a), y + 16 - 44 * math.sin(a)) for a in angles]
        canvas.polygon(dome, GOLDEN, stroke=CRUST)
    for dx, dy in [(-12, -7), (12, -7), (0, 8)]:
        canvas.circle(x + dx, y + dy, 5, SPOT)


def muffins_picture(predicted: str = MODEL, scored: bool = False) -> Canvas:
    """Five photos, labelled D for dog or B for blueberry muffin."""
    alt = f"Dogs (D) and muffins (B). Gold {' '.join(GOLD)}; model {' '.join(predicted)}."
    canvas = Canvas(WIDTH, 340 if scored else 134, alt)
    outcomes = [OUTCOME[g == "D", p == "D"] for g, p in zip(GOLD, predicted, strict=True)]
    for place, outcome in enumerate(outcomes):
        x = COLUMN * (place + 0.5)
        _draw_photo(canvas, x, 46, GOLD[place])
        canvas.text(x - 52, 46, place + 1, "muted", anchor="middle")
        canvas.text(x, 97, f"gold: {GOLD[place]}", anchor="middle")
        canvas.text(x, 118, f"model: {predicted[place]}", anchor="middle", bold=True)
        if scored:
            draw_badge(canvas, x, 145, outcome)
    if scored:
        metrics = ["accuracy", "precision", "recall"]
        draw_scoreboard(canvas, 170, Counter(outcomes), ["dog", "muffin"], metrics)
    return canvas


def muffins_explorer() -> Explorer:
    """Tick the photos that the model calls a dog."""

    def draw(dogs: list[bool]) -> Canvas:
        return muffins_picture("".join("D" if dog else "B" for dog in dogs), scored=True)

    ticks = [tick(f"photo {n}: dog", label == "D", COLUMN) for n, label in enumerate(MODEL, 1)]
    return Explorer(draw, dogs=ticks)
