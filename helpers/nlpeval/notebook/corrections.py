"""An answer that is corrected below its checks gets a second try there. The better try counts."""

from collections.abc import Callable

from nlpeval.notebook.pieces import Piece, Slot, names_behind

CORRECTED = "graded an answer as it was corrected below its checks"


def _tests(exercise: str, pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    places = {n for n, slot in enumerate(slots) if slot.is_test and slot.exercise == exercise}
    return [piece for piece in pieces if piece.slot in places]


def _last_correction(number: int, pieces: list[Piece], slots: list[Slot]) -> Piece | None:
    slot, tests = slots[number], _tests(slots[number].grade_id, pieces, slots)
    below = pieces[pieces.index(tests[0]) :] if tests else []
    code = [piece for piece in below if piece.kind == "code" and piece.runs]
    theirs = [piece for piece in code if piece.slot in (None, number)]
    used = names_behind(set(slot.functions or slot.names), pieces) if theirs else set()

    def corrects(piece: Piece) -> bool:
        if piece.slot is not None and piece.slot != number:
            return bool(piece.functions & set(slot.functions) - set(slots[piece.slot].names))
        reused = set() if "lambda" in piece.text else set(slot.functions) - piece.functions
        return bool(piece.binds & used - reused)

    return next(filter(corrects, reversed(code)), None)


def with_second_tries(pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    """A second try is a copy of a test that bears no id."""
    pieces = list(pieces)
    for number, slot in enumerate(slots):
        if slot.is_answer and slot.is_code and (last := _last_correction(number, pieces, slots)):
            place = pieces.index(last) + 1
            tests = _tests(slot.grade_id, pieces, slots)
            pieces[place:place] = [Piece("code", test.text, test.slot) for test in tests]
    return pieces


def with_better_tries(
    pieces: list[Piece], slots: list[Slot], worth: Callable[[list[Piece]], tuple[float, ...]]
) -> tuple[list[Piece], bool]:
    """The pieces with one try of each exercise, and whether any second try was the better."""
    dropped, corrected = set(), False
    for exercise in {slot.exercise for slot in slots if slot.is_test}:
        tests = _tests(exercise, pieces, slots)
        first, second = [t for t in tests if t.bears_id], [t for t in tests if not t.bears_id]
        if second and worth(second) > worth(first):
            first, second, corrected = second, first, True
            for test in first:
                test.bears_id = True
        dropped.update(second)
    return [piece for piece in pieces if piece not in dropped], corrected
