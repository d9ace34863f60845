"""Rows of gold and predicted labels, sorted into the four outcomes."""

import random
from collections import Counter
from collections.abc import Sequence

import ipywidgets as widgets

from nlpeval.canvas import Canvas
from nlpeval.explorer import LABEL_FITS, Explorer, choice, slider
from nlpeval.pictures.outcomes import COLOUR, OUTCOME, WIDTH, draw_items, draw_scoreboard

# The two-tag example that units 01 to 04 share: V is VERB and N is anything else.
TAGGER_WORDS = [
    "Time",
    "usually",
    "heals",
    "a",
    "broken",
    "heart",
    "Cats",
    "like",
    "a",
    "long",
    "sleep",
]
TAGGER_GOLD = list("NNVNNNNVNNN")
TAGGER_MODEL = list("VNNNNVNVNNV")


def _outcomes(gold: Sequence[str], predicted: Sequence[str], target: str) -> list[str]:
    return [OUTCOME[g == target, p == target] for g, p in zip(gold, predicted, strict=True)]


def labels_picture(
    items: Sequence[str],
    gold: Sequence[str],
    predicted: Sequence[str],
    target: str,
    metrics: Sequence[str] = (),
    counted: int | None = None,
    sentence_ends: Sequence[int] = (),
) -> Canvas:
    """Up to a dozen items over their table. With `counted`, only that many are sorted so far."""
    outcomes = _outcomes(gold, predicted, target)[:counted]
    others = {*gold, *predicted} - {target}
    rest = others.pop() if len(others) == 1 else "other"
    alt = f"Gold {' '.join(gold)}; model {' '.join(predicted)}; target {target}."
    canvas = Canvas(WIDTH, 306, alt)
    draw_items(canvas, 8, list(zip(items, gold, predicted, strict=True)), outcomes, sentence_ends)
    draw_scoreboard(canvas, 134, Counter(outcomes), [target, rest], metrics)
    return canvas


def tagger_explorer(metrics: Sequence[str] = (), target: str = "N") -> Explorer:
    """The two-tag example: choose the target class, and flip the model's tag for one word."""
    ends = [TAGGER_WORDS.index("heart")]

    def draw(target: str, flipped: int) -> Canvas:
        other = {"N": "V", "V": "N"}
        tags = [other[tag] if place == flipped else tag for place, tag in enumerate(TAGGER_MODEL)]
        return labels_picture(TAGGER_WORDS, TAGGER_GOLD, tags, target, metrics, sentence_ends=ends)

    words = {f"{place + 1} {word}": place for place, word in enumerate(TAGGER_WORDS)}
    return Explorer(
        draw,
        target=choice("Target class", "NV", target),
        flipped=choice("Flip the model's tag for", {"no word": -1} | words),
    )


def counting_explorer(gold: Sequence[str], predicted: Sequence[str], target: str) -> Explorer:
    """Fill in the table one item at a time."""
    items = [f"item {number}" for number in range(1, len(gold) + 1)]
    return Explorer(
        lambda counted: labels_picture(items, gold, predicted, target, counted=counted),
        counted=slider("Items counted", 2, 0, len(gold)),
    )


def _practice_picture(seed: int, answers: list[str]) -> Canvas:
    rng = random.Random(seed)
    classes = rng.choice([["spam", "ham"], ["cat", "dog"], ["N", "V"], ["yes", "no"]])
    gold, predicted = rng.choices(classes, k=8), rng.choices(classes, k=8)
    target = rng.choice(classes)
    outcomes = _outcomes(gold, predicted, target)
    marks = [
        "?" if not answer.strip() else "✓" if answer.strip() == str(outcomes.count(name)) else "✗"
        for name, answer in zip(COLOUR, answers, strict=True)
    ]
    verdict = ", ".join(f"{name} {mark}" for name, mark in zip(COLOUR, marks, strict=True))
    question = f"The target class is {target}."
    canvas = Canvas(
        WIDTH, 196, f"Gold {' '.join(gold)}; model {' '.join(predicted)}. {question} {verdict}"
    )
    canvas.text(84, 18, question, bold=True)
    items = [(str(n), *pair) for n, pair in enumerate(zip(gold, predicted, strict=True), 1)]
    draw_items(canvas, 38, items, [] if "?" in marks else outcomes)
    canvas.text(84, 174, "All four are right." if set(marks) == {"✓"} else verdict, size=17)
    return canvas


def practice_explorer() -> Explorer:
    """Endless practice: type the four counts of a random table, and each is marked at once."""
    boxes = [
        widgets.Text(description=name, style=LABEL_FITS, layout={"width": "100px"})
        for name in COLOUR
    ]
    seed = widgets.IntText(1, description="Table", style=LABEL_FITS, layout={"width": "140px"})
    button = widgets.Button(description="New table")

    def deal(_button: widgets.Button) -> None:
        for box in boxes:
            box.value = ""
        seed.value = random.randrange(2, 100_000)

    button.on_click(deal)
    explorer = Explorer(_practice_picture, seed=seed, answers=boxes)
    explorer.children[0].children += (button,)
    return explorer
