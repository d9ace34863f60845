"""The luck of training: the best of several seeds against a single run."""

from collections import Counter
from statistics import fmean

from nlpeval import data
from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, slider, tick
from nlpeval.pictures.outcomes import WIDTH


def _accuracies(system: str) -> list[float]:
    """One for each seed, over all the folds."""
    runs = [run for run in data.training_runs() if run["system"] == system]
    seeds = sorted({run["seed"] for run in runs})
    return [fmean(run["accuracy"] for run in runs if run["seed"] == seed) for seed in seeds]


def _across(accuracy: float) -> float:
    return 110 + 590 * (accuracy - 0.70) / 0.08


def _draw_runs(
    canvas: Canvas, floor: float, name: str, colour: str, scores: list[float], fair: bool
) -> float:
    """Pile up a dot for each run, and mark the score that would be reported."""
    canvas.text(16, floor - 10, name, colour, bold=True)
    canvas.line([(_across(0.70), floor), (_across(0.78), floor)], "muted")
    pile: Counter[float] = Counter()
    for score in scores:
        canvas.circle(_across(score), floor - 7 - 12 * pile[score], 5.5, colour)
        pile[score] += 1
    reported = fmean(scores) if fair else max(scores)
    how = "one run" if len(scores) == 1 else f"{'mean' if fair else 'best'} of {len(scores)}"
    x, label = _across(reported), f"{how}: {rounded(reported, 3)}"
    canvas.polygon([(x, floor + 2), (x - 7, floor + 13), (x + 7, floor + 13)], "ink")
    canvas.text(x, floor + 25, label, size=14, anchor="middle", bold=True)
    canvas.alt += f"{name}, {label}. "
    return reported


def seed_explorer() -> Explorer:
    narrow, wide = _accuracies("narrow"), _accuracies("wide")

    def draw(tries: int, fair: bool) -> Canvas:
        canvas = Canvas(WIDTH, 310)
        ours = _draw_runs(canvas, 90, "narrow", "orange", narrow[:tries], fair)
        theirs = _draw_runs(canvas, 220, "wide", "blue", wide[: tries if fair else 1], fair)
        verdict = f"The bold number goes to {'narrow' if ours > theirs else 'wide'}."
        canvas.text(16, 18, verdict, bold=True)
        canvas.alt += verdict
        for percent in range(70, 79):
            x = _across(percent / 100)
            canvas.text(x, 274, rounded(percent / 100), "muted", size=13, anchor="middle")
        canvas.text(_across(0.74), 296, "accuracy; each dot is a seed", size=14, anchor="middle")
        return canvas

    return Explorer(
        draw,
        tries=slider("Seeds tried", 5, 1, len(narrow)),
        fair=tick("Run both as often, and report the mean"),
    )
