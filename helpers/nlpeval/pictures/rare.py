"""A model that never selects anything, as the target class grows rare."""

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, slider
from nlpeval.pictures.detectors import CLASSES, detector, draw_inbox
from nlpeval.pictures.outcomes import WIDTH, draw_scoreboard


def rare_class_explorer() -> Explorer:
    def draw(threats: int) -> Canvas:
        alt = f"100 messages, {threats} of them threats, and a model that calls them all harmless."
        canvas = Canvas(WIDTH, 276, alt)
        counts = detector(hits=0, false_alarms=0, threats=threats)
        draw_inbox(canvas, counts)
        draw_scoreboard(canvas, 104, counts, CLASSES, ["accuracy"])
        return canvas

    return Explorer(draw, threats=slider("Threats in 100 messages", 20, 1, 50))
