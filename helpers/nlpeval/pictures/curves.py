"""Precision-recall and ROC curves, and the area under the ROC curve as a grid of pairs."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from ipywidgets import Widget

from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import COLOUR, WIDTH, describe, draw_table, meters_of, reading
from nlpeval.pictures.thresholds import CLASSES, outcomes_at, ten_reviews, topic_scores

HALVES = (0, 0.5, 1)
GOLDEN_RATIO = 0.618  # its multiples scatter marks evenly, with no randomness
ROUNDINGS: dict[str, Callable[[float], float]] = {
    "as they are": lambda score: score,
    "rounded to the nearest 0.5": lambda score: round(2 * score) / 2,
    "turned into labels: 1 from 0.5 up, else 0": lambda score: float(score >= 0.5),
    "all the same": lambda score: 0.0,
    "multiplied by 100": lambda score: round(100 * score),
}
# how the target item's score compares with the other's: (mark, fill, meaning)
PAIRS = {
    1: ("✓", "blue-soft", "praise is higher"),
    0: ("½", "grey-soft", "a tie"),
    -1: ("✗", "orange-soft", "complaint is higher"),
}


def _draw_lanes(
    canvas: Canvas,
    scores: Sequence[float],
    outcomes: Sequence[str],
    classes: Sequence[str],
    threshold: float,
    scale: tuple[float, float],
) -> None:
    """Each item on the scale of scores, in its gold lane. The line cuts the lanes into a table."""
    lowest, highest = scale

    def across(score: float) -> float:
        return 140 + 540 * (score - lowest) / (highest - lowest)

    cut, crowded = across(threshold), len(scores) > 20
    for top, name, left, right in [(26, classes[0], "FN", "TP"), (76, classes[1], "TN", "FP")]:
        canvas.text(92, top + 23, name, size=14, anchor="end", bold=True)
        canvas.rect(100, top, cut - 100, 46, f"{COLOUR[left]}-soft", radius=0)
        canvas.rect(cut, top, 720 - cut, 46, f"{COLOUR[right]}-soft", radius=0)
        canvas.text(106, top + 23, left, size=13, bold=True)
        canvas.text(714, top + 23, right, size=13, anchor="end", bold=True)
    for place, (score, outcome) in enumerate(zip(scores, outcomes, strict=True)):
        y = 49 if outcome in ("TP", "FN") else 99
        scatter = 34 * (place * GOLDEN_RATIO % 1 - 0.5) if crowded else 0
        canvas.circle(across(score), y + scatter, 3.5 if crowded else 9, COLOUR[outcome])
    for step in range(11):
        score = lowest + (highest - lowest) * step / 10
        canvas.text(across(score), 135, f"{round(score, 2):g}", "muted", size=13, anchor="middle")
    canvas.text(92, 135, "score", "muted", size=13, anchor="end")
    canvas.line([(cut, 22), (cut, 126)], "ink", weight=3)
    canvas.text(cut, 12, f"threshold {rounded(threshold)}", size=14, anchor="middle", bold=True)


def _curves_explorer(
    gold: list[bool], scores: list[float], classes: Sequence[str], control: Widget
) -> Explorer:
    from sklearn.metrics import precision_recall_curve, roc_curve

    precisions, recalls, _ = precision_recall_curve(gold, scores)
    # scikit-learn ends on a point, recall 0 and precision 1, that no threshold gives.
    pr_curve = list(zip(recalls.tolist(), precisions.tolist(), strict=True))[:-1]
    roc = list(zip(*(rates.tolist() for rates in roc_curve(gold, scores)[:2]), strict=True))
    share = sum(gold) / len(gold)

    def draw(threshold: float) -> Canvas:
        outcomes = outcomes_at(threshold, gold, scores)
        counts = Counter(outcomes)
        meters = meters_of(counts, ["precision", "recall"])
        meters.append(("FPR", counts["FP"], counts["FP"] + counts["TN"]))
        alt = f"{len(gold)} items, their PR curve and their ROC curve. "
        alt += f"Threshold {rounded(threshold)}: "
        canvas = Canvas(WIDTH, 400, alt + describe(counts, meters))
        _draw_lanes(canvas, scores, outcomes, classes, threshold, (control.min, control.max))
        draw_table(canvas, 2, 156, counts, classes)
        for row, (name, top, bottom) in enumerate(meters):
            canvas.text(102, 338 + 22 * row, name, size=14, bold=True)
            canvas.text(310, 338 + 22 * row, reading(top, bottom), size=14, anchor="end")
        precision, recall, fpr = (top / (bottom or 1) for _, top, bottom in meters)

        canvas.text(442, 173, "PR curve", anchor="middle", bold=True)
        axes = Axes(canvas, (370, 192, 144, 152), "recall", "precision", HALVES, HALVES)
        axes.plot([(0, share), (1, share)], "line", dashed=True)
        axes.plot(pr_curve, "green")
        if counts["TP"] + counts["FP"]:
            axes.mark(recall, precision)

        canvas.text(656, 173, "ROC curve", anchor="middle", bold=True)
        axes = Axes(canvas, (584, 192, 144, 152), "FPR", "recall", HALVES, HALVES)
        axes.plot([(0, 0), (1, 1)], "line", dashed=True)
        axes.plot(roc, "green")
        axes.mark(fpr, recall)
        return canvas

    return Explorer(draw, threshold=control)


def review_curves_explorer() -> Explorer:
    _, gold, scores = ten_reviews()
    return _curves_explorer(gold, scores, CLASSES, slider("Threshold", 0.5, -1, 1, 0.05))


def topic_curves_explorer(topic: str) -> Explorer:
    gold, scores = topic_scores(topic, "dev")
    highest = math.ceil(2 * max(scores)) / 2
    threshold = slider("Threshold", 0.2, 0, highest, 0.01)
    return _curves_explorer(gold, scores, [topic, "other"], threshold)


def pairs_explorer() -> Explorer:
    """Every (praise, complaint) pair is one cell of the square that the ROC curve crosses."""
    from sklearn.metrics import roc_curve

    _, gold, exact = ten_reviews()
    rounded = {name: [change(score) for score in exact] for name, change in ROUNDINGS.items()}
    curves = {name: roc_curve(gold, scores)[:2] for name, scores in rounded.items()}

    def draw(rounding: str) -> Canvas:
        rows = [score for score, praise in zip(rounded[rounding], gold, strict=True) if praise]
        columns = [s for s, praise in zip(rounded[rounding], gold, strict=True) if not praise]
        canvas = Canvas(WIDTH, 320)
        left, bottom, side = 84, 264, 62
        tally: Counter[int] = Counter()
        for row, praise in enumerate(rows):
            y = bottom - side * (row + 0.5)
            canvas.text(left - 8, y, f"{praise:g}", size=14, anchor="end", bold=True)
            for column, complaint in enumerate(columns):
                order = (praise > complaint) - (praise < complaint)
                tally[order] += 1
                x, (mark, fill, _) = left + side * column, PAIRS[order]
                canvas.rect(x + 1, y - side / 2 + 1, side - 2, side - 2, fill, radius=2)
                canvas.text(x + side - 15, y + 15, mark, size=18, anchor="middle")
        for column, complaint in enumerate(columns):
            middle = left + side * (column + 0.5)
            canvas.text(middle, bottom + 16, f"{complaint:g}", size=14, anchor="middle", bold=True)
        width, height = side * len(columns), side * len(rows)
        canvas.text(left + width / 2, bottom + 40, "score of the complaint", anchor="middle")
        canvas.text(20, bottom - height / 2, "score of the praise", anchor="middle", rotate=-90)
        curve = zip(*curves[rounding], strict=True)
        canvas.line([(left + width * x, bottom - height * y) for x, y in curve], "green", weight=5)

        canvas.line([(490, 32), (518, 32)], "green", weight=5)
        canvas.text(528, 32, "the ROC curve")
        for row, (order, (mark, fill, meaning)) in enumerate(PAIRS.items()):
            y = 76 + 38 * row
            canvas.rect(490, y - 14, 28, 28, fill)
            canvas.text(504, y, mark, size=18, anchor="middle")
            canvas.text(528, y, meaning)
            canvas.text(716, y, tally[order], size=18, anchor="end", bold=True)
        auc = reading(tally[1] + tally[0] / 2, tally.total())
        canvas.text(490, 210, "AUC", bold=True)
        canvas.text(490, 240, auc, size=26, bold=True)
        canvas.alt = (
            f"The ROC curve over a grid of {tally.total()} pairs: {tally[1]} in the right order, "
            f"{tally[0]} tied and {tally[-1]} in the wrong order. AUC {auc}."
        )
        return canvas

    return Explorer(draw, rounding=choice("The scores are", list(ROUNDINGS)))
