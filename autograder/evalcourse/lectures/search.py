"""A Sphinx extension: writes the lessons' definitions and sections for static/search.js.

Sphinx's own search leads to whole pages, and must fetch them for excerpts, which fails from disk.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from evalcourse.lectures.terms import DEFINES, glossaries

_LATEX = re.compile(r"\\(?:text\w*|math\w*|operatorname|left|right)|[\\{}]")


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return _LATEX.sub("", node.astext())
    if isinstance(node, nodes.raw):
        return ""
    return str(node) if isinstance(node, nodes.Text) else "".join(map(_words, node.children))


def _own_text(section: nodes.section) -> str:
    """Its prose, then its code, without those of its subsections."""
    own = [child for child in section.children if not isinstance(child, nodes.section)]
    kinds = (nodes.paragraph, nodes.literal_block)
    blocks = [block for kind in kinds for child in own for block in child.findall(kind)]
    return " ".join(" ".join(map(_words, blocks)).split())


def _passages(unit: str, page: nodes.document) -> Iterator[dict[str, object]]:
    sections = list(page.findall(nodes.section))
    lesson = _words(sections[0][0])

    def passage(place: str, name: str, text: str, defines: list[str]) -> dict[str, object]:
        where = {"page": unit, "lesson": lesson, "place": place}
        return {**where, "name": name, "text": text, "defines": defines}

    for node in page.findall(nodes.Element):
        for place, names, meaning in node.get(DEFINES, []):
            yield passage(place, names[0], meaning or _words(node), names)
    for section in sections:
        yield passage(section["ids"][0], _words(section[0]), _own_text(section), [])


def _write(app: Sphinx, error: Exception | None) -> None:
    if not error:
        units = glossaries(app)
        found = [each for unit in units for each in _passages(unit, app.env.get_doctree(unit))]
        script = f"const PASSAGES = {json.dumps(found)};"
        Path(app.outdir, "searchindex.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", _write)
