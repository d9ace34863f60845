"""Where no edit mends an answer: the few lines that the wrong value can have come from."""

import ast
from collections.abc import Iterator
from typing import Any

from nlpeval.checks.diagnosis.findings import Finding, listed
from nlpeval.checks.diagnosis.search.crash_sites import node_at, own_frames
from nlpeval.checks.diagnosis.search.observations import Observations
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.slices import changed_by, is_blank, lines_of, steps_behind
from nlpeval.checks.judging.calls import Arguments

# A longer run of lines would not narrow a beginner's search. One part of a result may have more.
RUN, LONG_RUN = 5, 8
_POINTS = {"plot", "scatter", "step", "bar", "barh", "errorbar"}
_TICKS = {"set_xticks", "set_yticks", "set_xticklabels", "set_yticklabels", "xticks", "yticks"}
_LINES = {"axhline", "axvline", "hlines", "vlines"}
# For a difference between plots or tables, the methods that can cause it. A second set is used
# only where the code calls none of the first.
_CAUSED_BY = {
    "wrong-points": (_POINTS | _TICKS, _LINES),
    "names-missing": (_POINTS | _TICKS, _LINES),
    "wrong-interval": ({"errorbar", "vlines", "hlines"}, _POINTS),
    "no-interval": ({"errorbar", "vlines", "hlines"},),
    "wrong-reference-line": (_LINES, {"plot"}),
    "no-reference-line": (_LINES,),
    "row-order": ({"sort_values", "sort_index", "nlargest", "nsmallest"},),
}


def _told(replica: Replica, lead: str, lines: list[int], most: int = RUN) -> list[Finding]:
    if not lines or lines[-1] - lines[0] >= most:
        return []
    return [Finding("", f"{lead} {replica.spanned(replica.original, lines)}.", lines[0])]


def _entries(tree: ast.FunctionDef) -> Iterator[tuple[Any, Any]]:
    """Each key of a dict or column of a table that the code names, with what it is given."""
    for node in ast.walk(tree):
        match node:
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant) and not (tree.args.args and is_blank(value)):
                        yield key.value, value
            case ast.keyword(key, value):
                yield key, value
            case (
                ast.Assign([ast.Subscript(slice=ast.Constant(key))], value)
                | ast.AugAssign(ast.Subscript(slice=ast.Constant(key)), value=value)
                | ast.Call(ast.Attribute(ast.Subscript(_, ast.Constant(key)), "append"), [value])
            ):
                yield key, value


def entry_lines(replica: Replica, wrong: list[str], right: list[str]) -> list[Finding]:
    """The lines that work out each wrong entry of the result, and have no part in a right one."""
    trees = replica.cell_of(replica.original)
    entries = list(_entries(trees[0]))
    behind_right = steps_behind((value for key, value in entries if key in right), trees)
    sound = {step for step in behind_right if len(changed_by(step)) < 2}  # not `a, b = 1, 2`
    lines: dict[str, set[int]] = {}
    for key, value in (entry for entry in entries if entry[0] in wrong):
        own = steps_behind([value], trees) - sound - ({value} if type(value) is ast.Name else set())
        lines.setdefault(key, set()).update(lines_of(own))
    if not all(lines.values()):  # then a line that a right entry uses too holds a fault
        return []
    found: dict[tuple[int, ...], list[str]] = {}
    for key, own in lines.items():
        # An entry that is worked out from another wrong one may have no fault of its own.
        if not any(other and other < own for other in lines.values()):
            found.setdefault(tuple(sorted(own)), []).append(repr(key))
    # Where several entries share their lines, a line that a right one uses too is as likely.
    leads = {own: listed(keys) for own, keys in found.items() if len(keys) == 1 or not sound}
    told = (_told(replica, f"The value for {leads[n]} comes from", [*n], LONG_RUN) for n in leads)
    return [pointer for pointers in told for pointer in pointers]


def call_lines(replica: Replica, difference: str) -> list[Finding]:
    """The lines behind the calls that can have made the wrong part of a plot or a table."""
    trees = replica.cell_of(replica.original)
    calls = [node for node in ast.walk(trees[0]) if isinstance(node, ast.Call)]
    for methods in _CAUSED_BY.get(difference, ()):
        if suspects := [call for call in calls if getattr(call.func, "attr", "") in methods]:
            given = [each for call in suspects for each in (*call.args, *call.keywords)]
            lines = lines_of([*suspects, *steps_behind(given, trees)])
            return _told(replica, "That part comes from", lines, LONG_RUN)
    return []


def result_lines(replica: Replica, case: Arguments, should_raise: bool) -> list[Finding]:
    """The lines behind the `return` that this case reaches, or the `raise` that it misses."""
    trees = replica.cell_of(replica.original)
    if should_raise:
        raises = [node for node in ast.walk(trees[0]) if isinstance(node, ast.Raise)]
        lines = lines_of(steps_behind(raises, trees))
        return _told(replica, "This input gets past the test on", lines)
    values = Observations(replica, [case]).values
    returns = [node for node in ast.walk(trees[0]) if isinstance(node, ast.Return)]
    if not (reached := [each for each in returns if each.value is None or each.value in values]):
        return [Finding("", "With this input it reaches no `return`.")] if returns else []
    if type((last := reached[-1]).value) is ast.Constant:  # the earlier tests chose this one
        reached += [each for each in returns if each.lineno < last.lineno]
    lines = lines_of(steps_behind(reached, trees))
    body = trees[0].body[bool(ast.get_docstring(trees[0])) :]
    if len(body) > 1 and lines[0] <= body[0].lineno and lines[-1] >= body[-1].lineno:
        return []  # to point at everything is to point at nothing
    return _told(replica, "That result is worked out on", lines)


def crash_lines(replica: Replica, case: Arguments) -> list[Finding]:
    """The line that raised, and those that work out what it was given."""
    replica.call(case)
    file, trees = replica.original.__code__.co_filename, replica.cell_of(replica.original)
    frames = [f for f in own_frames(replica) if f.tb_frame.f_code.co_filename == file]
    if not (frames and (failed := node_at(replica, frames[-1]))):
        return []
    lines = lines_of(steps_behind([failed], trees))
    near = [line for line in lines if 0 <= frames[-1].tb_lineno - line < RUN]
    if len(near) == 1:
        return [Finding("", f"Change line {near[0]}, or deal with this case before it.", near[0])]
    return _told(replica, "Look for the fault on", near)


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
