"""What a student wrote for each exercise, read from their autograded notebook."""

from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.grading.annotate import JOINER
from evalcourse.grading.result import Check
from evalcourse.marks.notices import is_our_graders
from evalcourse.marks.own_work import cells_by_exercise
from evalcourse.marks.standing import Standing
from evalcourse.pages.markup import to_html
from nlpeval.notebook.cells import Cell, grade_id, is_code, squeezed, text_of
from nlpeval.notebook.pictures import INLINE
from nlpeval.notebook.reading import stored_cells

LONGEST_STYLED = 20_000  # characters; longer text is shown plain, as styling it could take minutes
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@dataclass
class Work:
    """What a student or a grader typed."""

    text: str
    is_code: bool = False
    printed: str = ""
    picture: str = ""  # a PNG, in base 64

    def html(self) -> Markup:
        text = self.text.encode(errors="replace").decode()  # JSON can hold half a character
        if not self.is_code and INLINE.search(text):
            # Split at its pictures: each time the words before, a description and an address.
            *parts, last = INLINE.split(text)
            picture = Markup('{}<p><img alt="{}" src="{}"></p>')
            shown = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            pictured = [picture.format(Work(before).html(), *rest) for before, *rest in shown]
            return Markup().join([*pictured, Work(last).html()])
        if len(text) > LONGEST_STYLED:
            return Markup("<code>{}</code>").format(text)
        return Markup(highlight(text, _LEXER, _FORMATTER) if self.is_code else to_html(text))


def _printed(cell: Cell) -> str:
    texts = (
        each.get("text") or each.get("traceback") or each.get("data", {}).get("text/plain", "")
        for each in cell["outputs"]
    )
    return "\n".join(filter(None, ("".join(text).rstrip() for text in texts)))


def _pictures(cell: Cell) -> list[str]:
    shown = [each.get("data", {}).get("image/png") for each in cell["outputs"]]
    return ["".join(png) for png in shown if png]


def _work_by_task(content: bytes, blueprint: Blueprint, outputs: bool) -> dict[str, list[Work]]:
    """Each answer, with the cells that the student put around it, in their order."""
    stubs = {slot.grade_id: squeezed(slot.visible) for slot in blueprint.slots if slot.is_answer}
    work: dict[str, list[Work]] = {}
    for exercise, cells in cells_by_exercise(stored_cells(content), blueprint).items():
        shown = work[exercise] = []
        for cell in cells:
            text = text_of(cell)
            if grade_id(cell) and squeezed(text) in ("", stubs.get(grade_id(cell))):
                shown.append(Work(""))
            elif not is_code(cell):
                shown.append(Work(text.replace(JOINER, "")))
            else:
                shown += [Work(text, True, _printed(cell) if outputs else "")] if text else []
                shown += [Work("", picture=png) for png in _pictures(cell) if outputs]
    return work


def work_of(
    course: Course, blueprint: Blueprint, standing: Standing
) -> tuple[dict[str, list[Work]], dict[str, Check] | None]:
    """The work by exercise, and the failed checks. Those are None if plain nbgrader graded it."""
    path = course.notebook("autograded", blueprint, standing.student)
    content = path.read_bytes() if path.is_file() else b""
    ours = is_our_graders(content, standing.record)
    return _work_by_task(content, blueprint, ours), standing.record.checks if ours else None


def is_blank(work: list[Work]) -> bool:
    return bool(work) and not any(cell.text for cell in work)
