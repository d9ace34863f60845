"""What nbgrader_config.py names, so that nbgrader's commands and formgrader do as ours do.

nbgrader offers no way to name an Autograde subclass, and a preprocessor comes too late to mend a
renamed or unreadable file. But a converter does make its configured exporter just before its main
loop, so these exporters take that loop's place.
"""

from fnmatch import fnmatchcase
from typing import Any, NoReturn, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from evalcourse.batch import grade_unit
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.conversion import Conversion
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool, default_jobs
from evalcourse.marks.scores import CHANGED, save_lateness, standings
from evalcourse.pages.feedback import write_feedback

UNKNOWN_NBGRADER = (
    "This version of nbgrader does not let the course take over. "
    "Use `evalcourse grade` and `evalcourse feedback`, or install nbgrader 0.9."
)


class _Takeover(NotebookExporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.converter = cast(Any, self.parent)
        if not hasattr(self.converter, "convert_notebooks"):
            self._refuse()
        self.converter.convert_notebooks = self._convert_units

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        """nbgrader's own loop would run students' code unconfined, and show the hidden tests."""
        self.converter.log.error(UNKNOWN_NBGRADER)
        raise NbGraderException(UNKNOWN_NBGRADER)

    from_filename = from_file = from_notebook_node = _refuse

    def wanted(self, student: str) -> bool:
        layout = self.converter.coursedir
        excluded = student in layout.student_id_exclude.split(",")
        return fnmatchcase(student, layout.student_id) and not excluded

    def _convert_units(self) -> None:
        course = Course(self.converter.coursedir)
        units = [unit for unit in course.units() if fnmatchcase(unit, course.layout.assignment_id)]
        try:
            for line in Conversion(course, type(self.converter)).unapplied():
                self.converter.log.warning("%s", line)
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
        save_lateness(course, blueprint, asked)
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
        changed = [each.student for each in asked if CHANGED in each.problems]
        pages = write_feedback(course, blueprint, [s for s in asked if s.student not in changed])
        self.converter.log.info("Wrote %d feedback pages", len(pages))
        if changed:
            raise CourseError(
                f"Autograde these first; their pages are unchanged: {', '.join(changed)}."
            )
