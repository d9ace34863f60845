"""The course site and a slide deck for each lesson, built from the lessons alone."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from evalcourse.course.lessons import run_lessons
from evalcourse.course.references import with_pictures
from evalcourse.lectures import assets, destination, frames, site, slides
from evalcourse.lectures.lab import Lab
from evalcourse.lectures.lesson import Lesson
from nlpeval.notebook.cells import Notebook


def build(notebooks: Path, out: Path, lab: Lab | None = None) -> list[str]:
    """Run the lessons and publish them in `out`. Returns notices for the user."""
    destination.check(out)  # before the slow part
    executed, notices = run_lessons(notebooks, extension=frames.__name__)
    for unit, notebook in executed.items():
        notebook["cells"], lost = with_pictures(notebook["cells"], notebooks / f"{unit}.ipynb")
        notices += lost
    return notices + publish(executed, out, lab)


def publish(notebooks: Mapping[str, Notebook], out: Path, lab: Lab | None = None) -> list[str]:
    """Publish each unit's notebook with the outputs that it has. Returns Sphinx's warnings."""
    lessons = [Lesson(unit, notebook["cells"]) for unit, notebook in notebooks.items()]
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
