"""Time `evalcourse exam` against Typst alone, and count how often a wrong version is caught.

python benchmarks/exams.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from evalcourse.course.exam_master import cell_of
from evalcourse.course.folder import Course
from evalcourse.display import print_table
from evalcourse.exams.answer_page import AnswerPage
from evalcourse.exams.marking import better_version
from evalcourse.exams.setting import new_exam
from evalcourse.files import QUESTIONS
from evalcourse.questions.bank import questions_of
from evalcourse.simulation.sitting import typed_answer

ROOT = Path(__file__).resolve().parents[1]
VERSIONS, TARGET = 4, 10  # seconds
EXAMS, STUDENTS = 5, 200
TYPST_ALONE = "import sys, typst\nfor path in sys.argv[1:]: typst.compile(path)"


def timed(folder: Path, *arguments: str) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    after = os.times()
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4])


def setting_times() -> float:
    """Returns the longest time by the clock."""
    rows, slowest = [], 0.0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("source", QUESTIONS):
            shutil.copytree(ROOT / part, folder / part)
        for minutes in (30, 60, 120):
            command = f"exam all --versions {VERSIONS} --minutes {minutes} --seed 1 --out {minutes}"
            clock, cpu = timed(folder, "-m", "evalcourse", *command.split())
            sources = map(str, (folder / str(minutes)).glob("*-?.typ"))
            _, alone = timed(folder, "-c", TYPST_ALONE, *sources)
            slowest = max(slowest, clock)
            rows.append([minutes, *(f"{each:.1f}" for each in (clock, cpu, alone, cpu / alone))])
    print(f"Setting {VERSIONS} versions over every unit (target: under {TARGET} s by the clock)")
    print_table(["minutes", "clock, s", "CPU, s", "Typst alone, CPU s", "ratio"], rows)
    return slowest


def wrong_versions() -> None:
    questions, rng, rows = questions_of(Course.at(ROOT), ["all"]), Random(2), []
    for minutes in (15, 30, 60):
        caught = held_for_nothing = 0
        for seed in range(EXAMS):
            exam = new_exam(questions, VERSIONS, minutes, f"benchmark {seed}").exam
            for _ in range(STUDENTS):
                (sat, mistyped), ability = rng.sample([*exam.versions], 2), rng.uniform(0.1, 1)
                answers = (typed_answer(each, ability, rng) for each in exam.versions[sat])
                page = AnswerPage({cell_of(n): each for n, each in enumerate(answers, 1)})
                caught += bool(better_version(exam, page, mistyped))
                held_for_nothing += bool(better_version(exam, page, sat))
        rows.append([minutes, caught, held_for_nothing])
    print(f"\nOf {EXAMS * STUDENTS:,} simulated answer pages, how many are held")
    print_table(["minutes", "under a wrong version", "under the right one"], rows)


if __name__ == "__main__":
    longest = setting_times()
    wrong_versions()
    sys.exit(longest >= TARGET)
