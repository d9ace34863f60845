"""Alt text for a matplotlib figure, which Jupyter alone would call "<Figure size 640x480>"."""

import warnings
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from typing import Any

# Text stays text, and the ids inside the file are the same on every run.
_REPEATABLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "nlpeval"}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# On a dark page, light and dark swap and the hues stay.
_DARK = (
    b"<style>@media (prefers-color-scheme:dark){svg{filter:invert(.92) hue-rotate(180deg)}}</style>"
)


@dataclass(frozen=True, repr=False)
class Plot:
    svg: bytes
    alt: str
    figure: Any = field(default=None, compare=False)  # which a check reads

    def _repr_html_(self) -> str:
        # An <img> survives the sanitising that untrusted notebooks and code hosts apply.
        picture = b64encode(self.svg).decode()
        return f'<img src="data:image/svg+xml;base64,{picture}" alt="{escape(self.alt)}">'

    def __repr__(self) -> str:
        return self.alt


def with_alt_text(figure: Any, alt: str) -> Plot:
    """The figure as a cell's result. `alt` says what it shows, for those who cannot see it."""
    import matplotlib.pyplot as plt

    svg = BytesIO()
    with plt.rc_context(_REPEATABLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        figure.savefig(svg, format="svg", metadata=_NO_METADATA, bbox_inches="tight")
    plt.close(figure)  # or Jupyter would show it a second time
    return Plot(svg.getvalue().replace(b"</svg>", _DARK + b"</svg>"), alt, figure)
