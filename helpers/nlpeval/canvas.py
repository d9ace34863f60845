"""A small SVG canvas. Pictures redraw in a millisecond and follow JupyterLab's theme."""

from base64 import b64encode
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from html import escape
from typing import Any, Literal, NamedTuple

# name: (light theme, dark theme). Text in "ink" reads on "paper", "panel" and every "-soft" fill.
PALETTE = {
    "ink": ("#1c2128", "#eef1f5"),
    "muted": ("#57606a", "#aab3bf"),
    "line": ("#c4cbd4", "#4d5561"),
    "paper": ("#ffffff", "#15181d"),
    "panel": ("#f3f5f8", "#23272e"),
    "blue": ("#0b66b0", "#6cb6ff"),
    "blue-soft": ("#d7e9fa", "#173a5c"),
    "orange": ("#b24c00", "#ffa657"),
    "orange-soft": ("#ffe4cc", "#55300f"),
    "purple": ("#8440b5", "#d2a8ff"),
    "purple-soft": ("#eedff9", "#412a5c"),
    "green": ("#11744a", "#5fd39b"),
    "green-soft": ("#d5f1e2", "#14432e"),
    "grey": ("#57606a", "#aab3bf"),
    "grey-soft": ("#e7eaee", "#323841"),
}
THEME_CSS = "".join(
    selector + "{" + "".join(f"--{name}:{pair[side]};" for name, pair in PALETTE.items()) + "}"
    for side, selector in enumerate([".nlpeval", "[data-jp-theme-light=false] .nlpeval"])
)
SANS = "Arial, 'Liberation Sans', Helvetica, sans-serif"
MONO = "Menlo, Consolas, 'Liberation Mono', monospace"

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Shape(NamedTuple):
    tag: str
    attributes: dict[str, Any]
    text: str = ""


def text_width(text: str, size: float = 15) -> float:
    """Exact for `mono=True` text, and a safe upper estimate for ordinary words."""
    return 0.602 * size * len(text)


def rounded(value: float, places: int = 2) -> str:
    """The number as every picture writes it. Halves go up, as a person rounds: 5/8 is 0.63."""
    # Twelve digits drop the binary error that would put 0.905 just below its half.
    exact = Decimal(f"{value:.12g}")
    if not exact.is_finite():
        return str(value)
    return f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0:,}"


