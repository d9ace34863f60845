"""Run the copy as it stands. Explain a crash from the expression that raised, and its values."""

import ast
import builtins
import re
import reprlib
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from linecache import getline
from types import FrameType, TracebackType
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding, Run, listed
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import GUARD
from nlpeval.checks.judging.calls import Arguments
from nlpeval.checks.judging.steps import ENDLESS

STEPS = 300_000
REFUSAL = "refuses-good-input", "The docstring asks for a result here."
HIDES = "Your variable `{0}` hides the function `{0}`. Give it another name."
_SHORT = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
_MODULES = ("math", "collections", "itertools", "statistics", "re", "string", "copy", "random")


def node_at(replica: Replica, step: TracebackType) -> ast.AST | None:
    """A method call's position starts at the method's name, so nodes are matched by their end."""
    code = step.tb_frame.f_code
    first, last, start, end = next(islice(code.co_positions(), step.tb_lasti // 2, None))
    trees = (t for f, t in replica.trees.items() if f.__code__.co_filename == code.co_filename)
    ending = [
        node
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.expr | ast.AugAssign)
        and (node.end_lineno, node.end_col_offset) == (last, end)
        and (node.lineno, node.col_offset) <= (first, start)
    ]
    return ending[-1] if ending else None


def _described(value: Any) -> str:
    kind = type(value).__name__
    if kind == "DataFrame":
        columns = f"the columns {reprlib.repr([*value])}" if [*value] else "no columns"
        return f"a table of {len(value)} row{'s' * (len(value) != 1)} with {columns}"
    if isinstance(value, list | tuple | set | dict):
        return f"the {kind} {reprlib.repr(value)} (length {len(value)})" if value else "empty"
    if value is None or isinstance(value, int | float | str):
        return f"{value:g}" if isinstance(value, float) else reprlib.repr(value)
    return f"a column of length {len(value)}" if kind == "Series" else ""


def _values_met(failed: ast.AST, error: BaseException, frame: FrameType) -> str:
    """What the failing operation was given. No call but `len` is made again, as it may not end."""
    parts = [each for each in ast.iter_child_nodes(failed) if isinstance(each, ast.expr)]
    if isinstance(failed, ast.Call) and isinstance(failed.func, ast.Attribute):
        parts[0] = failed.func.value
    elif isinstance(error, ZeroDivisionError) and isinstance(failed, ast.BinOp | ast.AugAssign):
        parts = [*parts[-1:], *getattr(parts[-1], "args", [])]
    said = []
    for part in (each for each in parts if not isinstance(each, ast.Constant)):
        if {ast.unparse(n.func) for n in ast.walk(part) if type(n) is ast.Call} <= {"len", GUARD}:
            with suppress(Exception):
                if words := _described(eval(ast.unparse(part), frame.f_globals | frame.f_locals)):
                    said.append(f"{Replica.typed(frame.f_code.co_filename, part)} is {words}")
    return f"There, {listed(said[:3])}." if said else ""


def _unknown_name(error: NameError, line: str, frame: FrameType) -> tuple[str, str]:
    name = re.findall(r"'(\w+)'|$", str(error))[0]
    if isinstance(error, UnboundLocalError):
        hides = f"{name}(" in line and (name in frame.f_globals or hasattr(builtins, name))
        return ("name-hides-function", HIDES.format(name)) if hides else ("", "")
    homes = [each for each in _MODULES[:4] if f"{name}(" in line and name in dir(__import__(each))]
    if homes or (f"{name}." in line and name in (*_SHORT, *_SHORT.values(), *_MODULES)):
        whole = f"import {_SHORT[name]} as {name}" if name in _SHORT else f"import {name}"
        needed = f"from {homes[0]} import {name}" if homes else whole
        return "not-imported", f"`{name}` has not been imported. Put `{needed}` above the function."
    near = get_close_matches(name, [*frame.f_locals, *dir(builtins)], 1, 0.8)
    return "", f"The nearest spelling is `{near[0]}`." if near else ""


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
    if near := get_close_matches(name, public, 1, 0.85):
        return "no-such-method", f"A {kind} has no `{name}`, but it has `{near[0]}`."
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
        if re.search(rf"{re.escape(called)}\(\).*(required| takes | got )", str(error)):
            return "wrong-arguments", f"This call does not give {called} the arguments it takes."
        if "not callable" in str(error) and called in variables and hasattr(builtins, called):
            return "name-hides-function", HIDES.format(called)
    return "", ""


def own_frames(replica: Replica) -> list[TracebackType]:
    """The student's part of the last call's traceback, the innermost frame last."""
    own, step = [], replica.error.__traceback__ if replica.error else None
    while step:
        own += [step] if step.tb_frame.f_globals is replica.namespace else []
        step = step.tb_next
    return own


def _cause_of(replica: Replica, error: BaseException) -> tuple[Finding, Finding]:
    """Where the code stopped, and the cause if that place shows it."""
    if not (own := own_frames(replica)):
        advice = "It cannot be called with these arguments. Keep the `def` line as it was given."
        called = isinstance(error, TypeError)
        return Finding(), Finding("def-line-changed", advice) if called else Finding()
    frame, line = own[-1].tb_frame, own[-1].tb_lineno
    where = replica.quoted(frame.f_code.co_filename, line)
    nodes = [node_at(replica, step) for step in own]
    name, advice = _cause(error, nodes, frame.f_locals)
    if "`raise " in where:
        name, advice = REFUSAL
    elif isinstance(error, NameError):
        name, advice = _unknown_name(error, getline(frame.f_code.co_filename, line), frame)
    elif nodes[-1] and not advice:
        advice = _values_met(nodes[-1], error, frame)
    stop = Finding("", f"It stopped at {where}.", line) if where else Finding()
    return stop, Finding(name, advice, line)


def _endless_loop(replica: Replica, case: Arguments) -> Finding:
    """The outermost loop that still turns when the copy is stopped."""
    run: list[tuple[str, int]] = []
    replica.meter.listener = lambda frame: run.append((frame.f_code.co_filename, frame.f_lineno))
    replica.call(case)
    replica.meter.listener = None
    for function, tree in replica.trees.items():
        file = function.__code__.co_filename
        for node in (each for each in ast.walk(tree) if isinstance(each, ast.For | ast.While)):
            if (file, node.lineno) in run[len(run) // 2 :]:
                where = replica.quoted(file, node.lineno)
                return Finding("", f"The loop on {where} was still turning.", node.lineno)
    return Finding()


def rehearsal(replica: Replica, cases: list[Arguments]) -> tuple[list[str], list[Run]]:
    """The state that calls change, and a run of each case. Slow code gets through the first few."""
    runs: list[Run] = []
    for case in cases:
        if replica.meter.spent > STEPS or (runs and runs[-1].outcome.error == ENDLESS):
            break
        outcome, crash, cause = replica.call(case), Finding(), Finding()
        if outcome.error == ENDLESS:
            crash = _endless_loop(replica, case)
        elif replica.error:
            crash, cause = _cause_of(replica, replica.error)
        runs.append(Run(outcome, crash, cause))
    return replica.changed_state(), runs
