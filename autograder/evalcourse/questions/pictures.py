"""Small pictures for questions. They use black on white only, so they survive a photocopier."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from evalcourse.questions.variant import Picture

Point = tuple[float, float]
# The last named font is the one that a PDF has on a machine with no fonts.
_FONTS = "Arial, Helvetica, Liberation Sans, DejaVu Sans, Libertinus Serif, sans-serif"
_GRID = 'stroke="#bbb" stroke-width="0.7"'
_INK = 'stroke="#000" stroke-width="1.6"'
_DASHES = ("none", "7 4", "2 3")


def _picture(width: int, height: int, parts: Iterable[str], alt: str) -> Picture:
    size = f'width="{width}" height="{height}"'
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'font-family="{_FONTS}" font-size="13"><rect {size} fill="#fff"/>{"".join(parts)}</svg>',
        alt,
    )


def _text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def _line(points: Iterable[Point], style: str = _INK) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{corners}" fill="none" {style}/>'


def _circle(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" {_INK}/>'


def boxed_dots(items: Sequence[tuple[bool, bool]]) -> Picture:
    """Rows of eight dots. Each item says whether its dot is black, and whether it has a box."""
    parts, words = [], []
    for place, (black, boxed) in enumerate(items):
        x, y = 24 + 42 * (place % 8), 24 + 42 * (place // 8)
        parts.append(_circle(x, y, 9, "#000" if black else "#fff"))
        if boxed:
            parts.append(
                f'<rect x="{x - 16}" y="{y - 16}" width="32" height="32" fill="none" {_INK}/>'
            )
        words.append(("black" if black else "white") + (" in a box" if boxed else ""))
    height = 48 + 42 * ((len(items) - 1) // 8)
    return _picture(342, height, parts, f"{len(items)} dots: {', '.join(words)}.")


def plot(
    x_label: str,
    y_label: str,
    *,
    curves: Mapping[str, Sequence[Point]] | None = None,
    dots: Mapping[str, Point] | None = None,
    diagonal: bool = False,
) -> Picture:
    """Up to three named curves and any named dots, on axes from 0 to 1 with a line every 0.1."""

    def at(x: float, y: float) -> Point:
        return 50 + 220 * x, 220 - 200 * y

    parts = [_text(160, 256, x_label), _text(-120, 14, y_label, style='transform="rotate(-90)"')]
    for tenth in range(11):
        step = tenth / 10
        parts += [
            _line([at(step, 0), at(step, 1)], _GRID),
            _line([at(0, step), at(1, step)], _GRID),
        ]
        if tenth % 2 == 0:
            parts.append(_text(at(step, 0)[0], 237, f"{step:g}"))
            parts.append(_text(43, at(0, step)[1] + 4, f"{step:g}", "end"))
    alt = f"A plot of {y_label} (up) against {x_label} (across), each from 0 to 1."
    if diagonal:
        parts.append(_line([at(0, 0), at(1, 1)], 'stroke="#666" stroke-width="1"'))
        alt += " A thin line marks the diagonal."
    for place, (name, points) in enumerate((curves or {}).items()):
        style, y = f'{_INK} stroke-dasharray="{_DASHES[place]}"', 30 + 20 * place
        parts.append(_line([at(*point) for point in points], style))
        parts += [_circle(*at(*point), 2, "#000") for point in points]
        parts += [_line([(282, y), (310, y)], style), _text(315, y + 4, name, "start")]
        alt += f" {name} goes through {', '.join(f'({x:g}, {y:g})' for x, y in points)}."
    for name, point in (dots or {}).items():
        across, up = at(*point)
        parts += [_circle(across, up, 3.5, "#000"), _text(across + 6, up - 6, name, "start")]
        alt += f" {name} is at ({point[0]:g}, {point[1]:g})."
    return _picture(380 if curves else 324, 264, parts, alt)


def _scale(ticks: Sequence[float], label: str, rows: int) -> list[str]:
    bottom, parts = 8 + 28 * rows, []
    for tick in ticks:
        x = _along(ticks, tick)
        parts.append(_line([(x, 4), (x, bottom)], _GRID if tick else 'stroke="#000"'))
        parts.append(_text(x, bottom + 15, f"{tick:g}".replace("-", "−")))
    return [*parts, _text(230, bottom + 34, label)]


def _along(ticks: Sequence[float], value: float) -> float:
    return 90 + 280 * (value - ticks[0]) / (ticks[-1] - ticks[0])


def intervals(
    label: str, ticks: Sequence[float], rows: Mapping[str, tuple[float, float, float]]
) -> Picture:
    """A row for each name, with its low end, its estimate and its high end."""
    parts, alt = _scale(ticks, label, len(rows)), f"Intervals of {label}."
    for place, (name, (low, middle, high)) in enumerate(rows.items()):
        y, left, right = 20 + 28 * place, _along(ticks, low), _along(ticks, high)
        parts += [_line([(x, y - 5), (x, y + 5)]) for x in (left, right)]
        parts += [_line([(left, y), (right, y)]), _circle(_along(ticks, middle), y, 3.5, "#000")]
        parts.append(_text(80, y + 4, name, "end"))
        alt += f" {name}: {middle:g}, from {low:g} to {high:g}."
    return _picture(392, 50 + 28 * len(rows), parts, alt)


def bars(label: str, ticks: Sequence[float], rows: Mapping[str, float]) -> Picture:
    """A bar for each name, which starts at the first tick."""
    parts = _scale(ticks, label, len(rows))
    alt = f"Bars of {label}, on an axis from {ticks[0]:g} to {ticks[-1]:g}."
    for place, (name, value) in enumerate(rows.items()):
        y = 20 + 28 * place
        parts.append(_line([(90, y), (_along(ticks, value), y)], 'stroke="#444" stroke-width="16"'))
        parts.append(_text(80, y + 4, name, "end"))
        alt += f" {name}: {value:g}."
    return _picture(392, 50 + 28 * len(rows), parts, alt)
