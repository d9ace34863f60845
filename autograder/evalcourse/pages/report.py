"""The class report: how the unit went, and what to teach again."""

import math
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from textwrap import shorten

from markupsafe import Markup

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.display import figure
from evalcourse.files import write_atomically
from evalcourse.marks.gradebook import Entry
from evalcourse.marks.standing import Standing
from evalcourse.pages.render import LessonSections, Task, tasks_of, templates, title_of
from evalcourse.pages.reteach import topics
from evalcourse.pages.work import work_of
from evalcourse.written_answers.similar import alike_in_unit
from nlpeval.canvas import Axes, Canvas

MOST_MISTAKES = 5  # groups shown for each lesson section
BINS = 10


def distribution(scores: list[float], max_score: float) -> Canvas:
    # Bars of whole points: one that spans two whole scores would tower over those that span one.
    width = math.ceil(max_score / BINS)
    edges = range(0, math.ceil(max_score) + width, width)
    bins = Counter(min(len(edges) - 2, int(score / width + 1e-9)) for score in scores)
    counts = [bins[number] for number in range(len(edges) - 1)]
    canvas = Canvas(770, 250, f"Students by score, in steps of {width} from 0: {counts}.")
    step = math.ceil((max(counts) + 1) / 4)
    axes = Axes(canvas, (60, 14, 690, 186), "score", "students", edges, range(0, 5 * step, step))
    for number, count in enumerate(counts):
        if count:
            left, top = axes.at(edges[number], count)
            right, bottom = axes.at(edges[number + 1], 0)
            canvas.rect(left + 3, top, right - left - 6, bottom - top, "blue", radius=2)
            canvas.text((left + right) / 2, top - 10, count, anchor="middle", size=14)
    return canvas


def _pass_rates(tasks: list[Task], entries: list[Entry]) -> Canvas:
    canvas = Canvas(770, 40 + 32 * len(tasks))
    shades = {"full marks": "green", "some marks": "#9fd4b8", "none": "grey-soft"}
    for place, (label, colour) in enumerate(shades.items()):
        canvas.rect(290 + 120 * place, 7, 14, 14, colour, radius=2)
        canvas.text(310 + 120 * place, 14, label, "muted", size=14)
    for row, task in enumerate(tasks):
        totals = [total for entry in entries if (total := entry.earned(task.graded)) is not None]
        passed, y = sum(total >= task.points for total in totals), 48 + 32 * row
        counts = [passed, sum(total > 0 for total in totals), len(totals)]
        for count, colour in reversed(list(zip(counts, shades.values(), strict=True))):
            canvas.rect(290, y - 10, 340 * count / (len(totals) or 1), 20, colour, radius=2)
        reading = "not marked yet"
        if totals:
            reading = f"{passed / len(totals):.0%} ({passed} of {len(totals)})"
        canvas.text(0, y, shorten(task.title, 40, placeholder="…"))
        canvas.text(640, y, reading)
        canvas.alt += f"{task.title}: {reading}. "
    return canvas


def _concerns(standing: Standing, tasks: list[Task]) -> list[str]:
    if not (entry := standing.entry):
        return standing.problems or ["handed nothing in"]
    earned = {task.name: entry.earned(task.graded) for task in tasks}
    marked = sum(task.points for task in tasks if earned[task.name] is not None)
    total = sum(filter(None, earned.values()))
    if total >= marked / 2:
        return standing.problems
    so_far = " marked so far" if standing.score is None else ""
    return [*standing.problems, f"earned {figure(total)} of {figure(marked)}{so_far}"]


def write_report(course: Course, blueprint: Blueprint, everyone: list[Standing], out: Path) -> None:
    graded = [each for each in everyone if each.entry]
    scores = [each.so_far or 0 for each in graded if not each.holds]
    tasks = [task for task in tasks_of(blueprint) if task.points]
    concerns = [(each, why) for each in everyone if (why := _concerns(each, tasks))]
    page = templates.get_template("report.html").render(
        title=title_of(blueprint),
        max_score=blueprint.max_score,
        statuses=Counter(each.status for each in everyone),
        late=sum(each.late for each in everyone),
        has_groups=any(each.match.group for each in everyone),
        median=median(scores) if scores else None,
        distribution=Markup(distribution(scores, blueprint.max_score or 1).svg()),
        pass_rates=Markup(_pass_rates(tasks, [each.entry for each in graded if each.entry]).svg()),
        topics=topics(tasks, graded, partial(work_of, course, blueprint)),
        most_mistakes=MOST_MISTAKES,
        alike=alike_in_unit(course, blueprint, everyone),
        lesson=LessonSections(course, blueprint.unit),
        concerns=sorted(concerns, key=lambda each: (bool(each[0].entry), each[0].so_far or 0)),
    )
    write_atomically(out, page)
