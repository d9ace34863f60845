"""One page for each student who sat an exam: their own version, answers and mistakes."""

from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.exam_master import cell_of
from evalcourse.course.folder import Course
from evalcourse.exams.answer_page import BLANK, AnswerPage, comment_on
from evalcourse.exams.boxes import Box
from evalcourse.exams.exam import Exam
from evalcourse.exams.marking import boxes_of, version_of
from evalcourse.exams.page_templates import templates
from evalcourse.files import write_atomically
from evalcourse.marks.standing import Standing
from evalcourse.pages.feedback import reasons_for
from evalcourse.pages.work import Work
from evalcourse.questions.variant import Variant


@dataclass
class Answered:
    number: int
    question: Variant
    earned: float | None = None  # None while it is held or unmarked
    box: Box | None = None
    blank: bool = False
    reasons: list[tuple[str, Work]] = field(default_factory=list)  # what was adjusted, and why
    comments: list[str] = field(default_factory=list)

    @property
    def lost(self) -> bool:
        return self.earned is not None and self.earned < self.question.about.points


def _answers(
    exam: Exam, blueprint: Blueprint, standing: Standing, page: AnswerPage
) -> list[Answered]:
    if not (entry := standing.entry):
        return []
    version = version_of(exam, page)
    boxes, answers = boxes_of(exam, page, version), []
    for number, question in enumerate(exam.versions[version], 1):
        cell = cell_of(number)
        graded = blueprint.exercises[cell]
        answers.append(answer := Answered(number, question, entry.earned(graded)))
        if answer.earned is not None:
            answer.box = boxes[cell][1] if cell in boxes else None
            answer.blank = page.typed.get(cell) == BLANK
            answer.reasons = reasons_for(graded, standing)
            comments = (page.typed.get(comment_on(cell)), entry.comments.get(cell))
            answer.comments = [each for each in comments if each and each != BLANK]
    return answers


def write_exam_feedback(
    course: Course, blueprint: Blueprint, everyone: list[Standing], show_solutions: bool
) -> list[Path]:
    name, template = blueprint.unit, templates.get_template("exam_feedback.html")
    exam, pages = Exam.read(course.exam_path(name)), []
    for standing in (each for each in everyone if each.handed_in):
        page = AnswerPage.read(course.folder("submitted", name, standing.student), blueprint)
        html = template.render(
            title=exam.title,
            max_score=blueprint.max_score,
            standing=standing,
            version=version_of(exam, page),
            answers=_answers(exam, blueprint, standing, page),
            site=course.settings.site,
            show_solutions=show_solutions,
        )
        pages.append(course.feedback_page(blueprint, standing.student))
        write_atomically(pages[-1], html)
    return pages
