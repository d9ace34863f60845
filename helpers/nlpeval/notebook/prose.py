"""Find whatever a student wrote that could be the written answer, outside its box."""

import ast
import re
import warnings
from difflib import get_close_matches

from nlpeval.notebook.cells import squeezed
from nlpeval.notebook.pieces import Piece, Slot

# Fewer letters than this are a remark on the code around them, or a stray key in our own text.
INSIDE_CODE, BESIDE_CODE, IN_OUR_TEXT = 200, 70, 12
MOST_LINES_COMPARED = 200
_UNINDENTED_TEXT = re.compile(r"""(?m)^(?:#|(?:\w+ *= *|print\()?["'])""")
_MAGIC = re.compile(r"(?m)^\s*[%!].*$")


def _remarks(code: str) -> tuple[str, bool]:
    """A cell's comments and quoted sentences, and whether it holds anything else."""
    code = _MAGIC.sub("", code)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        if not re.search(r"(?m)^\s*(def|return|import|from|for|if)\b", code):
            return code, False  # prose typed straight into a code cell
        return "\n".join(re.findall(r"#+ *(.*)", code)), True
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    quoted = [text for text in constants if isinstance(text, str) and text.count(" ") > 3]
    only_text = all(
        isinstance(each, ast.Expr | ast.Assign)
        and (isinstance(each.value, ast.Constant) or ast.unparse(each).startswith("print("))
        for each in tree.body
    )
    return "\n".join([*re.findall(r"#+ *(.*)", code), *quoted]), not only_text


def _letters(lines: list[str]) -> int:
    return sum(map(str.isalnum, "".join(lines)))


def _new_lines(lines: list[str], given: list[str]) -> list[str]:
    """What is not the assignment's own text, which the instructor may since have reworded."""
    everything, found = squeezed("".join(given)), []
    for number, line in enumerate(lines):
        if not line or (len(line) > 20 and squeezed(line) in everything):
            continue
        if ours := next((each for each in given if len(each) > 20 and each in line), ""):
            found.append(line.replace(ours, "").strip())
        elif number > MOST_LINES_COMPARED or not get_close_matches(line, given, 1, 0.75):
            found.append(line)
    return found


def loose_prose(pieces: list[Piece], slots: list[Slot]) -> str:
    given = [line.strip(" #") for slot in slots for line in slot.visible.splitlines()]
    given += [line.strip() for slot in slots for line in slot.visible.splitlines()]
    found = []
    for piece in pieces:
        slot = None if piece.slot is None else slots[piece.slot]
        if piece.as_released or (slot and piece.text in (slot.visible, slot.text)):
            continue
        if slot and slot.is_answer and not slot.is_code:
            continue  # the answer to another question
        text, enough = piece.text, IN_OUR_TEXT if slot else 1
        if piece.kind == "code" or piece.functions:
            text, beside_code = _remarks(text)
            indented = piece.functions and not _UNINDENTED_TEXT.search(piece.text)
            enough = INSIDE_CODE if indented else BESIDE_CODE if beside_code else IN_OUR_TEXT
        lines = [line.strip() for line in text.splitlines() if line.strip() not in given]
        if _letters(lines) >= enough and _letters(lines := _new_lines(lines, given)) >= enough:
            text = "\n".join(lines)
            found.append(Piece("markdown", text, pictures=piece.pictures).illustrated)
    return "\n\n".join(dict.fromkeys(found))
