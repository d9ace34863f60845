"""Has formgrader's Generate button and `nbgrader generate_assignment` do as `release` does.

nbgrader's pre_convert_hook would be the place, but nbgrader swallows its errors and goes on.
"""

from pathlib import Path
from typing import Any, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from evalcourse.authoring.key_renewal import needs_key, renew_key
from evalcourse.authoring.release import notices, register_if_changed
from evalcourse.course.conversion import warnings_to
from evalcourse.course.folder import Course
from evalcourse.course.guard import beside_master, refuse_secrets
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.marks.saving import refresh
from evalcourse.marks.soundness import soundness


class WithKey(NotebookExporter):
    takes_the_lock = True

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.converter = cast(Any, self.parent)
        self.convert_notebooks = self.converter.convert_notebooks
        self.converter.convert_notebooks = self._renew_and_convert

    def _prepare(self, course: Course, unit: str) -> str:
        """nbgrader deletes release/UNIT before it meets a fault, so look for those first.

        Returns a warning if the master's own solution fails.
        """
        refuse_secrets(course, beside_master(course, unit))
        if not needs_key(course, unit):
            return ""
        blueprint = blueprint_of(course, unit)
        with warnings_to(self.converter.log):
            renew_key(course, blueprint)
        refresh(course, unit)
        if not self.converter.no_database:
            register_if_changed(course, blueprint)
        solution = soundness(course, blueprint)
        return f"{solution.fault}. Run `evalcourse verify {unit}`." if solution.failed else ""

    def _renew_and_convert(self) -> None:
        course, faults = Course(self.converter.coursedir), []
        folders, log = self.converter.assignments, self.converter.log
        with course.locked():
            for unit in course.units():
                source = course.folder("source", unit).resolve()
                for folder in [each for each in folders if Path(each).resolve() == source]:
                    try:
                        faults.append(self._prepare(course, unit))
                    except CourseError as error:
                        faults.append(str(error))
                        del folders[folder]
            self.convert_notebooks()
        for notice in notices(course):
            log.warning("%s", notice)
        if said := "\n".join(filter(None, faults)):
            log.error("%s", said)
            raise NbGraderException(said)
