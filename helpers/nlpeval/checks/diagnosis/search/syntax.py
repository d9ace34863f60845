"""Building and visiting syntax trees, quickly enough to try thousands of them."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

GUARD = "_guard_"
_AT: dict[str, Any] = {"lineno": 0, "col_offset": 0}
_LOAD = ast.Load()


class Place(NamedTuple):
    """Where a node, or a block of statements, sits in a tree."""

    holder: Any
    field: str
    position: int | None = None

    def get(self) -> Any:
        value = getattr(self.holder, self.field)
        return value if self.position is None else value[self.position]

    def put(self, new: Any) -> Any:
        """Returns what was there."""
        old = self.get()
        if self.position is None:
            setattr(self.holder, self.field, new)
        else:
            getattr(self.holder, self.field)[self.position] = new
        return old


def places(node: ast.AST) -> Iterator[Place]:
    """Every node below this one, outermost first, but for f-strings and patterns."""
    for field in node._fields:
        value = getattr(node, field, None)
        many = isinstance(value, list)
        for position, child in enumerate(value if many else [value]):  # type: ignore[arg-type]
            if isinstance(child, ast.AST) and child._fields and not isinstance(child, ast.pattern):
                yield Place(node, field, position if many else None)
                if not isinstance(child, ast.JoinedStr | ast.Name | ast.Constant):
                    yield from places(child)


def altered(node: Any, **fields: Any) -> Any:
    twin = ast.AST.__new__(type(node))
    twin.__dict__.update(node.__dict__, **fields)
    return twin


def new(kind: Any, *fields: Any) -> Any:
    return kind(*fields, **_AT)


def name(text: str) -> ast.Name:
    return ast.Name(text, _LOAD, **_AT)


def constant(value: Any) -> ast.expr:
    return ast.Constant(value, **_AT)


@cache
def _template(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _filled(node: Any, parts: dict[str, ast.expr]) -> Any:
    if isinstance(node, list):
        return [_filled(each, parts) for each in node]
    if isinstance(node, ast.Name):
        return parts.get(node.id) or name(node.id)
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    return altered(node, **{field: _filled(getattr(node, field), parts) for field in node._fields})


def filled(template: str, **parts: ast.expr) -> ast.expr:
    """filled("1 - x", x=node)"""
    return _filled(_template(template), parts)


def guard(value: Any, most: int) -> Any:
    if type(value) is int and value > most:
        raise OverflowError("the number is too large")
    return value


def is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == GUARD


def _guarded(node: ast.expr, most: int) -> ast.expr:
    return ast.copy_location(new(ast.Call, name(GUARD), [node, constant(most)], []), node)


def binary(left: ast.expr, op: ast.operator, right: ast.expr) -> ast.BinOp:
    """One huge power, or one huge `[0] * n`, would take longer than all the steps together."""
    if isinstance(op, ast.Pow | ast.LShift):
        right = _guarded(right, 400)
    elif isinstance(op, ast.Mult) and isinstance(left, ast.List):
        right = _guarded(right, 10_000)
    return new(ast.BinOp, left, op, right)


def made_safe(tree: ast.FunctionDef) -> ast.FunctionDef:
    """The function's code alone, with nothing in it that the meter cannot stop."""
    tree.returns, tree.decorator_list = None, []
    tree.args.defaults, tree.args.kw_defaults = [], [None] * len(tree.args.kwonlyargs)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.BinOp):
            node.right = binary(node.left, node.op, node.right).right
        elif isinstance(node, ast.AugAssign):
            node.value = binary(node.target, node.op, node.value).right
    return tree
