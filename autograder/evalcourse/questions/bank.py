"""Read a course's questions from autograder/questions/."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evalcourse.authors_code import run_file
from evalcourse.catalogue import file_of
from evalcourse.course.folder import Course, number_of
from evalcourse.errors import CourseError
from evalcourse.files import QUESTIONS
from evalcourse.questions.variant import About
from evalcourse.questions.writing import Draw, Template


@dataclass(frozen=True)
class Question:
    about: About
    function: Draw
    path: Path


def _question(name: str, template: Template, unit: str, path: Path) -> Question:
    about = About(
        id=f"{number_of(unit)}-{name.replace('_', '-')}",
        unit=unit,
        objective=template.objective,
        section=template.section,
        points=template.points,
        minutes=template.minutes,
        skill=template.skill,
    )
    return Question(about, template.draw, path)


def _refuse_repeated_names(path: Path, source: bytes) -> None:
    """A copied question that kept its name would replace the first without a word."""
    names = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            if node.name in names:
                raise CourseError(
                    f"{QUESTIONS}/{path.name}, line {node.lineno}: {node.name} is defined twice. "
                    "Give each question its own name."
                )
            names.add(node.name)


@cache
def _read(unit: str, path: Path, source: bytes) -> list[Question]:
    """The source is an argument so that an edited file is read again."""
    names = run_file(path, source, QUESTIONS)
    _refuse_repeated_names(path, source)
    return [
        _question(name, each, unit, path)
        for name, each in names.items()
        if isinstance(each, Template)
    ]


def load(root: Path, units: Iterable[str]) -> list[Question]:
    """These units' questions in the course folder `root`, in order. A unit may have none."""
    found: list[Question] = []
    for unit in units:
        if path := file_of(unit, root / QUESTIONS):
            found += _read(unit, path, path.read_bytes())
    return found


def questions_of(course: Course, units: Sequence[str]) -> list[Question]:
    """Those of the units that a user named, each of which must have some, or of `all`."""
    every = [name.lower() for name in units] == ["all"]
    names = course.units() if every else sorted({course.unit(name) for name in units})
    questions = load(course.root, names)
    lacking = [unit for unit in names if all(each.about.unit != unit for each in questions)]
    if not questions or (lacking and not every):
        raise CourseError(
            f"{QUESTIONS}/ has no questions for {', '.join(lacking)}. If this folder is from "
            "an earlier evalcourse, run `evalcourse upgrade`."
        )
    return questions
