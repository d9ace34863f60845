"""`evalcourse marks`: marks and comments from the markers' sheets into the gradebook."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.lms.sheets import number_in
from evalcourse.marks.gradebook import Entry, UnitBook
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing
from evalcourse.written_answers.answers import Answer, answers_of, cell_key, version_of
from evalcourse.written_answers.filled import Filled, read_sheets


class _Refused(Exception):
    """The message says why a row is not saved."""


@dataclass
class Entered:
    marks: int = 0
    comments: int = 0
    unchanged: int = 0
    refused: list[tuple[str, str, str, str]] = field(default_factory=list)  # file, id, student, why
    notes: list[str] = field(default_factory=list)  # on what was set aside and holds no mark


def _score(typed: str, points: float) -> float:
    text = re.sub(r"(?i)\s*(points?|pts?)$", "", typed.removeprefix("'"))
    mark, _, most = (each.strip() for each in re.sub(r" (out )?of ", "/", text).partition("/"))
    score = number_in(re.sub(r"^(?=[.,]\d)", "0", mark))
    if text.replace(" ", "") == "1/2":
        raise _Refused("the mark 1/2 could be a half or 1 of 2; write 0.5 or 1")
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*", text):
        raise _Refused("the spreadsheet took the mark for a date; type it again")
    if score is None or (most and number_in(most) != points):
        raise _Refused(f"the mark {typed[:40]!r} is not a number of points")
    if not 0 <= score <= points:
        raise _Refused(f"the mark {score:g} is not between 0 and {points:g}")
    return abs(score)  # not -0


def _gists(text: str) -> tuple[str, str]:
    """An answer's letters and digits, and those that survive a save in another encoding."""
    letters = "".join(filter(str.isalnum, text[:2000]))
    return letters, letters.encode("ascii", "ignore").decode()


class _Clerk:
    def __init__(
        self, course: Course, blueprint: Blueprint, book: UnitBook, overwrite: bool
    ) -> None:
        self.course, self.blueprint, self.book, self.overwrite = course, blueprint, book, overwrite
        self.done = Entered()
        # What each sheet last gave. It tells a marker's own correction from someone else's mark.
        self.path = course.root / course.layout.autograded_directory / f".{blueprint.unit}.marks"
        self.given: dict[str, dict[str, str | float]] = {}
        with suppress(OSError, ValueError):
            self.given = json.loads(self.path.read_bytes())

    def enter(self, filled: list[Filled], everyone: list[Standing]) -> None:
        slots = [slot for slot in self.blueprint.slots if slot.points is not None]
        cells = {
            cell_key(self.book.entries[each.student], slot.grade_id): (each, slot)
            for each in everyone
            if each.handed_in and each.student in self.book.entries
            for slot in slots
        }
        by_key: dict[str, list[Filled]] = defaultdict(list)
        for row in filled:
            by_key[row.id.lower().removeprefix("'").partition("-")[0]].append(row)
        answers = {
            key: answers_of(self.course, self.blueprint, cells[key][0].student).get(
                cells[key][1].exercise, Answer()
            )
            for key in by_key.keys() & cells.keys()
        }
        self.gists = {gist for answer in answers.values() for gist in _gists(answer.text)} - {""}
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
                except _Refused as why:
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

    def _checked(self, row: Filled, standing: Standing, slot: Slot, answer: Answer) -> float | None:
        if not standing.entry:
            raise _Refused("the work has changed since; run `evalcourse grade`, then this again")
        versions = {version_of(standing, slot, answer, whole) for whole in (False, True)}
        if row.id.lower().partition("-")[2] not in versions:
            raise _Refused("the answer, or its points, has changed since; mark it in a new sheet")
        if not self.gists.isdisjoint({*_gists(row.answer)} - {*_gists(answer.text)}):
            raise _Refused("the row shows another student's answer; were only some columns sorted?")
        return _score(row.mark, slot.points or 0) if row.mark else None

    def _save(
        self, key: str, rows: list[Filled], score: float | None, standing: Standing, slot: Slot
    ) -> None:
        entry, given = self.book.entries[standing.student], self.given.get(key, {})
        mark, file = entry.marks[slot.grade_id], next((r for r in rows if r.mark), rows[0]).file
        waiting = slot.grade_id in standing.holds or mark.score is None
        present = mark.auto if mark.manual is None else mark.manual
        if score is not None and not waiting and present == score:
            self.done.unchanged += 1
        elif score is not None:
            from_a_sheet = mark.manual is not None and given.get("mark") == present
            if not (waiting or self.overwrite or (from_a_sheet and given["file"] == file)):
                source = "the grader" if mark.manual is None else "formgrader"
                source = str(given["file"]) if from_a_sheet else source
                raise _Refused(
                    f"conflict: this gives {score:g}, but {source} gave {present:g}, "
                    "which stays unless you pass --overwrite"
                )
            self.book.give_mark(entry, slot.grade_id, score)
            self.done.marks += 1
            given = given | {"mark": score, "file": file}
        comments = dict.fromkeys(row.comment.replace("\r\n", "\n") for row in rows if row.comment)
        if comment := "\n\n".join(comments):
            own = given.get("commented in") == file or self.overwrite
            self._comment(entry, slot, comment, str(given.get("comment", "")) if own else "")
            given = given | {"comment": comment, "commented in": file}
        self.given[key] = given

    def _comment(self, entry: Entry, slot: Slot, comment: str, earlier: str) -> None:
        """It replaces the marker's own earlier comment, and follows anyone else's."""
        cell = slot.grade_id if slot.grade_id in self.book.commented else slot.exercise
        if cell not in self.book.commented:
            self.done.refused.append(("", slot.grade_id, "", f"it takes no comment: {comment}"))
            return
        present = entry.comments.get(cell, "")
        if earlier and earlier in present:
            whole = present.replace(earlier, comment, 1)
        else:
            whole = present if comment in present else f"{present}\n\n{comment}".strip()
        if whole != present:
            self.book.give_comment(entry, cell, whole)
            self.done.comments += 1


def enter_marks(
    course: Course, blueprint: Blueprint, paths: list[Path], overwrite: bool
) -> Entered:
    """Every file is read before anything is saved, and no file is changed."""
    sheets = read_sheets(paths)
    everyone = standings(course, blueprint)
    with course.gradebook() as gradebook:
        clerk = _Clerk(course, blueprint, UnitBook(gradebook, blueprint), overwrite)
        clerk.enter(sheets.filled, everyone)
        clerk.book.commit()
    write_atomically(clerk.path, json.dumps(clerk.given))
    clerk.done.refused += [(file, "", "", why) for file, why in sheets.unread]
    clerk.done.notes = sheets.notes
    return clerk.done
