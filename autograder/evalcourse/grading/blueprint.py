"""What the grader knows of a master: its tests and its blank answers, but no solution code."""

from dataclasses import dataclass

from nlpeval.notebook.pieces import Slot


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
