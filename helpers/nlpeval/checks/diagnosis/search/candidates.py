"""All the edits to try on one function, in rounds from the likeliest slip to the least."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from types import FunctionType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.findings import Change
from nlpeval.checks.diagnosis.search.expression_edits import one_word
from nlpeval.checks.diagnosis.search.observations import Observations, Scope, expressions
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.statement_edits import blocks, rewrites
from nlpeval.checks.diagnosis.search.syntax import Place, altered, constant, name, new
from nlpeval.checks.values import leaves

MILESTONE = "_milestone_"
MOST_TEXTS = 12


class Edit(NamedTuple):
    function: Any
    changes: list[tuple[Place, Any]]
    lines: tuple[int, ...]
    words: str
    change: Change = Change.CHOICE
    mended: Sequence[int] = ()  # the cases that pass with it


def scopes_of(replica: Replica, cases: list[Any], samples: list[Any]) -> dict[Any, Scope]:
    """`samples` are results and arguments, whose texts an edit can use."""
    seen, scopes = Observations(replica, cases), {}
    texts = [each for path, leaf in leaves(samples) for each in (path[-1], leaf)]
    outside = [each for each in replica.namespace if not each.startswith("_")]
    for function, tree in replica.trees.items():
        nodes = [place.get() for place in expressions(tree)]
        own = [node.value for node in nodes if isinstance(node, ast.Constant)]
        known = list(dict.fromkeys(each for each in own + texts if type(each) is str))
        names = [getattr(node, "arg", "") or getattr(node, "id", "") for node in ast.walk(tree)]
        variables = {each: seen.variables[each] for each in names if each in seen.variables}
        scopes[function] = Scope(seen.kinds, variables, known[:MOST_TEXTS], outside)
    return scopes


def _sign(node: Any) -> str:
    """What a node consists of apart from its operands, so that like edits can be told."""
    match node:
        case ast.Constant() | ast.Name():
            return ast.unparse(node)
        case ast.Compare(ops=[op, *_]) | ast.BoolOp(op) | ast.BinOp(op=op) | ast.AugAssign(op=op):
            return type(op).__name__
    return ""


def statement_edits(function: FunctionType, tree: ast.FunctionDef, scope: Scope) -> Iterator[Edit]:
    """Edits of statements, and then one edit made wherever the same slip is repeated."""
    repeated: dict[tuple[str, ...], list[tuple[Place, Any, int]]] = defaultdict(list)
    for place in list(blocks(tree)):
        for block, blamed, words in rewrites(place.get(), scope):
            yield Edit(function, [(place, block)], (blamed.lineno,), words, Change.SLIP)
            starts = isinstance(blamed, ast.Assign) and place.holder is tree
            if len(block) == len(place.get()) and "=`" in words and not starts:
                at = place.get().index(blamed)
                change = Place(place.holder, place.field, at), block[at], blamed.lineno
                repeated[words, _sign(block[at])].append(change)
    for place in expressions(tree):
        if old := _sign(node := place.get()):
            leaf = isinstance(node, ast.Name | ast.Constant)
            for option, words in one_word(place, scope):
                if _sign(option) not in ("", old) and (leaf or type(option) is type(node)):
                    repeated[words, _sign(option)].append((place, option, node.lineno))
    for (words, _), group in repeated.items():
        if 1 < len(group) <= 8:
            lines = tuple(sorted({line for _, _, line in group}))
            yield Edit(function, [(place, node) for place, node, _ in group], lines, words)


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    nodes = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id for each in nodes if isinstance(each.ctx, context)}


def _changed_by(statement: ast.stmt) -> set[str]:
    """The variables that a simple statement sets, adds to or fills."""
    match statement:
        case ast.Assign(targets):
            inside = (t.value for t in targets if isinstance(t, ast.Subscript))
            return names_in(statement, ast.Store).union(*map(names_in, inside))
        case ast.AugAssign(ast.Name(variable)):
            return {variable}
        case ast.AugAssign(ast.Subscript(whole)) | ast.Expr(ast.Call(ast.Attribute(whole))):
            return names_in(whole)
    return set()


def _steps_behind(variables: set[str], block: list[ast.stmt], top: Any = ()) -> Iterator[ast.AST]:
    """The statements that give these a value, but for blanks at the `top`, and their tests."""
    for statement in block:
        if isinstance(statement, ast.If | ast.For | ast.While):
            inside = list(_steps_behind(variables, statement.body + statement.orelse))
            if inside and isinstance(statement, ast.If):
                yield statement.test
            elif inside:  # what ends a turn early has a part in the value too
                yield from (n for n in ast.walk(statement) if type(n) in (ast.Break, ast.Continue))
            yield from inside
        elif variables & _changed_by(statement):
            is_blank = type(statement) is ast.Assign and not names_in(statement.value)
            yield from [] if is_blank and statement in top else [statement]


def lines_behind(
    value: ast.AST, tree: ast.FunctionDef, settled: Set[str] = frozenset()
) -> tuple[int, ...]:
    """Follow a value back through the variables, but not through those that are settled."""
    variables: set[str] = set()
    steps: list[Any] = [value]
    while more := set().union(*map(names_in, steps)) - settled - variables:
        variables |= more
        steps = [value, *_steps_behind(variables, tree.body, tree.body)]
    constants = variables.difference(*map(_changed_by, steps))  # a start is all that they have
    steps += [each for each in tree.body if _changed_by(each) & constants]
    return tuple(sorted({n for step in steps for n in (step.lineno, step.end_lineno) if n}))


def milestone_edits(
    function: FunctionType, tree: ast.FunctionDef, scope: Scope, count: int
) -> Iterator[tuple[Edit, Place, list[ast.expr]]]:
    """Put a number that right answers reach on their way in place of one of the student's.

    Yields an edit that makes room for it, the place, and what can go there. Earlier places come
    first, since a wrong value spoils all that is worked out from it.
    """

    def options(node: ast.expr) -> list[ast.expr]:
        return [new(ast.Call, name(MILESTONE), [constant(n), node], []) for n in range(count)]

    tried: set[str] = set()
    for at, statement in enumerate(tree.body):
        later = {variable for each in tree.body[at + 1 :] for variable in names_in(each, ast.Store)}
        last_set = sorted(names_in(statement, ast.Store) - later)
        for variable in (each for each in last_set if "number" in scope.variables.get(each, ())):
            if lines := lines_behind(name(variable), tree, tried):
                target = altered(name(variable), ctx=ast.Store())
                setter = new(ast.Assign, [target], name(variable))
                body = [*tree.body[: at + 1], setter, *tree.body[at + 1 :]]
                edit = Edit(
                    function, [(Place(tree, "body"), body)], lines, f"`{variable}`", Change.VALUE
                )
                yield edit, Place(setter, "value"), options(name(variable))
        if isinstance(statement, ast.Assign):
            tried |= {each for each in last_set if scope.variables.get(each) == {"number"}}
