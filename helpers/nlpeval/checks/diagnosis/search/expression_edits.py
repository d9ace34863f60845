"""What could stand in an expression's place, and what a student should then look at.

The words name what is there now, never what replaces it.
"""

import ast
import builtins
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations
from typing import Any

from nlpeval.checks.diagnosis.search.syntax import (
    Place,
    altered,
    binary,
    constant,
    filled,
    is_guard,
    name,
    new,
)

Options = Iterator[tuple[ast.expr, str]]
MEANS = {"_harmonic_": statistics.harmonic_mean, "_geometric_": statistics.geometric_mean}
SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.And: "and", ast.Or: "or"},
}
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
_ON_SETS = (ast.BitAnd, ast.BitOr, ast.Sub, ast.BitXor)
_ORDERINGS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_BINDING: dict[type, int] = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.Pow: 3}
_ALIKE = [
    family.split()
    for family in (
        "min max sum len",
        "any all sum",
        "sorted list set tuple reversed",
        "int float round abs",
        "ValueError TypeError Exception",
        "keys values items",
        "append extend add update",
        "intersection union difference symmetric_difference",
        "lower upper strip",
        "split splitlines strip",
        "startswith endswith",
        "count index",
        "log log2 log10 exp sqrt",
        "mean median sum prod",
        "argmax argmin max min",
        "head tail",
        "idxmax idxmin",
        "set_xlabel set_ylabel",
        "bar barh plot scatter",
    )
]
_AROUND = {
    "number": (
        "whether a term is missing or is off by one",
        ["x + 1", "x - 1", "2 * x", "x / 2", "1 - x", "-x", "1 / x", "x * x", "x ** 0.5"]
        + ["x / 100", "abs(x)", "min(x, 1)", "max(x, 0)"],
    ),
    "truth": ("whether the test is the right way round", ["not x"]),
    "text": (
        "which part of the text it takes",
        ["x.lower()", "x.upper()", "x.strip()", "x[2:]", "x[0]", "x.split()", "[x]"],
    ),
    "list": (
        "which items it takes, and in what order",
        ["len(x)", "sum(x)", "set(x)", "sorted(x)", "list(x)", "tuple(x)", "x[::-1]", "x[0]"]
        + ["x[1:]", "x[-1]", "range(len(x))", "enumerate(x)", "[x]", "x + ['']"],
    ),
    "set": ("whether it needs the set, its size or its items in order", ["len(x)", "sorted(x)"]),
    "dict": (
        "which part of the dict it takes",
        ["x.values()", "x.items()", "sorted(x)", "len(x)"],
    ),
    "other": (
        "whether that value needs calling or converting",
        ["x()", "list(x)", "tuple(x)", "sum(x)"],
    ),
}


@dataclass
class Scope:
    """What an edit can draw on."""

    kinds: dict[ast.AST, set[str]]
    variables: dict[str, set[str]]
    parts: list[tuple[ast.expr, set[str]]]
    texts: list[str]
    outside: list[str]  # the notebook's own names


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    for i, j in combinations(range(min(len(items), 6)), 2):
        yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]


def _without_each(items: list[Any]) -> Iterator[list[Any]]:
    return (items[:i] + items[i + 1 :] for i in range(len(items)))


def _alike(word: str) -> list[str]:
    others = (other for family in _ALIKE if word in family for other in family if other != word)
    return list(dict.fromkeys(others))


def _chain(node: ast.expr) -> list[Any]:
    """Operands and operators in turn, with every bracket removed."""
    if is_guard(node):
        return _chain(node.args[0])  # type: ignore[attr-defined]
    if isinstance(node, ast.BinOp) and type(node.op) in _BINDING:
        return [*_chain(node.left), node.op, *_chain(node.right)]
    return [node]


def _joined(chain: list[Any]) -> ast.expr:
    if len(chain) == 1:
        return chain[0]
    last = min(range(len(chain) - 2, 0, -2), key=lambda at: _BINDING[type(chain[at])])
    return binary(_joined(chain[:last]), chain[last], _joined(chain[last + 1 :]))


