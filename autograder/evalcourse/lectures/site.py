"""The site: lessons and reference pages are written as MyST Markdown, and Sphinx builds them."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from evalcourse import practice
from evalcourse.course.lessons import anchor
from evalcourse.course.references import relinked
from evalcourse.errors import CourseError
from evalcourse.files import write_atomically
from evalcourse.lectures.lesson import Lesson, is_explorer, results
from evalcourse.lectures.templating import render
from evalcourse.lectures.terms import TERMS_FILE, term_id
from evalcourse.pages.markup import to_html
from nlpeval.notebook.cells import Cell, is_code, text_of

Links = dict[str, dict[str, str]]  # into JupyterLite: unit -> words -> address


def write(lessons: list[Lesson], out: Path, lab: Links | None = None) -> list[str]:
    lab = lab or {}
    pages = {lesson.unit: _lesson_page(lesson, lab) for lesson in lessons} | {
        "index": render("index.md", lessons=lessons, lab=lab),
        "glossary": render("glossary.md", entries=_glossary(lessons), term_id=term_id),
        "formulas": render("formulas.md", groups=_formula_rows(lessons)),
    }
    pages |= _practice_pages([lesson for lesson in lessons if lesson.questions], out)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "practice").mkdir()
        for name, text in pages.items():
            Path(scratch, f"{name}.md").write_text(text, encoding="utf-8")
        terms = {
            lesson.unit: {term: re.sub(r"[*`$\\]", "", meaning) for term, meaning in lesson.terms}
            for lesson in lessons
        }
        Path(scratch, TERMS_FILE).write_text(json.dumps(terms), encoding="utf-8")
        options = ["-q", "--no-color", "-c", Path(__file__).parent, "-d", Path(scratch, ".trees")]
        sphinx = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "sphinx", *map(str, options), scratch, out],
            capture_output=True,
            encoding="utf-8",
        )
    if sphinx.returncode:
        raise CourseError(f"Sphinx could not build the site:\n{sphinx.stderr}")
    # A warning starts with a scratch file and a line in it; only the lesson's name is of use.
    return re.sub(r"(?m)^.*?([^/\\\n]+)\.md:[\d:]*", r"\1:", sphinx.stderr).splitlines()


def _practice_pages(lessons: list[Lesson], out: Path) -> dict[str, str]:
    """Also writes the questions that the pages load."""
    pages = {}
    for lesson in lessons:
        script = practice.script(lesson.unit, lesson.title, lesson.objectives, lesson.questions)
        write_atomically(out / "practice" / "questions" / f"{lesson.unit}.js", script)
        pages[f"practice/{lesson.unit}"] = render("practice.md", lesson=lesson)
    if lessons:
        pages["practice/index"] = render("practice.md", lesson=None, lessons=lessons)
    return pages


def _lesson_page(lesson: Lesson, lab: Links) -> str:
    text = "\n\n".join(_cell(cell, lesson.unit) for cell in lesson.cells)
    before, _, after = text.partition(f"# {lesson.title}")
    body = f"{before}\n\n{after}".strip()
    return render("lesson.md", lesson=lesson, body=body, lab=lab)


def _prose(markdown: str) -> str:
    def source(unit: str, heading: str) -> str:
        return f"{unit}.md#{anchor(heading)}".removesuffix("#")

    # Sphinx checks a Markdown link and points it at the page, but leaves an HTML link alone.
    return re.sub(r"""(href=["'][\w%-]+)\.md""", r"\1.html", relinked(markdown, source))


def _cell(cell: Cell, unit: str) -> str:
    if not is_code(cell):
        return _prose(text_of(cell)) if cell["cell_type"] == "markdown" else ""
    blocks = [_fenced("ipython3", text_of(cell))]
    for output, html in zip(cell["outputs"], results(cell), strict=True):
        if is_explorer(output):
            html += f'<p class="still">A still picture. It has controls in {unit}.ipynb.</p>'
        blocks.append(_fenced("{raw} html", f'<div class="result">{html}</div>'))
    return "\n\n".join(blocks)


def _fenced(language: str, text: str) -> str:
    fence = "```" + "`" * text.count("`")
    return f"{fence}{language}\n{text}\n{fence}"


def _glossary(lessons: list[Lesson]) -> list[tuple[str, str, Lesson]]:
    entries = [(term, meaning, lesson) for lesson in lessons for term, meaning in lesson.terms]
    return sorted(entries, key=lambda entry: re.sub(r"^\W+", "", entry[0]).casefold())


def _formula_rows(lessons: list[Lesson]) -> list[tuple[Lesson, str]]:
    tables = ((lesson, to_html(lesson.tagged("formulas"), trusted=True)) for lesson in lessons)
    return [
        (lesson, "".join(re.findall(r"<tbody>(.*?)</tbody>", table, re.DOTALL)))
        for lesson, table in tables
        if "<tbody>" in table
    ]
