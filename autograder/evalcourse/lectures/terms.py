"""A Sphinx extension: marks where a lesson defines each term, for the glossary and the search."""

import json
import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from evalcourse.course.lessons import anchor

TERMS_FILE = "terms.json"  # beside the pages: unit -> the terms in its glossary
_ABBREVIATION = re.compile(r"\(([A-Z]{2,}\d?)\)")


def term_id(term: str) -> str:
    return f"term-{anchor(term)}"


def _mark(page: nodes.document, node: nodes.Element, name: str, queries: list[str]) -> None:
    node["ids"].append(name)
    page += addnodes.index(entries=[("single", query, name, "main", None) for query in queries])


def _mark_definitions(app: Sphinx, page: nodes.document) -> None:
    terms = json.loads(Path(app.srcdir, TERMS_FILE).read_bytes()).get(app.env.docname)
    if terms is None:
        return
    # A lesson sets a term in bold where it defines it, and again in its recap.
    bold = list(page.findall(nodes.strong))
    taken = set()
    for term in terms:
        name, words = term_id(term), re.sub(r" *\(.*\)", "", term)
        places = [node for node in bold if anchor(node.astext()) in (anchor(term), anchor(words))]
        if name not in taken:
            _mark(
                page, places[0].parent if places else page.next_node(nodes.section), name, [words]
            )
            taken.add(name)
    for paragraph in list(page.findall(nodes.paragraph)):
        for short in _ABBREVIATION.findall(paragraph.astext()):
            if term_id(short) not in taken:
                _mark(page, paragraph, term_id(short), [short])
                taken.add(term_id(short))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_definitions)
