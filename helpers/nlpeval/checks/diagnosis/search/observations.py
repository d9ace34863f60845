"""What a function's expressions and variables hold while it runs, to choose edits that fit."""

import ast
import numbers
from collections import defaultdict
from collections.abc import Callable, Mapping, Set, Sized
from types import FrameType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import Place, constant, is_guard, name, new, places
from nlpeval.checks.judging.calls import Arguments

MOST_LINES = 1500
_KINDS: list[tuple[Any, str]] = [
    (bool, "truth"),
    (Callable, "function"),
    (numbers.Number, "number"),
    (str, "text"),
    (Mapping, "dict"),
    (Set, "set"),
    (Sized, "list"),
]
_kind_of_type: dict[type, str] = {}


def kind_of(value: Any) -> str:
    if type(value) not in _kind_of_type:
        kinds = (kind for family, kind in _KINDS if isinstance(value, family))
        is_table = type(value).__name__ in ("DataFrame", "Series")
        _kind_of_type[type(value)] = "table" if is_table else next(kinds, "other")
    return _kind_of_type[type(value)]


def expressions(tree: ast.FunctionDef) -> list[Place]:
    """The places where any other expression could stand."""
    return [
        place
        for place in places(tree)
        if isinstance(node := place.get(), ast.expr)
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        and not isinstance(node, ast.Slice | ast.Starred)
        and not (isinstance(node, ast.Constant) and isinstance(place.holder, ast.Expr))
        and not (isinstance(node, ast.Tuple) and place.field == "slice" and _has_slice(node))
        and not is_guard(node)
        and not (is_guard(place.holder) and place.position != 0)
    ]


def _has_slice(node: ast.Tuple) -> bool:
    return any(isinstance(each, ast.Slice) for each in node.elts)


class Scope(NamedTuple):
    """What an edit can draw on."""

    kinds: dict[ast.AST, set[str]]
    variables: dict[str, set[str]]
    texts: list[str]
    outside: list[str]  # the notebook's own names


class Observations:
    def __init__(self, replica: Replica, cases: list[Arguments]) -> None:
        self.kinds: dict[ast.AST, set[str]] = {}  # of every expression that was reached
        self.values: dict[ast.AST, Any] = {}  # the last of each
        self.variables: dict[str, set[str]] = defaultdict(set)
        self._nodes: list[ast.AST] = []
        undo = []
        for tree in replica.trees.values():
            for place in reversed(expressions(tree)):
                reached = new(ast.Call, name("_reach_"), [constant(len(self._nodes))], [])
                self._nodes.append(place.get())
                noted = new(ast.Call, name("_note_"), [reached, place.get()], [])
                undo.append((place, place.put(noted)))
        try:
            replica.load()
        finally:
            for place, node in undo:
                place.put(node)
        replica.namespace.update(_reach_=self._reach, _note_=self._note)
        replica.meter.listener, replica.meter.lines = self._look, MOST_LINES
        for case in cases:
            replica.reset()
            replica.call(case)
        replica.meter.listener = None
        replica.load()

    def _reach(self, number: int) -> ast.AST:
        self.kinds.setdefault(self._nodes[number], set())
        return self._nodes[number]

    def _note(self, node: ast.AST, value: Any) -> Any:
        self.kinds[node].add(kind_of(value))
        self.values[node] = value
        return value

    def _look(self, frame: FrameType) -> None:
        for variable, value in frame.f_locals.items():
            self.variables[variable].add(kind_of(value))
