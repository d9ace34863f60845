"""Release Feedback, where not all the work came through nbgrader's exchange."""

from contextlib import chdir
from logging import Logger

from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeFetchFeedback

from courses import UNIT

TIME = "2027-02-12 10:00:00 UTC"


def test_a_renamed_notebook_is_fetched_though_another_came_by_email(office, tmp_path):
    # As `nbgrader submit` and `collect` leave them.
    cached = tmp_path / "cache/nlp-evaluation" / f"zed+{UNIT}+{TIME}"
    for folder in (office.scratch.folder("submitted", "zed"), cached):
        office.file(folder / "my work.ipynb", office.work(7, "By the exchange."))
        office.file(folder / "timestamp.txt", TIME)
        office.file(folder / "submission_secret.txt", "secret")
    office.scratch.hand_in("emailed", office.work(3))
    office.grade()
    office.run("feedback", UNIT)

    config = office.course.config
    config.Exchange.cache = str(tmp_path / "cache")
    (office.root / "exchange/nlp-evaluation").mkdir(parents=True)
    # The default logger is shared, and other tests' applications configure it.
    formgrader = NbGraderAPI(CourseDirectory(config=config), config=config, log=Logger("own"))
    released = formgrader.release_feedback(UNIT)
    assert released["success"], released
    assert "did not come through the exchange: emailed." in released["log"]

    with chdir(tmp_path):
        layout = CourseDirectory(config=config, assignment_id=UNIT)
        ExchangeFetchFeedback(coursedir=layout, config=config).start()
    assert "By the exchange." in (tmp_path / UNIT / "feedback" / TIME / "my work.html").read_text()
