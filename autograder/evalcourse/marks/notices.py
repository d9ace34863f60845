"""What formgrader shows above a student's notebook: holds, adjustments, and that work is stale."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

from evalcourse.display import one_line
from evalcourse.files import replacing
from evalcourse.grading.annotate import inert
from evalcourse.marks.history import Credited
from evalcourse.marks.records import Record
from evalcourse.marks.standing import Standing
from nlpeval.notebook.cells import Cell, grade_id, text_of
from nlpeval.notebook.reading import Unreadable, load

_TAGS = ["grader-only", "notice"]
_UNTAGGED_NOTICE = "> **Held"  # how version 0.2 began a notice


def _is_notice(cell: Cell) -> bool:
    tags = cell.get("metadata", {}).get("tags")
    return tags == _TAGS or (tags == _TAGS[:1] and text_of(cell).startswith(_UNTAGGED_NOTICE))


def _without_notices(content: bytes) -> bytes:
    if b'"notice"' not in content and _UNTAGGED_NOTICE.encode() not in content:
        return content
    notebook = load(content)
    cells = [cell for cell in notebook["cells"] if not _is_notice(cell)]
    return json.dumps(notebook | {"cells": cells}).encode()


def is_our_graders(content: bytes, record: Record) -> bool:
    """Did our grader write this notebook? Under plain nbgrader, code can print hidden tests."""
    try:
        versions = (content, _without_notices(content))
        return any(sha256(each).hexdigest() == record.notebook for each in versions)
    except (Unreadable, KeyError, TypeError, AttributeError):
        return False


def _notice(name: str, text: str) -> Cell:
    return {"cell_type": "markdown", "id": name, "metadata": {"tags": _TAGS}, "source": text}


def _shown_while_held(text: str, cells: list[str], name: str) -> str:
    """Formgrader gives a waiting cell's box a class, so the notice goes as the mark is given."""
    boxes = ", ".join(f'[id="{cell}"].needs_manual_grade' for cell in cells)
    hidden = f"body:not(:has({boxes})) .{name} {{ display: none }}"
    return f'<style>{hidden}</style>\n\n<div class="{name}">\n\n{text}\n\n</div>'


def _as_plain_text(text: str) -> str:
    return inert(one_line(text))


def _notices(standing: Standing) -> tuple[list[str], dict[str, list[str]]]:
    """Those for the top of the notebook, and those that stand above a cell."""
    if not (standing.entry and standing.ruling):
        why = _as_plain_text(standing.problems[0])
        return [f"> **This needs grading again:** {why}. The marks below are out of date."], {}
    ruling, top, above = standing.ruling, [], dict[str, list[str]]()
    if ruling.holds:
        reasons = "".join(f"\n> - `{c}`: {_as_plain_text(why)}" for c, why in ruling.holds.items())
        text = f"> **Held for you.** Give each of these cells a mark.\n>{reasons}"
        top.append(_shown_while_held(text, [*ruling.holds], "held"))
    for number, (cell, why) in enumerate(ruling.holds.items()):
        text = f"> **Held:** {_as_plain_text(why)}."
        if cell in ruling.outdated_comments.values():
            text += " Check the comment too: giving a mark here keeps it."
        above[cell] = [_shown_while_held(text, [cell], f"held-{number}")]
    for cell, ground in ruling.grounds.items():
        if ground.reason:
            what = "Credit for everyone" if isinstance(ground, Credited) else "Adjusted"
            above.setdefault(cell, []).append(f"> **{what}:** {_as_plain_text(ground.reason)}")
    return top, above


def write_notices(path: Path, standing: Standing) -> None:
    """Into the autograded notebook, in place of those that it has."""
    content = path.read_bytes() if path.is_file() else b""
    top, above = _notices(standing)
    record = standing.record
    if not is_our_graders(content, record):
        return
    bare = _without_notices(content)
    if not (top or above) and bare == content:
        return
    if record.notebook != (digest := sha256(bare).hexdigest()):
        record.notebook = digest  # version 0.2 included the notices in it
        record.write(path.parent)
    notebook = load(bare)
    cells = [_notice("notice", "\n\n".join(top))] if top else []
    for number, cell in enumerate(notebook["cells"]):
        if texts := above.get(grade_id(cell)):
            cells.append(_notice(f"notice-{number}", "\n\n".join(texts)))
        cells.append(cell)
    if (new := json.dumps(notebook | {"cells": cells}).encode()) != content:
        with replacing(path) as partial:
            partial.write_bytes(new)
            shutil.copymode(path, partial)
