"""Keeps released import paths working after a move. Each package has one table of its moves.

A row is `"old.module": "new.module"`, or `"module:old_name": "new.module:new_name"` for a name that
left a module; there, `module` is what that module is called today.
"""

import sys
from collections import namedtuple
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MOVED = {
    "nlpeval.checks.calls": "nlpeval.checks.judging.calls",
    "nlpeval.checks.key": "nlpeval.checks.keys.exercises",
    "nlpeval.checks.saved": "nlpeval.checks.hand_in.saved",
    "nlpeval.checks.seals": "nlpeval.checks.judging.seals",
    "nlpeval.checks.verdicts": "nlpeval.checks.judging.verdicts",
    "nlpeval.checks.hand_in.saved:Cell": "nlpeval.moved:SavedCell",
    "nlpeval.checks.hand_in.saved:LARGEST_FILE": "nlpeval.notebook.reading:LARGEST_FILE",
    "nlpeval.checks.hand_in.saved:Part": "nlpeval.moved:Part",
    "nlpeval.checks.judging.verdicts:CRASHES": "nlpeval.checks.diagnosis.crashes:CRASHES",
    "nlpeval.checks.judging.verdicts:KINDS": "nlpeval.checks.diagnosis.shapes:KINDS",
    "nlpeval.checks.judging.verdicts:LONGEST_VALUE": "nlpeval.checks.judging.wording:LONGEST_VALUE",
    "nlpeval.checks.judging.verdicts:PERCENT": "nlpeval.checks.diagnosis.shapes:PERCENT",
    "nlpeval.checks.judging.verdicts:evidence": "nlpeval.checks.judging.wording:evidence",
    "nlpeval.checks.judging.verdicts:judge": "nlpeval.checks.explained:judge",
    "nlpeval.checks.judging.verdicts:shown": "nlpeval.checks.judging.wording:shown",
    "nlpeval.checks.keys.exercises:KEYS": "nlpeval.checks.keys.unit_files:KEYS",
    "nlpeval.checks.values:DEEPEST": "nlpeval.checks.judging.plain:DEEPEST",
    "nlpeval.checks.values:plain": "nlpeval.checks.judging.plain:plain",
    "nlpeval.scoring.api:MAX_CLASSES": "nlpeval.scoring.tasks:MAX_CLASSES",
    "nlpeval.scoring.column:counted": "nlpeval.text:counted",
    "nlpeval.scoring.entities:look_like_tags": "nlpeval.scoring.tags:look_like_tags",
    "nlpeval.scoring.entities:pair_entities": "nlpeval.scoring.retired:pair_entities",
    "nlpeval.scoring.sources:load": "nlpeval.scoring.retired:load",
    "nlpeval.scoring.sources:MAX_FILE_BYTES": "nlpeval.tables.file:LARGEST_FILE",
    "nlpeval.scoring.tables:HEADER_SEARCH_ROWS": "nlpeval.tables.grids:HEADER_WITHIN",
    "nlpeval.scoring.tables:MAX_SHEET_COLUMNS": "nlpeval.tables.grids:MOST_COLUMNS",
    "nlpeval.scoring.tables:MAX_SHEET_ROWS": "nlpeval.tables.grids:MOST_ROWS",
    "nlpeval.scoring.tables:MAX_UNPACKED_BYTES": "nlpeval.tables.grids:LARGEST_UNPACKED",
    "nlpeval.scoring.tables:SEPARATORS": "nlpeval.scoring.retired:SEPARATORS",
    "nlpeval.scoring.tables:Row": "nlpeval.scoring.retired:Row",
    "nlpeval.scoring.tables:NumberedRows": "nlpeval.scoring.retired:NumberedRows",
    "nlpeval.scoring.tables:read_delimited": "nlpeval.scoring.retired:read_delimited",
    "nlpeval.scoring.tables:read_unnamed_csv": "nlpeval.scoring.retired:read_unnamed_csv",
    "nlpeval.scoring.tables:read_workbook": "nlpeval.scoring.retired:read_workbook",
}
# Released names that nothing here uses.
SavedCell = namedtuple("SavedCell", "is_code text is_test")
Part = tuple[str, bool]


class OldPaths:
    """An import finder, and the loader of the modules that have moved."""

    def __init__(self, table: dict[str, str]) -> None:
        self.table = table
        self.with_moved_names = {old.partition(":")[0] for old in table if ":" in old}

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self.table:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        spec = PathFinder.find_spec(name, path) if name in self.with_moved_names else None
        if spec and spec.loader:
            module = ModuleType(name)
            vars(module)["__getattr__"] = partial(self._moved_name, name)
            vars(spec.loader)["create_module"] = lambda spec: module
        return spec

    def _moved_name(self, module: str, name: str) -> Any:
        if new := self.table.get(f"{module}:{name}"):
            return resolve_name(new)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.table[module.__name__])
