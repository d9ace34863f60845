"""F1 as a surface over precision and recall, and F-beta as a dial between them."""

from collections import Counter
from statistics import harmonic_mean, mean

from nlpeval.canvas import Axes, Canvas, Point, rounded
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.detectors import CLASSES, detector, draw_inbox
from nlpeval.pictures.outcomes import WIDTH, describe, draw_meters, draw_table, meters_of

BOTH = ["precision", "recall"]
LEVELS = [0.2, 0.4, 0.6, 0.8]
SIDE = 166
CONTENDERS = {"Careful": detector(6, 0), "Balanced": detector(8, 2), "Eager": detector(10, 8)}
# colour, dashed, and where on its curve the name goes
LINES = {
    "Careful": ("orange", False, (2.1, 0.58)),
    "Balanced": ("blue", False, (2.1, 0.77)),
    "Eager": ("purple", True, (2.1, 0.96)),
}


def _position(counts: Counter[str]) -> list[float]:
    return [top / bottom if bottom else 0.0 for _, top, bottom in meters_of(counts, BOTH)]


def mean_contour(level: float) -> list[Point]:
    """The line along which the arithmetic mean is `level`, from its top left end."""
    low, high = max(0, 2 * level - 1), min(1, 2 * level)
    return [(low, high), (high, low)]


def f1_contour(level: float) -> list[Point]:
    """The curve along which F1 is `level`: there, 1/P + 1/R is constant."""
    total = 2 / level
    recalls = [level ** (step / 10) for step in range(11)]
    upper = [(1 / (total - 1 / recall), recall) for recall in recalls]
    return upper + [(y, x) for x, y in reversed(upper[:-1])]


def _draw_map(
    canvas: Canvas, left: float, contours: list[list[Point]], position: list[float]
) -> None:
    """A surface seen from above: each contour adds a layer of shade."""

    def at(precision: float, recall: float) -> Point:
        return left + SIDE * precision, 152 + SIDE * (1 - recall)

    canvas.rect(*at(0, 1), SIDE, SIDE, "panel", stroke="line", radius=0)
    for contour in contours:
        corners = [(1, contour[-1][1]), (1, 1), (contour[0][0], 1)]
        canvas.polygon([at(*point) for point in [*contour, *corners]], "green", opacity=0.13)
        canvas.line([at(*point) for point in contour], "green", weight=1.2)
    for level in LEVELS:
        canvas.text(*at(level + 0.07, level + 0.06), level, size=13, anchor="middle")
    for tick in (0, 0.5, 1):
        canvas.text(at(tick, 0)[0], 333, tick, "muted", size=13, anchor="middle")
        canvas.text(left - 8, at(0, tick)[1], tick, "muted", size=13, anchor="end")
    canvas.text(left + SIDE / 2, 352, "precision", size=14, anchor="middle")
    precision, recall = position
    guides = [at(precision, 0), at(precision, recall), at(0, recall)]
    canvas.line(guides, "ink", weight=1, dashed=True)
    canvas.circle(*at(precision, recall), 7, "ink", stroke="paper", weight=2)


def _surface_picture(hits: int, false_alarms: int) -> Canvas:
    counts = detector(hits, false_alarms)
    position = _position(counts)
    shares = meters_of(counts, BOTH)
    means = [("arithmetic mean", mean(position), 1.0), ("F1", harmonic_mean(position), 1.0)]
    alt = "100 messages, and the detector's point on maps of the arithmetic mean and of F1."
    canvas = Canvas(WIDTH, 368, f"{alt} {describe(counts, shares + means)}")
    draw_inbox(canvas, counts)
    draw_table(canvas, 0, 104, counts, CLASSES)
    draw_meters(canvas, 16, 282, shares, 292)
    canvas.text(326, 152 + SIDE / 2, "recall", size=14, anchor="middle", rotate=-90)
    for left, contour, meter in [(362, mean_contour, means[0]), (564, f1_contour, means[1])]:
        draw_meters(canvas, left, 108, [meter], SIDE)
        _draw_map(canvas, left, [contour(level) for level in LEVELS], position)
    return canvas


def surface_explorer() -> Explorer:
    """Change what a detector flags, and follow its point over both surfaces."""
    return Explorer(
        _surface_picture,
        hits=slider("Threats caught", 2, 0, 10),
        false_alarms=slider("False alarms", 0, 0, 90),
    )


def _weighted(name: str, beta: float) -> float:
    return harmonic_mean(_position(CONTENDERS[name]), weights=[1, beta**2])


def beta_explorer() -> Explorer:
    """Choose beta, and see which of three detectors wins."""
    betas = [step / 10 for step in range(31)]
    curves = {name: [(beta, _weighted(name, beta)) for beta in betas] for name in CONTENDERS}

    def draw(beta: float) -> Canvas:
        scores = {name: _weighted(name, beta) for name in CONTENDERS}
        winner = max(scores, key=scores.__getitem__)
        counts = CONTENDERS[winner]
        listed = ", ".join(f"{name} {rounded(score)}" for name, score in scores.items())
        alt = f"F-beta at beta {beta:g}: {listed}. {winner} wins, with {describe(counts)}"
        canvas = Canvas(WIDTH, 380, alt)
        draw_inbox(canvas, counts)
        canvas.text(16, 112, f"The winner at β = {beta:g} is {winner}", size=17, bold=True)
        draw_table(canvas, 0, 130, counts, CLASSES)
        draw_meters(canvas, 16, 300, meters_of(counts, BOTH), 292)
        x_label = "β: precision alone at 0, then ever more recall"
        heights = [0.5, 0.6, 0.7, 0.8, 0.9, 1]
        axes = Axes(canvas, (384, 116, 336, 214), x_label, "F-beta", range(4), heights)
        canvas.line([axes.at(beta, 0.5), axes.at(beta, 1)], "ink")
        for name, (colour, dashed, label) in LINES.items():
            axes.plot(curves[name], colour, dashed)
            axes.mark(beta, scores[name], colour)
            canvas.text(
                *axes.at(*label), f"{name} {rounded(scores[name])}", colour, size=14, bold=True
            )
        return canvas

    return Explorer(draw, beta=choice("β", [0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3], 1))
