"""Several classes' counts turned into one score: with one label an item, and with many."""

from collections import Counter

from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, slider, tick
from nlpeval.pictures.outcomes import (
    COLOUR,
    FRACTIONS,
    OUTCOME,
    WIDTH,
    Meter,
    draw_badge,
    draw_meters,
    meters_of,
    readings,
)

SIZES = {"sports": 30, "tech": 15, "health": 5}
TOPICS = ["politics", "sports", "tech", "finance", "health"]
# (headline, gold labels, the model's labels)
HEADLINES = [
    ("Keeper saves two penalties", {"sports"}, {"sports"}),
    ("Chip maker's shares soar", {"tech", "finance"}, {"tech", "sports"}),
    ("Senate funds a diabetes app", {"politics", "tech", "health"}, {"politics"}),
]


def _averages_picture(sports: int, health: int) -> Canvas:
    tables = {
        "sports": Counter(TP=SIZES["sports"] - sports, FP=health, FN=sports),
        "tech": Counter(TP=SIZES["tech"], FP=sports, FN=0),
        "health": Counter(TP=SIZES["health"] - health, FP=0, FN=health),
    }
    pooled = sum(tables.values(), Counter[str]())
    canvas = Canvas(WIDTH, 312)
    canvas.text(90, 18, "● right, ✗ wrong", "muted", size=13)
    for place, heading in enumerate(["TP", "FP", "FN", "F1"]):
        canvas.text(480 + 70 * place, 18, heading, bold=True, anchor="middle")
    f1 = {}
    for row, (name, counts) in enumerate([*tables.items(), ("pooled", pooled)]):
        y = 54 + 44 * row
        top, bottom = FRACTIONS["F1"](counts)
        f1[name] = top / bottom
        canvas.rect(10, y - 20, 720, 40, "panel" if name in SIZES else "none", stroke="line")
        canvas.text(20, y, name, bold=True)
        for place, cell in enumerate([counts["TP"], counts["FP"], counts["FN"], rounded(f1[name])]):
            canvas.text(480 + 70 * place, y, cell, anchor="middle", bold=place == 3)
        for item in range(SIZES.get(name, 0)):
            across = 100 + 22 * (item % 15)
            down = y + (18 * (item // 15) - 9 if SIZES[name] > 15 else 0)
            if item < counts["TP"]:
                canvas.circle(across, down, 6.5, "blue")
            else:
                canvas.text(across, down, "✗", "orange", size=17, anchor="middle", bold=True)
    total = sum(SIZES.values())
    meters: list[Meter] = [
        ("macro F1", sum(f1[name] for name in SIZES) / len(SIZES), 1.0),
        ("weighted F1", sum(f1[name] * size for name, size in SIZES.items()) / total, 1.0),
        ("micro F1", f1["pooled"], 1.0),
        ("accuracy", pooled["TP"], total),
    ]
    draw_meters(canvas, 20, 226, meters[:2], width=330)
    draw_meters(canvas, 390, 226, meters[2:], width=330)
    per_class = ", ".join(f"{name} {rounded(f1[name])}" for name in SIZES)
    canvas.alt = f"{sports} sports and {health} health items are wrong. F1: {per_class}; "
    canvas.alt += f"{readings(meters)}."
    return canvas


def averages_explorer() -> Explorer:
    """Put mistakes on a common class or a rare one, and watch the three averages."""
    return Explorer(
        _averages_picture,
        sports=slider("Sports called tech", 5, 0, SIZES["sports"]),
        health=slider("Health called sports", 0, 0, SIZES["health"]),
    )


def _multilabel_picture(ticked: list[bool]) -> Canvas:
    chosen = {topic for topic, on in zip(TOPICS, ticked, strict=True) if on}
    items = [*HEADLINES[:-1], (*HEADLINES[-1][:2], chosen)]
    canvas = Canvas(WIDTH, 364)
    for place, topic in enumerate(TOPICS):
        canvas.text(380 + 78 * place, 18, topic, size=14, anchor="middle", bold=True)
    counts: Counter[str] = Counter()
    for row, (headline, gold, predicted) in enumerate(items):
        y = 66 + 70 * row
        canvas.rect(10, y - 33, 720, 66, "panel")
        canvas.text(20, y - 18, headline, bold=True)
        for line, (side, labels) in enumerate([("gold", gold), ("model", predicted)]):
            listed = ", ".join(topic for topic in TOPICS if topic in labels) or "nothing"
            canvas.text(20, y + 2 + 18 * line, f"{side}: {listed}", "muted", size=14)
        for place, topic in enumerate(TOPICS):
            outcome = OUTCOME[topic in gold, topic in predicted]
            counts[outcome] += 1
            if outcome == "TN":
                canvas.text(380 + 78 * place, y, outcome, "muted", size=13, anchor="middle")
            else:
                draw_badge(canvas, 380 + 78 * place, y, outcome)
    pooled = "Pooled: " + ", ".join(f"{name} {counts[name]}" for name in COLOUR) + "."
    canvas.text(20, 258, pooled)
    micro = meters_of(counts, ["precision", "recall", "F1"])
    meters = [(f"micro {name}", top, bottom) for name, top, bottom in micro]
    meters.append(("exact set match", sum(gold == model for _, gold, model in items), len(items)))
    draw_meters(canvas, 20, 280, meters[:2], width=330)
    draw_meters(canvas, 390, 280, meters[2:], width=330)
    canvas.alt = f"Three headlines with sets of labels. {pooled} {readings(meters)}."
    return canvas


def multilabel_explorer() -> Explorer:
    """Tick the labels that the model gives the last of three headlines."""
    ticks = [tick(topic, topic in HEADLINES[-1][2], width=110) for topic in TOPICS]
    return Explorer(_multilabel_picture, ticked=ticks)
