"""`evalcourse marks` for an exam: the sheets' rows become answer pages in submitted/."""

import shutil
import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from nbgrader.api import MissingEntry

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.exams.answer_page import BLANK, VERSION, AnswerPage, comment_on
from evalcourse.exams.dropped import copied_sheets, dropped_from
from evalcourse.exams.filled_sheet import Row, Sheets
from evalcourse.lms.sheets import id_in
from evalcourse.marks.matching import described
from evalcourse.marks.records import Origin
from evalcourse.marks.roster import Index, Person, Roster, safe_name, words_of
from evalcourse.marks.standing import Standing

OVERWRITE = "which stays unless you pass --overwrite"


class _Refused(Exception):
    """The message says why a row is not saved."""


@dataclass
class Entered:
    pages: int = 0
    # By student: the empty cells that were taken for empty boxes.
    left_blank: dict[str, list[str]] = field(default_factory=dict)
    changed: list[tuple[str, str, str, str]] = field(default_factory=list)  # student, cell, was, is
    refused: list[tuple[str, str, str]] = field(default_factory=list)  # place, student, why
    dropped: list[tuple[str, str, str]] = field(default_factory=list)  # student, columns, sheets
    has_class_list: bool = True


class _KnownStudents:
    """Who may have sat the exam: the class list, or else those who have handed in homework."""

    def __init__(self, course: Course) -> None:
        people = Roster.read(course.root).people
        self.is_class_list = bool(people)
        folders = {
            student: course.folder("submitted", unit, student)
            for unit in ([] if people else course.units())
            for student in course.students(unit)
        }
        people = people or [Person(each, Origin.read(at).name) for each, at in folders.items()]
        self.index = Index(people)

    def person_of(self, row: Row) -> Person:
        try:
            typed = id_in(unicodedata.normalize("NFKC", row.student))
        except CourseError:
            raise _Refused("the spreadsheet has rounded the id; type it again as text") from None
        if not (typed or row.name):
            raise _Refused("it names no student")
        if not self.index.people and safe_name(typed):
            return Person(safe_name(typed), row.name)
        by_name = self.index.named(row.name or typed)
        found = self.index.known_as(typed) if typed else by_name
        found = found or self.index.named(typed)
        if len(found) > 1:
            raise _Refused(f"it could be {described(found)}; give the id")
        if not found:
            where = "in the class list" if self.is_class_list else "known; run `evalcourse roster`"
            hint = f"; the name is that of {described(by_name)}" if by_name else ""
            raise _Refused(f"no such student is {where}{hint}")
        [person] = found
        names = " ".join([person.name, *person.other_names])
        shares_no_word = words_of(names) and set(words_of(row.name)).isdisjoint(words_of(names))
        if row.name and person not in by_name and (by_name or shares_no_word):
            raise _Refused(
                f"the id is that of {described(found)}, not of {row.name}; mend or clear one"
            )
        return person


def _same(one: str, other: str) -> bool:
    return one.casefold().replace(",", ".") == other.casefold().replace(",", ".")


def _joined(rows: list[Row]) -> AnswerPage:
    """One student's rows, as when one marker types the boxes and another the written marks."""
    page, places = AnswerPage(), dict[str, str]()
    for row in rows:
        for column, text in row.typed.items():
            if not _same(earlier := page.typed.setdefault(column, text), text):
                raise _Refused(
                    f"{column} is {text[:20]} here, but {earlier[:20]} in {places[column]}"
                )
            places[column] = row.place
            page.sheets.setdefault(column, row.sheet)
    return page


