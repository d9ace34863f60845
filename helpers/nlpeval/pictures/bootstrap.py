"""The bootstrap: one resample at a time, and two systems on the same resamples."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from nlpeval import data
from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider, tick
from nlpeval.pictures.confusion import draw_confusion
from nlpeval.pictures.outcomes import WIDTH

SMALL_TEST_SET = 40
MOST_RESAMPLES = 1000
FEWEST_FOR_AN_INTERVAL = 40  # below this, 2.5% is less than one resample
PAIRED_RESAMPLES = 10_000
FLOOR = 290


def _is_right(system: str) -> NDArray[np.bool_]:
    news = data.news()
    return np.equal(news.gold, news.predictions[system])


def _draw_histogram(
    canvas: Canvas, bars: dict[float, int], width: float, height: float, fills: dict[float, str]
) -> None:
    """`bars` holds a count for each pixel position."""
    unit = min(14, height / max(bars.values()))
    for x, count in bars.items():
        canvas.rect(x - width / 2, FLOOR - count * unit, width, count * unit, fills[x], radius=0)


def _draw_scale(canvas: Canvas, ticks: dict[float, float], label: str) -> None:
    left, right = min(ticks), max(ticks)
    canvas.line([(left, FLOOR), (right, FLOOR)], "muted")
    for x, value in ticks.items():
        canvas.text(x, FLOOR + 14, f"{value:g}", "muted", size=13, anchor="middle")
    canvas.text((left + right) / 2, FLOOR + 36, label, size=14, anchor="middle")


def _draw_interval(canvas: Canvas, left: float, right: float, y: float, label: str) -> None:
    canvas.line([(left, y + 10), (left, y), (right, y), (right, y + 10)], "ink", weight=2.5)
    canvas.text((left + right) / 2, y - 14, label, anchor="middle", bold=True)
    canvas.alt += f" {label}."


def bootstrap_explorer() -> Explorer:
    right = _is_right("logistic")[:SMALL_TEST_SET]
    size = len(right)
    draws = np.random.default_rng(6).integers(size, size=(MOST_RESAMPLES, size))
    accuracies = right[draws].mean(axis=1)

    def across(accuracy: float) -> float:
        return 40 + 660 * (accuracy - 0.4) / 0.6

    def draw(resamples: int) -> Canvas:
        so_far, latest = accuracies[:resamples], accuracies[resamples - 1]
        heading = f"Resample {resamples} has accuracy {rounded(latest, 3)}"
        canvas = Canvas(
            WIDTH, 340, f"{size} items with accuracy {rounded(right.mean(), 3)}. {heading}."
        )
        canvas.text(20, 14, f"The test set has accuracy {rounded(right.mean(), 3)}", bold=True)
        canvas.text(720, 14, heading, anchor="end", bold=True)
        for place, times in enumerate(np.bincount(draws[resamples - 1], minlength=size)):
            x, y = 20 + 35 * (place % 20), 30 + 44 * (place // 20)
            fill = "blue-soft" if right[place] else "orange-soft"
            ink = "ink" if times else "muted"
            canvas.rect(x + 1, y, 33, 41, fill if times else "paper", stroke="line", weight=0.6)
            canvas.text(x + 17.5, y + 12, "✓" if right[place] else "✗", ink, anchor="middle")
            canvas.text(x + 17.5, y + 30, f"×{times}", ink, size=13, anchor="middle")
        bars = Counter(map(across, so_far.tolist()))
        _draw_histogram(canvas, bars, 24, 122, dict.fromkeys(bars, "blue"))
        canvas.circle(across(latest), FLOOR - 6, 5, "paper", stroke="ink", weight=2)
        canvas.circle(44, 226, 5, "paper", stroke="ink", weight=2)
        canvas.text(56, 226, "this resample", "muted", size=13)
        ticks = {across(tenth / 10): tenth / 10 for tenth in range(4, 11)}
        _draw_scale(canvas, ticks, "accuracy of each resample so far")
        if resamples >= FEWEST_FOR_AN_INTERVAL:
            ends = np.sort(so_far)[[resamples // 40, -1 - resamples // 40]]
            label = f"95% interval: {rounded(ends[0], 3)} to {rounded(ends[1], 3)}"
            _draw_interval(canvas, across(ends[0]), across(ends[1]), 154, label)
        return canvas

    return Explorer(draw, resamples=slider("Resamples", MOST_RESAMPLES, 1, MOST_RESAMPLES))


def paired_explorer() -> Explorer:
    """Larger test sets are the real one repeated, so the lead itself never changes."""
    first, second = _is_right("logistic"), _is_right("naive_bayes")
    size = len(first)
    table = np.bincount(2 * ~first + ~second, minlength=4)
    rng = np.random.default_rng(6)
    # Only the table matters, so drawing its four counts is the same as drawing the items.
    sizes = [size * copies for copies in (1, 2, 4, 8)]
    tables = {n: rng.multinomial(n, table / size, PAIRED_RESAMPLES) for n in sizes}

    def across(lead: float) -> float:
        return 450 + 1750 * lead

    def draw(items: int, paired: bool) -> Canvas:
        mine = tables[items]
        theirs = mine if paired else mine[::-1]
        leads = (mine[:, 0] + mine[:, 1] - theirs[:, 0] - theirs[:, 2]) / items
        ahead = f"ahead in {rounded(100 * np.mean(leads > 0), 1)}% of resamples"
        lead = f"logistic leads by {rounded(first.mean() - second.mean(), 3)}"
        canvas = Canvas(WIDTH, 340, f"On {items} items, {lead} and is {ahead}.")
        counts = (table * (items // size)).reshape(2, 2).tolist()
        draw_confusion(
            canvas,
            16,
            40,
            ["right", "wrong"],
            counts,
            cell=66,
            axes=("logistic", "naive Bayes"),
            colour_of=lambda row, column: "panel" if row == column else "blue-soft",
        )
        canvas.text(24, 246, lead, bold=True)
        canvas.text(24, 270, ahead)
        steps, heights = np.unique(np.ceil(np.round(leads * size, 6)), return_counts=True)
        bars = {
            across((step - 0.5) / size): count
            for step, count in zip(steps.tolist(), heights.tolist(), strict=True)
            if -0.1 < step / size <= 0.15
        }
        fills = {x: "blue" if x > across(0) else "orange" for x in bars}
        _draw_histogram(canvas, bars, 1750 / size - 1, 210, fills)
        canvas.line([(across(0), 44), (across(0), FLOOR)], "ink", dashed=True)
        canvas.text(across(-0.1), 90, "← naive Bayes ahead", "orange", size=14)
        canvas.text(across(0.15), 90, "logistic ahead →", "blue", size=14, anchor="end")
        ticks = {across(step / 20): step / 20 for step in range(-2, 4)}
        _draw_scale(canvas, ticks, "logistic's lead in accuracy")
        low, high = np.percentile(leads, [2.5, 97.5])
        label = f"95% interval: {rounded(low, 3)} to {rounded(high, 3)}"
        _draw_interval(canvas, across(low), across(high), 44, label)
        return canvas

    return Explorer(draw, items=choice("Test items", sizes), paired=tick("Paired", True))
