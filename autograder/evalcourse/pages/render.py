"""The page templates, and what both pages know of a unit."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evalcourse.catalogue import belongs_to, files_of
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.lessons import anchor, read_lesson
from evalcourse.display import figure
from evalcourse.files import QUESTIONS
from evalcourse.pages.markup import MATHS_CSS, to_html
from nlpeval.checks.keys.unit_files import key_of_unit
from nlpeval.notebook.cells import is_code, text_of
from nlpeval.notebook.pieces import Slot


def words(name: str) -> str:
    return name.replace("-", " ")


def with_code(text: str) -> Markup:
    """A check's advice, which marks code with backticks and nothing else."""
    escaped = str(Markup.escape(text.encode(errors="replace").decode()))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escaped).replace("\n", "<br>\n"))


templates = Environment(
    loader=PackageLoader("evalcourse.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "figure": figure,
    "anchor": anchor,
    "words": words,
    "with_code": with_code,
    "markdown": lambda text: Markup(to_html(text)),
}
templates.globals["maths_css"] = Markup(MATHS_CSS)


@dataclass
class Task:
    """An exercise: its answer cell and the graded cells that belong to it."""

    name: str
    title: str
    graded: list[Slot] = field(default_factory=list)
    section: str = ""  # where the lesson teaches it, if the catalogue says

    @property
    def points(self) -> float:
        return sum(slot.points or 0 for slot in self.graded)


def title_of(blueprint: Blueprint) -> str:
    found = re.match(r"# +(.+)", blueprint.slots[0].visible)
    return found[1] if found and not blueprint.slots[0].is_code else blueprint.unit


def tasks_of(blueprint: Blueprint) -> list[Task]:
    tasks: dict[str, Task] = {}
    for slot in blueprint.slots:
        if slot.points is not None or slot.is_answer:
            task = tasks.setdefault(slot.exercise, Task(slot.exercise, slot.title or slot.grade_id))
            if slot.points is not None:
                task.graded.append(slot)
    # A heading that stands over several exercises, such as the unit's own, names none of them.
    titles = Counter([title_of(blueprint), *(task.title for task in tasks.values())])
    for task in tasks.values():
        task.title = task.title if titles[task.title] == 1 else task.name or task.title
    entries = key_of_unit(Path(blueprint.folder), blueprint.unit).exercises
    for task in tasks.values():
        task.section = entries.get(task.name, {}).get("section", "")
    return list(tasks.values())


@cache
def _trusted_html(markdown: str) -> Markup:
    return Markup(to_html(markdown, trusted=True))


class LessonSections:
    """A lesson's sections by heading, so that a page can carry those that it links to."""

    def __init__(self, course: Course, unit: str) -> None:
        self.address = f"{course.settings.site}/{unit}.html" if course.settings.site else ""
        has_questions = any(belongs_to(each, unit) for each in files_of(course.root / QUESTIONS))
        self.practice = ""
        if course.settings.site and has_questions:
            self.practice = f"{course.settings.site}/practice/{unit}.html"
        self.sections: dict[str, list[tuple[str, str]]] = {}
        path = course.lesson_path(unit)
        parts: list[tuple[str, str]] = []
        for cell in read_lesson(path).cells if path.is_file() else []:
            text = text_of(cell)
            if is_code(cell):
                shown = [each.get("data", {}).get("text/html") for each in cell["outputs"]]
                printed = "".join("".join(each.get("text", "")) for each in cell["outputs"])
                if printed or 'class="dataframe"' in str(shown):  # only a picture needs no code
                    parts.append(("markdown", f"```\n{text}\n```"))
                if printed:
                    parts.append(("markdown", f"```\n{printed}```"))
                parts += [("html", "".join(html)) for html in shown if html]
                continue
            if found := re.match(r"#+ +(.+)", text):
                parts = self.sections[found[1]] = []
            parts.append(("markdown", text[found.end() if found else 0 :]))

    def html(self, heading: str) -> Markup:
        parts = self.sections[heading]
        return Markup().join(
            Markup(text) if kind == "html" else _trusted_html(text) for kind, text in parts
        )
