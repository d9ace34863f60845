"""Simulated students of mixed ability, who answer from the catalogue."""

from collections.abc import Iterator
from random import Random

from evalcourse.catalogue import exercises
from evalcourse.course.answers import answered
from evalcourse.course.blueprint import Blueprint
from nlpeval.notebook.cells import Notebook

WRITTEN = (
    "A simulated answer: one number hides which kind of mistake a model makes, "
    "so I would look at $P = \\frac{TP}{TP + FP}$ and recall too."
)


def simulated_notebooks(blueprint: Blueprint, seed: int) -> Iterator[Notebook]:
    """Endless, and no two alike. Each exercise's first wrong answer is the commonest."""
    rng, catalogue = Random(seed), exercises(blueprint.unit)
    written = [slot.grade_id for slot in blueprint.slots if slot.is_answer and not slot.is_code]
    while True:
        ability = rng.uniform(0.35, 1.05)
        answers = dict.fromkeys(written, WRITTEN) if rng.random() < 0.9 else {}
        for exercise in catalogue:
            if rng.random() < ability:
                answer = rng.choice(exercise.right_answers)
            elif rng.random() < 0.85:
                weights = [0.4**rank for rank in range(len(exercise.wrong_answers))]
                (answer,) = rng.choices(exercise.wrong_answers, weights)
            else:
                continue
            answers[exercise.name] = f"{answer.source}  # attempt {rng.randrange(10**6)}"
        yield answered(blueprint, answers)