def _regroupings(node: ast.BinOp) -> Iterator[ast.expr]:
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):
        yield binary(left.left, left.op, binary(left.right, node.op, right))
    if isinstance(right, ast.BinOp):
        yield binary(binary(left, node.op, right.left), right.op, right.right)
    chain = _chain(node)
    if not 5 <= len(chain) <= 15:
        return
    for start, end in combinations(range(0, len(chain), 2), 2):
        yield _joined([*chain[:start], _joined(chain[start : end + 1]), *chain[end + 1 :]])
    for at in range(1, len(chain), 2):
        yield binary(_joined(chain[:at]), chain[at], _joined(chain[at + 1 :]))
        if isinstance(chain[at], ast.Div) and at > 3:
            top = _joined([*chain[:2], _joined(chain[2:at])])
            yield binary(top, chain[at], _joined(chain[at + 1 :]))


def _operators(node: ast.BinOp, scope: Scope) -> Options:
    sign, kinds = SIGNS.get(type(node.op), ""), scope.kinds.get(node.left, set())
    others: list[Any] = list(_ON_SETS if kinds & {"set", "dict"} else ARITHMETIC)
    if ast.Constant in (type(node.left), type(node.right)) or isinstance(node.op, ast.BitXor):
        others.append(ast.Pow)
    for other in others:
        if not isinstance(node.op, other):
            yield binary(node.left, other(), node.right), f"the operator `{sign}`"
    if not isinstance(node.op, ast.Add | ast.Mult):
        yield binary(node.right, node.op, node.left), f"which side of the `{sign}` each value is on"
    for each in _regroupings(node):
        yield each, "the brackets, and which operation Python does first"
    for each in (node.left, node.right):
        yield each, f"whether both sides of the `{sign}` belong there"


def _means(node: ast.expr) -> Iterator[ast.expr]:
    """The values that the expression averages, as one list."""
    match node:
        case ast.BinOp(ast.BinOp(a, ast.Add(), b), ast.Div() | ast.Mult(), ast.Constant(2 | 0.5)):
            yield filled("[x, y]", x=a, y=b)
        case ast.BinOp(ast.BinOp(a, ast.Mult(), b), ast.Pow()):
            yield filled("[x, y]", x=a, y=b)
        case ast.Call(ast.Attribute(attr="sqrt") | ast.Name("sqrt"), [ast.BinOp(a, ast.Mult(), b)]):
            yield filled("[x, y]", x=a, y=b)
        case ast.BinOp(ast.Call(ast.Name("sum"), [items]), ast.Div()):
            yield filled("list(x)", x=items)


def _comparisons(node: ast.Compare) -> Options:
    for at, op in enumerate(node.ops):
        contains = isinstance(op, ast.In | ast.NotIn)
        for other in (ast.In, ast.NotIn, ast.Eq) if contains else (*_ORDERINGS, ast.In):
            if not isinstance(op, other):
                ops = [*node.ops[:at], other(), *node.ops[at + 1 :]]
                words = f"the comparison `{SIGNS[type(op)]}`"
                if isinstance(op, ast.Is | ast.IsNot):
                    words += (
                        ", which asks whether two things are one object, not whether they match"
                    )
                yield altered(node, ops=ops), words


def _sides(node: ast.Compare) -> Options:
    if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
        turned = altered(node, left=node.comparators[0], comparators=[node.left])
        yield turned, "which side of the `in` each value is on"


def _conditions(node: ast.BoolOp) -> Options:
    word = SIGNS[type(node.op)]
    yield altered(node, op=ast.Or() if word == "and" else ast.And()), f"the `{word}`"
    for rest in _without_each(node.values):
        fewer = altered(node, values=rest) if len(rest) > 1 else rest[0]
        yield fewer, f"whether each side of the `{word}` belongs there"
    first, last = node.values[0], node.values[-1]
    each_side = f"the `{word}`: each side of it needs a whole comparison of its own"
    if isinstance(last, ast.Compare) and not isinstance(first, ast.Compare):
        yield altered(node, values=[altered(last, left=first), *node.values[1:]]), each_side
    if isinstance(first, ast.Compare) and not isinstance(last, ast.Compare):
        others = [altered(first, ops=first.ops[:1], comparators=[v]) for v in node.values[1:]]
        yield altered(node, values=[first, *others]), each_side
    for op in _ON_SETS[:2]:
        yield binary(first, op(), last), f"the `{word}`, which does not combine two collections"


