"""A cell of the assignment is a slot. A cell of the repaired notebook is a piece."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from nlpeval.notebook import cells
from nlpeval.notebook.cells import Cell
from nlpeval.notebook.pictures import put_in
from nlpeval.notebook.saved_run import SavedRun


@dataclass
class Slot:
    """One cell of the master. On a student's machine, `cell` holds no hidden test."""

    cell: Cell  # as released, but with its hidden tests
    visible: str  # its text as released
    names: list[str] = field(default_factory=list)  # all that it defines, assigns or imports
    functions: list[str] = field(default_factory=list)
    shared: str = ""  # a test's visible definitions, which later cells may rely on
    model_answer: str = ""
    exercise: str = ""  # the grade id of the answer that it belongs to
    title: str = ""

    def __post_init__(self) -> None:
        self.grade_id = cells.grade_id(self.cell)
        self.text = cells.text_of(self.cell)
        self.is_code = cells.is_code(self.cell)
        self.is_answer = cells.is_answer(self.cell)
        self.is_test = cells.is_test(self.cell)
        self.is_fixed = bool(self.grade_id) and not self.is_answer
        self.is_blank = not re.search(r"(?m)^\s*[^#\s]", self.visible)  # as a student sees it
        self.points = cells.points(self.cell)


@dataclass(eq=False)
class Piece:
    """`slot` is the place in the assignment that it stands for."""

    kind: str
    text: str
    slot: int | None = None
    bears_id: bool = False  # nbgrader wants each grade id on exactly one cell
    runs: bool = True
    pictures: dict[str, str] = field(default_factory=dict)
    saved: SavedRun = field(default_factory=SavedRun)
    as_released: bool = False  # by its own checksum, though the master may have changed since
    attempt: int = 0  # above 0 for a test that is tried again below a correction
    doubt: str = ""  # why a person should confirm that this is the answer

    @cached_property
    def functions(self) -> set[str]:
        return cells.defined_names(self.text)

    @cached_property
    def variables(self) -> set[str]:
        return cells.assigned_names(self.text)

    @cached_property
    def binds(self) -> set[str]:
        return self.functions | self.variables | cells.imported_names(self.text)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @property
    def illustrated(self) -> str:
        return self.text if self.kind == "code" else put_in(self.text, self.pictures)


def names_behind(names: set[str], pieces: list[Piece]) -> set[str]:
    """These names, and every name that the cells which bind them mention, and so on."""
    binders: dict[str, list[Piece]] = {}
    for piece in pieces:
        for name in piece.binds if piece.kind == "code" else ():
            binders.setdefault(name, []).append(piece)
    found, waiting = set(names), list(names)
    while waiting:
        for piece in binders.pop(waiting.pop(), []):
            waiting += piece.words - found
            found |= piece.words
    return found
