"""Lines that do not do what they seem to. Each remark is a fact about the values that they met."""

import ast
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.diagnosis.search.observations import Observations
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.slices import names_in
from nlpeval.checks.judging.calls import Arguments

MOST_REMARKS = 2
_IN_PLACE = ("add", "append", "extend", "print", "remove", "reverse", "show", "sort", "update")
_FOR_THEIR_EFFECT = ["describe", "head", "pop", "setdefault", "tail"]
Values = dict[ast.AST, Any]  # what each expression that was reached last gave
Remarks = Iterator[tuple[str, str]]  # the name of the mistake, and the words


def _is(value: Any, *kinds: str) -> bool:
    return type(value).__name__ in kinds


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _in_place(call: ast.Call) -> bool:
    return any(each.arg == "inplace" for each in call.keywords)


def _is_a_copy(node: ast.AST, values: Values) -> bool:
    """Before pandas 3, one column was a view of its table."""
    if not (isinstance(node, ast.Subscript) and _is(values.get(node), "DataFrame", "Series")):
        return False
    copies_all = int(sys.modules["pandas"].__version__.split(".")[0]) >= 3
    return _is(values.get(node.value), "DataFrame") and (copies_all or values[node].ndim == 2)


def _is_handed_a_function(parent: ast.AST, node: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return parent.func is node or _called(parent) in ("agg", "apply", "filter", "map", "sub")
    return isinstance(parent, ast.keyword)


def _lost_work(node: ast.AST, values: Values) -> Remarks:
    match node:
        case ast.Assign([ast.Subscript(part)]) | ast.AugAssign(ast.Subscript(part)):
            if _is_a_copy(part, values):
                advice = "Use one pair of brackets: .loc[rows, column]"
                yield "writes-to-a-copy", f"this writes to a copy, not to the table. {advice}"
        case ast.Expr(ast.Call(ast.Attribute(part)) as call) if _in_place(call):
            if _is_a_copy(part, values):
                yield "writes-to-a-copy", "inplace=True changes a copy here, and not the table"
        case ast.BinOp(left, ast.BitXor(), ast.Constant()) if _is(values.get(left), "int", "float"):
            yield "caret", "^ is not a power in Python. Write ** for that"
        case ast.Constant(str(text)) if "\b" in text:
            yield "backspace", "\\b is read as a backspace. Put an r before the pattern's quotes"
        case ast.Assign([ast.Tuple()], ast.Call(ast.Attribute(_, "values"))):
            yield "order-of-keys", "`values` follows the order of the keys. Look each up by its key"
        case ast.Assign([ast.Attribute(owner, name)]):
            if _is(values.get(owner), "Axes", "module"):
                yield "assigned-not-called", f"the `=` calls nothing: it only overwrites `{name}`"
        case ast.Expr(ast.BinOp() | ast.Compare()):
            yield "result-not-kept", "a value is worked out and not kept: only a single = stores it"
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("plt"), "figure")) as call):
            if getattr(values.get(call), "number", 1) > 1:
                yield "second-figure", "a second figure is started, and plt draws on that one"
        case ast.Expr(ast.Call() as call) if _called(call) not in _FOR_THEIR_EFFECT:
            is_new = _is(values.get(call), "DataFrame", "Series", "str", "set")
            if is_new or _called(call) == "sorted":
                yield "result-not-kept", f"{_called(call)} gives a new value, which is not kept"


def _not_the_value_meant(node: ast.AST, parent: Any, values: Values, silent: set[str]) -> Remarks:
    value = values[node]
    used = isinstance(parent, ast.Assign | ast.Return | ast.Attribute | ast.For | ast.Call)
    match node:
        case ast.Call() if value is None and type(parent) not in (ast.Expr, ast.Lambda, ast.IfExp):
            if _in_place(node):
                yield "uses-none", f"with inplace=True, {_called(node)} gives back None"
            elif used and _called(node) in _IN_PLACE:
                yield "uses-none", f"{_called(node)} does its work and then gives back None"
            elif _called(node) in silent:
                yield "no-return", f"{_called(node)} gives back None, as it has no `return`"
        case ast.Attribute(_, name) if not _is_handed_a_function(parent, node):
            owner = getattr(value, "__self__", sys) if callable(value) else sys
            if not isinstance(owner, ModuleType):
                yield "not-called", f"`{name}` is named but not called. A call needs round brackets"
        case ast.BinOp(ast.List(), ast.Mult()) if len(value) > 1:
            if value[0] is value[1] and isinstance(value[0], list | dict | set):
                yield "one-list-repeated", "the `*` repeats one and the same list, and copies none"
        case ast.BoolOp(_, [first, _]) if isinstance(values.get(first), set):
            if not isinstance(parent, ast.If | ast.IfExp | ast.UnaryOp):
                yield "and-on-sets", "`and` and `or` give one of the two sets whole"


