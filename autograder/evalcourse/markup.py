"""Markdown to HTML that needs no script: maths becomes MathML, which browsers draw themselves."""

from collections.abc import Mapping
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = (
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover "
    "munderover mtable mtr mtd mstyle mpadded mphantom menclose"
)
MATHML_ATTRIBUTES = "display displaystyle mathvariant stretchy fence form width accent columnalign"
_ONLY_MATHML = {
    "tags": set(MATHML.split()),
    "attributes": {"*": set(MATHML_ATTRIBUTES.split())},
}


def mathml(latex: str, display: bool = False) -> str:
    try:
        markup = convert(latex, display="block" if display else "inline")
    except Exception:  # the converter's errors share no base class, and students make typos
        return f"<code>{escape(latex)}</code>"
    # \text{...} and \href{...} pass through the converter unescaped.
    return nh3.clean(markup, **_ONLY_MATHML)  # type: ignore[arg-type]


def _maths(latex: str, options: Mapping[str, Any]) -> str:
    return mathml(latex, options["display_mode"])


def _parser(trusted: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": trusted}).enable("table")
    parser.use(dollarmath_plugin, renderer=_maths, allow_labels=False, allow_space=False)
    # An image would make the page fetch from whatever host a student names.
    return parser if trusted else parser.disable("image")


_PARSERS = {trusted: _parser(trusted) for trusted in (False, True)}


def to_html(markdown: str, trusted: bool = False) -> str:
    """Only the course's own text is `trusted`; in anyone else's, HTML stays text."""
    return str(_PARSERS[trusted].render(markdown))
