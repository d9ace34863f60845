"""Run a repaired notebook twice, each time in a fresh process.

The first run meets only the visible tests, and its output is kept. The second meets the hidden
tests too, and only its marks reach the student. So no print, exception or file can carry a hidden
input into feedback.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from evalcourse.grading.blueprint import Blueprint, Slot
from evalcourse.grading.launch import Launcher, libraries_in
from evalcourse.grading.remote import TOO_SLOW, Stopped, Student
from evalcourse.grading.repair import Piece
from evalcourse.grading.testing import Namespace, Trial, run_test

TIMEOUTS_IN_ALL = 30  # a whole submission may take this many times the limit for one cell
REPLAY_SECONDS = 1.0
MOST_OUTPUT = 2_000_000


class OutOfTime(Exception):
    """The submission as a whole has had its share."""


@dataclass
class Execution:
    blueprint: Blueprint
    launcher: Launcher
    timeout: float
    pieces: list[Piece]
    outputs: dict[Piece, list[tuple[str, str]]] = field(default_factory=dict)
    visible: dict[Piece, Trial] = field(default_factory=dict)
    hidden: dict[Piece, Trial] = field(default_factory=dict)
    notes: set[str] = field(default_factory=set)
    timed_out: bool = False
    unfinished: bool = False

    def __post_init__(self) -> None:
        self.pieces = [piece for piece in self.pieces if piece.kind == "code" and piece.runs]
        self.libraries = libraries_in("\n".join(piece.text for piece in self.pieces))
        self.lost: set[Piece] = set()  # these would only kill the process or waste time again
        self.slow: set[Piece] = set()  # these may define something before they loop
        self.room = MOST_OUTPUT
        self.student: Student | None = None

    def run(self) -> None:
        for shown in (True, False):
            self.deadline = time.monotonic() + self.timeout * TIMEOUTS_IN_ALL / 2
            try:
                self._run_from_the_top(shown)
            except OutOfTime:
                self.unfinished = not shown
            finally:
                if self.student:
                    self.student.close()

    def _test_of(self, piece: Piece) -> Slot | None:
        slot = None if piece.slot is None else self.blueprint.slots[piece.slot]
        return slot if slot and slot.is_test else None

    def _run_from_the_top(self, shown: bool) -> None:
        namespace = Namespace(self.blueprint)
        done: list[tuple[Piece, str]] = []
        for piece in self.pieces:
            test = self._test_of(piece)
            if test and piece not in self.lost:
                namespace.student = self._alive(done)
                self._run_test(piece, test, namespace, shown)
            elif not test:
                for name in piece.functions | piece.variables:
                    namespace.pop(name, None)  # an earlier test's variable of the same name
            source = test.shared if test else piece.text
            if source.strip() and piece not in self.lost:
                self._run_cell(self._alive(done), piece, source, shown and not test)
                done.append((piece, source))

    def _alive(self, done: list[tuple[Piece, str]]) -> Student:
        """The student's process; after a crash, a new one that has rerun the sound cells."""
        while not (self.student and self.student.alive):
            self.student = Student(self.launcher.start(self.blueprint.files, self.libraries))
            for piece, source in done:
                if self.student.alive and piece not in self.lost:
                    self._run_cell(self.student, piece, source, shown=False)
        return self.student

    def _allow(self, student: Student, seconds: float) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime
        student.allow(seconds)

    def _note_limits(self, student: Student) -> None:
        if student.stopped:
            self.notes.add(f"stopped code that {student.stopped}")
            self.timed_out |= student.stopped == TOO_SLOW
        if student.out_of_memory:
            self.notes.add("capped code that used too much memory")

    def _run_test(self, piece: Piece, test: Slot, namespace: Namespace, shown: bool) -> None:
        student = namespace.student
        self._allow(student, self.timeout)
        trial = run_test(
            test.visible if shown else test.text, test.points or 0, namespace, self.timeout
        )
        (self.visible if shown else self.hidden)[piece] = trial
        if student.stopped or trial.verdict:
            self.lost.add(piece)
        self._note_limits(student)

    def _run_cell(self, student: Student, piece: Piece, source: str, shown: bool) -> None:
        self._allow(
            student, min(self.timeout, REPLAY_SECONDS) if piece in self.slow else self.timeout
        )
        outputs: list[tuple[str, str]] = []
        with suppress(Stopped, Exception):  # a student can break the shell, and reply anything
            items, capped = student.ask("run", source, shown)
            outputs = [(str(kind), str(text)) for kind, text in items]
            size = sum(len(text) + 100 for _, text in outputs)
            if size > self.room:
                outputs, capped, size = [], True, 0
            self.room -= size
            if capped:
                self.notes.add("capped very long output")
                outputs.append(("stdout", "\n(the rest of this output was dropped)\n"))
        student.out_of_memory |= any(k == "error" and "MemoryError" in text for k, text in outputs)
        if student.stopped:
            (self.slow if student.alive else self.lost).add(piece)
            outputs.append(("error", f"Stopped: this cell {student.stopped}."))
        if shown:
            self.outputs[piece] = outputs
        self._note_limits(student)
