"""A copy of a student's function and of all that it uses, which can be run and edited freely."""

import ast
import builtins
import linecache
import math
import pickle
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from textwrap import shorten
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from nlpeval.checks.diagnosis.search.syntax import GUARD, guard, made_safe
from nlpeval.checks.judging.calls import Arguments, Outcome, call_each, fresh
from nlpeval.checks.judging.steps import STAND_INS, Meter
from nlpeval.checks.values import Other

LINES_A_CALL = 20_000
LONGEST_CELL = 20_000
LONGEST_QUOTE = 70
LARGEST_DATA = 200_000  # bytes, for each variable of the notebook that the function uses
LARGEST_RESULT = 5000  # parts
# refusal.py guards the world outside. Other modules than these could hold an open file or the
# notebook's own state, so code that uses one is not copied.
_LIBRARIES = re.compile(
    r"(__future__|_?bisect|builtins|_?collections|copy|decimal|fractions|_?functools|_?heapq|"
    r"itertools|json|math|matplotlib|nlpeval\.(data|plots)|numpy|_?operator|pandas|re|scipy|"
    r"sklearn|statistics|string|typing|unicodedata)(\..*)?"
)


class CannotCopy(Exception):
    pass


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _limited(function: Any, most: int) -> Any:
    """One call on a huge number would take longer than all the steps together."""
    return lambda *numbers: function(*(guard(each, most) for each in numbers))


_MATH = {name: _limited(getattr(math, name), 5000) for name in ("comb", "factorial", "perm")}
_STAND_INS = STAND_INS | {id(getattr(math, name)): _MATH[name] for name in _MATH}
_STAND_INS[id(math)] = SimpleNamespace(**vars(math) | _MATH)


def _import(name: str, *rest: Any) -> Any:
    if not _LIBRARIES.fullmatch(name):
        raise ImportError(name)
    module = builtins.__import__(name, *rest)
    return _STAND_INS.get(id(module), module)


def _builtins() -> dict[str, Any]:
    """Python's own, without a notebook's `input`, `exit` and `get_ipython`."""
    own = {
        name: each
        for name, each in vars(builtins).items()
        if getattr(each, "__module__", "") in ("builtins", "io", "_io")
    }
    return own | {
        "__import__": _import,
        "display": lambda *values, **options: None,
        "pow": lambda base, exponent: base ** guard(exponent, 400),
        "range": _limited(range, 50 * LINES_A_CALL),
    }


def _is_vast(result: Any) -> bool:
    """A result that holds itself, or one part many times over, has no end when it is read."""
    waiting = [result]
    for _ in range(LARGEST_RESULT):
        if not waiting:
            return False
        each = waiting.pop()
        if isinstance(each, dict | list | tuple | set):
            waiting += each.values() if isinstance(each, dict) else each
    return True


