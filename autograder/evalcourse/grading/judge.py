"""From what a student handed in to its marks."""

from hashlib import sha256
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.grading.annotate import autograded_notebook
from evalcourse.grading.doubts import doubts_about
from evalcourse.grading.execute import Execution
from evalcourse.grading.launch import Launcher
from evalcourse.grading.leaks import copied_from_master
from evalcourse.grading.result import HIDDEN_ONLY, Check, Result
from evalcourse.grading.submission import read_folder
from evalcourse.grading.testing import Trial
from nlpeval.notebook.cells import squeezed
from nlpeval.notebook.corrections import CORRECTED, with_better_tries, with_second_tries
from nlpeval.notebook.pieces import Piece, Slot
from nlpeval.notebook.reading import Submission
from nlpeval.notebook.repair import repair

OTHER_VERSION = "several different versions were handed in, and they differ here"
OTHER_FILE = "another file that was handed in may hold the answer"


def _add_test(result: Result, slot: Slot, visible: Trial | None, hidden: Trial | None) -> None:
    score = result.scores[slot.grade_id] = hidden.score if hidden else 0.0
    if (last := hidden or visible) and last.error:
        result.errors[slot.grade_id] = last.error
    if visible and visible.verdict:
        result.checks[slot.grade_id] = Check.of(visible.verdict)
    elif visible and visible.error and not score:
        result.checks[slot.grade_id] = Check(visible.error)
    elif hidden and (example := hidden.error if hidden.stopped else hidden.example):
        result.checks[slot.grade_id] = Check(example, behaviour=HIDDEN_ONLY)


def _answer_digest(slot: Slot, pieces: list[Piece], slots: list[Slot]) -> str:
    """Of a written answer; or of a code answer and the student's own cells, which it may use."""
    own = {n for n, each in enumerate(slots) if each.is_answer and each.grade_id == slot.exercise}
    written = slot.is_answer and not slot.is_code
    texts = [p.illustrated for p in pieces if p.slot in own or (p.slot is None and not written)]
    return sha256(ascii(texts).encode()).hexdigest()[:16]


def grade(
    submission: Submission,
    blueprint: Blueprint,
    launcher: Launcher,
    timeout: float,
    own_files: dict[str, str] | None = None,
) -> Result:
    slots = blueprint.slots
    pieces, repairs = repair(submission.cells, slots)
    pieces = with_second_tries(pieces, slots)
    execution = Execution(blueprint, launcher, timeout, pieces)
    execution.own_files, execution.newer_python = own_files or {}, submission.newer_python
    execution.run()
    pieces, corrected = with_better_tries(pieces, slots, execution.worth)
    if corrected:
        repairs.append(CORRECTED)
    result = Result(
        repairs=[*submission.repairs, *repairs, *sorted(execution.notes)],
        problems=submission.problems + copied_from_master(submission.cells, blueprint),
        timed_out=execution.timed_out or execution.unfinished,
        notebook=autograded_notebook(pieces, blueprint, execution),
    )
    if execution.unfinished:
        result.failure = "the notebook as a whole ran out of time; try a longer --timeout"
    lost = []
    for piece, slot in [(p, slots[p.slot]) for p in pieces if p.slot is not None and p.bears_id]:
        blank = slot.is_answer and squeezed(piece.text) == squeezed(slot.visible)
        if blank:
            result.blank.append(slot.grade_id)
        if slot.points is None:
            continue
        result.answers[slot.grade_id] = _answer_digest(slot, pieces, slots)
        if piece.doubt:
            result.holds[slot.grade_id] = piece.doubt
        if not slot.is_test:
            result.scores[slot.grade_id] = 0.0 if blank else None
            continue
        _add_test(result, slot, execution.visible.get(piece), execution.hidden.get(piece))
        if result.scores[slot.grade_id] != slot.points:
            lost.append(piece)
    for name, why in doubts_about(lost, execution).items():
        result.holds[name] = why
        if check := result.checks.get(name):  # the line that it would blame may be right
            result.checks[name] = Check(check.message, attempted=check.attempted)
    return result


def _total(result: Result) -> tuple[float, int]:
    scores = result.scores.values()
    return sum(filter(None, scores)), sum(score is None for score in scores)


def _disputes(other: Result, best: Result, name: str, points: float) -> bool:
    theirs, ours = other.scores[name], best.scores[name]
    if theirs is None:
        return other.answers[name] != best.answers[name]
    if len(other.blank) <= len(best.blank) and theirs != ours:
        return True  # it is no early draft, so it may be the one that was meant
    return ours is not None and ours < (points if name in other.holds else theirs)


def grade_folder(folder: Path, blueprint: Blueprint, launcher: Launcher, timeout: float) -> Result:
    """The best of the notebooks, with a hold on each mark that anything else there may change."""
    handed_in = read_folder(folder, blueprint)
    results = {
        name: grade(submission, blueprint, launcher, timeout, handed_in.own_files)
        for name, submission in handed_in.notebooks.items()
    }
    if failed := next((each for each in results.values() if each.failure), None):
        return failed
    chosen = max(results, key=lambda name: _total(results[name]))
    best = results.pop(chosen)
    if results:
        best.repairs.append("graded the best of several different versions")
    for name, points in blueprint.points.items():
        score = best.scores[name]
        unanswered = name in best.blank or not best.checks.get(name, Check("")).attempted
        if any(_disputes(other, best, name, points) for other in results.values()):
            best.holds.setdefault(name, OTHER_VERSION)
        elif (
            score is not None
            and score < points
            and (handed_in.unread or (handed_in.documents and unanswered))
        ):
            best.holds.setdefault(name, OTHER_FILE)
    return best
