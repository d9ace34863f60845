"""The tokens that an output shares with its reference: answers, summaries and blind spots."""

import string
import textwrap
from collections.abc import Sequence

from nlpeval import data
from nlpeval.canvas import Canvas, text_width
from nlpeval.data import Question, Summary
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.outcomes import COLOUR, WIDTH, Meter, draw_meters, readings

LEFT = 92
ARTICLES = ("a", "an", "the")
QUESTIONS = [
    "Where was the match played?",
    "When was the lighthouse built?",
    "Which loaf has no wheat?",
    "Where did Jonas leave the violin?",
    "Where does leftover bread go?",
    "Who owns the violin?",
]
STORIES = ["library", "cup final", "bats", "phones", "violin", "ferry"]
VERDICT = "the jury found the driver guilty of the crash"
# output: what a reader makes of it
REWORDINGS = {
    "the jury found the driver not guilty of the crash": "the opposite",
    "the driver found the jury guilty of the crash": "who did what is reversed",
    "jurors convicted the motorist over the collision": "the same",
}


def tokens_of(text: str) -> list[str]:
    """Words in lower case, without the punctuation round them."""
    words = (word.strip(string.punctuation) for word in text.lower().split())
    return [word for word in words if word]


def partners(items: Sequence[object], others: Sequence[object]) -> list[int | None]:
    """For each item, the place of an equal one in `others` that no earlier item has taken."""
    found: list[int | None] = []
    for item in items:
        free = (at for at, other in enumerate(others) if other == item and at not in found)
        found.append(next(free, None))
    return found


def _draw_tokens(
    canvas: Canvas, y: float, name: str, tokens: list[str], others: list[str], unmatched: str
) -> float:
    """Draw wrapped rows of tokens from y, and return the y below them."""
    canvas.text(LEFT - 10, y + 12, name, "muted", size=13, anchor="end")
    left: float = LEFT
    for token, partner in zip(tokens, partners(tokens, others), strict=True):
        width, shared = text_width(token, 13) + 10, partner is not None
        if left + width > WIDTH - 12:
            left, y = LEFT, y + 27
        colour = COLOUR["TP" if shared else unmatched]
        fill = f"{colour}-soft" if shared else "none"
        canvas.rect(left, y, width, 23, fill, stroke=colour, weight=1.2, dashed=not shared)
        canvas.text(left + width / 2, y + 11.5, token, size=14, anchor="middle", bold=shared)
        left += width + 4
    return y + 38


def _draw_overlap(
    canvas: Canvas, y: float, reference: list[str], output: list[str], extra: Sequence[Meter] = ()
) -> None:
    """Both texts, their three counts and the scores. The canvas is cut to fit."""
    y = _draw_tokens(canvas, y, "reference", reference, output, "FN")
    y = _draw_tokens(canvas, y, "output", output, reference, "FP")
    shared = sum(partner is not None for partner in partners(output, reference))
    for row, (outcome, count, meaning) in enumerate(
        [
            ("TP", shared, "in both"),
            ("FP", len(output) - shared, "only in the output"),
            ("FN", len(reference) - shared, "only in the reference"),
        ]
    ):
        top, colour, error = y + 6 + 36 * row, COLOUR[outcome], outcome != "TP"
        fill = "none" if error else f"{colour}-soft"
        canvas.rect(LEFT, top, 66, 26, fill, stroke=colour, dashed=error)
        canvas.text(LEFT + 33, top + 13, f"{outcome} {count}", anchor="middle", bold=True)
        canvas.text(LEFT + 76, top + 13, meaning, size=14)
    meters: list[Meter] = [
        ("precision", shared, len(output)),
        ("recall", shared, len(reference)),
        ("F1", 2 * shared, len(output) + len(reference)),
        *extra,
    ]
    draw_meters(canvas, 376, y, meters)
    canvas.height = y + 40 * len(meters) + 4
    canvas.alt += f" {readings(meters)}."


def answer_explorer() -> Explorer:
    """A real model's answers, each against the first accepted answer."""
    asked = {item.question: item for item in data.questions()}

    def draw(item: Question) -> Canvas:
        reference, output = (
            [token for token in tokens_of(text) if token not in ARTICLES]
            for text in (item.gold[0], item.predicted)
        )
        alt = f'{item.question} Reference "{item.gold[0]}", output "{item.predicted}".'
        canvas = Canvas(WIDTH, 0, alt)
        canvas.text(LEFT - 10, 18, "passage", "muted", size=13, anchor="end")
        lines = textwrap.wrap(item.context, 94)
        for row, line in enumerate(lines):
            canvas.text(LEFT, 18 + 19 * row, line, size=14)
        y = 26 + 19 * len(lines)
        canvas.text(LEFT - 10, y, "question", "muted", size=13, anchor="end")
        canvas.text(LEFT, y, item.question, bold=True)
        _draw_overlap(
            canvas, y + 22, reference, output, [("exact match", reference == output, 1.0)]
        )
        return canvas

    return Explorer(draw, item=choice("question", {text: asked[text] for text in QUESTIONS}))


def summary_explorer() -> Explorer:
    """A real model's summaries, beside two baselines that only copy."""
    items = dict(zip(STORIES, data.summaries(), strict=True))

    def draw(item: Summary, system: str) -> Canvas:
        text = {
            "t5-small": item.predicted,
            "copy the first sentence": item.article.partition(". ")[0],
            "copy the whole article": item.article,
        }[system]
        canvas = Canvas(WIDTH, 0, f'Reference "{item.reference}" against the output of: {system}.')
        _draw_overlap(canvas, 12, tokens_of(item.reference), tokens_of(text))
        return canvas

    return Explorer(
        draw,
        item=choice("article", items, items["violin"]),
        system=choice("system", ["t5-small", "copy the first sentence", "copy the whole article"]),
    )


def meaning_explorer() -> Explorer:
    """Constructed outputs whose overlap and meaning disagree."""

    def draw(output: str) -> Canvas:
        meaning = f"The meaning: {REWORDINGS[output]}."
        canvas = Canvas(WIDTH, 0, f'Reference "{VERDICT}", output "{output}". {meaning}')
        canvas.text(LEFT, 20, meaning, size=17, bold=True)
        _draw_overlap(canvas, 44, VERDICT.split(), output.split())
        return canvas

    return Explorer(draw, output=choice("output", list(REWORDINGS)))
