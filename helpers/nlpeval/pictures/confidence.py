"""A model's confidence: whether it is honest, and what declining the unsure items buys."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import (
    OUTCOME,
    WIDTH,
    describe,
    draw_labelled_table,
    draw_meters,
    readings,
)
from nlpeval.pictures.prompts import runs_by_setting, wilson_interval

Answers = tuple[NDArray[np.bool_], NDArray[np.float64]]
SETTINGS = {
    "flan-t5-base, question": ("flan-t5-base", "question", "forwards"),
    "flan-t5-base, command": ("flan-t5-base", "command", "forwards"),
    "flan-t5-small, question": ("flan-t5-small", "question", "forwards"),
    "flan-t5-small, command": ("flan-t5-small", "command", "forwards"),
}


def _answers() -> dict[str, Answers]:
    """For each system, whether each answer was right, and its confidence."""
    runs = runs_by_setting()
    return {
        system: (
            np.array([row.predicted == row.gold for row in runs[setting]]),
            np.array([row.confidence for row in runs[setting]]),
        )
        for system, setting in SETTINGS.items()
    }


def calibration_explorer() -> Explorer:
    answers = _answers()

    def draw(system: str, bins: int) -> Canvas:
        right, confidence = answers[system]
        canvas = Canvas(WIDTH, 310, f"Reliability diagram of {system}.")
        axes = Axes(canvas, (64, 14, 250, 250), "mean confidence", "accuracy")
        axes.plot([(0, 0), (1, 1)], "muted", dashed=True)
        canvas.text(*axes.at(0.97, 0.06), "too sure", "muted", size=13, anchor="end")
        canvas.text(*axes.at(0.03, 0.94), "too unsure", "muted", size=13)
        headings = ["bin", "answers", "confidence", "accuracy", "gap"]
        table, weighted_gaps = [headings], 0.0
        places = np.minimum(confidence * bins, bins - 1).astype(int)
        for place in np.unique(places)[::-1]:
            inside = places == place
            size, stated, real = inside.sum(), confidence[inside].mean(), right[inside].mean()
            weighted_gaps += size * abs(stated - real)
            low, high = wilson_interval(real, size)
            canvas.line([axes.at(stated, low), axes.at(stated, high)], "blue")
            canvas.circle(*axes.at(stated, real), 3 + 0.4 * size**0.5, "blue")
            edges = f"{place / bins:g} to {(place + 1) / bins:g}"
            table.append([edges, str(size), *map(rounded, [stated, real, abs(stated - real)])])
            canvas.alt += f" {size} at confidence {rounded(stated)} have accuracy {rounded(real)}."
        for row, cells in enumerate(table):
            for x, cell in zip([430, 504, 596, 674, 724], cells, strict=True):
                canvas.text(x, 20 + 21 * row, cell, size=14, anchor="end", bold=row == 0)
        meters = [
            ("ECE", weighted_gaps / len(right), 1.0),
            ("Brier score", float(np.mean((confidence - right) ** 2)), 1.0),
        ]
        draw_meters(canvas, 364, 222, meters, 360, lower_is_better=True)
        canvas.alt += f" {readings(meters)}."
        return canvas

    return Explorer(
        draw, system=choice("System", list(answers)), bins=choice("Bins", [1, 2, 5, 10], 5)
    )


def declining_explorer() -> Explorer:
    answers = _answers()

    def draw(threshold: float, system: str) -> Canvas:
        right, confidence = answers[system]
        canvas = Canvas(WIDTH, 310)
        axes = Axes(canvas, (64, 14, 250, 250), "coverage", "accuracy when it answers")
        curve = [(confidence >= cut) for cut in np.unique(confidence)]
        axes.plot([(kept.mean(), right[kept].mean()) for kept in curve])
        answered = confidence >= round(threshold, 2)  # a slider's steps carry binary error
        if answered.any():
            axes.mark(answered.mean(), right[answered].mean())
        counts = Counter(OUTCOME[pair] for pair in zip(right, answered, strict=True))
        draw_labelled_table(
            canvas,
            394,
            14,
            counts,
            rows=("its guess is", ["right", "wrong"]),
            columns=("the model", ["answers", "declines"]),
        )
        tp, given = counts["TP"], counts["TP"] + counts["FP"]
        meters = [
            ("coverage", given, len(right)),
            ("accuracy when it answers", tp, given),
        ]
        draw_meters(canvas, 384, 206, meters)
        canvas.alt = f"{system} answers at {rounded(threshold)} or more: {describe(counts, meters)}"
        return canvas

    return Explorer(
        draw,
        threshold=slider("Threshold", 0.25, 0.25, 0.95, 0.05),
        system=choice("System", list(answers)),
    )
