"""The course site, with a page, a slide deck and a practice page for each lesson."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from evalcourse.course.lessons import lesson_paths, run_lessons
from evalcourse.course.references import with_pictures
from evalcourse.lectures import assets, destination, frames, site, slides
from evalcourse.lectures.lab import Lab
from evalcourse.lectures.lesson import Lesson
from evalcourse.questions import bank
from evalcourse.questions.drawing import practice_variants
from nlpeval.notebook.cells import Notebook


def build(notebooks: Path, out: Path, lab: Lab | None = None) -> list[str]:
    """Run the lessons and publish them in `out`. Returns notices for the user."""
    # What can fail quickly comes before the slow part.
    destination.check(out)
    questions = bank.load(notebooks.parent, [path.stem for path in lesson_paths(notebooks)])
    for question in questions:
        practice_variants(question)
    executed, notices = run_lessons(notebooks, extension=frames.__name__)
    for unit, notebook in executed.items():
        notebook["cells"], lost = with_pictures(notebook["cells"], notebooks / f"{unit}.ipynb")
        notices += lost
    return notices + publish(executed, out, lab, questions)


def publish(
    notebooks: Mapping[str, Notebook],
    out: Path,
    lab: Lab | None = None,
    questions: Sequence[bank.Question] = (),
) -> list[str]:
    """Publish each unit's notebook with the outputs that it has. Returns Sphinx's warnings."""
    lessons = [
        Lesson(unit, notebook["cells"], [each for each in questions if each.about.unit == unit])
        for unit, notebook in notebooks.items()
    ]
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch)
        warnings = site.write(lessons, built, {unit: lab.links(unit) for unit in notebooks if lab})
        if lab:
            warnings += lab.write(list(notebooks), built / "lab")
        slides.write(lessons, built / "slides")
        assets.copy(built / "_static")
        (built / "frames").mkdir()
        for lesson in lessons:
            (built / "frames" / f"{lesson.unit}.js").write_text(lesson.frames, encoding="utf-8")
        destination.replace(out, built)
    return warnings
