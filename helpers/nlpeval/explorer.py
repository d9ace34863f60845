"""Controls above a picture that redraws when they move."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from nlpeval.canvas import THEME_CSS, Canvas

LABEL_FITS = {"description_width": "initial"}
APART = {"width": "max-content", "margin": "2px 18px 2px 2px"}
OFF_SCREEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Tab scrolls to a control, and this brings its picture along.
FOCUS_CSS = ".nlpeval-explorer * { scroll-margin-bottom: min(480px, 60vh) }"
# Once its kernel has gone, JupyterLab shows an error in a widget's place. So a hidden copy of the
# picture follows each explorer, and these rules show whichever of the two has something to show.
SPARE_CSS = """
.jp-OutputArea-child:has(+ * .nlpeval-spare):not(:has(.nlpeval-explorer, img)),
.jp-OutputArea-child:has(.nlpeval-explorer, img) + :has(.nlpeval-spare) { display: none }
.jp-OutputArea-child .nlpeval-spare { display: block !important }
"""


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    look = {"description": label, "style": LABEL_FITS, "layout": {"width": "350px"}}
    return kind(value, min=low, max=high, step=step, **look)


def choice(
    label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None
) -> widgets.Dropdown:
    """A drop-down list of values, or of {text shown: value}. It starts on the first by default."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    menu = widgets.Dropdown(options=listed, description=label, style=LABEL_FITS, layout=APART)
    if value is not None:
        menu.value = value
    return menu


def tick(label: str, value: bool = False, width: int | None = None) -> widgets.Checkbox:
    """A checkbox; with `width`, a row of them lines up with the items drawn below."""
    layout = {"width": f"{width}px", "margin": "0"} if width else APART
    return widgets.Checkbox(value, description=label, indent=False, layout=layout)


class Explorer(widgets.VBox):
    """Shows `draw(**values)`. A control is one widget, or a list that gives a list of values."""

    def __init__(self, draw: Callable[..., Canvas], **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        self.view = widgets.HTML()
        rows = [control for control in controls.values() if isinstance(control, list)]
        singles = [control for control in controls.values() if not isinstance(control, list)]
        rows = [row for row in [singles, *rows] if row]
        for row in rows:
            for control in row:
                control.observe(self.redraw, "value")
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        super().__init__([*boxes, self.view])
        self.add_class("nlpeval-explorer")
        self.redraw()

    def values(self) -> dict[str, Any]:
        return {
            name: [each.value for each in control] if isinstance(control, list) else control.value
            for name, control in self.controls.items()
        }

    def redraw(self, _change: object = None) -> None:
        self.picture = self.draw(**self.values())
        self.view.value = (
            f"<style>{THEME_CSS}{FOCUS_CSS}</style>{self.picture.svg(themed=True)}"
            f'<div role="status" style="{OFF_SCREEN}">{escape(self.picture.alt)}</div>'
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # Written out because ipywidgets 7, which Colab has, offers no method that returns it.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        still = {"text/html": self.picture._repr_html_(), "text/plain": self.picture.alt}
        return {WIDGET_VIEW: view, **still}

    def _ipython_display_(self, **kwargs: Any) -> None:
        display(self._repr_mimebundle_(), raw=True)
        spare = (
            f'<div class="nlpeval-spare" hidden><style>{SPARE_CSS}</style>'
            f"{self.picture._repr_html_()}<p>Run the lesson to get the controls back.</p></div>"
        )
        display({"text/html": spare}, metadata={"spare": True}, raw=True)
