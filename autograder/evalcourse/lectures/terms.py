"""A Sphinx extension: marks where a lesson defines each term, for the glossary and the search."""

import json
import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from evalcourse.course.lessons import anchor

TERMS_FILE = "terms.json"  # beside the pages: unit -> its glossary, as term -> meaning
DEFINES = "defines"  # on a node: the id, the names and the meaning of each term that it defines
_ABBREVIATION = re.compile(r"\(([A-Z]{2,}\d?)\)")


def term_id(term: str) -> str:
    return f"term-{anchor(term)}"


def glossaries(app: Sphinx) -> dict[str, dict[str, str]]:
    return dict(json.loads(Path(app.srcdir, TERMS_FILE).read_bytes()))


def _mark(node: nodes.Element, place: str, names: list[str], meaning: str = "") -> None:
    node["ids"].append(place)
    node.setdefault(DEFINES, []).append((place, names, meaning))


def _definition(page: nodes.document, term: str, words: str) -> nodes.Element:
    """Where the lesson defines a term. `words` is the term without its abbreviation."""
    names = (anchor(term), anchor(words))
    bold = [node.parent for node in page.findall(nodes.strong) if anchor(node.astext()) in names]
    sections = list(page.findall(nodes.section))
    headed = [each for each in sections[1:] if f"-{names[1]}" in f"-{anchor(each[0].astext())}"]
    # The last bold one is in the recap, so a heading that names the term is a better place.
    return [*bold[:-1], *headed, *bold, *sections][0]


def _mark_definitions(app: Sphinx, page: nodes.document) -> None:
    terms = glossaries(app).get(app.env.docname)
    if terms is None:
        return
    taken = set()
    for term, meaning in terms.items():
        name, words = term_id(term), re.sub(r" *\(.*\)", "", term)
        if name not in taken:
            _mark(_definition(page, term, words), name, [term, words], meaning)
            taken.add(name)
    for paragraph in list(page.findall(nodes.paragraph)):
        for short in _ABBREVIATION.findall(paragraph.astext()):
            if term_id(short) not in taken:
                _mark(paragraph, term_id(short), [short])
                taken.add(term_id(short))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _mark_definitions)
