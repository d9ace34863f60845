"""Graders' comments in an LMS's column of HTML. Exporting twice changes nothing."""

import html
import re

from evalcourse.lms.sheets import as_text
from evalcourse.lms.systems import System

_TAG = r"<[^<>]*>"


def _plain(markup: str) -> str:
    return "".join(html.unescape(re.sub(_TAG, "", markup)).split())


def with_comments(cell: str, comments: list[str], system: System) -> str:
    """What the cell holds stays, and each comment that it lacks follows."""
    markup = re.sub(r"^&#(43|45|61|64);", lambda lead: chr(int(lead[1])), system.as_html(cell))
    for comment in filter(None, map(str.strip, comments)):
        text = html.escape(comment, quote=False).replace("\n", "<br>")
        if _plain(text) not in _plain(markup):
            markup = "<br>".join(filter(None, (markup, text)))
        else:  # Moodle's worksheet has it without its line breaks
            markup = markup.replace(text.replace("<br>", ""), text)
    if as_text(markup) != markup:  # an apostrophe would reach the student, but an entity does not
        markup = f"&#{ord(markup.lstrip()[0])};{markup.lstrip()[1:]}"
    return markup
