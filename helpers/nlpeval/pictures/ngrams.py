"""An output's n-grams, matched and clipped against a reference, and the BLEU that they give."""

from typing import Any

from nlpeval import data
from nlpeval.canvas import Canvas, text_width
from nlpeval.data import Translation
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import WIDTH, Meter, draw_meters, readings
from nlpeval.pictures.overlap import LEFT, partners, tokens_of

REFERENCE = "the dog chased the ball across the park"
OUTPUTS = [
    "the dog chased the dog across the park",
    "the the the the the the the the",
    "park the across ball the chased dog the",
    "the dog chased the",
]
# mark: (colour, what it means). A clipped n-gram is a false positive too, so it is orange.
MARKS = {
    "✓": ("blue", "matched"),
    "clip": ("orange", "in the reference, but used up"),
    "✗": ("orange", "not in the reference"),
}


def _draw_row(
    canvas: Canvas, y: float, name: str, tokens: list[str], matched: set[int]
) -> list[tuple[float, float]]:
    """Draw one row of tokens, and return the left and right edge of each."""
    canvas.text(LEFT - 10, y + 14, name, "muted", size=13, anchor="end")
    widths = [text_width(token, 14) + 8 for token in tokens]
    spare = min(18, (WIDTH - 10 - LEFT - sum(widths)) / len(tokens) - 4)
    edges, left = [], float(LEFT)
    for place, (token, needed) in enumerate(zip(tokens, widths, strict=True)):
        width, used = needed + spare, place in matched
        canvas.rect(left, y, width, 28, "blue-soft" if used else "panel")
        canvas.text(left + width / 2, y + 14, token, anchor="middle", bold=used)
        edges.append((left, left + width))
        left += width + 4
    return edges


def _draw_mark(canvas: Canvas, left: float, right: float, y: float, mark: str) -> None:
    colour = MARKS[mark][0]
    canvas.rect(left, y, right - left, 18, f"{colour}-soft", stroke=colour, dashed=mark != "✓")
    canvas.text((left + right) / 2, y + 9, mark, size=13, anchor="middle", bold=True)


def _draw_ngrams(canvas: Canvas, y: float, reference: list[str], output: list[str], n: int) -> None:
    """Both texts, with a bar under each n-gram of the output; 175 high."""
    from nltk import ngrams

    wanted, given = list(ngrams(reference, n)), list(ngrams(output, n))
    found = partners(given, wanted)
    pairs = [(start, at) for start, at in enumerate(found) if at is not None]
    steps = range(n)
    above = _draw_row(canvas, y, "reference", reference, {at + k for _, at in pairs for k in steps})
    below = _draw_row(canvas, y + 54, "output", output, {at + k for at, _ in pairs for k in steps})
    for start, at in sorted({(start + k, at + k) for start, at in pairs for k in steps}):
        canvas.line([(sum(above[at]) / 2, y + 28), (sum(below[start]) / 2, y + 54)], "blue")
    canvas.text(LEFT - 10, y + 97, f"{n}-grams", "muted", size=13, anchor="end")
    for start, (gram, partner) in enumerate(zip(given, found, strict=True)):
        mark = "✓" if partner is not None else "clip" if gram in wanted else "✗"
        _draw_mark(
            canvas, below[start][0], below[start + n - 1][1], y + 88 + 22 * (start % n), mark
        )


def _bleu(reference: list[str], output: list[str]) -> Any:
    from sacrebleu import BLEU

    scorer = BLEU(tokenize="none", smooth_method="none")
    return scorer.corpus_score([" ".join(output)], [[" ".join(reference)]])


def _draw_precisions(canvas: Canvas, y: float, score: Any, n: int) -> None:
    meters: list[Meter] = [
        (f"{size}-gram precision", matched, total)
        for size, (matched, total) in enumerate(zip(score.counts, score.totals, strict=True), 1)
    ]
    canvas.rect(14, y + 40 * (n - 1) - 4, 346, 40, stroke="ink", weight=1)
    draw_meters(canvas, 22, y, meters, 330)
    canvas.alt += f" {readings(meters)}."


def clipping_explorer() -> Explorer:
    """Constructed outputs that repeat, shuffle or drop words."""

    def draw(output: str, n: int) -> Canvas:
        canvas = Canvas(WIDTH, 360, f'Reference "{REFERENCE}", output "{output}".')
        _draw_ngrams(canvas, 12, REFERENCE.split(), output.split(), n)
        _draw_precisions(canvas, 196, _bleu(REFERENCE.split(), output.split()), n)
        for row, (mark, (_, meaning)) in enumerate(MARKS.items()):
            _draw_mark(canvas, 410, 456, 226 + 34 * row, mark)
            canvas.text(466, 235 + 34 * row, meaning, size=14)
        return canvas

    return Explorer(draw, output=choice("output", OUTPUTS), n=slider("n", 2, 1, 4))


def bleu_explorer() -> Explorer:
    """Two real systems' translations, each against the first reference."""
    items = {item.source: item for item in data.translations()}

    def draw(item: Translation, system: str, n: int) -> Canvas:
        text = item.outputs[system]
        reference, output = tokens_of(item.references[0]), tokens_of(text)
        canvas = Canvas(WIDTH, 396, f'Reference "{item.references[0]}", {system} "{text}".')
        for y, name, line in [(14, "source", item.source), (35, "literally", item.gloss)]:
            canvas.text(LEFT - 10, y, name, "muted", size=13, anchor="end")
            canvas.text(LEFT, y, line, "ink" if name == "source" else "muted", size=14)
        _draw_ngrams(canvas, 50, reference, output, n)
        score = _bleu(reference, output)
        _draw_precisions(canvas, 234, score, n)
        lengths = f"The output has {len(output)} tokens, the reference {len(reference)}."
        canvas.text(390, 282, lengths, "muted", size=14)
        meters: list[Meter] = [("brevity penalty", score.bp, 1.0), ("BLEU", score.score / 100, 1.0)]
        draw_meters(canvas, 390, 314, meters, 330)
        canvas.alt += f" {readings(meters)}."
        return canvas

    return Explorer(
        draw,
        item=choice("source", items, items["The exam was a piece of cake."]),
        system=choice("system", ["t5-small", "flan-t5-small"]),
        n=slider("n", 2, 1, 4),
    )
