"""Keep the figures that a check provokes off the page, and show the one that a student asks for."""

import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from typing import Any

WIDEST, TALLEST = 800, 600  # pixels


@contextmanager
def nothing_shown() -> Iterator[None]:
    """Code inside starts without a figure, and all that it draws or displays is thrown away.

    Plain nbgrader copies a test's output into feedback, so a figure could reveal a hidden input.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    publisher = vars(shell.display_pub) if shell else {}
    publisher["publish"] = ignore = lambda *args, **kwargs: None
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        open_figures = sys.modules["matplotlib._pylab_helpers"].Gcf.figs
        show, were_open, vars(pyplot)["show"] = pyplot.show, dict(open_figures), ignore
        open_figures.clear()
    try:
        yield
    finally:
        publisher.pop("publish", None)
        if drawn_with := sys.modules.get("matplotlib.pyplot"):  # the code may have imported it
            drawn_with.close("all")
        if pyplot:
            vars(pyplot)["show"] = show
            open_figures.update(were_open)


def picture_of(drawing: Any, alt: str) -> dict[str, str]:
    """A display bundle of an Axes or a figure, small enough for any feedback page."""
    figure = drawing.figure
    width, height = figure.get_size_inches()
    png = BytesIO()
    dots = min(100, WIDEST / width, TALLEST / height)
    figure.savefig(png, format="png", dpi=dots, bbox_inches="tight", facecolor="white")
    encoded = b64encode(png.getvalue()).decode()
    # The grader keeps the PNG. JupyterLab prefers the HTML, which alone can carry alt text.
    html = f'<img src="data:image/png;base64,{encoded}" alt="{escape(alt)}">'
    return {"image/png": encoded, "text/html": html, "text/plain": alt}
