"""Small changes to a solution, which stand in for the slips that students make."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from itertools import combinations
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.BitXor],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult, ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr, ast.Sub],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.BitXor: [ast.BitOr, ast.Sub],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.GtE, ast.NotEq],
    ast.LtE: [ast.Lt, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.LtE, ast.NotEq],
    ast.GtE: [ast.Gt, ast.Lt, ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
ORDERED = (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
ORDERED_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn)
OPPOSITES = {"min": "max", "max": "min"}


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    for i, j in combinations(range(len(items)), 2):
        yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]


def variants(node: ast.AST) -> Iterator[ast.AST]:
    """What may stand in this node's place."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(node, ast.BinOp) and isinstance(op, ORDERED):
                yield changed(node, left=node.right, right=node.left)
            if isinstance(node, ast.AugAssign):
                yield ast.copy_location(ast.Assign([node.target], node.value), node)
        case ast.Compare(left=left, ops=ops, comparators=rights):
            for i, test in enumerate(ops):
                for other in OPERATORS[type(test)]:
                    yield changed(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
            if isinstance(ops[0], ORDERED_COMPARISONS):
                yield changed(node, left=rights[0], comparators=[left, *rights[1:]])
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(value=str(text)):
            yield ast.Constant(text + "X")
        case ast.Constant(value=None):
            yield ast.Constant(0.0)
        case ast.Name(id=name) if name in OPPOSITES:
            yield changed(node, id=OPPOSITES[name])
        case ast.Call(args=arguments):
            yield from (changed(node, args=each) for each in swaps(arguments))
        case ast.arguments(args=parameters):
            yield from (changed(node, args=each) for each in swaps(parameters))


def mutations(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, ast.AST]]:
    """(the whole of node with one change, the part as it was, the part as it now is)."""
    yield from ((new, node, new) for new in variants(node))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Raise):
        return
    for field, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for i, child in enumerate(children):
            for whole, old, new in mutations(child) if isinstance(child, ast.AST) else ():
                put = [*children[:i], whole, *children[i + 1 :]] if children is value else whole
                yield changed(node, **{field: put}), old, new


def mutants_of(solution: str, name: str) -> dict[str, str]:
    """Each distinct mutant of an answer cell, as source, and a line that says what changed."""
    tree, lines = ast.parse(solution), solution.splitlines()
    marks = [n for n, line in enumerate(lines, 1) if re.search("(BEGIN|END) SOLUTION", line)]
    region = range(marks[0], marks[-1]) if marks else range(len(lines) + 1)
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    parameters = functions[name].args if name in functions else None
    found = {}
    for whole, old, new in mutations(tree):
        line = old.args[0].lineno if isinstance(old, ast.arguments) else vars(old)["lineno"]
        if line in region or old is parameters:
            found[ast.unparse(whole)] = f"line {line}: {ast.unparse(old)} -> {ast.unparse(new)}"
    found.pop(ast.unparse(tree), None)
    return found
