"""A course with a stand-in for the grader, for tests that are about whose marks go where."""

import json
from pathlib import Path

import pytest

from courses import UNIT, Scratch
from evalcourse.batch import grade_unit
from evalcourse.grading.result import Result
from evalcourse.simulation.damage import saved
from lms_models import records
from nlpeval.notebook.cells import grade_id, text_of


class StatedScores:
    """In place of the pool: each notebook's metadata states its score and its holds."""

    def grade_all(self, folders, blueprint, timeout):
        for student, folder in folders.items():
            text = next(folder.glob("*.ipynb")).read_text("utf-8")
            notebook = json.loads(text)
            left, scores = notebook["metadata"]["score"], {}
            for cell, points in blueprint.points.items():
                scores[cell] = min(left, points)
                left -= scores[cell]
            (written,) = [text_of(c) for c in notebook["cells"] if grade_id(c) == "written"]
            if notebook["metadata"]["written"]:
                scores["written"] = None
            holds, answers = notebook["metadata"]["holds"], {"written": written}
            yield student, Result(scores=scores, notebook=text, holds=holds, answers=answers)


class Office:
    def __init__(self, scratch, capsys):
        self.scratch, self.root, self.course = scratch, scratch.root, scratch.course
        self.capsys, self.said, self.units = capsys, "", {UNIT: scratch}

    def unit(self, unit):
        if unit not in self.units:
            self.units[unit] = Scratch(self.root, unit)
        return self.units[unit]

    def work(self, score, written="", unit=UNIT, holds=None):
        notebook = self.unit(unit).notebook(written=written)
        notebook["metadata"] |= {"score": score, "written": bool(written), "holds": holds or {}}
        return saved(notebook)

    def file(self, name, content):
        path = Path(self.root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def run(self, *arguments):
        self.capsys.readouterr()
        status = self.scratch.run(*arguments)
        self.said = "".join(self.capsys.readouterr())
        return status

    def grade(self, unit=UNIT):
        grade_unit(self.course, self.unit(unit).blueprint, StatedScores())

    def rows(self, unit=UNIT, *options):
        assert self.run("export", unit, "--out", "out.csv", *options) in (0, 1), self.said
        return records(self.root / "out.csv")

    def scores(self, unit=UNIT):
        """The score, or else the status."""
        return {row["student"]: row["score"] or row["status"] for row in self.rows(unit)}


@pytest.fixture
def office(scratch, capsys):
    return Office(scratch, capsys)
