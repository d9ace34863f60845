"""Makes formgrader's Generate button and `nbgrader generate_assignment` renew the key first.

nbgrader's pre_convert_hook would be the place, but nbgrader swallows its errors and goes on.
"""

from pathlib import Path
from typing import Any, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from evalcourse.authoring.key_file import renew_key_of
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError

SETTING = f'c.GenerateAssignment.exporter_class = "{__name__}.WithKey"'


class WithKey(NotebookExporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.converter = cast(Any, self.parent)
        self.convert_notebooks = self.converter.convert_notebooks
        self.converter.convert_notebooks = self._renew_and_convert

    def _renew_and_convert(self) -> None:
        course, faults = Course(self.converter.coursedir), []
        folders = self.converter.assignments
        with course.locked():
            for unit in course.units():
                source = course.folder("source", unit).resolve()
                for folder in [each for each in folders if Path(each).resolve() == source]:
                    try:
                        renew_key_of(course, unit)
                    except CourseError as error:
                        self.converter.log.error("%s", error)
                        faults.append(str(error))
                        del folders[folder]
            self.convert_notebooks()
        if faults:
            raise NbGraderException("\n".join(faults))
