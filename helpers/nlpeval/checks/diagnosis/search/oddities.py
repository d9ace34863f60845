"""Things in a function's text that are nearly always a slip. Each remark is a plain fact."""

import ast
from collections.abc import Iterator

from nlpeval.checks.diagnosis.search.replica import Replica

MOST_REMARKS = 2


def _names(node: ast.AST, context: type) -> list[ast.Name]:
    found = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return [each for each in found if isinstance(each.ctx, context)]


def _in_a_loop(loop: ast.For) -> Iterator[tuple[int, str]]:
    own, over = {each.id for each in _names(loop.target, ast.Store)} - {"_"}, ast.dump(loop.iter)
    for node in (each for statement in loop.body for each in ast.walk(statement)):
        match node:
            case ast.For(target) if again := own & {n.id for n in _names(target, ast.Store)}:
                yield node.lineno, f"this loop takes over the outer loop's name `{min(again)}`"
            case ast.Call(ast.Attribute(items, "index")) if ast.dump(items) == over:
                yield (
                    node.lineno,
                    "`index` finds the first of several equal items, whichever you mean",
                )
            case ast.Call(ast.Attribute(items, "remove" | "pop")) if ast.dump(items) == over:
                yield node.lineno, "removing items from a list makes the loop over it skip some"


def _oddities(tree: ast.FunctionDef) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        match node:
            case ast.BoolOp(_, values) if any(
                isinstance(each, ast.Constant) and each.value and isinstance(each.value, str)
                for each in values
            ):
                yield node.lineno, "text in quotes beside `or` or `and` always counts as true"
            case ast.Compare(left, _, [right]) if ast.dump(left) == ast.dump(right):
                yield node.lineno, "a value is compared with itself"
            case ast.Assign([ast.Tuple()], value) if (
                ast.unparse(value).rstrip(")").endswith(".values(")
            ):
                yield node.lineno, "`values` follows the order of the keys. Look each up by its key"
            case ast.For():
                yield from _in_a_loop(node)
    read = {each.id for each in _names(tree, ast.Load)}
    for parameter in tree.args.args:
        if parameter.arg not in read:
            yield 0, f"It never uses its argument `{parameter.arg}`"


def oddities(replica: Replica) -> list[str]:
    remarks = []
    for function, tree in replica.trees.items():
        for line, words in _oddities(tree):
            where = replica.quoted(function.__code__.co_filename, line)
            if where or function is replica.original:
                remarks.append(f"On {where}, {words}." if where else f"{words}.")
    return list(dict.fromkeys(remarks))[:MOST_REMARKS]