class Replica:
    def __init__(self, function: Any) -> None:
        if type(function) is not FunctionType:
            raise CannotCopy
        self.original = function
        self.sources: list[FunctionType] = []  # the student's functions, the answer first
        self.data: dict[str, bytes] = {}  # the notebook's variables that they can change
        self.namespace: dict[str, Any] = {"__builtins__": _builtins(), "__name__": "", GUARD: guard}
        self.meter = Meter(self.namespace, LINES_A_CALL)
        self._copies: dict[int, FunctionType] = {}
        self.function = self._copy(function)
        self.error: BaseException | None = None  # of the last call

    def _copy(self, value: Any) -> Any:
        if type(value) is FunctionType and value.__globals__ is self.original.__globals__:
            return self._copies.get(id(value)) or self._copy_function(value)
        if isinstance(value, ModuleType) or callable(value):
            home = value.__name__ if isinstance(value, ModuleType) else None
            home = home or getattr(value, "__module__", None) or type(value).__module__
            if not _LIBRARIES.fullmatch(home) or hasattr(value, "func"):
                raise CannotCopy
            return _STAND_INS.get(id(value), value)
        try:
            if len(pickle.dumps(value)) <= LARGEST_DATA:
                return deepcopy(value)
        except Exception:  # any object can refuse in its own way
            pass
        raise CannotCopy

    def _copy_function(self, function: FunctionType) -> FunctionType:
        names = {name for code in _codes(function.__code__) for name in code.co_names}
        if function.__closure__:
            raise CannotCopy
        twin = FunctionType(function.__code__, self.namespace, function.__name__)
        self._copies[id(function)] = twin
        self.sources.append(function)
        twin.__defaults__ = tuple(map(self._copy, function.__defaults__ or ()))
        twin.__kwdefaults__ = self._copy(function.__kwdefaults__)
        for name in sorted(names & function.__globals__.keys() - self.namespace.keys()):
            value = function.__globals__[name]
            self.namespace[name] = self._copy(value)
            if not callable(value) and not isinstance(value, ModuleType):
                self.data[name] = pickle.dumps(value)
        return twin

    @cached_property
    def trees(self) -> dict[FunctionType, ast.FunctionDef]:
        """The definitions, or none at all if any function is not a plain `def` with its source."""
        found = {}
        for function in self.sources:
            code = function.__code__
            lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
            ends = (n for n, line in enumerate(lines) if n and line.startswith(("def ", "@")))
            tree = _definition(lines[: next(ends, None)], code) or _definition(lines, code)
            if not tree:
                return {}
            found[function] = made_safe(tree)
        return found

    def cell_of(self, function: FunctionType) -> list[ast.FunctionDef]:
        """Its definition, and then those of the others that the same cell has."""
        if not self.trees:
            raise CannotCopy
        file = function.__code__.co_filename
        in_order = sorted(self.trees, key=lambda each: each is not function)
        return [self.trees[each] for each in in_order if each.__code__.co_filename == file]

    def fingerprint(self) -> Any:
        parts = [(f.__code__, f.__code__.co_filename, repr(f.__defaults__)) for f in self.sources]
        return *parts, *self.data.items()

    def changed_state(self) -> list[str]:
        """The notebook's variables, and the default arguments, that calls have changed."""
        names = [
            n for n, was in self.data.items() if repr(pickle.loads(was)) != repr(self.namespace[n])
        ]
        for function in self.sources:
            code, defaults = function.__code__, function.__defaults__ or ()
            given = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
            triples = zip(given, defaults, self.copy_of(function).__defaults__ or (), strict=True)
            names += [n for n, was, now in triples if not callable(was) and repr(was) != repr(now)]
        return names

    def copy_of(self, function: FunctionType) -> FunctionType:
        return self._copies[id(function)]

    def load(self, only: FunctionType | None = None) -> None:
        """Make the copies run their trees as they now stand. Raises SyntaxError and the like."""
        for function in [only] if only else self.trees:
            module = ast.Module([self.trees[function]], [])
            code = compile(module, function.__code__.co_filename, "exec", dont_inherit=True)
            own = (each for each in code.co_consts if isinstance(each, CodeType))
            self.copy_of(function).__code__ = next(own)

    def reset(self) -> None:
        """Forget whatever calls have stored."""
        for name, content in self.data.items():
            self.namespace[name] = pickle.loads(content)

    def _metered(self, *arguments: Any) -> Any:
        self.meter.most_spent = self.meter.spent + 5 * LINES_A_CALL  # a loop of library calls
        result = self.meter.run(self.function, *arguments)
        if _is_vast(result):
            self.meter.spent += LINES_A_CALL // 10
            return Other("value too large to read")
        return result

    def call(self, case: Arguments) -> Outcome:
        errors: list[BaseException] = []
        (outcome,) = call_each(self._metered, [fresh(case)], [], errors.append)
        self.error = errors.pop() if errors else None
        return outcome

    def spanned(self, function: FunctionType, lines: list[int]) -> str:
        """One line is quoted. Of several, none is singled out."""
        if len(lines) == 1:
            return self.quoted(function.__code__.co_filename, lines[0])
        return f"lines {lines[0]} to {lines[-1]}"

    @staticmethod
    def typed(file: str, node: Any) -> str:
        """An expression as the student typed it, in backquotes."""
        text = ast.get_source_segment("".join(linecache.getlines(file)), node) or ""
        return f"`{shorten(text, LONGEST_QUOTE, placeholder=' ...')}`"

    def quoted(self, file: str, number: int) -> str:
        """Such as "line 3, `tp = 1`", counted in the cell. Empty if the source is unknown."""
        text = linecache.getline(file, number or 0).strip()
        if not text:
            return ""
        text = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + " ..."
        others = (f.__name__ for f in self.sources if f.__code__.co_filename == file)
        here = file == self.original.__code__.co_filename
        where = "" if here else f" of the cell that defines {next(others, 'a helper')}"
        return f"line {number}{where}, `{text}`"


def _definition(lines: list[str], code: CodeType) -> ast.FunctionDef | None:
    text = "".join(line if line.endswith("\n") else line + "\n" for line in lines)
    if len(text) > LONGEST_CELL or not text.startswith(f"def {code.co_name}"):
        return None
    try:
        tree = ast.parse("\n" * (code.co_firstlineno - 1) + text).body[0]
    except (SyntaxError, ValueError):
        return None
    return tree if isinstance(tree, ast.FunctionDef) else None
