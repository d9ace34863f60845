"""Which of a notebook's global names each top-level statement gives, changes and reads."""

import ast
import builtins
import dis
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from types import CodeType
from typing import Any, NamedTuple

from nlpeval.notebook import cells

ANY_NAME = "*"  # what `from x import *`, `exec` or `%run` binds
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_ONLY_READ = {*vars(builtins), "display"} - {"delattr", "eval", "exec", "next", "setattr"}
_RUN_OTHER_CODE = ("run", "load", "pylab", "store")  # magics that may bind any name


class Kind(StrEnum):
    IMPORT = "import"
    DEFINITION = "definition"  # whose body runs only when it is called
    OTHER = "other"


_KINDS: dict[type, Kind] = dict.fromkeys([ast.Import, ast.ImportFrom], Kind.IMPORT)
_KINDS |= dict.fromkeys([ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef], Kind.DEFINITION)


class Statement(NamedTuple):
    binds: frozenset[str]
    reads: frozenset[str]
    alters: frozenset[str]  # what it may change in place, as in `seen.add(x)` or `fill(seen)`
    kind: Kind = Kind.OTHER

    @classmethod
    def from_data(cls, data: Any) -> "Statement":
        """Raises if another process has sent anything else."""
        binds, reads, alters = (frozenset(map(str, names)) for names in data[:3])
        return cls(binds, reads, alters, Kind(data[3]))


def _globals_in(code: CodeType, top: bool = True) -> Iterator[tuple[bool, str]]:
    """Whether it is bound, and the name. The compiler has already told locals from globals."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield False, step.argval
        elif step.opname == "STORE_GLOBAL" or (top and step.opname == "STORE_NAME"):
            yield True, step.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner, top=False)


def _alterable(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Attribute(value=owner) | ast.Subscript(value=owner, ctx=ast.Store() | ast.Del()):
            return [owner]
        case ast.Call(ast.Name(id=name)) if name in _ONLY_READ:
            return []
        case ast.Call(args=arguments, keywords=keywords):
            return [*arguments, *(each.value for each in keywords)]
    return []


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _by_its_words(text: str) -> Statement:
    """Of code that does not compile."""
    flat = "\n".join(map(str.strip, re.split("[;\n]", text)))
    binds = cells.defined_names(flat) | cells.assigned_names(flat) | cells.imported_names(flat)
    return Statement(frozenset(binds), frozenset(re.findall(r"\w+", text)), frozenset())


def _magic(node: ast.AST) -> list[Statement]:
    """What a magic runs, if IPython has made this statement of one that runs code."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                [ast.Constant(str(name)), *_, ast.Constant(str(code))],
            )
        ):
            if name in _RUN_OTHER_CODE:
                return statements_in("from elsewhere import *")
            if name in ("time", "capture"):
                return statements_in(code)
    return []


def statements_of(nodes: list[ast.stmt]) -> list[Statement]:
    return [each for node in nodes for each in _magic(node) or [_statement(node)]]


def _statement(node: ast.stmt) -> Statement:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError:
        return _by_its_words(ast.unparse(node))
    found, parts = set(_globals_in(code)), list(ast.walk(node))
    binds = {name for bound, name in found if bound}
    binds |= {part.name for part in parts if isinstance(part, ast.alias)} & {ANY_NAME}
    reads = frozenset(name for bound, name in found if not bound)
    binds |= {ANY_NAME} if reads & {"exec", "globals"} else set()
    binds |= {name for part in parts for each in _magic(part) for name in each.binds}
    alters = reads & {_root(each) for part in parts for each in _alterable(part)}
    return Statement(frozenset(binds), reads, alters, _KINDS.get(type(node), Kind.OTHER))


def _read(text: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        return statements_of(ast.parse(text).body)


def statements_in(text: str) -> list[Statement]:
    with suppress(*_UNREADABLE):
        return _read(text)
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    with suppress(Exception):  # IPython gives up on broken code in several ways
        return _read(TransformerManager().transform_cell(text))
    return [_by_its_words(text)]


class Flow:
    """How a notebook's names depend on each other, in whatever order its cells were run."""

    def __init__(self, statements: list[Statement]) -> None:
        self._variables = {n for each in statements if each.kind is Kind.OTHER for n in each.binds}
        self._binders: dict[str, list[Statement]] = {}
        for each in statements:
            for name in each.binds:
                self._binders.setdefault(name, []).append(each)
        self._writers: dict[str, list[Statement]] = {}
        for each in statements:
            for name in self.changed_by(each):
                self._writers.setdefault(name, []).append(each)

    def changed_by(self, statement: Statement) -> set[str]:
        """What it binds or alters, itself or through the notebook's functions that it names."""
        if statement.kind is not Kind.OTHER:
            return set(statement.binds)
        changed = set(statement.binds | (statement.alters & self._variables))
        for name in _closure(statement.reads, self._binders):
            for called in self._binders.get(name, []):
                if called.kind is Kind.DEFINITION:
                    # What else a definition binds, it binds with `global`.
                    changed |= (called.alters & self._variables) | (called.binds - {name})
        return changed

    def behind(self, names: Iterable[str]) -> set[str]:
        """These names, and all that their values may have been made from."""
        return _closure(names, self._writers)


def _closure(names: Iterable[str], writers: dict[str, list[Statement]]) -> set[str]:
    found = set(names)
    waiting = list(found)
    while waiting:
        for statement in writers.get(waiting.pop(), []):
            waiting += statement.reads - found
            found |= statement.reads
    return found
