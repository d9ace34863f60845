"""Follow a value back through the code, to every statement that can have had a part in it."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

_JUMPS = (ast.Break, ast.Continue, ast.Return)


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    nodes = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id for each in nodes if isinstance(each.ctx, context)}


def is_blank(value: ast.AST) -> bool:
    return ast.unparse(value) in ("0", "0.0", "[]", "{}", "set()")


def changed_by(statement: ast.AST) -> set[str]:
    """The variables that a statement itself sets, adds to or fills."""
    match statement:
        case ast.FunctionDef(name):
            return {name}
        case ast.Assign(targets):
            filled = (re.split(r"\W", ast.unparse(each))[0] for each in targets)
            return {*filled}.union(*(names_in(each, ast.Store) for each in targets)) - {""}
        case ast.AugAssign(whole) | ast.Expr(ast.Call(ast.Attribute(whole))):
            return {re.split(r"\W", ast.unparse(whole))[0]}
    return set()


def _statements(node: ast.AST, around: tuple[Any, ...] = ()) -> Iterator[tuple[Any, set[Any]]]:
    """Each simple statement, with the `if`s and loops around it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If | ast.For | ast.While):
            yield from _statements(child, (*around, child))
        elif isinstance(child, ast.Try | ast.ExceptHandler | ast.With):
            yield from _statements(child, around)
        elif isinstance(child, ast.stmt):
            yield child, set(around)


def _head(step: Any) -> Any:
    """Of an `if` or a loop, only the first line counts."""
    return getattr(step, "test", None) or getattr(step, "iter", step)


def steps_behind(values: Iterable[ast.AST], trees: list[ast.FunctionDef]) -> set[Any]:
    """The values, and all that decides them. `trees` is the function, then its cell's helpers."""
    statements = [*_statements(trees[0]), *((helper, set[Any]()) for helper in trees[1:])]
    loops = {node for node in ast.walk(trees[0]) if isinstance(node, ast.For | ast.While)}
    in_loops = set().union(*(changed_by(each) for each, around in statements if around & loops))
    steps: set[Any] = set(values)
    steps = steps.union(*(around for each, around in statements if steps & set(ast.walk(each))))
    while True:
        used = set().union(*(names_in(_head(step)) for step in steps))
        known = set(steps)
        for each, around in statements:
            is_start = not around and type(each) is ast.Assign and is_blank(each.value)
            changed = changed_by(each) - in_loops if is_start else changed_by(each)
            if changed & used or (type(each) in _JUMPS and around & loops & steps):
                steps |= {each, *around}
        if steps == known:
            return steps


def lines_of(steps: Iterable[Any]) -> list[int]:
    return sorted({n for head in map(_head, steps) for n in (head.lineno, head.end_lineno) if n})
