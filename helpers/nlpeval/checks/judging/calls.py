"""Call a student's function and note what happened."""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import singledispatch
from types import FrameType
from typing import Any, NamedTuple

from nlpeval.checks.judging.plain import plain
from nlpeval.checks.plots.figures import nothing_shown
from nlpeval.checks.values import SCALARS, Compound, OneOf, same, written

MOST_PRINTED = 600
Arguments = tuple[Any, ...]


class Outcome(NamedTuple):
    value: Any = None
    error: str = ""  # the name of the nearest built-in exception class
    detail: str = ""
    printed: str = ""
    library: str = ""  # a barred library that the call went through


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def agree(got: Outcome, known: Outcome) -> bool:
    if got.error and isinstance(known.value, OneOf):
        return got.error in known.value.errors
    if got.error or known.error:
        return got.error == known.error
    if same(got.value, known.value):
        return True
    # A known mistake may give nan, or something that is not data, and neither equals itself.
    if type(known.value) in SCALARS and known.value == known.value:
        return False
    return type(got.value) is type(known.value) and written(got.value) == written(known.value)


def fresh(value: Any) -> Any:
    """A copy with new strings too, as from a file, so that `is` does not pass for `==`."""
    kind = type(value)
    if kind is str:
        return value[:1] + value[1:]
    if kind in (list, tuple, set):
        return kind(map(fresh, value))
    if kind is dict:
        return {fresh(key): fresh(item) for key, item in value.items()}
    return value if kind in SCALARS else deepcopy(value)


def builtin_name(error: BaseException) -> str:
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def _importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code is not call_each.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def call_each(
    function: Callable[..., Any],
    cases: Sequence[Arguments],
    barred: Sequence[str],
    on_error: Callable[[BaseException], None] = lambda error: None,
) -> list[Outcome]:
    used: list[str] = []
    prefixes = tuple(barred)

    def watch(frame: FrameType, _event: str, _argument: object) -> None:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(prefixes) and not used:
            library = module.partition(".")[0]
            ours = module.startswith(("nlpeval.checks", "nlpeval.data", "nlpeval.plots"))
            if library in barred and not ours and not _importing(frame):
                used.append(library)

    outcomes = []
    printed = _Printed()
    debugger = sys.gettrace()
    # Standard error is kept out of the cell, where plain nbgrader would count it as a failure.
    with redirect_stdout(printed), redirect_stderr(_Printed()):
        for case in cases:
            value, error, detail = None, "", ""
            live = [each.as_argument() if isinstance(each, Compound) else each for each in case]
            try:
                with nothing_shown():
                    try:
                        sys.settrace(watch if barred else debugger)
                        value = function(*live)
                    finally:
                        sys.settrace(debugger)
                    value = plain(value)
            except (Exception, SystemExit) as raised:
                on_error(raised)
                value, error, detail = None, builtin_name(raised), str(raised)[:MOST_PRINTED]
            outcomes.append(Outcome(value, error, detail, printed.getvalue(), "".join(used)))
            printed.seek(0)
            printed.truncate()
    return outcomes


@singledispatch
def run_cases(function: Any, cases: Sequence[Arguments], barred: Sequence[str]) -> list[Outcome]:
    """One outcome per case. The grader registers a version for functions in another process."""
    return call_each(function, [fresh(arguments) for arguments in cases], barred)


def is_here(function: Any) -> bool:
    """Whether it lives in this process. The grader has its own ways to stop any other."""
    return run_cases.dispatch(type(function)) is run_cases.dispatch(object)


def changes_arguments(function: Any, case: Arguments) -> bool:
    """The grader's stand-in for a function copies any change back, so this holds for it too."""
    given = [each.as_argument() if isinstance(each, Compound) else fresh(each) for each in case]
    before = plain(given)
    call_each(function, [tuple(given)], [])
    return not same(plain(given), before)
