"""Edits to whole statements: their kind, their order and their indentation."""

import ast
from collections.abc import Iterator
from typing import Any

from nlpeval.checks.diagnosis.search.expression_edits import ARITHMETIC, SIGNS, swaps
from nlpeval.checks.diagnosis.search.observations import Scope
from nlpeval.checks.diagnosis.search.syntax import Place, altered, new, places

Block = list[ast.stmt]
# What stands for the statements from `start` up to `end`, the line to blame, and the words.
Rewrite = tuple[int, Block, ast.stmt, str]
_LOOPS = (ast.For, ast.While)


def blocks(tree: ast.FunctionDef) -> Iterator[Place]:
    for node in [tree, *(place.get() for place in places(tree))]:
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield Place(node, field)


def _targets(target: ast.expr, scope: Scope) -> Iterator[tuple[ast.expr, str]]:
    if isinstance(target, ast.Tuple):
        for each in swaps(target.elts):
            yield altered(target, elts=each), "the order of the names"
    elif isinstance(target, ast.Name):
        kinds = scope.variables.get(target.id, set())
        for other, theirs in scope.variables.items():
            if other != target.id and kinds & theirs:
                yield altered(target, id=other), f"whether `{target.id}` is the variable to change"
    elif isinstance(target, ast.Subscript) and isinstance(inner := target.value, ast.Subscript):
        turned = altered(target, value=altered(inner, slice=target.slice), slice=inner.slice)
        yield turned, "which index is the row, and which the column"


def _stored(node: ast.expr) -> Any:
    return altered(node, ctx=ast.Store())


def _in_place(statement: ast.stmt, scope: Scope) -> Iterator[tuple[Block, str]]:
    lost = "what becomes of the value that it works out"
    match statement:
        case ast.Assign([target], value):
            if not isinstance(target, ast.Tuple | ast.List):
                for op in (ast.Add, ast.Mult, ast.BitOr):
                    words = "the `=`, which throws away the value from before"
                    yield [new(ast.AugAssign, target, op(), value)], words
            for other, words in _targets(target, scope):
                yield [altered(statement, targets=[other])], words
        case ast.AugAssign(target, operator, value):
            words = f"the `{SIGNS.get(type(operator), '')}=`"
            yield [new(ast.Assign, [target], value)], words
            for kind in ARITHMETIC:
                if not isinstance(operator, kind):
                    yield [altered(statement, op=kind())], words
            for other, words in _targets(target, scope):
                yield [altered(statement, target=other)], words
        case ast.For(target):
            for other, words in _targets(target, scope):
                yield [altered(statement, target=other)], words
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [value])):
            yield [new(ast.Assign, [_stored(left)], value)], "the `==`, which only compares"
        case ast.Expr(ast.BinOp(ast.Name() | ast.Subscript() as left, operator, value)):
            yield [new(ast.AugAssign, _stored(left), operator, value)], lost
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
            yield [new(ast.Return, value)], "the `print`, which gives the caller nothing"
        case ast.Expr(ast.Call(ast.Name(called)) as call) if called.endswith("Error"):
            yield [new(ast.Raise, call)], "what becomes of the error that it makes"
        case ast.Expr(ast.Call(ast.Name("sorted"), [ast.Name() as owner, *_]) as call):
            yield [new(ast.Assign, [_stored(owner)], call)], lost
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as owner)) as call):
            yield [new(ast.Assign, [_stored(owner)], call)], lost
        case ast.Return(value):
            if value:
                yield [new(ast.Raise, value)], "the `return`"
            yield [new(ast.Continue)], "the `return`, which ends the whole function"
        case ast.Break() | ast.Continue() | ast.Pass():
            for other_kind in (ast.Break, ast.Continue):
                yield [new(other_kind)], "what the loop does next"
    if isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Constant):
        yield [new(ast.Return, statement.value)], lost
    if not isinstance(statement, ast.FunctionDef | ast.For):
        yield [new(ast.Pass)], "whether that statement belongs there"


def _chained(first: ast.If, second: Block) -> ast.If:
    """`second` as the last branch of `first`."""
    match first.orelse:
        case [ast.If() as inner]:
            return altered(first, orelse=[_chained(inner, second)])
    return altered(first, orelse=first.orelse + second)


def _pulled_out(statement: Any, depth: int = 2) -> Iterator[tuple[ast.stmt, Block]]:
    """The statement without the end of its body, and that end."""
    if not isinstance(statement, (*_LOOPS, ast.If)) or not depth:
        return
    field = "orelse" if statement.orelse else "body"
    body = getattr(statement, field)
    for count in range(1, min(len(body), 4) + 1):
        rest = body[:-count] or ([] if field == "orelse" else [new(ast.Pass)])
        yield altered(statement, **{field: rest}), body[-count:]
    for inner, end in _pulled_out(body[-1], depth - 1):
        yield altered(statement, **{field: [*body[:-1], inner]}), end


def _moves(block: Block, at: int) -> Iterator[Rewrite]:
    this: Any = block[at]
    indented = "how far it is indented, which decides when it runs"
    once = "whether it should run once, or on every turn of the loop"
    for rest, end in _pulled_out(this):
        is_elif = isinstance(end[0], ast.If) and end[0].col_offset == rest.col_offset
        words = "the `elif`, which an earlier test can skip" if is_elif else indented
        yield 1, [rest, *end], end[0], words
    if isinstance(this, ast.If) and this.col_offset > 4 and not this.orelse:
        stopping = altered(this, body=[*this.body, new(ast.Break)])
        yield 1, [stopping], this.body[-1], "what the loop does after it"
    if isinstance(this, _LOOPS):
        for count in range(1, min(len(this.body), 5)):
            yield 1, [*this.body[:count], altered(this, body=this.body[count:])], this.body[0], once
    for distance, later in enumerate(block[at + 1 : at + 6], 1):
        between = block[at + 1 : at + distance]
        if isinstance(this, ast.Assign) and isinstance(later, _LOOPS):
            yield distance + 1, [*between, altered(later, body=[this, *later.body])], this, once
            for count in range(1, len(between) + 1):
                inside = altered(later, body=[this, *between[:count], *later.body])
                yield distance + 1, [*between[count:], inside], this, once
        if not (isinstance(this, ast.Expr) and isinstance(this.value, ast.Constant)):
            yield distance + 1, [*between, later, this], this, "whether it comes too early"
        if distance == 1 and isinstance(this, (*_LOOPS, ast.If)):
            yield 2, [altered(this, body=[*this.body, later])], later, indented
        if distance == 1 and isinstance(this, ast.If) and not isinstance(later, ast.For):
            words = "whether it should run when the `if` above it was true"
            yield 2, [_chained(this, [later])], later, words


def rewrites(block: Block, scope: Scope) -> Iterator[tuple[Block, ast.stmt, str]]:
    """Each other form of the block, the statement to look at, and what to look at there."""
    for at, statement in enumerate(block):
        for replacement, words in _in_place(statement, scope):
            yield [*block[:at], *replacement, *block[at + 1 :]], statement, words
        for length, replacement, blamed, words in _moves(block, at):
            yield [*block[:at], *replacement, *block[at + length :]], blamed, words
