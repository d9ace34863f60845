"""Named entities: BIO tags, and gold spans against predicted ones."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from nlpeval.canvas import Canvas
from nlpeval.data import Tagged
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import FRACTIONS, WIDTH
from nlpeval.pictures.spans import (
    Span,
    draw_bar,
    draw_comparison,
    draw_row_name,
    draw_set_scores,
    draw_words,
    gaps_of,
    in_words,
)

BANK = "Yesterday Amara left the Bank of Northern Alberta for good"
BANK_GOLD = [("PER", 1, 2), ("ORG", 4, 8)]


def _chunks(tags: Sequence[str]) -> list[Span]:
    """NLTK's reading of the tags, which is the lenient one."""
    from nltk.chunk import conlltags2tree

    parts = conlltags2tree([("", "", tag) for tag in tags])
    sizes = [1 if isinstance(part, tuple) else len(part) for part in parts]
    return [
        (part.label(), end - size, end)
        for part, size, end in zip(parts, sizes, accumulate(sizes), strict=True)
        if not isinstance(part, tuple)
    ]


def _draw_tags(canvas: Canvas, y: float, gaps: Sequence[float], tags: Sequence[str]) -> None:
    for tag, start, end in zip(tags, gaps, gaps[1:], strict=False):
        colour = "muted" if tag == "O" else "ink"
        canvas.text((start + end) / 2, y, tag, colour, size=14, anchor="middle")


def _draw_positions(canvas: Canvas, y: float, gaps: Sequence[float]) -> None:
    draw_row_name(canvas, y, "position")
    for position, x in enumerate(gaps):
        canvas.text(x, y, position, "muted", size=14, anchor="middle")
        canvas.line([(x, y + 10), (x, y + 36)], weight=1)


def near_miss_picture() -> Canvas:
    """The opening question: no outcome is marked yet."""
    words, predicted = BANK.split(), [("PER", 1, 2), ("ORG", 4, 7)]
    alt = f"{BANK}. Gold: {in_words(words, BANK_GOLD)}. Model: {in_words(words, predicted)}."
    canvas = Canvas(WIDTH, 110, alt)
    gaps = draw_words(canvas, 55, words)
    for name, y, spans in (("gold", 24, BANK_GOLD), ("model", 86, predicted)):
        draw_row_name(canvas, y, name)
        for kind, start, end in spans:
            label = {"PER": "person", "ORG": "organisation"}[kind]
            draw_bar(canvas, y, gaps, (label, start, end), "grey")
    return canvas


def bio_picture(sentence: str, tags: str) -> Canvas:
    """Words, their tags and the spans that the tags spell."""
    spans = _chunks(tags.split())
    canvas = Canvas(WIDTH, 140, f"{sentence}. Tags: {tags}. Spans: {spans}.")
    gaps = draw_words(canvas, 44, sentence.split())
    _draw_positions(canvas, 18, gaps)
    draw_row_name(canvas, 78, "tags")
    _draw_tags(canvas, 78, gaps, tags.split())
    draw_row_name(canvas, 114, "spans")
    for kind, start, end in spans:
        draw_bar(canvas, 114, gaps, (f"({kind}, {start}, {end})", start, end), "green")
    return canvas


def boundary_explorer() -> Explorer:
    """Move the model's second entity, and compare token scores with entity scores."""
    words = BANK.split()

    def by_token(spans: Sequence[Span]) -> set[tuple[str, int]]:
        return {(kind, place) for kind, start, end in spans for place in range(start, end)}

    def draw(start: int, end: int, kind: str) -> Canvas:
        predicted = [BANK_GOLD[0], *([(kind, start, end)] if start < end else [])]
        canvas = Canvas(WIDTH, 360)
        counts = draw_comparison(canvas, 2, words, BANK_GOLD, predicted)
        wanted, given = by_token(BANK_GOLD), by_token(predicted)
        tokens = Counter(TP=len(wanted & given), FP=len(given - wanted), FN=len(wanted - given))
        wrong = {place for _, place in wanted ^ given}
        draw_row_name(canvas, 208, "position")
        for position, x in enumerate(gaps_of(words)):
            canvas.text(x, 208, position, "muted", size=14, anchor="middle")
        meters = [
            ("token accuracy", len(words) - len(wrong), len(words)),
            ("token-level F1", *FRACTIONS["F1"](tokens)),
            ("entity F1", *FRACTIONS["F1"](counts)),
        ]
        draw_set_scores(canvas, 226, counts, meters)
        return canvas

    return Explorer(
        draw,
        start=slider("Start", 4, 2, len(words) - 1),
        end=slider("End", 7, 3, len(words)),
        kind=choice("Type", ["ORG", "LOC", "PER"]),
    )


def stray_tag_explorer() -> Explorer:
    """Retag a two-word name, and read the tags leniently or strictly."""
    words = ["Ada", "sailed", "across", "Lake", "Malawi", "today"]
    gold = [("PER", 0, 1), ("LOC", 3, 5)]
    options = ["B-LOC", "I-LOC", "B-PER", "I-PER", "O"]

    def draw(lake: str, malawi: str, strict: bool) -> Canvas:
        tags = ["B-PER", "O", "O", lake, malawi, "O"]
        spans = [span for span in _chunks(tags) if not strict or tags[span[1]][0] == "B"]
        canvas = Canvas(WIDTH, 360, f"Tags {' '.join(tags)}. ")
        counts = draw_comparison(canvas, 2, words, gold, spans)
        draw_row_name(canvas, 206, "its tags")
        _draw_tags(canvas, 206, gaps_of(words), tags)
        draw_set_scores(canvas, 226, counts)
        return canvas

    return Explorer(
        draw,
        lake=choice("Lake", options, "I-LOC"),
        malawi=choice("Malawi", options, "I-LOC"),
        strict=choice("Reading", {"lenient": False, "strict": True}),
    )


def errors_explorer(tagged: Tagged, first: int | None = None) -> Explorer:
    """Browse the sentences in which a tagger went wrong, starting at sentence number `first`."""
    spans = [(_chunks(g), _chunks(p)) for g, p in zip(tagged.gold, tagged.predicted, strict=True)]
    faulty = {
        " ".join(tagged.sentences[number]): number
        for number, (gold, predicted) in enumerate(spans)
        if gold != predicted
    }

    def draw(number: int) -> Canvas:
        canvas = Canvas(WIDTH, 334)
        counts = draw_comparison(canvas, 2, tagged.sentences[number], *spans[number])
        draw_set_scores(canvas, 200, counts)
        return canvas

    return Explorer(draw, number=choice("Sentence", faulty, first))
