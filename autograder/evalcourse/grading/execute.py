"""Run a repaired notebook with its visible tests, and only then with its hidden ones.

Output is kept from the first run alone, and only marks from the second. So no print, exception or
file can carry a hidden input into feedback.
"""

import re
from dataclasses import dataclass, field, replace

from evalcourse.course.blueprint import Blueprint
from evalcourse.grading.launch import Launcher, libraries_in
from evalcourse.grading.remote import STALLED, TOO_SLOW, Stopped, StudentProcess
from evalcourse.grading.testing import Namespace, Trial, run_test
from nlpeval.notebook.errors import Cause, Error
from nlpeval.notebook.losses import Loss
from nlpeval.notebook.pieces import Piece, Slot
from nlpeval.notebook.statements import statements_in

TIMEOUTS_IN_ALL = 30  # a whole submission may take this many times the limit for one cell
MOST_OUTPUT = 2_000_000


class OutOfTime(Exception):
    """The submission as a whole has had its share."""


def _unchecked(test: Slot) -> str:
    """The test, less a visible part that is only a check which has just been passed."""
    only_a_check = re.fullmatch(r"check\([^()]*\)", test.visible.strip())
    return test.text.replace(only_a_check[0], "", 1) if only_a_check else test.text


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
    own_files: dict[str, str] = field(default_factory=dict)  # the student's: name -> path
    newer_python: bool = False  # whether the student may have had one
    losses: list[tuple[Piece, Loss]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pieces = [piece for piece in self.pieces if piece.kind == "code" and piece.runs]
        self.libraries = libraries_in("\n".join(piece.text for piece in self.pieces))
        self.lost: set[Piece] = set()  # these would only kill the process or waste time again
        self.room = MOST_OUTPUT
        self.student: StudentProcess | None = None

    def run(self) -> None:
        try:
            self._run_in_a_new_process(shown=True)
            if not self._passes_as_it_stands():
                self._run_in_a_new_process(shown=False)
        finally:
            self._close()

    def _close(self) -> None:
        if self.student:
            self.student.close()

    def _run_in_a_new_process(self, shown: bool) -> None:
        self._close()
        self.time_left = self.timeout * TIMEOUTS_IN_ALL / 2
        try:
            self._run_from_the_top(shown)
        except OutOfTime:
            self.unfinished = not shown

    def _passes_as_it_stands(self) -> bool:
        """Most answers pass their hidden tests in the finished notebook, which spares a second run.

        It can only confirm a passed check: at the first failure, everything is run from the top.
        """
        student, trials = self.student, {}
        if not (student and student.alive and self.blueprint.tests_stand_alone):
            return False
        namespace = Namespace(self.blueprint)
        namespace.student = student
        for piece in self.pieces:
            if (test := self._test_of(piece)) and piece not in self.lost:
                if piece not in self.visible or self.visible[piece].score != test.points:
                    return False
                student.allow(self.timeout)
                trial = run_test(_unchecked(test), test.points or 0, namespace, self.timeout)
                if trial.error or trial.score != test.points:
                    return False
                trials[piece] = replace(trial, printed=self.visible[piece].printed)
        self.hidden = trials
        return True

    def worth(self, tests: list[Piece]) -> tuple[float, ...]:
        """What these tests earned, the visible part first."""
        runs = (self.visible, self.hidden)
        return tuple(sum(run[test].score for test in tests if test in run) for run in runs)

    def _test_of(self, piece: Piece) -> Slot | None:
        slot = None if piece.slot is None else self.blueprint.slots[piece.slot]
        return slot if slot and slot.is_test else None

    def _up_to_the_last_test(self) -> list[Piece]:
        places = [n for n, p in enumerate(self.pieces) if self._test_of(p) and p not in self.lost]
        return self.pieces[: max(places, default=-1) + 1]

    def _run_from_the_top(self, shown: bool) -> None:
        namespace = Namespace(self.blueprint)
        done: list[tuple[Piece, str]] = []
        for piece in self.pieces if shown else self._up_to_the_last_test():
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

    def _alive(self, done: list[tuple[Piece, str]]) -> StudentProcess:
        """The student's process; after a crash, a new one that has rerun the sound cells."""
        while not (self.student and self.student.alive):
            files = self.own_files | self.blueprint.files
            self.student = StudentProcess(self.launcher.start(files, self.libraries))
            for piece, source in done:
                if self.student.alive and piece not in self.lost:
                    self._run_cell(self.student, piece, source, shown=False)
        return self.student

    def _allow(self, student: StudentProcess) -> None:
        if self.time_left < 0:
            raise OutOfTime
        student.allow(self.timeout)

    def _note_limits(self, student: StudentProcess) -> None:
        self.time_left -= student.used
        if student.stopped:
            self.notes.add(f"stopped code that {student.stopped}")
            self.timed_out |= student.stopped in (TOO_SLOW, STALLED)
        if student.out_of_memory:
            self.notes.add("capped code that used too much memory")

    def _run_test(self, piece: Piece, test: Slot, namespace: Namespace, shown: bool) -> None:
        student = namespace.student
        self._allow(student)
        trial = run_test(
            test.visible if shown else test.text, test.points or 0, namespace, self.timeout
        )
        (self.visible if shown else self.hidden)[piece] = trial
        if student.stopped or trial.verdict:
            self.lost.add(piece)
        self._note_limits(student)

    def _run_cell(self, student: StudentProcess, piece: Piece, source: str, shown: bool) -> None:
        self._allow(student)
        outputs: list[tuple[str, str]] = []
        try:
            try:
                reply = student.ask("run", source, shown, list(piece.saved), self.newer_python)
            except Stopped:
                reply = student.last_words
            items, capped, lost = reply
            losses = [Loss.from_data(each) for each in lost]
            outputs = self._within_room([(str(kind), str(text)) for kind, text in items], capped)
        except Exception:  # the process has died, or a student broke the shell and replied anything
            losses = [Loss(Error("BrokenShell"), statements_in(source))]
        self.losses += [(piece, loss) for loss in losses]
        student.out_of_memory |= any(loss.error.cause is Cause.MEMORY for loss in losses)
        if student.stopped:
            outputs.append(("error", f"Stopped: this cell {student.stopped}."))
        if not student.alive:
            self.lost.add(piece)
        if shown:
            self.outputs[piece] = outputs
        self._note_limits(student)

    def _within_room(self, outputs: list[tuple[str, str]], capped: bool) -> list[tuple[str, str]]:
        size = sum(len(text) + 100 for _, text in outputs)
        if size > self.room:
            outputs, capped, size = [], True, 0
        self.room -= size
        if capped:
            self.notes.add("capped very long output")
            outputs.append(("stdout", "\n(the rest of this output was dropped)\n"))
        return outputs
