"""One accuracy taken apart: by slice, by the mix of slices, and on an axis that may mislead."""

import math
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from nlpeval import data
from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider, tick
from nlpeval.pictures.outcomes import WIDTH

Review = dict[str, Any]
SYSTEMS = ["flan", "distilbert", "logistic"]
NEGATION = re.compile(r"\b(?:not|no|never)\b|n't", re.IGNORECASE)
HARD = ("mixed", "sarcastic")


def _length(review: Review) -> str:
    words = len(review["text"].split())
    if words <= 5:
        return "1 to 5 words"
    return "6 to 12 words" if words <= 12 else "over 12 words"


SLICERS: dict[str, Callable[[Review], str]] = {
    "wording": lambda review: review["wording"],
    "length": _length,
    "negation": lambda review: "negation" if NEGATION.search(review["text"]) else "no negation",
    "topic": lambda review: review["topic"],
    "style": lambda review: review["style"],
}


def accuracy_of(system: str, reviews: list[Review]) -> float:
    return sum(review[system] == review["gold"] for review in reviews) / len(reviews)


def interval_of(accuracy: float, size: int) -> tuple[float, float]:
    """The 95% interval that endless resamples would give: their right answers are binomial."""
    chances = (
        math.comb(size, right) * accuracy**right * (1 - accuracy) ** (size - right)
        for right in range(size + 1)
    )
    totals = list(accumulate(chances))
    low, high = (sum(total < end for total in totals) / size for end in (0.025, 0.975))
    return low, high


def slice_explorer() -> Explorer:
    reviews = data.site_reviews()

    def across(accuracy: float) -> float:
        return 250 + 470 * accuracy

    def draw(by: str, system: str) -> Canvas:
        overall = accuracy_of(system, reviews)
        slices: dict[str, list[Review]] = {}
        for review in reviews:
            slices.setdefault(SLICERS[by](review), []).append(review)
        canvas = Canvas(WIDTH, 310, f"{system} has accuracy {rounded(overall)}. By {by}:")
        canvas.text(20, 18, "slice", bold=True)
        canvas.text(220, 18, "support", bold=True, anchor="end")
        for quarter in range(5):
            x = across(quarter / 4)
            canvas.line([(x, 34), (x, 262)], weight=0.6)
            canvas.text(x, 275, f"{quarter / 4:g}", "muted", size=13, anchor="middle")
        canvas.text(across(0.5), 297, "accuracy, with its 95% interval", size=14, anchor="middle")
        canvas.line([(across(overall), 30), (across(overall), 262)], "muted", dashed=True)
        label = f"all {len(reviews)}: {rounded(overall)}"
        canvas.text(across(overall), 18, label, "muted", anchor="middle")
        for row, name in enumerate(sorted(slices)):
            y, size = 34 + 228 * (row + 0.5) / len(slices), len(slices[name])
            accuracy = accuracy_of(system, slices[name])
            low, high = interval_of(accuracy, size)
            canvas.text(20, y, name)
            canvas.text(220, y, size, anchor="end")
            canvas.line([(across(low), y), (across(high), y)], "blue", weight=3)
            canvas.circle(across(accuracy), y, 6, "blue", stroke="paper")
            canvas.rect(across(low) - 41, y - 9, 36, 18, "paper")
            canvas.text(across(low) - 8, y, rounded(accuracy), bold=True, anchor="end")
            ends = f"{rounded(low)} to {rounded(high)}"
            canvas.alt += f" {name}, {size} reviews, {rounded(accuracy)} ({ends})."
        return canvas

    return Explorer(draw, by=choice("Slice by", SLICERS.keys()), system=choice("System", SYSTEMS))


