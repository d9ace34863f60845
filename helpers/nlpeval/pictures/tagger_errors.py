"""Where a tagger goes wrong on a whole corpus. Only counts are shown, never the corpus's words."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, choice, tick
from nlpeval.pictures.confusion import draw_confusion
from nlpeval.pictures.outcomes import WIDTH, draw_meters, reading

SHOWN = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "other"]
# For unseen words. The first ticked rule that fits a word gives its tag.
RULES: dict[str, tuple[Callable[[str], bool], str]] = {
    "digit → NUM": (lambda word: word[0].isdigit(), "NUM"),
    "capital → PROPN": (lambda word: word[0].isupper(), "PROPN"),
    "-ed, -ing → VERB": (lambda word: word.endswith(("ed", "ing")), "VERB"),
    "-s → VERB": (lambda word: word.endswith("s"), "VERB"),
}

Pairs = Counter[tuple[str, str]]


def _errors_picture(pairs: Pairs, caption: str) -> Canvas:
    canvas = Canvas(WIDTH, 384)
    matrix = [[0] * len(SHOWN) for _ in SHOWN]
    for pair, count in pairs.items():
        row, column = (SHOWN.index(tag) if tag in SHOWN else -1 for tag in pair)
        matrix[row][column] += count
    draw_confusion(canvas, 6, 4, SHOWN, matrix, cell=47)

    mistakes = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    right = pairs.total() - mistakes.total()
    canvas.text(430, 24, caption, size=14)
    draw_meters(canvas, 430, 52, [("accuracy", right, pairs.total())], width=294)
    canvas.text(430, 124, f"commonest of {mistakes.total():,} mistakes", bold=True)
    commonest = mistakes.most_common(5)
    for row, ((gold, predicted), count) in enumerate(commonest):
        y = 156 + 44 * row
        canvas.text(430, y, f"{gold} tagged as {predicted}", size=14)
        canvas.text(724, y, f"{count:,}", size=14, anchor="end")
        canvas.rect(430, y + 12, 294 * count / commonest[0][1], 10, "orange")
    listed = ", ".join(f"{gold} as {tag} {count:,}" for (gold, tag), count in commonest)
    canvas.alt = (
        f"{caption} Accuracy {reading(right, pairs.total())}. "
        f"Commonest of {mistakes.total():,} mistakes: {listed}."
    )
    return canvas


def unseen_explorer(
    words: Sequence[str], gold: Sequence[str], predicted: Sequence[str], seen: Collection[str]
) -> Explorer:
    """The mistakes on all words, on those that were in the training data, or on the others."""
    parts: dict[str, Pairs] = {"all": Counter(), "seen": Counter(), "unseen": Counter()}
    for word, truth, tag in zip(words, gold, predicted, strict=True):
        for part in ("all", "seen" if word in seen else "unseen"):
            parts[part][truth, tag] += 1

    def draw(part: str) -> Canvas:
        size = parts[part].total()
        share = rounded(100 * size / len(words), 0)
        caption = f"{part.capitalize()} words: {size:,}, or {share}% of the test."
        return _errors_picture(parts[part], caption)

    return Explorer(draw, part=choice("Words", list(parts)))


def rules_explorer(
    words: Sequence[str], gold: Sequence[str], predicted: Sequence[str], seen: Collection[str]
) -> Explorer:
    """Tick rules that guess an unseen word's tag from its spelling."""
    groups = Counter(
        (truth, tag, tuple(word not in seen and fits(word) for fits, _ in RULES.values()))
        for word, truth, tag in zip(words, gold, predicted, strict=True)
    )

    def draw(ticked: list[bool]) -> Canvas:
        pairs: Pairs = Counter()
        mended = broken = 0
        for (truth, old, fitting), count in groups.items():
            rules = zip(RULES.values(), ticked, fitting, strict=True)
            new = next((tag for (_, tag), on, fits in rules if on and fits), old)
            pairs[truth, new] += count
            if old != truth and new == truth:
                mended += count
            elif old == truth and new != truth:
                broken += count
        return _errors_picture(pairs, f"The rules mend {mended:,} tags and break {broken:,}.")

    ticks = [tick(name, place == 0, width=175) for place, name in enumerate(RULES)]
    return Explorer(draw, ticked=ticks)
