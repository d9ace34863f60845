"""What could stand in an expression's place, and what a student should then look at.

The words name what is there now, never what replaces it.
"""

import ast
import builtins
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from nlpeval.checks.diagnosis.search.observations import Scope
from nlpeval.checks.diagnosis.search.syntax import Place, altered, binary, constant, filled, name

Options = Iterator[tuple[ast.expr, str]]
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
_ALIKE = (
    "min max sum len, any all sum, sorted list set tuple reversed, int float round abs, "
    "ValueError TypeError Exception, keys values items, append extend add update, "
    "intersection union difference symmetric_difference, lower upper strip, split strip, "
    "strip rstrip lstrip, startswith endswith, count index, log log2 log10 exp sqrt, comb perm, "
    "mean median sum prod count size, argmax argmin max min, head tail, idxmax idxmin, loc iloc, "
    "nlargest nsmallest, where mask, isna notna, join merge, match fullmatch search"
)
_AROUND = {
    "number": "x + 1, x - 1, 2 * x, x / 2, 1 - x, -x, 1 / x, x * x, x ** 0.5, x / 100, abs(x), "
    "min(x,1), max(x,0)",
    "truth": "not x",
    "text": "x.lower(), x.upper(), x.strip(), x[2:], x[0], x.split(), [x]",
    "list": "len(x), sum(x), set(x), sorted(x), list(x), tuple(x), x[::-1], x[0], x[1:], x[-1], "
    "range(len(x)), enumerate(x), [x]",
    "set": "len(x), sorted(x)",
    "dict": "x.values(), x.items(), sorted(x), len(x)",
    "table": "~x, x.any(), x.sum(), x.mean(), x.unique(), 1 - x, x.reset_index()",
    "other": "list(x), tuple(x), sum(x)",
}


def _without_each(items: list[Any]) -> Iterator[list[Any]]:
    return (items[:i] + items[i + 1 :] for i in range(len(items)))


def _alike(word: str) -> list[str]:
    families = [family for family in map(str.split, _ALIKE.split(",")) if word in family]
    others = (other for family in families for other in family if other != word)
    return list(dict.fromkeys(others))


def _chain(node: ast.expr) -> list[Any]:
    """Operands and operators in turn, with every bracket removed."""
    if isinstance(node, ast.BinOp) and type(node.op) in _BINDING:
        return [*_chain(node.left), node.op, *_chain(node.right)]
    return [node]


def _joined(chain: list[Any]) -> ast.expr:
    if len(chain) == 1:
        return chain[0]
    last = min(range(len(chain) - 2, 0, -2), key=lambda at: _BINDING[type(chain[at])])
    return binary(_joined(chain[:last]), chain[last], _joined(chain[last + 1 :]))


def _regroupings(node: ast.BinOp) -> Iterator[ast.expr]:
    if isinstance(left := node.left, ast.BinOp):  # it keeps the brackets inside each operand
        yield binary(left.left, left.op, binary(left.right, node.op, node.right))
    chain = _chain(node)
    if not 5 <= len(chain) <= 15:
        return
    for start, end in combinations(range(0, len(chain), 2), 2):
        yield _joined([*chain[:start], _joined(chain[start : end + 1]), *chain[end + 1 :]])
    for at in range(1, len(chain), 2):
        yield binary(_joined(chain[:at]), chain[at], _joined(chain[at + 1 :]))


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
    of_variables = type(node.left) is type(node.right) is ast.Name  # one may include the other
    for each in () if of_variables else (node.left, node.right):
        yield each, f"whether both sides of the `{sign}` belong there"


def _comparisons(node: ast.Compare) -> Options:
    for at, op in enumerate(node.ops):
        contains = isinstance(op, ast.In | ast.NotIn)
        for other in (ast.In, ast.NotIn, ast.Eq) if contains else (*_ORDERINGS, ast.In):
            if not isinstance(op, other):
                ops = [*node.ops[:at], other(), *node.ops[at + 1 :]]
                words = f"the comparison `{SIGNS[type(op)]}`"
                if isinstance(op, ast.Is | ast.IsNot):
                    words += ", which asks whether two things are one object"
                yield altered(node, ops=ops), words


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
    for one, other in combinations(range(min(len(node.args), 6)), 2):
        arguments = list(node.args)
        arguments[one], arguments[other] = arguments[other], arguments[one]
        yield altered(node, args=arguments), f"the order of the arguments of `{called}`"
    for arguments in _without_each(node.args):
        yield altered(node, args=arguments), f"the arguments of `{called}`"
    for keywords in _without_each(node.keywords):
        yield altered(node, keywords=keywords), f"the arguments of `{called}`"
    inner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    for each in [*inner, *node.args[:2]]:
        yield each, f"whether `{called}` belongs there"


def _names(node: ast.Name, scope: Scope) -> Options:
    kinds = scope.kinds.get(node)
    for variable, theirs in scope.variables.items():
        sized = kinds and all(each & {"list", "dict", "set", "table"} for each in (kinds, theirs))
        if variable != node.id and (not kinds or kinds & theirs or sized):
            yield name(variable), f"whether `{node.id}` is the variable that you mean"
    for other in _alike(node.id):
        if hasattr(builtins, other):
            yield name(other), f"whether `{node.id}` is the function that you mean"


def one_word(place: Place, scope: Scope) -> Options:
    """Edits that change one word or sign, or the order of two."""
    match node := place.get():
        case ast.BinOp():
            yield from _operators(node, scope)
        case ast.Compare():
            yield from _comparisons(node)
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
        case ast.Subscript(whole):
            yield whole, "the part in square brackets"


def one_step(place: Place, scope: Scope) -> Options:
    """Edits that add one operation. Most have no words: they show a place, and not a cause."""
    node = place.get()
    if isinstance(node, ast.Constant) or place.field == "func":
        return
    for kind in sorted(scope.kinds.get(node, ())):
        if kind in ("list", "dict") and isinstance(node, ast.Name):
            yield filled("x.copy()", x=node), f"whether it needs `{node.id}` itself or a copy of it"
        for template in _AROUND[kind].split(", "):
            yield filled(template, x=node), ""
    if isinstance(node, ast.Call):
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", "the call")
        if called == "sum":
            yield from ((filled(f"x / len({each})", x=node), "") for each in scope.variables)
        for extra in [constant(0), *map(name, scope.variables)]:
            yield altered(node, args=[*node.args, extra]), f"the arguments of `{called}`"
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        for default in ("0", "{}", "[]"):
            looked_up = filled(f"x.get(y, {default})", x=node.value, y=node.slice)
            yield looked_up, "what happens when the key is missing"