def _constants(value: Any, scope: Scope) -> Options:
    others: list[Any] = [None, 0.0]
    if isinstance(value, bool):
        others = [not value]
    elif isinstance(value, int | float):
        others = [value + 1, value - 1, 0, 1, 2, 0.5, -1, None, float("inf"), -float("inf")]
    elif isinstance(value, str):
        others = [*scope.texts, value.lower(), value.upper(), value.strip(), None, 0.0]
    for other in dict.fromkeys(others):
        if other != value:
            yield constant(other), f"the value `{value!r}`"
    wanted = "text" if isinstance(value, str) else "number"
    for variable, kinds in scope.variables.items():
        if wanted in kinds:
            yield name(variable), f"whether `{value!r}` should be fixed in the code"


def _calls(node: ast.Call) -> Options:
    called = getattr(node.func, "id", None) or getattr(node.func, "attr", "the call")
    for arguments in swaps(node.args):
        yield altered(node, args=arguments), f"the order of the arguments of `{called}`"
    for arguments in _without_each(node.args):
        yield altered(node, args=arguments), f"the arguments of `{called}`"
    for keywords in _without_each(node.keywords):
        yield altered(node, keywords=keywords), f"the arguments of `{called}`"
    if called in ("sorted", "sort"):
        backwards = new(ast.keyword, "reverse", constant(True))
        yield altered(node, keywords=[*node.keywords, backwards]), "the direction of the sort"
    inner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    for each in [*inner, *node.args[:2]]:
        yield each, f"whether `{called}` belongs there"


def _names(node: ast.Name, scope: Scope) -> Options:
    kinds = scope.kinds.get(node)
    for variable, theirs in scope.variables.items():
        if variable != node.id and (not kinds or kinds & theirs):
            yield name(variable), f"whether `{node.id}` is the variable that you mean"
    known = [*scope.outside, *vars(builtins)] if not kinds else []
    for other in [*_alike(node.id), *get_close_matches(node.id, known, 2, 0.8)]:
        if other in known or hasattr(builtins, other):
            yield name(other), f"whether `{node.id}` is the function that you mean"


def one_word(place: Place, scope: Scope) -> Options:
    """Edits that change one word or sign, or the order of two."""
    match node := place.get():
        case ast.BinOp():
            yield from _operators(node, scope)
        case ast.Compare():
            yield from _comparisons(node)
            yield from _sides(node)
        case ast.BoolOp():
            yield from _conditions(node)
        case ast.UnaryOp(op, operand):
            yield operand, "the `not`" if isinstance(op, ast.Not) else "the sign"
        case ast.Constant(value):
            yield from _constants(value, scope)
        case ast.Name():
            yield from _names(node, scope)
        case ast.Attribute(attr=attribute):
            for other in _alike(attribute):
                yield altered(node, attr=other), f"whether `{attribute}` does what you mean"
        case ast.Call():
            yield from _calls(node)
        case ast.IfExp(_, body, orelse):
            yield altered(node, body=orelse, orelse=body), "which value goes with which case"
            yield body, "whether the `if` belongs there"
        case ast.Tuple(items) | ast.List(items):
            yield from ((altered(node, elts=each), "the order") for each in swaps(items))
            for rest in _without_each(items):
                yield altered(node, elts=rest), "whether each item belongs there"
        case ast.Dict(keys, values):
            for order in swaps(values):
                yield altered(node, values=order), "which value goes with which key"
            for fewer, theirs in zip(_without_each(keys), _without_each(values), strict=True):
                yield altered(node, keys=fewer, values=theirs), "whether each key belongs there"
        case ast.Subscript(whole, part):
            yield whole, "the part in square brackets"
            if isinstance(part, ast.Slice):
                for fields in ({"lower": None}, {"upper": None}):
                    yield altered(node, slice=altered(part, **fields)), "the ends of the slice"
                turned = altered(part, lower=part.upper, upper=part.lower)
                yield altered(node, slice=turned), "the ends of the slice"
        case ast.SetComp(item, loops):
            yield new(ast.ListComp, item, loops), "whether a set, which drops repeats, is right"
    for averaged in _means(node):
        for mean in MEANS:
            yield new(ast.Call, name(mean), [averaged], []), "which kind of mean it takes"


