"""What a function's expressions and variables hold while it runs, to choose edits that fit."""

import ast
import numbers
from collections import defaultdict
from collections.abc import Mapping, Set, Sized
from types import FrameType
from typing import Any

from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import (
    Place,
    constant,
    copied,
    filled,
    is_guard,
    name,
    new,
    places,
)
from nlpeval.checks.judging.calls import Arguments

MOST_TEXTS = 12
MOST_LINES = 1500
_KINDS: list[tuple[Any, str]] = [
    (bool, "truth"),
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
        _kind_of_type[type(value)] = next(kinds, "other")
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


class Observations:
    def __init__(self, replica: Replica, cases: list[Arguments]) -> None:
        self.kinds: dict[ast.AST, set[str]] = {}  # of every expression that was reached
        self.variables: dict[str, set[str]] = defaultdict(set)
        self.keys: dict[str, list[str]] = {}  # of variables that are small dicts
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

    def _reach(self, number: int) -> set[str]:
        return self.kinds.setdefault(self._nodes[number], set())

    def _note(self, kinds: set[str], value: Any) -> Any:
        kinds.add(kind_of(value))
        return value

    def _look(self, frame: FrameType) -> None:
        for variable, value in frame.f_locals.items():
            self.variables[variable].add(kind_of(value))
            if type(value) is dict and len(value) <= 6 and len(self.keys.get(variable, ())) < 2:
                self.keys[variable] = [key for key in value if type(key) is str]

    def names_in(self, tree: ast.FunctionDef) -> list[str]:
        nodes = list(ast.walk(tree))
        found = [node.arg for node in nodes if isinstance(node, ast.arg)]
        found += [node.id for node in nodes if isinstance(node, ast.Name)]
        return [each for each in dict.fromkeys(found) if each in self.variables]

    def parts_in(self, tree: ast.FunctionDef) -> list[tuple[ast.expr, set[str]]]:
        """Short expressions that the function has, or could easily have, with their kinds."""
        found: dict[str, tuple[ast.expr, set[str]]] = {}
        for variable in self.names_in(tree):
            kinds = self.variables[variable]
            found[variable] = name(variable), kinds
            if kinds & {"list", "set", "dict"}:
                found[f"len({variable})"] = filled("len(x)", x=name(variable)), {"number"}
        for place in expressions(tree):
            node = place.get()
            short = isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Compare)
            if short and self.kinds.get(node) and sum(1 for _ in places(node)) <= 9:
                found.setdefault(ast.unparse(node), (node, self.kinds[node]))
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
                for key in self.keys.get(getattr(node.value, "id", ""), []):
                    item = filled("x[y]", x=node.value, y=constant(key))
                    found.setdefault(ast.unparse(item), (item, self.kinds.get(node) or set()))
        # Copies, or a part that held the place being edited would come to hold itself.
        return [(copied(part), kinds) for part, kinds in found.values()]
