"""An answer that is corrected below its checks is tried again there. The best try counts."""

from collections.abc import Callable

from nlpeval.notebook.pieces import Piece, Slot, names_behind

MOST_TRIES = 3
CORRECTED = "graded an answer as it was corrected below its checks"


def _tests(exercise: str, pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    places = {n for n, slot in enumerate(slots) if slot.is_test and slot.exercise == exercise}
    return [piece for piece in pieces if piece.slot in places]


def _corrections(number: int, pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    """The cells below an exercise's first test that bind its name, or a name that it uses."""
    slot, tests = slots[number], _tests(slots[number].grade_id, pieces, slots)
    below = pieces[pieces.index(tests[0]) :] if tests else []
    code = [piece for piece in below if piece.kind == "code" and piece.runs]
    theirs = [piece for piece in code if piece.slot in (None, number)]
    used = names_behind(set(slot.functions or slot.names), pieces) if theirs else set()

    def corrects(piece: Piece) -> bool:
        if piece.slot is not None and piece.slot != number:
            return bool(piece.functions & set(slot.functions) - set(slots[piece.slot].names))
        return bool(piece.binds & used)

    found = list(filter(corrects, code))
    # The last one, and those that bind the answer's own name, are preferred to scratch work.
    ranked = sorted(found, key=lambda p: p is found[-1] or bool(p.binds & set(slot.names)))
    return ranked[-MOST_TRIES:]


def with_second_tries(pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    pieces = list(pieces)
    for number, slot in enumerate(slots):
        if slot.is_answer and slot.is_code:
            tests = _tests(slot.grade_id, pieces, slots)
            for attempt, correction in enumerate(_corrections(number, pieces, slots), 1):
                place = pieces.index(correction) + 1
                pieces[place:place] = [
                    Piece("code", t.text, t.slot, attempt=attempt) for t in tests
                ]
    return pieces


def with_better_tries(
    pieces: list[Piece], slots: list[Slot], worth: Callable[[list[Piece]], tuple[float, ...]]
) -> tuple[list[Piece], bool]:
    """The pieces with only the best try of each exercise, and whether any was a correction."""
    dropped: set[Piece] = set()
    for exercise in {slot.exercise for slot in slots if slot.is_test}:
        tests = _tests(exercise, pieces, slots)
        attempts = sorted({test.attempt for test in tests})
        best = max(([t for t in tests if t.attempt == each] for each in attempts), key=worth)
        for test in best:
            test.bears_id = True
        dropped |= set(tests) - set(best)
    kept = [piece for piece in pieces if piece not in dropped]
    return kept, any(piece.attempt for piece in kept)
