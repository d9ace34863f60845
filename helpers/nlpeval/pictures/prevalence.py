"""One unchanging filter, scored on test sets in which the target is more or less common."""

import math
from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import (
    COLOUR,
    WIDTH,
    describe,
    draw_meters,
    draw_table,
    meters_of,
)

# Of every ten items, how many are flagged: (among the spam, among the ham)
MODELS = {
    "the filter": (8, 1),
    "flag everything": (10, 10),
    "flag nothing": (0, 0),
    "a coin": (5, 5),
}


def _draw_mosaic(canvas: Canvas, counts: Counter[str]) -> None:
    """Area is number of messages: spam above ham, and what is flagged on the left."""
    top = 28.0
    canvas.text(24, 14, "1,000 messages; area shows how many", "muted", size=13)
    for row in [("TP", "FN"), ("FP", "TN")]:
        size = sum(counts[outcome] for outcome in row)
        left, height = 24.0, 160 * size / counts.total()
        for outcome in filter(counts.get, row):
            width, colour = 306 * counts[outcome] / size, COLOUR[outcome]
            canvas.rect(left, top, width, height, f"{colour}-soft", radius=0, stroke=colour)
            if height >= 14:
                centre = left + width / 2, top + height / 2
                canvas.text(*centre, outcome, size=13, anchor="middle", bold=True)
            left += width
        top += height + 4


def _correlation(prevalence: float, recall: float, false_alarm_rate: float) -> float:
    """MCC, from the rates that define a model here."""
    flagged = prevalence * recall + (1 - prevalence) * false_alarm_rate
    if recall == false_alarm_rate:
        return 0.0
    spread = prevalence * (1 - prevalence) / (flagged * (1 - flagged))
    return (recall - false_alarm_rate) * math.sqrt(spread)


def prevalence_explorer(with_baselines: bool = False) -> Explorer:
    """`with_baselines` adds a choice of model, balanced accuracy and MCC."""

    def draw(percent: int, model: str = "the filter") -> Canvas:
        spam, ham = percent, 100 - percent
        hits, alarms = MODELS[model]
        counts = Counter(
            TP=spam * hits, FN=spam * (10 - hits), FP=ham * alarms, TN=ham * (10 - alarms)
        )
        meters = meters_of(counts, ["accuracy", "precision", "recall", "F1"])
        if with_baselines:
            meters.append(("balanced accuracy", (hits + 10 - alarms) / 20, 1.0))
            meters.append(("MCC", _correlation(percent / 100, hits / 10, alarms / 10), 1.0))
        alt = f"1,000 messages, {percent}% spam, and {model}: {describe(counts, meters)}"
        canvas = Canvas(WIDTH, 372, alt)
        _draw_mosaic(canvas, counts)
        draw_table(canvas, 22, 204, counts, ["spam", "ham"])
        for row, meter in enumerate(meters):
            draw_meters(canvas, 376, 196 + 56 * (row - len(meters) / 2), [meter])
        return canvas

    percent = slider("Spam, in per cent", 90 if with_baselines else 50, 1, 99)
    if with_baselines:
        return Explorer(draw, percent=percent, model=choice("Model", list(MODELS)))
    return Explorer(draw, percent=percent)
