"""Which of a notebook's global names each top-level statement gives, changes and reads."""

import ast
import builtins
import dis
import re
import warnings
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any, NamedTuple

from nlpeval.notebook import cells

ANY_NAME = "*"  # what `from x import *` or `%run` binds
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_DECLARATIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_ONLY_READ = {*vars(builtins), "display"} - {"delattr", "eval", "exec", "next", "setattr"}
# What stands for each kind of magic, so that reading a cell needs no IPython.
_MAGICS = {
    r"\A\s*%%(?:write)?file\b[\s\S]*": "",
    r"(?m)^([ \t]*)%time[ \t]+": r"\1",
    r"(?m)^([ \t]*)%(?:run|load|pylab|store -r)\b.*": r"\1from elsewhere import *",
    r"(?m)^([ \t]*(?:\w+ *= *)?)[!%].*": r"\1None",
}


class Statement(NamedTuple):
    binds: frozenset[str]
    reads: frozenset[str]
    alters: frozenset[str]  # what it may change in place, as in `seen.add(x)` or `fill(seen)`
    declares: bool = False  # an import or a definition, whose body does not run yet

    @classmethod
    def from_data(cls, data: Any) -> "Statement":
        """Raises if another process has sent anything else."""
        binds, reads, alters = (frozenset(map(str, names)) for names in data[:3])
        return cls(binds, reads, alters, bool(data[3]))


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


def statement_of(node: ast.stmt) -> Statement:
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant(name), ast.Constant(line)])
        ):
            return next(iter(statements_in(f"%{name!s} {line!s}")), _by_its_words(""))
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError:
        return _by_its_words(ast.unparse(node))
    found, parts = set(_globals_in(code)), list(ast.walk(node))
    binds = {name for bound, name in found if bound}
    binds |= {part.name for part in parts if isinstance(part, ast.alias)} & {ANY_NAME}
    reads = frozenset(name for bound, name in found if not bound)
    alters = reads & {_root(each) for part in parts for each in _alterable(part)}
    return Statement(frozenset(binds), reads, alters, isinstance(node, _DECLARATIONS))


def _read(text: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        return [statement_of(node) for node in ast.parse(text).body]


def statements_in(text: str) -> list[Statement]:
    try:
        return _read(text)
    except _UNREADABLE:
        for magic, stand_in in _MAGICS.items():
            text = re.sub(magic, stand_in, text)
    try:
        return _read(text)
    except _UNREADABLE:
        return [_by_its_words(text)]


class Flow:
    """How a notebook's names depend on each other, in whatever order its cells were run."""

    def __init__(self, statements: list[Statement]) -> None:
        self._variables = {name for each in statements if not each.declares for name in each.binds}
        self._declarations: dict[str, list[Statement]] = {}
        for each in statements:
            for name in each.binds if each.declares else ():
                self._declarations.setdefault(name, []).append(each)
        self._writers: dict[str, list[Statement]] = {}
        for each in statements:
            for name in self.changed_by(each):
                self._writers.setdefault(name, []).append(each)

    def changed_by(self, statement: Statement) -> set[str]:
        """What it binds or alters, itself or through the notebook's functions that it names."""
        if statement.declares:
            return set(statement.binds)
        changed = set(statement.binds | (statement.alters & self._variables))
        for name in _closure(statement.reads, self._declarations):
            for called in self._declarations.get(name, []):
                changed |= called.alters & self._variables
                changed |= called.binds - {name} if called.reads else set()  # with `global`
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
