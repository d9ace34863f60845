"""What the model selected against what the gold holds: the two denominators."""

from collections import Counter
from collections.abc import Collection

from nlpeval.canvas import Axes, Canvas
from nlpeval.explorer import Explorer, choice, slider, tick
from nlpeval.pictures.cats import CATS, COLUMN, draw_cat
from nlpeval.pictures.outcomes import (
    COLOUR,
    OUTCOME,
    WIDTH,
    describe,
    draw_badge,
    draw_meters,
    draw_table,
    meters_of,
)

BOTH = ["precision", "recall"]
DENOMINATOR = {"precision": ("TP", "FP"), "recall": ("TP", "FN")}
# The middle of each region of the overlap picture.
REGION = {"FN": 102, "TP": 282, "FP": 462, "TN": 646}
# Constructed: whether each search result is relevant, the engine's surest first.
RANKING = [mark == "+" for mark in "+++-++-+--+---+-----"]


def overlap_picture(ringed: Collection[int], metric: str = "") -> Canvas:
    """The cats sorted into the gold set and the predicted set, with `metric`'s set stressed."""
    outcomes = [OUTCOME[cat == "black", number in ringed] for number, cat in enumerate(CATS, 1)]
    counts = Counter(outcomes)
    meters = meters_of(counts, BOTH if metric else [])
    alt = "Ten cats sorted into the gold set and the predicted set, which overlap in the hits."
    canvas = Canvas(WIDTH, 392 if metric else 222, f"{alt} {describe(counts, meters)}")
    stressed = DENOMINATOR.get(metric, ())
    for outcome, middle in REGION.items():
        canvas.rect(middle - 85, 40, 170, 144, f"{COLOUR[outcome]}-soft")
        draw_badge(canvas, middle + 58, 148, outcome)
        numbers = [number for number, found in enumerate(outcomes, 1) if found == outcome]
        for place, number in enumerate(numbers):
            x, y = middle - 55 + 55 * (place % 3), 72 + 69 * (place // 3)
            draw_cat(canvas, x, y, CATS[number - 1])
            canvas.text(x, y + 30, number, size=13, anchor="middle")
    canvas.rect(10, 6, 363, 183, stroke="ink", weight=4 if metric == "recall" else 1.5, radius=10)
    canvas.text(22, 22, f"gold set: {counts['TP'] + counts['FN']} black cats", bold=True)
    weight = 4 if metric == "precision" else 1.5
    canvas.rect(191, 34, 363, 183, stroke="ink", weight=weight, radius=10)
    canvas.text(542, 202, f"predicted set: {len(ringed)} ringed", anchor="end", bold=True)
    canvas.text(REGION["TN"], 22, "in neither set", "muted", anchor="middle")
    if metric:
        draw_table(canvas, 16, 226, counts, ["black", "red"], stressed)
        canvas.text(376, 262, f"{metric.capitalize()} divides by {' + '.join(stressed)}.", "muted")
        draw_meters(canvas, 376, 292, meters)
        canvas.alt += f" {metric.capitalize()} divides by {' + '.join(stressed)}."
    return canvas


def overlap_explorer(ringed: Collection[int]) -> Explorer:
    """Tick a cat to move it into the predicted set."""

    def draw(metric: str, rings: list[bool]) -> Canvas:
        return overlap_picture([number for number, ring in enumerate(rings, 1) if ring], metric)

    return Explorer(
        draw,
        metric=choice("Outline the denominator of", BOTH),
        rings=[tick(f"cat {n}", n in ringed, COLUMN) for n in range(1, len(CATS) + 1)],
    )


def _outcomes_of_top(selected: int) -> list[str]:
    return [OUTCOME[relevant, place < selected] for place, relevant in enumerate(RANKING)]


def _net_picture(selected: int) -> Canvas:
    outcomes = _outcomes_of_top(selected)
    counts = Counter(outcomes)
    meters = meters_of(counts, BOTH)
    alt = f"The first {selected} of {len(RANKING)} results are selected. {describe(counts, meters)}"
    canvas = Canvas(WIDTH, 372, alt)
    canvas.text(10, 14, "20 documents, the engine's surest first; ★ is relevant", "muted", size=13)
    for place, outcome in enumerate(outcomes):
        x, colour = 28 + 36 * place, COLOUR[outcome]
        canvas.rect(x - 15, 34, 30, 46, f"{colour}-soft", stroke=colour, dashed=outcome[0] == "F")
        canvas.text(x, 48, "★" if RANKING[place] else "", size=17, anchor="middle")
        canvas.text(x, 69, outcome, size=13, anchor="middle", bold=True)
    if selected:
        canvas.rect(10, 29, 36 * selected, 56, stroke="ink", weight=3)
        canvas.text(10, 97, "selected", size=13, bold=True)
    draw_table(canvas, 10, 110, counts, ["relevant", "other"])
    draw_meters(canvas, 20, 286, meters, 298)
    axes = Axes(canvas, (400, 120, 320, 200), "documents selected", "score", range(0, 21, 5))
    curves: dict[str, list[tuple[int, float]]] = {name: [] for name in BOTH}
    for size in range(len(RANKING) + 1):
        for name, top, bottom in meters_of(Counter(_outcomes_of_top(size)), BOTH):
            if bottom:
                curves[name].append((size, top / bottom))
    for name, colour, height in [("precision", "orange", 0.31), ("recall", "purple", 0.91)]:
        axes.plot(curves[name], colour, dashed=name == "recall")
        canvas.text(*axes.at(19.7, height), name, colour, anchor="end", bold=True)
        for size, score in curves[name]:
            if size == selected:
                axes.mark(size, score, colour)
    return canvas


def net_explorer() -> Explorer:
    """Go further down a ranked list, and watch recall rise as precision falls."""
    return Explorer(_net_picture, selected=slider("Documents selected", 5, 0, len(RANKING)))
