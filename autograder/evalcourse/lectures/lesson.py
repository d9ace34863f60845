"""What the site and the slides read from a lesson's cells."""

import re
from dataclasses import dataclass
from html import escape

from evalcourse.cells import Cell, is_code, text_of
from evalcourse.markup import to_html

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Lesson:
    unit: str
    cells: list[Cell]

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

    def tagged(self, tag: str) -> str:
        cells = (cell for cell in self.cells if tag in cell["metadata"].get("tags", []))
        return "\n\n".join(map(text_of, cells))


def is_picture(output: dict) -> bool:
    return output_html(output).startswith("<img")


def is_explorer(output: dict) -> bool:
    return bool(output.get("metadata", {}).get("explorer"))


def output_html(output: dict) -> str:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    if "text/html" in data:
        return data["text/html"].strip()
    if "text/markdown" in data:
        return to_html(data["text/markdown"], trusted=True)
    text = _COLOUR_CODE.sub("", "".join(output.get("text") or data.get("text/plain", "")))
    if "image/png" in data:
        return f'<img src="data:image/png;base64,{data["image/png"].strip()}" alt="{escape(text)}">'
    return f'<pre class="printed">{escape(text.rstrip())}</pre>'
