"""A lower part of evalcourse never imports a higher one, not even inside a function."""

import ast
import re
from pathlib import Path

import pytest

import evalcourse
import nlpeval

# The lowest first. Parts on one line do not import each other.
LAYERS = """
errors moved start_up
display files authors_code
course sandbox catalogue
grading questions
marks gradescope
authoring
lms batch dry_run
written_answers
pages
practice quizzes exams
lectures
simulation plugins formgrader retired
commands
cli
__main__
""".strip().splitlines()
HEIGHT = {part: height for height, line in enumerate(LAYERS) for part in line.split()}
PACKAGE = Path(evalcourse.__file__).parent
PARTS = sorted(path.stem for path in PACKAGE.iterdir() if not path.name.startswith("__"))


def imports_in(paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{each.name}" for each in node.names)


def parts_used_by(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    names = [name.split(".") for name in imports_in(paths)]
    return {name[1] for name in names if name[0] == "evalcourse" and name[1:]} - {part}


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_lower_ones(part):
    assert part in HEIGHT, "give it a place in LAYERS, and in docs/maintainer/architecture.md"
    assert {used for used in parts_used_by(part) if HEIGHT[used] >= HEIGHT[part]} == set()


@pytest.mark.parametrize("part", ["marks", "lms", "gradescope"])
def test_marks_and_their_exports_need_no_authoring(part):
    assert "authoring" not in parts_used_by(part)


def test_students_package_never_imports_the_instructors():
    imported = imports_in(Path(nlpeval.__file__).parent.rglob("*.py"))
    assert [name for name in imported if name.startswith("evalcourse")] == []


def test_only_the_notebook_reader_turns_a_files_bytes_into_cells():
    bypass = re.compile(r"""json\.loads?\(.*\["cells"\]|notebook(: \w+)? = json\.load""")
    paths = [*PACKAGE.rglob("*.py"), *Path(nlpeval.__file__).parent.rglob("*.py")]
    assert [path.name for path in paths if bypass.search(path.read_text("utf-8"))] == ["reading.py"]
