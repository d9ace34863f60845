"""What a course's catalogue files are written with, and how they are read.

Each file in a course's autograder/catalogue/ belongs to one unit. For each exercise it holds the
visible cases, the hints, plausible wrong answers and other right ones.
"""

import ast
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from evalcourse.authors_code import run_file
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE

# The files of the course that comes with the package can be imported from here by name.
__path__.append(str(BUNDLED / CATALOGUE))

# Libraries that would do an exercise for the student, unless the exercise allows them.
SCORERS = ("evaluate", "jiwer", "nlpeval", "nltk", "sacrebleu", "seqeval", "sklearn", "statsmodels")

Function = Callable[..., Any]
_CARRIED = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.Assign


@cache
def _statements(source: bytes) -> list[ast.stmt]:
    return ast.parse(source).body


def _is_constant(assignment: ast.Assign) -> bool:
    """Not an exercise, whose name an answer uses to call itself, nor a type for annotations."""
    value = ast.unparse(assignment.value)
    return not value.startswith("Exercise(") and not isinstance(assignment.value, ast.Subscript)


def _as_typed_by_a_student(function: ast.FunctionDef, name: str) -> str:
    bare = deepcopy(function)
    bare.name, bare.decorator_list, bare.returns = name, [], None
    for node in ast.walk(bare):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(bare)


@dataclass
class Answer:
    exercise: str
    function: Function
    mistake: str = ""
    message: str = ""
    section: str = ""
    gives: Function | None = None

    @cached_property
    def source(self) -> str:
        """A cell holding this answer, after the imports and helpers of its module that it uses."""
        statements = _statements(Path(self.function.__code__.co_filename).read_bytes())
        line = self.function.__code__.co_firstlineno
        own = next(each for each in statements if (each.end_lineno or 0) >= line)
        assert isinstance(own, ast.FunctionDef)
        parts = [_as_typed_by_a_student(own, self.exercise)]
        for statement in reversed(statements[: statements.index(own)]):
            if not isinstance(statement, _CARRIED):
                continue
            nodes = ast.walk(ast.parse("\n".join(parts)))
            used = {node.id for node in nodes if isinstance(node, ast.Name)}
            if isinstance(statement, ast.FunctionDef):
                if statement.name in used and not statement.decorator_list:
                    parts.insert(0, _as_typed_by_a_student(statement, statement.name))
            elif isinstance(statement, ast.Assign):
                if _is_constant(statement) and ast.unparse(statement.targets[0]) in used:
                    parts.insert(0, ast.unparse(statement))
            elif any((a.asname or a.name).partition(".")[0] in used for a in statement.names):
                parts.insert(0, ast.unparse(statement))
        return "\n\n".join(parts)


@dataclass
class Exercise:
    """`section` is the lesson heading that teaches it, and `objective` the lesson's number for it.

    A case is a tuple of arguments. An exercise worked by hand is a function that takes none.
    """

    name: str
    objective: int
    section: str
    hints: list[str]
    cases: Sequence[tuple[Any, ...]] = ((),)
    edge_cases: Sequence[tuple[Any, ...]] = ()
    allow: Sequence[str] = ()
    wrong_answers: list[Answer] = field(default_factory=list)
    right_answers: list[Answer] = field(default_factory=list)
    keeps_arguments: bool = False  # the docstring promises to leave the arguments as they were
    alternatives: list[Function] = field(default_factory=list)
    within: float = 0  # the results on `cases` are estimates, which may be this far off

    def wrong(
        self, mistake: str, message: str, section: str = "", gives: Function | None = None
    ) -> Callable[[Function], None]:
        """Catalogue a wrong answer. In the message, {got} stands for what it returned.

        If the mistake can lead to several results, `gives` takes a case and returns their OneOf.
        """

        def register(function: Function) -> None:
            answer = Answer(self.name, function, mistake, message, section or self.section, gives)
            self.wrong_answers.append(answer)

        return register

    def right(self, function: Function) -> None:
        self.right_answers.append(Answer(self.name, function))

    def also_right(self, function: Function) -> None:
        """Catalogue a right answer with other results than the solution's. Checks take either."""
        self.right(function)
        self.alternatives.append(function)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).removeprefix("unit").strip("_")


def file_name(unit: str) -> str:
    """The usual name of a unit's file. `03-f1.py` would do as well as `unit03_f1.py`."""
    return f"unit{_plain(unit)}.py"


def files_of(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!._]*.py"))


def belongs_to(path: Path, unit: str) -> bool:
    return _plain(path.stem) == _plain(unit)


def files_of_no_unit(folder: Path, units: list[str]) -> list[Path]:
    return [path for path in files_of(folder) if not any(belongs_to(path, u) for u in units)]


def file_of(unit: str, folder: Path) -> Path | None:
    paths = [path for path in files_of(folder) if belongs_to(path, unit)]
    if len(paths) > 1:
        names = " and ".join(path.name for path in paths)
        raise CourseError(f"{unit} has more than one {folder.name} file: {names}. Keep one.")
    return paths[0] if paths else None


@cache
def _run(path: Path, source: bytes) -> list[Exercise]:
    """The source is an argument so that an edited file is run again."""
    values = run_file(path, source, CATALOGUE).values()
    return list({id(each): each for each in values if isinstance(each, Exercise)}.values())


def exercises_in(path: Path) -> list[Exercise]:
    return list(_run(path, path.read_bytes()))


def exercises(unit: str, folder: Path = BUNDLED / CATALOGUE) -> list[Exercise]:
    """The unit's entries in this catalogue folder; none if it has no file there."""
    path = file_of(unit, folder)
    return exercises_in(path) if path else []
