"""Run the copy as it stands, and tie what it does to lines of the student's cell."""

import ast
from collections.abc import Iterator

from nlpeval.checks.diagnosis.findings import Finding, Run, listed
from nlpeval.checks.diagnosis.search.candidates import lines_behind
from nlpeval.checks.diagnosis.search.crash_sites import cause_of
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.judging.calls import Arguments
from nlpeval.checks.judging.steps import ENDLESS

STEPS = 300_000
_DRAWN_BY = {
    "wrong-points": ("plot", "scatter", "step", "bar", "barh", "errorbar"),
    "wrong-interval": ("errorbar", "vlines"),
    "no-interval": ("errorbar", "vlines"),
    "wrong-reference-line": ("axhline", "hlines"),
    "no-reference-line": ("axhline", "hlines", "axvline"),
}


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
            crash, cause = cause_of(replica, replica.error)
        runs.append(Run(outcome, crash, cause))
    return replica.changed_state(), runs


def leftover_raise(replica: Replica) -> list[Finding]:
    """The line that still raises NotImplementedError, if the student wrote code around it."""
    for function, tree in replica.trees.items():
        body = tree.body[1:] if ast.get_docstring(tree) else tree.body
        if function is replica.original and all(isinstance(each, ast.Raise) for each in body):
            break
        for node in ast.walk(tree):
            if isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node):
                where = replica.quoted(function.__code__.co_filename, node.lineno)
                advice = f"It reaches {where}. Put a return in that line's place."
                return [Finding("raise-left-in", advice, node.lineno)]
    return []


def _entries(tree: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    """Each key of a dict or column of a table that the code names, with its value."""
    for node in ast.walk(tree):
        match node:
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant):
                        yield str(key.value), value
            case ast.keyword(str(key), value):
                yield key, value
            case ast.Assign([ast.Subscript(slice=ast.Constant(key))], value):
                yield str(key), value


def entry_lines(replica: Replica, wrong: list[str], right: list[str]) -> list[Finding]:
    """The lines that work out each wrong entry of the result, and have no part in a right one."""
    if not (tree := replica.trees.get(replica.original)):
        return []
    entries = list(_entries(tree))
    sound = {line for key, value in entries if key in right for line in lines_behind(value, tree)}
    lines: dict[str, set[int]] = {}
    for key, value in (entry for entry in entries if entry[0] in wrong):
        own = set(lines_behind(value, tree)) - sound - {value.lineno}
        lines.setdefault(key, set()).update(own, [] if type(value) is ast.Name else [value.lineno])
    found: dict[str, list[str]] = {}
    for key, own in lines.items():
        # An entry that is worked out from another wrong one may have no fault of its own.
        if own and not any(other and other < own for other in lines.values()):
            found.setdefault(replica.spanned(replica.original, sorted(own)), []).append(key)
    said = "The value for {} comes from {}."
    return [
        Finding("", said.format(listed(map(repr, keys)), where), min(lines[keys[0]]))
        for where, keys in found.items()
        if len(keys) == 1 or not sound  # or else a line that they all use is as likely
    ]


def drawing_lines(replica: Replica, difference: str) -> list[Finding]:
    """The lines behind the one call that can have drawn the wrong part of a plot."""
    tree, methods = replica.trees.get(replica.original), _DRAWN_BY.get(difference, ())
    nodes = ast.walk(tree) if tree else ()
    calls = [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "attr", "") in methods]
    if not tree or len(calls) != 1:
        return []
    given = ast.Tuple([*calls[0].args, *(each.value for each in calls[0].keywords)], lineno=0)
    lines = sorted({calls[0].lineno, *lines_behind(given, tree)})
    where = replica.spanned(replica.original, lines)
    return [Finding("", f"That part comes from {where}.", lines[0])]