def mix_explorer() -> Explorer:
    """Each system keeps its accuracy on both slices, and only their shares move."""
    reviews = data.site_reviews()
    hard = [review for review in reviews if review["wording"] in HARD]
    rest = [review for review in reviews if review["wording"] not in HARD]
    ends = {name: (accuracy_of(name, rest), accuracy_of(name, hard)) for name in SYSTEMS[:2]}
    ours = round(100 * len(hard) / len(reviews))

    def draw(percent: int) -> Canvas:
        share = percent / 100
        overall = {name: (1 - share) * a + share * b for name, (a, b) in ends.items()}
        shown = {name: rounded(value, 3) for name, value in overall.items()}
        verdict = f"{max(overall, key=overall.__getitem__)} is ahead"
        if len(set(shown.values())) == 1:
            verdict = "They are level"
        scores = ", ".join(f"{name} {value}" for name, value in shown.items())
        canvas = Canvas(WIDTH, 310, f"With {percent}% mixed or sarcastic: {scores}. {verdict}.")
        x_label, y_ticks = "mixed or sarcastic reviews (%)", (0.5, 0.6, 0.7, 0.8, 0.9)
        axes = Axes(canvas, (64, 14, 330, 246), x_label, "accuracy", range(0, 101, 25), y_ticks)
        canvas.line([axes.at(percent, 0.5), axes.at(percent, 0.9)], "muted")
        for row, (name, colour) in enumerate(zip(ends, ("blue", "orange"), strict=True)):
            (on_rest, on_hard), y, dashed = ends[name], 44 + 92 * row, colour == "orange"
            # The lines stop at the slider, or they would answer the lesson's question.
            axes.plot([(0, on_rest), (percent, overall[name])], colour, dashed)
            axes.mark(percent, overall[name], colour)
            canvas.line([(424, y), (460, y)], colour, weight=2.5, dashed=dashed)
            canvas.text(470, y, name, size=18, bold=True)
            canvas.text(724, y, shown[name], size=18, bold=True, anchor="end")
            working = (
                f"{rounded(1 - share)} × {rounded(on_rest, 3)} (the rest)",
                f"+ {rounded(share)} × {rounded(on_hard, 3)} (mixed or sarcastic)",
            )
            for line, text in enumerate(working):
                canvas.text(470, y + 26 + 20 * line, text, "muted", size=14)
        canvas.rect(424, 222, 300, 38, "panel")
        canvas.text(574, 241, verdict, size=18, bold=True, anchor="middle")
        return canvas

    return Explorer(draw, percent=slider("Mixed or sarcastic (%)", ours, 0, 100))


def axis_explorer() -> Explorer:
    reviews = data.site_reviews()
    scores = {name: accuracy_of(name, reviews) for name in ("distilbert", "flan")}
    spans = {name: interval_of(score, len(reviews)) for name, score in scores.items()}

    def draw(limits: tuple[float, float], intervals: bool) -> Canvas:
        start, end = limits
        times = (scores["flan"] - start) / (scores["distilbert"] - start)
        looks = f"flan's bar is {rounded(times)} times as long."
        canvas = Canvas(WIDTH, 250, f"On an axis from {start:g} to {end:g}, {looks}")

        def across(accuracy: float) -> float:
            return 120 + 580 * (min(max(accuracy, start), end) - start) / (end - start)

        canvas.text(120, 20, looks, size=18, bold=True)
        for step in range(6):
            value = start + (end - start) * step / 5
            canvas.line([(across(value), 46), (across(value), 196)], weight=0.6)
            canvas.text(across(value), 210, f"{value:g}", "muted", size=13, anchor="middle")
        canvas.text(410, 234, "accuracy", size=14, anchor="middle")
        for row, (name, score) in enumerate(scores.items()):
            y, (low, high) = 86 + 70 * row, spans[name]
            canvas.text(108, y - 10, name, bold=True, anchor="end")
            canvas.text(108, y + 10, rounded(score, 3), anchor="end")
            canvas.rect(120, y - 24, across(score) - 120, 48, "blue-soft", radius=0, stroke="blue")
            canvas.alt += f" {name} {rounded(score, 3)}."
            if intervals:
                canvas.line([(across(low), y), (across(high), y)], "ink", weight=2.5)
                for value, outwards in ((low, -1), (high, 1)):
                    x = across(value)
                    tip = x if start <= value <= end else x + 8 * outwards  # it runs off the axis
                    canvas.line([(x, y - 8), (tip, y), (x, y + 8)], "ink", weight=2.5)
                canvas.alt += f" Its interval is {rounded(low, 3)} to {rounded(high, 3)}."
        return canvas

    ranges = {f"{a:g} to {b:g}": (a, b) for a, b in [(0.8, 0.825), (0.75, 0.875), (0.5, 1), (0, 1)]}
    return Explorer(draw, limits=choice("Axis", ranges), intervals=tick("95% intervals"))
