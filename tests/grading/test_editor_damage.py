"""Any mix of editor damage leaves the score that the answers earn."""

from random import Random

import pytest

from courses import ROOT, Scratch
from evalcourse.catalogue import exercises
from evalcourse.course.answers import answered
from evalcourse.grading.pool import Pool
from evalcourse.simulation.damage import DAMAGES, saved
from nlpeval.notebook.reading import parse

pytestmark = pytest.mark.slow

WRITTEN = "Accuracy hides the misses."


@pytest.mark.parametrize("unit", ["01-positives-negatives", "04-multi-class", "08-structure"])
def test_damage_never_changes_a_score(unit):
    scratch, rng = Scratch(ROOT, unit), Random(unit)
    works, recipes = {}, {}
    for student in range(12):
        answers = {"written": WRITTEN} if rng.random() < 0.7 else {}
        for exercise in exercises(unit):
            if rng.random() < 0.85:
                kind = exercise.right_answers if rng.random() < 0.7 else exercise.wrong_answers
                answers[exercise.name] = rng.choice(kind).source
        for attempt in range(8):
            notebook = answered(scratch.blueprint, answers)
            recipes[student, attempt] = rng.choices(DAMAGES, k=attempt and rng.randint(2, 9))
            for damage in recipes[student, attempt]:
                damage(notebook, rng)
            works[student, attempt] = parse(saved(notebook, rng.choice(["utf-8", "utf-8-sig"])))
    with Pool([ROOT]) as pool:
        results = dict(pool.grade_all(works, scratch.blueprint))
    assert len({str(results[student, 0].scores) for student in range(12)}) > 6
    for (student, attempt), result in results.items():
        clean = results[student, 0]
        recipe = [damage.__name__ for damage in recipes[student, attempt]]
        assert result.scores == clean.scores, (student, attempt, recipe)
        assert (WRITTEN in result.notebook) == (WRITTEN in clean.notebook)
