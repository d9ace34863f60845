"""What the grader knows of a master: its tests and its blank answers, but no solution code."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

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
    def graded(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.points is not None]

    @property
    def tests(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_test]

    @property
    def points(self) -> dict[str, float]:
        return {slot.grade_id: slot.points for slot in self.slots if slot.points is not None}

    @cached_property
    def exercises(self) -> dict[str, list[Slot]]:
        """Each exercise's graded cells."""
        found: dict[str, list[Slot]] = {}
        for slot in self.graded:
            found.setdefault(slot.exercise or slot.grade_id, []).append(slot)
        return found

    def exercise_of(self, cell: str) -> str:
        return next((s.exercise for s in self.slots if s.grade_id == cell), "") or cell

    @cached_property
    def tests_stand_alone(self) -> bool:
        """Is each test about functions that no other cell of the master replaces or prepares?"""
        functions = {slot.grade_id: slot.functions for slot in self.slots if slot.is_answer}
        bound = Counter(name for slot in self.slots if not slot.is_test for name in slot.names)
        asked_for = [name for slot in self.slots if slot.is_answer for name in slot.names]
        return all(bound[name] == 1 for name in asked_for) and all(
            functions.get(slot.exercise) and not slot.shared for slot in self.tests
        )

    @property
    def max_score(self) -> float:
        return sum(slot.points or 0 for slot in self.slots)
