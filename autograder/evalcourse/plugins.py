"""What nbgrader_config.py names, so that nbgrader's commands and formgrader do as ours do.

nbgrader offers no way to name an Autograde subclass, and a preprocessor comes too late to mend a
renamed or unreadable file. But a converter does make its configured exporter just before its main
loop, so these exporters take that loop's place.
"""

from fnmatch import fnmatchcase
from typing import Any, NoReturn, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from evalcourse.authoring.key_renewal import renew_key
from evalcourse.batch import grade_and_save
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.conversion import Conversion, warnings_to
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool
from evalcourse.marks.saving import noted_standings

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
        with warnings_to(log):
            renew_key(course, blueprint)
        seconds = timeout if timeout and timeout > 0 else DEFAULT_TIMEOUT
        with Pool(course.secrets()) as pool:
            force = self.converter.force
            run = grade_and_save(course, blueprint, pool, seconds, force, self.wanted)
        asked = run.everyone
        for gap in run.gaps:
            log.warning("Not enforced on this system: %s.", gap)
        for change in run.changes:
            if change.before:
                say = log.warning if change.direction < 0 else log.info
                say("%s %s: from %s to %s", *change.row())
        for each in asked:
            for repair in each.record.repairs:
                log.info("%s: %s", each.student, repair)
            for problem in each.problems:
                log.warning("%s needs attention: %s", each.student, problem)
        faults = [run.unsound] if run.unsound else []
        if failed := [each.student for each in asked if each.record.failure]:
            faults.append(f"Everyone was graded except {', '.join(failed)}.")
        if faults:
            raise CourseError(" ".join(faults))


class CourseFeedback(_Takeover):
    def convert(self, course: Course, blueprint: Blueprint) -> None:
        from evalcourse.pages.feedback import write_feedback  # grading imports this file too

        wanted = [*filter(self.wanted, course.students(blueprint.unit))]
        asked = noted_standings(course, blueprint, wanted)
        changed = [each.student for each in asked if each.needs_grading]
        pages = write_feedback(course, blueprint, [s for s in asked if s.student not in changed])
        self.converter.log.info("Wrote %d feedback pages", len(pages))
        if changed:
            raise CourseError(
                f"Autograde these first; their pages are unchanged: {', '.join(changed)}."
            )