def _with_tables(node: ast.AST, values: Values) -> Remarks:
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]) if _is(values.get(left), "str"):
            if _is(values.get(right), "Series") and values[right].index.dtype.kind == "i":
                yield "in-searches-the-index", "`in` searches a column's index, not its values"
        case ast.Compare(_, [ast.Eq() | ast.NotEq()], [right]) if _is(values.get(node), "Series"):
            if ast.unparse(right).rpartition(".")[2] in ("None", "nan"):
                yield "equals-nan", "`==` never finds a missing value, as .isna() does"
        case ast.Call(ast.Name("len"), [ast.Compare() as test]) if _is(values.get(test), "Series"):
            yield "len-of-a-test", "len counts every row, whether it is True or False"
        case ast.Call(ast.Attribute(ast.Compare() as test, "count")) if test in values:
            yield "len-of-a-test", "`count` counts every row, whether it is True or False"
        case ast.Attribute(table, "size") if _is(values.get(table), "DataFrame"):
            yield "size-of-a-table", "a table's `size` counts its cells, and not its rows"
        case ast.For(_, rows) | ast.comprehension(_, rows) if _is(values.get(rows), "DataFrame"):
            yield "loop-over-a-table", "a loop over a table gives its columns' names, not its rows"
        case ast.Assign([ast.Subscript(table, ast.Constant())], column):
            both = _is(values.get(table), "DataFrame") and _is(values.get(column), "Series")
            labels: Any = both and values[table].index  # a named index is lined up on purpose
            if both and not labels.name and not labels.isin(values[column].index).all():
                advice = "pandas lines the values up by their row labels, which differ here"
                yield "labels-not-aligned", f"{advice}, and leaves NaN in the gaps"
        case ast.Assign([ast.Name("ax" | "axes" as variable)], ast.Call() as call):
            held = values.get(call)
            if _is(held, "list", "tuple", "BarContainer", "ErrorbarContainer", "PathCollection"):
                what = "the figure and the Axes" if _is(held, "tuple") else "what was drawn"
                yield "not-an-axes", f"`{variable}` is given {what}, and not an Axes"


def _in_a_loop(loop: ast.For, node: Any, values: Values) -> Remarks:
    own = names_in(loop.target, ast.Store) - {"_"}
    over = ast.unparse(loop.iter)
    match node:
        case ast.Call(ast.Attribute(items, method)) if ast.unparse(items) == over:
            held = values.get(items, ())
            if method == "index" and len(set(map(repr, held))) < len(held):
                yield "first-of-equals", "`index` finds the first of several equal items"
            elif method in ("append", "extend", "insert", "pop", "remove"):
                yield "list-changed-in-loop", f"this changes `{over}` while the loop runs over it"
        case ast.Call(ast.Attribute(ast.Name(kept), "clear")):
            if f"append({kept})" in ast.unparse(loop):
                yield "cleared-after-adding", f"this also empties the `{kept}` that was appended"
        case ast.Return() | ast.Break() if node in loop.body:
            if ast.Continue not in map(type, ast.walk(loop)):
                yield "loop-ends-at-once", "this is indented so that the loop runs only once"
        case ast.Call(ast.Attribute(ast.Name("plt"), "subplots" | "figure")) if node in values:
            yield "figure-in-a-loop", "each turn of the loop starts a new figure"
        case ast.For(target) if node is not loop and (again := own & names_in(target, ast.Store)):
            yield "name-taken-over", f"this loop takes over the outer loop's name `{min(again)}`"
        case ast.Subscript(ast.Name(row), _, ast.Store()) if row in own and "iterrows" in over:
            handed_on = (a for n in ast.walk(loop) if isinstance(n, ast.Call) for a in n.args)
            if row not in map(ast.unparse, handed_on):
                yield "writes-to-a-copy", "a row from iterrows is a copy, so the table is unchanged"


def _remarks(tree: ast.AST, values: Values, silent: set[str]) -> Iterator[tuple[int, str, str]]:
    """`silent` names the student's functions that have no `return`."""
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            found = [*_lost_work(node, values), *_with_tables(node, values)]
            if node in values:
                found += _not_the_value_meant(node, parent, values, silent)
            line = getattr(getattr(node, "iter", node), "lineno", 0)
            yield from ((line, name, words) for name, words in found)
            if isinstance(node, ast.For):
                for inner in ast.walk(node):
                    for name, words in _in_a_loop(node, inner, values):
                        yield getattr(inner, "lineno", 0), name, words


def pitfalls(replica: Replica, failing: list[Arguments]) -> list[Finding]:
    values, found = Observations(replica, failing).values, {}
    reached = {getattr(node, "lineno", 0) for node in values}
    trees = replica.trees.values()
    reached |= {n.lineno for tree in trees for n in ast.walk(tree) if type(n) is ast.Break}
    silent = {tree.name for tree in trees if ast.Return not in map(type, ast.walk(tree))}
    for function, tree in replica.trees.items():
        for line, name, words in sorted(_remarks(tree, values, silent)):
            if line in reached and name not in found:
                where = replica.quoted(function.__code__.co_filename, line)
                found[name] = Finding(name, f"On {where}, {words}.", line)
                if name == "no-return":  # the fault is in the helper, and not where it is called
                    found[name] = Finding(name, f"Your function {words}.")
    return list(found.values())[:MOST_REMARKS]
