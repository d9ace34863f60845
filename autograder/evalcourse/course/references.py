"""What a lesson's text points at, made to work away from the notebooks folder."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Callable
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nlpeval.notebook.cells import Cell, text_of

LARGEST_PICTURE = 20 * 2**20

_CODE = r"(?P<ticks>(?<!`)`+(?!`)|~{3,})(?s:.*?)(?<!`)(?P=ticks)(?!`)"
_MARKDOWN_PICTURE = (
    r"!\[(?P<alt>[^\]\n]*)\]\(\s*<?(?P<target>(?:[^()<>\n]|\([^()\n]*\))+?)>?"
    r"""(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)"""
)
_NAMED_PICTURE = r"!\[(?P<alt>[^\]\n]*)\]\[(?P<name>[^\]\n]+)\]"
_HTML_PICTURE = r"""(?P<start><img\b[^<>]*?\bsrc=)(?P<target>"[^"]*"|'[^']*'|[^\s>]+)"""
_LESSON_LINK = (
    r"""(?P<start>\]\(\s*<?|\]: +|href=["'])(?:\./)?(?P<unit>[\w% -]+)\.ipynb"""
    r"""(?:#(?P<heading>[^\s)>"]*[^\s)>"']))?"""
)


def _replace(pattern: str, by: Callable[[re.Match[str]], str], markdown: str) -> str:
    """Like `re.sub`, but an example written as code stays as it is."""
    return re.sub(
        f"{_CODE}|{pattern}", lambda found: found[0] if found["ticks"] else by(found), markdown
    )


def relinked(markdown: str, address: Callable[[str, str], str]) -> str:
    """Each link to another lesson goes to `address(unit, heading)`. The heading may be empty."""

    def link(found: re.Match[str]) -> str:
        return found["start"] + address(found["unit"], unquote(found["heading"] or ""))

    return _replace(_LESSON_LINK, link, markdown)


def _inline(target: str, cell: Cell, folder: Path) -> str:
    """The picture as a data address. Raises OSError or ValueError if it cannot be had."""
    if target.startswith("attachment:"):
        name, pasted = target.removeprefix("attachment:"), cell.get("attachments", {})
        for kind, encoded in (pasted.get(name) or pasted.get(unquote(name)) or {}).items():
            return f"data:{kind};base64,{''.join(''.join(encoded).split())}"
        raise ValueError("the cell has no such attachment")
    address = urlsplit(target)
    if address.scheme or address.netloc:
        return target
    path = folder / unquote(address.path)
    kind = mimetypes.guess_type(path)[0] or ("image/webp" if path.suffix == ".webp" else "")
    if not kind.startswith("image/"):
        raise ValueError("it is not a picture")
    if path.stat().st_size > LARGEST_PICTURE:
        raise ValueError("it is over 20 MB")
    return f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"


def _with_pictures(cell: Cell, folder: Path, problems: list[str]) -> Cell:
    def source(target: str) -> str:
        try:
            return escape(_inline(target, cell, folder))
        except (OSError, ValueError) as error:
            problems.append(f"{target} is left out: {getattr(error, 'strerror', error)}.")
            return escape(target)

    def tag(found: re.Match[str], target: str) -> str:
        # Markdown refuses an SVG's data address, and reads nothing up to a blank line after HTML.
        text, start, end = found.string, *found.span()
        alone = text[start - 1 : start] in "\n" and text[end : end + 1] == "\n"
        image = f'<img src="{source(target)}" alt="{escape(found["alt"])}">'
        return f"{image}\n" if alone else image

    def named(found: re.Match[str]) -> str:
        target = re.search(rf"(?mi)^\[{re.escape(found['name'])}\]: *<?([^\s>]+)", found.string)
        return tag(found, target[1]) if target else found[0]

    def html(found: re.Match[str]) -> str:
        target = unescape(found["target"].strip("\"'"))
        return f'{found["start"]}"{source(target)}"'

    text = _replace(_HTML_PICTURE, html, text_of(cell))
    text = _replace(_NAMED_PICTURE, named, text)
    text = _replace(_MARKDOWN_PICTURE, lambda found: tag(found, found["target"]), text)
    return {name: value for name, value in cell.items() if name != "attachments"} | {"source": text}


def with_pictures(cells: list[Cell], path: Path) -> tuple[list[Cell], list[str]]:
    """The cells of the notebook at `path` with their pictures inside, and notices of any lost."""
    problems: list[str] = []
    cells = [
        _with_pictures(cell, path.parent, problems) if cell["cell_type"] == "markdown" else cell
        for cell in cells
    ]
    return cells, [f"{path.stem}: the picture {problem}" for problem in problems]
