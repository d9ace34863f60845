"""Graders' comments in an LMS's column of HTML. Exporting twice changes nothing."""

import html
import re

from evalcourse.lms.sheets import as_text
from evalcourse.lms.systems import System

_TAG = r"<[^<>]*>"


def _text_without_spaces(markup: str) -> str:
    return "".join(html.unescape(re.sub(_TAG, "", markup)).split())


def _as_html(comment: str) -> str:
    return html.escape(comment.strip(), quote=False).replace("\n", "<br>")


def with_comments(cell: str, comments: list[str], system: System, earlier: list[str]) -> str:
    """Comments replace our own `earlier` ones, and follow anything else that the cell holds."""
    markup = re.sub(r"^&#(43|45|61|64);", lambda lead: chr(int(lead[1])), system.as_html(cell))
    if _is_made_of(
        _text_without_spaces(markup),
        [_text_without_spaces(_as_html(each)) for each in (*comments, *earlier)],
    ):
        markup = ""
    for text in filter(None, map(_as_html, comments)):
        if _text_without_spaces(text) not in _text_without_spaces(markup):
            markup = "<br>".join(filter(None, (markup, text)))
        else:  # Moodle's worksheet has it without its line breaks
            markup = markup.replace(text.replace("<br>", ""), text)
    if as_text(markup) != markup:  # an apostrophe would reach the student, but an entity does not
        markup = f"&#{ord(markup.lstrip()[0])};{markup.lstrip()[1:]}"
    return markup


def _is_made_of(text: str, pieces: list[str]) -> bool:
    """Is the text only these pieces? Then nobody has added to it in the LMS."""
    rest = text
    for piece in sorted(pieces, key=len, reverse=True):
        rest = rest.replace(piece, "")
    return bool(text) and not rest
