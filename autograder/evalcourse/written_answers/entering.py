"""`evalcourse marks`: marks and comments from the markers' sheets into the history."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.marks.adjusting import give_mark
from evalcourse.marks.history import Commented, Credited, Marked, Source
from evalcourse.marks.holds import what_changed
from evalcourse.marks.saving import keep_histories
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing
from evalcourse.written_answers.answers import Answer, answers_of, cell_key, grading_seen
from evalcourse.written_answers.filled_sheets import Filled, read_sheets
from evalcourse.written_answers.typed_marks import NotAMark, mark_in


class _Refused(Exception):
    """The message says why a row is not saved."""


@dataclass
class Entered:
    marks: int = 0
    comments: int = 0
    unchanged: int = 0
    withdrawn: int = 0  # comments that were about other work
    refused: list[tuple[str, str, str, str]] = field(default_factory=list)  # file, id, student, why
    notes: list[str] = field(default_factory=list)  # on what was set aside and holds no mark


def _fingerprints(text: str) -> tuple[str, str]:
    """An answer's letters and digits, and those that survive a save in another encoding."""
    letters = "".join(filter(str.isalnum, text[:2000]))
    return letters, letters.encode("ascii", "ignore").decode()


class _MarkEntry:
    def __init__(self, course: Course, blueprint: Blueprint, overwrite: bool) -> None:
        self.course, self.blueprint, self.overwrite = course, blueprint, overwrite
        self.take_comments = {
            slot.grade_id
            for slot in blueprint.slots
            if slot.is_answer or (slot.points is not None and not slot.is_test)
        }
        self.done = Entered()
        # What each sheet last gave. It tells a marker's own correction from someone else's mark.
        self.path = course.unit_note(blueprint.unit, "marks")
        self.given: dict[str, dict[str, str | float]] = {}
        with suppress(OSError, ValueError):
            self.given = json.loads(self.path.read_bytes())

    def enter(self, filled: list[Filled], everyone: list[Standing]) -> None:
        cells = {
            cell_key(each.stored, slot.grade_id): (each, slot)
            for each in everyone
            if each.stored
            for slot in self.blueprint.graded
        }
        by_key: dict[str, list[Filled]] = defaultdict(list)
        for row in filled:
            by_key[row.id.lower().removeprefix("'").partition("-")[0]].append(row)
        answers = {key: self._answer(*cells[key]) for key in by_key.keys() & cells.keys()}
        self.fingerprints = {each for a in answers.values() for each in _fingerprints(a.text)} - {
            ""
        }
        for key, rows in by_key.items():
            if key not in cells:
                why = f"it is not an answer in {self.blueprint.unit}" if key else "its id is gone"
                self.done.refused += [(row.file, row.id[:40], "", why) for row in rows]
                continue
            standing, slot = cells[key]
            scores = {}
            for number, row in enumerate(rows):
                try:
                    scores[number] = self._checked(row, standing, slot, answers[key])
                except (_Refused, NotAMark) as why:
                    self.done.refused.append((row.file, row.id, standing.student, str(why)))
            rows, marks = [rows[n] for n in scores], set(scores.values()) - {None}
            try:
                if len(marks) > 1:
                    given = " and ".join(f"{row.mark} in {row.place}" for row in rows if row.mark)
                    raise _Refused(f"the sheets disagree: {given}")
                if rows:
                    self._save(key, rows, next(iter(marks), None), standing, slot)
            except _Refused as why:
                self.done.refused.append((rows[0].file, rows[0].id, standing.student, str(why)))

    def _answer(self, standing: Standing, slot: Slot) -> Answer:
        answers = answers_of(self.course, self.blueprint, standing.student)
        return answers.get(slot.exercise, Answer())

    def _checked(self, row: Filled, standing: Standing, slot: Slot, answer: Answer) -> float | None:
        if not (standing.entry and standing.ledger):
            raise _Refused("the work has changed since; run `evalcourse grade`, then this again")
        seen = grading_seen(row.id.lower().partition("-")[2], standing, slot, answer)
        decision = Marked(cell=slot.grade_id, source=Source.SHEET, grading=seen)
        if changed := what_changed(standing.ledger, decision, [slot.grade_id], self.blueprint):
            raise _Refused(f"{changed} since this sheet was made; mark it in a new sheet")
        if not self.fingerprints.isdisjoint(
            {*_fingerprints(row.answer)} - {*_fingerprints(answer.text)}
        ):
            raise _Refused("the row shows another student's answer; were only some columns sorted?")
        return mark_in(row.mark, slot.points or 0) if row.mark else None

    def _save(
        self, key: str, rows: list[Filled], score: float | None, standing: Standing, slot: Slot
    ) -> None:
        assert standing.entry and standing.ledger and standing.ruling
        cell, given = slot.grade_id, self.given.get(key, {})
        mark, row = standing.entry.marks[cell], next((r for r in rows if r.mark), rows[0])
        file, same_round = row.file, given.get("folder", row.folder) == row.folder
        # Credit for everyone comes on top of a marker's mark, and is no rival to it.
        own = standing.ledger.marks.get(cell)
        credited = isinstance(standing.ruling.grounds.get(cell), Credited)
        manual = (own.mark if own else None) if credited else mark.manual
        present = mark.auto if manual is None else manual
        waiting = cell in standing.holds or present is None or (credited and manual is None)
        if score is not None and not waiting and present == score:
            self.done.unchanged += 1
        elif score is not None:
            source = "the grader" if manual is None or not own else own.source
            if source in (Source.SHEET, Source.EARLIER):
                source = str(given["file"]) if given.get("mark") == present else "formgrader"
            if not (waiting or self.overwrite or (source == file and same_round)):
                source = f"{given['folder']}/{file}" if source == file else source
                raise _Refused(
                    f"conflict: this gives {score:g}, but {source} gave {present:g}, "
                    "which stays unless you pass --overwrite"
                )
            marked = Marked(cell=cell, source=Source.SHEET, by=file, mark=score, extra=mark.extra)
            self.done.withdrawn += give_mark(standing, marked)
            self.done.marks += 1
            given = given | {"mark": score, "file": file, "folder": row.folder}
        comments = dict.fromkeys(row.comment.replace("\r\n", "\n") for row in rows if row.comment)
        if comment := "\n\n".join(comments):
            theirs = (given.get("commented in") == file and same_round) or self.overwrite
            earlier = str(given.get("comment", "")) if theirs else ""
            typed = Commented(cell=cell, source=Source.SHEET, by=file, text=comment)
            self._comment(standing, slot, typed, earlier)
            given = given | {"comment": comment, "commented in": file}
        self.given[key] = given

    def _comment(self, standing: Standing, slot: Slot, typed: Commented, earlier: str) -> None:
        """It replaces the marker's own earlier comment, and follows anyone else's."""
        assert standing.entry and standing.ledger
        cell = typed.cell if typed.cell in self.take_comments else slot.exercise
        comment = typed.text
        if cell not in self.take_comments:
            self.done.refused.append(("", slot.grade_id, "", f"it takes no comment: {comment}"))
            return
        present = standing.entry.comments.get(cell, "")
        if earlier and earlier in present:
            whole = present.replace(earlier, comment, 1)
        else:
            whole = present if comment in present else f"{present}\n\n{comment}".strip()
        if whole != present:
            standing.entry.comments[cell] = whole
            standing.ledger.decide(replace(typed, cell=cell, text=whole))
            if standing.ruling:
                standing.ruling.outdated_comments.pop(cell, None)
            self.done.comments += 1


def enter_marks(
    course: Course, blueprint: Blueprint, paths: list[Path], overwrite: bool
) -> Entered:
    """Every file is read before anything goes into the history, and no file is changed."""
    sheets = read_sheets(paths)
    everyone = standings(course, blueprint)
    entering = _MarkEntry(course, blueprint, overwrite)
    entering.enter(sheets.filled, everyone)
    keep_histories(everyone)
    write_atomically(entering.path, json.dumps(entering.given))
    entering.done.refused += [(file, "", "", why) for file, why in sheets.unread]
    entering.done.notes = sheets.notes
    return entering.done
