"""Threat detectors at work on a pile of messages, honest ones and cheats."""

from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import COLOUR, WIDTH, draw_scoreboard, meters_of, reading

CLASSES = ["threat", "harmless"]
METRICS = ["accuracy", "precision", "recall", "F1"]
MEANING = {"TP": "threat, flagged", "FN": "threat, missed", "FP": "false alarm", "TN": "left alone"}


def detector(hits: int, false_alarms: int, threats: int = 10) -> Counter[str]:
    """The table of a detector that reads 100 messages."""
    return Counter(TP=hits, FN=threats - hits, FP=false_alarms, TN=100 - threats - false_alarms)


def _draw_message(canvas: Canvas, x: float, y: float, outcome: str) -> None:
    # A threat bears a mark and a flagged message a box, so that colour is not needed.
    fill = f"{COLOUR[outcome]}-soft"
    if outcome[1] == "P":
        canvas.rect(x - 8, y - 8, 16, 16, fill, stroke=COLOUR[outcome], weight=2, radius=2)
    else:
        canvas.circle(x, y, 8, fill)
    if outcome in ("TP", "FN"):
        canvas.text(x, y, "!", size=13, anchor="middle", bold=True)


def draw_messages(canvas: Canvas, x: float, y: float, counts: Counter[str], rows: int = 4) -> None:
    """One 20-pixel mark per message, column by column, the threats first."""
    outcomes = [outcome for outcome in MEANING for _ in range(counts[outcome])]
    for place, outcome in enumerate(outcomes):
        _draw_message(canvas, x + 10 + 20 * (place // rows), y + 10 + 20 * (place % rows), outcome)


def draw_inbox(canvas: Canvas, counts: Counter[str]) -> None:
    """Up to 100 messages and their key, across the top 92 pixels."""
    draw_messages(canvas, 16, 10, counts)
    for row, (outcome, meaning) in enumerate(MEANING.items()):
        _draw_message(canvas, 570, 20 + 20 * row, outcome)
        canvas.text(586, 20 + 20 * row, f"{outcome}: {meaning}", "muted", size=13)


def rivals_picture() -> Canvas:
    """Three detectors that the arithmetic mean ranks badly."""
    rivals = {"Timid": detector(1, 0), "Steady": detector(5, 5), "Reckless": detector(10, 90)}
    canvas = Canvas(WIDTH, 316, "Three detectors on 100 messages, 10 of them threats.")
    canvas.text(16, 14, "! is a threat; a box is a message that was flagged", "muted", size=13)
    for row, (name, counts) in enumerate(rivals.items()):
        y = 32 + 96 * row
        draw_messages(canvas, 16, y, counts)
        canvas.text(536, y + 16, name, size=17, bold=True)
        scores = [f"{m} {reading(*parts)}" for m, *parts in meters_of(counts, METRICS[1:3])]
        for line, score in enumerate(scores):
            canvas.text(536, y + 41 + 22 * line, score)
        canvas.alt += f" {name}: {', '.join(scores)}."
    return canvas


def _scored_inbox(counts: Counter[str], alt: str) -> Canvas:
    canvas = Canvas(WIDTH, 292, alt)
    draw_inbox(canvas, counts)
    draw_scoreboard(canvas, 104, counts, CLASSES, METRICS)
    return canvas


def padding_explorer() -> Explorer:
    """Add true negatives to a table, and see which scores notice."""

    def draw(added: int) -> Canvas:
        counts = Counter(TP=4, FP=2, FN=6, TN=added)
        return _scored_inbox(counts, f"A detector on {counts.total()} messages.")

    return Explorer(draw, added=slider("True negatives", 8, 0, 88))


def gaming_explorer() -> Explorer:
    """Three ways to score well on one metric without doing the job."""

    def draw(trick: str, threats: int) -> Canvas:
        hits, false_alarms = {
            "nothing": (0, 0),
            "one sure threat": (1, 0),
            "everything": (threats, 100 - threats),
        }[trick]
        alt = f"{threats} of 100 messages are threats, and the detector flags {trick}."
        return _scored_inbox(detector(hits, false_alarms, threats), alt)

    return Explorer(
        draw,
        trick=choice("Flag", ["nothing", "one sure threat", "everything"]),
        threats=slider("Threats in 100 messages", 10, 5, 95, 5),
    )
