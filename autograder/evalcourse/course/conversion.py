"""nbgrader's settings for autograde and generate_feedback, whose loops this package replaces."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from logging import Logger
from pathlib import Path

from nbgrader.converters import BaseConverter

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError

# They belong to nbgrader's own kernel, preprocessors and templates, which never run here.
NOT_APPLIED = {
    "Autograde": (
        "Autograde.sanitize_preprocessors Autograde.autograde_preprocessors "
        "Autograde.exclude_overwriting Execute ExecutePreprocessor LimitOutput IgnorePattern "
        "OverwriteCells"
    ),
    "GenerateFeedback": "GenerateFeedback.preprocessors GetGrades",
}


class Conversion:
    """Honours the hooks and permissions that a converter is configured with."""

    def __init__(self, course: Course, kind: type[BaseConverter]) -> None:
        self.course, self.kind = course, kind.__name__
        self.converter = kind(course.layout, config=course.config)

    def unapplied(self) -> list[str]:
        """A line for each setting that has no effect."""
        names = NOT_APPLIED[self.kind].split()
        return [
            f"c.{section}.{name} is not applied: this course does not use that part of nbgrader."
            for section, settings in self.course.config.items()
            if isinstance(settings, dict)
            for name in settings
            if (section in names or f"{section}.{name}" in names) and name != "timeout"
        ]

    def _run(self, hook: str, unit: str, student: str) -> None:
        if not (function := getattr(self.converter, hook)):
            return
        step = "submitted" if self.kind == "Autograde" else "autograded"
        folder: Path = self.course.folder(step, unit, student)
        notebooks = sorted(map(str, folder.glob("*.ipynb")))
        try:
            function(assignment=unit, student=student, notebooks=notebooks)
        except Exception as error:  # it is the user's Python, and can raise anything
            raise CourseError(f"Your {hook} failed for {student}: {error!r}") from None

    def before(self, unit: str, student: str) -> None:
        self._run("pre_convert_hook", unit, student)

    def after(self, unit: str, student: str) -> None:
        sections = (self.course.config[name] for name in (self.kind, "BaseConverter"))
        if self.course.layout.groupshared or any("permissions" in each for each in sections):
            self.converter.set_permissions(unit, student)
        self._run("post_convert_hook", unit, student)


@contextmanager
def warnings_to(log: Logger) -> Iterator[None]:
    """Formgrader's buttons show the log, and not what a command would print."""
    printed = io.StringIO()
    try:
        with redirect_stderr(printed):
            yield
    finally:
        for line in printed.getvalue().splitlines():
            log.warning("%s", line.removeprefix("warning: "))
