"""The Markdown that questions are written in, which is small enough for paper, page and LMS.

It has paragraphs, **bold**, *italics*, `code`, fenced code, flat `-` lists and pipe tables.
A formula is ordinary text, such as (1 + β²) × P × R / (β² × P + R).
"""

import re
from collections.abc import Iterable
from functools import cache
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from evalcourse.questions.variant import rounded

_BLOCKS = {"root", "paragraph", "fence", "bullet_list", "list_item", "inline"}
_TABLES = {"table", "thead", "tbody", "tr", "th", "td"}
_SPANS = {"text", "strong", "em", "code_inline"}
_FENCED = re.compile(r"^ *(```\w*\n.*?\n)( *)```$", re.M | re.S)


def table(header: Iterable[object], *rows: Iterable[object]) -> str:
    head, *body = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def code(source: str) -> str:
    return f"```\n{dedent(source).strip()}\n```"


def shown(value: float, places: int = 2) -> str:
    """A number for a question's text, with a half rounded up and a real minus sign."""
    return rounded(value, places).replace("-", "−")


def _unwrapped(prose: str) -> str:
    lines = [""]
    for line in map(str.strip, prose.splitlines()):
        if line and lines[-1] and not line.startswith(("|", "- ")):
            lines[-1] += " " + line
        elif line or lines[-1]:
            lines.append(line)
    return "\n".join(lines).strip()


def tidy(text: str) -> str:
    """Takes out the indentation and line breaks that the text had as a Python string."""
    if "\n" not in text:
        return text.strip()
    prose, *rest = _FENCED.split(text) if "```" in text else [text]
    blocks = [_unwrapped(prose)]
    for fenced, indent, prose in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        blocks += [fenced.replace("\n" + indent, "\n") + "```", _unwrapped(prose)]
    return "\n\n".join(filter(None, blocks))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_parser().parse(text))


def html(text: str) -> str:
    """Any HTML in the text is escaped."""
    return str(_parser().render(text))


def inline_html(text: str) -> str:
    """For a choice, a reason, a mistake's message or a criterion, each of which is one line."""
    return str(_parser().renderInline(text))


def unsupported(text: str) -> set[str]:
    """The Markdown in this text that some format could not show, such as `heading` or `link`."""
    return {node.type for node in tree(text).walk()} - _BLOCKS - _TABLES - _SPANS
