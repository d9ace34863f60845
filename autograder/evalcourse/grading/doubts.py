"""Which lost marks may be the grader's doing and not the student's.

Evidence only ever holds work for a person. A reason is fixed text, so it can carry no hidden input.
"""

import re
import sys
from collections.abc import Iterator

from evalcourse.grading.execute import Execution
from evalcourse.grading.remote import CRASHED, TOO_SLOW
from evalcourse.grading.testing import Trial
from nlpeval.checks.judging.verdicts import SIGNS, State
from nlpeval.notebook.cells import squeezed
from nlpeval.notebook.pieces import Piece, Slot, names_behind

LACKS_MODULE = "imports a module that the grader lacks; if you install it, grade with --force"
REFUSED = "needs something that the grader does not give: a file, the network, input or a process"
SKIPPED = "needs a shell command or a magic that does not run in the grader"
OTHER_VERSION = "may have been written for a newer Python, or another version of a library"
CUT_SHORT = "a cell ended early, before it had defined what the answer needs"
AT_A_LIMIT = "the answer was stopped at one of the grader's limits, though it may be right"
PASSED_THERE = "its check fails here, but was saved as passing in the student's own Jupyter"

_ONLY_HERE = {
    r"ModuleNotFoundError|ImportError": LACKS_MODULE,
    r"(?:OS|EOF|Lookup|Permission|FileNotFound|BlockingIO|Connection\w*)Error": REFUSED,
    r"RuntimeError\W+can't start new thread": REFUSED,
    r"UsageError": SKIPPED,
}
_NEWER_SYNTAX = re.compile(
    r"""f-string|\b[rR]?[fFt][rR]?["']|: +(type \w|(def|class) \w+\[|except \w.*,)"""
)
_MISSING_FROM_MODULE = re.compile(
    r"(?:Attribute|Import)Error\W+(?:(?:module|cannot import name \S+ from) '(\w+)|`?np\.)"
)
_ORDINARY = re.compile(r"(Syntax|Name|ZeroDivision|NotImplemented|Recursion)Error|SystemExit")


def _cause(error: str, newer: bool) -> str:
    """Why this error may happen only here."""
    if missing := _MISSING_FROM_MODULE.match(error):
        return OTHER_VERSION if newer or missing[1] not in sys.stdlib_module_names else ""
    for pattern, reason in _ONLY_HERE.items():
        if re.match(pattern, error):
            return reason
    if error.startswith("SyntaxError"):
        return OTHER_VERSION if newer and _NEWER_SYNTAX.search(error) else ""
    return OTHER_VERSION if newer and re.match(r"TypeError.*\(\) takes no keyword", error) else ""


def _seen_there(error: str, piece: Piece) -> bool:
    """The student's own Jupyter gave that error too."""
    return re.split(r"\W", error)[0] in re.findall(r"\w+", piece.saved)


def _error_in(trial: Trial) -> str:
    """The exception that the answer raised, whether a check reports it or it ended the test."""
    raised = re.search(r"\braised\s+(\w+Error\b.*)", trial.error, re.DOTALL)
    return " ".join((raised[1] if raised else trial.error).split())


class _Doubts:
    def __init__(self, pieces: list[Piece], execution: Execution, newer: bool) -> None:
        self.pieces, self.execution, self.newer = pieces, execution, newer
        self.slots = execution.blueprint.slots

    def of(self, test: Piece, slot: Slot) -> Iterator[str]:
        visible = self.execution.visible.get(test, Trial())
        last = self.execution.hidden.get(test, visible)
        error = _error_in(last)
        if not _seen_there(error, test):
            yield _cause(error, self.newer)
        ordinary_stop = last.stopped in (TOO_SLOW, CRASHED) and last is visible
        if last.stopped and not ordinary_stop:
            yield AT_A_LIMIT
        yield from self._in_cells_behind(slot, error)
        if visible.error and self._passed_there(test, slot):
            yield PASSED_THERE

    def _in_cells_behind(self, test: Slot, error: str) -> Iterator[str]:
        faults = [f for f in self.execution.faults if not _seen_there(f.error, f.piece)]
        if not faults:
            return
        own = {n for n, s in enumerate(self.slots) if s.is_answer and s.grade_id == test.exercise}
        asked_for = {name for n in own for name in self.slots[n].names}
        given = {squeezed(self.slots[n].visible) for n in own}
        if given and {squeezed(p.text) for p in self.pieces if p.binds & asked_for} == given:
            return  # left blank
        needed = names_behind(asked_for | set(re.findall(r"\w+", test.visible)), self.pieces)
        undefined = bool(re.match(r"NameError|KeyError|\W*\S+ .*not attempted", error))
        for fault in faults:
            cause = _cause(fault.error, self.newer)
            if cause and (undefined or fault.unbound & needed):
                yield cause
            elif fault.unbound & needed and not (
                _ORDINARY.match(fault.error) or _MISSING_FROM_MODULE.match(fault.error)
            ):
                yield CUT_SHORT

    def _passed_there(self, test: Piece, slot: Slot) -> bool:
        if said := {line[:1] for line in test.saved.splitlines()} & set(SIGNS.values()):
            return said == {SIGNS[State.RIGHT]}
        summary = f"{SIGNS[State.RIGHT]} {slot.exercise}: right"
        last_cells = [p.saved for p in self.pieces if "progress" in p.words]
        return any(summary in saved for saved in last_cells) or (
            test.finished and "check" not in test.words
        )


def doubts_about(
    lost: list[Piece], pieces: list[Piece], execution: Execution, python: tuple[int, ...]
) -> dict[str, str]:
    """For each of these tests that is in doubt, its grade id and the likeliest reason."""
    may_be_newer = not python or python > sys.version_info[:2]  # Colab saves no version
    doubts, found = _Doubts(pieces, execution, may_be_newer), {}
    for test in lost:
        slot = execution.blueprint.slots[test.slot or 0]
        if reason := next(filter(None, doubts.of(test, slot)), ""):
            found[slot.grade_id] = reason
    return found
