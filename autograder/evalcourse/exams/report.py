"""An exam's report: how the questions worked, the versions side by side, and whom to talk to."""

from collections import Counter
from pathlib import Path
from statistics import median

from markupsafe import Markup

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.exams import analysis
from evalcourse.exams.exam import Exam
from evalcourse.exams.page_templates import templates
from evalcourse.files import write_atomically
from evalcourse.marks.standing import Standing, Status
from evalcourse.pages.report import distribution

MOST_MISTAKES = 3  # shown for each question
HARD = 0.25
_STATUSES = {Status.GRADED: "marked", Status.MISSING: "with no answer page"}


def _remarks(item: analysis.Item) -> list[str]:
    """Reasons to read a question again."""
    found = {
        "Few got it right.": item.difficulty is not None and item.difficulty < HARD,
        "Stronger students did no better.": (item.discrimination or 0) < 0,
        "The versions differ.": item.versions_differ,
    }
    return [remark for remark, applies in found.items() if applies]


def write_exam_report(
    course: Course, blueprint: Blueprint, everyone: list[Standing], out: Path
) -> None:
    exam, points = Exam.read(course.exam_path(blueprint.unit)), blueprint.points
    sat = analysis.sittings(course, blueprint, exam, everyone)
    scores = [each.so_far or 0 for each in everyone if each.entry and not each.holds]
    versions, homework = analysis.versions(sat, points), analysis.homework_shares(course, exam)
    page = templates.get_template("exam_report.html").render(
        title=exam.title,
        max_score=blueprint.max_score,
        statuses=Counter(_STATUSES.get(each.status, "with no score yet") for each in everyone),
        median=median(scores) if scores else None,
        distribution=Markup(distribution(scores, blueprint.max_score).svg()),
        items=[(item, _remarks(item)) for item in analysis.items(exam, sat, points)] if sat else [],
        most_mistakes=MOST_MISTAKES,
        versions=versions,
        chance=analysis.chance_of_difference([each.shares for each in versions.values()]),
        has_homework=bool(homework),
        to_talk_to=analysis.to_talk_to(everyone, homework, points),
        unsettled=[each for each in everyone if each.score is None],
        limits=analysis,
        name=blueprint.unit,
    )
    write_atomically(out, page)
