"""A labelled confusion matrix."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nlpeval.canvas import Canvas, text_width

LONGEST_LABEL = 18


class Placement(NamedTuple):
    """Where a matrix was drawn: the corner of its first cell, and how far its drawing reaches."""

    left: float
    top: float
    right: float
    bottom: float


def draw_confusion(
    canvas: Canvas,
    x: float,
    y: float,
    labels: Sequence[str],
    matrix: Sequence[Sequence[int]],
    *,
    cell: float = 44,
    axes: tuple[str, str] = ("the gold says", "the model says"),
    colour_of: Callable[[int, int], str] | None = None,
) -> Placement:
    """Draw the matrix and its labels from (x, y). `axes` names the rows, then the columns.

    Cells are shaded by their share of the row, unless `colour_of(row, column)` names a fill.
    """
    names = [n if len(n) <= LONGEST_LABEL else n[: LONGEST_LABEL - 1] + "…" for n in labels]
    longest = max(text_width(name, 13) for name in names)
    slanted = longest > cell
    left, top = x + longest + 30, y + 30 + (longest * 0.7 if slanted else 12)
    side = cell * len(names)
    canvas.text(x + 8, top + side / 2, axes[0], "muted", size=13, anchor="middle", rotate=-90)
    canvas.text(left + side / 2, y + 8, axes[1], "muted", size=13, anchor="middle")
    for row, (name, counts) in enumerate(zip(names, matrix, strict=True)):
        middle = cell * (row + 0.5)
        canvas.text(left - 6, top + middle, name, size=13, anchor="end")
        if slanted:
            canvas.text(left + middle - 4, top - 8, name, size=13, rotate=-45)
        else:
            canvas.text(left + middle, top - 11, name, size=13, anchor="middle")
        total = sum(counts)
        for column, count in enumerate(counts):
            box = (left + cell * column + 1, top + cell * row + 1, cell - 2, cell - 2)
            right = row == column
            fill = colour_of(row, column) if colour_of else "panel"
            canvas.rect(*box, fill, stroke="ink" if right else "", weight=1)
            if count and not colour_of:
                shade = 0.12 + 0.4 * count / total
                canvas.rect(*box, "blue" if right else "orange", opacity=shade)
            size = min(15, (cell - 6) / text_width(str(count), 1))
            centre = left + cell * (column + 0.5), top + middle
            canvas.text(
                *centre, count, "ink" if count else "muted", size=size, anchor="middle", bold=right
            )
    return Placement(left, top, left + side + (longest * 0.6 if slanted else 0), top + side)


def confusion_picture(labels: Sequence[str], matrix: Sequence[Sequence[int]]) -> Canvas:
    """A picture of a matrix whose rows are the gold labels."""
    mistakes = [
        (count, labels[row], labels[column])
        for row, counts in enumerate(matrix)
        for column, count in enumerate(counts)
        if row != column and count
    ]
    alt = f"Confusion matrix of {len(labels)} labels, with the gold in rows."
    if mistakes:
        alt += " Commonest mistake: {1} labelled as {2}, {0} times.".format(*max(mistakes))
    canvas = Canvas(0, 0, alt)
    placed = draw_confusion(canvas, 8, 8, labels, matrix, cell=44 if len(labels) < 9 else 32)
    canvas.width, canvas.height = round(placed.right + 24), round(placed.bottom + 14)
    return canvas
