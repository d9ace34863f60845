"""A confusion matrix, and how it folds into one class's contingency table."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from nlpeval import data
from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.confusion import draw_confusion
from nlpeval.pictures.outcomes import (
    COLOUR,
    OUTCOME,
    WIDTH,
    describe,
    draw_badge,
    draw_items,
    draw_meters,
    draw_table,
    meters_of,
)

TAGS = ["NOUN", "VERB", "ADJ"]
# (word, gold, model) for three short sentences.
WORDS = [
    ("Old", "ADJ", "ADJ"),
    ("dogs", "NOUN", "NOUN"),
    ("love", "VERB", "NOUN"),
    ("long", "ADJ", "NOUN"),
    ("walks", "NOUN", "VERB"),
    ("Kids", "NOUN", "NOUN"),
    ("watch", "VERB", "NOUN"),
    ("ducks", "NOUN", "NOUN"),
    ("cross", "VERB", "VERB"),
    ("roads", "NOUN", "NOUN"),
    ("Rain", "NOUN", "NOUN"),
    ("falls", "VERB", "VERB"),
]
SENTENCE_ENDS = [4, 9]
METRICS = ["precision", "recall", "F1"]

Item = tuple[str, str, str]


def _matrix(items: Sequence[Item], labels: Sequence[str]) -> list[list[int]]:
    pairs = Counter(item[1:] for item in items)
    return [[pairs[row, column] for column in labels] for row in labels]


def _draw_fold(
    canvas: Canvas, y: float, items: Sequence[Item], labels: Sequence[str], target: str, cell: int
) -> None:
    """The matrix coloured by outcome, with the target's row and column framed and named."""

    def outcome(row: int, column: int) -> str:
        return OUTCOME[labels[row] == target, labels[column] == target]

    left, top, _, bottom = draw_confusion(
        canvas,
        6,
        y,
        labels,
        _matrix(items, labels),
        cell=cell,
        colour_of=lambda row, column: f"{COLOUR[outcome(row, column)]}-soft",
    )
    side, offset = cell * len(labels), cell * labels.index(target)
    canvas.rect(left, top + offset, side, cell, stroke="purple", weight=2.5, dashed=True)
    canvas.rect(left + offset, top, cell, side, stroke="orange", weight=2.5, dashed=True)
    canvas.rect(left + offset, top + offset, cell, cell, stroke="blue", weight=4)
    draw_badge(canvas, left + side + 23, top + offset + cell / 2, "FN")
    draw_badge(canvas, left + offset + cell / 2, bottom + 16, "FP")


def words_picture() -> Canvas:
    """Twelve words with their gold and predicted tags, each marked right or wrong."""
    wrong = [f"{word} is {gold}, tagged {model}" for word, gold, model in WORDS if gold != model]
    canvas = Canvas(WIDTH, 128, f"{len(WORDS)} words, {len(wrong)} wrong: {'; '.join(wrong)}.")
    marked: list[Any] = [(*item, "✓" if item[1] == item[2] else "✗") for item in WORDS]
    draw_items(canvas, 8, marked, [], SENTENCE_ENDS)
    return canvas


def layouts_picture() -> Canvas:
    """The twelve words' matrix with the gold in rows, and again with the model in rows."""
    matrix = _matrix(WORDS, TAGS)
    turned = [list(column) for column in zip(*matrix, strict=True)]
    alt = f"Labels {', '.join(TAGS)}. Gold in rows: {matrix}. Model in rows: {turned}."
    canvas = Canvas(WIDTH, 240, alt)
    canvas.text(205, 16, "this course and scikit-learn", bold=True, anchor="middle")
    draw_confusion(canvas, 70, 34, TAGS, matrix, cell=50)
    canvas.text(555, 16, "many textbooks", bold=True, anchor="middle")
    draw_confusion(canvas, 420, 34, TAGS, turned, cell=50, axes=("the model says", "the gold says"))
    return canvas


def fold_explorer() -> Explorer:
    """The twelve words, their matrix and the target's table. One mistake can be mended."""

    def draw(target: str, mended: str) -> Canvas:
        items = [(word, gold, gold if word == mended else model) for word, gold, model in WORDS]
        outcomes = [OUTCOME[gold == target, model == target] for _, gold, model in items]
        counts = Counter(outcomes)
        meters = meters_of(counts, METRICS)
        alt = f"Matrix {_matrix(items, TAGS)} folded for {target}: {describe(counts, meters)}"
        canvas = Canvas(WIDTH, 392, alt)
        draw_items(canvas, 8, items, outcomes, SENTENCE_ENDS)
        _draw_fold(canvas, 130, items, TAGS, target, cell=44)
        canvas.text(320, 232, "folds into", "muted", size=14, anchor="middle")
        canvas.line([(284, 250), (352, 250)], "muted", weight=2)
        canvas.polygon([(350, 244), (362, 250), (350, 256)], "muted")
        draw_table(canvas, 390, 138, counts, [target, "the rest"])
        for place, meter in enumerate(meters):
            draw_meters(canvas, 20 + 244 * place, 348, [meter], width=212)
        return canvas

    wrong = {word: word for word, gold, model in WORDS if gold != model}
    return Explorer(
        draw,
        target=choice("Target class", TAGS),
        mended=choice("Mend the tag of", {"no word": ""} | wrong),
    )


def news_explorer() -> Explorer:
    """A real classifier's matrix folded for one topic, with a miss and a false alarm to read."""
    news = data.news()
    topics = [topic for topic, _ in Counter(news.gold).most_common()]

    def draw(system: str, target: str) -> Canvas:
        items = list(zip(news.texts, news.gold, news.predictions[system], strict=True))
        outcomes = [OUTCOME[gold == target, model == target] for _, gold, model in items]
        counts = Counter(outcomes)
        meters = meters_of(counts, METRICS)
        canvas = Canvas(WIDTH, 400, f"{system}, target {target}: {describe(counts, meters)}")
        _draw_fold(canvas, 4, items, topics, target, cell=36)
        draw_table(canvas, 404, 8, counts, [target, "the rest"])
        draw_meters(canvas, 424, 190, meters, width=286)
        for y, error in ((350, "FN"), (380, "FP")):
            found = [item for item, its in zip(items, outcomes, strict=True) if its == error]
            example = "There is none."
            if found:
                text, gold, model = min(found, key=lambda item: len(item[0]))
                example = f"{gold}, called {model}: {text}"
            draw_badge(canvas, 28, y, error)
            canvas.text(54, y, shorten(example, 112, placeholder=" …"), size=13)
        return canvas

    return Explorer(
        draw,
        system=choice("Classifier", list(news.predictions), "logistic"),
        target=choice("Target class", topics, topics[0]),
    )
