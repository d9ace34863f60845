"""How much of a simulated class is held, when every student mounts Drive and a fifth skip work.

    python benchmarks/holds.py [STUDENTS]

Half mount it in a cell of its own, and half above an answer. Their outputs are cleared, so the
grader has no evidence from them, and one in ten has a typo besides.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.grading.pool import Pool
from evalcourse.simulation.damage import code_cell, saved
from evalcourse.simulation.oddities import MOUNT_DRIVE, lines_above_an_answer
from evalcourse.simulation.students import simulated_notebooks
from nlpeval.notebook.cells import Notebook
from nlpeval.notebook.reading import parse

ROOT = Path(__file__).parents[1]
UNITS = ["01-positives-negatives", "03-f1", "04-multi-class", "11-error-analysis"]
GOAL = 0.02
TYPOS = [("return ", "return totl + "), ("):", ")"), ("return", "retrun")]


def colab_class(blueprint: Blueprint, size: int) -> Iterator[Notebook]:
    rng = Random(size)
    answers = [n for n, slot in enumerate(blueprint.slots) if slot.functions]
    for number, notebook in enumerate(islice(simulated_notebooks(blueprint, size), size)):
        skipped, mistyped = rng.sample(answers, 2)
        if number % 5 == 0:
            notebook["cells"][skipped]["source"] = blueprint.slots[skipped].visible
        if number % 10 == 3:
            cell = notebook["cells"][mistyped]
            cell["source"] = cell["source"].replace(*rng.choice(TYPOS))
        if number % 2:
            lines_above_an_answer(MOUNT_DRIVE)(notebook, rng)
        else:
            notebook["cells"].insert(0, code_cell(MOUNT_DRIVE))
        yield notebook


def held(blueprint: Blueprint, size: int, pool: Pool) -> int:
    works = {n: parse(saved(notebook)) for n, notebook in enumerate(colab_class(blueprint, size))}
    results = [result for _, result in pool.grade_all(works, blueprint)]
    return sum(bool(result.holds or result.failure) for result in results)


if __name__ == "__main__":
    size, course = int(sys.argv[1]) if sys.argv[1:] else 50, Course.at(ROOT)
    with Pool([ROOT]) as pool:
        counts = {unit: held(blueprint_of(course, unit), size, pool) for unit in UNITS}
    for unit, count in counts.items():
        print(f"{unit}: {count} of {size} held")
    sys.exit(sum(counts.values()) >= GOAL * size * len(UNITS))
