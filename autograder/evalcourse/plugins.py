"""What nbgrader_config.py names, so that nbgrader's commands and formgrader do as ours do.

nbgrader offers no way to name an Autograde subclass, and a preprocessor comes too late to mend a
renamed or unreadable file. But a converter does make its configured exporter just before its main
loop, so these exporters take that loop's place.
"""

from fnmatch import fnmatchcase
from typing import Any, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from evalcourse.authoring.master import blueprint_of
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.grading.blueprint import Blueprint
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool, default_jobs
from evalcourse.marks.batch import grade_unit
from evalcourse.marks.standings import standings
from evalcourse.pages.feedback import write_feedback


class _Takeover(NotebookExporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.converter = cast(Any, self.parent)
        self.converter.convert_notebooks = self._convert_units

    def wanted(self, student: str) -> bool:
        layout = self.converter.coursedir
        excluded = student in layout.student_id_exclude.split(",")
        return fnmatchcase(student, layout.student_id) and not excluded

    def _convert_units(self) -> None:
        course = Course(self.converter.coursedir)
        units = [unit for unit in course.units() if fnmatchcase(unit, course.layout.assignment_id)]
        try:
            with course.locked():
                for unit in units or [course.unit(course.layout.assignment_id)]:
                    self.convert(course, blueprint_of(course, unit))
        except CourseError as error:
            self.converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def convert(self, course: Course, blueprint: Blueprint) -> None:
        raise NotImplementedError


class CourseGrading(_Takeover):
    def convert(self, course: Course, blueprint: Blueprint) -> None:
        log = self.converter.log
        timeout = self.config.Execute.get("timeout") or self.config.ExecutePreprocessor.get(
            "timeout"
        )
        jobs = min(default_jobs(), len(self.converter.assignments))
        with Pool(course.secrets(), jobs) as pool:
            seconds = timeout if timeout and timeout > 0 else DEFAULT_TIMEOUT
            grade_unit(course, blueprint, pool, seconds, self.converter.force, self.wanted)
            for gap in pool.gaps():
                log.warning("Not enforced on this system: %s.", gap)
        asked = [each for each in standings(course, blueprint) if self.wanted(each.student)]
        for each in asked:
            for repair in each.record.repairs:
                log.info("%s: %s", each.student, repair)
            for problem in each.problems:
                log.warning("%s needs attention: %s", each.student, problem)
        if failed := [each.student for each in asked if each.record.failure]:
            raise CourseError(f"Everyone was graded except {', '.join(failed)}.")


class CourseFeedback(_Takeover):
    def convert(self, course: Course, blueprint: Blueprint) -> None:
        asked = [each for each in standings(course, blueprint) if self.wanted(each.student)]
        self.converter.log.info(
            "Wrote %d feedback pages", len(write_feedback(course, blueprint, asked))
        )
