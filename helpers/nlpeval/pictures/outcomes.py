"""The parts that most pictures share: outcome badges, the 2x2 table and metric bars."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from nlpeval.canvas import Canvas, rounded, text_width

WIDTH = 740
SENTENCE_GAP = 14
# (the gold says target, the model says target)
OUTCOME = {(True, True): "TP", (True, False): "FN", (False, True): "FP", (False, False): "TN"}
COLOUR = {"TP": "blue", "FP": "orange", "FN": "purple", "TN": "grey"}

# A bar's label and its fraction, kept in two parts so that the picture can show the working.
Meter = tuple[str, float, float]
FRACTIONS: dict[str, Callable[[Counter[str]], tuple[int, int]]] = {
    "accuracy": lambda n: (n["TP"] + n["TN"], n.total()),
    "precision": lambda n: (n["TP"], n["TP"] + n["FP"]),
    "recall": lambda n: (n["TP"], n["TP"] + n["FN"]),
    "F1": lambda n: (2 * n["TP"], 2 * n["TP"] + n["FP"] + n["FN"]),
}


def meters_of(counts: Counter[str], metrics: Iterable[str]) -> list[Meter]:
    return [(metric, *FRACTIONS[metric](counts)) for metric in metrics]


def reading(top: float, bottom: float) -> str:
    """Such as "3/4 = 0.75". A score that is no ratio of counts is given over 1.0 (a float)."""
    if isinstance(bottom, float) and bottom == 1:
        return rounded(top)
    return f"{top:g}/{bottom:g} = {rounded(top / bottom)}" if bottom else "0/0, undefined"


def readings(meters: Iterable[Meter]) -> str:
    """The bars in words, for alt text."""
    return "; ".join(f"{name} {reading(*parts)}" for name, *parts in meters)


def describe(counts: Counter[str], meters: Iterable[Meter] = ()) -> str:
    """The table and the bars in words, for alt text."""
    table = ", ".join(f"{name} {counts[name]}" for name in COLOUR)
    return "; ".join(filter(None, [table, readings(meters)])) + "."


def draw_badge(canvas: Canvas, x: float, y: float, outcome: str) -> None:
    """A 36 by 22 tag centred on (x, y). Errors are dashed as well as coloured."""
    colour = COLOUR[outcome]
    canvas.rect(x - 18, y - 11, 36, 22, f"{colour}-soft", stroke=colour, dashed=outcome[0] == "F")
    canvas.text(x, y, outcome, size=13, anchor="middle", bold=True)


def draw_table(
    canvas: Canvas,
    x: float,
    y: float,
    counts: Counter[str],
    classes: Sequence[str],
    highlight: Collection[str] = (),
) -> None:
    """A 310 by 160 table with the gold in rows. `classes` names the target, then the rest."""
    rows, columns = ("the gold says", classes), ("the model says", classes)
    draw_labelled_table(canvas, x, y, counts, rows, columns, highlight)


def draw_labelled_table(
    canvas: Canvas,
    x: float,
    y: float,
    counts: Counter[str],
    rows: tuple[str, Sequence[str]],
    columns: tuple[str, Sequence[str]],
    highlight: Collection[str] = (),
) -> None:
    """The same table, where each side has its own title and its own two names."""
    canvas.text(x + 205, y + 8, columns[0], "muted", size=13, anchor="middle")
    canvas.text(x + 8, y + 102, rows[0], "muted", size=13, anchor="middle", rotate=-90)
    for place, (row, column) in enumerate(zip(rows[1], columns[1], strict=True)):
        canvas.text(x + 151 + 106 * place, y + 29, column, size=14, anchor="middle", bold=True)
        canvas.text(x + 92, y + 72 + 60 * place, row, size=14, anchor="end", bold=True)
    for (in_gold, selected), outcome in OUTCOME.items():
        left = x + 100 if selected else x + 206
        top = y + 44 if in_gold else y + 104
        colour, weight = COLOUR[outcome], 4 if outcome in highlight else 1.2
        dashed = outcome[0] == "F" and outcome not in highlight
        canvas.rect(
            left, top, 102, 56, f"{colour}-soft", stroke=colour, weight=weight, dashed=dashed
        )
        canvas.text(left + 8, top + 14, outcome, size=13, bold=True)
        canvas.text(left + 56, top + 33, counts[outcome], size=24, anchor="middle", bold=True)


def draw_meters(
    canvas: Canvas,
    x: float,
    y: float,
    meters: Iterable[Meter],
    width: float = 340,
    *,
    lower_is_better: bool = False,
) -> None:
    """Bars from 0 to 1, each 40 high with its label and reading."""
    fill, remark = ("orange", " (lower is better)") if lower_is_better else ("green", "")
    for row, (name, top, bottom) in enumerate(meters):
        line = y + 40 * row
        canvas.text(x, line + 8, name + remark, bold=True)
        canvas.text(x + width, line + 8, reading(top, bottom), anchor="end")
        canvas.rect(x, line + 20, width, 10, "grey-soft", radius=5)
        if bottom and top > 0:
            canvas.rect(x, line + 20, width * min(top / bottom, 1), 10, fill, radius=5)


def draw_scoreboard(
    canvas: Canvas, y: float, counts: Counter[str], classes: Sequence[str], metrics: Sequence[str]
) -> None:
    """The table beside its metrics, 170 high, and both added to the alt text."""
    meters = meters_of(counts, metrics)
    draw_table(canvas, 16 if meters else 190, y, counts, classes)
    draw_meters(canvas, 376, y + 104 - 20 * len(meters), meters)
    canvas.alt = f"{canvas.alt} {describe(counts, meters)}".strip()


def draw_items(
    canvas: Canvas,
    y: float,
    items: Sequence[tuple[str, str, str]],
    outcomes: Sequence[str],
    sentence_ends: Collection[int] = (),
) -> None:
    """One 112-high column per (item, gold, model), with a badge under each known outcome.

    A gap follows each place in `sentence_ends`.
    """
    for row, name in enumerate(["gold", "model", "outcome"]):
        canvas.text(72, y + 42 + 27 * row, name, "muted", size=13, anchor="end")
    needed = [max(44, *(text_width(text, 14) + 6 for text in item)) for item in items]
    spare = (canvas.width - 92 - sum(needed) - SENTENCE_GAP * len(sentence_ends)) / len(items)
    left = 82.0
    for place, (item, width) in enumerate(zip(items, needed, strict=True)):
        width += spare
        outcome = outcomes[place] if place < len(outcomes) else ""
        fill = f"{COLOUR[outcome]}-soft" if outcome else "panel"
        canvas.rect(left + 1.5, y, width - 3, 112, fill)
        for row, text in enumerate(item):
            canvas.text(
                left + width / 2, y + 15 + 27 * row, text, size=14, anchor="middle", bold=row == 0
            )
        if outcome:
            draw_badge(canvas, left + width / 2, y + 95, outcome)
        left += width
        if place in sentence_ends:
            left += SENTENCE_GAP
