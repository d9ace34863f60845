"""Edits to whole statements: their kind, their order and their indentation."""

import ast
from collections.abc import Iterator
from typing import Any

from nlpeval.checks.diagnosis.search.expression_edits import ARITHMETIC, SIGNS
from nlpeval.checks.diagnosis.search.syntax import Place, altered, new, places

Block = list[ast.stmt]
# How many statements to replace, what replaces them, the statement to blame, and the words.
Rewrite = tuple[int, Block, ast.stmt, str]
_LOOPS = (ast.For, ast.While)


def blocks(tree: ast.FunctionDef) -> Iterator[Place]:
    for node in [tree, *(place.get() for place in places(tree))]:
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield Place(node, field)


def _in_place(statement: ast.stmt) -> Iterator[tuple[Block, str]]:
    match statement:
        case ast.Assign([ast.Name() | ast.Subscript() as whole], value):
            for op in (ast.Add, ast.Mult, ast.BitOr):
                words = "the `=`, which throws away the value from before"
                yield [new(ast.AugAssign, whole, op(), value)], words
        case ast.AugAssign(whole, operator, value):
            words = f"the `{SIGNS.get(type(operator), '')}=`"
            yield [new(ast.Assign, [whole], value)], words
            for kind in ARITHMETIC:
                if not isinstance(operator, kind):
                    yield [altered(statement, op=kind())], words
        case ast.Return():
            yield [new(ast.Continue)], "the `return`, which ends the whole function"
        case ast.Break() | ast.Continue() | ast.Pass():
            for other_kind in (ast.Break, ast.Continue):
                yield [new(other_kind)], "what the loop does next"
    if not isinstance(statement, ast.FunctionDef | ast.For):
        yield [new(ast.Pass)], "whether that statement belongs there"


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
        if distance == 1 and isinstance(this, (*_LOOPS, ast.If)):
            yield 2, [altered(this, body=[*this.body, later])], later, indented


def rewrites(block: Block) -> Iterator[tuple[Block, ast.stmt, str]]:
    """Each other form of the block, the statement to look at, and what to look at there."""
    for at, statement in enumerate(block):
        for replacement, words in _in_place(statement):
            yield [*block[:at], *replacement, *block[at + 1 :]], statement, words
        for length, replacement, blamed, words in _moves(block, at):
            yield [*block[:at], *replacement, *block[at + length :]], blamed, words
