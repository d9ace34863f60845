"""A reveal.js deck for each sitting, cut at the cells that the `slideshow` metadata marks."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalcourse.course.lessons import anchor
from evalcourse.course.references import relinked
from evalcourse.errors import CourseError
from evalcourse.lectures.lesson import Lesson, is_explorer, is_picture, results
from evalcourse.lectures.templating import render
from evalcourse.pages.markup import to_html
from nlpeval.notebook.cells import Cell, is_code, text_of

_CODE = HtmlFormatter(style="xcode", cssclass="code")
_TRY_IT = re.compile(r"<p><strong>Try it\b.*?</p>", re.DOTALL)


@dataclass
class Slide:
    start: float  # minutes into the lesson
    minutes: float
    notes: str
    html: str = ""
    outputs: list[dict] = field(default_factory=list)

    @property
    def has_explorer(self) -> bool:
        return any(map(is_explorer, self.outputs))


def write(lessons: list[Lesson], out: Path) -> None:
    out.mkdir()
    code_css = _CODE.get_style_defs(".code")
    for lesson in lessons:
        for name in lesson.decks:
            deck = render("deck.html", lesson=lesson, slides=cut(lesson, name), code_css=code_css)
            (out / f"{name}.html").write_text(deck, encoding="utf-8")


def cut(lesson: Lesson, deck: str = "") -> list[Slide]:
    """The slides of that deck, or of the first."""
    slides: list[Slide] = []
    after_result = False
    for place in lesson.decks[deck or lesson.unit]:
        cell = lesson.cells[place]
        settings = cell["metadata"].get("slideshow", {})
        kind = settings.get("slide_type")
        if is_code(cell):
            after_result = kind != "skip" and bool(cell["outputs"])
        elif kind in ("slide", "subslide") or text_of(cell).startswith("#"):
            after_result = False
        elif kind == "skip" and after_result:
            kind = "notes"  # it says what to notice in the table or picture
        if kind == "skip" or cell["cell_type"] == "raw":
            continue
        if kind in ("slide", "subslide") or not slides:
            minutes = settings.get("minutes", 0)
            if not isinstance(minutes, int | float):
                raise CourseError(
                    f"{lesson.unit}, cell {place + 1}: slideshow.minutes is {minutes!r}. "
                    "Write a number, without quotes."
                )
            start = slides[-1].start + slides[-1].minutes if slides else 0
            slides.append(Slide(start, minutes, to_html(str(settings.get("notes", "")))))
        if kind == "notes":
            slides[-1].notes += _cell_html(cell)
        else:
            # Options that share a name close one another, so only one answer needs room.
            grouped = f'<details name="slide-{len(slides)}"'
            slides[-1].html += _cell_html(cell).replace("<details", grouped)
            slides[-1].outputs += cell.get("outputs", [])
    for slide in slides:
        if "<pre" not in slide.html:  # the room cannot change code that it cannot see
            slide.notes += "".join(_TRY_IT.findall(slide.html))
            slide.html = _TRY_IT.sub("", slide.html)
    return slides


def _page(unit: str, heading: str) -> str:
    return f"../{unit}.html#{anchor(heading)}".removesuffix("#")


def _cell_html(cell: Cell) -> str:
    if not is_code(cell):
        return to_html(relinked(text_of(cell), _page), trusted=True)
    draws = any(map(is_picture, cell["outputs"]))
    source = "" if draws else highlight(text_of(cell), PythonLexer(), _CODE)
    return source + "".join(results(cell))
