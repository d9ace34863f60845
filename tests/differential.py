"""Run generated untidy, honest notebooks in a real ipykernel and in the grader, and compare.

    python tests/differential.py 500

The kernel's side uses none of the grader's repairs. It runs the student's cells as they stand, with
each test after the cell that calls its check, after any later cell that defines its answer again,
and at the end. An exercise keeps the best. That kernel has a stand-in for Colab. The grader gets
each notebook twice: with the outputs that the kernel gave, and with them cleared.
"""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import habits
from courses import ROOT, Scratch
from evalcourse.grading.pool import Pool
from evalcourse.simulation import damage, oddities
from evalcourse.simulation.students import simulated_notebooks
from nlpeval.notebook.cells import is_code, text_of
from nlpeval.notebook.kernel import in_a_kernel
from nlpeval.notebook.reading import parse

UNITS = ["01-positives-negatives", "03-f1", "04-multi-class", "07-tasks-and-spans"]
SETUP = """\
from nlpeval.checks import check as _check
from nlpeval.checks.keys import unit_files as _keys
_keys.keys_at_hand()
import sys as _sys, types as _types
_sys.modules["google"] = _types.ModuleType("google")
_sys.modules["google.colab"] = _sys.modules["google"].colab = _types.ModuleType("google.colab")
_sys.modules["google.colab"].drive = _types.SimpleNamespace(mount=print)
def _test(source):
    import os
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    try:
        exec(source, globals() | {"check": _check})
        print("passed")
    except Exception:
        pass
    del os.environ["NBGRADER_EXECUTION"]
"""
EDITORS = [
    damage.copy_answer,
    damage.retype_answer,
    damage.strip_metadata,
    damage.strip_ids,
    damage.save_elsewhere,
]


def untidy(blueprint, seed):
    rng, notebook = Random(seed), next(simulated_notebooks(blueprint, seed))
    changes = rng.sample(habits.REARRANGEMENTS, rng.randint(0, 2))
    lines = rng.sample(habits.HARMLESS, rng.randint(1, 3))
    lines += rng.sample(habits.REFUSABLE, rng.random() < 0.3)
    lines += rng.sample(oddities.HEAVY, rng.random() < 0.1)
    lines += rng.sample(habits.SLIPS, rng.random() < 0.15)
    needs = [habits.answer_that_needs(*each) for each in habits.RELIED_ON.values()]
    needs += [habits.constant_from_a_lower_cell] * 2
    changes[:0] = rng.sample(needs, rng.random() < 0.4)
    changes += map(oddities.lines_above_an_answer, lines)
    for change in [*changes, *rng.sample(EDITORS, rng.randint(0, 2))]:
        change(notebook, rng)
    return notebook


def outputs_of(ran):
    printed = [{"output_type": "stream", "name": "stdout", "text": ran.printed}]
    raised = [{"output_type": "error", "ename": ran.error, "evalue": ran.detail}]
    return printed * bool(ran.printed) + raised * bool(ran.error)


def run_in_jupyter(notebook, blueprint):
    """The marks that it earns there. Its cells get their outputs."""
    code, places = list(filter(is_code, notebook["cells"])), []
    tests = [slot for slot in blueprint.slots if slot.is_test]
    steps, met = [(None, SETUP)], set()

    def run(when, some):
        steps.extend(((when, test.grade_id), f"_test({test.text!r})") for test in some)

    steps += [(None, text) for text in map(text_of, code) if habits.RAN_FIRST in text]
    for place, text in enumerate(map(text_of, code)):
        places.append(len(steps))
        steps.append((None, text))
        run(place, [t for t in tests if t.exercise in met and f"def {t.exercise}(" in text])
        called = [test for test in tests if test.visible.strip() in text]
        run("in place", called)
        met.update(test.exercise for test in called)
    run("at the end", tests)
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "unit")
        folder.mkdir()
        for name, path in blueprint.files.items():
            shutil.copyfile(path, folder / name)
        ran = in_a_kernel([source for _, source in steps], folder, 300)
    for cell, place in zip(code, places, strict=True):
        cell.update(outputs=outputs_of(ran[place]), execution_count=place)
    passed = {
        step
        for (step, _), each in zip(steps, ran, strict=True)
        if each.printed.endswith("passed\n")
    }
    marks = {}
    for exercise in {test.exercise for test in tests}:
        own = [test for test in tests if test.exercise == exercise]
        tries = [
            {t.grade_id: t.points if (when, t.grade_id) in passed else 0 for t in own}
            for when in {step[0] for step, _ in steps if step}
        ]
        marks |= max(tries, key=lambda each: sum(each.values()))
    return marks


def outcome_of(result, theirs):
    """Either "same", "held" or the marks that differ in silence."""
    silent = {
        name: (mark, result.scores[name])
        for name, mark in theirs.items()
        if mark != result.scores[name] and name not in result.holds
    }
    return str(silent) if silent else "held" if result.holds else "same"


def compare(seeds):
    """Each seed twice: whether its outputs were "saved" or "cleared", and the outcome."""
    blueprints = [Scratch(ROOT, unit).blueprint for unit in UNITS]
    with Pool([ROOT], jobs=1) as pool:
        for seed in seeds:
            blueprint = blueprints[seed % len(blueprints)]
            notebook = untidy(blueprint, seed)
            works = {"cleared": parse(damage.saved(notebook))}
            theirs = run_in_jupyter(notebook, blueprint)
            works["saved"] = parse(damage.saved(notebook))
            for outputs, result in pool.grade_all(works, blueprint):
                yield seed, outputs, outcome_of(result, theirs)


if __name__ == "__main__":
    outcomes = Counter()
    for seed, outputs, outcome in compare(range(*map(int, sys.argv[1:]))):
        silent = outcome not in ("same", "held")
        outcomes[outputs, "silent" if silent else outcome] += 1
        if silent:
            print(f"seed {seed}, outputs {outputs}, as (Jupyter, grader): {outcome}", flush=True)
    for (outputs, outcome), count in sorted(outcomes.items()):
        print(f"outputs {outputs}: {count} {outcome}")
    sys.exit(any(outcome == "silent" for _, outcome in outcomes))
