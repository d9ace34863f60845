"""An assignment's last cell: run each exercise's visible tests again, and say one line of each."""

import ast
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nlpeval.checks.explained import judge
from nlpeval.checks.hand_in.own_files import about_own_files
from nlpeval.checks.judging.failures import TEST_FILE, failure_of
from nlpeval.checks.judging.verdicts import SIGNS, State, Verdict
from nlpeval.checks.judging.wording import wrapped
from nlpeval.checks.keys import unit_files
from nlpeval.checks.keys.exercises import key_in
from nlpeval.checks.keys.unit_files import SUFFIX, NoKey, UnitKey

LONGEST_QUOTE = 70
_BELOW = "Until then, it keeps its marks only if that line is below its checks."
_PLAIN = "plain-test"
Namespace = dict[str, Any]


class _Failed(BaseException):
    """Not an Exception, which a test's own `except` could swallow."""


@dataclass
class _Exercise:
    title: str
    names: list[str]  # what its answer cell defines
    functions: list[str]
    tests: list[str] = field(default_factory=list)
    test_ids: list[str] = field(default_factory=list)


def _grading_data(slot: dict[str, Any]) -> dict[str, Any]:
    return dict(slot["cell"]["metadata"].get("nbgrader", {}))


def _exercises(unit_key: UnitKey) -> list[_Exercise]:
    found: dict[str, _Exercise] = {}
    for slot in unit_key.slots:
        data = _grading_data(slot)
        if data.get("solution"):
            checked = [name for name in slot["functions"] if name in unit_key.exercises]
            title = (checked or slot["functions"][-1:] or [slot["exercise"]])[0]
            found[slot["exercise"]] = _Exercise(title, slot["names"], slot["functions"])
        elif data.get("grade") and slot["cell"]["cell_type"] == "code":
            untitled = _Exercise(data["grade_id"], [], [])
            exercise = found.setdefault(slot["exercise"], untitled)
            exercise.tests.append(slot["cell"]["source"])
            exercise.test_ids.append(data["grade_id"])
    return [each for each in found.values() if each.tests]


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def _quoted(line: str) -> str:
    line = line.strip().partition("\n")[0]
    return f"`{line[:LONGEST_QUOTE]}{' ...' if len(line) > LONGEST_QUOTE else ''}`"


def _verdict_on_error(exercise: _Exercise, source: str, error: BaseException) -> Verdict:
    undefined = isinstance(error, NameError) and error.name in exercise.names
    if undefined or isinstance(error, NotImplementedError):
        return Verdict(exercise.title, State.NOT_ATTEMPTED)
    state = State.WRONG if isinstance(error, AssertionError) else State.CRASHED
    return Verdict(exercise.title, state, advice=failure_of(error, source), mistake=_PLAIN)


def _try(
    exercise: _Exercise, unit_key: UnitKey, namespace: Namespace, explain: bool = False
) -> Verdict:
    """The first failure among the exercise's visible tests."""
    verdicts = [Verdict(exercise.title, State.RIGHT)]

    def check(name: str, edge_cases: bool = False) -> None:
        verdicts.append(judge(key_in(unit_key, name), namespace.get(name), edge_cases, explain))
        if verdicts[-1].state is not State.RIGHT:
            raise _Failed

    for source in exercise.tests:
        for statement in _statements(source):
            namespace["check"] = check
            try:
                with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                    exec(compile(ast.Module([statement], []), TEST_FILE, "exec"), namespace)
            except _Failed:
                return verdicts[-1]
            except (Exception, SystemExit) as error:
                return _verdict_on_error(exercise, source, error)
    return verdicts[-1] if len(exercise.tests) == 1 else verdicts[0]


def try_test(unit_key: UnitKey, grade_id: str, namespace: Namespace) -> Verdict:
    """Run the visible part of one test cell, be it a `check` or plain asserts."""
    test = next(slot for slot in unit_key.slots if _grading_data(slot).get("grade_id") == grade_id)
    source = test["cell"]["source"]
    exercise = next(each for each in _exercises(unit_key) if grade_id in each.test_ids)
    return _try(replace(exercise, tests=[source]), unit_key, dict(namespace), explain=True)


def _bindings(name: str, source: str) -> Iterator[str]:
    """The lines of a cell that give the name a meaning outside any function."""
    waiting: list[ast.AST] = [*_statements(source)]
    lines = source.split("\n")
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef):
            if node.name == name:
                yield lines[node.lineno - 1]
        elif isinstance(node, ast.alias):
            if (node.asname or node.name) == name:
                yield lines[node.lineno - 1]
        elif isinstance(node, ast.Name):
            if node.id == name and isinstance(node.ctx, ast.Store):
                yield lines[node.lineno - 1]
        elif not isinstance(node, ast.comprehension):
            waiting += ast.iter_child_nodes(node)


def _last_binding(name: str, history: list[str]) -> str:
    return next((line for cell in reversed(history) for line in _bindings(name, cell)), "")


