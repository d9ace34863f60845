"""The permutation test, one shuffle at a time."""

from collections import Counter

import numpy as np

from nlpeval import data
from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.outcomes import WIDTH

SHUFFLES = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
FEWEST_FOR_A_P_VALUE = 100
WIDEST_LEAD = 30
FLOOR = 262


def _across(lead: float) -> float:
    return WIDTH / 2 + 330 * lead / WIDEST_LEAD


def _draw_items(canvas: Canvas, y: float, name: str, signs: list[int]) -> None:
    canvas.text(16, y, name, size=14, bold=True)
    for place, sign in enumerate(signs):
        x = 122 + 8 * place
        canvas.rect(x, y - 13 * (sign > 0), 6, 13, "blue" if sign > 0 else "grey", radius=1)
    tally = f"{signs.count(1)} − {signs.count(-1)} = {sum(signs)}".replace("-", "−")
    canvas.text(724, y, tally, anchor="end", bold=True)


def _draw_pile(canvas: Canvas, leads: list[int], real: int) -> None:
    bars = Counter(leads)
    unit = min(14, 130 / max(bars.values()))
    for lead, count in bars.items():
        fill = "orange" if abs(lead) >= real else "line"
        if abs(lead) < WIDEST_LEAD:
            canvas.rect(_across(lead) - 10, FLOOR - count * unit, 20, count * unit, fill, radius=0)
    canvas.line([(_across(-WIDEST_LEAD), FLOOR), (_across(WIDEST_LEAD), FLOOR)], "muted")
    for lead in range(-WIDEST_LEAD, WIDEST_LEAD + 1, 10):
        canvas.text(_across(lead), FLOOR + 14, lead, "muted", size=13, anchor="middle")
    for side in (-1, 1):
        x = _across(side * (real - 1))
        canvas.line([(x, 140), (x, FLOOR)], "ink", dashed=True)
    canvas.text(_across(real - 1) + 8, 148, f"flan leads by {real} or more →", "orange", size=14)
    behind = f"← it trails by {real} or more"
    canvas.text(_across(1 - real) - 8, 148, behind, "orange", size=14, anchor="end")
    canvas.text(WIDTH / 2, FLOOR + 34, "flan's lead in each shuffle", size=14, anchor="middle")


def shuffle_explorer() -> Explorer:
    gains = [
        (review["flan"] == review["gold"]) - (review["distilbert"] == review["gold"])
        for review in data.site_reviews()
    ]
    real = sorted(filter(None, gains), reverse=True)
    tosses = np.random.default_rng(1).choice([-1, 1], size=(SHUFFLES[-1], len(real)))
    leads = tosses.sum(axis=1).tolist()

    def draw(shuffles: int) -> Canvas:
        far = sum(abs(lead) >= sum(real) for lead in leads[:shuffles])
        tally = f"Shuffles with a gap of {sum(real)} or more: {far:,} of {shuffles:,}"
        if shuffles >= FEWEST_FOR_A_P_VALUE:
            tally += f", or {rounded(far / shuffles)}"
        latest = f"The real lead is {sum(real)}, and shuffle {shuffles:,} has {leads[shuffles - 1]}"
        canvas = Canvas(WIDTH, 310, f"{latest}. {tally}.")
        canvas.text(122, 12, "up: only flan is right", "blue", size=13)
        canvas.text(592, 12, "down: only distilbert is right", "muted", size=13, anchor="end")
        _draw_items(canvas, 38, "really", real)
        _draw_items(canvas, 74, f"shuffle {shuffles:,}", tosses[shuffles - 1].tolist())
        canvas.text(WIDTH / 2, 112, tally, anchor="middle", bold=True)
        _draw_pile(canvas, leads[:shuffles], sum(real))
        return canvas

    return Explorer(draw, shuffles=choice("Shuffles", SHUFFLES, 1000))
