"""Run the copy as it stands, and tie what it does to lines of the student's cell."""

import ast
from collections.abc import Iterator
from types import FrameType
from typing import Any

from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.judging.calls import Arguments

STEPS = 200_000
MOST_LINES = 3


def rehearsal(replica: Replica, cases: list[Arguments]) -> list[Any]:
    """The state that calls change, then [the line that crashed, *the outcome] for each case.

    Slow code gets through only the first few cases.
    """
    replies = []
    for case in cases:
        if replica.meter.spent > STEPS:
            break
        outcome = replica.call(case)
        replies.append(
            [replica.quoted(*replica.crashed_at) if replica.crashed_at else "", *outcome]
        )
    return [replica.changed_state(), *replies]


def leftover_raise(replica: Replica) -> str:
    """The line that still raises NotImplementedError, if the student wrote code around it."""
    for function, tree in replica.trees.items():
        body = tree.body[1:] if ast.get_docstring(tree) else tree.body
        if function is replica.original and all(isinstance(each, ast.Raise) for each in body):
            break
        for node in ast.walk(tree):
            if isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node):
                return replica.quoted(function.__code__.co_filename, node.lineno)
    return ""


def _lines_run(replica: Replica, case: Arguments) -> list[tuple[str, int]]:
    run: list[tuple[str, int]] = []

    def note(frame: FrameType) -> None:
        run.append((frame.f_code.co_filename, frame.f_lineno))

    replica.meter.listener = note
    if replica.meter.spent < STEPS:
        replica.call(case)
    return run


def _telling_return(replica: Replica, run: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The return that was taken, unless it merely hands over what other lines worked out."""
    if not (tree := replica.trees.get(replica.original)):
        return []
    file = replica.original.__code__.co_filename
    returns = {node.lineno for node in ast.walk(tree) if isinstance(node, ast.Return)}
    taken = [spot for spot in run if spot[0] == file and spot[1] in returns][-1:]
    alone = not any(isinstance(node, ast.Assign | ast.For) for node in ast.walk(tree))
    return taken if alone or taken != [(file, max(returns, default=0))] else []


def suspect_lines(
    replica: Replica, failing: list[Arguments], passing: list[Arguments]
) -> list[list[str]]:
    """The lines that every failing case runs and no passing one does, and the first's return."""
    runs = [_lines_run(replica, case) for case in failing]
    suspects = set(runs[0]).intersection(*runs)
    for case in passing:
        suspects -= set(_lines_run(replica, case))
    if replica.meter.spent >= STEPS or not passing or len(suspects) > MOST_LINES:
        suspects = set()
    groups = sorted(suspects), _telling_return(replica, runs[0])
    return [[replica.quoted(*spot) for spot in spots] for spots in groups]


def _entries(tree: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(tree):
        match node:
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant):
                        yield str(key.value), value
            case ast.Call(ast.Name("dict"), _, keywords):
                yield from ((each.arg or "", each.value) for each in keywords)
            case ast.Assign([ast.Subscript(slice=ast.Constant(key))], value):
                yield str(key), value


def entry_lines(replica: Replica, wrong: list[str], right: list[str]) -> list[str]:
    """The lines that work out the wrong entries of a dict, and have no part in a right one."""
    if not (tree := replica.trees.get(replica.original)):
        return []
    setters: dict[str, list[ast.Assign | ast.AugAssign]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AugAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for each in (part for target in targets for part in ast.walk(target)):
                if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                    setters.setdefault(each.id, []).append(node)

    def behind(value: ast.expr, seen: set[ast.stmt]) -> set[ast.stmt]:
        for each in ast.walk(value):
            for setter in setters.get(getattr(each, "id", ""), []):
                if setter not in seen:
                    seen.add(setter)
                    behind(setter.value, seen)
        return seen

    entries = list(_entries(tree))
    sound = {s for key, value in entries if key in right for s in behind(value, set())}
    lines = set()
    for key, value in entries:
        if key in wrong:
            own = behind(value, set()) - sound
            lines |= {each.lineno for each in own}
            if not isinstance(value, ast.Name):
                lines.add(value.lineno)
            elif not own:
                lines |= {each.lineno for each in setters.get(value.id, [])}
    file = replica.original.__code__.co_filename
    return [replica.quoted(file, line) for line in sorted(lines)]