class Canvas:
    """A picture in pixels, y downwards. Colours are names from PALETTE, or "#rrggbb".

    `alt` says in a sentence what the picture shows, numbers included.
    """

    def __init__(self, width: float, height: float, alt: str = "") -> None:
        self.width, self.height, self.alt = width, height, alt
        self.shapes: list[Shape] = []

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str = "none",
        *,
        radius: float = 4,
        **style: Any,
    ) -> None:
        self._add(
            "rect", {"x": x, "y": y, "width": width, "height": height, "rx": radius}, fill, **style
        )

    def circle(self, x: float, y: float, radius: float, fill: str = "none", **style: Any) -> None:
        self._add("circle", {"cx": x, "cy": y, "r": radius}, fill, **style)

    def line(self, points: Iterable[Point], stroke: str = "line", **style: Any) -> None:
        self._add("polyline", {"points": list(points)}, "none", stroke, **style)

    def polygon(self, points: Iterable[Point], fill: str = "none", **style: Any) -> None:
        self._add("polygon", {"points": list(points)}, fill, **style)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        colour: str = "ink",
        *,
        size: float = 15,
        anchor: Anchor = "start",
        bold: bool = False,
        mono: bool = False,
        rotate: float = 0,
    ) -> None:
        """Write one line of text, centred vertically on y."""
        attributes = {"x": x, "y": y, "dy": ".35em", "font-size": size, "text-anchor": anchor}
        if bold:
            attributes["font-weight"] = "bold"
        if mono:
            attributes["font-family"] = MONO
        if rotate:
            attributes["transform"] = f"rotate({rotate:g} {x:.1f} {y:.1f})"
        self.shapes.append(Shape("text", attributes | {"fill": colour}, str(text)))

    def _add(
        self,
        tag: str,
        attributes: dict[str, Any],
        fill: str,
        stroke: str = "",
        weight: float = 1.5,
        dashed: bool = False,
        opacity: float = 1,
    ) -> None:
        attributes["fill"] = fill
        if stroke:
            attributes |= {"stroke": stroke, "stroke-width": weight}
        if dashed:
            attributes["stroke-dasharray"] = "5 4"
        if opacity != 1:
            attributes["opacity"] = opacity
        self.shapes.append(Shape(tag, attributes))

    def svg(self, themed: bool = False) -> str:
        """The picture in the light palette, or with colours that THEME_CSS switches."""

        def written(name: str, value: Any) -> str:
            if name in ("fill", "stroke") and value in PALETTE:
                return f"var(--{value})" if themed else PALETTE[value][0]
            if name == "points":
                return " ".join(f"{x:.1f},{y:.1f}" for x, y in value)
            return escape(value) if isinstance(value, str) else f"{round(value, 2) + 0:g}"

        paper = Shape("rect", {"width": "100%", "height": "100%", "rx": 6, "fill": "paper"})
        body = "".join(
            f"<{tag} "
            + " ".join(f'{name}="{written(name, value)}"' for name, value in attributes.items())
            + f">{escape(text)}</{tag}>"
            for tag, attributes, text in [paper, *self.shapes]
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="nlpeval" role="img" '
            f'aria-label="{escape(self.alt)}" viewBox="0 0 {self.width:g} {self.height:g}" '
            f'width="{self.width:g}" height="{self.height:g}" font-family="{SANS}" '
            f'stroke-linejoin="round" style="max-width:100%;height:auto">{body}</svg>'
        )

    def still_svg(self) -> str:
        """For an <img>, which no style sheet reaches. It turns dark when its page is dark."""
        light = self.svg()
        rules = "".join(
            f'[{part}="{day}"]{{{part}:{night}}}'
            for day, night in dict(PALETTE.values()).items()
            for part in ("fill", "stroke")
            if f'{part}="{day}"' in light
        )
        style = f"<style>@media (prefers-color-scheme:dark){{{rules}}}</style>"
        return f"{light.removesuffix('</svg>')}{style}</svg>"

    def _repr_html_(self) -> str:
        # An <img> survives the sanitising that untrusted notebooks and code hosts apply.
        picture = b64encode(self.still_svg().encode()).decode()
        return f'<img src="data:image/svg+xml;base64,{picture}" alt="{escape(self.alt)}">'

    def __repr__(self) -> str:
        return self.alt


class Axes:
    """A labelled plotting area on a canvas. Leave 50 pixels free to its left and below it."""

    def __init__(
        self,
        canvas: Canvas,
        box: tuple[float, float, float, float],
        x_label: str,
        y_label: str,
        x_ticks: Iterable[float] = (0, 0.25, 0.5, 0.75, 1),
        y_ticks: Iterable[float] = (0, 0.25, 0.5, 0.75, 1),
    ) -> None:
        """`box` is (left, top, width, height); the first and last ticks are the axis limits."""
        self.canvas, self.box = canvas, box
        self.x_ticks, self.y_ticks = list(x_ticks), list(y_ticks)
        left, top, width, height = box
        for tick in self.x_ticks:
            x, _ = self.at(tick, 0)
            canvas.line([(x, top), (x, top + height)], weight=0.6)
            canvas.text(x, top + height + 13, f"{tick:g}", "muted", size=13, anchor="middle")
        for tick in self.y_ticks:
            _, y = self.at(0, tick)
            canvas.line([(left, y), (left + width, y)], weight=0.6)
            canvas.text(left - 6, y, f"{tick:g}", "muted", size=13, anchor="end")
        canvas.text(left + width / 2, top + height + 33, x_label, size=14, anchor="middle")
        canvas.text(left - 44, top + height / 2, y_label, size=14, anchor="middle", rotate=-90)

    def at(self, x: float, y: float) -> Point:
        """The pixel position of a data point."""
        left, top, width, height = self.box
        across = (x - self.x_ticks[0]) / (self.x_ticks[-1] - self.x_ticks[0])
        up = (y - self.y_ticks[0]) / (self.y_ticks[-1] - self.y_ticks[0])
        return left + across * width, top + (1 - up) * height

    def plot(self, points: Iterable[Point], colour: str = "blue", dashed: bool = False) -> None:
        self.canvas.line([self.at(x, y) for x, y in points], colour, weight=2.5, dashed=dashed)

    def mark(self, x: float, y: float, colour: str = "ink") -> None:
        self.canvas.circle(*self.at(x, y), 6, colour, stroke="paper", weight=2)
