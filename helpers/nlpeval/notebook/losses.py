"""Run a cell so that a statement which may fail only on this machine loses nothing but itself.

An error of the student's own ends the cell, as it did in their Jupyter.
"""

import ast
import re
from typing import Any, NamedTuple, NoReturn

from nlpeval.notebook.errors import Cause, Error, error_of
from nlpeval.notebook.saved_run import SavedRun
from nlpeval.notebook.statements import ANY_NAME, Statement, statements_in, statements_of

IN_NOTEBOOK = "_nlpeval_losses"  # the name that a check before handing in gives to its Losses
# These magics would make one statement of the whole cell, and no mark depends on them.
_WRAPPERS = re.compile(r"\A(?:\s*%%(?:time|capture)[ \t\r]*\n)+")


class Loss(NamedTuple):
    """An error, and what did not run because of it."""

    error: Error  # its cause is NONE unless it may be this machine's doing
    statements: list[Statement]  # the one that failed; if that ended the cell, the rest too

    @classmethod
    def from_data(cls, data: Any) -> "Loss":
        error, statements = data
        return cls(Error.from_data(error), [Statement.from_data(each) for each in statements])


def unwrapped(cell: str) -> str:
    return _WRAPPERS.sub("", cell)


def no_shell_output(command: str, *args: Any, **kwargs: Any) -> NoReturn:
    """What `lines = !command` does in grading."""
    from IPython.core.error import UsageError

    raise UsageError("shell commands do not run during grading")


class Losses:
    """Those of one run of a notebook."""

    def __init__(self) -> None:
        self._lacking: dict[str, Cause] = {}  # the names that lost statements would have bound
        self.next_cell(SavedRun(), newer_python=False)

    def next_cell(self, saved: SavedRun, newer_python: bool) -> None:
        self._saved, self._newer_python = saved, newer_python
        self.in_this_cell: list[Loss] = []

    def _cause(self, error: Error, failed: list[Statement]) -> Cause:
        """`drive.mount()` fails for the same reason as the import above it did."""
        if self._saved.shows(error):
            return Cause.NONE
        read = sorted(name for each in failed for name in each.reads)
        wanted = [error.undefined, ANY_NAME] if error.undefined else read
        earlier = (self._lacking[name] for name in wanted if name in self._lacking)
        return self._saved.cause_of(error, self._newer_python) or next(earlier, Cause.NONE)

    def goes_on(self, raised: BaseException, failed: ast.stmt, rest: list[ast.stmt]) -> bool:
        error, lost = error_of(raised), statements_of([failed])
        cause = self._cause(error, lost) if isinstance(raised, Exception) else Cause.NONE
        if cause:
            self._lacking |= {name: cause for each in lost for name in each.binds}
        else:
            lost += statements_of(rest)
        self.in_this_cell.append(Loss(error._replace(cause=cause), lost))
        return bool(cause)

    def ended_by(self, raised: BaseException, cell: str) -> None:
        """Note the error that a cell ended with, if no statement has: a SyntaxError, say."""
        if all(loss.error.cause for loss in self.in_this_cell):
            error = error_of(raised)
            cause = self._saved.cause_of(error, self._newer_python)
            self.in_this_cell.append(Loss(error._replace(cause=cause), statements_in(cell)))

    def watch(self, shell: Any) -> None:
        """Have an IPython shell ask `goes_on` after each statement that fails."""
        run = shell.run_ast_nodes

        async def one_by_one(
            nodes: list[ast.stmt], name: str, interactivity: str, compiler: Any, result: Any
        ) -> bool:
            for place, node in enumerate(nodes, 1):
                shown = interactivity if place == len(nodes) else "none"
                if await run([node], name, shown, compiler, result):
                    raised = result.error_in_exec or result.error_before_exec
                    if not self.goes_on(raised, node, nodes[place:]):
                        return True
                    result.error_in_exec = result.error_before_exec = None
            return False

        shell.run_ast_nodes = one_by_one
