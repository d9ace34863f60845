"""A model that never selects anything, as the target class grows rare."""

from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, slider
from nlpeval.pictures.outcomes import WIDTH, draw_scoreboard


def rare_class_explorer() -> Explorer:
    def draw(threats: int) -> Canvas:
        alt = f"100 messages, {threats} of them threats, and a model that calls them all harmless."
        canvas = Canvas(WIDTH, 300, alt)
        for place in range(100):
            x, y = 46 + 27 * (place // 4), 20 + 27 * (place % 4)
            if place < threats:
                canvas.rect(x - 11, y - 11, 22, 22, "purple-soft", stroke="purple")
                canvas.text(x, y, "!", anchor="middle", bold=True)
            else:
                canvas.circle(x, y, 9, "grey-soft")
        counts = Counter(FN=threats, TN=100 - threats)
        draw_scoreboard(canvas, 128, counts, ["threat", "harmless"], ["accuracy"])
        return canvas

    return Explorer(draw, threats=slider("Threats in 100 messages", 20, 1, 50))
