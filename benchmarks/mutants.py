"""Measure the hidden tests: what share of small changes to the solutions loses marks?

    python benchmarks/mutants.py [UNIT ...]

Visible checks get no credit, and a mutant that is still right counts against the figure.
"""

import ast
import json
import signal
import sys
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from types import CodeType
from typing import Any

from evalcourse.authoring.answers import solutions_in
from nlpeval.checks.key_files import SUFFIX, use_key
from nlpeval.notebook.cells import grade_id, is_test, text_of

SOURCE = Path(__file__).resolve().parents[1] / "source"
TARGET = 0.95
CPU_SECONDS = 1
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


class EndlessLoop(BaseException):
    """Not an Exception, which the tests would take for the answer's own."""


@dataclass(frozen=True)
class Task:
    """An answer cell, with the hidden region of each of its tests by grade id."""

    unit: str
    name: str
    solution: str
    hidden: dict[str, CodeType]

    def namespace(self, answer: str) -> dict[str, Any]:
        names: dict[str, Any] = {"__name__": "answer"}
        exec(answer, names)
        return names

    @property
    def by_hand(self) -> bool:
        return f"def {self.name}():" in self.solution

    def passes(self, names: dict[str, Any]) -> Iterator[bool]:
        for test in self.hidden.values():
            try:
                exec(test, dict(names))
            except AssertionError:
                yield False
            else:
                yield True


def tasks() -> Iterator[Task]:
    use_key(*sorted(SOURCE.glob(f"*/*{SUFFIX}")))
    for path in sorted(SOURCE.glob("*/*.ipynb")):
        master = json.loads(path.read_bytes())
        regions = {
            grade_id(cell): text_of(cell).partition("### BEGIN HIDDEN TESTS")[2]
            for cell in filter(is_test, master["cells"])
        }
        for name, solution in solutions_in(master).items():
            own = [test for test in regions if test.rpartition("-")[0] == name]
            hidden = {test: compile(regions[test], test, "exec") for test in own}
            yield Task(path.parent.name, name, solution, hidden)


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


def mutants(task: Task) -> dict[str, str]:
    """Each distinct mutant's source, and a line that says what changed."""
    tree, lines = ast.parse(task.solution), [line.strip() for line in task.solution.splitlines()]
    region = range(lines.index("### BEGIN SOLUTION") + 1, lines.index("### END SOLUTION") + 1)
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    found = {}
    for whole, old, new in mutations(tree):
        line = old.args[0].lineno if isinstance(old, ast.arguments) else vars(old)["lineno"]
        if line in region or old is functions[task.name].args:
            found[ast.unparse(whole)] = f"line {line}: {ast.unparse(old)} -> {ast.unparse(new)}"
    found.pop(ast.unparse(tree), None)
    return found


def give_up(*_: object) -> None:
    raise EndlessLoop


def survives(task: Task, answer: str) -> bool:
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        return all(task.passes(task.namespace(answer)))
    except EndlessLoop:
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def score(title: str, kills: list[bool]) -> str:
    return f"{title:28}{sum(kills):5}/{len(kills):<5}{sum(kills) / len(kills):7.1%}"


def main(units: list[str]) -> int:
    by_unit: dict[str, list[bool]] = {}
    in_code: list[bool] = []
    for task in tasks():
        if units and not task.unit.startswith(tuple(units)):
            continue
        if not survives(task, task.solution):
            sys.exit(f"The solution of {task.name} fails its own hidden tests.")
        for source, change in mutants(task).items():
            killed = not survives(task, source)
            by_unit.setdefault(task.unit, []).append(killed)
            in_code += [] if task.by_hand else [killed]
            if not killed:
                print(f"survived: {task.unit[:2]} {task.name}, {change}")
    if not in_code:
        sys.exit(f"No unit in {SOURCE} matches.")
    overall = sum(by_unit.values(), [])
    print("", *(score(*each) for each in by_unit.items()), sep="\n")
    print(score("without answers by hand", in_code), score("all", overall), sep="\n")
    return int(sum(overall) < TARGET * len(overall))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