def one_step(place: Place, scope: Scope) -> Options:
    """Edits that add one operation."""
    node = place.get()
    if isinstance(node, ast.Constant) or place.field == "func":
        return
    for kind in sorted(scope.kinds.get(node, ())):
        words, templates = _AROUND[kind]
        if kind in ("list", "dict") and isinstance(node, ast.Name):
            yield filled("x.copy()", x=node), f"whether it needs `{node.id}` itself or a copy of it"
        for template in templates:
            yield filled(template, x=node), words
    if place.field in ("test", "ifs"):
        for always in (True, False):
            yield constant(always), "whether that test is needed"
    if isinstance(node, ast.Call):
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", "the call")
        extras = [constant(0), *map(name, scope.variables)]
        for extra in extras:
            yield altered(node, args=[*node.args, extra]), f"the arguments of `{called}`"
        if called in ("max", "min", "sorted") and not node.keywords:
            for each in scope.variables:
                for template in ("x.get", "x.count"):
                    by = new(ast.keyword, "key", filled(template, x=name(each)))
                    yield altered(node, keywords=[by]), f"what `{called}` compares"
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        for default in ("0", "{}", "[]"):
            looked_up = filled(f"x.get(y, {default})", x=node.value, y=node.slice)
            yield looked_up, "what happens when the key is missing"
    if isinstance(node, ast.BinOp) and isinstance(node.left, ast.List):
        rows = filled("[x[0][:] for _ in range(y)]", x=node.left, y=node.right)
        yield rows, "the `*`, which repeats one list and does not copy it"


def one_part(place: Place, scope: Scope) -> Options:
    """Edits that bring in a short expression: in this one's place, or joined to it."""
    node = place.get()
    if place.field == "func":
        return
    kinds = scope.kinds.get(node) or set()
    whole = isinstance(place.holder, ast.stmt | ast.Dict | ast.IfExp | ast.Tuple)
    divides = isinstance(place.holder, ast.BinOp) and isinstance(place.holder.op, ast.Div)
    what = "that value"
    if divides:
        what = "what it divides by" if place.field == "right" else "the top of the fraction"
    for part, theirs in scope.parts:
        if not kinds or kinds & theirs:
            yield part, f"whether {what} is the one that you mean"
        joins: list[str] = []
        if "number" in kinds & theirs and (whole or divides):
            joins = ["x + y", "x - y", "x * y", "x / y"]
        elif kinds & theirs & {"set", "list"}:
            joins = ["x | y", "x & y", "x - y"] if "set" in kinds else ["x + y"]
        for template in joins:
            yield filled(template, x=node, y=part), f"whether something is missing from {what}"
    if place.field in ("test", "ifs") or "truth" in kinds and not isinstance(node, ast.Name):
        for test in _tests(scope):
            for template in ("y", "x and y", "x or y"):
                yield filled(template, x=node, y=test), "which cases the condition lets through"


def _tests(scope: Scope) -> Iterator[ast.expr]:
    texts = [name(each) for each, kinds in scope.variables.items() if "text" in kinds]
    fixed = [constant(each) for each in scope.texts[:2]]
    for a, b in [*combinations(texts[:5], 2), *((a, b) for a in texts[:4] for b in fixed)]:
        yield from (filled(template, x=a, y=b) for template in ("x == y", "x != y"))
    for part, kinds in scope.parts:
        if "truth" in kinds or isinstance(part, ast.Name | ast.BinOp):
            yield from (part, filled("not x", x=part))
