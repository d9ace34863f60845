"""The price of a miss decides which system is best."""

import math
from collections import Counter

from nlpeval import data
from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, slider
from nlpeval.pictures.outcomes import COLOUR, OUTCOME, WIDTH

DEAREST_MISS = 40
BAR_LEFT, BAR_ROOM = 170, 420


def finance_alerts() -> dict[str, Counter[str]]:
    """The outcomes of two real classifiers and two baselines that look for finance news."""
    news = data.news()
    systems = {
        "logistic": news.predictions["logistic"],
        "naive Bayes": news.predictions["naive_bayes"],
        "flag nothing": ["other"] * len(news.gold),
        "flag everything": ["finance"] * len(news.gold),
    }
    return {
        name: Counter(
            OUTCOME[g == "finance", p == "finance"] for g, p in zip(news.gold, labels, strict=True)
        )
        for name, labels in systems.items()
    }


def _draw_bill(canvas: Canvas, y: float, counts: Counter[str], prices: dict[str, float]) -> None:
    """A block for each mistake, as wide as its price in pixels, cut off where the room ends."""
    left, end = float(BAR_LEFT), BAR_LEFT + BAR_ROOM
    for outcome, price in prices.items():
        right, colour = min(left + counts[outcome] * price, end), COLOUR[outcome]
        if right == left:
            continue
        fill, dashed = f"{colour}-soft", outcome == "FP"
        canvas.rect(left, y - 14, right - left, 28, fill, radius=0, stroke=colour, dashed=dashed)
        for block in range(1, math.ceil((right - left) / price) if price >= 4 else 0):
            x = left + block * price
            canvas.line([(x, y - 14), (x, y + 14)], colour, weight=0.8, dashed=dashed)
        left = right
    if left == end:
        canvas.polygon([(end + 3, y - 14), (end + 15, y), (end + 3, y + 14)], "muted")


def _draw_winners(canvas: Canvas, y: float, winners: dict[int, list[str]], miss: int) -> None:
    """The stretch of prices over which each system is cheapest, on a logarithmic scale."""

    def across(price: float) -> float:
        return 24 + 692 * math.log(price, DEAREST_MISS)

    canvas.text(24, y, "who wins, by the cost of a miss", "muted", size=13)
    for name in dict.fromkeys(name for names in winners.values() for name in names):
        prices = [price for price, names in winners.items() if name in names]
        left, right = across(prices[0]), across(prices[-1])
        fill = "green-soft" if miss in prices else "panel"
        canvas.rect(left, y + 12, right - left, 42, fill, radius=0, stroke="line")
        words = name.split() if right - left < 110 else [name]
        for row, word in enumerate(words):
            line = y + 33 + 16 * row - 8 * (len(words) - 1)
            canvas.text((left + right) / 2, line, word, size=13, anchor="middle")
        canvas.text(left, y + 76, prices[0], "muted", size=13, anchor="middle")
    canvas.text(across(DEAREST_MISS), y + 76, DEAREST_MISS, "muted", size=13, anchor="middle")
    x = across(miss)
    canvas.polygon([(x, y + 50), (x - 9, y + 66), (x + 9, y + 66)], "ink")


def cost_explorer() -> Explorer:
    systems = finance_alerts()
    bills = {
        miss: {name: counts["FP"] + miss * counts["FN"] for name, counts in systems.items()}
        for miss in range(1, DEAREST_MISS + 1)
    }
    winners = {
        miss: [name for name in costs if costs[name] == min(costs.values())]
        for miss, costs in bills.items()
    }

    def draw(miss: int) -> Canvas:
        costs = bills[miss]
        listed = ", ".join(f"{name} {cost}" for name, cost in costs.items())
        alt = f"A miss costs {miss}. Costs: {listed}. Cheapest: {' and '.join(winners[miss])}."
        canvas = Canvas(WIDTH, 340, alt)
        canvas.rect(BAR_LEFT, 8, 16, 16, "orange-soft", radius=0, stroke="orange", dashed=True)
        canvas.text(BAR_LEFT + 24, 16, "a false alarm (FP) costs 1", size=14)
        canvas.rect(400, 8, 16, 16, "purple-soft", radius=0, stroke="purple")
        canvas.text(424, 16, f"a miss (FN) costs {miss}", size=14)
        canvas.text(660, 16, "cost", "muted", size=13, anchor="end")
        unit = BAR_ROOM / (2.2 * min(costs.values()))
        for row, (name, counts) in enumerate(systems.items()):
            y, wins = 60 + 50 * row, name in winners[miss]
            if wins:
                canvas.rect(16, y - 23, WIDTH - 32, 46, "green-soft")
                canvas.text(670, y, "✓ best", size=14, bold=True)
            canvas.text(24, y - 9, name, bold=True)
            canvas.text(24, y + 10, f"FP {counts['FP']}, FN {counts['FN']}", size=14)
            _draw_bill(canvas, y, counts, {"FP": unit, "FN": unit * miss})
            canvas.text(660, y, costs[name], size=20, anchor="end", bold=wins)
        _draw_winners(canvas, 252, winners, miss)
        return canvas

    return Explorer(draw, miss=slider("Cost of a miss", 1, 1, DEAREST_MISS))
