"""Which of nlpeval's files and which libraries a notebook needs, read from its code.

nlpeval imports heavy libraries inside the functions that use them. So a module's top level counts
once it is imported, and a function once its name is used. A name that two functions share counts
for both, which can only add a need.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from IPython.core.inputtransformer2 import TransformerManager
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_CHECKS = ("nlpeval/checks/", "nlpeval/notebook/", "nlpeval/carried.py")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_parse = cache(ast.parse)
_distributions = cache(packages_distributions)


def _statements(cells: Iterable[str]) -> list[ast.stmt]:
    statements = []
    for cell in cells:
        try:
            statements += ast.parse(TransformerManager().transform_cell(cell)).body
        except SyntaxError:
            continue  # such a cell cannot run, so it imports nothing
    return statements


def _imported(node: ast.AST) -> list[str]:
    """The dotted names that an import statement asks for."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


class Reach:
    """All that these cells can reach in a package, which is given as path -> content."""

    def __init__(self, cells: Iterable[str], package: Mapping[str, bytes]) -> None:
        self.package = package
        self.files: set[str] = set()
        self.words: set[str] = set()  # names, strings and imported modules
        self.named: set[str] = set()  # the last two alone
        self._unused: dict[str, list[ast.stmt]] = defaultdict(list)
        self.statements = _statements(cells)
        self._pending = list(self.statements)
        while self._pending:
            for node in ast.walk(self._pending.pop()):
                self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            self._use(node.id)
        elif isinstance(node, ast.Attribute):
            self._use(node.attr)
        elif isinstance(node, ast.alias) and node.asname:
            self._use(node.name)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.named.add(node.value)
        for name in _imported(node):
            parts = name.split(".")
            self.named.add(parts[0])
            found = [self._load("/".join(parts[: end + 1])) for end in range(len(parts))]
            if found in ([True], [True, False]):  # `nlpeval.score` is made on demand
                self._use("__getattr__")

    def _use(self, name: str) -> None:
        self.words.add(name)
        self._pending += self._unused.pop(name, [])

    def _load(self, stem: str) -> bool:
        """Whether the package has such a module."""
        path = next((p for p in (f"{stem}.py", f"{stem}/__init__.py") if p in self.package), None)
        if path and path not in self.files:
            self.files.add(path)
            for statement in _parse(self.package[path]).body:
                if isinstance(statement, _DEFINITIONS) and statement.name not in self.words:
                    self._unused[statement.name].append(statement)
                else:
                    self._pending.append(statement)
        return bool(path)


def files_needed(cells: list[str], package: Mapping[str, bytes]) -> dict[str, bytes]:
    """The checks, and of the rest of the package only what they or the cells can reach."""
    checks = {name for name in package if name.startswith(_CHECKS)}
    reach = Reach(cells, package)
    imports = [
        ast.unparse(node)
        for name in sorted(checks)
        if name.endswith(".py")
        for node in ast.walk(_parse(package[name]))
        if _imported(node)
    ]
    needed = checks | reach.files | Reach(["\n".join(imports)], package).files
    for name in package:
        if not name.endswith(".py") and PurePosixPath(name).stem in reach.named:
            needed.add(name)
    return {name: package[name] for name in sorted(needed)}


def libraries_needed(
    cells: list[str], package: Mapping[str, bytes], requirements: list[str]
) -> dict[str, str]:
    """Module -> requirement: those of `requirements` in reach, and any that a cell insists on."""
    # The checks import a library only to handle what the notebook has already made with it.
    beside_checks = {name: text for name, text in package.items() if not name.startswith(_CHECKS)}
    reach = Reach(cells, beside_checks)
    insisted = {name.split(".")[0] for each in reach.statements for name in _imported(each)}
    known = {canonicalize_name(Requirement(line).name): line for line in [*requirements, "numpy"]}
    needed = {}
    for module in sorted(reach.named - {"nlpeval", "IPython", *sys.stdlib_module_names}):
        for name in _distributions().get(module, [])[:1]:
            if canonicalize_name(name) in known or module in insisted:
                needed[module] = known.get(canonicalize_name(name), name)
    return needed
