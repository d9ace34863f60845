"""Markdown to HTML that needs no script: maths becomes MathML, which browsers draw themselves."""

import re
from collections.abc import Mapping
from html import escape, unescape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = (
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover "
    "munderover mtable mtr mtd mstyle mpadded mphantom menclose"
)
MATHML_ATTRIBUTES = (
    "display displaystyle mathvariant stretchy fence form width accent columnalign "
    "linethickness lspace rspace"
)
# For every page with maths. Browsers pick a maths font badly, and a machine with none has no
# glyphs for the mathematical italics either, so ordinary letters are slanted instead.
MATHS_CSS = """
math { font-family: "Course Maths", "STIX Two Math", "Cambria Math", "Latin Modern Math",
  "DejaVu Math TeX Gyre", math, "Times New Roman", serif; }
mi:not([mathvariant]) { text-transform: none; font-style: italic; }
mtd[columnalign=left] { text-align: left; text-align: -webkit-left; }
mtd[columnalign=right] { text-align: right; text-align: -webkit-right; }
"""
# The converter writes full MathML; Chromium draws only MathML Core, and spaces these wrongly.
_FOR_CHROMIUM = [
    (r"<m[io]>([a-z]{2,})</m[io]>", r'<mo lspace="0.1em" rspace="0.15em">\1</mo>'),  # \log
    (r"<mrow><m[io]>&#x0002C;</m[io]></mrow>", "<mtext>,</mtext>"),  # 1{,}000
    (r"<mo[^>]*>&#x0005E;</mo></mover>", "<mo>&#x2C6;</mo></mover>"),  # \hat
    (r"<mtext>(.*?)</mtext>", r'<mi mathvariant="normal">\1</mi>'),  # or + loses its spaces
    (r"<mover>", '<mover accent="true">'),
]
_ONLY_MATHML = {
    "tags": set(MATHML.split()),
    "attributes": {"*": set(MATHML_ATTRIBUTES.split())},
}


def mathml(latex: str, display: bool = False) -> str:
    try:
        known = latex.replace("{aligned}", "{align*}")
        markup = convert(known, display="block" if display else "inline")
    except Exception:  # the converter's errors share no base class, and students make typos
        return f"<code>{escape(latex)}</code>"
    for pattern, replacement in _FOR_CHROMIUM:
        markup = re.sub(pattern, replacement, markup)
    # \text{...} and \href{...} pass through the converter unescaped.
    return nh3.clean(markup, **_ONLY_MATHML)  # type: ignore[arg-type]


def _maths(latex: str, options: Mapping[str, Any]) -> str:
    return mathml(latex, options["display_mode"])


def maths_in_html(html: str) -> str:
    """Jupyter draws $maths$ inside an HTML block too, though Markdown leaves such blocks alone."""
    return re.sub(r"\$(?!\s)([^$<\n]+)(?<!\s)\$", lambda found: mathml(unescape(found[1])), html)


def _parser(trusted: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": trusted}).enable("table")
    parser.use(dollarmath_plugin, renderer=_maths, allow_labels=False, allow_space=False)
    parser.add_render_rule("html_block", lambda _, tokens, i, *__: maths_in_html(tokens[i].content))
    # An image would make the page fetch from whatever host a student names.
    return parser if trusted else parser.disable("image")


_PARSERS = {trusted: _parser(trusted) for trusted in (False, True)}


def to_html(markdown: str, trusted: bool = False) -> str:
    """Only the course's own text is `trusted`; in anyone else's, HTML stays text."""
    return str(_PARSERS[trusted].render(markdown))
