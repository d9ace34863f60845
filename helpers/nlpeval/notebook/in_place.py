"""Run cells afresh inside the running notebook's own Python, as a browser can start no other."""

import ast
import codeop
import io
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.utils.capture import capture_output

from nlpeval.notebook.kernel import Ran
from nlpeval.notebook.losses import IN_NOTEBOOK

MOST_PRINTED = 100_000
# Plain built-ins: an answer that called a function of nlpeval would lose its marks for that.
_IN_TIME = "_nlpeval_now() < _nlpeval_deadline or _nlpeval_interrupt(0, None)"


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def _ask(at: ast.AST) -> ast.expr:
    question = ast.parse(_IN_TIME, mode="eval").body
    for part in ast.walk(question):
        ast.copy_location(part, at)
    return question


class _Stoppable(ast.NodeTransformer):
    """Makes each loop and function ask whether time is up. A browser has no signal to stop them."""

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _ask(node.iter))
        elif isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(_ask(node)))
        elif isinstance(node, ast.FunctionDef):
            node.body.insert(1 if ast.get_docstring(node) else 0, ast.Expr(_ask(node)))
        return node


def _no_keyboard(prompt: str = "") -> str:
    raise EOFError("the grader cannot type an answer to input()")


def _take_out_nlpeval() -> dict[str, Any]:
    names = [name for name in sys.modules if name.partition(".")[0] == "nlpeval"]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def _as_new(shell: Any) -> Iterator[None]:
    """An empty namespace and an nlpeval of its own, until the notebook gets its own back."""
    names, finders = dict(shell.user_ns), list(sys.meta_path)
    methods = {name: getattr(shell, name) for name in ("system", "getoutput", "run_ast_nodes")}
    modules = _take_out_nlpeval()
    shell.user_ns.clear()
    shell.user_ns.update(__name__="__main__", get_ipython=get_ipython, input=_no_keyboard)
    shell.ast_transformers.append(_Stoppable())
    try:
        with capture_output():
            yield
    finally:
        shell.ast_transformers.pop()
        shell.user_ns.clear()
        shell.user_ns.update(names)
        vars(shell).update(methods)
        sys.meta_path[:] = finders
        _take_out_nlpeval()
        sys.modules.update(modules)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def _execute(statement: ast.stmt, compiler: codeop.Compile, names: dict[str, Any]) -> None:
    """Nothing can be waited for here, so an `await` that would have to wait is given up."""
    module: Any = ast.Module([statement], [])
    if (waiting := eval(compiler(module, "<cell>", "exec"), names)) is not None:
        with closing(waiting), suppress(StopIteration):
            while waiting.send(None) is None:
                pass


def _run(shell: Any, source: str, compiler: codeop.Compile, seconds: int) -> Ran:
    printed, errors = _Printed(), list[BaseException]()
    shell.user_ns.update(
        _nlpeval_now=time.monotonic,
        _nlpeval_deadline=time.monotonic() + seconds,
        _nlpeval_interrupt=signal.default_int_handler,
    )
    try:
        with redirect_stdout(printed), redirect_stderr(_Printed()):
            tree = shell.transform_ast(ast.parse(shell.transform_cell(source)))
            for statement in tree.body:
                try:
                    _execute(statement, compiler, shell.user_ns)
                except Exception as error:
                    errors.append(error)
                    losses = shell.user_ns.get(IN_NOTEBOOK)
                    if not (losses and losses.goes_on(error, statement, [])):
                        break
    except BaseException as error:  # exit() and running out of time end only this cell
        errors.append(error)
    if errors:
        return Ran(printed.getvalue(), type(errors[0]).__name__, str(errors[0]))
    return Ran(printed.getvalue())


def in_place(sources: list[str], folder: Path, seconds: int) -> list[Ran]:
    shell, compiler = get_ipython(), codeop.Compile()  # it remembers `from __future__`
    compiler.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with _as_new(shell), chdir(folder):
        return [_run(shell, source, compiler, seconds) for source in sources]
