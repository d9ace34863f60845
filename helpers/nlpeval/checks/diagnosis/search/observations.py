"""What a function's expressions and variables hold while it runs, to choose edits that fit."""

import ast
import numbers
from collections import defaultdict
from collections.abc import Mapping, Set, Sized
from functools import cache
from types import FrameType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import Place, constant, is_guard, name, new, places
from nlpeval.checks.judging.calls import Arguments
from nlpeval.checks.values import leaves

MOST_LINES = 1500
MOST_TEXTS = 12
_KINDS: list[tuple[Any, str]] = [
    (bool, "truth"),
    (numbers.Number, "number"),
    (str, "text"),
    (Mapping, "dict"),
    (Set, "set"),
    (Sized, "list"),
]


@cache
def _kind_of(kind: type) -> str:
    names = (word for family, word in _KINDS if issubclass(kind, family))
    return "table" if kind.__name__ in ("DataFrame", "Series") else next(names, "other")


def expressions(tree: ast.FunctionDef) -> list[Place]:
    """The places where any other expression could stand."""
    return [
        place
        for place in places(tree)
        if isinstance(node := place.get(), ast.expr)
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        and not isinstance(node, ast.Slice | ast.Starred)
        and not (isinstance(node, ast.Constant) and isinstance(place.holder, ast.Expr))
        and not (isinstance(node, ast.Tuple) and ast.Slice in map(type, node.elts))
        and not is_guard(node)
        and not (is_guard(place.holder) and place.position != 0)
    ]


class Scope(NamedTuple):
    """What an edit can draw on."""

    kinds: dict[ast.AST, set[str]]
    variables: dict[str, set[str]]
    texts: list[str]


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
        self.kinds[node].add(_kind_of(value.__class__))
        self.values[node] = value
        return value

    def _look(self, frame: FrameType) -> None:
        for variable, value in frame.f_locals.items():
            self.variables[variable].add(_kind_of(value.__class__))


def scopes_of(replica: Replica, cases: list[Any], samples: list[Any]) -> dict[Any, Scope]:
    """`samples` are results and arguments, whose texts an edit can use."""
    seen, scopes = Observations(replica, cases), {}
    texts = [each for path, leaf in leaves(samples) for each in (path[-1], leaf)]
    for function, tree in replica.trees.items():
        nodes = [place.get() for place in expressions(tree)]
        own = [node.value for node in nodes if isinstance(node, ast.Constant)]
        known = list(dict.fromkeys(each for each in own + texts if type(each) is str))
        names = [getattr(node, "arg", "") or getattr(node, "id", "") for node in ast.walk(tree)]
        variables = {each: seen.variables[each] for each in names if each in seen.variables}
        scopes[function] = Scope(seen.kinds, variables, known[:MOST_TEXTS])
    return scopes
