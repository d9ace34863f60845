"""A Jupyter server extension that keeps formgrader in step with the commands.

On its own, formgrader keeps the gradebook open while its server runs, with a copy of each mark
that it has read. After a command it would show the copy, and would say "saved" but write nothing
when a marker gave the copy's value again. If the file was replaced, it would save nothing at all.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import Timeout
from nbgrader.server_extensions.formgrader.apihandlers import CommentHandler, GradeHandler
from nbgrader.server_extensions.formgrader.base import BaseHandler

from evalcourse.errors import CourseError


def _note_in_history(root: Path, unit: str, student: str) -> None:
    """If a command is running, or the course has a fault, the next command does this."""
    if not (root / "history" / unit).is_dir():  # it may be some other nbgrader course
        return
    from evalcourse.course.folder import Course  # here, so that Jupyter starts no slower
    from evalcourse.course.master import blueprint_of
    from evalcourse.marks.saving import saved_standings

    with suppress(CourseError, Timeout):
        course = Course.at(root)
        with course.lock().acquire(blocking=False):
            saved_standings(course, blueprint_of(course, unit), [student])


def _after_request(handler: Any) -> None:
    gradebook, handler.settings["nbgrader_gradebook"] = handler.settings["nbgrader_gradebook"], None
    if not gradebook:
        return
    finders = {
        GradeHandler: gradebook.find_grade_by_id,
        CommentHandler: gradebook.find_comment_by_id,
    }
    with gradebook:
        find = finders.get(type(handler))
        if not (find and handler.request.method == "PUT" and handler.get_status() == 200):
            return
        submission = find(*handler.path_args).assignment
        unit, student = submission.name, submission.student_id
    _note_in_history(Path(handler.coursedir.root), unit, student)


def _load_jupyter_server_extension(server: Any) -> None:
    BaseHandler.on_finish = _after_request
