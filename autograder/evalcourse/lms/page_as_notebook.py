"""A feedback page as a notebook that shows it, for an LMS that gives it a notebook's name.

Jupyter strips style sheets, SVG and MathML from a notebook that it did not run, so each of them is
turned into something that it keeps.
"""

import json
import re
from base64 import b64encode

from bs4 import BeautifulSoup, Tag

_SVG = re.compile(r"<svg\b.*?</svg>", re.DOTALL)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_BOX = "background-color: rgba(128, 128, 128, 0.1); padding: 0.6em; margin: 0.6em 0"


def _as_image(svg: re.Match[str]) -> str:
    markup, label = svg[0], re.search(r'aria-label="([^"]*)"', svg[0])
    if "xmlns=" not in markup.partition(">")[0]:
        markup = markup.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    address = f"data:image/svg+xml;base64,{b64encode(markup.encode()).decode()}"
    return f'<img alt="{label[1] if label else ""}" src="{address}">'


def _on_one_line(maths: Tag) -> str:
    """Without its tags, 2PR over P + R would read 2PRP+R."""
    parts = [_on_one_line(child) for child in maths.find_all(recursive=False)]
    grouped = [part if re.fullmatch(r"[\w.]+", part) else f"({part})" for part in parts]
    match maths.name, parts:
        case _, []:
            text = maths.get_text()
            return f" {text} " if maths.name == "mo" and text not in "()[]{}|,." else text
        case "mfrac", [_, _]:
            return f"({grouped[0]} / {grouped[1]})"
        case (("msub" | "munder"), [base, _]):
            return f"{base}_{grouped[1]}"
        case (("msup" | "mover"), [base, _]):
            return f"{base}^{grouped[1]}"
        case (("msubsup" | "munderover"), [base, _, _]):
            return f"{base}_{grouped[1]}^{grouped[2]}"
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mroot", [base, _]:
            return f"({base})^(1/{grouped[1]})"
        case (("mtable" | "mtr"), _):
            return ("; " if maths.name == "mtable" else " ").join(parts)
    return "".join(parts)


def as_notebook(html: bytes) -> bytes:
    page = BeautifulSoup(_SVG.sub(_as_image, html.decode()), "html.parser")
    main = page.main or page
    for maths in main.select("math"):
        try:
            maths.replace_with(" ".join(_on_one_line(maths).split()))
        except RecursionError:
            maths.replace_with("(a formula too deep to show)")
    for note in main.select("div.note"):
        note.name = "blockquote"
    for code in main.select("pre"):
        code["style"] = _BOX
    for marks in main.select("h2 .marks"):
        marks.insert_before("· ")
    data = {"text/html": str(main), "text/plain": re.sub(r"\n\s*\n", "\n\n", main.get_text())}
    cell = {
        "cell_type": "code",
        "id": "feedback",
        "execution_count": None,
        "metadata": {"editable": False},
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    notebook = {"cells": [cell], "metadata": {"kernelspec": _KERNEL}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}).encode()
