"""A Jupyter server extension that keeps formgrader in step with the commands.

On its own, formgrader keeps the gradebook open while its server runs, with a copy of each mark
that it has read. After a command it would show the copy, and would say "saved" but write nothing
when a marker gave the copy's value again. If the file was replaced, it would save nothing at all.
"""

from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import Any

from nbgrader.server_extensions.formgrader.apihandlers import CommentHandler, GradeHandler
from nbgrader.server_extensions.formgrader.base import BaseHandler

# At start-up, and not on first use: importing them while a marker types would hold up saves.
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.errors import CourseError
from evalcourse.marks.saving import saved_standings

PAUSE = 1.0  # seconds without a save, after which a student's marks go into the history
_timers: dict[tuple[Path, str, str], Timer] = {}


def _note_in_history(root: Path, unit: str, student: str) -> None:
    with suppress(CourseError):  # the next command reports it, and notes the marks
        course = Course.at(root)
        with course.locked():
            saved_standings(course, blueprint_of(course, unit), [student])


def _note_soon(root: Path, unit: str, student: str) -> None:
    """In a thread: saves that queue up behind a busy server can be taken in the wrong order."""
    if (root / "history" / unit).is_dir():  # or else it may be some other nbgrader course
        key = root, unit, student
        if key in _timers:
            _timers[key].cancel()
        _timers[key] = Timer(PAUSE, _note_in_history, key)
        _timers[key].start()


def _after_request(handler: Any) -> None:
    if not (gradebook := handler.settings["nbgrader_gradebook"]):
        return
    with gradebook:  # this closes it, and its next use opens the file again
        saved = handler.request.method == "PUT" and handler.get_status() == 200
        if saved and isinstance(handler, GradeHandler | CommentHandler):
            is_mark = isinstance(handler, GradeHandler)
            find = gradebook.find_grade_by_id if is_mark else gradebook.find_comment_by_id
            submission = find(*handler.path_args).assignment
            _note_soon(Path(handler.coursedir.root), submission.name, submission.student_id)


def _load_jupyter_server_extension(server: Any) -> None:
    BaseHandler.on_finish = _after_request
