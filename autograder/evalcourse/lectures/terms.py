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


def _definition(page: nodes.document, term: str, words: str) -> nodes.Element:
    """Where the lesson defines a term. `words` is the term without its abbreviation."""
    names = (anchor(term), anchor(words))
    bold = [node.parent for node in page.findall(nodes.strong) if anchor(node.astext()) in names]
    sections = list(page.findall(nodes.section))
    headed = [each for each in sections[1:] if f"-{names[1]}" in f"-{anchor(each[0].astext())}"]
    # The last bold one is in the recap, so a heading that names the term is a better place.
    return [*bold[:-1], *headed, *bold, *sections][0]


def _mark_definitions(app: Sphinx, page: nodes.document) -> None:
    terms = json.loads(Path(app.srcdir, TERMS_FILE).read_bytes()).get(app.env.docname)
    if terms is None:
        return
    taken = set()
    for term in terms:
        name, words = term_id(term), re.sub(r" *\(.*\)", "", term)
        if name not in taken:
            _mark(page, _definition(page, term, words), name, [words])
            taken.add(name)
    for paragraph in list(page.findall(nodes.paragraph)):
        for short in _ABBREVIATION.findall(paragraph.astext()):
            if term_id(short) not in taken:
                _mark(page, paragraph, term_id(short), [short])
                taken.add(term_id(short))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_definitions)
