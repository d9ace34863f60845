"""What a join that drops unanswered items does to a score."""

from nlpeval import data
from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, slider
from nlpeval.pictures.outcomes import WIDTH, reading

TILE, TILES_DOWN = 14, 12


def join_explorer() -> Explorer:
    """flan's real answers, as if it had crashed on the longest reviews."""
    reviews = sorted(data.site_reviews(), key=lambda review: len(review["text"]))
    right = [review["flan"] == review["gold"] for review in reviews]

    def draw(lost: int) -> Canvas:
        answered = len(right) - lost
        hits = sum(right[:answered])
        scores = {
            "unanswered rows dropped": reading(hits, answered),
            "every row kept": reading(hits, len(right)),
        }
        listed = "; ".join(f"{name}, {score}" for name, score in scores.items())
        canvas = Canvas(WIDTH, 290, f"With {lost} reviews unanswered, the accuracy is: {listed}.")
        canvas.text(20, 14, "← shortest reviews", "muted", size=13)
        canvas.text(720, 14, "longest →", "muted", size=13, anchor="end")
        for x, (name, fill) in zip(
            (240, 320, 410),
            (("right", "blue-soft"), ("wrong", "orange"), ("no answer", "paper")),
            strict=True,
        ):
            canvas.rect(x, 8, 12, 12, fill, radius=2, stroke="line", weight=0.6)
            canvas.text(x + 18, 14, name, size=13)
        for place, is_right in enumerate(right[:answered]):
            column, row = divmod(place, TILES_DOWN)
            fill = "blue-soft" if is_right else "orange"
            canvas.rect(21 + TILE * column, 31 + TILE * row, TILE - 2, TILE - 2, fill, radius=2)
        canvas.rect(19, 29, 702, TILE * TILES_DOWN + 2, stroke="line", weight=1)
        for side, (name, score) in enumerate(scores.items()):
            canvas.rect(19 + 356 * side, 212, 346, 68, "panel")
            canvas.text(192 + 356 * side, 232, f"accuracy, {name}", anchor="middle")
            canvas.text(192 + 356 * side, 260, score, size=20, bold=True, anchor="middle")
        return canvas

    return Explorer(draw, lost=slider("Without an answer", 0, 0, 300, 5 * TILES_DOWN))
