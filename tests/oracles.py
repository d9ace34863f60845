"""For tests that hold the masters' solutions against outside scorers."""

import json
from pathlib import Path
from types import SimpleNamespace

from bs4 import BeautifulSoup

from evalcourse.authoring.key_process import solutions

ROOT = Path(__file__).parents[1]


def solutions_of(unit):
    master = json.loads((ROOT / "source" / unit / f"{unit}.ipynb").read_bytes())
    return SimpleNamespace(**solutions(master))


def lesson_rows(unit):
    """The rows of every table in the lesson's saved outputs, as lists of texts."""
    lesson = json.loads((ROOT / "notebooks" / f"{unit}.ipynb").read_bytes())
    outputs = [output for cell in lesson["cells"] for output in cell.get("outputs", [])]
    html = "".join("".join(output.get("data", {}).get("text/html", "")) for output in outputs)
    return [list(row.stripped_strings) for row in BeautifulSoup(html, "html.parser")("tr")]


def lesson_text(unit):
    """The lesson's prose, for tests of the numbers in it."""
    lesson = json.loads((ROOT / "notebooks" / f"{unit}.ipynb").read_bytes())
    return "\n".join("".join(c["source"]) for c in lesson["cells"] if c["cell_type"] == "markdown")
