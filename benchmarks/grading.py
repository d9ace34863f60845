"""Grading and feedback for a simulated class on unit 04, against plain nbgrader in the same run.

Every time is that of a whole command, start-up included, in a course that has graded nothing.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

import psutil

from evalcourse.authoring.scaffold import init
from evalcourse.course.folder import CONFIG, Course
from evalcourse.course.master import blueprint_of
from evalcourse.simulation.damage import DAMAGES, saved
from evalcourse.simulation.oddities import HEAVY, lines_above_an_answer
from evalcourse.simulation.students import simulated_notebooks

UNIT = "04-multi-class"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


def class_of(
    size: int, template: Course, folder: Path, heavy: bool = False, damaged: bool = False
) -> Course:
    """A smaller class is the start of a larger one.

    With `heavy`, a tenth use pandas, scikit-learn or matplotlib. With `damaged`, a third are.
    """
    course, rng = Course.at(shutil.copytree(template.root, folder)), Random(4)
    notebooks = simulated_notebooks(blueprint_of(course, UNIT), seed=4)
    for number, notebook in enumerate(islice(notebooks, size)):
        if heavy and number % 10 == 0:
            lines_above_an_answer(HEAVY[number // 10 % len(HEAVY)])(notebook, Random(number))
        if damaged and number % 3 == 1:
            rng.choice(DAMAGES)(notebook, rng)
        place = course.folder("submitted", UNIT, f"s{number:04}")
        place.mkdir(parents=True)
        (place / f"{UNIT}.ipynb").write_bytes(saved(notebook))
    return course


def resident(process: psutil.Process) -> int:
    """Pages that forks share are counted in each of them, so this errs on the high side."""
    try:
        return int(process.memory_info().rss) + sum(map(resident, process.children()))
    except psutil.Error:
        return 0


def timed(course: Course, *command: str, watch_memory: bool = False) -> tuple[float, int]:
    """Seconds, and the most bytes that its processes held together."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        run = psutil.Popen(command, cwd=course.root, env=ENVIRONMENT, stdout=log, stderr=log)
        while watch_memory and run.poll() is None:
            peak = max(peak, resident(run))
            try:
                run.wait(0.5)
            except (psutil.TimeoutExpired, subprocess.TimeoutExpired):
                continue
        status, seconds = run.wait(), time.perf_counter() - start
        log.seek(0)
        if "Not enforced" in (said := log.read()) or status:
            sys.exit(f"{' '.join(command)} did not run as it should:\n{said}")
    return seconds, peak


def scores(course: Course, students: list[str]) -> list[dict[str, float | None]]:
    with course.gradebook() as book:
        notebooks = [book.find_submission_notebook(UNIT, UNIT, student) for student in students]
        return [{grade.name: grade.auto_score for grade in each.grades} for each in notebooks]


def race(name: str, ours: Course, stock: Course, command: tuple[str, ...], peer: str) -> float:
    """Print both times, and return ours for one submission."""
    size, sample = len(ours.students(UNIT)), stock.students(UNIT)
    (stock.root / CONFIG).write_text("")
    # Its start-up is taken off nbgrader's time, since a small sample would bear more of it.
    start_up = timed(stock, "nbgrader", "--version")[0]
    seconds = timed(ours, *command)[0]
    theirs = (timed(stock, "nbgrader", peer, UNIT)[0] - start_up) / len(sample)
    if scores(ours, sample) != scores(stock, sample):
        sys.exit("The two graders disagree.")
    print(
        f"{name}: {size} in {seconds:.1f} s, {seconds / size:.4f} s each; "
        f"nbgrader {peer} {theirs:.2f} s each; {theirs * size / seconds:.0f} times faster",
        flush=True,
    )
    return seconds / size


def race_on_a_late_file(ours: Course, stock: Course, command: tuple[str, ...]) -> None:
    """Both have graded their class. Here nbgrader's start-up counts, as ours does."""
    our_times, their_times = [], []
    for student in stock.students(UNIT)[:5]:
        for course in (ours, stock):
            work, late = (course.folder("submitted", UNIT, each + student) for each in ("", "late"))
            shutil.copytree(work, late)
        our_times.append(timed(ours, *command)[0])
        their_times.append(timed(stock, "nbgrader", "autograde", UNIT)[0])
    mine, theirs = median(our_times), median(their_times)
    print(f"one late file: {mine:.2f} s; nbgrader {theirs:.2f} s; {theirs / mine:.1f} times faster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--sample", type=int, default=30, help="how many plain nbgrader grades")
    parser.add_argument("--large", type=int, default=2000, help="0 skips the large class")
    options = parser.parse_args()
    grade = ("evalcourse", "grade", UNIT, "--jobs", "2")
    with tempfile.TemporaryDirectory() as scratch:
        template = init(Path(scratch, "template"))
        ours = class_of(options.size, template, Path(scratch, "tidy"))
        stock = class_of(options.sample, template, Path(scratch, "stock"))
        each = race("grade, tidy class", ours, stock, grade, "autograde")
        race("feedback", ours, stock, ("evalcourse", "feedback", UNIT), "generate_feedback")
        race_on_a_late_file(ours, stock, grade)
        # Plain nbgrader stops at damage, or skips the cells, so it gets the same work undamaged.
        ours = class_of(options.size, template, Path(scratch, "real"), heavy=True, damaged=True)
        stock = class_of(options.sample, template, Path(scratch, "real-stock"), heavy=True)
        race("grade, realistic class", ours, stock, grade, "autograde")
        print(f"The {options.sample} of each class that both graded have the same scores.")
        if options.large:
            large = class_of(options.large, template, Path(scratch, "large"))
            seconds, peak = timed(large, *grade, watch_memory=True)
            print(
                f"grade: {options.large} in {seconds:.1f} s, "
                f"{seconds / options.large / each:.2f} times the time each; "
                f"at most {peak / 2**20:.0f} MB in all"
            )


if __name__ == "__main__":
    main()
