"""What a single-file notebook adds to an assignment, known by its text alone.

It carries a copy of nlpeval and of the key. Nothing that grades or checks a notebook may run it.
"""

import re

from nlpeval.notebook.cells import Cell

_ADDED = re.compile(
    r"""^async def _nlpeval_set_up\(.*(?:\n(?:[ \t].*|\r?$))*"""
    r"""|^await _nlpeval_set_up\([^()]*+\)"""
    r"""|^if ["']_nlpeval_check["'] in globals\(\):\s+await _nlpeval_check\(\)"""
    r"""(?:\s+else:\s+print\([^()]*+\))?"""
    r"""|^<!-- _nlpeval_notice -->\s*(?:>.*\n?)*""",
    re.MULTILINE,
)


def _is_empty(text: str) -> bool:
    return all(line.lstrip()[:1] in ("", "#") for line in text.splitlines())


def without_set_up(cells: list[Cell]) -> list[Cell]:
    """The cells as the zip's notebook would have them. What a student added to one stays."""
    kept = []
    for cell in cells:
        rest, found = _ADDED.subn("", cell["source"])
        if not (found and _is_empty(rest)):
            kept.append(cell | {"source": rest})
    return kept
