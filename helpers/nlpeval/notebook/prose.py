"""Find whatever a student wrote that could be the written answer, outside its box."""

import ast
import re
import warnings
from collections.abc import Iterator
from difflib import get_close_matches

from nlpeval.notebook.cells import squeezed
from nlpeval.notebook.pieces import Piece, Slot

# Fewer letters than this are a remark on the code around them, or a stray key in our own text.
INSIDE_CODE, BESIDE_CODE, IN_OUR_TEXT = 200, 40, 12
MOST_LINES_COMPARED = 200
_MAGIC = re.compile(r"(?m)^[ \t]*[%!].*$")
_SIGNATURE = re.compile(r"(?im)^\W{0,5}(?:name|student|student id|id|author|date)\W{0,2}:.{0,50}$")
_CODE = re.compile(r"(?m)^[ \t]*(def|return|import|from|for|if)\b")


def _quoted(nodes: list[ast.stmt]) -> list[str]:
    values = [n.value for node in nodes for n in ast.walk(node) if isinstance(n, ast.Constant)]
    return [text for text in values if isinstance(text, str) and text.count(" ") > 3]


def _is_text(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr | ast.Assign):
        return False
    value = statement.value
    printed = isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print"
    return printed or isinstance(value, ast.Constant)


def _remarks(code: str, below_the_box: bool) -> Iterator[tuple[list[str], int]]:
    """Comments and quoted sentences, each time with the letters that would make them an answer."""
    code = _MAGIC.sub("", code)
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
        texts = list(filter(_is_text, statements))
        has_code = texts != statements
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements, texts, has_code = [], [], True
        if not _CODE.search(code):
            yield [code], IN_OUR_TEXT  # prose typed straight into a code cell
    unindented = re.findall(r"(?m)^#+ *(.*)", code) + _quoted(texts)
    yield unindented, BESIDE_CODE if has_code and not below_the_box else IN_OUR_TEXT
    yield re.findall(r"#+ *(.*)", code) + _quoted(statements), INSIDE_CODE


def _letters(lines: list[str]) -> int:
    return sum(map(str.isalnum, "".join(lines)))


def _new_lines(lines: list[str], given: list[str]) -> list[str]:
    """What is not the assignment's own text, which the instructor may since have reworded."""
    everything, found = squeezed("".join(given)), []
    for number, line in enumerate(lines):
        if len(line) > 20 and squeezed(line) in everything:
            continue
        if ours := next((each for each in given if len(each) > 20 and each in line), ""):
            found.append(line.replace(ours, "").strip())
        elif number > MOST_LINES_COMPARED or not get_close_matches(line, given, 1, 0.75):
            found.append(line)
    return found


def _prose_in(piece: Piece, slot: Slot | None, given: list[str], below_the_box: bool) -> str:
    if piece.kind == "code" or piece.functions or (slot and slot.is_code):
        candidates = _remarks(piece.text, below_the_box)
    else:
        candidates = iter([([_SIGNATURE.sub("", piece.text)], IN_OUR_TEXT if slot else 1)])
    for texts, enough in candidates:
        lines = [
            line for line in map(str.strip, "\n".join(texts).splitlines()) if line not in given
        ]
        if _letters(lines) >= enough and _letters(new := _new_lines(lines, given)) >= enough:
            return Piece("markdown", "\n".join(new), pictures=piece.pictures).illustrated
    return ""


def loose_prose(pieces: list[Piece], slots: list[Slot]) -> str:
    lines = [line.strip() for slot in slots for line in slot.visible.splitlines()]
    given = list(dict.fromkeys(["", *lines, *(line.strip(' #"') for line in lines)]))
    found, below_the_box = [], False
    for piece in pieces:
        slot = None if piece.slot is None else slots[piece.slot]
        untouched = piece.as_released or (slot and piece.text in (slot.visible, slot.text))
        another_answer = slot and slot.is_answer and not slot.is_code
        if another_answer:
            below_the_box = True
        elif not untouched:
            found.append(_prose_in(piece, slot, given, below_the_box))
    return "\n\n".join(filter(None, dict.fromkeys(found)))
