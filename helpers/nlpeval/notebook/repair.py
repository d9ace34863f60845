"""Line a submission up with its master.

The student's cells keep their order and all of them run. The master's tests and locked cells come
back as written, each where it can see the answer that it is about.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from nlpeval.notebook.cells import Cell, checksum, grade_id, grading_data, squeezed
from nlpeval.notebook.pictures import attached
from nlpeval.notebook.pieces import Piece, Slot
from nlpeval.notebook.prose import loose_prose

_FENCE = re.compile(r"(?m)^```.*$")
ELSEWHERE = "its box is empty, but the student wrote something elsewhere, which is copied into it"


@dataclass
class Repair:
    slots: list[Slot]
    pieces: list[Piece] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)

    def identify(self, cells: list[Cell]) -> None:
        by_grade_id = {slot.grade_id: n for n, slot in enumerate(self.slots) if slot.grade_id}
        by_cell_id = {slot.cell.get("id"): n for n, slot in enumerate(self.slots)}
        texts = [squeezed(slot.visible) for slot in self.slots]
        repeats = Counter(texts)
        by_text = {text: n for n, text in enumerate(texts) if text and repeats[text] == 1}
        for cell in cells:
            number = by_grade_id.get(grade_id(cell))
            if number is None:
                number = by_cell_id.get(cell["id"], by_text.get(squeezed(cell["source"])))
                if number is not None and self.slots[number].grade_id:
                    self.notes.add("matched cells that had lost their metadata")
                elif (
                    number is not None and cell["cell_type"] != self.slots[number].cell["cell_type"]
                ):
                    number = None
            piece = Piece(cell["cell_type"], cell["source"], number)
            piece.pictures = attached({} if number is None else self.slots[number].cell)
            piece.pictures |= cell.get("pictures", {})
            piece.saved = cell.get("saved", piece.saved)
            if self.is_fixed(piece) and not self.untouched(piece, number or 0):
                piece.as_released = checksum(cell) == grading_data(cell).get("checksum")
            self.pieces.append(piece)

    def split_at_test(self, number: int) -> None:
        """Where a test's text stands among other code, keep the student's order around it."""
        own = self.pieces_of(number)
        text = re.escape(self.slots[number].visible.strip()).replace("\\\n", "\r?\n")
        lines = re.compile(rf"(?m)^{text}[ \t\r]*$")
        for piece in own or self.pieces:
            splittable = piece.kind == "code" and not piece.text.lstrip().startswith("%%")
            if not splittable or piece.as_released or self.untouched(piece, number):
                continue
            if found := lines.search(piece.text):
                above = replace(
                    piece, text=piece.text[: found.start()], slot=None if own else piece.slot
                )
                test = replace(piece, text=found[0], slot=number)
                below = replace(piece, text=piece.text[found.end() :], slot=None)
                place = self.pieces.index(piece)
                self.pieces[place : place + 1] = [p for p in (above, test, below) if p.text.strip()]
                self.notes.add("kept code that was typed or merged into an edited test cell")
                return

    def pieces_of(self, number: int) -> list[Piece]:
        return [piece for piece in self.pieces if piece.slot == number]

    def untouched(self, piece: Piece, number: int) -> bool:
        return squeezed(piece.text) == squeezed(self.slots[number].visible)

    def defines(self, piece: Piece, number: int) -> bool:
        slot = self.slots[number]
        if slot.functions:
            lambdas = piece.variables if "lambda" in piece.text else set()
            found = not (piece.functions | lambdas).isdisjoint(slot.functions)
        else:
            found = not piece.variables.isdisjoint(slot.names)
        return found and not self.untouched(piece, number)

    def is_fixed(self, piece: Piece) -> bool:
        return piece.slot is not None and self.slots[piece.slot].is_fixed

    def next_later_slot(self, number: int, start: int) -> int:
        """The first place from `start` that holds something from later in the master."""
        later = (n for n in range(start, len(self.pieces)) if (self.pieces[n].slot or 0) > number)
        return next(later, len(self.pieces))

    def original(self, number: int) -> Piece:
        slot = self.slots[number]
        return Piece(slot.cell["cell_type"], slot.text, number, True, pictures=attached(slot.cell))

    def restore_text(self, number: int) -> None:
        """Leave at most one copy of a test or locked cell, and above it what the student added."""
        slot = self.slots[number]
        copies = sorted(self.pieces_of(number), key=lambda piece: not self.untouched(piece, number))
        for piece in copies:
            edited = not self.untouched(piece, number)
            stand_ins = []
            # An earlier release's locked cell may define what the student's answers use.
            if edited and not (piece.as_released and (slot.is_test or not slot.is_code)):
                kind = "code" if slot.is_code and piece.binds else piece.kind
                stand_ins.append(replace(piece, kind=kind, slot=None))
            if piece is copies[0]:
                intact = piece.as_released or not edited
                saved = piece.saved._replace(finished=piece.saved.finished and intact)
                stand_ins.append(replace(self.original(number), saved=saved))
            place = self.pieces.index(piece)
            self.pieces[place : place + 1] = stand_ins
            retyped = piece.kind != slot.cell["cell_type"]
            if (edited and not piece.as_released) or retyped or piece is not copies[0]:
                self.notes.add("restored an edited or copied test or locked cell")

    def find_code_answer(self, number: int) -> Piece:
        """Mark the cell that answers this slot, and return the cell that tests must follow."""
        own = self.pieces_of(number)
        if len(own) > 1:
            self.notes.add("ran a copied or split answer cell as it stands")
        definers = [p for p in self.pieces if self.defines(p, number) and not self.is_fixed(p)]
        # Beside a working answer, an attempt turned into text was switched off on purpose.
        if not any(piece.kind == "code" for piece in definers):
            for piece in own or [p for p in definers if p.slot is None]:
                if piece.kind != "code":
                    piece.kind, piece.text = "code", _FENCE.sub("", piece.text)
                    self.notes.add("ran an answer whose cell type was changed")
        definers = [piece for piece in definers if piece.kind == "code"]
        if not self.slots[number].functions and not all(self.untouched(p, number) for p in own):
            definers = own  # other cells often reuse a variable's name
        candidates = (
            [p for p in definers if p in own]
            or definers
            or own
            or self.cells_in_gap(number, "code")
        )
        if not candidates:
            return self.add_blank(number)
        tests = [
            n
            for n, slot in enumerate(self.slots)
            if slot.is_test and slot.exercise == self.slots[number].grade_id
        ]
        places = [n for n, piece in enumerate(self.pieces) if piece.slot in tests]
        above = [p for p in candidates if places and self.pieces.index(p) < places[-1]]
        answer = above[-1] if above else candidates[0 if not self.slots[number].functions else -1]
        if answer not in own:
            self.notes.add("found an answer in a cell without its metadata")
        if answer.bears_id or (
            answer.slot not in (None, number) and self.defines(answer, answer.slot or 0)
        ):
            note = Piece("code", "# Answered in the cell above.", number, True, runs=False)
            self.pieces.insert(self.pieces.index(answer) + 1, note)
            return note
        answer.slot, answer.bears_id = number, True
        return answer

    def usual_place(self, number: int) -> int:
        """Just below whatever precedes this slot most closely in the master."""
        earlier = [
            (p.slot, n) for n, p in enumerate(self.pieces) if p.slot is not None and p.slot < number
        ]
        return max(earlier, default=(0, -1))[1] + 1

    def cells_in_gap(self, number: int, *kinds: str) -> list[Piece]:
        """The student's own cells in the gap where this slot belongs."""
        found = []
        for piece in self.pieces[self.usual_place(number) :]:
            if piece.slot not in (None, number):
                break
            if piece.slot is None and piece.kind in kinds and piece.text.strip():
                found.append(piece)
        return found

    def add_blank(self, number: int) -> Piece:
        slot = self.slots[number]
        blank = Piece(slot.cell["cell_type"], slot.visible, number, True, runs=False)
        self.pieces.insert(self.usual_place(number), blank)
        self.notes.add("an answer cell was missing")
        return blank

    def find_written_answer(self, number: int) -> Piece:
        own = self.pieces_of(number)
        parts = [piece for piece in own if piece.text.strip() and not self.untouched(piece, number)]
        if not parts:
            parts = self.cells_in_gap(number, "markdown", "raw")
            if parts:
                self.notes.add("found an answer in a cell without its metadata")
        elif len(own) > 1 or parts[0].kind != "markdown":
            self.notes.add("mended a split or retyped written answer")
        if not parts and not own:
            return self.add_blank(number)
        text = "\n\n".join(dict.fromkeys(piece.illustrated for piece in parts))
        answer = Piece("markdown", text or self.slots[number].visible, number, True)
        self.pieces.insert(self.pieces.index((parts or own)[0]), answer)
        merged = {*own, *parts}
        self.pieces = [piece for piece in self.pieces if piece not in merged]
        return answer

    def fill_empty_box(self, answer: Piece) -> None:
        if self.untouched(answer, answer.slot or 0) and (
            text := loose_prose(self.pieces, self.slots)
        ):
            answer.text, answer.doubt = text, ELSEWHERE

    def place(self, number: int, placed: dict[int, Piece]) -> Piece:
        """Put a test or locked cell below all that it needs, moving it only if it must move."""
        slot = self.slots[number]
        (piece,) = self.pieces_of(number) or [self.original(number)]
        words = set(re.findall(r"\w+", slot.text)) if slot.is_code else set()
        needs = [
            n
            for n in placed
            if n < number
            and (
                not words.isdisjoint(self.slots[n].names)
                or (slot.is_test and self.slots[n].grade_id == slot.exercise)
            )
        ]
        now = self.pieces.index(piece) if piece in self.pieces else None
        if now is not None:
            del self.pieces[now]
        first = max((self.pieces.index(placed[n]) + 1 for n in needs), default=0)
        last = self.next_later_slot(number, first)
        if slot.is_test:
            functions = {name for n in needs for name in self.slots[n].functions}
            reused = (
                n for n in range(first, len(self.pieces)) if self.pieces[n].variables & functions
            )
            safe_until = next(reused, len(self.pieces))
            stays = now is not None and first <= now <= max(last, safe_until)
            target = min(last, safe_until)
        else:
            stays = now is not None and first <= now <= last
            target = last
            while target > first and self.pieces[target - 1].slot is None:
                target -= 1
        if not stays:
            self.notes.add(
                f"restored a {'deleted' if now is None else 'moved'} test or locked cell"
            )
        self.pieces.insert(now if stays and now is not None else target, piece)
        return piece


def repair(cells: list[Cell], slots: list[Slot]) -> tuple[list[Piece], list[str]]:
    """The cells to run, in order, and a line for each kind of repair made."""
    work = Repair(slots)
    work.identify(cells)
    fixed = [number for number, slot in enumerate(slots) if slot.is_fixed]
    for number in fixed:
        if slots[number].is_test and not slots[number].is_blank:
            work.split_at_test(number)
        work.restore_text(number)
    placed = {
        number: work.find_code_answer(number) if slot.is_code else work.find_written_answer(number)
        for number, slot in enumerate(slots)
        if slot.is_answer
    }
    for answer in placed.values():
        if answer.kind != "code":
            work.fill_empty_box(answer)
    for number in fixed:
        placed[number] = work.place(number, placed)
    return work.pieces, sorted(work.notes)
