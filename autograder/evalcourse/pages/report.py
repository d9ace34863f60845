"""The class report: how the unit went, and what to teach again."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from markupsafe import Markup

from evalcourse.course import Course, write_atomically
from evalcourse.grading.blueprint import Blueprint
from evalcourse.lms.export import figure
from evalcourse.pages.render import Lesson, Task, tasks_of, templates
from evalcourse.standings import MISSING, Standing
from nlpeval.canvas import Axes, Canvas

MOST_MISTAKES = 10
BINS = 10


@dataclass
class Misconception:
    task: Task
    name: str
    advice: str
    section: str
    students: int = 0


def _distribution(scores: list[float], max_score: float) -> Canvas:
    bins = Counter(min(BINS - 1, int(BINS * score / max_score + 1e-9)) for score in scores)
    counts = [bins[number] for number in range(BINS)]
    canvas = Canvas(
        740, 250, f"Students in each tenth of the range 0 to {figure(max_score)}: {counts}."
    )
    step, width = math.ceil((max(counts) + 1) / 4), max_score / BINS
    edges = [width * number for number in range(BINS + 1)]
    axes = Axes(canvas, (60, 14, 660, 186), "score", "students", edges, range(0, 5 * step, step))
    for number, count in enumerate(counts):
        if count:
            (left, top), (right, bottom) = (
                axes.at(edges[number], count),
                axes.at(edges[number + 1], 0),
            )
            canvas.rect(left + 3, top, right - left - 6, bottom - top, "blue", radius=2)
            canvas.text((left + right) / 2, top - 10, count, anchor="middle", size=14)
    return canvas


def _pass_rates(tasks: list[Task], graded: list[Standing]) -> Canvas:
    canvas = Canvas(740, 12 + 32 * len(tasks))
    for row, task in enumerate(tasks):
        earned = [task.earned(each.entry) for each in graded if each.entry]
        totals = [total for total in earned if total is not None]
        passed, y = sum(total >= task.points for total in totals), 22 + 32 * row
        reading = (
            f"{passed / len(totals):.0%} ({passed} of {len(totals)})"
            if totals
            else "not marked yet"
        )
        canvas.text(290, y, task.title[:38], anchor="end", size=14)
        canvas.rect(300, y - 9, 300, 18, "grey-soft")
        canvas.rect(300, y - 9, 300 * passed / max(1, len(totals)), 18, "green")
        canvas.text(610, y, reading, size=14)
        canvas.alt += f"{task.title}: {reading}. "
    return canvas


def misconceptions(tasks: list[Task], graded: list[Standing]) -> list[Misconception]:
    """Commonest first. A student counts once, however many of an exercise's checks it fails."""
    found: dict[tuple[str, str], Misconception] = {}
    for standing in graded:
        for task in tasks:
            checks = filter(
                None, (standing.record.checks.get(s.grade_id) for s in reversed(task.graded))
            )
            for name, check in {check.mistake: check for check in checks if check.mistake}.items():
                blank = Misconception(task, name, check.advice, check.section)
                found.setdefault((task.name, name), blank).students += 1
    return sorted(found.values(), key=lambda each: -each.students)


def _concerns(standing: Standing, max_score: float) -> list[str]:
    if standing.status == MISSING:
        return ["handed nothing in"]
    if not standing.entry:
        return standing.problems
    low = standing.entry.total < max_score / 2
    so_far = " so far" if standing.score is None else ""
    return [
        *standing.problems,
        *[f"earned {figure(standing.entry.total)} of {figure(max_score)}{so_far}"] * low,
    ]


def write_report(course: Course, blueprint: Blueprint, everyone: list[Standing], out: Path) -> None:
    graded = [each for each in everyone if each.entry]
    scores = [each.so_far or 0 for each in graded]
    tasks = [task for task in tasks_of(blueprint) if task.points]
    mistakes = misconceptions(tasks, graded)
    concerns = [(each, _concerns(each, blueprint.max_score)) for each in everyone]
    page = templates.get_template("report.html").render(
        unit=blueprint.unit,
        max_score=blueprint.max_score,
        statuses=Counter(each.status for each in everyone),
        median=median(scores) if scores else None,
        distribution=Markup(_distribution(scores, blueprint.max_score or 1).svg()),
        pass_rates=Markup(_pass_rates(tasks, graded).svg()),
        mistakes=mistakes[:MOST_MISTAKES],
        more=max(0, len(mistakes) - MOST_MISTAKES),
        lesson=Lesson(course, blueprint.unit),
        concerns=[(each, why) for each, why in concerns if why],
    )
    write_atomically(out, page)
