"""Explain a crash from the expression that raised it, and from the values that it had."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from types import TracebackType
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.diagnosis.search.replica import Replica

REFUSAL = "refuses-good-input", "The docstring asks for a result here."


def _steps(error: BaseException) -> Iterator[TracebackType]:
    step = error.__traceback__
    while step:
        yield step
        step = step.tb_next


def _node_at(replica: Replica, step: TracebackType) -> ast.AST | None:
    """A method call's position starts at the method's name, so nodes are matched by their end."""
    code = step.tb_frame.f_code
    _, line, _, column = next(islice(code.co_positions(), step.tb_lasti // 2, None))
    trees = (t for f, t in replica.trees.items() if f.__code__.co_filename == code.co_filename)
    ending = [
        node
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Call | ast.Attribute | ast.Subscript)
        and (node.end_lineno, getattr(node, "end_col_offset", None)) == (line, column)
    ]
    return ending[-1] if ending else None


def _missing_attribute(value: Any, name: str, variables: dict[str, Any]) -> tuple[str, str]:
    kind = type(value).__name__
    if kind == "Series" and hasattr(type(value).str, name):
        return "no-str", f"A column has its text methods behind .str, as in .str.{name}."
    if kind == "str" and name == "str":
        return "str-on-text", "This is one text, not a column, so it needs no .str."
    if hasattr(type(value), f"set_{name}"):
        return "pyplot-name", f"On an {kind}, that method is called set_{name}."
    if name.startswith("set_") and hasattr(value, name[4:]) and kind == "module":
        return "axes-name", f"{name} is a method of an Axes. In pyplot it is {name[4:]}."
    if kind == "DataFrame" and isinstance(variables.get(name), str):
        advice = f".{name} looks for a column called {name!r}. For the variable, write [{name}]."
        return "variable-after-dot", advice
    public = [each for each in dir(value) if not each.startswith("_")]
    near = [each for each in public if each.startswith(f"{name}_")]
    if near := get_close_matches(name, public, 1, 0.85) or near[:3]:
        return "no-such-method", f"A {kind} has no `{name}`, but it has `{'`, `'.join(near)}`."
    return "", ""


def _cause(error: Any, calls: list[Any], variables: dict[str, Any]) -> tuple[str, str]:
    """`calls` has the student's expressions that were under way, the innermost last."""
    methods = {getattr(c.func, "attr", ""): c for c in calls if isinstance(c, ast.Call)}
    if isinstance(error, AttributeError) and error.name and isinstance(calls[-1], ast.Attribute):
        return _missing_attribute(error.obj, error.name, variables)
    if isinstance(error, KeyError) and error.args:
        key, apply = error.args[0], methods.get("apply")
        given = [type(value).__name__ for value in variables.values()]
        if apply and "Series" in given and all(each.arg != "axis" for each in apply.keywords):
            return "apply-without-axis", "apply hands over columns, unless you say axis=1 for rows."
        if type(key) is tuple and "DataFrame" in given and all(type(k) is str for k in key):
            return "one-pair-of-brackets", "To take several columns, put them in a list: [[...]]."
        if type(key) is str and type(variables.get(key)) is str:
            return "name-in-quotes", f"In quotes, {key!r} is text, and not the variable {key}."
    if isinstance(error, TypeError) and isinstance(calls[-1], ast.Call):
        called = ast.unparse(calls[-1].func).rpartition(".")[2]
        if f"{called}()" in str(error) and ("required" in str(error) or " takes " in str(error)):
            return "wrong-arguments", f"This call does not give {called} the arguments it takes."
        if f"{called}() got" in str(error):
            return "wrong-arguments", f"{called} does not take the argument that the error names."
    return "", ""


def cause_of(replica: Replica, error: BaseException) -> tuple[Finding, Finding]:
    """Where the code stopped, and the cause if that place shows it."""
    own = [step for step in _steps(error) if step.tb_frame.f_globals is replica.namespace]
    if not own:
        advice = "It cannot be called with these arguments. Keep the `def` line as it was given."
        called = isinstance(error, TypeError)
        return Finding(), Finding("def-line-changed", advice) if called else Finding()
    frame, line = own[-1].tb_frame, own[-1].tb_lineno
    where = replica.quoted(frame.f_code.co_filename, line)
    name, advice = _cause(error, [_node_at(replica, step) for step in own], frame.f_locals)
    if "`raise " in where:
        name, advice = REFUSAL
    stop = Finding("", f"It stopped at {where}.", line) if where else Finding()
    return stop, Finding(name, advice, line)
