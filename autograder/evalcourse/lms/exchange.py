"""nbgrader's exchange as the way out and back. nbgrader_config.py names these plug-ins."""

import glob
import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.utils import find_all_files, notebook_hash

from evalcourse.course.folder import Course
from evalcourse.course.guard import refuse_secrets
from evalcourse.errors import CourseError
from evalcourse.marks.records import RECEIPTS

SECRET = RECEIPTS[1]


class ReleaseAssignment(ExchangeReleaseAssignment):
    """It copies whatever is in release/UNIT, where anything may have been put by hand."""

    def copy_files(self) -> None:
        paths = map(Path, find_all_files(self.src_path, self.coursedir.ignore))
        try:
            refuse_secrets(Course(self.coursedir), {str(p): p.read_bytes() for p in paths})
        except CourseError as error:
            self.fail(str(error))
        super().copy_files()


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first submission that did not come through the exchange.

    It also releases a page under the master's name, while a student fetches by their own file's.
    """

    def copy_files(self) -> None:
        layout, released, elsewhere = self.coursedir, 0, []
        top = Path(layout.root, layout.feedback_directory)
        for student in sorted(path.name for path in top.glob(layout.student_id or "*")):
            if student in layout.student_id_exclude.split(","):
                continue
            pattern = layout.format_path(
                layout.feedback_directory, glob.escape(student), layout.assignment_id
            )
            for page in map(Path, sorted(glob.glob(f"{pattern}/*.html"))):
                if (page.parent / SECRET).is_file() and (page.parent / SECRET).stat().st_size:
                    self._release(page, student)
                    released += 1
                else:
                    elsewhere.append(student)
        self.log.info("Released %d feedback pages.", released)
        if elsewhere:
            self.log.warning(
                "Not released, as the work did not come through the exchange: %s. "
                "For work from an LMS, use `evalcourse feedback --zip`.",
                ", ".join(elsewhere),
            )

    def _release(self, page: Path, student: str) -> None:
        layout, secret = self.coursedir, (page.parent / SECRET).read_text()
        unit = layout.assignment_id
        handed_in = Path(layout.format_path(layout.submitted_directory, student, unit))
        names = {page.stem}
        if len(list(page.parent.glob("*.html"))) == 1:
            names |= {path.stem for path in handed_in.glob("*.ipynb")}
        for name in names:
            final = Path(self.dest_path, f"{notebook_hash(secret=secret, notebook_id=name)}.html")
            Path(shutil.copy(page, final.with_suffix(".partial"))).replace(final)
