"""What the site and the slides read from a lesson's cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from evalcourse.lectures.frames import FRAMES
from evalcourse.pages.markup import to_html
from evalcourse.questions.bank import Question
from nlpeval.notebook.cells import Cell, is_code, text_of

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_SENTENCE_IN_A_CELL = re.compile(r"<td>[^< ]+ [^< ]+ [^<]")


@dataclass(frozen=True)
class Lesson:
    unit: str
    cells: list[Cell]
    questions: Sequence[Question] = ()  # for its practice page

    @property
    def title(self) -> str:
        prose = "\n".join(text_of(cell) for cell in self.cells if not is_code(cell))
        found = re.search(r"^# +(.+)$", prose, re.MULTILINE)
        return found[1].strip() if found else self.unit

    @property
    def objectives(self) -> list[str]:
        return re.findall(r"^\d+\. +(.+)$", self.tagged("objectives"), re.MULTILINE)

    @property
    def terms(self) -> list[tuple[str, str]]:
        return re.findall(r"^[-*] +\*\*(.+?):?\*\*:? *(.+)$", self.tagged("glossary"), re.MULTILINE)

    @property
    def decks(self) -> dict[str, range]:
        """Each deck's name, and the places of its cells. A cell tagged `new-deck` starts one."""
        tags = (cell["metadata"].get("tags", []) for cell in self.cells)
        starts = [place for place, each in enumerate(tags) if place and "new-deck" in each]
        return {
            self.unit if number == 1 else f"{self.unit}.{number}": range(*ends)
            for number, ends in enumerate(pairwise([0, *starts, len(self.cells)]), 1)
        }

    @property
    def frames(self) -> str:
        """A script that holds the explorers' recordings; a page on file:// cannot fetch JSON."""
        recordings = (
            f'"{name}": {output["data"][FRAMES]}'
            for cell in self.cells
            for name, output in _named_outputs(cell)
            if FRAMES in output.get("data", {})
        )
        return f"const RECORDINGS = {{{', '.join(recordings)}}};"

    def tagged(self, tag: str) -> str:
        cells = (cell for cell in self.cells if tag in cell["metadata"].get("tags", []))
        return "\n\n".join(map(text_of, cells))


def _named_outputs(cell: Cell) -> list[tuple[str, dict]]:
    outputs = enumerate(cell.get("outputs", []))
    return [(f"{cell['execution_count']}.{number}", output) for number, output in outputs]


def results(cell: Cell) -> list[str]:
    """A code cell's outputs as HTML, with each explorer's picture named for its recording."""
    return [
        _html(output).replace("<img", f'<img data-explorer="{name}"')
        if is_explorer(output)
        else _html(output)
        for name, output in _named_outputs(cell)
    ]


def is_picture(output: dict) -> bool:
    return _html(output).startswith("<img")


def is_explorer(output: dict) -> bool:
    return bool(output.get("metadata", {}).get("explorer"))


def _html(output: dict) -> str:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    if "text/html" in data:
        html = data["text/html"].strip()
        if _SENTENCE_IN_A_CELL.search(html):  # pandas aligns everything right, as for numbers
            html = html.replace('class="dataframe"', 'class="dataframe sentences"')
        return html
    if "text/markdown" in data:
        return to_html(data["text/markdown"], trusted=True)
    text = _COLOUR_CODE.sub("", "".join(output.get("text") or data.get("text/plain", "")))
    if "image/png" in data:
        return f'<img src="data:image/png;base64,{data["image/png"].strip()}" alt="{escape(text)}">'
    return f'<pre class="printed">{escape(text.rstrip())}</pre>'
