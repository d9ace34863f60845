"""The check before handing in: repair a saved assignment as the grader does, and run it."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nlpeval.checks.hand_in.own_files import about_own_files
from nlpeval.checks.hand_in.summary import try_test
from nlpeval.checks.judging.verdicts import SIGNS, State
from nlpeval.checks.judging.wording import wrapped
from nlpeval.checks.keys.unit_files import NoKey, UnitKey, caution, find_key, keys_at_hand, use_key
from nlpeval.notebook.cells import squeezed
from nlpeval.notebook.corrections import with_better_tries, with_second_tries
from nlpeval.notebook.kernel import DIED, TOO_SLOW, NoKernel, Ran, in_a_kernel
from nlpeval.notebook.losses import IN_NOTEBOOK, Losses, no_shell_output, unwrapped
from nlpeval.notebook.pieces import Piece, Slot
from nlpeval.notebook.reading import Unreadable, read
from nlpeval.notebook.repair import repair
from nlpeval.notebook.saved_run import SavedRun as SavedRun

CELL_SECONDS = 10
_SETUP = """\
import sys
sys.path.insert(0, {home!r})
from nlpeval import checks as _checks
from nlpeval.checks.hand_in import saved as _saved
del sys.path[0]
_saved.as_in_grading(get_ipython(), _checks, _saved.UnitKey(**{key!r}))
"""

Run = Callable[[list[str], Path, int], list[Ran]]


class CannotCheck(Exception):
    """The message says why."""


def as_in_grading(shell: Any, checks: Any, key: UnitKey) -> None:
    """The real checks are ours to run, `!pip install` does nothing, and `exit()` ends one cell."""
    use_key(key)
    vars(checks).update(dict.fromkeys(["check", "progress"], lambda *args, **kwargs: None))
    shell.system, shell.getoutput = lambda command: None, no_shell_output
    losses = Losses()
    losses.watch(shell)
    shell.user_ns.update({"exit": sys.exit, "quit": sys.exit, IN_NOTEBOOK: losses})


def print_test(grade_id: str, notebook: dict[str, Any]) -> None:
    (key,) = keys_at_hand()
    print(try_test(key, grade_id, notebook))


def _run(
    pieces: list[Piece], slots: list[Slot], key: UnitKey, beside: Path, run: Run, newer: bool
) -> dict[Piece, Ran]:
    """Only the assignment's own files are there, as they will be in the grader."""
    sources: list[tuple[Piece | None, str]] = [
        (None, _SETUP.format(home=str(Path(__file__).parents[3]), key=vars(key)))
    ]
    for piece in pieces:
        if piece.slot is not None and (test := slots[piece.slot]).is_test:
            call = f"_saved.print_test({test.grade_id!r}, globals())"
            sources += [(piece, call), (None, test.shared)]
        elif piece.kind == "code" and piece.runs:
            begin = f"{IN_NOTEBOOK}.next_cell(_saved.{piece.saved!r}, {newer})"
            sources += [(None, begin), (piece, unwrapped(piece.text))]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in key.files:
            if (beside / name).is_file():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(beside / name, Path(folder, name))
        ran = run([source for _, source in sources], Path(folder), CELL_SECONDS)
    if ran[0].error:
        raise CannotCheck(f"The checks could not start: {ran[0].error}: {ran[0].detail}")
    return {piece: each for (piece, _), each in zip(sources, ran, strict=True) if piece}


def _passed(ran: Ran) -> bool:
    return not ran.error and ran.printed.startswith(SIGNS[State.RIGHT])


def _trouble(ran: Ran) -> str:
    if ran.error == TOO_SLOW:
        return f"ran for over {CELL_SECONDS} seconds"
    return (
        "stopped Python itself" if ran.error == DIED else f"raised {ran.error}: {ran.detail[:200]}"
    )


def _said_of_test(test: Slot, ran: Ran) -> str:
    if ran.error:
        return f"{SIGNS[State.CRASHED]} {test.grade_id}: the check {_trouble(ran)}"
    if test.is_blank:
        return f"- {test.grade_id}: has only hidden tests"
    return ran.printed.strip()


def _print_written(piece: Piece, slot: Slot) -> None:
    if squeezed(piece.text) == squeezed(slot.visible):
        print("The written answer is still blank.")
    elif piece.doubt:
        print(
            "The written answer's box is still blank, but you wrote something elsewhere. If that "
            f"is your answer, move it into the box: `{piece.text[:50].splitlines()[0]}`"
        )


def check_saved(path: Path, run: Run = in_a_kernel) -> bool:
    """Print what each visible check gives, and return whether they all pass."""
    try:
        submission = read(path)
        cells = submission.cells
        texts = [cell["source"] for cell in cells]
        key = find_key(path.parent, texts, path.name)
        slots = [Slot(visible=slot["cell"]["source"], **slot) for slot in key.slots]
        pieces, repairs = repair(cells, slots)
        pieces = with_second_tries(pieces, slots)
        ran = _run(pieces, slots, key, path.parent, run, submission.newer_python)
    except OSError as error:
        raise CannotCheck(f"{path}: {error.strerror}") from None
    except Unreadable as why:
        raise CannotCheck(f"{path}: {why}. Save it again.") from None
    except (NoKey, NoKernel) as why:
        raise CannotCheck(str(why)) from None

    def worth(tests: list[Piece]) -> tuple[float]:
        return (sum(slots[test.slot or 0].points or 0 for test in tests if _passed(ran[test])),)

    pieces, _ = with_better_tries(pieces, slots, worth)
    placed = {
        piece: slots[piece.slot] for piece in pieces if piece.slot is not None and piece.bears_id
    }
    tests = [piece for piece, slot in placed.items() if slot.is_test]
    for piece in pieces:
        if piece in ran and ran[piece].error and piece not in tests:
            start = piece.text.strip().splitlines()[0][:60]
            print(f"! The cell that starts `{start}` {_trouble(ran[piece])}")
    for test in sorted(tests, key=lambda test: test.slot or 0):
        print(_said_of_test(placed[test], ran[test]))
    shown = [test for test in tests if not placed[test].is_blank]
    total = sum(placed[test].points or 0 for test in shown)
    print(f"\nThe visible checks give {worth(shown)[0]:g} of {total:g} points.")
    print("To earn its points, each part must pass this check and a hidden test like it.")
    code = [piece.text for piece in pieces if piece.kind == "code"]
    if said := about_own_files(code, path.parent, key.files):
        print(wrapped(f"{said} This check ran the notebook alone.", indent=""))
    if repairs:
        print(wrapped(f"As the grader will, this {'; '.join(repairs)}.", indent=""))
    for piece, slot in placed.items():
        if slot.is_answer and not slot.is_code:
            _print_written(piece, slot)
    if said := caution(key, texts):
        print(said)
    return all(_passed(ran[test]) for test in shown)
