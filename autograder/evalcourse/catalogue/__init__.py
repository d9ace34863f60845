"""Per exercise: the visible cases, the hints, plausible wrong answers and other right ones."""

import ast
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import Any

# Libraries that would do an exercise for the student, unless the exercise allows them.
SCORERS = ("evaluate", "jiwer", "nlpeval", "nltk", "sacrebleu", "seqeval", "sklearn", "statsmodels")

Function = Callable[..., Any]


@cache
def _statements(module_name: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(import_module(module_name))).body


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

    @cached_property
    def source(self) -> str:
        """A cell holding this answer, after the imports and helpers of its module that it uses."""
        statements = _statements(self.function.__module__)
        line = self.function.__code__.co_firstlineno
        own = next(each for each in statements if (each.end_lineno or 0) >= line)
        assert isinstance(own, ast.FunctionDef)
        parts = [_as_typed_by_a_student(own, self.exercise)]
        for statement in reversed(statements[: statements.index(own)]):
            if not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef):
                continue
            nodes = ast.walk(ast.parse("\n".join(parts)))
            used = {node.id for node in nodes if isinstance(node, ast.Name)}
            if isinstance(statement, ast.FunctionDef):
                if statement.name in used and not statement.decorator_list:
                    parts.insert(0, _as_typed_by_a_student(statement, statement.name))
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

    def wrong(self, mistake: str, message: str, section: str = "") -> Callable[[Function], None]:
        """Catalogue a wrong answer. In the message, {got} stands for what it returned."""

        def register(function: Function) -> None:
            answer = Answer(self.name, function, mistake, message, section or self.section)
            self.wrong_answers.append(answer)

        return register

    def right(self, function: Function) -> None:
        self.right_answers.append(Answer(self.name, function))


def exercises(unit: str) -> list[Exercise]:
    """The unit's catalogued exercises; none for an instructor's own unit."""
    wanted = "unit" + unit.replace("-", "_")
    if wanted not in {module.name for module in pkgutil.iter_modules(__path__)}:
        return []
    module = import_module(f"{__name__}.{wanted}")
    return [value for value in vars(module).values() if isinstance(value, Exercise)]
