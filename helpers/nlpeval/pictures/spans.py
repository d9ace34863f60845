"""Labelled bars over a sentence, and the scores of a gold set against a predicted set."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from nlpeval.canvas import Canvas, text_width
from nlpeval.pictures.outcomes import (
    COLOUR,
    WIDTH,
    Meter,
    draw_badge,
    draw_meters,
    meters_of,
    readings,
)

Span = tuple[str, int, int]  # (type, start, end), the end excluded as in a slice
LEFT, RIGHT = 84, WIDTH - 12


def gaps_of(words: Sequence[str], left: float = LEFT, right: float = RIGHT) -> list[float]:
    """The x of every gap, both ends included, when the words are spread from left to right."""
    needed = [text_width(word, 14) for word in words]
    spare = (right - left - sum(needed)) / len(words)
    return list(accumulate((width + spare for width in needed), initial=left))


def draw_words(
    canvas: Canvas, y: float, words: Sequence[str], left: float = LEFT, right: float = RIGHT
) -> list[float]:
    """Returns the gaps."""
    gaps = gaps_of(words, left, right)
    for word, start, end in zip(words, gaps, gaps[1:], strict=False):
        canvas.text((start + end) / 2, y, word, size=16, anchor="middle")
    return gaps


def draw_row_name(canvas: Canvas, y: float, name: str) -> None:
    canvas.text(LEFT - 12, y, name, "muted", size=14, anchor="end")


def draw_bar(
    canvas: Canvas, y: float, gaps: Sequence[float], span: Span, colour: str, dashed: bool = False
) -> float:
    """A 24-high bar centred on y. Returns the x of its middle."""
    label, start, end = span
    left, width = gaps[start] + 2, gaps[end] - gaps[start] - 4
    canvas.rect(left, y - 12, width, 24, f"{colour}-soft", stroke=colour, dashed=dashed)
    canvas.text(left + width / 2, y, label, size=13, anchor="middle", bold=True)
    return left + width / 2


def in_words(words: Sequence[str], spans: Iterable[Span]) -> str:
    listed = [f"{label} '{' '.join(words[start:end])}'" for label, start, end in spans]
    return ", ".join(listed) or "nothing"


def _fault(span: Span, others: Sequence[Span], alone: str) -> str:
    """What keeps the span from matching its nearest counterpart."""
    touching = [other for other in others if other[1] < span[2] and span[1] < other[2]]
    if any(other[1:] == span[1:] for other in touching):
        return "wrong label"
    if any(other[0] == span[0] for other in touching):
        return "wrong boundary"
    return "both wrong" if touching else alone


def draw_comparison(
    canvas: Canvas, y: float, words: Sequence[str], gold: Sequence[Span], predicted: Sequence[Span]
) -> Counter[str]:
    """Gold spans above the words and predicted ones below, 190 high. Returns the outcomes."""
    middle = y + 95
    gaps = draw_words(canvas, middle, words)
    counts: Counter[str] = Counter()
    canvas.alt += " ".join(words)
    sides = [("gold", -1, gold, predicted, "FN"), ("model", 1, predicted, gold, "FP")]
    for name, away, spans, others, error in sides:
        draw_row_name(canvas, middle + 29 * away, name)
        told = []
        for span in spans:
            outcome = "TP" if span in others else error
            x = draw_bar(canvas, middle + 29 * away, gaps, span, COLOUR[outcome], outcome != "TP")
            fault = ""
            if outcome != "TP":
                fault = _fault(span, others, "missed" if error == "FN" else "spurious")
                canvas.text(x, middle + 81 * away, fault, COLOUR[error], size=13, anchor="middle")
            # A match is one TP, so it gets one badge.
            if (name, outcome) != ("gold", "TP"):
                draw_badge(canvas, x, middle + 57 * away, outcome)
                counts[outcome] += 1
            told.append(f"{in_words(words, [span])} ({fault or 'matched'})")
        canvas.alt += f"; {name}: {', '.join(told) or 'nothing'}"
    canvas.alt += "."
    return counts


def draw_set_scores(
    canvas: Canvas, y: float, counts: Counter[str], meters: Sequence[Meter] = ()
) -> None:
    """The two overlapping sets beside their metrics, 130 high, and both added to the alt text."""
    meters = meters or meters_of(counts, ["precision", "recall", "F1"])
    canvas.line([(16, y), (canvas.width - 16, y)], weight=1)
    for place, outcome in enumerate(["FN", "TP", "FP"]):
        left, colour = 24 + 104 * place, COLOUR[outcome]
        canvas.rect(left, y + 41, 100, 52, f"{colour}-soft", stroke=colour, dashed=outcome != "TP")
        canvas.text(left + 8, y + 55, outcome, size=13, bold=True)
        canvas.text(left + 56, y + 70, counts[outcome], size=24, anchor="middle", bold=True)
    canvas.line([(24, y + 37), (24, y + 31), (228, y + 31), (228, y + 37)], "ink")
    canvas.line([(128, y + 97), (128, y + 103), (332, y + 103), (332, y + 97)], "ink")
    in_gold, selected = (counts["TP"] + counts[error] for error in ("FN", "FP"))
    canvas.text(126, y + 19, f"gold set: {in_gold}", size=14, anchor="middle")
    canvas.text(230, y + 116, f"predicted set: {selected}", size=14, anchor="middle")
    draw_meters(canvas, 376, y + 12, meters)
    table = ", ".join(f"{outcome} {counts[outcome]}" for outcome in ("TP", "FP", "FN"))
    scores = readings(meters)
    canvas.alt += f" {table}; {scores}."


def layers_picture(sentence: str, layers: Sequence[tuple[str, Sequence[Span]]]) -> Canvas:
    """Rows of bars under one sentence. A row with no name continues the one above."""
    words, left = sentence.split(), 160
    named = sum(bool(name) for name, _ in layers)
    canvas = Canvas(WIDTH, 44 + 28 * len(layers) + 12 * named, f"{sentence}.")
    gaps = draw_words(canvas, 20, words, left)
    y, colour = 20, "green"
    for name, spans in layers:
        y += 40 if name else 28
        if name:
            colour = "grey" if colour == "green" else "green"
            canvas.text(16, y, name, size=14, bold=True)
        for span in spans:
            draw_bar(canvas, y, gaps, span, colour)
        canvas.alt += f" {name or 'Within it'}: {in_words(words, spans)}."
    return canvas
