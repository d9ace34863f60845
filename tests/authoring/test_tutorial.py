"""docs/author/writing-exercises.md, word for word, from the wheel and away from the checkout."""

import html
import json
import os
import re
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from courses import ENVIRONMENT, ROOT
from evalcourse.files import contents

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("installed"),
    pytest.mark.skipif(os.name != "posix", reason="the tutorial's commands are a POSIX shell's"),
]
# The flags that nbgrader's Create Assignment panel sets: grade, solution, locked.
TYPES = {
    "Read-only": (False, False, True),
    "Autograded answer": (False, True, False),
    "Autograder tests": (True, False, True),
}


class Reader:
    """Does what the prose before each block of the tutorial says to do with it."""

    def __init__(self, folder, python):
        self.folder, self.printed, self.notebook, self.seen = folder, "", None, 0
        self.environment = ENVIRONMENT | {"PATH": f"{python.parent}:{ENVIRONMENT['PATH']}"}

    def follow(self, prose, language, block):
        if found := re.search(r"create the notebook `(.+?)`", prose):
            self.notebook = self.folder / found[1]
            nbformat.write(new_notebook(), self.notebook)
        elif found := re.search(r"Open `(.+?\.ipynb)`", prose):
            self.notebook = self.folder / found[1]
        if language == "sh":
            self.type(block)
        elif language == "text":
            self.read(prose, block)
        elif found := re.search(r"Save this as `(.+?)`", prose):
            (self.folder / found[1]).write_text(block + "\n", encoding="utf-8")
        else:
            notebook = nbformat.read(self.notebook, 4)
            self.edit(notebook.cells, prose, block)
            nbformat.write(notebook, self.notebook)

    def type(self, commands):
        for command in commands.splitlines():
            if command.startswith("cd "):
                self.folder = (self.folder / command[3:]).resolve(strict=True)
                continue
            done = subprocess.run(
                command,
                shell=True,
                cwd=self.folder,
                env=self.environment,
                capture_output=True,
                text=True,
            )
            self.printed += done.stdout
            fails_on_purpose = "nlpeval check" in command
            assert done.returncode == int(fails_on_purpose), command + done.stdout + done.stderr

    def read(self, prose, lines):
        text, self.printed = self.printed, ""
        if page := re.search(r"The page `(.+?)`", prose):
            markup = (self.folder / page[1]).read_text("utf-8")
            text = html.unescape(re.sub(r"<[^>]+>", "", markup))
        for line in lines.splitlines():
            assert line in " ".join(text.split()), text
            self.seen += 1

    def edit(self, cells, prose, source):
        if found := re.search(r"Replace the cell that defines `(\w+)`", prose):
            (cell,) = [cell for cell in cells if f"def {found[1]}(" in cell.source]
            cell.source = source
        elif prose.endswith("A Markdown cell:"):
            cells.append(new_markdown_cell(source))
        else:
            kind, name, points = re.search(
                r"\*\*([\w -]+)\*\* cell with the ID `(.+?)`(?:, worth (\d+) points)?", prose
            ).groups()
            data = dict(zip(("grade", "solution", "locked"), TYPES[kind], strict=True))
            data |= {"grade_id": name, "schema_version": 3, "task": False}
            if points:
                data["points"] = int(points)
            cells.append(new_code_cell(source, metadata={"nbgrader": data}))


def keep_one_unit(course):
    """`release` makes every unit's key again, which is not what is tested here."""
    for folder in (
        "source",
        "release",
        "notebooks",
        "autograder/catalogue",
        "autograder/questions",
    ):
        for path in (course / folder).iterdir():
            if not path.name.removeprefix("unit").startswith(("01", "20")):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_the_tutorial(wheel_python, tmp_path):
    page = (ROOT / "docs/author/writing-exercises.md").read_text("utf-8")
    *steps, last = [
        (" ".join(prose.split()), language, block)
        for prose, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)\n```", page)
    ]
    reader, course = Reader(tmp_path, wheel_python), tmp_path / "my-course"
    reader.follow(*steps[0])
    keep_one_unit(course)
    for step in steps[1:]:
        reader.follow(*step)
    assert reader.seen == 5

    def own_files():
        return {name: text for name, text in contents(course).items() if "20" in name}

    before = own_files()
    assert last[2] == "evalcourse upgrade" and "autograder/catalogue/unit20_error_rate.py" in before
    reader.follow(*last)
    assert own_files() == before
    key = json.loads(before["release/20-error-rate/20-error-rate.checks.json"])
    assert list(key["exercises"]) == ["error_rate"]
    assert "`error_rate`" in (course / "docs/objectives.md").read_text("utf-8")
