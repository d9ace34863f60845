"""CPU time of the term's commands for a class of 2,000, as a multiple of their time for 200.

A simulated class hands in two units through Moodle, whose ids change with each. Grading is not what
is measured: a few notebooks are graded, and each student gets one of those results with a written
answer of their own. Start-up is left out of the times, as it would flatter the ratios, but
for the commands about one student, which are timed as the instructor waits for them.
"""

import argparse
import gc
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any, cast

from openpyxl import load_workbook

from evalcourse.authoring.scaffold import init
from evalcourse.batch import grade_unit
from evalcourse.cli import main
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.display import print_table
from evalcourse.files import write_zip
from evalcourse.grading.pool import Pool
from evalcourse.grading.result import Result
from evalcourse.lms.sheets import write_rows
from evalcourse.marks.saving import saved_standings
from evalcourse.simulation.damage import saved
from evalcourse.simulation.students import simulated_notebooks
from nlpeval.notebook.reading import parse

UNITS = ["01-positives-negatives", "03-f1"]
MOST = 1.2  # times the ratio of the class sizes
FOR_ONE_STUDENT = {"show": 2, "adjust": 2}  # the most that their ratios may be
PLACEHOLDER = "WRITTEN-ANSWER"
WORDS = "the model misses precision recall a of false alarm would because F1 is high low so"
HEADER = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)"

Samples = dict[str, list[tuple[bytes, Result]]]  # by unit


def written(seed: str) -> str:
    """From a small vocabulary, so that many answers share phrases."""
    return " ".join(Random(seed).choices(WORDS.split(), k=80))


def graded_samples(folder: Path) -> Samples:
    course, samples = init(folder, UNITS), {}
    with Pool(course.secrets(), 1) as pool:
        for unit in UNITS:
            blueprint = blueprint_of(course, unit)
            (place,) = [n for n, slot in enumerate(blueprint.slots) if slot.grade_id == "written"]
            notebooks = list(islice(simulated_notebooks(blueprint, seed=1), 5))
            for notebook in notebooks:
                notebook["cells"][place]["source"] = PLACEHOLDER
            files = {str(n): saved(notebook) for n, notebook in enumerate(notebooks)}
            results = pool.grade_all({n: parse(file) for n, file in files.items()}, blueprint)
            samples[unit] = [(files[n], result) for n, result in results]
    return samples


class GradedAlready:
    """In place of the pool."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results

    def grade_all(self, folders: dict[str, Path], *_: Any) -> Iterator[tuple[str, Result]]:
        for student, result in zip(folders, cycle(self.results)):
            text = written(student)
            notebook = result.notebook.replace(PLACEHOLDER, text)
            yield student, replace(result, notebook=notebook, answers={"written": text})


def write_moodle_files(course: Course, unit: str, size: int, samples: Samples) -> None:
    rows, files = [[*HEADER.split(","), "Last modified (grade)", "Feedback comments"]], {}
    for number, (content, _) in zip(range(size), cycle(samples[unit])):
        name, participant = f"Simulated {number}", 100_000 * (UNITS.index(unit) + 1) + number
        who = [f"Participant {participant}", name, f"s{number}@example.edu", "Submitted"]
        rows.append([*who, "", "100.00", "Friday, 12 February 2027, 4:30 PM", "-", ""])
        files[f"{name}_{participant}_assignsubmission_file/hw.ipynb"] = content
    write_rows(course.root / "worksheet.csv", rows)
    write_zip(course.root / "download.zip", files)


def fill_in(path: Path) -> None:
    book = load_workbook(path)
    for _, _, _, mark, _, comment, _ in book["Marks"].iter_rows(min_row=2):
        mark.value, comment.value = 1, "A simulated comment."
    book.save(path)


def run_term(folder: Path, size: int, samples: Samples) -> dict[str, float]:
    """CPU seconds by command, over both units."""
    course, seconds = init(folder, UNITS), dict[str, float]()

    def timed(name: str, arguments: str) -> None:
        # A command's own process would not sweep what this one has gathered before it.
        gc.collect()
        gc.freeze()
        said, start = io.StringIO(), time.process_time()
        with chdir(course.root), redirect_stdout(said), redirect_stderr(said):
            status = main([name.split()[0], *arguments.split()])
        seconds[name] = seconds.get(name, 0) + time.process_time() - start
        gc.unfreeze()
        if status:
            sys.exit(f"{name} ended with {status}:\n{said.getvalue()[:2000]}")

    def whole(name: str, arguments: str) -> None:
        """As an instructor waits for it, in a process of its own."""
        start = os.times()
        command = [sys.executable, "-m", "evalcourse", *arguments.split()]
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)
        seconds[name] = sum(os.times()[2:4]) - sum(start[2:4])

    for unit in UNITS:
        write_moodle_files(course, unit, size, samples)
        timed("roster", "worksheet.csv")
        timed("collect", f"{unit} download.zip")
        pool = GradedAlready([result for _, result in samples[unit]])
        with redirect_stderr(io.StringIO()):
            blueprint = blueprint_of(course, unit)
            grade_unit(course, blueprint, cast(Pool, pool))
            saved_standings(course, blueprint)
        timed("marking", f"{unit} --out sheets/{unit} --markers 4")
        for path in (course.root / "sheets" / unit).iterdir():
            fill_in(path)
        timed("marks", f"{unit} sheets/{unit}")
        timed("feedback --zip", f"{unit} --zip feedback.zip")
        timed("export --template", f"{unit} --format moodle --template worksheet.csv --out in.csv")
        timed("report", unit)
    student = f"s{size // 2}@example.edu"
    whole("show", f"show {UNITS[0]} {student}")
    whole("adjust", f"adjust {UNITS[0]} written --student {student} --to 2 --reason Upheld.")
    timed("adjust --everyone", f"{UNITS[0]} accuracy --everyone --to full --reason Unfair.")
    timed("export all", "all --out term.csv")
    assert len(json.loads((course.root / "roster.json").read_bytes())["people"]) == size
    return seconds


def benchmark(small: int, large: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        samples = graded_samples(Path(scratch, "samples"))
        run_term(Path(scratch, "warm-up"), 5, samples)
        # The small class takes a fraction of a second, so one run of it is mostly noise.
        sizes = enumerate((small, small, large, small, small))
        runs = [run_term(Path(scratch, str(turn)), size, samples) for turn, size in sizes]
    many = runs.pop(2)
    few = {name: mean(run[name] for run in runs) for name in many}
    ratios = {name: many[name] / few[name] for name in few}
    print_table(
        ["command", f"CPU s, {small}", f"CPU s, {large}", "ratio"],
        [(name, f"{few[name]:.2f}", f"{many[name]:.2f}", f"{ratios[name]:.1f}") for name in few],
    )
    most = dict.fromkeys(ratios, MOST * large / small) | FOR_ONE_STUDENT
    return int(any(ratios[name] > most[name] for name in ratios))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[200, 2000], metavar="N")
    sys.exit(benchmark(*parser.parse_args().sizes))
