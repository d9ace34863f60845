from pathlib import Path

from sqlalchemy import URL

c = get_config()  # noqa: F821
course = Path(__file__).resolve().parent

c.CourseDirectory.root = str(course)
c.CourseDirectory.db_url = URL.create(
    "sqlite", database=str(course / "gradebook.db")
).render_as_string()
c.CourseDirectory.course_id = "nlp-evaluation"

# nbgrader's own commands and formgrader's buttons then do what `evalcourse grade` and
# `evalcourse feedback` do: repair and confine submissions, and keep hidden tests out of feedback.
c.Autograde.exporter_class = "evalcourse.plugins.CourseGrading"
c.GenerateFeedback.exporter_class = "evalcourse.plugins.CourseFeedback"
# Formgrader's Generate button then renews a unit's key, as `evalcourse release` does.
c.GenerateAssignment.exporter_class = "evalcourse.authoring.generate_button.WithKey"

# Release then refuses a file that holds a solution, a hidden test or a student's work.
c.ExchangeFactory.release_assignment = "evalcourse.lms.exchange.ReleaseAssignment"
# Release Feedback then passes over work from an LMS, and reaches a renamed notebook.
c.ExchangeFactory.release_feedback = "evalcourse.lms.exchange.ReleaseFeedback"

# On JupyterHub, name a folder that every user can read and write.
c.Exchange.root = str(course / "exchange")
