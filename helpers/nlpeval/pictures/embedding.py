"""Centre embedding: each clause goes between the last one's subject and verb."""

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, slider
from nlpeval.pictures.outcomes import WIDTH
from nlpeval.pictures.spans import draw_words

CLAUSES = [
    ("the letter", "vanished"),
    ("the clerk", "typed"),
    ("the judge", "hired"),
    ("the queen", "chose"),
]


def embedding_explorer() -> Explorer:
    def draw(embedded: int) -> Canvas:
        subjects, verbs = zip(*CLAUSES[: embedded + 1], strict=True)
        parts = [*subjects, *reversed(verbs)]
        links = ", ".join(" ".join(clause) for clause in CLAUSES[: embedded + 1])
        canvas = Canvas(WIDTH, 190, f"{' '.join(parts)}. Nested links: {links}.")
        margin = 12 + 85 * (len(CLAUSES) - 1 - embedded)
        gaps = draw_words(canvas, 150, parts, margin, WIDTH - margin)
        middles = [(start + end) / 2 for start, end in zip(gaps, gaps[1:], strict=False)]
        for depth in range(embedded + 1):
            left, right = middles[depth], middles[-1 - depth]
            top = 108 - 30 * (embedded - depth)
            canvas.line([(left, 134), (left, top), (right, top), (right, 134)], "green", weight=2.5)
            canvas.text(left, 174, f"subject {depth + 1}", "muted", size=13, anchor="middle")
            canvas.text(right, 174, f"verb {depth + 1}", "muted", size=13, anchor="middle")
        return canvas

    return Explorer(draw, embedded=slider("Clauses embedded", 2, 0, len(CLAUSES) - 1))