def _reuse(exercise: _Exercise, namespace: Namespace, passed: Namespace) -> str:
    """What to rename or move, where a later cell has taken over the name of an answer."""
    history = namespace.get("_ih") or []
    tests = {source.strip() for source in exercise.tests}
    checked = max((n for n, cell in enumerate(history) if cell.strip() in tests), default=None)
    for name in exercise.functions or exercise.names:
        line = _last_binding(name, history)
        where = f"The line {_quoted(line)}" if line else "Another cell"
        if name in exercise.functions and name in namespace and not callable(namespace[name]):
            return (
                f"{name} is no longer a function. {where} uses the name for a value. Rename that "
                f"variable, for example to {name}_value, then restart and run all cells. {_BELOW}"
            )
        if name not in namespace:
            return (
                f"{name} is not defined. Run its cell. If that shows as plain text, change its "
                "type back to Code."
            )
        changed = name in passed and passed[name] is not namespace.get(name)
        if changed or (checked is not None and _last_binding(name, history[checked + 1 :])):
            ran = "passed its check" if changed else "was tested"
            if re.match(r"\s*(from|import) ", line):
                mend = f"Import it under another name, with `as library_{name}`"
            else:
                mend = (
                    "If that is your answer, move it into the answer cell and mend it there. "
                    f"If it is not, rename it, for example to {name}_2"
                )
            return (
                f"{name} {ran} earlier, but has been redefined since. {where} replaces it with a "
                f"version that fails. {mend}, then restart and run all cells. {_BELOW}"
            )
    return ""


def _taken_over(exercises: list[_Exercise], namespace: Namespace, passed: Namespace) -> Namespace:
    """The answers that passed, and whose names have since been given to a value or an import.

    A new `def` is not among them, as it may be the answer's own cell, edited.
    """
    history = namespace.get("_ih") or []
    return {
        name: passed[name]
        for exercise in exercises
        for name in exercise.functions
        if name in passed and passed[name] is not namespace.get(name)
        if (line := _last_binding(name, history)) and not re.match(r"\s*def |.*\blambda\b", line)
    }


@contextmanager
def _given_back(answers: Namespace, namespace: Namespace) -> Iterator[None]:
    """In the notebook's own namespace, which is where one answer finds another."""
    now = {name: namespace.get(name) for name in answers}
    namespace.update(answers)
    try:
        yield
    finally:
        namespace.update(now)


def _key_of(unit: str, namespace: Namespace) -> UnitKey:
    """A unit that was renamed or copied may still call `progress` with its old name."""
    keys = unit_files.keys_at_hand()
    call = re.compile(rf"""progress\(\s*["']{re.escape(unit)}["']""" if unit else r"progress\(")
    fitting = [
        key
        for key in keys
        if key.unit == unit or any(call.search(slot["cell"]["source"]) for slot in key.slots)
    ]
    if not unit:
        fitting = [key for key in keys if not key.frozen]
    if not fitting:
        raise NoKey(
            f"The key of {unit or 'this unit'} is missing. Keep the file ending in {SUFFIX} in "
            "one folder with the notebook."
        )
    begun = [k for k in fitting if any(n in namespace for s in k.slots for n in s["functions"])]
    return unit_files.choose([key for key in begun if not key.frozen] or fitting)


def _news(verdict: Verdict) -> str:
    """A check has given its advice in its own cell; a plain assert gave only a traceback."""
    return verdict.advice if verdict.mistake == _PLAIN else ""


def summarise(unit: str, namespace: Namespace, passed: Namespace) -> None:
    """`passed` has what each name meant when it last passed a check."""
    unit_key = _key_of(unit, namespace)
    scratch = dict(namespace)  # a test's own variables stay out of the notebook
    taken_over = _taken_over(_exercises(unit_key), namespace, passed)
    done = checked = 0
    for exercise in _exercises(unit_key):
        if not any(map(_statements, exercise.tests)):
            print(f"- {exercise.title}: has only hidden tests")
            continue
        verdict = _try(exercise, unit_key, scratch)
        answer = taken_over.get(exercise.title, namespace.get(exercise.title))
        if taken_over and verdict.state is not State.RIGHT and passed.get(exercise.title) is answer:
            # The grader tests an answer at its check, so scratch work further down costs nothing.
            with _given_back(taken_over, namespace):
                verdict = _try(exercise, unit_key, scratch | taken_over)
        print(f"{SIGNS[verdict.state]} {verdict.title}: {verdict.state}")
        checked += 1
        done += verdict.state is State.RIGHT
        in_order = verdict.state is State.RIGHT and exercise.title not in taken_over
        if not in_order and (advice := _reuse(exercise, namespace, passed) or _news(verdict)):
            print(wrapped(advice))
    marked = [data for data in map(_grading_data, unit_key.slots) if data.get("grade")]
    written = sum(bool(data.get("solution")) for data in marked)
    by_person = (
        f" A person marks the written answer{'s' if written > 1 else ''}." if written else ""
    )
    print(f"\n{done} of {checked} exercises pass their checks.{by_person}")
    how = f"`python -m nlpeval check {unit_key.notebook}`"
    notes = [
        "That is the notebook as it has been run so far. The grader runs the saved file from the "
        f"top, and so does {'the last cell' if '_nlpeval_check' in namespace else how}.",
        about_own_files(namespace.get("_ih") or [], Path.cwd(), unit_key.files),
        unit_files.caution(unit_key),
    ]
    for note in filter(None, notes):
        print(wrapped(note, indent=""))
