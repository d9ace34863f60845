"""Grades one submission at a time for the pool. Students' code runs in other processes still."""

import os
import pickle
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

from evalcourse.cells import squeezed
from evalcourse.grading.annotate import autograded_notebook
from evalcourse.grading.blueprint import Blueprint
from evalcourse.grading.execute import Execution
from evalcourse.grading.launch import ForkingLauncher, Launcher
from evalcourse.grading.repair import repair
from evalcourse.grading.result import Check, Result
from evalcourse.grading.submission import Submission, Unreadable, find_submission
from nlpeval.checks.key_files import key_of_unit, use_key

WORKER_MEMORY = 2 * 2**30
LACKS_MODULE = "imports a module that the grader lacks; if you install it, grade with --force"


def grade(
    submission: Submission, blueprint: Blueprint, launcher: Launcher, timeout: float
) -> Result:
    pieces, repairs = repair(submission.cells, blueprint.slots)
    execution = Execution(blueprint, launcher, timeout, pieces)
    execution.run()
    result = Result(
        repairs=[*submission.repairs, *repairs, *sorted(execution.notes)],
        problems=submission.problems,
        timed_out=execution.timed_out or execution.unfinished,
        notebook=autograded_notebook(pieces, blueprint, execution),
    )
    if execution.unfinished:
        result.failure = "the notebook as a whole ran out of time; try a longer --timeout"
    for piece in pieces:
        if piece.slot is None or not piece.bears_id:
            continue
        slot = blueprint.slots[piece.slot]
        blank = slot.is_answer and squeezed(piece.text) == squeezed(slot.visible)
        if blank:
            result.blank.append(slot.grade_id)
        if slot.points is not None:
            own = [p for p in pieces if p.slot is not None and blueprint.slots[p.slot].is_answer]
            text = [p.text for p in own if blueprint.slots[p.slot or 0].grade_id == slot.exercise]
            result.answers[slot.grade_id] = sha256(ascii(text).encode()).hexdigest()[:16]
        if slot.is_test:
            score = execution.hidden[piece].score if piece in execution.hidden else 0.0
            result.scores[slot.grade_id] = score
            trial = execution.visible.get(piece)
            if (last := execution.hidden.get(piece, trial)) and last.error:
                result.errors[slot.grade_id] = last.error
            if trial and (verdict := trial.verdict):
                attempted = verdict.state != "not attempted"
                check = Check(
                    verdict.evidence, verdict.mistake, verdict.advice, verdict.section, attempted
                )
                result.checks[slot.grade_id] = check
            elif trial and trial.error and not score:
                result.checks[slot.grade_id] = Check(trial.error)
        elif slot.points is not None:
            result.scores[slot.grade_id] = 0.0 if blank else None
    errors = [text for each in execution.outputs.values() for kind, text in each if kind == "error"]
    errors += [check.message for check in result.checks.values()]
    if result.errors and any("ModuleNotFoundError" in text for text in errors):
        result.problems.append(LACKS_MODULE)
    return result


def serve() -> None:
    """Both ends of these pipes are the instructor's own processes, so pickle is safe here."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(value: Any) -> None:
        pickle.dump(value, replies)
        replies.flush()

    scratch, hidden, confined = pickle.load(requests)
    launcher = ForkingLauncher(scratch, hidden) if confined else Launcher(scratch)
    if confined:
        from evalcourse.sandbox.confine import limit_memory

        limit_memory(WORKER_MEMORY)
    reply(launcher.gaps())
    while True:
        request = pickle.load(requests)
        if isinstance(request, Blueprint):
            blueprint = request
            os.chdir(blueprint.folder)  # tests may open or import the unit's other files
            sys.path.insert(0, blueprint.folder)
            use_key(key_of_unit(Path(blueprint.folder), blueprint.unit))
            continue
        work, timeout = request
        try:
            submission = find_submission(work, blueprint) if isinstance(work, Path) else work
        except (Unreadable, OSError) as why:
            reply(Result(failure=getattr(why, "strerror", None) or str(why)))
        else:
            reply(grade(submission, blueprint, launcher, timeout))


if __name__ == "__main__":
    sys.dont_write_bytecode = True  # nbgrader would release a __pycache__ left in source/
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    try:
        serve()
    except (EOFError, BrokenPipeError):
        os._exit(0)
