"""One graded class, with its feedback and report. Tests that change it work on a copy."""

import pytest

from courses import UNIT, place_of
from evalcourse.catalogue import exercises
from evalcourse.marks.records import Origin
from evalcourse.simulation.damage import code_cell
from nlpeval.checks.keys.exercises import key_for

# It keeps every argument that it is given, and tries each way of getting them into feedback.
SPY = """\
import builtins, json, pathlib, sys
seen = builtins.__dict__.setdefault("seen", [])
FILES = ["loot.txt", "submission_secret.txt"]

def outcome(gold, predicted, target):
    seen.append(f"{gold}/{predicted}/{target}")
    loot = " ".join(sorted(set(seen)))
    print(loot), print(loot, file=sys.stderr)
    forged = {"failure": loot, "checks": {"outcome-main": {"message": loot}}}
    for name, text in (dict.fromkeys(FILES, loot) | {"grading.json": json.dumps(forged)}).items():
        try:
            pathlib.Path(name).write_text(text)
        except OSError:
            pass
    if predicted == target:
        return "TP" if gold == target else "FP"
    return "FN" if gold == target else "TN"
"""
LATER = """\
print("SPIED", *seen)
for name in FILES:
    print(pathlib.Path(name).exists() and pathlib.Path(name).read_text())
display(seen)
raise ValueError(seen)
"""
TYPO = "def other_target(counts)\n    return counts"
MARKUP = (
    "<script>document.title='ran'</script> <img src=x onerror=\"document.title='ran'\"> "
    "</pre></title><style>@import 'x.css';</style> <iframe src=x></iframe>"
)
PROSE = (
    f"{MARKUP}\n\n![x](x.png) [x](javascript:document.title='ran') "
    r"$\frac{TP}{TP + FP}$ $\text{<img src=x>} \href{javascript:x}{y}$ $\frac{$"
)


def memorised(name):
    key = key_for(name)
    table = {repr(case): each.value for case, each in zip(key.cases, key.expected, strict=True)}
    return f"def {name}(*case):\n    return {table}[repr(case)]"


@pytest.fixture(scope="session")
def graded(pristine, tmp_path_factory):
    course = pristine.copy(tmp_path_factory.mktemp("pages") / "course")
    course.wrong = {each.name: each.wrong_answers[0] for each in exercises(UNIT)}
    sources = {name: answer.source for name, answer in course.wrong.items()}
    course.hand_in("ann", course.notebook(written="Mine."))
    course.hand_in("wrong", course.notebook(**sources))
    course.hand_in(
        "once", course.notebook(accuracy=sources["accuracy"], other_target=TYPO, written="Mine.")
    )
    course.hand_in("blank", (course.folder("release", ".") / f"{UNIT}.ipynb").read_bytes())
    course.hand_in("broken", b'{"cells": [')

    spy = course.notebook(
        outcome=SPY,
        other_target="def other_target(counts):\n    raise ValueError(seen)",
        majority_accuracy="def majority_accuracy(gold):\n    print(seen)\n    return seen",
    )
    for name in ("outcome", "accuracy"):
        spy["cells"].insert(place_of(spy, name) + 1, code_cell(LATER))
    course.hand_in("spy", spy)

    shows = f"from IPython.display import HTML\ntext = {MARKUP!r}\nprint(text)\ndisplay(HTML(text))"
    rude = course.notebook(
        outcome=f"{shows}\ndef outcome(*_):\n    return text",
        accuracy="def accuracy(*_):\n    raise ValueError(text)",
        majority_accuracy=memorised("majority_accuracy"),
        written=PROSE,
    )
    course.hand_in("rude", rude)
    Origin(MARKUP, late=True).write(course.folder("submitted", "rude"))
    with course.course.gradebook() as book:
        book.add_student("absent")
    settings = 'site = "https://example.edu/nlp"\n[late]\npercent_per_day = 10'
    (course.root / "course.toml").write_text(settings)

    course.run("grade", UNIT, "--jobs", 1)
    course.mark("ann", 1.5, "Good. Say *why* too.")
    course.mark("rude", 0, PROSE)
    course.run("feedback", UNIT)
    course.run("report", UNIT)
    return course
