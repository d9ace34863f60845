"""A copy of a student's function and of all that it uses, which can be run and edited freely."""

import ast
import builtins
import linecache
import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from nlpeval.checks.diagnosis.search.syntax import GUARD, guard, made_safe
from nlpeval.checks.judging.calls import Arguments, Outcome, call_each, fresh
from nlpeval.checks.judging.steps import Meter, is_vast
from nlpeval.checks.values import Other

LINES_A_CALL = 20_000
LONGEST_CELL = 20_000
LONGEST_QUOTE = 70
LARGEST_DATA = 200_000  # bytes, for each variable of the notebook that the function uses
# Code that can reach outside its own variables, or run for ever inside one call, is left alone.
_LIBRARIES = re.compile(
    "__future__|_?bisect|builtins|_?collections|copy|decimal|fractions|_?functools|_?heapq|"
    "itertools|json|math|matplotlib|nlpeval|numpy|_?operator|pandas|re|scipy|sklearn|statistics|"
    "string|typing"
)
_UNSAFE = re.compile(
    "open|input|exec|eval|globals|vars|setattr|delattr|__import__|get_ipython|exit|quit|"
    "breakpoint|help|random|seed|rcParams|rc|use|set_option|save.*|tofile|download|check|hint|"
    "to_(csv|excel|json|parquet|pickle|html|latex|sql)|progress|factorial|permutations|cycle"
)


def _is_safe(module: str) -> bool:
    return bool(_LIBRARIES.fullmatch(module.partition(".")[0]))


class CannotCopy(Exception):
    pass


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _short_range(*ends: int) -> range:
    guard(len(range(*ends)), LINES_A_CALL)
    return range(*ends)


def _short_power(base: Any, exponent: Any) -> Any:
    return base ** guard(exponent, 64)


class Replica:
    def __init__(self, function: Any) -> None:
        if type(function) is not FunctionType:
            raise CannotCopy
        self.original = function
        self.sources: list[FunctionType] = []  # the student's functions, the answer first
        self.data: dict[str, bytes] = {}  # the notebook's variables that they can change
        self.namespace: dict[str, Any] = {
            "__builtins__": vars(builtins) | {"range": _short_range, "pow": _short_power},
            "__name__": "replica",
            GUARD: guard,
        }
        self.meter = Meter(self.namespace, LINES_A_CALL)
        self._copies: dict[int, FunctionType] = {}
        self.function = self._copy(function)
        self.crashed_at: tuple[str, int] | None = None
        if self.trees:
            self.load()
        elif any(code.co_exceptiontable for f in self.sources for code in _codes(f.__code__)):
            raise CannotCopy  # without its source, a bare `except:` could catch the meter's stop

    def _copy(self, value: Any) -> Any:
        if type(value) is FunctionType and value.__globals__ is self.original.__globals__:
            return self._copies.get(id(value)) or self._copy_function(value)
        if isinstance(value, ModuleType) or callable(value):
            home = value.__name__ if isinstance(value, ModuleType) else None
            home = home or getattr(value, "__module__", None) or type(value).__module__
            if not _is_safe(home) or hasattr(value, "func"):
                raise CannotCopy
            return value
        try:
            if len(pickle.dumps(value)) <= LARGEST_DATA:
                return deepcopy(value)
        except Exception:  # any object can refuse in its own way
            pass
        raise CannotCopy

    def _copy_function(self, function: FunctionType) -> FunctionType:
        names = {name for code in _codes(function.__code__) for name in code.co_names}
        endless = "itertools" in names and names & {"count", "repeat"}
        if endless or any(map(_UNSAFE.fullmatch, names)):
            raise CannotCopy
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, self.namespace, function.__name__, None, cells)
        self._copies[id(function)] = twin
        self.sources.append(function)
        twin.__defaults__ = tuple(map(self._copy, function.__defaults__ or ()))
        twin.__kwdefaults__ = self._copy(function.__kwdefaults__)
        for cell, theirs in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # the cell is still empty
                cell.cell_contents = self._copy(theirs.cell_contents)
        for name in sorted(names & function.__globals__.keys() - self.namespace.keys()):
            value = self.namespace[name] = self._copy(function.__globals__[name])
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
            if not tree or function.__closure__:
                return {}
            for node in ast.walk(tree):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    homes = [getattr(node, "module", None) or each.name for each in node.names]
                    if not all(map(_is_safe, homes)):
                        raise CannotCopy
                elif isinstance(node, ast.LShift) or getattr(node, "finalbody", None):
                    raise CannotCopy
            found[function] = made_safe(tree)
        return found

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
        try:
            result = self.meter.run(self.function, *arguments)
        except Exception as error:
            step = error.__traceback__
            while step:
                if step.tb_frame.f_globals is self.namespace:
                    self.crashed_at = step.tb_frame.f_code.co_filename, step.tb_lineno
                step = step.tb_next
            raise
        if is_vast(result):
            self.meter.spent += LINES_A_CALL // 10
            return Other("value too large to read")
        return result

    def call(self, case: Arguments) -> Outcome:
        self.crashed_at = None
        return call_each(self._metered, [fresh(case)], [])[0]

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
