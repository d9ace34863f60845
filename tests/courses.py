"""Scratch courses and submissions for the tests."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from nbformat.v4 import new_code_cell

from evalcourse.cli import main
from evalcourse.course.answers import answered, solutions_in
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.simulation.damage import saved
from nlpeval.notebook.cells import grade_id, text_of

ROOT = Path(__file__).parents[1]
UNIT, OTHER_UNIT = "01-positives-negatives", "03-f1"
AUTOGRADED_POINTS, ALL_POINTS = 18, 20
NEW_MEANS = '{"mean": 0.5, "f1": 0.375}'
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


class Scratch:
    """A course folder to run commands in."""

    def __init__(self, root, unit=UNIT):
        self.root, self.unit, self.course = root, unit, Course.at(root)
        self.blueprint = blueprint_of(self.course, unit)
        self.solutions = solutions_in(self.course.master(unit))

    def copy(self, root):
        return Scratch(shutil.copytree(self.root, root), self.unit)

    def notebook(self, **answers):
        """The solutions, with these cells replaced. The written answer is blank unless given."""
        return answered(self.blueprint, self.solutions | answers)

    def reading(self, path):
        """An answer to accuracy that is right only if it can read this file."""
        wrapper = f"def accuracy(*case, right=accuracy):\n    open({str(path)!r}).close()\n"
        return f"{self.solutions['accuracy']}\n{wrapper}    return right(*case)"

    def folder(self, step, student):
        return self.course.folder(step, self.unit, student)

    def hand_in(self, student, notebook, name=None):
        path = self.folder("submitted", student) / (name or f"{self.unit}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook if isinstance(notebook, bytes) else saved(notebook))
        return path

    def run(self, *arguments):
        with chdir(self.root):
            return main([str(each) for each in arguments])

    def shell(self, *command, check=True, cwd=None):
        done = subprocess.run(
            [str(each) for each in command],
            cwd=cwd or self.root,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def scores(self, student):
        """Cell by cell, as nbgrader's own API reads them."""
        with self.course.gradebook() as book:
            grades = book.find_submission_notebook(self.unit, self.unit, student).grades
            return {grade.name: grade.score for grade in grades}

    def total(self, student):
        return sum(self.scores(student).values())

    def mark(self, student, score, comment=None, cell="written"):
        with self.course.gradebook() as book:
            where = (cell, self.unit, self.unit, student)
            grade = book.find_grade(*where)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(*where).manual_comment = comment
            book.db.commit()

    def exported(self):
        """The plain export's rows, by student."""
        assert self.run("export", self.unit, "--out", "exported.csv") in (0, 1)
        with (self.root / "exported.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.folder("feedback", student) / f"{self.unit}.html").read_text("utf-8")

    def edit_master(self, change):
        path = self.course.master_path(self.unit)
        master = json.loads(path.read_bytes())
        change(master)
        path.write_text(json.dumps(master))
        return Scratch(self.root, self.unit)

    def renumber(self):
        """Give unit 03's first exercise, which is worked by hand, other numbers."""

        def change(master):
            place = place_of(master, "idiom_means")
            question, answer, test = master["cells"][place - 1 : place + 2]
            question["source"] = "Precision is 0.25 and recall is 0.75."
            answer["source"] = re.sub(r"return .*", f"return {NEW_MEANS}", text_of(answer))
            test["source"] = re.sub(r"\{.*\}", NEW_MEANS, text_of(test))

        return self.edit_master(change)


def graded_cell(source, name, points=None, solution=False):
    data = {"grade": points is not None, "grade_id": name, "locked": not solution}
    data |= {"schema_version": 3, "solution": solution, "task": False}
    return new_code_cell(
        source, metadata={"nbgrader": data | ({"points": points} if points else {})}
    )


def place_of(notebook, name):
    return next(place for place, cell in enumerate(notebook["cells"]) if grade_id(cell) == name)
