"""What the grader knows of a master: its tests and its blank answers, but no solution code."""

from dataclasses import dataclass, field

from evalcourse import cells
from evalcourse.cells import Cell


@dataclass
class Slot:
    """One cell of the master."""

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
        self.points = cells.points(self.cell)


@dataclass
class Blueprint:
    unit: str
    notebook: str
    metadata: dict[str, object]
    slots: list[Slot]
    trusted: dict[str, str]  # name -> the master's import or helper that tests use under it
    files: dict[str, str]  # the unit's other files: name -> path
    folder: str
    signatures: dict[str, list[str]]  # unit -> what marks a notebook as that unit's

    @property
    def points(self) -> dict[str, float]:
        return {slot.grade_id: slot.points for slot in self.slots if slot.points is not None}

    @property
    def max_score(self) -> float:
        return sum(slot.points or 0 for slot in self.slots)
