"""Which lost marks may be the grader's doing and not the student's.

A doubt holds a mark only if it could have changed it. Evidence only ever holds work for a person.
A reason is fixed text, so it can carry no hidden input.
"""

from collections.abc import Iterator
from functools import cached_property

from evalcourse.grading.execute import Execution
from evalcourse.grading.remote import CRASHED, TOO_SLOW
from evalcourse.grading.testing import Trial
from nlpeval.notebook.errors import Cause, Error
from nlpeval.notebook.losses import Loss
from nlpeval.notebook.pieces import Piece, Slot
from nlpeval.notebook.statements import ANY_NAME, Flow, Kind, Statement, statements_in

LACKS_MODULE = "imports a module that the grader lacks; if you install it, grade with --force"
REFUSED = "needs something that the grader does not give: a file, the network, input or a process"
SKIPPED = "needs a shell command or a magic that does not run in the grader"
OTHER_VERSION = "may have been written for a newer Python, or another version of a library"
CUT_SHORT = "a cell ended early, before it had defined what the answer needs"
NOT_DEFINED = "needs a name that the notebook defines only further down, or on some machines"
AT_A_LIMIT = "the answer was stopped at one of the grader's limits, though it may be right"
PASSED_THERE = "its check fails here, but was saved as passing in the student's own Jupyter"

MOST_FOLLOWED = 2000  # statements; in a longer notebook, any of them may matter
REASONS = {
    Cause.NONE: "",
    Cause.MISSING_MODULE: LACKS_MODULE,
    Cause.SYSTEM: REFUSED,
    Cause.SHELL: SKIPPED,
    Cause.MEMORY: AT_A_LIMIT,
    Cause.LIBRARY_VERSION: OTHER_VERSION,
    Cause.PYTHON_VERSION: OTHER_VERSION,
}
# These end a cell on every machine. An AssertionError or a KeyError, say, may not.
_ALWAYS = {"SyntaxError", "IndentationError", "TabError", "NameError", "UnboundLocalError"}
_ALWAYS |= {"ZeroDivisionError", "NotImplementedError", "RecursionError", "ImportError"}


class _Doubts:
    def __init__(self, execution: Execution) -> None:
        self.execution, self.pieces = execution, execution.pieces
        self.slots = execution.blueprint.slots

    def of(self, test: Piece, slot: Slot) -> Iterator[str]:
        tries = [piece for piece in self.pieces if piece.slot == test.slot]
        yield from self._in_cells_behind(slot, tries)
        for each in tries:
            yield from self._in_the_answer(each, last_try=tries[-1])
        if self.execution.visible.get(test, Trial()).error and self._passed_there(test, slot):
            yield PASSED_THERE

    def _errors_in(self, test: Piece) -> list[Error]:
        """Those that the answer raised here, and not in the student's own Jupyter too."""
        trial = self.execution.hidden.get(test) or self.execution.visible.get(test, Trial())
        return [error for error in trial.errors if not test.saved.shows(error)]

    def _in_the_answer(self, test: Piece, last_try: Piece) -> Iterator[str]:
        # A loop that never ends meets a limit in the visible check, and would do so anywhere.
        hidden, visible = self.execution.hidden.get(test), self.execution.visible.get(test, Trial())
        passed_check = hidden is not None and not visible.error
        stopped = (hidden or visible).stopped
        if stopped and (passed_check or stopped not in (TOO_SLOW, CRASHED)):
            yield AT_A_LIMIT
        between = self.pieces[self.pieces.index(test) : self.pieces.index(last_try)]
        for error in self._errors_in(test):
            cause = test.saved.cause_of(error, self.execution.newer_python)
            if cause is not Cause.MEMORY or passed_check:
                yield REASONS[cause]
            tried_with_it = any(error.undefined in piece.binds for piece in between)
            if not tried_with_it and self._may_be_defined_there(error.undefined):
                yield NOT_DEFINED

    def _in_cells_behind(self, test: Slot, tries: list[Piece]) -> Iterator[str]:
        losses = self.execution.losses
        doubted = [(loss, why) for piece, loss in losses if (why := self._doubt(piece, loss))]
        if not doubted:
            return
        if len(self._statements) + sum(len(loss.statements) for _, loss in losses) > MOST_FOLLOWED:
            yield from (why for _, why in doubted)
            return
        answers = [s for s in self.slots if s.is_answer and s.grade_id == test.exercise]
        read = {name for each in statements_in(test.text) for name in each.reads}
        wanted = {name for answer in answers for name in answer.names}
        wanted |= read - self.execution.blueprint.trusted.keys()
        errors = [error for each in tries for error in self._errors_in(each)]
        if any(error.undefined or error.kind == "NotImplementedError" for error in errors):
            wanted |= {ANY_NAME, *(error.undefined for error in errors)}
        needed = self._flow_with_losses.behind(wanted)
        yield from (why for loss, why in doubted if self._changed_by(loss) & needed)

    def _doubt(self, piece: Piece, loss: Loss) -> str:
        """Why the student's own Jupyter may have run what was lost here."""
        error = loss.error
        if error.cause or piece.saved.shows(error):
            return REASONS[error.cause]
        if self._may_be_defined_there(error.undefined):
            return NOT_DEFINED
        return "" if error.kind in _ALWAYS else CUT_SHORT

    def _may_be_defined_there(self, name: str) -> bool:
        return bool(name) and not self._bound_but_not_lost.isdisjoint([name, ANY_NAME])

    @cached_property
    def _lost(self) -> set[Statement]:
        return {each for _, loss in self.execution.losses for each in loss.statements}

    @cached_property
    def _bound_but_not_lost(self) -> set[str]:
        """If such a name is missing, it is bound further down, or under `if IN_COLAB`."""
        kept = [each for each in self._statements if each not in self._lost]
        # A `from x import *` that has run did not give the name.
        return {
            name
            for each in kept
            for name in each.binds
            if name != ANY_NAME or each.kind is not Kind.IMPORT
        }

    @cached_property
    def _statements(self) -> list[Statement]:
        found = []
        for piece in self.pieces:
            slot = None if piece.slot is None else self.slots[piece.slot]
            found += statements_in(slot.shared if slot and slot.is_test else piece.text)
        return found

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self._statements)

    def _changed_by(self, loss: Loss) -> set[str]:
        return {name for each in loss.statements for name in self._flow.changed_by(each)}

    @cached_property
    def _flow_with_losses(self) -> Flow:
        """The rest of a cell also depends on the name for want of which the cell ended."""
        links = [
            Statement(frozenset(self._changed_by(loss)), frozenset([name]), frozenset())
            for piece, loss in self.execution.losses
            if (name := loss.error.undefined) and not piece.saved.shows(loss.error)
        ]
        return Flow(self._statements + links)

    def _passed_there(self, test: Piece, slot: Slot) -> bool:
        if test.saved.passed or test.saved.failed:
            return not test.saved.failed
        summaries = [piece.saved for piece in self.pieces if "progress" in piece.words]
        plain_asserts = "check" not in test.words
        return any(slot.exercise in each.passed for each in summaries) or (
            plain_asserts and test.saved.finished
        )


def doubts_about(lost: list[Piece], execution: Execution) -> dict[str, str]:
    """For each of these tests that is in doubt, its grade id and the likeliest reason."""
    doubts, found = _Doubts(execution), {}
    for test in lost:
        slot = execution.blueprint.slots[test.slot or 0]
        if reason := next(filter(None, doubts.of(test, slot)), ""):
            found[slot.grade_id] = reason
    return found
