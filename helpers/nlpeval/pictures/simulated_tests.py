"""McNemar's test in simulated studies, where the truth is known: false alarms, and power."""

import numpy as np
from numpy.typing import NDArray

from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider, tick
from nlpeval.pictures.outcomes import WIDTH

ALPHA = 0.05
STUDIES = 100
MOST_COMPARISONS = 20
# Counts are whole, so the test mostly errs less often than ALPHA allows. At 44 it comes close.
DISAGREEMENTS = 44
DISAGREEING_SHARE = 0.1
TRUE_LEADS = [0.01, 0.02, 0.04]
TEST_SETS = [600, 1000, 2000, 4000, 8000, 16000]


def _p_values(wins: NDArray[np.int64], losses: NDArray[np.int64]) -> NDArray[np.float64]:
    from scipy.stats import binom

    return np.minimum(1, 2 * binom.cdf(np.minimum(wins, losses), wins + losses, 0.5))


def comparisons_explorer() -> Explorer:
    wins = np.random.default_rng(13).binomial(DISAGREEMENTS, 0.5, (STUDIES, MOST_COMPARISONS))
    p_values = _p_values(wins, DISAGREEMENTS - wins)

    def draw(comparisons: int, corrected: bool) -> Canvas:
        bar = ALPHA / comparisons if corrected else ALPHA
        smallest = p_values[:, :comparisons].min(axis=1)
        tally = f"{np.sum(smallest <= bar)} of {STUDIES} papers report a difference"
        rule = f"each needs one p-value of {bar:.2g} or less"
        canvas = Canvas(WIDTH, 270, f"With {comparisons} to choose from, {tally}; {rule}.")
        canvas.text(20, 18, tally, bold=True)
        canvas.text(720, 18, rule, "muted", size=14, anchor="end")
        for place, p in enumerate(smallest.tolist()):
            x, y, alarm = 20 + 35 * (place % 20), 40 + 40 * (place // 20), p <= bar
            fill, edge = ("orange-soft", "orange") if alarm else ("panel", "")
            canvas.rect(x + 1, y, 32, 36, fill, stroke=edge)
            shown = "<.01" if p < 0.01 else rounded(p).removeprefix("0")
            ink = "ink" if alarm else "muted"
            canvas.text(x + 17, y + 18, shown, ink, size=13, anchor="middle", bold=alarm)
        key = "Each tile is a paper, with its smallest p-value. No difference is real."
        canvas.text(20, 254, key, "muted", size=14)
        return canvas

    return Explorer(
        draw,
        comparisons=slider("Comparisons", 1, 1, MOST_COMPARISONS),
        corrected=tick("Divide 0.05 by the number of comparisons"),
    )


def _across(lead: float) -> float:
    return 40 + 660 * (lead + 0.04) / 0.12


def power_explorer() -> Explorer:
    def draw(items: int, lead: float) -> Canvas:
        win, loss = (DISAGREEING_SHARE + lead) / 2, (DISAGREEING_SHARE - lead) / 2
        rng = np.random.default_rng(13)
        wins, losses, _ = rng.multinomial(items, [win, loss, 1 - win - loss], STUDIES).T
        measured = (wins - losses) / items
        found = (_p_values(wins, losses) <= ALPHA) & (measured > 0)
        tally = f"{found.sum()} of {STUDIES} test sets find the lead significant"
        canvas = Canvas(WIDTH, 310, f"With {items:,} items and a true lead of {lead}, {tally}.")
        canvas.text(20, 18, tally, bold=True)
        canvas.text(720, 18, "● significant", "blue", size=14, anchor="end")
        canvas.text(620, 18, "○ missed", "muted", size=14, anchor="end")
        for value, name in [(0, "no lead"), (lead, "truth")]:
            canvas.line([(_across(value), 54), (_across(value), 262)], "ink", dashed=bool(value))
            canvas.text(_across(value), 44, name, size=13, anchor="middle")
        for place, (value, seen) in enumerate(zip(measured.tolist(), found.tolist(), strict=True)):
            fill, edge = ("blue", "blue") if seen else ("paper", "muted")
            canvas.circle(_across(value), 60 + 1.96 * place, 4, fill, stroke=edge)
        canvas.line([(_across(-0.04), 262), (_across(0.08), 262)], "muted")
        for step in range(-4, 9, 2):
            shown = f"{step / 100:g}"
            canvas.text(_across(step / 100), 276, shown, "muted", size=13, anchor="middle")
        label = "the lead that each test set measures"
        canvas.text(WIDTH / 2, 297, label, size=14, anchor="middle")
        return canvas

    return Explorer(
        draw, items=choice("Test items", TEST_SETS), lead=choice("True lead", TRUE_LEADS)
    )
