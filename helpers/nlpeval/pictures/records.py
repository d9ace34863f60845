"""Information extraction: records drawn from a text, scored as sets."""

from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, tick
from nlpeval.pictures.outcomes import COLOUR, WIDTH, draw_badge
from nlpeval.pictures.spans import draw_set_scores

TEXT = [
    "Ines Holm, chair of Northwind, met Tomas Reyl, the director of Quillon.",
    "The Northwind chair then spoke to Amara Voss, who is editor of Lantern.",
]
HOLM = ("Ines Holm", "chair", "Northwind")
REYL = ("Tomas Reyl", "director", "Quillon")
VOSS = ("Amara Voss", "editor", "Lantern")
GOLD = [HOLM, REYL, VOSS]
CANDIDATES = {
    "Holm": HOLM,
    "Holm again": HOLM,
    "Reyl at Northwind": ("Tomas Reyl", "director", "Northwind"),
    "Reyl at Quillon": REYL,
    "Voss": VOSS,
}


def records_explorer() -> Explorer:
    """Tick the records that the model returns."""

    def draw(returned: list[bool]) -> Canvas:
        ticked = [record for record, on in zip(CANDIDATES.values(), returned, strict=True) if on]
        predicted = list(dict.fromkeys(ticked))
        canvas = Canvas(WIDTH, 368, f"Gold records: {GOLD}. The model's: {predicted}.")
        canvas.rect(16, 6, WIDTH - 32, 58, "panel")
        for row, line in enumerate(TEXT):
            canvas.text(WIDTH / 2, 23 + 24 * row, line, size=16, anchor="middle")
        counts: Counter[str] = Counter()
        sides = [(16, "gold", GOLD, predicted, "FN"), (378, "model", predicted, GOLD, "FP")]
        for left, name, records, others, error in sides:
            columns = [left + 8, left + 112, left + 190]
            canvas.text(left + 318, 84, name, size=14, anchor="middle", bold=True)
            for x, heading in zip(columns, ["name", "title", "organisation"], strict=True):
                canvas.text(x, 84, heading, "muted", size=14)
            for row, record in enumerate(records):
                outcome, y = "TP" if record in others else error, 112 + 32 * row
                canvas.rect(left, y - 14, 346, 28, f"{COLOUR[outcome]}-soft")
                for x, field in zip(columns, record, strict=True):
                    canvas.text(x, y, field)
                if (name, outcome) != ("gold", "TP"):
                    draw_badge(canvas, left + 318, y, outcome)
                    counts[outcome] += 1
        draw_set_scores(canvas, 234, counts)
        return canvas

    at_first = {"Holm", "Reyl at Northwind"}
    return Explorer(draw, returned=[tick(name, name in at_first) for name in CANDIDATES])
