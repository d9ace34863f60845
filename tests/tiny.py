"""A course of one tiny unit, for tests that grade many times. Its students are simulated."""

import json
import re
import shutil

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from courses import ROOT, Scratch, graded_cell, place_of
from evalcourse.simulation.damage import saved

TINY = "50-tiny"
MODEL_ANSWER = "Half of nothing is nothing, so the function needs no special case."
HALF = "def half(n):\n    return n / 2"
ROUNDS_DOWN = "def half(n):\n    return n // 2"  # it passes half-main, and fails half-edge
LACKS_A_MODULE = "import not_on_the_grader\n\ndef half(n):\n    return not_on_the_grader.half(n)"
STRICT_EDGE, FAIR_EDGE = "half(3) == 1.5", "half(3) in (1, 1.5)"


def _answer(name, body):
    text = f"def {name}(n):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    return graded_cell(text, name, solution=True)


def _test(name, points, claim):
    text = f"### BEGIN HIDDEN TESTS\nassert {claim}, 'a hidden case of the master'\n"
    return graded_cell(text + "### END HIDDEN TESTS", name, points)


def make_tiny(root):
    """Worth 6: half-main 2, half-edge 1, twice-main 1 and written 2."""
    written = new_markdown_cell(f"### BEGIN SOLUTION\n{MODEL_ANSWER}\n### END SOLUTION")
    written.metadata = graded_cell("", "written", 2, solution=True).metadata
    cells = [
        new_markdown_cell("# A tiny unit"),
        new_markdown_cell("## Halving (3 points)"),
        _answer("half", "n / 2"),
        _test("half-main", 2, "half(8) == 4"),
        _test("half-edge", 1, STRICT_EDGE),
        new_markdown_cell("## Doubling (1 point)"),
        _answer("twice", "2 * n"),
        _test("twice-main", 1, "twice(4) == 8"),
        new_markdown_cell("## In your own words (2 points)"),
        written,
        new_markdown_cell("Hand this in."),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (root / "source" / TINY).mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=kernel), root / f"source/{TINY}/{TINY}.ipynb")
    for name in ("nbgrader_config.py", "course.toml"):
        shutil.copy(ROOT / name, root)
    course = Tiny(root, TINY)
    assert course.run("release") == 0
    return course


class Tiny(Scratch):
    def copy(self, root):
        return Tiny(shutil.copytree(self.root, root), self.unit)

    def work(self, **answers):
        return self.notebook(**{"half": HALF, "written": "My own words."} | answers)

    def collect(self, **notebooks):
        folder = self.root.with_name("download")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for student, notebook in notebooks.items():
            (folder / f"{student}.ipynb").write_bytes(saved(notebook))
        return self.run("collect", TINY, folder)

    def grade(self, *options):
        return self.run("grade", TINY, "--jobs", 1, *options)

    def adjust(self, cell, whom, to, reason="A simulated reason."):
        whose = ["--everyone"] if whom == "everyone" else ["--student", whom]
        return self.run("adjust", TINY, cell, *whose, "--to", to, "--reason", reason)

    def set_cell(self, name, claim=None, points=None):
        def change(master):
            cell = master["cells"][place_of(master, name)]
            if claim:
                cell["source"] = re.sub(
                    r"assert .*, '", f"assert {claim}, '", "".join(cell["source"])
                )
            if points is not None:
                cell["metadata"]["nbgrader"]["points"] = points

        self.edit_master(change)

    def comment(self, student, cell, text):
        with self.course.gradebook() as book:
            book.find_comment(cell, TINY, TINY, student).manual_comment = text
            book.db.commit()

    def outcome(self, student):
        """The final score, or else the reason why there is none."""
        row = self.exported()[student]
        return float(row["score"]) if row["score"] else row["note"] or row["status"]

    def history(self, student):
        lines = (self.root / "history" / TINY / f"{student}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    def in_formgrader(self, student):
        return (self.folder("autograded", student) / f"{TINY}.ipynb").read_text("utf-8")