class _PageEntry:
    def __init__(
        self, course: Course, blueprint: Blueprint, everyone: list[Standing], overwrite: bool
    ) -> None:
        self.course, self.blueprint, self.overwrite = course, blueprint, overwrite
        self.standings = {each.student: each for each in everyone if each.handed_in}
        # Answers that were typed in before there was a class list may be under another id.
        self.standings |= {
            p.id: each for each in self.standings.values() for p in each.match.people
        }
        self.done = Entered()

    def student(self, person: Person) -> str:
        """The name of their folder."""
        return self.standings[person.id].student if person.id in self.standings else person.id

    def pages(self) -> dict[str, AnswerPage]:
        exam = self.blueprint.unit
        return {
            student: AnswerPage.read(self.course.folder("submitted", exam, student), self.blueprint)
            for student in self.course.students(exam)
        }

    def enter(self, person: Person, rows: list[Row]) -> None:
        standing, student = self.standings.get(person.id), self.student(person)
        folder = self.course.folder("submitted", self.blueprint.unit, student)
        kept, new = AnswerPage.read(folder, self.blueprint), _joined(rows)
        if new.typed and any(row.absent for row in rows):
            raise _Refused("one row says absent, and another has answers")
        if not kept.typed and new.typed.keys() <= {VERSION}:  # as for an empty seat
            return
        if not new.typed:
            self._remove_if_absent(student, kept, rows)
            return
        for row in rows:
            for cell in row.left_blank:
                if cell not in new.typed and kept.sheets.get(cell, row.sheet) == row.sheet:
                    new.typed[cell], new.sheets[cell] = BLANK, row.sheet
                    self.done.left_blank.setdefault(student, []).append(cell)
        if self._merge(student, kept, new, standing):
            Origin(person.name).write(folder)
            kept.write(folder, self.blueprint)
        self.done.pages += 1

    def _merge(
        self, student: str, kept: AnswerPage, new: AnswerPage, standing: Standing | None
    ) -> bool:
        """A sheet may correct itself, and any sheet may settle what was held or had no score."""
        differing = [c for c, text in new.typed.items() if not _same(kept.typed.get(c, ""), text)]
        replaced = [column for column in differing if column in kept.typed]
        holds = standing.holds if standing else {}
        in_doubt = {*holds, VERSION} if holds else set()
        needs_overwrite = standing and standing.entry and not self.overwrite
        for column in replaced:
            if (
                needs_overwrite
                and kept.sheets[column] != new.sheets[column]
                and column not in in_doubt
            ):
                raise _Refused(
                    f"{column} is {new.typed[column][:20]} here, but {kept.sheets[column]} gave "
                    f"{kept.typed[column][:20]}, {OVERWRITE}"
                )
        self.done.changed += [(student, c, kept.typed[c][:40], new.typed[c][:40]) for c in replaced]
        # A dropped cell that is typed again belongs to its new sheet.
        for column in (each for each in new.typed if each in differing or each in kept.dropped):
            kept.typed[column], kept.sheets[column] = new.typed[column], new.sheets[column]
        return bool(differing or kept.dropped)

    def _remove_if_absent(self, student: str, kept: AnswerPage, rows: list[Row]) -> None:
        """Remove the page of a student who did not sit, as when answers went into the wrong row."""
        sheets = sorted(set(kept.sheets.values()))
        if not any(row.absent for row in rows):
            return
        if not self.overwrite:
            raise _Refused(f"it says absent, but {sheets[0]} gave an answer page, {OVERWRITE}")
        with self.course.gradebook() as book, suppress(MissingEntry):
            book.remove_submission(self.blueprint.unit, student)
        for step in ("feedback", "autograded", "submitted"):
            shutil.rmtree(
                self.course.folder(step, self.blueprint.unit, student), ignore_errors=True
            )
        self.done.changed.append((student, "", "an answer page", "absent"))

    def hold_dropped(self, rows: dict[str, list[Row]], read: set[str], copied: set[str]) -> None:
        """Hold the answers that are no longer in their sheet. A comment alone is just removed."""
        comments = set(map(comment_on, self.blueprint.points))
        for student, page in self.pages().items():
            dropped = dropped_from(page, rows.get(student, []), read | copied)
            taken_back = [c for c in dropped if c in comments and page.sheets[c] in read]
            for column in taken_back if set(dropped) <= comments else []:
                self.done.changed.append((student, column, page.typed.pop(column)[:40], ""))
                del page.sheets[column]
            if dropped or page.dropped:
                page.dropped = [column for column in dropped if column in page.typed]
                folder = self.course.folder("submitted", self.blueprint.unit, student)
                page.write(folder, self.blueprint)
            if page.dropped:
                what = "all" if page.dropped == [*page.typed] else ", ".join(page.dropped)
                sheets = ", ".join(sorted({page.sheets[column] for column in page.dropped}))
                self.done.dropped.append((student, what, sheets))


def enter_rows(
    course: Course, blueprint: Blueprint, everyone: list[Standing], sheets: Sheets, overwrite: bool
) -> Entered:
    known, entering = _KnownStudents(course), _PageEntry(course, blueprint, everyone, overwrite)
    people, theirs, done = {}, defaultdict(list), entering.done
    done.has_class_list = bool(known.index.people)
    for row in sheets.rows:
        try:
            person = known.person_of(row)
            people[person.id] = person
            theirs[person.id].append(row)
        except _Refused as why:
            if row.typed or row.absent:
                done.refused.append((row.place, row.student or row.name, str(why)))
    by_folder = {entering.student(person): theirs[person.id] for person in people.values()}
    copied = copied_sheets(entering.pages(), by_folder, len(blueprint.points))
    for student, person in people.items():
        try:
            entering.enter(person, theirs[student])
        except _Refused as why:
            done.refused.append((theirs[student][-1].place, student, str(why)))
    entering.hold_dropped(by_folder, sheets.names, copied)
    return done
